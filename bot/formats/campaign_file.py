"""The campaign file: versioned JSON. The models here are the format, and docs/creatures.md describes them."""

import json
import re
from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Mapping
from dataclasses import replace
from typing import Annotated, Any

from pydantic import BaseModel, Field

from bot.dice.mean import mean
from bot.formats import campaign_file_1
from bot.formats.file_models import (
    FileCampaign,
    FileInitiative,
    FileMacro,
    FileName,
    FileSeat,
    FileUser,
    parsed_json,
    validated,
)
from bot.formats.imported import READABLE, Archive, Imported
from bot.formats.sheet_lines import flag_key
from bot.rules import limits
from bot.rules.attacks import Attack, Routine
from bot.rules.characters import Character, Condition, Spent
from bot.rules.damage import make_damage, with_added
from bot.rules.options import read_option
from bot.rules.pending import Hit, Moment, PendingRoll, PendingTask
from bot.rules.ruleset import Ruleset
from bot.rules.sheets import Sheet
from bot.rules.state import CampaignSettings, Encounter, InitiativeEntry
from bot.rulesets import ruleset_for, ruleset_of, systems_for, title_of
from bot.rulesets.own import checked_rules
from bot.upgrades import format2
from grammar.lexicon import stat_key
from grammar.prose import cited
from grammar.refusal import Refusal
from grammar.rolls import parse_expression, parse_saved_roll
from grammar.text import checked_line, name_key

FORMAT, VERSION = "toughness-campaign", 3


class _Character(BaseModel):
    name: FileName
    stats: dict[FileName, int]
    flags: tuple[FileName, ...] = ()
    bypass: str = ""
    unhealed: str = ""
    weapons: tuple[Attack, ...] = ()
    routines: tuple[Routine, ...] = ()
    odd_scores: Annotated[tuple[FileName, ...], Field(max_length=limits.STATS)] = ()
    left_out: Annotated[tuple[FileName, ...], Field(max_length=limits.LEFT_OUT)] = ()
    owner: FileUser | None = None
    hidden: bool = False
    offstage: bool = False
    conditions: tuple[Condition, ...] = ()
    spent: tuple[Spent, ...] = ()


class _Waiting(BaseModel):
    target: FileName
    task: PendingTask
    attacker: FileName | None = None
    secret: bool = False
    batch: int = 0
    struck: Moment | None = None


class _Campaign(FileCampaign):
    rules: dict[str, Any] | None = None  # its own rule file
    characters: Annotated[list[_Character], Field(max_length=limits.CHARACTERS)]
    waiting: Annotated[list[_Waiting], Field(max_length=limits.OWED)] = []


def write(archive: Archive) -> bytes:
    names, charter = {character.id: character.name for character in archive.characters}, archive.charter
    places = {key: place for place, key in enumerate(names, 1)}
    batches = list(dict.fromkeys(each.batch for each in archive.owed))
    campaign = _Campaign(
        format="toughness-campaign",
        version=VERSION,
        name=charter.name,
        system=charter.system,
        options=charter.options,
        rules=json.loads(charter.own_rules) if charter.own_rules else None,
        characters=[_from_character(character.renumbered(places)) for character in archive.characters],
        waiting=[
            _Waiting(
                target=names[each.target],
                task=each.task,
                attacker=names.get(each.attacker or 0),
                secret=each.secret,
                batch=batches.index(each.batch),
                struck=each.struck if archive.encounter else None,
            )
            for each in archive.owed
        ],
        macros=[FileMacro(user=str(user), name=name, roll=roll) for user, name, roll in archive.macros],
    )
    if archive.encounter:
        campaign.initiative = _written_fight(archive.encounter, names)
    document = campaign.model_dump(mode="json", exclude_defaults=True)
    for damage in _damages(document):  # these follow from the dice, which someone may edit
        del damage["mean"]
        damage.pop("energies", None)
    text = json.dumps(document, indent=1, ensure_ascii=False).encode()
    return (
        text + b"\n"
        if len(text) < limits.FILE_BYTES
        else json.dumps(document, separators=(",", ":"), ensure_ascii=False).encode()
    )


