"""`/check`."""

import re
from collections.abc import Callable, Iterable, Sequence

from bot.commands.attacks import check_dice_fit
from bot.game.bounds import check_called
from bot.game.catalog import Command
from bot.game.context import Context
from bot.game.open_rolls import leave_owed, offer_chances, roll_buttons
from bot.game.recording import record
from bot.meaning.stats import KNOWN_STATS, stat_key
from bot.replies.checks import CheckResult, checks_reply
from bot.replies.reply import Reply
from bot.replies.text import Line, clipped, duration
from bot.replies.viewer import Viewer
from bot.rules import limits
from bot.rules.blows import inflicted
from bot.rules.characters import Character
from bot.rules.checks import Roller, roll_called
from bot.rules.figures import SAVES, stat_value
from bot.rules.late_saves import caught_up
from bot.rules.rollers import Entered
from bot.rules.second_chances import chance_after
from bot.rules.tasks import CalledCheck, Moment, Recovery
from grammar.explain import OPPOSED_CHECKS, misspelt
from grammar.keywords import COMMON_STATS, spellings
from grammar.near_misses import near_misses
from grammar.parser import Expectation
from grammar.phrases import Phrase, Word
from grammar.prose import cited
from grammar.refusal import Refusal
from grammar.syntax import CheckLine
from grammar.text import typeable

_ROLLS = re.compile("^(?:rolls?|makes?) (?:an? |for )?")


def _is_stat_word(context: Context, word: Word) -> bool:
    stats = (
        stat for each in context.draft.characters.values() if context.viewer.sees(each) for stat in each.sheet.stats
    )
    return word.key == "check" or any(word.key in stat.split() for stat in {*spellings("STAT"), *COMMON_STATS, *stats})


def check_follows(context: Context, rest: Phrase, after_name: bool) -> bool:
    word = rest.words[0]
    if word.is_number:
        return not after_name
    return word.quoted or _is_stat_word(context, word) or (after_name and word.text.islower())


def suggest_stats(context: Context, expected: Expectation) -> Iterable[str]:
    character = context.names.exactly(expected.last("NAME") or "") or context.names.own()
    if "STAT_WORDS" not in expected.terminals or expected.last("STAT_WORDS"):
        return ()
    own = (
        [stat for stat in character.sheet.stats if stat not in KNOWN_STATS]
        if character and context.viewer.sees(character)
        else []
    )
    return [*context.ruleset.checks.saves, *own]


def offers_dice(context: Context, expected: Expectation, key: str) -> bool:
    return bool(expected.so_far) and key in ("rolled", "total", *["dc"] * (context.request.command == "check"))


@Command(
    "check",
    "Roll a save or a skill from a sheet",
    "check",
    ("stealth", "Knight: will 15", "all Goblin: spot", "will dc 15 Knight, Adept", "Knight: will 15 rolled 12"),
    "A stat, and perhaps a name and a DC",
    "With no name, it is your own character's. A plain number is the DC, and one with a sign is a modifier. "
    "Conditions count, and the reply names each.",
    follows=check_follows,
    suggest=suggest_stats,
    offers=offers_dice,
)
async def check(context: Context, line: CheckLine) -> Reply:
    if not line.stat:
        raise Refusal("Say which stat to roll.")
    characters = checkers(context, line)
    # A GM calls for a check. A player who asks for their own means to roll it now.
    is_called = bool(line.names) and context.permissions.is_named_gm
    return roll_checks(
        context,
        line,
        characters,
        lambda each: context.waits_for_player(each) and (is_called or each.owner != context.caller.id),
    )


def checkers(context: Context, line: CheckLine) -> list[Character]:
    roster = context.names
    if line.names:
        characters = roster.find_list(line.names, in_fight=True)
    else:
        characters = [roster.require_own(lambda name: f"{name}: {line.stat.line}")]
    context.permissions.require_control(characters, "roll for it")
    if len(characters) > limits.TARGETS:
        raise Refusal(f"One command can roll at most {limits.TARGETS} checks.")
    return characters


