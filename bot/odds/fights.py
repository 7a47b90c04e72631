"""Seeded fights between two sides, played turn by turn through the rules core."""

import math
import time
from collections import Counter
from collections.abc import Callable, Sequence
from dataclasses import replace

from bot.dice.source import Source, seeded
from bot.odds.results import Fights
from bot.odds.statistics import estimate, proportion
from bot.odds.tactics import Tactic, as_one, best_tactics, earned_swings, next_swings
from bot.rules.actions import Action, resolve
from bot.rules.active_conditions import active_conditions, has_fallen
from bot.rules.characters import Character
from bot.rules.clock import Clock
from bot.rules.rollers import TableRoller
from bot.rules.ruleset import Ruleset
from bot.rules.turns import TurnOrder, roll_initiative, seated, start_fight

ROUND_LIMIT = 50
DEFAULT_FIGHTS = 2_000
_DEFAULT_WORK = 40_000  # in swings; long or crowded fights are fewer, unless a count was asked for
_SEATS_A_SWING = 10  # passing a turn costs about a swing, and one more for each so many in the order

Sides = tuple[Sequence[Character], Sequence[Character]]


def simulate(
    ruleset: Ruleset,
    sides: Sides,
    count: int | None,
    seed: int,
    progress: Callable[[float], None] = lambda fraction: None,
    time_allowed: float = math.inf,
) -> Fights:
    """It stops early, with the fights that are done, once the seconds of `time_allowed` have passed."""
    stop_at = time.monotonic() + time_allowed
    fight, source = _Fight(ruleset, sides), seeded(seed)
    winners: Counter[int | None] = Counter()
    rounds: Counter[int] = Counter()
    falls: Counter[int] = Counter()
    fought = 0
    while (done := fought / count if count else max(fought / DEFAULT_FIGHTS, fight.work / _DEFAULT_WORK)) < 1:
        if fought and time.monotonic() > stop_at:
            break
        progress(done)
        winner, length, fallen = fight.play(source)
        winners[winner] += 1
        rounds[length] += 1
        falls.update(fallen)
        fought += 1
    return Fights(
        fought,
        seed,
        (proportion(winners[0], fought), proportion(winners[1], fought)),
        winners[None],
        estimate(rounds.items()),
        {character.name: proportion(falls[key], fought) for key, character in fight.cast.items()},
        {character.name: as_one(fight.tactics[key]) for key, character in fight.cast.items()},
        ran_out_of_time=done < 1,
    )


class _Fight:
    def __init__(self, ruleset: Ruleset, sides: Sides) -> None:
        self.work = 0
        self.cast: dict[int, Character] = {}
        self.tactics: dict[int, list[Tactic]] = {}
        self._ruleset = ruleset
        self._side_of: dict[int, int] = {}
        ids = {character.id: key for key, character in enumerate([*sides[0], *sides[1]])}
        for side, members in enumerate(sides):
            foe = next(each for each in sides[1 - side] if not has_fallen(ruleset, each))
            for character in members:
                key = len(self.cast)
                self.cast[key], self._side_of[key] = replace(character.renumbered(ids), id=key), side
                self.tactics[key] = best_tactics(ruleset, character, foe)

    def play(self, source: Source) -> tuple[int | None, int, set[int]]:
        """The winning side or None, the rounds fought, and who fell."""
        ruleset, roller = self._ruleset, TableRoller(source)
        self.work += len(self.cast)
        clock = Clock(ruleset, self.cast, roller)
        fallen = {key for key, character in self.cast.items() if has_fallen(ruleset, character)}
        up = [[key for key, side in self._side_of.items() if side == team and key not in fallen] for team in (0, 1)]
        # Shuffled first, or every full tie would go to the side that was named first.
        joining = sorted(self.cast.values(), key=lambda character: source.roll(1, 255))
        scores = (([each], roll_initiative(ruleset, each, roller).total) for each in joining)
        encounter = start_fight(clock, seated(ruleset, (), scores))
        while all(up) and encounter.round <= ROUND_LIMIT:
            self.work += 1 + len(self.cast) // _SEATS_A_SWING
            acting, tactics = clock.cast[encounter.turn], self.tactics[encounter.turn]
            if tactics and acting.id not in fallen and not active_conditions(ruleset, acting).idle:
                foes = up[1 - self._side_of[acting.id]]
                foe = clock.cast[foes[source.roll(1, len(foes))[0] - 1]]
                if swings := next_swings(ruleset, acting, tactics, foe):
                    made = resolve(ruleset, [Action(acting, swings)], [foe], roller, encounter.now)
                    if earned := earned_swings(ruleset, made):
                        action = Action(made.cast[acting.id], earned)
                        made = resolve(ruleset, [action], [made.cast[foe.id]], roller, encounter.now)
                    clock.cast |= made.cast
                    self.work += len(swings) + len(earned)
                if has_fallen(ruleset, clock.cast[foe.id]):
                    fallen.add(foe.id)
                    foes.remove(foe.id)
                    if not foes:
                        break
            encounter = TurnOrder(clock, encounter).next_turn()
        winner = None if all(up) or not any(up) else 0 if up[0] else 1
        return winner, min(encounter.round, ROUND_LIMIT), fallen
