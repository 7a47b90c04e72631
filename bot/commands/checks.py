"""`/check`."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import replace

from bot.commands.attacks import check_dice_fit
from bot.formats.sheet_lines import kept_as
from bot.formats.weapon_lines import inflicted, rounds_of
from bot.game.bounds import check_called
from bot.game.catalog import Command
from bot.game.context import Context
from bot.game.open_rolls import leave_owed, offer_chances, roll_buttons, roll_call
from bot.game.recording import record, record_secret
from bot.game.undoing import patch_back
from bot.replies.checks import CheckResult, checks_reply, logged_check
from bot.replies.reply import Reply
from bot.replies.text import Line, clipped, duration
from bot.replies.viewer import TABLE, Viewer
from bot.rules import limits
from bot.rules.characters import Character
from bot.rules.checks import Roller, is_save, roll_called
from bot.rules.late_saves import caught_up
from bot.rules.marks import after_rolling
from bot.rules.pending import CalledCheck, Moment, Recovery
from bot.rules.protections import immunity
from bot.rules.rerolls import chance_after
from bot.rules.results import inflicted as with_inflicted
from bot.rules.rollers import Entered
from bot.rules.stats import SAVES, stat_value
from bot.storage.entries import LogText, Undo
from grammar.lexicon import COMMON_STATS, KNOWN_STATS
from grammar.near_misses import near_misses
from grammar.parser import Expectation
from grammar.prose import cited
from grammar.refusal import Refusal, mend
from grammar.syntax import CheckLine, Name
from grammar.text import name_key, typeable

_ROWS = 20  # that one message holds, with their working


def suggest_stats(context: Context, expected: Expectation) -> Iterable[str]:
    character = context.names.exactly((expected.last("NAME") or Name()).text) or context.names.own()
    if expected.last("STAT", "ABILITY", "FIGURE", "SKILL", "SHEET_STAT", "WORD"):
        return ()
    is_seen = character and context.viewer.sees(character)
    own = [stat for stat in character.sheet.stats if stat not in KNOWN_STATS] if character and is_seen else []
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
    roster = context.names
    if line.names:
        characters = roster.find_list(line.names, in_fight=True)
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
    check_dice_fit(entered, 1)
    if max(abs(line.dc or 0), abs(line.modifier or 0)) > limits.STAT:
        raise Refusal(f"A DC or a modifier can be at most {limits.STAT:,} in size.")
    stat, condition = _stat_of(context, line, characters), line.condition and inflicted(ruleset, line.condition)
    if line.takes and (
        is_save(ruleset, stat) or stat == "initiative" or (line.takes > 10 and not ruleset.typed_damage)
    ):
        raise Refusal(f"Nobody can take {line.takes} on that check.", example="")
    label = ", ".join(filter(None, [f"taking {line.takes}" * bool(line.takes), line.label]))
    task = CalledCheck(
        "check", stat, line.dc, line.modifier or 0, condition, rounds_of(line.duration), label, _tags(context, line)
    )
    check_called(task)
    entered = Entered(faces=(line.takes,)) if line.takes else entered
    results = [
        CheckResult(each, stat, task.dc, None, label=label)
        if waits(each) and not (entered.resists or line.secret)
        else make_called_check(context, each, task, context.roller(entered))
        for each in characters
    ]
    if line.secret:
        reply = checks_reply(ruleset, results, context.caller.id, context.viewer, ())
        account = LogText("A secret roll", subjects=tuple(each.id for each in characters))
        return record_secret(
            context, reply, account, Undo(patch_back(context.draft)) if context.draft.touched else None
        )
    exposes = characters if entered.resists or line.modifier else ()
    return record_checks(context, [(task, each) for each in results], exposes=exposes)


def _tags(context: Context, line: CheckLine) -> tuple[str, ...]:
    """What its label says that it is against, where a modifier can depend on that, as in "vs fear"."""
    ruleset, words = context.ruleset, name_key(line.label).split()
    asked = {tag for each in ruleset.all_traits.values() for modifier in each.modifiers for tag in modifier.when}
    said = {tag for word in words for tag in (word, f"attacker {word}", *ruleset.tags_of(word))}
    return tuple(sorted(asked & said))


def make_called_check(
    context: Context, character: Character, task: CalledCheck, roller: Roller, called: Moment | None = None
) -> CheckResult:
    """If the roll has waited for its player, a condition is timed from when it was `called`."""
    draft, roll, consequence = context.draft, roll_called(context.ruleset, character, task, roller), ""
    if (spent := after_rolling(context.ruleset, character)) is not character and len(roll.check.terms) > 1:
        draft.put(spent)
    tags = context.ruleset.tags_of(task.condition) | {f"{task.stat} effect"}
    if task.condition and not roll.succeeds and immunity(context.ruleset, character, tags):
        consequence = f"is not {task.condition}, being immune"
    elif task.condition and not roll.succeeds:
        now = called.place if called else draft.now
        after, given, *_ = with_inflicted(context.ruleset, spent, task.condition, task.rounds, roller, now)
        assert given
        draft.put(caught_up(character, after, called, draft.encounter) if called and draft.encounter else after)
        consequence = f"is {given.name}" + (f" for {duration(given.rounds)}" if given.rounds else "")
        consequence += ", timed from when the check was called" * bool(called and given.rounds and now != draft.now)
    return CheckResult(character, task.stat, task.dc, roll, consequence, label=task.label)


def _stat_of(context: Context, line: CheckLine, characters: Sequence[Character]) -> str:
    """A save that a sheet lacks counts as +0, and so does a skill that only some of a group have."""
    sheets = [each.sheet for each in characters]
    stat = kept_as(sheets[0], line.stat.text)
    if stat in (*SAVES, "initiative", *context.ruleset.checks.saves, *context.ruleset.falls_back_on) or any(
        stat_value(sheet, stat) is not None for sheet in sheets
    ):
        if stat in KNOWN_STATS and stat not in (*SAVES, "toughness", "dodge", "parry", "initiative"):
            raise Refusal(f"“{stat}” is not a bonus to a d20, so it cannot be checked.", at=line.stat.at)
        return stat
    context.permissions.require_sight(characters)
    own = list(dict.fromkeys(name for sheet in sheets for name in sheet.stats if name not in KNOWN_STATS))
    if len(starting := [name for name in own if name.startswith(f"{stat} ")]) == 1 and not line.label:
        return starting[0]
    at, close = line.stat.at, starting or near_misses(stat, [*own, *context.ruleset.checks.saves])
    lacking = f"{context.viewer.names(characters)} {'have' if characters[1:] else 'has'}"
    adding = f"/character edit {typeable(characters[0].name)} {stat} +0" if stat in COMMON_STATS else ""
    choices = [mend(at, each) for each in close]
    raise Refusal(f"{lacking} no {cited(stat)}. Put it on the sheet first.", at=at, example=adding, choices=choices)


def _is_roll_call(context: Context, checks: Sequence[CheckResult]) -> bool:
    """Whether one public message can hold everyone's rolls."""
    is_open = all(TABLE.sees(each.character) for each in checks)
    waiting = sum(each.roll is None for each in checks)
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
    owed = leave_owed(context, ((result.character, task, None) for task, result in results if result.roll is None))
    failures = (
        chance_after(ruleset, result.character, task, [result.roll])
        for task, result in results
        if result.roll and not preface
    )
    chances = offer_chances(context, failures)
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
