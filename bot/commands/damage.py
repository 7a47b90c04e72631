"""Damage by hand, and rest: `/mark`, `/heal` and `/rest`."""

from collections.abc import Iterable, Sequence
from dataclasses import replace

from bot.game.catalog import Command
from bot.game.context import Context
from bot.game.healing import by_power, cure, healing_deed, with_losses, without_losses
from bot.game.recording import record
from bot.replies.characters import StateChange, listed_conditions, state_reply
from bot.replies.gauges import HIT, WOUND
from bot.replies.reply import Reply, Tone
from bot.replies.text import clipped, time_span
from bot.replies.turns import event_lines
from bot.replies.viewer import GM_VIEW, TABLE, Viewer
from bot.rules import limits
from bot.rules.active_conditions import active_conditions
from bot.rules.characters import Character, Condition, Terms
from bot.rules.clock import ROUNDS_A_MINUTE, Clock, SavedAgain
from bot.rules.conditions import is_helpful, with_condition, without_condition
from bot.rules.marks import healed, lifted, marked
from bot.rules.ruleset import Ruleset
from grammar.parser import Expectation
from grammar.printer import printed
from grammar.prose import listed
from grammar.refusal import Choice, Refusal
from grammar.syntax import MarksLine, RestLine

_STILL_SHOWN = 5


def record_states(context: Context, change: StateChange, *, exposes: bool = False) -> Reply:
    """Save the characters, and show how they now stand. `exposes` says that the line holds their numbers."""
    context.draft.put_all(change.characters)
    ruleset, before = context.ruleset, context.draft.before.characters

    def render(viewer: Viewer) -> Reply:
        now = [context.draft.characters[each.id] for each in change.characters]  # a hold may have lapsed
        return state_reply(ruleset, change._replace(characters=now), before, viewer)

    reply = render(GM_VIEW)
    # The log tells everyone the deed, and keeps what it came to with the numbers.
    figures = reply.title.removeprefix(reply.summary).removeprefix(":").strip() if not change.gives else ""
    logged = clipped("; ".join(filter(None, [figures, change.working])), 160)
    exposed = change.characters if exposes else ()
    return record(context, render, change.characters, shown=change.doers, exposes=exposed, working=logged)


def _suggest_levels(context: Context, expected: Expectation) -> Iterable[str]:
    if not expected.so_far:
        return ["all"] * (context.request.command == "heal")
    return (
        [name for name, level in context.ruleset.levels.items() if not level.needs] if "LEVEL" in expected.roles else ()
    )


def _checked(marks: Terms) -> Terms:
    if any(count > limits.MARKS for _, count in marks):
        raise Refusal(f"A count can be at most {limits.MARKS:,} in size.")
    return marks


def _healed(ruleset: Ruleset, character: Character, name: str, count: int) -> Character:
    """Wounds are taken from the lethal ones first."""
    if name != HIT and name not in ruleset.levels:
        return without_condition(ruleset, character, name)
    lethal = ruleset.roll.results.get("lethal", ())
    hits = [level for level, rule in reversed(ruleset.levels.items()) if rule.counted and not rule.needs]
    for level in sorted(hits, key=lambda level: level not in lethal) if name == HIT else [name]:
        taken = min(count, active_conditions(ruleset, character).marks[level])
        character, count = healed(ruleset, character, level, taken) if taken else character, count - taken
    return character


@Command(
    "mark",
    "Add damage by hand",
    "marks",
    ("Ogre 4 stun", "Ogre disabled", "Adept 2 hurt"),
    "A name, then the damage",
    suggest=_suggest_levels,
)
async def mark(context: Context, line: MarksLine) -> Reply:
    ruleset, characters = context.ruleset, context.names.find_list(line.names)
    wanted = _checked(line.marks)
    if line.cure or line.power:
        raise Refusal("/mark counts marks. For dice or points of damage, use /attack.", example="")
    if not (wanted or line.losses) or HIT in dict(wanted):
        levels = {name: level for name, level in ruleset.levels.items() if not level.needs}
        counted = [name for name, level in levels.items() if level.counted and len(wanted) == 1]
        choices = [Choice(name, printed(MarksLine(line.names, ((name, wanted[0][1]),)))) for name in counted]
        raise Refusal(f"Say what to mark: {listed(levels, 'or')}.", choices=choices)
    context.permissions.require_control(characters, "mark it")
    for level, count in wanted:
        if level not in ruleset.levels:
            characters = [with_condition(ruleset, each, Condition(level), context.draft.now) for each in characters]
            continue
        needs = ruleset.levels[level].needs
        if lacking := next(
            (each for each in characters if needs and not active_conditions(ruleset, each).marks[needs]), None
        ):
            raise Refusal(f"Only the {needs} have {level}, and {lacking.name} is not {needs}.", example="")
        characters = [marked(ruleset, each, level, count, context.draft.now) for each in characters]
    characters, rolled = with_losses(context, characters, line.losses)
    return record_states(context, StateChange("are marked", characters, Tone.HARM, rolled), exposes=True)


