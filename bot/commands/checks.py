"""`/check`."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import replace

from bot.commands.attacks import check_dice_fit
from bot.formats.sheet_lines import kept_as
from bot.formats.weapon_lines import inflicted, rounds_of
from bot.game.acting import require_able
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
from bot.rules.active_conditions import active_conditions, has_fallen
from bot.rules.characters import Character
from bot.rules.checks import Rolled, Roller, fails_unrolled, is_save, is_untrained, roll_called, skill_of
from bot.rules.conditions import after_action
from bot.rules.contests import contest
from bot.rules.ladders import first_borne, step_down, step_up
from bot.rules.late_saves import caught_up
from bot.rules.marks import after_rolling
from bot.rules.pending import CalledCheck, Moment, Recovery
from bot.rules.protections import immunity
from bot.rules.rerolls import chance_after
from bot.rules.results import inflicted as with_inflicted
from bot.rules.rollers import Entered
from bot.rules.ruleset import NamedCheck
from bot.rules.stats import SAVES, stat_title, stat_value, stated_or_ability
from bot.storage.entries import LogText, Undo
from grammar.lexicon import COMMON_STATS, KNOWN_STATS, spellings
from grammar.near_misses import near_misses
from grammar.parser import Expectation
from grammar.printer import printed
from grammar.prose import cited, listed
from grammar.refusal import Choice, Refusal, mend
from grammar.syntax import CheckLine, Name
from grammar.text import name_key, typeable

_ROWS = 20  # that one message holds, with their working

_MOST_CIRCUMSTANCE = 5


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
    task, others = _task_of(context, line, characters), list[Character]()
    if line.effort:
        characters, task = _with_effort(context, characters, task)
    if line.helpers or line.opponents:
        results, others = _contested(context, line, characters, task, entered)
    else:
        check_dice_fit(entered, 1)
        is_now = entered.resists or line.secret or line.takes
        results = [
            (task, CheckResult(each, task.stat, task.dc, None, label=task.label))
            if waits(each) and not (is_now or fails_unrolled(ruleset, each, task.stat))
            else (task, make_called_check(context, each, task, context.roller(entered)))
            for each in characters
        ]
    if line.secret:
        reply = checks_reply(ruleset, [each for _, each in results], context.caller.id, context.viewer, ())
        account = LogText("A secret roll", subjects=tuple(each.id for each in characters))
        return record_secret(
            context, reply, account, Undo(patch_back(context.draft)) if context.draft.touched else None
        )
    exposes = (
        [*characters, *others * bool(line.faces[1:] or line.helpers or line.takes)]
        if entered.resists or line.modifier
        else ()
    )
    return record_checks(context, results, exposes=exposes)


def _task_of(context: Context, line: CheckLine, characters: Sequence[Character]) -> CalledCheck:
    ruleset, named = context.ruleset, context.ruleset.checks.named.get(line.stat.text)
    if max(abs(line.dc or 0), abs(line.modifier or 0)) > limits.STAT:
        raise Refusal(f"A DC or a modifier can be at most {limits.STAT:,} in size.")
    stat = line.stat.text if named else _stat_of(context, line.stat, characters, is_whole=not line.label)
    _check_not_damage(line, stat)
    if not named and context.viewer.sees(characters[0]):
        _check_not_whole_bonus(context, line, stat, characters[0])
    is_risky = named or is_save(ruleset, stat) or stat == "initiative"
    if line.takes and (is_risky or (line.takes > 10 and not ruleset.typed_damage)):
        raise Refusal(f"Nobody can take {line.takes} on that check.", example="")
    if (line.helpers and is_risky) or (line.opponents and named):
        raise Refusal(f"Nobody else takes part in a {stat_title(stat)} check.", example="")
    dc = named.dc if named and line.dc is None else line.dc
    if named and dc is None:
        raise Refusal(f"Give the DC of that {stat} check.", example=f"{stat} 13")
    for each in characters if named and named.heals else ():
        _check_can_recover(context, each, ruleset.checks.named[stat].heals)
    label = ", ".join(filter(None, [f"taking {line.takes}" * bool(line.takes), line.label]))
    condition, rounds = line.condition and inflicted(ruleset, line.condition), rounds_of(line.duration)
    task = CalledCheck(
        "check", stat, dc, line.modifier or 0, condition, rounds, label, _tags(context, line), takes=line.takes or 0
    )
    check_called(replace(task, dc=0) if line.opponents else task)
    return task


def _check_not_damage(line: CheckLine, stat: str) -> None:
    if stat == "toughness" and line.dc is not None and {"damage", "dmg", "rank"} & {*line.label.lower().split()}:
        choices = [Choice("Resist it", f"/attack {line.dc} damage vs {name.text}") for name in line.names[:1]]
        raise Refusal(f"Damage {line.dc} is not a DC of {line.dc}. /attack plays it.", choices=choices)
    if line.dc is not None and line.label.lower().split()[-1:] in (["affliction"], ["rank"]):
        choices = [
            Choice("Resist it", f"/attack affliction {line.dc} {stat} vs {name.text}") for name in line.names[:1]
        ]
        raise Refusal(f"Rank {line.dc} is not a DC of {line.dc}. /attack plays it.", choices=choices)


def _check_not_whole_bonus(context: Context, line: CheckLine, stat: str, character: Character) -> None:
    """A large number beside a skill that the sheet lacks is more likely its total than a circumstance."""
    ability = stated_or_ability(context.ruleset, character.sheet, stat)[1]
    if (line.modifier or 0) > _MOST_CIRCUMSTANCE and ability and stat_value(character.sheet, stat) is None:
        saving = Choice("Put it on the sheet", f"/character edit {typeable(character.name)} {stat} {line.modifier:+}")
        message = (
            f"{character.name}'s sheet has no {stat_title(stat)}, so {line.modifier:+} would be added to an ability."
        )
        raise Refusal(f"{message} If it is the whole bonus, save it first.", choices=[saving])


def _check_can_recover(context: Context, character: Character, heals: Sequence[str]) -> None:
    ruleset = context.ruleset
    for name in active_conditions(ruleset, character).marks:
        if ruleset.levels[name].halts_recovery:
            raise Refusal(f"{character.name} is {name}, and cannot recover.", example="")
    if not first_borne(ruleset, character, heals):
        raise Refusal(f"{character.name} has nothing to recover from.", example="/status")


def _with_effort(
    context: Context, characters: Sequence[Character], task: CalledCheck
) -> tuple[list[Character], CalledCheck]:
    ruleset, action = context.ruleset, context.ruleset.actions.get("effort")
    if action is None or not action.check_bonus:
        raise Refusal(f"{ruleset.name} has no extra effort on a check. Give any modifier with its sign.", example="")
    strained = [after_action(ruleset, each, "effort", context.draft.now) for each in characters]
    for each in strained:
        context.draft.put(each)
    return strained, replace(task, terms=(("extra effort", action.check_bonus),))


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
    require_able(context, helpers, "help", "")
    check_dice_fit(entered, 1 + len(helpers) + len(opponents) * (not line.passive))
    in_order = [*helpers, *list(starters) * (line.total is None and not line.takes), *opponents]
    context.permissions.require_control(in_order[: len(line.faces)], "enter its die")
    theirs = [
        (each, CalledCheck("check", _opposing_stat(context, line, task.stat, opponents), takes=10 * line.passive))
        for each in opponents
    ]
    roller = context.roller(entered)
    sides = contest(ruleset, task, starters, helpers, theirs, roller)
    results = [
        (
            each.task,
            _concluded(context, each.character, each.task, each.roll, roller)._replace(part=each.part, tie=each.tie),
        )
        for each in sides
    ]
    return results, [*helpers, *opponents]


def _opposing_stat(context: Context, line: CheckLine, stat: str, opponents: Sequence[Character]) -> str:
    if line.opposing:
        return _stat_of(context, line.opposing, opponents)
    if usual := context.ruleset.checks.opposed_by.get(stat, stat * (stat in spellings("ABILITY"))):
        return usual
    choices = [Choice(stat_title(stat), printed(replace(line, opposing=line.stat)))]
    raise Refusal("Say what the other side rolls, after its name.", example="", choices=choices)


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
    is_rolled = not fails_unrolled(context.ruleset, character, task.stat)
    roll = roll_called(context.ruleset, character, task, roller) if is_rolled else None
    return _concluded(context, character, task, roll, roller, called)


def _concluded(
    context: Context,
    character: Character,
    task: CalledCheck,
    roll: Rolled | None,
    roller: Roller,
    called: Moment | None = None,
) -> CheckResult:
    """With what follows from the roll. With no roll, it has failed for want of training."""
    draft, consequence, fails = context.draft, "", not (roll and roll.succeeds)
    if (spent := after_rolling(context.ruleset, character)) is not character and roll and roll.check.terms[1:]:
        draft.put(spent)
    tags = context.ruleset.tags_of(task.condition) | {f"{task.stat} effect"}
    if task.condition and fails and immunity(context.ruleset, character, tags):
        consequence = f"is not {task.condition}, being immune"
    elif task.condition and fails:
        now = called.place if called else draft.now
        after, given, *_ = with_inflicted(context.ruleset, spent, task.condition, task.rounds, roller, now)
        assert given
        draft.put(caught_up(character, after, called, draft.encounter) if called and draft.encounter else after)
        consequence = f"is {given.name}" + (f" for {duration(given.rounds)}" if given.rounds else "")
        consequence += ", timed from when the check was called" * bool(called and given.rounds and now != draft.now)
    if named := context.ruleset.checks.named.get(task.stat):
        told = _after_named(context, draft.characters[character.id], named, fails=fails)
        consequence = " and ".join(filter(None, [consequence, told]))
    dc, untrained = roll.check.dc if roll else task.dc, is_untrained(context.ruleset, character, task.stat)
    return CheckResult(character, task.stat, dc, roll, consequence, task.secret, task.label, untrained)


def _after_named(context: Context, character: Character, named: NamedCheck, *, fails: bool) -> str:
    ruleset, draft = context.ruleset, context.draft
    if fails and named.worsens:
        if immunity(ruleset, character, ruleset.tags_of(named.worsens[0])):
            return f"is not {named.worsens[0]}, being immune"
        after, name = step_up(ruleset, character, named.worsens, draft.now)
        draft.put(after)
        return f"is {name}"
    if fails or not (worst := first_borne(ruleset, character, named.heals)):
        return ""
    draft.put(after := step_down(ruleset, character, worst, draft.now))
    before, now = (active_conditions(ruleset, each).gained for each in (character, after))
    if milder := listed(name for name in now if name not in before):
        return f"is only {milder}"
    return f"has one mark of {worst} fewer" if worst in now else f"is no longer {worst}"


def _stat_of(context: Context, typed: Name, characters: Sequence[Character], *, is_whole: bool = True) -> str:
    """A save that a sheet lacks counts as +0, and so does a skill that only some of a group have."""
    sheets = [each.sheet for each in characters]
    stat = kept_as(sheets[0], typed.text)
    own = list(dict.fromkeys(name for sheet in sheets for name in sheet.stats if name not in KNOWN_STATS))
    # Knowledge arcana answers to either of its words, and expertise law likewise.
    fields = [name for name in own if name.partition(" ")[2] == stat and skill_of(context.ruleset, name) != name]
    starting = [name for name in own if name.startswith(f"{stat} ") and is_whole] + fields
    if (
        starting
        and stat not in (*own, *KNOWN_STATS, *spellings("ABILITY"))
        and all(map(context.viewer.sees, characters))
    ):
        if starting[1:]:
            raise Refusal(
                f"Which: {listed(starting, 'or')}?", at=typed.at, choices=[mend(typed.at, each) for each in starting]
            )
        return starting[0]
    ruleset = context.ruleset
    ranks = ruleset.feeds if ruleset.abilities == "ranks" else ()  # of which an unstated one is 0
    if stat in (*SAVES, "initiative", *ruleset.checks.saves, *ruleset.falls_back_on, *ranks) or any(
        stat_value(sheet, stat) is not None for sheet in sheets
    ):
        if stat in KNOWN_STATS and stat not in (*SAVES, "toughness", "dodge", "parry", "initiative"):
            raise Refusal(f"“{stat}” is not a bonus to a d20, so it cannot be checked.", at=typed.at)
        return stat
    context.permissions.require_sight(characters)
    at, close = typed.at, near_misses(stat, [*own, *context.ruleset.checks.saves])
    lacking = f"{context.viewer.names(characters)} {'have' if characters[1:] else 'has'}"
    adding = f"/character edit {typeable(characters[0].name)} {stat} +0" if stat in COMMON_STATS else ""
    choices = [mend(at, each) for each in close]
    raise Refusal(f"{lacking} no {cited(stat)}. Put it on the sheet first.", at=at, example=adding, choices=choices)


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
    owed = leave_owed(context, ((result.character, task, None) for task, result in results if result.waits))
    failures = (
        chance_after(ruleset, result.character, task, [result.roll])
        for task, result in results
        if result.roll and not (preface or result.part or (isinstance(task, CalledCheck) and task.takes))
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
