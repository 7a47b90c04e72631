"""One attack on one target: the roll to hit, then the deciding d20."""

from dataclasses import dataclass, replace
from typing import NamedTuple

from bot.dice.source import Source, d20
from bot.rules.character import Character, Rank, Sheet
from bot.rules.conditions import Standing, marks_of, standing, with_marks
from bot.rules.systems.base import UNHARMED, Blow, System, Test

MISS = "miss"
PENDING = "pending"
_OFF_GUARD_BONUS, _HELPLESS_BONUS = 2, 4


@dataclass(frozen=True, slots=True)
class Attack:
    blow: Blow  # with the bonus of a declared critical already in it
    hit: int | None = None  # None has already hit
    critical: bool = False


class Entered(NamedTuple):
    """Dice that the table rolled itself."""

    hit: int | None = None
    face: int | None = None
    total: int | None = None


class Aim(NamedTuple):
    """A roll to hit, before the die."""

    bonus: int
    opening: int  # added against a stunned or helpless target
    opened_by: str
    defense: int

    def total(self, face: int) -> int:
        return face + self.bonus + self.opening

    def hits(self, face: int) -> bool:
        return face == 20 or (face != 1 and self.total(face) >= self.defense)


@dataclass(frozen=True, slots=True)
class Resistance:
    """The deciding d20, and what came of it."""

    blow: Blow
    outcome: str
    after: Character
    test: Test | None = None  # None when the target is immune
    face: int | None = None  # None when only the total was entered
    total: int = 0
    remark: str = ""


@dataclass(frozen=True, slots=True)
class Strike:
    target: Character
    aim: Aim | None
    hit_face: int
    blow: Blow | None  # None is a miss
    resistance: Resistance | None = None  # None on a hit is a save still to be rolled

    @property
    def outcome(self) -> str:
        return self.resistance.outcome if self.resistance else PENDING if self.blow else MISS

    @property
    def after(self) -> Character:
        return self.resistance.after if self.resistance else self.target


def take_aim(attack: Attack, sheet: Sheet, state: Standing) -> Aim | None:
    defense = sheet.total_defense
    if attack.hit is None or defense is None:
        return None
    if not state.helpless and not state.off_guard:
        return Aim(attack.hit, 0, "", defense)
    opening = _HELPLESS_BONUS if state.helpless else _OFF_GUARD_BONUS
    return Aim(attack.hit, opening, state.helpless or state.off_guard, defense - max(sheet.dodge, 0))


def blow_for(system: System, attack: Attack, aim: Aim | None, face: int) -> Blow | None:
    """What lands when the attack die shows `face`."""
    if aim is None:
        return attack.blow
    if not aim.hits(face):
        return None
    if system.natural_crits and face == 20 and aim.total(face) >= aim.defense and not attack.critical:
        return replace(attack.blow, bonus=attack.blow.bonus + system.crit)
    return attack.blow


def strike(
    system: System,
    attack: Attack,
    target: Character,
    source: Source,
    now: Rank | None = None,
    entered: Entered = Entered(),  # noqa: B008
    wait: bool = False,
) -> Strike:
    """With `wait`, a hit that needs a save stops short of it."""
    aim = None if attack.hit is None else take_aim(attack, target.sheet, standing(system, target))
    hit_face = (entered.hit or d20(source)) if aim else 0
    blow = blow_for(system, attack, aim, hit_face)
    if blow is None or (wait and not system.immunity(blow, target.sheet)):
        return Strike(target, aim, hit_face, blow)
    return Strike(target, aim, hit_face, blow, resist(system, blow, target, source, now, entered))


def resist(
    system: System, blow: Blow, target: Character, source: Source, now: Rank | None, entered: Entered
) -> Resistance:
    sheet, marks = target.sheet, marks_of(system, target)
    if reason := system.immunity(blow, sheet):
        return Resistance(blow, UNHARMED, target, remark=reason)
    test = system.test(blow, sheet, marks)
    face, total = entered.face, entered.total
    if total is None:
        face = d20(source) if face is None else face
        total = face + test.modifier
    band = system.grade(test, face, total)
    if band == UNHARMED:
        return Resistance(blow, band, target, test, face, total)
    outcome, marked = system.suffer(band, blow, sheet, marks)
    after = with_marks(system, target, marked, began=outcome, now=now)
    return Resistance(blow, outcome, after, test, face, total, system.shift(band, outcome, blow, sheet, marks))
