"""`/check`: alone, helped or opposed."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import replace

from bot.commands.attacks import check_dice_fit
from bot.game.acting import require_able
from bot.game.catalog import Command
from bot.game.checks import concluded, make_called_check, stat_of, task_of, with_effort
from bot.game.context import Context
from bot.game.open_rolls import leave_pending, offer_rerolls, roll_buttons, roll_call
from bot.game.recording import record, record_secret
from bot.replies.checks import CheckResult, checks_reply, logged_check
from bot.replies.reply import Reply
from bot.replies.text import Line, clipped
from bot.replies.viewer import TABLE, Viewer
from bot.rules import limits
from bot.rules.active_conditions import has_fallen
from bot.rules.characters import Character
from bot.rules.checks import fails_unrolled, is_save
from bot.rules.contests import contest
from bot.rules.pending import CalledCheck, Recovery
from bot.rules.rerolls import chance_after
from bot.rules.rollers import Entered
from bot.rules.stats import stat_title
from bot.storage.entries import LogText
from grammar.lexicon import KNOWN_STATS, spellings
from grammar.parser import Expectation
from grammar.printer import printed
from grammar.refusal import Choice, Refusal
from grammar.syntax import CheckLine, Name

_ROWS = 20  # that one message holds, with their working


def suggest_stats(context: Context, expected: Expectation) -> Iterable[str]:
    character = context.names.exactly((expected.last("NAME") or Name()).text) or context.names.own()
    if expected.last("STAT", "ABILITY", "FIGURE", "SKILL", "SHEET_STAT", "NAMED_CHECK", "WORD"):
        return ()
    is_seen = character and context.viewer.sees(character)
    own = [stat for stat in character.sheet.stats if stat not in KNOWN_STATS] if character and is_seen else []
    return [*context.ruleset.checks.saves, *context.ruleset.checks.named, *own]


def offers_dice(context: Context, expected: Expectation, key: str) -> bool:
    return bool(expected.so_far) and key in ("rolled", "total", *["dc"] * (context.request.command == "check"))


@Command(
    "check",
    "Roll a save or a skill from a sheet",
    "check",
    ("stealth", "Knight: will 15", "all Goblin: spot", "will dc 15 Knight, Adept", "Knight: will 15 rolled 12"),
    "A stat, and perhaps a name and a DC",
    "With no name, it is your own character's. A plain number is the DC, and one with a sign is a modifier. "
    "Conditions count, and the reply names each. Add take 10, helped by and some names, or vs, a name and its stat.",
    suggest=suggest_stats,
    offers=offers_dice,
)
async def check(context: Context, line: CheckLine) -> Reply:
    if not line.stat:
        raise Refusal("Say which stat to roll.")
    return call_checks(context, line, checkers(context, line))


def call_checks(context: Context, line: CheckLine, characters: Sequence[Character]) -> Reply:
    # A GM calls for a check. A player who asks for their own means to roll it now.
    is_called = bool(line.names) and context.permissions.is_named_gm
    return roll_checks(
        context,
        line,
        characters,
        lambda each: context.waits_for_player(each) and (is_called or each.owner != context.caller.id),
    )


def checkers(context: Context, line: CheckLine) -> list[Character]:
    roster, ruleset = context.names, context.ruleset
    if line.names:
        characters = roster.find_list(line.names, in_fight=True)
        is_a_skill = not (is_save(ruleset, line.stat.text) or line.stat.text in ruleset.checks.named)
        if is_a_skill and all(roster.group(name) is not None for name in line.names):  # the fallen notice nothing
            characters = [each for each in characters if not has_fallen(ruleset, each)] or characters
    else:
        characters = [roster.require_own(lambda name: f"{name}: {line.stat.at.line}")]
    context.permissions.require_control(characters, "roll for it")
    if len(characters) > limits.TARGETS:
        raise Refusal(f"One command can roll at most {limits.TARGETS} checks.")
    return characters


def roll_checks(
    context: Context, line: CheckLine, characters: Sequence[Character], waits: Callable[[Character], bool]
) -> Reply:
    ruleset, entered = context.ruleset, Entered(faces=line.faces, total=line.total)
    if entered.resists and characters[1:]:
        raise Refusal("Each character gets its own roll, so entered dice need a single one.")
    task, others = task_of(context, line, characters), list[Character]()
    if line.effort:
        characters, task = with_effort(context, characters, task)
    if line.helpers or line.opponents:
        results, others = _contested(context, line, characters, task, entered)
    else:
        check_dice_fit(entered, 1)
        is_now = entered.resists or line.secret or line.takes
        results = [
            (task, CheckResult(each, task.stat, task.dc, None, label=task.label))
            if waits(each) and not (is_now or fails_unrolled(ruleset, each, task))
            else (task, make_called_check(context, each, task, context.roller(entered)))
            for each in characters
        ]
    if line.secret:
        reply = checks_reply(ruleset, [each for _, each in results], context.caller.id, context.viewer, ())
        account = LogText("A secret roll", subjects=tuple(each.id for each in characters))
        return record_secret(context, reply, account)
    exposes = list[Character]()
    if entered.resists or line.modifier or line.bonus is not None or line.opposing_bonus is not None:
        exposes += characters
        if line.faces[1:] or line.helpers or line.takes or line.opposing_bonus is not None:
            exposes += others
    return record_checks(context, results, exposes=exposes)


def _is_roll_call(context: Context, checks: Sequence[CheckResult]) -> bool:
    """Whether one public message can hold everyone's rolls."""
    is_open = all(TABLE.sees(each.character) for each in checks)
    waiting = sum(each.waits for each in checks)
    return context.request.has_buttons and is_open and waiting > 1 and len(checks) <= _ROWS


