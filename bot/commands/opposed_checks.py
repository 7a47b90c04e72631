"""The checks of `/check` that others help with, or oppose."""

from collections.abc import Sequence
from dataclasses import replace

from bot.commands.attacks import check_dice_fit
from bot.game.acting import require_able
from bot.game.checks import concluded, stat_of
from bot.game.context import Context
from bot.replies.checks import CheckResult
from bot.rules import limits
from bot.rules.characters import Character
from bot.rules.contests import contest
from bot.rules.pending import CalledCheck
from bot.rules.rollers import Entered
from bot.rules.stats import stat_title
from grammar.lexicon import spellings
from grammar.printer import printed
from grammar.refusal import Choice, Refusal
from grammar.syntax import CheckLine


def contested(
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
