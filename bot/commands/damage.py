"""Damage by hand, and rest: `/mark`, `/heal` and `/rest`."""

from collections.abc import Iterable, Sequence
from functools import partial

from bot.game.catalog import Command
from bot.game.context import Context
from bot.game.recording import record
from bot.meaning.groups import check_in_digits
from bot.replies.characters import StateChange, state_reply
from bot.replies.reply import Reply, Tone
from bot.replies.text import time_span
from bot.replies.viewer import TABLE
from bot.rules import limits
from bot.rules.clock import ROUNDS_A_MINUTE, Clock
from bot.rules.marks import healed, lifted, marked
from bot.rules.ruleset import Ruleset
from bot.rules.standing import standing
from bot.rulesets import built_in
from grammar.keywords import spellings
from grammar.near_misses import did_you_mean, near_misses
from grammar.parser import Expectation
from grammar.phrases import Phrase, Word
from grammar.prose import cited, listed
from grammar.refusal import Refusal
from grammar.syntax import Mark, MarksLine, RestLine
from grammar.text import name_key

_FILLERS = ("hit", "hits", "box", "boxes", "mark", "marks", "damage", "and")
_LEADS = {"mark": ("takes", "take", "is", "has"), "heal": ("fully", "completely")}


def record_states(context: Context, change: StateChange, *, exposes: bool = False) -> Reply:
    """Save the characters, and show how they now stand. `exposes` says that the line holds their numbers."""
    for character in change.characters:
        context.draft.put(character)
    render = partial(state_reply, context.ruleset, change)
    return record(
        context, render, change.characters, exposes=change.characters if exposes else (), working=change.working
    )


def _level(ruleset: Ruleset, word: Word) -> str | None:
    forms = (
        spellings("TYPE").get(word.key),
        word.key,
        word.key.removesuffix("s"),
        word.key.removesuffix("s") + "d",
        word.key.removesuffix("s") + "ed",
    )
    return next((each for each in forms if each in ruleset.levels), None)


def _damage_follows(context: Context, rest: Phrase, after_name: bool) -> bool:
    word = rest.words[0]
    level = _level(context.ruleset, rest.words[1]) if word.is_number and rest[1:] else None
    if level and not context.ruleset.levels[level].counted:  # in "Goblin 2 dead", the 2 is no count
        so_far = name_key(rest.line[: word.at.end])
        return not any(so_far.endswith(name_key(each.name)) for each in context.names.everyone())
    if word.text in _LEADS[context.request.command]:
        return True
    is_level = any(_level(each, word) for each in (context.ruleset, *built_in()))
    return word.is_number or is_level or word.key in _FILLERS or bool(near_misses(word.text, context.ruleset.levels))


def _suggest_levels(context: Context, expected: Expectation) -> Iterable[str]:
    if not expected.so_far:
        return ["all"] * (context.request.command == "heal")
    return (
        [name for name, level in context.ruleset.levels.items() if not level.needs]
        if "WORD" in expected.terminals
        else ()
    )


def _marks(ruleset: Ruleset, marks: Sequence[Mark], leads: Sequence[str]) -> list[tuple[str, int]]:
    """Levels with their counts, such as `2 stun, 1 lethal`. One of the `leads` may come first, and says nothing."""
    found = []
    marks = marks[1:] if marks and marks[0].count is None and marks[0].word.key in leads else marks
    for each in marks:
        level, word = _level(ruleset, each.word), each.word
        if level and (each.count or 1) > 1 and not ruleset.levels[level].counted:
            raise Refusal(f"A character is {level} or not, so it takes no count.", at=word.at)
        if (each.count or 1) > limits.MARKS:
            raise Refusal(f"A count can be at most {limits.MARKS:,} in size.", at=word.at)
        if level:
            found.append((level, each.count or 1))
        elif not (found and each.count is None and word.key in _FILLERS):
            hint = did_you_mean(word.text, ruleset.levels) or f" It has {listed(ruleset.levels)}."
            raise Refusal(f"{ruleset.name} has no damage called {cited(word.text)}.{hint}", at=word.at)
    return found