def record_checks(
    context: Context,
    results: Sequence[tuple[CalledCheck | Recovery, CheckResult]],
    *,
    exposes: Sequence[Character] = (),
    preface: Callable[[Viewer], list[Line]] | None = None,
) -> Reply:
    """`preface` is given for a reroll, which cannot be rerolled in its turn."""
    ruleset, checks = context.ruleset, [result for _, result in results]
    owed = leave_pending(context, ((result.character, task, None) for task, result in results if result.waits))
    failures = (
        chance_after(ruleset, result.character, task, [result.roll])
        for task, result in results
        if result.roll and not (preface or result.part or (isinstance(task, CalledCheck) and task.takes))
    )
    chances = offer_rerolls(context, failures)
    is_roll_call = _is_roll_call(context, checks)
    if is_roll_call or context.answering:
        offered, answers = {each.character: each.id for each in chances}, context.answering or context.stamp
        context.checks = tuple(
            logged_check(ruleset, each, answers, offered.get(each.character.id, 0), rerolled=bool(preface))
            for each in checks
        )

    def render(viewer: Viewer) -> Reply:
        reply = checks_reply(ruleset, checks, context.caller.id, viewer, preface(viewer) if preface else ())
        if is_roll_call:
            call = roll_call(context, context.checks, (context.draft.next_entry, context.stamp))
            return replace(call, data=reply.data, summary=reply.summary)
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


def _contested(
    context: Context, line: CheckLine, starters: Sequence[Character], task: CalledCheck, entered: Entered
) -> tuple[list[tuple[CalledCheck, CheckResult]], list[Character]]:
    """Everyone rolls at once, whoever owns them. Returns the helpers and the opponents too."""
    ruleset = context.ruleset
    helpers, opponents = (
        context.names.find_list(names, in_fight=True) if names else [] for names in (line.helpers, line.opponents)
    )
    everyone = [*starters, *helpers, *opponents]
    if len({each.id for each in everyone}) < len(everyone):
        raise Refusal("A character can have only one part in a check.", example="")
    if len(everyone) > limits.TARGETS:
        raise Refusal(f"One command can roll at most {limits.TARGETS} checks.")
    if helpers and starters[1:]:
        raise Refusal("Name the one character whom the others help.", example="")
    require_able(context, helpers, "help")
    check_dice_fit(entered, 1 + len(helpers) + len(opponents) * (not line.passive))
    rolling = starters if line.total is None and not line.takes else []
    context.permissions.require_control([*helpers, *rolling, *opponents][: len(line.faces)], "enter its die")
    theirs = []
    if opponents:
        stat = _opposing_stat(context, line, task.stat, opponents)
        opposing = CalledCheck("check", stat, takes=10 if line.passive else 0, bonus=line.opposing_bonus)
        theirs = [(each, opposing) for each in opponents]
    roller, results = context.roller(entered), []
    for side in contest(ruleset, task, starters, helpers, theirs, roller):
        result = concluded(context, side.character, side.task, side.roll, roller)
        results.append((side.task, result._replace(part=side.part, tie=side.tie)))
    return results, [*helpers, *opponents]


def _opposing_stat(context: Context, line: CheckLine, stat: str, opponents: Sequence[Character]) -> str:
    if line.opposing:
        return stat_of(context, line.opposing, opponents) if line.opposing_bonus is None else line.opposing.text
    itself = stat if stat in spellings("ABILITY") else ""
    if usual := context.ruleset.checks.opposed_by.get(stat, itself):
        return usual
    choices = [Choice(stat_title(stat), printed(replace(line, opposing=line.stat)))]
    raise Refusal("Say what the other side rolls, after its name.", example="", choices=choices)
