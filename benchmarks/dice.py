"""Parsing and rolling, beside the d20 package."""

import json
import subprocess
from functools import partial
from itertools import product

from benchmarks import dice_timing
from benchmarks.measuring import medians, report, seconds
from bot.dice.rolling import roll
from bot.dice.source import ByteSource
from grammar.rolls import parse
from grammar.text import checked_line

PEER = ".venv-d20/bin/python"
SOURCE = ByteSource()


def total(text):
    return roll(parse("roll", checked_line(text)).roll, SOURCE)[0].total


def main():
    rounds = [
        (
            dice_timing.rates(total, number),
            json.loads(subprocess.check_output([PEER, "-P", dice_timing.__file__, str(number)])),
        )
        for number in range(7)
    ]
    ours, theirs = (map(max, *side) for side in zip(*rounds, strict=True))  # each side's best round
    cases = product(dice_timing.EXPRESSIONS, (("repeated", 2), ("fresh", 1)))
    for (expression, (kind, goal)), mine, peer in zip(cases, ours, theirs, strict=True):
        report(f"{expression}, {kind}", f"{mine:,.0f}/s against {peer:,.0f}/s", mine / peer, at_least=goal)
    small, large = medians(
        [seconds(partial(total, f"{count}d6kh{count // 2}")) for count in (1000, 10_000)] for _ in range(51)
    )
    report(
        "10,000 dice against 1,000, keeping half", f"{large * 1e3:.2f} ms against {small * 1e3:.2f} ms", large / small
    )