def _from_character(character: Character) -> _Character:
    sheet = character.sheet
    return _Character(
        name=character.name,
        stats=dict(sorted(sheet.stats.items())),
        flags=sheet.flags,
        bypass=sheet.bypass,
        unhealed=sheet.unhealed,
        weapons=sheet.weapons,
        routines=sheet.routines,
        odd_scores=sheet.odd_scores,
        left_out=sheet.left_out,
        owner=None if character.owner is None else str(character.owner),
        hidden=character.hidden,
        offstage=character.offstage,
        conditions=character.conditions,
        spent=character.spent,
    )


def _damages(document: dict[str, Any]) -> Iterator[dict[str, Any]]:
    waiting: list[Any] = [document.get("characters"), document.get("waiting")]
    for value in waiting:
        if isinstance(value, dict) and value.get("kind") == "damage":
            yield value
        elif isinstance(value, dict | list):
            waiting += value.values() if isinstance(value, dict) else value


def read(text: str) -> Imported:
    campaign = validated(_Campaign, _current(parsed_json(text)))
    charter = _charter(campaign)
    _check_waiting(campaign, ruleset_of(charter))
    characters = tuple(_to_character(place, each) for place, each in enumerate(campaign.characters, 1))
    ids = {name_key(character.name): character.id for character in characters}

    def id_of(name: str) -> int:
        if name_key(name) not in ids:
            raise Refusal(f"The file refers to {cited(name)}, who is not among its characters.")
        return ids[name_key(name)]

    owed = tuple(
        PendingRoll(
            place,
            id_of(each.target),
            each.task,
            id_of(each.attacker) if each.attacker else None,
            each.secret,
            each.batch,
            each.struck if campaign.initiative else None,
        )
        for place, each in enumerate(campaign.waiting)
    )
    macros = tuple((int(macro.user), name_key(macro.name), _roll(macro)) for macro in campaign.macros)
    encounter = _read_fight(campaign.initiative, id_of) if campaign.initiative else None
    return Imported("a campaign file", characters, archive=Archive(charter, encounter, characters, macros, owed))


def _current(document: object) -> dict[str, Any]:
    """The document in today's format, with the means of its damage worked out."""
    if not isinstance(document, dict) or document.get("format") != FORMAT:
        raise Refusal(f'That JSON is not a campaign file from /export: it lacks "format": "{FORMAT}". {READABLE}')
    version = str(document.get("version"))
    number = float(version) if re.fullmatch(r"[0-9]+(?:\.[0-9]+)?", version) else VERSION
    if number > VERSION:
        raise Refusal(
            f"That file is in format {version[:9]}, from a newer version of Toughness. This one reads up to {VERSION}."
        )
    if number < 2:
        document = campaign_file_1.upgraded(document)
    if number < 3:
        stored = [document.get("characters"), document.get("waiting")]
        critical = format2.critical_of(document.get("system"), document.get("options"), document.get("rules"))
        format2.upgrade(stored, format2.reduction_words(stored), critical)
        if isinstance(options := document.get("options"), dict):
            document["options"] = format2.old_defaults([document.get("system")]) | options
    for damage in _damages(document):
        try:
            made = make_damage(parse_expression(str(damage.get("dice"))), mean)
            if damage.get("added"):
                made = with_added(made, [parse_expression(str(damage["added"]))], mean)
        except Refusal as refusal:
            raise Refusal(
                f"One of the file's weapons cannot be read: "
                f"its damage is {cited(str(damage.get('dice')))}. {refusal.message}"
            ) from None
        damage |= {"dice": made.dice, "mean": made.mean, "energies": made.energies}
    return document


