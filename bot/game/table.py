"""A campaign while one command works on it."""

from collections.abc import Mapping
from dataclasses import replace

from bot.rules.campaign import Encounter, Setup
from bot.rules.character import Character, Rank
from bot.rules.systems import system_for
from bot.rules.systems.base import System
from bot.storage.records import CampaignWrite, Entry, MacroKey, Question, Snapshot, Undo, new_id
from grammar import limits
from grammar.refusal import Refusal
from grammar.text import name_key


class Table:
    """A draft over a snapshot. The snapshot is shared and never changed, so dropping the draft undoes everything."""

    def __init__(self, before: Snapshot) -> None:
        self.before = before
        self.id = before.id
        self.guild = before.guild
        self.deleted = before.deleted
        self.setup: Setup = before.setup
        self.encounter: Encounter | None = before.encounter
        self.d20s = before.d20s
        self.characters: Mapping[int, Character] = before.characters
        self.names: Mapping[str, int] = before.names
        self.macros: Mapping[MacroKey, str] = before.macros
        self.members = before.members
        self.entry: Entry | None = None
        self.undone: list[int] = []
        self.rewritten: list[Entry] = []
        self.asked: Question | None = None
        self.answered: int | None = None
        self._touched: dict[int, None] = {}
        self._cast: dict[int, Character] | None = None
        self._index: dict[str, int] | None = None

    @property
    def system(self) -> System:
        return system_for(self.setup.system, self.setup.options)

    @property
    def now(self) -> Rank | None:
        return self.encounter.now if self.encounter else None

    @property
    def next_entry(self) -> int:
        return self.before.last_entry + 1

    def pending_id(self, place: int) -> int:
        """An id that no other waiting save has ever had here, so that an old button cannot roll a new one."""
        return self.next_entry * limits.PENDING_SAVES + place

    def named(self, name: str) -> Character | None:
        key = self.names.get(name_key(name))
        return None if key is None else self.characters[key]

    def add(self, character: Character) -> Character:
        if len(self.characters) >= limits.CHARACTERS:
            raise Refusal(
                f"A campaign holds at most {limits.CHARACTERS} characters.", example="/character remove all Goblin"
            )
        character = replace(character, id=max(self.characters, default=0) + 1)
        self.put(character)
        return character

    def put(self, character: Character) -> None:
        old = self.characters.get(character.id)
        if old is character:
            return
        if old is None or old.name != character.name:
            self._unname(old)[name_key(character.name)] = character.id
        self._edit(character.id)[character.id] = character
        self.enrol(character.owner)

    def remove(self, key: int) -> None:
        self._unname(self._edit(key).pop(key, None))

    def _edit(self, key: int) -> dict[int, Character]:
        if self._cast is None:
            self.characters = self._cast = dict(self.characters)
        self._touched[key] = None
        return self._cast

    def _unname(self, old: Character | None) -> dict[str, int]:
        if self._index is None:
            self.names = self._index = dict(self.names)
        if old and self._index.get(name_key(old.name)) == old.id:
            del self._index[name_key(old.name)]
        return self._index

    def set_macro(self, user: int, name: str, roll: str | None) -> None:
        macros = {key: saved for key, saved in self.macros.items() if key != (user, name)}
        self.macros = macros if roll is None else macros | {(user, name): roll}
        self.enrol(user)

    def enrol(self, user: int | None) -> None:
        """Note that the campaign holds this user's id."""
        if user is not None and user not in self.members:
            self.members |= {user}

    def overwritten(self) -> Undo:
        before = self.before
        macros: tuple[tuple[int, str, str | None], ...] = ()
        if self.macros is not before.macros:
            changed = {key for key, _ in self.macros.items() ^ before.macros.items()}
            macros = tuple((*key, before.macros.get(key)) for key in sorted(changed))
        return Undo(
            characters=tuple((key, before.characters.get(key)) for key in self._touched),
            setup=None if self.setup is before.setup else before.setup,
            encounter=None if self.encounter is before.encounter else (before.encounter,),
            macros=macros,
        )

    def restore(self, undo: Undo) -> None:
        for key, character in undo.characters:
            if character:
                self.put(character)
            else:
                self.remove(key)
        self.setup = undo.setup or self.setup
        self.encounter = undo.encounter[0] if undo.encounter else self.encounter
        for user, name, roll in undo.macros:
            self.set_macro(user, name, roll)

    def write(self) -> CampaignWrite:
        before = self.before
        characters = self.characters if self.names is before.names else dict(sorted(self.characters.items()))
        after = Snapshot(
            self.id,
            self.guild,
            before.channel,
            new_id(),  # random, so that no revision comes round again after a restore
            self.entry.number if self.entry else before.last_entry,
            self.deleted,
            self.setup,
            self.encounter,
            self.d20s,
            characters,
            self.names,
            self.macros,
            self.members,
        )
        touched = list(self._touched)
        return CampaignWrite(before, after, touched, self.entry, self.undone, self.rewritten, self.asked, self.answered)
