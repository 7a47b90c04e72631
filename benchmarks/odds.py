"""Exact odds and simulation, beside a plain Python loop of the same battles."""

import random

from benchmarks.measuring import medians, report, seconds
from bot.odds.battles import simulate
from bot.odds.chain import attack_odds
from bot.rules.attack import Attack
from bot.rules.character import Character, Sheet
from bot.rules.systems.base import Blow
from bot.rules.systems.track import Track

BATTLES = 100_000
ATTACK, TARGET = Attack(Blow(4, "lethal")), Character(1, "Target", Sheet(4))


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
    # Nothing is cached between solves: each builds its system and its chain anew.
    works = (
        plain_loop,
        lambda: attack_odds(Track({}), ATTACK, TARGET),
        lambda: simulate(Track({}), ATTACK, TARGET, BATTLES, 1),
    )
    loop, exact, simulated = medians([seconds(work) for work in works] for _ in range(7))
    report(
        "plain loop against exact odds", f"{loop * 1e3:.0f} ms against {exact * 1e3:.2f} ms", loop / exact, at_least=100
    )
    report(
        "simulation against the plain loop",
        f"{simulated * 1e3:.0f} ms against {loop * 1e3:.0f} ms",
        simulated / loop,
        at_most=3,
    )