@Command(
    "heal",
    "Remove damage",
    "marks",
    ("Ogre", "Ogre 2 lethal", "Adept wounded", "all"),
    "A name, and what to heal",
    suggest=_suggest_levels,
)
async def heal(context: Context, line: MarksLine) -> Reply:
    ruleset, characters = context.ruleset, context.names.find_list(line.names)
    wanted = _checked(line.marks)
    if line.power:
        return record_states(context, by_power(context, characters, line.power), exposes=True)
    if line.cure:
        return record_states(context, cure(context, characters, line.cure, line.energy), exposes=True)
    context.permissions.require_control(characters, "heal it")
    context.permissions.require_sight(characters)
    if not (wanted or line.losses):
        return _heal_wholly(context, characters)
    after = without_losses(context, characters, line.losses)
    for name, count in wanted:
        after = [_healed(ruleset, each, name, count) for each in after]
    if after == characters:
        missing = listed(
            [*(WOUND if name == HIT else name for name, _ in wanted), *(each.name for each in line.losses)], "or"
        )
        drained = tuple(replace(each, name=each.name.replace("damage", "drain")) for each in line.losses)
        choices = [Choice("Heal its drain", printed(replace(line, losses=drained)))] * (drained != line.losses)
        message = f"There is no {missing} to heal on {context.viewer.names(characters)}."
        raise Refusal(message, example="/status", choices=choices)
    return record_states(context, StateChange("are healed", after, Tone.GOOD), exposes=True)


def _heal_wholly(context: Context, characters: Sequence[Character]) -> Reply:
    """It ends damage and what is harmful, and keeps buffs."""
    ruleset = context.ruleset
    after = [lifted(ruleset, one, lambda each: not (each.implied or is_helpful(ruleset, each))) for one in characters]
    return record_states(context, StateChange(healing_deed(characters, after, "are healed"), after, Tone.GOOD))


@Command(
    "rest",
    "Let time pass, and recover",
    "rest",
    ("10 minutes", "Ogre 2 hours"),
    "How long",
    suggest=lambda context, expected: ("10 minutes", "1 hour", "1 day") if "LENGTH" in expected.roles else (),
    offers=lambda context, expected, key: expected.follows("LENGTH") and key != "rounds",
)
async def rest(context: Context, line: RestLine) -> Reply:
    draft, minutes = context.draft, line.rounds // ROUNDS_A_MINUTE
    if line.names:
        resting = context.names.find_list(line.names)
        context.permissions.require_control(resting, "rest it")
    else:
        context.permissions.require_gm("rest everyone. Name your own character to rest it alone")
        resting = list(draft.characters.values())
    if not minutes:
        raise Refusal("A rest lasts at least a minute. /next passes a round.")
    clock = Clock(context.ruleset, draft.characters, context.roller())
    clock.rest([character.id for character in resting], minutes)
    # A hidden character is shown whether or not it recovered, or its absence would say how it stands.
    changed = [
        clock.cast[each.id] for each in resting if clock.cast[each.id] != each or (each.hidden and each.is_affected)
    ]
    remark = "" if changed else "Nobody recovers anything in that time."
    seen = (clock.cast[each.id] for each in resting if TABLE.sees(each) and clock.cast[each.id] == each)
    kept = [f"{each.name} still: {listed(has)}" for each in seen if (has := listed_conditions(context.ruleset, each))]
    remark += f" {'. '.join(kept[:_STILL_SHOWN])}." * bool(kept)
    remark += " Initiative is still running: /initiative end stops it." * bool(draft.encounter)
    is_party = not line.names
    change = StateChange(
        f"{'rests' if is_party else 'rest'} for {time_span(minutes)}",
        changed,
        Tone.GOOD,
        remark=remark.strip(),
        doers=[] if is_party else resting,
        subject="Everyone" * is_party,
    )
    saves = [each for each in clock.events if isinstance(each, SavedAgain)]

    def render(viewer: Viewer) -> Reply:
        reply = state_reply(context.ruleset, change, draft.before.characters, viewer)
        reply.lines[:0] = event_lines(context.ruleset, saves, viewer)
        return reply

    draft.put_all(changed)
    return record(context, render, changed, shown=change.doers, secret=clock.has_secret_dc)