def _charter(campaign: _Campaign) -> CampaignSettings:
    own_rules = "" if campaign.rules is None else checked_rules(campaign.rules)
    systems = {name: ruleset_for(name, None, own_rules) for name in systems_for(own_rules)}
    if campaign.system not in systems:
        raise Refusal(f"In that file, system holds {cited(campaign.system)}: There is no such system.")
    options = {key: _option(key, value, systems.values()) for key, value in campaign.options.items()}
    return CampaignSettings(campaign.name, campaign.system, options, own_rules=own_rules)


def _check_waiting(campaign: _Campaign, ruleset: Ruleset) -> None:
    blows = [each.task for each in campaign.waiting if isinstance(each.task, Hit)]
    if any(blow.damage and blow.damage.type for blow in blows) and not ruleset.typed_damage:
        raise Refusal(
            f"A waiting save in that file is against stun or lethal damage, which {title_of(campaign.system)} lacks."
        )


def _to_character(key: int, saved: _Character) -> Character:
    given = {name_key(name): value for name, value in saved.stats.items()}
    # A table's own stat may spell one that the rules know, as "touch ac" does, and stand beside it.
    shortened = Counter(map(stat_key, given))
    stats = {stat_key(name) if shortened[stat_key(name)] == 1 else name: value for name, value in given.items()}
    if len(stats) < len(saved.stats):
        raise Refusal(f"{saved.name} has one stat under two names.")
    flags = tuple(sorted({flag_key(name_key(flag)) for flag in saved.flags}))
    bypass = name_key(saved.bypass)
    sheet = Sheet(stats, flags, bypass, saved.weapons, saved.routines, saved.odd_scores, saved.left_out)
    sheet = replace(sheet, unhealed=name_key(saved.unhealed))
    owner = None if saved.owner is None else int(saved.owner)
    return Character(key, saved.name, sheet, owner, saved.hidden, saved.offstage, saved.conditions, saved.spent)


def _option(key: str, value: str, systems: Iterable[Ruleset]) -> str:
    options = [each.options[key] for each in systems if key in each.options]
    if not options:
        raise Refusal(f"The file has a rule called {cited(key)}, and there is no such option.")
    if allowed := next(filter(None, (read_option(option, value) for option in options)), None):
        return allowed
    raise Refusal(f"The file's rule {key} cannot be {cited(value)}.")


def _roll(macro: FileMacro) -> str:
    try:
        return str(parse_saved_roll(checked_line(macro.roll)))
    except Refusal as refusal:
        raise Refusal(f"The macro {macro.name} cannot be read. {refusal.message}") from None


def _written_fight(fight: Encounter, names: Mapping[int, str]) -> FileInitiative:
    order = [
        FileSeat(
            character=names[seat.character],
            score=seat.score,
            bonus=seat.bonus,
            joined=seat.joined,
            waiting=seat.waiting,
            trigger=seat.trigger,
            stage=fight.stages.get(seat.character),
            overtaken=seat.character in fight.overtaken,
        )
        for seat in fight.seats
    ]
    return FileInitiative(round=fight.round, turn=names[fight.turn], order=order, reached=fight.reached)


def _read_fight(fight: FileInitiative, id_of: Callable[[str], int]) -> Encounter:
    order = {id_of(each.character): each for each in fight.order}
    seats = [
        InitiativeEntry(key, each.score, each.bonus, each.joined, each.waiting, each.trigger)
        for key, each in order.items()
    ]
    turn = id_of(fight.turn)
    if len(order) < len(fight.order) or turn not in order or order[turn].waiting:
        raise Refusal("The file's initiative must give each character one place, and the turn to one of them.")
    now = next(seat.place for seat in seats if seat.character == turn)
    return Encounter(
        tuple(sorted(seats, key=lambda seat: seat.place)),
        fight.round,
        turn,
        reached=fight.reached if fight.reached and fight.reached > now else None,
        overtaken=tuple(key for key, each in order.items() if each.overtaken),
        stages={key: each.stage for key, each in order.items() if each.stage},
    )
