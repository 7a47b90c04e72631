"""A campaign while one command works on it."""

from collections.abc import Iterable, Mapping
from dataclasses import replace

from bot.game.bounds import check_campaign, check_character, check_room
from bot.rules.characters import Character, TurnPlace
from bot.rules.pending import PendingRoll, RerollOffer
from bot.rules.ruleset import Ruleset
from bot.rules.state import CampaignSettings
from bot.rulesets import ruleset_of
from bot.storage.changes import CampaignWrite
from bot.storage.entries import Entry
from bot.storage.records import MacroKey, Question, Snapshot, new_id
from grammar.prose import cited
from grammar.refusal import Refusal
from grammar.text import name_key

_IDS_A_COMMAND = 1_000


class Draft:
    """Changes laid over a snapshot. The snapshot is never changed, so dropping the draft undoes everything."""

    def __init__(self, before: Snapshot) -> None:
        self.before = before
        self.id = before.id
        self.guild = before.guild
        self.deleted = before.deleted
        self.charter = before.charter
        self.encounter = before.encounter
        self.open_rolls = before.open_rolls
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
        self.touched: dict[int, None] = {}
        self._added = 0
        self._ruleset: tuple[CampaignSettings, Ruleset] | None = None
        self._own_characters: dict[int, Character] | None = None
        self._own_names: dict[str, int] | None = None

    @property
    def ruleset(self) -> Ruleset:
        if self._ruleset is None or self._ruleset[0] is not self.charter:  # a command asks a dozen times
            self._ruleset = self.charter, ruleset_of(self.charter)
        return self._ruleset[1]

    @property
    def now(self) -> TurnPlace | None:
        return self.encounter.now if self.encounter else None

    @property
    def next_entry(self) -> int:
        return self.before.last_entry + 1

    def named(self, name: str) -> Character | None:
        key = self.names.get(name_key(name))
        return None if key is None else self.characters[key]

    def add(self, character: Character) -> Character:
        """Its id is one that nobody here has ever had, so that nothing which refers to another can mean it."""
        check_room(len(self.characters) + 1)
        if name_key(character.name) in self.names:
            raise Refusal(f"The name {cited(character.name)} cannot be used here.", example="")
        self._added += 1
        character = replace(character, id=self.next_entry * _IDS_A_COMMAND + self._added)
        self.put(character)
        return character

    def put(self, character: Character) -> None:
        old = self.characters.get(character.id)
        if old is not character:
            check_character(character, old)
            self.put_back(character)

    def put_all(self, characters: Iterable[Character]) -> None:
        for character in characters:
            self.put(character)

    def put_back(self, character: Character) -> None:
        """For undo, which may bring back what an older release allowed."""
        old = self.characters.get(character.id)
        if old is None or old.name != character.name:
            self._unname(old)[name_key(character.name)] = character.id
        self._edit(character.id)[character.id] = character
        self.note_user(character.owner)

    def remove(self, key: int) -> None:
        self._unname(self._edit(key).pop(key, None))

    def _edit(self, key: int) -> dict[int, Character]:
        if self._own_characters is None:
            self.characters = self._own_characters = dict(self.characters)
        self.touched[key] = None
        return self._own_characters

    def _unname(self, old: Character | None) -> dict[str, int]:
        if self._own_names is None:
            self.names = self._own_names = dict(self.names)
        if old and self._own_names.get(name_key(old.name)) == old.id:
            del self._own_names[name_key(old.name)]
        return self._own_names

    def set_macros(self, changes: Mapping[MacroKey, str | None]) -> None:
        self.macros = {key: roll for key, roll in {**self.macros, **changes}.items() if roll is not None}
        for user in {user for user, _ in changes}:
            self.note_user(user)

    def set_owed(self, owed: Iterable[PendingRoll]) -> None:
        self.open_rolls = replace(self.open_rolls, owed=tuple(owed))

    def set_chances(self, chances: Iterable[RerollOffer]) -> None:
        self.open_rolls = replace(self.open_rolls, chances=tuple(chances))

    def note_user(self, user: int | None) -> None:
        """Note that the campaign holds this user's id, so that /forget can find it."""
        if user is not None and user not in self.members:
            self.members |= {user}

    def snapshot(self) -> Snapshot:
        before = self.before
        return Snapshot(
            self.id,
            self.guild,
            before.channel,
            new_id(),  # random, so that no revision comes round again after a restore
            self.entry.number if self.entry else before.last_entry,
            self.deleted,
            self.charter,
            self.encounter,
            self.open_rolls,
            self.d20s,
            self.characters if self.names is before.names else dict(sorted(self.characters.items())),
            self.names,
            self.macros,
            self.members,
        )

    def write(self) -> CampaignWrite:
        after = self.snapshot()
        if not self.undone:
            check_campaign(after, self.before)
        return CampaignWrite(
            self.before, after, list(self.touched), self.entry, self.undone, self.rewritten, self.asked, self.answered
        )
