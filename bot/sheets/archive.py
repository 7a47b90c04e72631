"""The campaign file: versioned JSON. The models here are the format, and docs/formats.md describes them."""

import json
import re
from typing import Annotated, Any, Literal

from pydantic import AfterValidator, BaseModel, ConfigDict, Field, ValidationError

from bot.dice.mean import mean
from bot.rules.campaign import Encounter, PendingSave, Seat, Setup
from bot.rules.character import Character, DamageType, Effect, Sheet, Weapon
from bot.rules.naming import checked_name
from bot.rules.systems import OPTIONS, SYSTEMS, VOCABULARY
from bot.rules.systems.base import Blow
from bot.rules.weapons import make_weapon
from bot.sheets.imported import Archive, Imported
from grammar import limits
from grammar.dice_nodes import Roll
from grammar.parser import checked_line, parse_expression, parse_roll, whole
from grammar.prose import cited
from grammar.refusal import Refusal
from grammar.text import name_key

FORMAT, VERSION = "toughness-campaign", 1


def _name(text: str) -> str:
    try:
        return checked_name(text)
    except Refusal as refusal:
        raise ValueError(refusal.message) from None


def _among(known: Any, what: str) -> AfterValidator:
    def check(word: str) -> str:
        if word not in known:
            raise ValueError(f"There is no such {what}")
        return word

    return AfterValidator(check)


def _user(text: str) -> str:
    if not re.fullmatch("[0-9]{1,19}", text) or int(text) >= 2**63:
        raise ValueError("It must be a Discord user's id")
    return text


Name = Annotated[str, AfterValidator(_name)]
Stat = Annotated[int, Field(ge=-limits.STAT, le=limits.STAT)]
Derived = Annotated[int, Field(ge=-10 * limits.STAT, le=10 * limits.STAT)]  # a stat with something added to it
Count = Annotated[int, Field(ge=0, le=10**9)]
User = Annotated[str, AfterValidator(_user)]  # text, because an id is too large for JavaScript's numbers
SystemName = Annotated[str, _among(SYSTEMS, "system")]
Rank = Annotated[int, Field(ge=0, le=limits.STAT)]
AttackTraits = dict[Annotated[str, _among(VOCABULARY.attack_numbers, "trait")], Rank]
SheetTraits = dict[Annotated[str, _among(VOCABULARY.sheet_numbers + VOCABULARY.sheet_flags, "trait")], Rank]


class _Model(BaseModel):
    model_config = ConfigDict(extra="forbid")


class _Weapon(_Model):
    name: Name
    damage: str
    type: DamageType | None = None
    hit: Stat | None = None
    traits: AttackTraits = {}


class _Effect(_Model):
    name: Name
    rounds: Count | None = None
    anchor: tuple[Derived, Derived, Count] | None = None
    system: SystemName | None = None
    own_turn: bool = False


class _Character(_Model):
    name: Name
    toughness: Stat | None = None
    fort: Stat | None = None
    natural: Stat = 0
    ac: Derived | None = None
    defense: Derived | None = None
    dodge: Stat = 0
    initiative: Stat = 0
    traits: SheetTraits = {}
    weapons: Annotated[list[_Weapon], Field(max_length=limits.WEAPONS)] = []
    owner: User | None = None
    hidden: bool = False
    offstage: bool = False
    damage: dict[SystemName, dict[str, Count]] = {}
    effects: Annotated[list[_Effect], Field(max_length=2 * limits.EFFECTS)] = []


class _Seat(_Model):
    character: Name
    score: Derived
    bonus: Stat
    joined: Count


class _Initiative(_Model):
    round: Annotated[int, Field(ge=1, le=10**9)]
    turn: Name
    order: list[_Seat]


class _PendingSave(_Model):
    target: Name
    bonus: Derived
    type: DamageType | None = None
    save: Stat = 0
    traits: AttackTraits = {}
    attacker: Name | None = None
    secret: bool = False


