"""Suggestions for a half-typed line. Only what fits at the place being typed is offered."""

from collections.abc import Iterable, Iterator

from bot.game.catalog import COMMANDS, TOP_LEVEL
from bot.game.session import PARSER, Session
from bot.rules.character import Character
from bot.rules.conditions import HELPLESS_CONDITIONS, conditions
from bot.rules.systems import OPTIONS, SYSTEMS
from bot.sheets import bestiary
from grammar.explain import SHEET_NUMBERS, UNITS, VERSUS
from grammar.nodes import Run
from grammar.parser import checked_line, whole
from grammar.text import name_key, quoted

_ATTACKS = ("attack", "odds", "simulate")
_NAME_LISTS = (
    "status",
    "character remove",
    "exert",
    "mark",
    "heal",
    "rest",
    "save",
    "reroll",
    "initiative",
    "condition",
    "weapon",
)
_FIXED = {
    "campaign system": tuple(SYSTEMS),
    "campaign gm": ("me", "remove", "clear"),
    "campaign rule": tuple(
        f"{name} {value}" for name, option in OPTIONS.items() for value in (option.example, option.default)
    ),
    "export": ("json", "csv", "log"),
    "import": ("replace", "copy", "skip", "hidden"),
    "log": ("20", "full"),
    "undo": ("2", "3"),
    "help": (*TOP_LEVEL, "bestiary", "rules"),
}


async def complete(session: Session, text: str) -> list[str]:
    line = checked_line(text)
    line += " " * bool(line and text[-1].isspace())
    run = PARSER.run(whole(line))
    if line[run.at.end :].strip() or (not run and line):
        return []  # within a note
    slots = _Slots(session, await _campaign_names(session))
    found: dict[str, None] = {}
    # What is being typed may have begun a few words back, as in "vs Orc Ch".
    for index in range(max(0, len(run) - 5), len(run) + 1):
        start = run.words[index].at.start if index < len(run) else len(line)
        if index == len(run) and line and line[-1] not in " ,:":
            continue
        typed = name_key(line[start:]).lstrip('"') + " " * (line.endswith(" ") and index < len(run))
        lead = line[:start] + " " * (line[:start][-1:] in (",", ":"))
        for option in slots.after(run[:index]):
            if name_key(option).lstrip('"').startswith(typed):
                found[lead + option] = None
    if not line and not found:
        return [example for example in COMMANDS[session.command].examples if example and "@" not in example]
    # Enter picks the first suggestion, so a line that is already whole must come first.
    if found and line.endswith(" "):
        found = {line.rstrip(): None} | found
    return sorted(found, key=lambda each: name_key(each) != name_key(line))


async def _campaign_names(session: Session) -> list[str]:
    if session.command not in ("campaign use", "campaign delete"):
        return []
    headings = await session.store.headings(session.place, session.table.guild)
    return [heading.setup.name for heading in headings if session.may_run(heading.setup)]


def _typeable(name: str) -> str:
    key = name_key(name)
    needs_quotes = key[0] == "'" or any(mark in key for mark in ',:"') or {*key.split()} & {*VERSUS, "vs.", "by", "#"}
    return quoted(name) if needs_quotes else name


