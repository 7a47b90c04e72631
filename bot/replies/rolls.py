"""A roll and its working."""

from collections.abc import Iterator, Mapping, Sequence
from typing import Any

from bot.dice.rolling import Fate, Outcome, RolledDice
from bot.replies import markdown
from bot.replies.reply import ButtonKind, Page, Reply, Tone
from bot.replies.text import Line, Piece, bold, clipped, code, joined, mention, small, struck
from bot.replies.working import degree_words
from bot.rules.characters import Character
from bot.rules.ruleset import Ruleset
from grammar.dice_nodes import D20, Dice, Expression, Operations, Roll, Wrapped
from grammar.prose import listed

RollResult = tuple[Roll, list[Outcome]]
_DICE_SHOWN = (100, 20, 6)  # of each term; the first that fits is used
_LABEL_SIZE, _TOTALS_SIZE = 80, 120  # in a title
_GONE = Fate.DROPPED | Fate.REROLLED
_SIGNS = {Fate.REROLLED: "↻", Fate.EXPLODED: "!", Fate.SUCCESS: "✓"}


def rolls_reply(
    results: Sequence[RollResult], ruleset: Ruleset, roller: int | None, characters: Sequence[Character]
) -> Reply:
    """`roller` is named when Discord itself will not say who rolled. The stats in the rolls are the `characters`'."""
    replies = [_roll_reply(roll, outcomes, ruleset, markdown.PAGE // len(results)) for roll, outcomes in results]
    reply = replies[0]
    if replies[1:]:
        data: dict[str, Any] = {"roll": "; ".join(each.data["roll"] for each in replies)}
        data["totals"] = [total for each in replies for total in each.data["totals"]]
        if any("margins" in each.data for each in replies):
            margins = (each.data.get("margins", [None] * len(each.data["totals"])) for each in replies)
            data["margins"] = [margin for each in margins for margin in each]
        reply = Reply(" · ".join(each.title for each in replies), data=data)
        for each in replies:
            reply.lines += each.lines
            reply.working += each.working
    if roller is not None:
        reply.lines.append(small(mention(roller), " rolled again."))
    for character in characters:  # "by Knight: 15" becomes "Knight · 15"
        reply.title = reply.title.removeprefix(f"by {character.name}: ")
    if characters and not any(character.name.lower() in reply.title.lower() for character in characters):
        reply.title = f"{listed(dict.fromkeys(each.name for each in characters))} · {reply.title}"
    return reply


def rolls_summary(results: Sequence[RollResult]) -> str:
    told = (
        f"{clipped(str(roll), 120)} = {totals_text([each.total for each in outcomes])}" for roll, outcomes in results
    )
    return clipped("; ".join(told), 400)


def macro_saved_reply(name: str, roll: str, old: str | None) -> Reply:
    lines: list[Line] = [[code(f"/roll {name}"), " now rolls ", code(roll), "."]]
    lines += [["It was ", code(old), "."]] if old else []
    return Reply(f"Saved {name}", lines, private=True, summary="Saved a macro")


def macros_reply(macros: Mapping[str, str], page: Page[tuple[str, str]]) -> Reply:
    lines: list[Line] = [[bold(name), " ", code(clipped(roll, 120))] for name, roll in page.items]
    lines = lines or [["You have none here. Try ", code("/macro add stealth 1d20+7"), "."]]
    return Reply(
        f"Your macros{page.label}",
        lines,
        data={"macros": macros},
        buttons=page.buttons(ButtonKind.MACROS),
        private=True,
    )


def _roll_reply(roll: Roll, outcomes: list[Outcome], ruleset: Ruleset, space: int) -> Reply:
    label, target = roll.options.label, roll.options.target
    totals = [outcome.total for outcome in outcomes]
    data: dict[str, object] = {"roll": str(roll), "totals": totals}
    tone = Tone.PLAIN
    if target is not None:
        data["margins"] = [total - target for total in totals]
        tone = Tone.GOOD if min(totals) >= target else Tone.HARM if max(totals) < target else tone
    result = ", ".join(filter(None, [totals_text(totals, _totals_that_fit(totals)), _verdict(roll, outcomes, ruleset)]))
    lines: list[Line] = [[label]] if len(label) > _LABEL_SIZE else []
    title = f"{clipped(label, _LABEL_SIZE)}: {result}" if label else result
    return Reply(title, lines, tone, data, _working_lines(roll, outcomes, ruleset, space))


def _working_lines(roll: Roll, outcomes: Sequence[Outcome], ruleset: Ruleset, space: int) -> list[Line]:
    """With as many dice as there is `space` for. A lone roll's working shows its formula."""
    for shown in (*_DICE_SHOWN, 0):
        lines: list[Line] = [[code(roll.formula)]] if outcomes[1:] or not shown else []
        room = space - sum(map(_space_for, lines))
        for outcome in outcomes:
            lines.append(_sum(roll, outcome, shown))
            if outcomes[1:]:
                lines[-1] += [f" · {words}" for words in _comments(roll, outcome, ruleset)]
            elif roll.options.target is not None:
                lines[-1].append(f" vs {roll.options.target}")
            room -= _space_for(lines[-1])
            if room < 0 and shown:
                break
        else:
            break
    return lines


def _space_for(line: Line) -> int:
    return markdown.size(markdown.render(line, is_small=True)) + 1


def _totals_that_fit(totals: Sequence[int]) -> int:
    return max(1, _TOTALS_SIZE // (max(len(str(total)) for total in totals) + 2))


def totals_text(totals: list[int], most: int = 8) -> str:
    return ", ".join(map(str, totals[:most])) + (", …" if totals[most:] else "")


def _verdict(roll: Roll, outcomes: Sequence[Outcome], ruleset: Ruleset) -> str:
    if len(outcomes) == 1:
        return ", ".join(_comments(roll, outcomes[0], ruleset))
    if roll.options.target is None:
        return ""
    return f"with {sum(each.total >= roll.options.target for each in outcomes)} of {len(outcomes)} succeeding"


def secret_roll_stub(roller: int) -> Reply:
    return Reply("A secret roll", [small("by ", mention(roller))], Tone.QUIET)


def _sum(roll: Roll, outcome: Outcome, shown: int) -> Line:
    line: Line = [*dice_working(roll.expression, iter(outcome.pools), shown), " = "] if shown else []
    return [*line, bold(outcome.total)]


def _comments(roll: Roll, outcome: Outcome, ruleset: Ruleset) -> list[str]:
    """How it stands to its target, and whether it is a natural 1 or 20."""
    comments = []
    if roll.options.target is not None:
        margin = outcome.total - roll.options.target
        words = f"succeeds by {margin}" if margin > 0 else f"fails by {-margin}" if margin else "succeeds exactly"
        comments.append(", ".join(filter(None, [words, degree_words(ruleset, margin)])))
    d20s = [
        pool.naturals.get(index, value)
        for pool in outcome.pools
        if pool.dice.faces == D20
        for index, value in enumerate(pool.values)
        if not pool.fates.get(index, 0) & _GONE
    ]
    return comments + ([f"natural {d20s[0]}"] if d20s in ([1], [20]) else [])


def dice_working(node: Expression, pools: Iterator[RolledDice], shown: int) -> Line:
    match node:
        case Dice():
            pool = next(pools)
            faces = [_die(pool, index) for index in range(min(shown, len(pool.values)))]
            more = len(pool.values) - shown
            return [f"{node} (", *joined(faces), f", … {more:,} more)" if more > 0 else ")"]
        case Wrapped():
            return [
                node.before,
                *dice_working(node.inner, pools, shown),
                f" {node.after}" if "[" in node.after else node.after,
            ]
        case Operations():
            line = dice_working(node.first, pools, shown)
            for operator, operand in node.rest:
                line += [" × " if operator == "*" else f" {operator} ", *dice_working(operand, pools, shown)]
            return line
    return [str(node)]


def _die(pool: RolledDice, index: int) -> Piece:
    value, fate = pool.values[index], pool.fates.get(index, Fate(0))
    natural = pool.naturals.get(index, value)
    text = str(value) if natural == value else f"{natural}→{value}"
    if fate:
        text += "".join(sign for flag, sign in _SIGNS.items() if flag in fate)
    if fate & _GONE:
        return struck(text)
    return bold(text) if pool.dice.faces == D20 and natural in (1, 20) else text
