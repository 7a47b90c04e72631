"""Seeded fights between two sides, played turn by turn through the rules core."""

from collections import Counter
from collections.abc import Callable, Sequence
from dataclasses import replace

from bot.dice.source import Source, d20, seeded
from bot.odds.results import Fights
from bot.odds.statistics import estimate, proportion
from bot.rules.attack import Attack, strike
from bot.rules.character import Character, Weapon
from bot.rules.conditions import marks_of, reached, standing
from bot.rules.systems.base import Blow, System
from bot.rules.turns import Clock, seated
from bot.rules.weapons import weapon_bonus, weapon_type

ROUND_LIMIT = 50
DEFAULT_FIGHTS = 2_000
_DEFAULT_TURNS = 100_000  # long fights get fewer of them, unless a count was asked for

Sides = tuple[Sequence[Character], Sequence[Character]]


def best_weapon(system: System, character: Character) -> Weapon | None:
    return max(
        character.sheet.weapons, key=lambda weapon: (weapon_bonus(system, weapon), weapon.hit or 0), default=None
    )


def has_fallen(system: System, character: Character) -> bool:
    marks = marks_of(system, character)
    return reached(system, marks, next(iter(system.milestones))) or any(system.levels[each].helpless for each in marks)


def simulate(
    system: System,
    sides: Sides,
    count: int | None,
    seed: int,
    progress: Callable[[float], None] = lambda fraction: None,
) -> Fights:
    fight, source = _Fight(system, sides), seeded(seed)
    winners: Counter[int | None] = Counter()
    rounds: Counter[int] = Counter()
    falls: Counter[int] = Counter()
    fought = 0
    while (done := fought / count if count else max(fought / DEFAULT_FIGHTS, fight.turns / _DEFAULT_TURNS)) < 1:
        if fought % 100 == 99:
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
    )


class _Fight:
    def __init__(self, system: System, sides: Sides) -> None:
        self.turns = 0
        self.cast: dict[int, Character] = {}
        self._system = system
        self._side_of: dict[int, int] = {}
        self._attacks: dict[int, Attack] = {}
        for side, members in enumerate(sides):
            for character in members:
                key = len(self.cast)
                self.cast[key], self._side_of[key] = replace(character, id=key), side
                if weapon := best_weapon(system, character):
                    kind = weapon_type(system, weapon) or system.damage_type("lethal", None)
                    self._attacks[key] = Attack(Blow(weapon_bonus(system, weapon), kind, 0, weapon.traits), weapon.hit)

    def play(self, source: Source) -> tuple[int | None, int, set[int]]:
        """The winning side or None, the rounds fought, and who fell."""
        system, clock = self._system, Clock(self._system, self.cast, source)
        fallen = {key for key, character in self.cast.items() if has_fallen(system, character)}
        up = [[key for key, side in self._side_of.items() if side == team and key not in fallen] for team in (0, 1)]
        # Shuffled first, or every full tie would go to the side that was named first.
        joining = sorted(self.cast.values(), key=lambda character: source.roll(1, 255))
        encounter = clock.start(seated((), ((each, d20(source) + each.sheet.initiative) for each in joining)))
        while all(up) and encounter.round <= ROUND_LIMIT:
            self.turns += 1
            acting = encounter.turn
            if acting in self._attacks and acting not in fallen and not standing(system, clock.cast[acting]).idle:
                foes = up[1 - self._side_of[acting]]
                foe = foes[source.roll(1, len(foes))[0] - 1]
                before = clock.cast[foe]
                clock.cast[foe] = after = strike(system, self._attacks[acting], before, source, encounter.now).after
                if after is not before and has_fallen(system, after):
                    fallen.add(foe)
                    foes.remove(foe)
                    if not foes:
                        break
            encounter = clock.next_turn(encounter)
        winner = None if all(up) or not any(up) else 0 if up[0] else 1
        return winner, min(encounter.round, ROUND_LIMIT), fallen