class _Macro(_Model):
    user: User
    name: Name
    roll: str


class _Campaign(_Model):
    format: Literal["toughness-campaign"]
    version: int
    name: Name
    system: SystemName
    options: dict[Annotated[str, _among(OPTIONS, "option")], str]
    characters: Annotated[list[_Character], Field(max_length=limits.CHARACTERS)]
    initiative: _Initiative | None = None
    pending_saves: Annotated[list[_PendingSave], Field(max_length=limits.PENDING_SAVES)] = []
    macros: list[_Macro] = []


_SHEET_NUMBERS = ("toughness", "fort", "natural", "ac", "defense", "dodge", "initiative", "traits")


def write(archive: Archive) -> bytes:
    names = {character.id: character.name for character in archive.characters}
    setup, encounter = archive.setup, archive.encounter
    campaign = _Campaign(
        format="toughness-campaign",
        version=VERSION,
        name=setup.name,
        system=setup.system,
        options=setup.options,
        characters=[_from_character(character) for character in archive.characters],
        pending_saves=[
            _PendingSave(
                target=names[save.target],
                attacker=names.get(save.attacker or 0),
                secret=save.secret,
                **_fields(save.blow, "bonus", "type", "save", "traits"),
            )
            for save in setup.pending
        ],
        macros=[_Macro(user=str(user), name=name, roll=roll) for user, name, roll in archive.macros],
    )
    if encounter:
        order = [
            _Seat(character=names[seat.character], **_fields(seat, "score", "bonus", "joined"))
            for seat in encounter.seats
        ]
        campaign.initiative = _Initiative(round=encounter.round, turn=names[encounter.turn], order=order)
    text = campaign.model_dump_json(indent=1, exclude_defaults=True).encode()
    return text + b"\n" if len(text) < limits.FILE_BYTES else campaign.model_dump_json(exclude_defaults=True).encode()


def _fields(source: object, *names: str) -> dict[str, Any]:
    return {name: getattr(source, name) for name in names}


def _from_character(character: Character) -> _Character:
    return _Character(
        weapons=[_Weapon(**_fields(weapon, *_Weapon.model_fields)) for weapon in character.sheet.weapons],
        effects=[_Effect(**_fields(effect, *_Effect.model_fields)) for effect in character.effects],
        owner=None if character.owner is None else str(character.owner),
        **_fields(character, "name", "hidden", "offstage", "damage"),
        **_fields(character.sheet, *_SHEET_NUMBERS),
    )


def read(text: str) -> Imported:
    campaign = _validated(_parsed(text))
    characters = tuple(_to_character(place, each) for place, each in enumerate(campaign.characters, 1))
    ids = {name_key(character.name): character.id for character in characters}

    def id_of(name: str) -> int:
        if name_key(name) not in ids:
            raise Refusal(f"The file refers to {cited(name)}, who is not among its characters.")
        return ids[name_key(name)]

    options = {key: OPTIONS[key].read(value) or "" for key, value in campaign.options.items()}
    if bad := next((key for key, value in options.items() if not value), None):
        raise Refusal(f"The file's rule {bad} cannot be {cited(campaign.options[bad])}.")
    pending = tuple(
        PendingSave(
            place,
            id_of(save.target),
            Blow(save.bonus, save.type, save.save, save.traits),
            id_of(save.attacker) if save.attacker else None,
            save.secret,
        )
        for place, save in enumerate(campaign.pending_saves)
    )
    encounter = None
    if fight := campaign.initiative:
        seats = [Seat(id_of(seat.character), seat.score, seat.bonus, seat.joined) for seat in fight.order]
        encounter = Encounter(tuple(sorted(seats, key=lambda seat: seat.rank)), fight.round, id_of(fight.turn))
        distinct = len({seat.character for seat in seats}) == len({seat.rank for seat in seats}) == len(seats)
        if not distinct or not encounter.seat_of(encounter.turn):
            raise Refusal("The file's initiative must give each character one place, and the turn to one of them.")
    setup = Setup(campaign.name, campaign.system, options, pending=pending)
    macros = tuple((int(macro.user), name_key(macro.name), _roll(macro)) for macro in campaign.macros)
    return Imported("a campaign file", characters, archive=Archive(setup, encounter, characters, macros))


