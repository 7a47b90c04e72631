"""A check's line as the task that the rules roll, and what follows from the roll."""

import re
from collections.abc import Sequence
from dataclasses import replace

from bot.formats.sheet_lines import kept_as
from bot.formats.weapon_lines import inflicted, rounds_of
from bot.game.bounds import check_called
from bot.game.context import Context
from bot.replies.checks import CheckResult
from bot.replies.text import duration
from bot.rules import limits
from bot.rules.active_conditions import active_conditions
from bot.rules.characters import Character
from bot.rules.checks import Rolled, Roller, fails_unrolled, is_save, roll_called
from bot.rules.conditions import after_action, first_borne, step_down, step_up
from bot.rules.marks import after_rolling
from bot.rules.pending import CalledCheck, Moment
from bot.rules.protections import immunity
from bot.rules.results import inflicted as with_inflicted
from bot.rules.ruleset import NamedCheck
from bot.rules.stats import SAVES, is_untrained, skill_of, stat_title, stat_value, stated_or_ability
from bot.rules.turns import caught_up
from grammar.lexicon import COMMON_STATS, KNOWN_STATS, spellings
from grammar.near_misses import near_misses
from grammar.printer import printed
from grammar.prose import cited, listed
from grammar.refusal import Choice, Refusal, mend
from grammar.syntax import CheckLine, Name
from grammar.text import name_key, typeable

_MOST_CIRCUMSTANCE = 5


def task_of(context: Context, line: CheckLine, characters: Sequence[Character]) -> CalledCheck:
    ruleset, named = context.ruleset, context.ruleset.checks.named.get(line.stat.text)
    if max(abs(each or 0) for each in (line.dc, line.modifier, line.bonus, line.opposing_bonus)) > limits.STAT:
        raise Refusal(f"A DC or a modifier can be at most {limits.STAT:,} in size.")
    if any(f"{line.stat.text} ({name_key(line.label)})" in each.sheet.stats for each in characters):
        line = replace(line, stat=replace(line.stat, text=f"{line.stat.text} ({name_key(line.label)})"), label="")
    stat = (
        line.stat.text
        if named or line.bonus is not None
        else stat_of(context, line.stat, characters, is_whole=not line.label)
    )
    _check_not_damage(line, stat)
    if not named and line.bonus is None and context.viewer.sees(characters[0]):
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
    task = replace(task, bonus=line.bonus)
    check_called(replace(task, dc=0) if line.opponents else task)
    return task


def _check_not_damage(line: CheckLine, stat: str) -> None:
    if stat == "toughness" and line.dc is not None and {"damage", "dmg", "rank"} & {*line.label.lower().split()}:
        choices = [Choice("Resist it", f"/attack {line.dc} damage vs {name.text}") for name in line.names[:1]]
        raise Refusal(f"Damage {line.dc} is not a DC of {line.dc}. /attack plays it.", choices=choices)
    if re.search(rf"\b(?:affliction|rank) {line.dc}\b", line.stat.at.line.lower()):
        choices = [
            Choice("Resist it", f"/attack affliction {line.dc} {stat} vs {name.text}") for name in line.names[:1]
        ]
        raise Refusal(f"Rank {line.dc} is not a DC of {line.dc}. /attack plays it.", choices=choices)


def _check_not_whole_bonus(context: Context, line: CheckLine, stat: str, character: Character) -> None:
    """A large number beside a skill that the sheet lacks is more likely its total than a circumstance."""
    ruleset, sheet = context.ruleset, character.sheet
    is_in_doubt = stated_or_ability(ruleset, sheet, stat)[1] or is_untrained(ruleset, character, stat)
    if (line.modifier or 0) > _MOST_CIRCUMSTANCE and is_in_doubt and stat_value(sheet, stat) is None:
        choices = [
            Choice("Roll with it", printed(replace(line, bonus=line.modifier, modifier=None))),
            Choice("Put it on the sheet", f"/character edit {typeable(character.name)} {stat} {line.modifier:+}"),
        ]
        message = f"{character.name}'s sheet has no {stat_title(stat)}. Is {line.modifier:+} the whole bonus?"
        raise Refusal(message, choices=choices)


def _check_can_recover(context: Context, character: Character, heals: Sequence[str]) -> None:
    ruleset = context.ruleset
    for name in active_conditions(ruleset, character).marks:
        if ruleset.levels[name].halts_recovery:
            raise Refusal(f"{character.name} is {name}, and cannot recover.", example="")
    if not first_borne(ruleset, character, heals):
        raise Refusal(f"{character.name} has nothing to recover from.", example="/status")


def _tags(context: Context, line: CheckLine) -> tuple[str, ...]:
    """What its label says that it is against, where a modifier can depend on that, as in "vs fear"."""
    ruleset, words = context.ruleset, name_key(line.label).split()
    asked = {tag for each in ruleset.all_traits.values() for modifier in each.modifiers for tag in modifier.when}
    said = {tag for word in words for tag in (word, f"attacker {word}", *ruleset.tags_of(word))}
    return tuple(sorted(asked & said))


def stat_of(context: Context, typed: Name, characters: Sequence[Character], *, is_whole: bool = True) -> str:
    """A save that a sheet lacks counts as +0, and so does a skill that only some of a group have."""
    sheets = [each.sheet for each in characters]
    stat = kept_as(sheets[0], typed.text)
    own = list(dict.fromkeys(name for sheet in sheets for name in sheet.stats if name not in KNOWN_STATS))
    # Knowledge arcana answers to either of its words, and expertise law likewise.
    fields = [name for name in own if name.partition(" ")[2] == stat and skill_of(context.ruleset, name) != name]
    starting = [name for name in own if name.startswith(f"{stat} ") and is_whole] + fields
    is_a_stat = stat in (*own, *KNOWN_STATS, *spellings("ABILITY"))
    if starting and not is_a_stat and all(map(context.viewer.sees, characters)):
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


def with_effort(
    context: Context, characters: Sequence[Character], task: CalledCheck
) -> tuple[list[Character], CalledCheck]:
    ruleset, action = context.ruleset, context.ruleset.actions.get("effort")
    if action is None or not action.check_bonus:
        raise Refusal(f"{ruleset.title} has no extra effort on a check. Give any modifier with its sign.", example="")
    strained = [after_action(ruleset, each, "effort", context.draft.now) for each in characters]
    context.draft.put_all(strained)
    return strained, replace(task, terms=(("extra effort", action.check_bonus),))


def make_called_check(
    context: Context, character: Character, task: CalledCheck, roller: Roller, called: Moment | None = None
) -> CheckResult:
    """If the roll has waited for its player, a condition is timed from when it was `called`."""
    is_rolled = not fails_unrolled(context.ruleset, character, task)
    roll = roll_called(context.ruleset, character, task, roller) if is_rolled else None
    return concluded(context, character, task, roll, roller, called)


def concluded(
    context: Context,
    character: Character,
    task: CalledCheck,
    roll: Rolled | None,
    roller: Roller,
    called: Moment | None = None,
) -> CheckResult:
    """With what follows from the roll. With no roll, it has failed for want of training."""
    draft, consequence, fails = context.draft, "", not (roll and roll.succeeds)
    if (spent := after_rolling(context.ruleset, character, roll.check.terms if roll else ())) is not character:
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
    dc = roll.check.dc if roll else task.dc
    untrained = task.bonus is None and is_untrained(context.ruleset, character, task.stat)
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