def roll_checks(
    context: Context,
    line: CheckLine,
    characters: Sequence[Character],
    waits: Callable[[Character], bool],
    *,
    condition: str = "",
    rounds: str = "",
    label: str = "",
) -> Reply:
    """A failure gives the `condition`, for `rounds`, which is a number or dice."""
    entered = Entered(faces=line.faces, total=line.total)
    if entered.resists and characters[1:]:
        raise Refusal("Each character gets its own roll, so entered dice need a single one.")
    check_dice_fit(entered, 1)
    if max(abs(line.dc or 0), abs(line.modifier or 0)) > limits.STAT:
        raise Refusal(f"A DC or a modifier can be at most {limits.STAT:,} in size.")
    stat = _stat_of(context, line, characters)
    task = CalledCheck("check", stat, line.dc, line.modifier or 0, condition, rounds, label)
    check_called(task)
    level = context.ruleset.levels.get(condition)
    if level and not level.listed:
        raise Refusal(f"“{condition}” is counted damage, which /attack deals and /mark adds.", example="")
    roller = context.roller(entered)
    results = [
        CheckResult(each, stat, task.dc, None, label=label)
        if waits(each) and not entered.resists
        else make_called_check(context, each, task, roller)
        for each in characters
    ]
    return record_checks(
        context, [(task, each) for each in results], exposes=characters if entered.resists or line.modifier else ()
    )


def make_called_check(
    context: Context, character: Character, task: CalledCheck, roller: Roller, called: Moment | None = None
) -> CheckResult:
    """If the roll has waited for its player, a condition is timed from when it was `called`."""
    draft, roll, consequence = context.draft, roll_called(context.ruleset, character, task, roller), ""
    if task.condition and not roll.succeeds:
        now = called.place if called else draft.now
        given, after = inflicted(context.ruleset, character, task.condition, task.rounds, roller, now)
        draft.put(caught_up(character, after, called, draft.encounter) if called and draft.encounter else after)
        consequence = f"is {given.name}" + (f" for {duration(given.rounds)}" if given.rounds else "")
        consequence += ", timed from when the check was called" * bool(called and given.rounds and now != draft.now)
    return CheckResult(character, task.stat, task.dc, roll, consequence, label=task.label)


def _stat_of(context: Context, line: CheckLine, characters: Sequence[Character]) -> str:
    """A save that a sheet lacks counts as +0, and so does a skill that only some of a group have."""
    text = _ROLLS.sub("", " ".join(word.key for word in line.stat.words))
    if "opposed" in text.split():
        raise Refusal(OPPOSED_CHECKS, at=line.stat.at, example="")
    stat, sheets = stat_key(text), [each.sheet for each in characters]
    if stat in (*SAVES, "initiative", *context.ruleset.checks.saves) or any(
        stat_value(sheet, stat) is not None for sheet in sheets
    ):
        if stat in KNOWN_STATS and stat not in (*SAVES, "toughness", "dodge", "parry", "initiative"):
            raise Refusal(f"“{stat}” is not a bonus to a d20, so it cannot be checked.", at=line.stat.at)
        return stat
    context.permissions.require_sight(characters)
    own = list(dict.fromkeys(name for sheet in sheets for name in sheet.stats if name not in KNOWN_STATS))
    if len(starting := [name for name in own if name.startswith(f"{stat} ")]) == 1:
        return starting[0]
    at, who = line.stat.at, characters[0].name
    if close := near_misses(stat, [*own, *context.ruleset.checks.saves, "reflex", "fortitude"]):
        raise misspelt(at, close[0])
    lacking = f"{context.viewer.names(characters)} {'have' if characters[1:] else 'has'}"
    message = f"{lacking} no {cited(text)}. Put it on the sheet first."
    raise Refusal(
        message,
        at=at,
        example=f"/character edit {typeable(who)} {text} +0"
        if re.fullmatch(r"[^\W\d]+(?: [^\W\d]+)?", text) and not characters[1:]
        else "",
    )


def record_checks(
    context: Context,
    results: Sequence[tuple[CalledCheck | Recovery, CheckResult]],
    *,
    exposes: Sequence[Character] = (),
    preface: Callable[[Viewer], list[Line]] | None = None,
) -> Reply:
    """`preface` is given for a reroll, which cannot be rerolled in its turn."""
    ruleset, checks = context.ruleset, [result for _, result in results]
    owed = leave_owed(context, ((result.character, task, None) for task, result in results if result.roll is None))
    failures = (
        chance_after(ruleset, result.character, task, [result.roll])
        for task, result in results
        if result.roll and not preface
    )
    chances = offer_chances(context, failures)

    def render(viewer: Viewer) -> Reply:
        reply = checks_reply(ruleset, checks, context.caller.id, viewer, preface(viewer) if preface else ())
        reply.buttons += roll_buttons(context, owed, chances, viewer)
        return reply

    working = ", ".join(str(each.roll.total) for each in checks if each.roll)
    return record(
        context,
        render,
        [each.character for each in checks],
        secret=any(each.dc_is_secret for each in checks),
        exposes=exposes,
        working=clipped(working, 160),
    )
