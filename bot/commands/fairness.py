"""`/fairness`.

Undone rolls count, and entered dice do not. Dice from secret rolls and hidden characters count only for a named GM,
in private, since comparing two tallies would give them away.
"""

from collections.abc import Sequence
from typing import Any

from bot.game.catalog import Command
from bot.game.context import Context
from bot.odds.statistics import FAIR_SAMPLE, chi_square
from bot.replies.reply import Chart, Picture, Reply, Series
from bot.replies.text import Line, bold, counted, italic, percent


@Command("fairness", "Test this campaign's d20s against fair dice")
async def fairness(context: Context, line: None) -> Reply:
    tally, viewer = context.draft.d20s, context.viewer
    secrets = [
        pile
        for pile, opens in ((tally.secret, viewer.is_named_gm), (tally.sealed, viewer.is_operator))
        if opens and any(pile)
    ]
    counts = [sum(faces) for faces in zip(tally.open, *secrets, strict=True)]
    reply = fairness_reply(counts, left_out=sum(counts) < sum(tally.open + tally.secret + tally.sealed))
    reply.private = bool(secrets)
    return reply


def fairness_reply(counts: Sequence[int], left_out: bool) -> Reply:
    total = sum(counts)
    data: dict[str, Any] = {"rolls": total, "counts": list(counts), "chi_square": None, "p": None}
    lines: list[Line] = []
    if total < FAIR_SAMPLE:
        title = "Too few to judge"
        lines.append([f"I have rolled {counted(total, 'd20')} here. The test needs at least {FAIR_SAMPLE}."])
    else:
        statistic, chance = chi_square(counts)
        data |= {"chi_square": statistic, "p": chance}
        title = "The dice look fair" if chance >= 0.01 else "The dice look uneven"
        mean = sum(face * count for face, count in enumerate(counts, 1)) / total
        lines += [
            [f"{counted(total, 'd20')}, averaging {mean:.2f}. Fair dice average 10.5."],
            ["Fair dice would be at least this uneven ", bold(percent(chance)), " of the time."],
            [italic(f"Chi-square {statistic:.1f}, with 19 degrees of freedom. Under 1% is called uneven.")],
        ]
    lines.append([italic("Undone rolls count. Entered dice do not." + " Secret dice are left out." * left_out)])
    picture = None
    if total:
        shares = Series("share", tuple(count / total for count in counts))
        chart = Chart("Share of each face", tuple(map(str, range(1, 21))), (shares,), reference=0.05)
        picture = Picture(chart, f"Times rolled, for faces 1 to 20: {', '.join(map(str, counts))}")
    return Reply(title, lines, data=data, picture=picture)