class _Slots:
    def __init__(self, session: Session, campaigns: list[str]) -> None:
        self._session, self._table, self._campaigns = session, session.table, campaigns
        self._system = session.table.system

    def after(self, before: Run) -> Iterable[str]:
        """What can follow these words."""
        command = self._session.command
        if command in _ATTACKS:
            return self._attack(before)
        if command in ("character add", "character edit"):
            return self._sheet(before)
        if command in ("roll", "macro remove"):
            macros = [name for user, name in self._table.macros if user == self._session.caller.id]
            if command == "roll" and before and not before.words[-1].spells("secret"):
                return ("adv", "dis", "vs")
            return macros + ["secret", *COMMANDS[command].examples[:2]] * (command == "roll" and not before)
        if command.startswith(_NAME_LISTS) and command != "initiative end":
            return self._named(before)
        return () if before else _FIXED.get(command, self._campaigns)

    def _cast(self, *, groups: bool = False, creatures: bool = False) -> Iterator[str]:
        cast = self._table.characters.values()
        yield from (_typeable(character.name) for character in cast)
        if groups:
            stems = (each.name.rpartition(" ") for each in cast)
            yield from dict.fromkeys(f"all {stem}" for stem, _, number in stems if stem and number.isdigit())
        if creatures:
            yield from (name for name in bestiary.names() if not self._table.named(name))

    def _weapons(self, holders: Iterable[Character]) -> list[str]:
        open_to_me = (
            each for each in holders if self._session.is_gm or (self._session.controls(each) and not each.hidden)
        )
        return list(dict.fromkeys(_typeable(weapon.name) for each in open_to_me for weapon in each.sheet.weapons))

    def _leading_name(self, run: Run) -> tuple[Character | None, Run]:
        for size in range(min(len(run), 8), 0, -1):
            if character := self._table.named(run[:size].text):
                return character, run[size:]
        return None, run

    def _attack(self, before: Run) -> Iterable[str]:
        command, words = self._session.command, before.words
        versus = next((index for index, word in enumerate(words) if word.spells(*VERSUS, "vs.")), None)
        if words and words[-1].spells("by"):
            return self._cast()
        if words and words[-1].spells("hit", "save", "rolled", "total", "battles", "toughness", "defense"):
            return ()
        if versus is not None:
            if versus == len(words) - 1 or words[-1].spells(","):
                return [*self._cast(groups=True, creatures=True), *["toughness"] * (command != "attack")]
            if not self._ends_with_name(before[versus + 1 :]):
                return ()
            return {"attack": ("rolled", "total"), "odds": ("compare",), "simulate": ("battles", "seed")}[command]
        weapons = self._weapons(self._table.characters.values())
        sides = list(self._cast(groups=True)) * (command == "simulate" and (not words or words[-1].spells(",")))
        if not words:
            return [*weapons, *sides]
        types = (
            ("lethal", "stun")
            if self._system.typed_damage and not any(w.spells("lethal", "stun") for w in words)
            else ()
        )
        keywords = (*types, "vs", "by", "hit", "crit", "save", "autohit", *self._system.attack_numbers, "anyway")
        return [*sides, *(key for key in keywords if not any(word.spells(key) for word in words)), *weapons]

    def _ends_with_name(self, run: Run) -> bool:
        key = run.between_commas()[-1].key
        return key in self._table.names or key.startswith("all ") or bestiary.creature(key) is not None

    def _sheet(self, before: Run) -> Iterable[str]:
        adding = self._session.command == "character add"
        if not before:
            return bestiary.names() if adding else self._cast(groups=True)
        if before.words[-1].spells("from"):
            return self._cast(creatures=True)
        numbers = (*SHEET_NUMBERS, *self._system.sheet_numbers)
        if before[1:] and before.words[-1].spells(*numbers, "name", "owner"):
            return ()
        extras = ("from",) if adding else ("name", "visible", "onstage")
        keywords = (*numbers, *self._system.sheet_flags, "mine", "owner", "hidden", "offstage", *extras)
        return [key for key in keywords if not any(word.spells(key) for word in before.words[1:])]

    def _named(self, before: Run) -> Iterable[str]:
        command = self._session.command
        if not before or before.words[-1].spells(","):
            whole_table = {"heal": ["all"], "rest": ["10 minutes", "1 hour", "1 day"]}.get(command, [])
            return [*whole_table, *self._cast(groups=not command.startswith(("weapon", "save", "reroll")))]
        character, rest = self._leading_name(before.between_commas()[-1] if before.between_commas() else before)
        if command == "rest":
            return (
                UNITS[1:]
                if before.words[-1].text.isdigit() and (rest or not character)
                else ("10 minutes", "1 hour") * bool(character)
            )
        if character is None and not before.words[0].spells("all"):
            return ()
        if command in ("mark", "heal"):
            return self._system.levels
        if command in ("save", "reroll"):
            return () if rest else ("rolled",)
        if command == "weapon add":
            return ("lethal", "stun", "hit") if rest[2:] else ()
        if rest and not rest.words[-1].spells(":"):
            return ("1 round", "3 rounds") if command == "condition add" else ()
        if command == "condition add":
            return (*HELPLESS_CONDITIONS[:2], "asleep", "prone", "blinded", "grappled")
        if command == "condition remove" and character:
            return conditions(self._system, character)
        return self._weapons([character]) if command == "weapon remove" and character else ()