def _described(ruleset: Ruleset, marks: Sequence[tuple[str, int]]) -> str:
    return ", ".join(f"{count} {level}" if ruleset.levels[level].counted else level for level, count in marks)


@Command(
    "mark",
    "Add damage by hand",
    "marks",
    ("Ogre 4 stun", "Ogre disabled", "Adept 2 hurt"),
    "A name, then the damage",
    follows=_damage_follows,
    suggest=_suggest_levels,
)
async def mark(context: Context, line: MarksLine) -> Reply:
    ruleset, characters = context.ruleset, context.names.find_list(line.names)
    wanted = _marks(ruleset, line.marks, _LEADS["mark"])
    if not wanted:
        raise Refusal(
            f"Say what to mark: {listed((name for name, level in ruleset.levels.items() if not level.needs), 'or')}."
        )
    context.permissions.require_control(characters, "mark it")
    for level, count in wanted:
        needs = ruleset.levels[level].needs
        if lacking := next((each for each in characters if needs and not standing(ruleset, each).marks[needs]), None):
            raise Refusal(f"Only the {needs} have {level}, and {lacking.name} is not {needs}.", example="")
        characters = [marked(ruleset, each, level, count, context.draft.now) for each in characters]
    return record_states(
        context, StateChange("Marked {}", characters, Tone.HARM, _described(ruleset, wanted)), exposes=True
    )


@Command(
    "heal",
    "Remove damage",
    "marks",
    ("Ogre", "Ogre 2 lethal", "Adept wounded", "all"),
    "A name, and what to heal",
    follows=_damage_follows,
    suggest=_suggest_levels,
)
async def heal(context: Context, line: MarksLine) -> Reply:
    ruleset, characters = context.ruleset, context.names.find_list(line.names)
    wanted = _marks(ruleset, line.marks, () if line.marks[1:] else _LEADS["heal"])
    context.permissions.require_control(characters, "heal it")
    context.permissions.require_sight(characters)
    if not wanted:
        return record_states(
            context,
            StateChange("Healed {}", [lifted(ruleset, each, lambda condition: True) for each in characters], Tone.GOOD),
        )
    after, short = characters, False
    for level, count in wanted:
        short |= any(standing(ruleset, each).marks[level] < count for each in after)
        after = [healed(ruleset, each, level, count) for each in after]
    if after == characters:
        raise Refusal(
            f"There is no {listed((level for level, _ in wanted), 'or')} "
            f"to heal on {context.viewer.names(characters)}.",
            example="/status",
        )
    working = _described(ruleset, wanted) + (", or as much as there was" if short else "")
    return record_states(context, StateChange("Healed {}", after, Tone.GOOD, working), exposes=True)


@Command(
    "rest",
    "Let time pass, and recover",
    "rest",
    ("10 minutes", "Ogre 2 hours"),
    "How long",
    follows=lambda context, rest, after_name: rest.words[0].is_number,
    suggest=lambda context, expected: ("10 minutes", "1 hour", "1 day") if "DIGITS" in expected.terminals else (),
    offers=lambda context, expected, key: expected.follows("DIGITS") and key != "rounds",
)
async def rest(context: Context, line: RestLine) -> Reply:
    draft, minutes = context.draft, line.rounds // ROUNDS_A_MINUTE
    if line.names:
        check_in_digits(line.names[-1].at)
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
        clock.cast[each.id] for each in resting if clock.cast[each.id] != each or (each.hidden and each.conditions)
    ]
    remark = "" if changed else "Nobody recovers anything in that time."
    remark += " Initiative is still running: /initiative end stops it." * bool(draft.encounter)
    title = f"Rested {time_span(minutes)}" + (
        f": {resting[0].name}" if len(resting) == 1 and TABLE.knows(resting[0]) else ""
    )
    return record_states(context, StateChange(title, changed, Tone.GOOD, remark=remark.strip()))
