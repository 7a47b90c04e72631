"""What /status shows: one character's card, and the table of the fight."""

from collections.abc import Sequence
from typing import Any

from bot.replies.characters import brief_state, listed_conditions, meaning_lines, state_parts
from bot.replies.gauges import Gauge, readout
from bot.replies.reply import Card, Picture, Reply, Tone
from bot.replies.sheets import caught_out, defense_words, figures_now, group_line, role_line, sheet_lines, stat_label
from bot.replies.text import Line, bold, clipped, code, small
from bot.replies.viewer import Viewer
from bot.replies.weapons import saved_line
from bot.rules.active_conditions import has_fallen
from bot.rules.characters import Character
from bot.rules.conversion import defense_in, resisting_stat, toughness_in
from bot.rules.damage import damage_bonus, damage_type
from bot.rules.rerolls import with_points
from bot.rules.ruleset import Ruleset
from bot.rules.stats import stated_or_ability
from bot.rules.uses import slots_left, uses_left
from bot.storage.records import Snapshot

_TRAITS = ("impervious", "hero")
_STATE_SIZE = 60  # in a title


def character_data(ruleset: Ruleset, character: Character, viewer: Viewer) -> dict[str, Any]:
    data = {"name": character.name, "conditions": sorted(listed_conditions(ruleset, character))}
    if not viewer.sees(character):
        return data
    sheet = character.sheet
    weapons = [
        {
            "name": each.name,
            "hit": each.hit[0] if each.hit else None,
            "bonus": damage_bonus(ruleset, each.damage, sheet) if each.damage else None,
            "type": damage_type(ruleset, each),
        }
        | ({"uses": uses_left(character, each)} if each.uses else {})
        for each in sheet.weapons
    ]
    return {
        **data,
        "toughness": toughness_in(ruleset, sheet),
        "defense": defense_in(ruleset, sheet),
        "dodge": sheet.stats.get("dodge", 0),
        "initiative": stated_or_ability(ruleset, sheet, "initiative")[1],
        "hidden": character.hidden,
        "offstage": character.offstage,
        "traits": {key: value for key in _TRAITS if (value := with_points(ruleset, character).sheet.stats.get(key))}
        | ({"minion": 1} if "minion" in sheet.flags else {}),
        "stats": sheet.stats,
        "flags": list(sheet.flags),
        "left_out": [each.partition(" (")[0] for each in sheet.left_out],
        "now": figures_now(ruleset, character),
        "weapons": weapons,
        "slots": slots_left(character),
        **readout(ruleset, character).data,
    }


def character_reply(ruleset: Ruleset, character: Character, viewer: Viewer) -> Reply:
    """The state is in words, and only the picture draws the whole track."""
    lines = meaning_lines(ruleset, character)
    brief = brief_state(ruleset, character, viewer)
    title = f"{character.name}: {clipped(brief, _STATE_SIZE) if viewer.sees(character) else brief}"
    reply = Reply(title, lines, Tone.GRAVE if has_fallen(ruleset, character) else Tone.PLAIN)
    if viewer.sees(character):
        if thresholds := readout(ruleset, character).data.get("thresholds"):
            lines.append(small(f"Thresholds {', '.join(map(str, thresholds))}"))
        state = group_line("Conditions", state_parts(ruleset, character, viewer).values()) + lines
        reply.lines, reply.picture = sheet_lines(ruleset, character, state), _card(ruleset, character, viewer)
    if role := role_line(character):
        reply.lines.append(small(*role))
    return reply


def _standing(ruleset: Ruleset, character: Character) -> str:
    """Its Toughness and its Defense, with what its conditions do to them."""
    now = figures_now(ruleset, character)
    defense = f", Defense {defense_words(now)}{caught_out(ruleset, character)}"
    resisting = f"{stat_label(resisting_stat(ruleset, character.sheet))} {now['toughness']}"
    return resisting + defense * (now["close"] is not None)


def _card(ruleset: Ruleset, character: Character, viewer: Viewer) -> Picture:
    gauges = readout(ruleset, character).gauges
    drawn = {gauge.label.lower() for gauge in gauges}
    names = tuple(name for name in state_parts(ruleset, character, viewer) if name and name not in drawn)
    card = Card(character.name, _standing(ruleset, character), gauges, names)
    rows = [
        f"{gauge.label} {gauge.figure}: {gauge.filled} of {gauge.boxes}" if gauge.boxes else _tally(gauge)
        for gauge in gauges
    ]
    return Picture(card, "; ".join([character.name, card.figures, *rows, *names]))


def _tally(gauge: Gauge) -> str:
    return f"{gauge.label.lower()} {gauge.filled}" + (f" ({gauge.figure})" if gauge.figure else "")


def fight_table(ruleset: Ruleset, campaign: Snapshot, cast: Sequence[Character], viewer: Viewer) -> Reply:
    encounter, waiting = campaign.encounter, {owed.target for owed in campaign.open_rolls.owed}
    acting = encounter.acting if encounter else ()
    lines: list[Line] = []
    for each in cast:
        seat, is_seen = encounter.seat_of(each.id) if encounter else None, viewer.sees(each)
        line: Line = ["▶ "] if each.id in acting else []
        line += [code(seat.score if is_seen else "?"), " "] if seat else []
        notes = {"hidden": each.hidden, "offstage": each.offstage, "save to roll": each.id in waiting}
        parts = [brief_state(ruleset, each, viewer), *(word for word, holds in notes.items() if holds)]
        lines.append([*line, bold(each.name), *(f" · {part}" for part in parts)])
        lines += [small(_standing(ruleset, each))] if is_seen else []  # on a phone, a longer row would wrap anyway
    is_alone = len(cast) == 1 and len(viewer.known(campaign.characters.values())) == 1
    if is_alone and viewer.sees(only := cast[0]):  # a table of one has room for more
        lines += [["• ", *saved_line(ruleset, each, only.sheet)] for each in only.sheet.arsenal]
    if not cast:
        lines = [["Nobody is here yet. Try ", code("/character add Knight toughness 6 mine"), "."]]
    return Reply(f"{campaign.charter.name} · " + (f"round {encounter.round}" if encounter else ruleset.title), lines)
