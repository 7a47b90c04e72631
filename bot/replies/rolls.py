"""A roll and its working."""

from collections.abc import Iterator

from bot.dice.rolling import Fate, Outcome, RolledDice
from bot.replies import markdown
from bot.replies.reply import Reply, Tone
from bot.replies.text import Line, Piece, bold, clipped, code, joined, mention, strike
from bot.rules.systems.base import System
from grammar.dice_nodes import D20, Chain, Dice, Expression, Roll, Wrapped

_DICE_SHOWN = (100, 20, 6)  # of each term; the first that fits is used
_GONE = Fate.DROPPED | Fate.REROLLED
_SIGNS = {Fate.REROLLED: "↻", Fate.EXPLODED: "!", Fate.SUCCESS: "✓"}


def roll_reply(roll: Roll, outcomes: list[Outcome], system: System, roller: int | None = None) -> Reply:
    """`roller` is named when Discord itself will not say who rolled."""
    label, target = roll.options.label, roll.options.target
    totals = [outcome.total for outcome in outcomes]
    data: dict[str, object] = {"roll": str(roll), "totals": totals}
    tone = Tone.PLAIN
    if target is not None:
        data["margins"] = [total - target for total in totals]
        tone = Tone.GOOD if min(totals) >= target else Tone.HARM if max(totals) < target else tone
    echo: Line = [code(roll.formula), f" {label}" if len(label) > 80 else ""]
    heading = echo if roller is None else [mention(roller), " rolled ", *echo]
    for shown in (*_DICE_SHOWN, 0):
        lines, room = [heading], markdown.PAGE - markdown.size(markdown.render(heading))
        for outcome in outcomes:
            lines.append(_result(roll, outcome, system, shown))
            room -= markdown.size(markdown.render(lines[-1])) + 1
            if room < 0 and shown:
                break
        else:
            break
    result = totals_text(totals)
    return Reply(f"{clipped(label, 80)}: {result}" if label else result, lines, tone, data)


def totals_text(totals: list[int]) -> str:
    return ", ".join(map(str, totals[:8])) + (", …" if totals[8:] else "")


def secret_roll_stub(roller: int) -> Reply:
    return Reply("A secret roll", [[mention(roller), " rolled in secret."]], Tone.QUIET)


def _result(roll: Roll, outcome: Outcome, system: System, shown: int) -> Line:
    line: Line = [*_working(roll.expression, iter(outcome.pools), shown), " = "] if shown else []
    line.append(bold(outcome.total))
    if roll.options.target is not None:
        margin = outcome.total - roll.options.target
        line.append(
            f" · succeeds by {margin}" if margin > 0 else f" · fails by {-margin}" if margin else " · succeeds exactly"
        )
        if degrees := system.degrees(margin):
            line.append(f", {degrees}")
    d20s = [
        pool.naturals.get(index, value)
        for pool in outcome.pools
        if pool.dice.faces == D20
        for index, value in enumerate(pool.values)
        if not pool.fates.get(index, 0) & _GONE
    ]
    if d20s in ([1], [20]):
        line += [" · ", bold(f"natural {d20s[0]}")]
    return line


def _working(node: Expression, pools: Iterator[RolledDice], shown: int) -> Line:
    match node:
        case Dice():
            pool = next(pools)
            faces = [_die(pool, index) for index in range(min(shown, len(pool.values)))]
            more = len(pool.values) - shown
            return [f"{node} (", *joined(faces), f", … {more:,} more)" if more > 0 else ")"]
        case Wrapped():
            return [
                node.before,
                *_working(node.inner, pools, shown),
                f" {node.after}" if "[" in node.after else node.after,
            ]
        case Chain():
            line = _working(node.first, pools, shown)
            for operator, operand in node.rest:
                line += [" × " if operator == "*" else f" {operator} ", *_working(operand, pools, shown)]
            return line
    return [str(node)]


def _die(pool: RolledDice, index: int) -> Piece:
    value, fate = pool.values[index], pool.fates.get(index, Fate(0))
    natural = pool.naturals.get(index, value)
    text = str(value) if natural == value else f"{natural}→{value}"
    if fate:
        text += "".join(sign for flag, sign in _SIGNS.items() if flag in fate)
    if fate & _GONE:
        return strike(text)
    return bold(text) if pool.dice.faces == D20 and natural in (1, 20) else text