def _parsed(text: str) -> dict[str, Any]:
    def unique(pairs: list[tuple[str, Any]]) -> dict[str, Any]:
        found: dict[str, Any] = {}
        for key, value in pairs:
            if key in found:
                raise Refusal(f"That JSON gives {cited(ascii(key)[1:-1])} twice in one place.")
            found[key] = value
        return found

    try:
        document = json.loads(text, object_pairs_hook=unique)
    except RecursionError:
        raise Refusal("That JSON is nested too deeply to be a campaign file.") from None
    except json.JSONDecodeError as error:
        raise Refusal(f"That JSON is broken at line {error.lineno}, column {error.colno}: {error.msg}.") from None
    except ValueError:
        raise Refusal("That JSON holds a number that is far too long.") from None
    if not isinstance(document, dict) or document.get("format") != FORMAT:
        raise Refusal(f'That JSON is not a campaign file from /export: it lacks "format": "{FORMAT}".')
    return document


def _validated(document: dict[str, Any]) -> _Campaign:
    version = str(document.get("version"))
    if version.replace(".", "", 1).isdecimal() and float(version) > VERSION:
        raise Refusal(
            f"That file is in format {version[:9]}, from a newer version of Toughness. This one reads up to {VERSION}."
        )
    try:
        return _Campaign.model_validate(document)
    except ValidationError as error:
        fault = error.errors()[0]
        place = " → ".join(str(step + 1) if isinstance(step, int) else ascii(step)[1:-1][:30] for step in fault["loc"])
        value = "" if isinstance(fault["input"], dict | list) else f" holds {cited(ascii(fault['input']))}"
        raise Refusal(
            f"In that file, {place}{value}: {fault['msg'].removeprefix('Value error, ').rstrip('.')}."
        ) from None


def _to_character(key: int, saved: _Character) -> Character:
    try:
        sheet = Sheet(weapons=tuple(map(_to_weapon, saved.weapons)), **_fields(saved, *_SHEET_NUMBERS))
    except Refusal as refusal:
        raise Refusal(f"One of {saved.name}'s weapons cannot be read. {refusal.message}") from None
    if not sheet.is_playable:
        raise Refusal(f"{saved.name} has neither toughness nor fort.")
    timers = [(effect.system, effect.name) for effect in saved.effects if effect.system]
    for system, level in [(system, level) for system, marks in saved.damage.items() for level in marks] + timers:
        if level not in SYSTEMS[system].levels:
            raise Refusal(f"{saved.name} has damage called {cited(ascii(level)[1:-1])}, which {system} does not have.")
    marked = {
        system: {level: count for level, count in marks.items() if count} for system, marks in saved.damage.items()
    }
    return Character(
        key,
        saved.name,
        sheet,
        None if saved.owner is None else int(saved.owner),
        saved.hidden,
        saved.offstage,
        {system: marks for system, marks in marked.items() if marks},
        tuple(Effect(**dict(effect)) for effect in saved.effects),
    )


def _to_weapon(saved: _Weapon) -> Weapon:
    damage = parse_expression(saved.damage)
    return make_weapon(saved.name, damage, mean(damage), saved.type, saved.hit, saved.traits)


def _roll(macro: _Macro) -> str:
    try:
        roll = parse_roll(whole(checked_line(macro.roll)))
    except Refusal as refusal:
        raise Refusal(f"The macro {macro.name} cannot be read. {refusal.message}") from None
    if not isinstance(roll, Roll):
        raise Refusal(f"The macro {macro.name} is not a roll.")
    return str(roll)
