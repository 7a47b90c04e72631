"""Exact odds and simulation, beside a plain Python loop of the same battles."""

import gc
import random
from dataclasses import replace

from benchmarks.measuring import medians, report, seconds
from bot.odds.attacks import attack_odds
from bot.odds.battles import simulate
from bot.rulesets import ruleset_for
from tests.support.figures import one_swing, target

BATTLES = 100_000
TRACK = ruleset_for("track")
ATTACK, TARGET = one_swing(4, "lethal"), target(TRACK)


def plain_loop():
    hits = 0
    for _ in range(BATTLES):
        free = [3, 3, 1, 1, 1]
        while free[4]:
            hits += 1
            level = (random.randint(1, 20) + 4 - 9) // 5
            if level >= 0:
                while not free[level]:
                    level += 1
                free[level] -= 1
    assert abs(hits / BATTLES - 8.379) < 0.1


def main():
    gc.set_threshold(50_000)  # as in a worker
    # Nothing is cached between solves: each has its own copy of the ruleset, and builds its chain anew.
    works = (
        plain_loop,
        lambda: attack_odds(replace(TRACK), ATTACK, TARGET),
        lambda: simulate(replace(TRACK), ATTACK, TARGET, BATTLES, 1),
    )
    loop, exact, simulated = medians([seconds(work) for work in works] for _ in range(7))
    report(
        "plain loop against exact odds", f"{loop * 1e3:.0f} ms against {exact * 1e3:.2f} ms", loop / exact, at_least=60
    )
    report(
        "simulation against the plain loop",
        f"{simulated * 1e3:.0f} ms against {loop * 1e3:.0f} ms",
        simulated / loop,
        at_most=3,
    )
