"""Everything that ends, heals or is checked as time passes."""

from collections.abc import Callable, Collection, Iterable, Mapping
from dataclasses import replace
from typing import NamedTuple

from bot.rules.active_conditions import active_conditions, in_force, is_counter, rule_of
from bot.rules.attacks import Attack
from bot.rules.attempts import AttackResult, resolve_attempt
from bot.rules.characters import Character, Condition, SecondSave, Spent, TurnPlace, Until
from bot.rules.checks import Check, Roller
from bot.rules.conditions import step_up
from bot.rules.damage import with_type
from bot.rules.hits import HitResult, resist
from bot.rules.marks import lifted
from bot.rules.pending import AttackAttempt, Hit, Recovery
from bot.rules.protections import immunity
from bot.rules.recovery import RecoveryCheck, faded, recovery_check, regenerated, rested
from bot.rules.ruleset import Ruleset
from bot.rules.traits import ConditionRule
from bot.rules.uses import after_resting

ROUNDS_A_MINUTE = 10


class Ended(NamedTuple):
    character: Character
    condition: str


class Began(NamedTuple):
    character: Character
    condition: str


class PassedOver(NamedTuple):
    character: Character
    reason: str


class Regenerated(NamedTuple):
    character: Character  # as it now stands


class Recharged(NamedTuple):
    character: Character
    weapon: str


class Lingered(NamedTuple):
    character: Character
    condition: Condition
    result: AttackResult


class Behaves(NamedTuple):
    character: Character
    condition: str
    face: int  # of the d100
    does: str


class Struck(NamedTuple):
    """An effect has struck again."""

    character: Character
    result: AttackResult
    secret: bool  # its attacker is hidden


class CheckOwed(NamedTuple):
    character: Character
    task: Recovery | Hit
    is_struck: bool = False  # by an effect that strikes again


class SavedAgain(NamedTuple):
    character: Character
    result: HitResult


class WaitedTooLong(NamedTuple):
    character: Character


Event = (
    Ended
    | Began
    | PassedOver
    | WaitedTooLong
    | Regenerated
    | Recharged
    | Lingered
    | Behaves
    | RecoveryCheck
    | CheckOwed
    | SavedAgain
    | Struck
)


class Clock:
    """Moves time on for a cast of characters. Afterwards, `cast` is how they stand and `events` is what happened."""

    def __init__(
        self,
        ruleset: Ruleset,
        cast: Mapping[int, Character],
        roller: Roller,
        waits: Callable[[Character], bool] = lambda character: False,
    ) -> None:
        self.cast = dict(cast)
        self.events: list[Event] = []
        self.ruleset = ruleset
        self._roller = roller
        self._waits = waits
        self.now: TurnPlace | None = None
        self._waiting_for: dict[int, list[int]] = {}  # who has a condition that waits for each character's turn
        for key, character in cast.items():
            for condition in character.conditions:
                if condition.turn_of is not None:
                    self._waiting_for.setdefault(condition.turn_of, []).append(key)

    @property
    def has_secret_dc(self) -> bool:
        return any(each.secret for each in self.events if isinstance(each, Struck)) or any(
            each.dc_is_secret if isinstance(each, RecoveryCheck) else each.result.hit.secret
            for each in self.events
            if isinstance(each, RecoveryCheck | SavedAgain)
        )

    def end_fight(self) -> None:
        for key in self.affected():
            self.cast[key] = self.cast[key].unanchored()
            self.release_unready([key])
            self._lift_with_fight(key)

    def catch_unready(self, keys: Iterable[int]) -> None:
        """They have just joined a fight, and have not yet had a turn in it."""
        ruleset, name = self.ruleset, self.ruleset.unready
        for key in keys if name else ():
            if not immunity(ruleset, character := self.cast[key], {name}):
                unready = Condition(name, until="turn starts", implied=True)
                self.cast[key] = character.bearing(dict.fromkeys((*character.conditions, unready)))

    def release_unready(self, keys: Iterable[int]) -> None:
        for key in keys:
            self.cast[key] = self.cast[key].without(lambda each: each.implied)

    def pass_round(self) -> None:
        """One round with no initiative running, in which everyone's turn starts and ends."""
        for key in self.turns_that_matter():
            self.start_turn(key)
            self.end_turn(key)
            if key in self.cast:
                self._age(key, lambda condition: 1)

    def rest(self, resting: Iterable[int], minutes: int) -> None:
        ruleset, rounds = self.ruleset, minutes * ROUNDS_A_MINUTE
        for key in resting:
            # A poison runs its course in the first minute, and the rest can then mend what it does.
            first = ROUNDS_A_MINUTE * any(each.due for each in self._borne(key))
            self._pass(key, first)
            self.cast[key] = after_resting(rested(ruleset, self.cast[key], minutes), minutes)
            self._pass(key, rounds - first)
            untimed = (each for each in self._borne(key) if each.rounds is None)  # a spell runs for its own time
            self._end(key, [each for each in untimed if each.until in ("turn starts", "it attacks", "it rolls")])
            self._lift_with_fight(key)
            rules = ((each, rule_of(ruleset, each)) for each in self._borne(key))
            self._end(key, [each for each, rule in rules if rule and "ends with rest" in rule.flags])
            for condition in self._borne(key):
                if condition.until == "it fades":
                    self.cast[key] = faded(self.cast[key], condition, rounds)
            self.cast[key] = lifted(ruleset, self.cast[key], lambda each: each.hold or is_counter(each))

    def _pass(self, key: int, rounds: int) -> None:
        if rounds:
            self._age(key, lambda condition: rounds)

    def timed(self) -> dict[TurnPlace | None, list[int]]:
        """Who has rounds that are counted from each place in the order."""
        found: dict[TurnPlace | None, list[int]] = {}
        for key, character in self.cast.items():
            for anchor in {each.anchor for each in character.timers}:
                found.setdefault(anchor, []).append(key)
        return found

    def count_round(self, key: int, anchors: Collection[TurnPlace | None]) -> None:
        self._age(key, lambda condition: condition.anchor in anchors)

    def affected(self) -> list[int]:
        return [key for key, character in self.cast.items() if character.conditions or character.spent]

    def turn_matters(self, key: int) -> bool:
        return self._has_conditions(key) or key in self._waiting_for

    def turns_that_matter(self) -> list[int]:
        """One who has been removed is among them while a condition waits for its turn."""
        return list(dict.fromkeys([*self.affected(), *self._waiting_for]))

    def _has_conditions(self, key: int) -> bool:
        return key in self.cast and bool(self.cast[key].conditions)

    def _bearers(self, key: int) -> list[int]:
        """Those who may have a condition that waits for this character's turn."""
        own = [key] if self._has_conditions(key) else []
        return list(dict.fromkeys(own + self._waiting_for.get(key, [])))

    def _waiting(self, bearer: int, key: int, until: Until) -> list[Condition]:
        ending = (each for each in self._borne(bearer) if each.until == until)
        return [each for each in ending if key == (bearer if each.turn_of is None else each.turn_of)]

    def _borne(self, key: int) -> list[Condition]:
        """Another system's damage waits, timers and all, until the campaign changes back."""
        return [each for each in self.cast[key].conditions if in_force(self.ruleset, each)]

    def start_turn(self, key: int) -> None:
        if self._has_conditions(key):
            self._regenerate(key)
            self._linger(key)
        self._lift_with_turn(key, "turn starts")
        self.resume_turn(key)
        if not self._has_conditions(key):
            return
        for level in active_conditions(self.ruleset, self.cast[key]).marks:
            if self.ruleset.levels[level].check:
                self._check(key, Recovery("recovery", level))
        self._behave(key)

    def _linger(self, key: int) -> None:
        for condition in self._borne(key):
            if (lingers := condition.lingers) and not active_conditions(self.ruleset, self.cast[key]).dead:
                attack = with_type(self.ruleset, Attack("", (lingers.damage,), tags=lingers.tags))
                swing = AttackAttempt("swing", attack)
                result = resolve_attempt(self.ruleset, swing, None, self.cast[key], self._roller, self.now)
                self.cast[key] = result.after
                self.events.append(Lingered(result.after, condition, result))

    def _behave(self, key: int) -> None:
        state = active_conditions(self.ruleset, self.cast[key])
        for name, rule in state.gained.items():
            if rule.behaves and not state.idle:
                face = self._roller.roll(Check(name, (), role="other", sides=100)).total
                reached = [(most, does) for does, most in rule.behaves.items() if face <= most]
                self.events += [Behaves(self.cast[key], name, face, min(reached)[1])] if reached else []

    def _regenerate(self, key: int) -> None:
        ruleset, before = self.ruleset, self.cast[key]
        self.cast[key] = regenerated(ruleset, before)
        if active_conditions(ruleset, self.cast[key]).marks != active_conditions(ruleset, before).marks:
            self.events.append(Regenerated(self.cast[key]))

    def resume_turn(self, key: int) -> None:
        """What lasts through its next turn now ends with this one."""
        for bearer in self._bearers(key):
            for condition in self._waiting(bearer, key, "next turn ends"):
                self.cast[bearer] = self.cast[bearer].swapping(condition, replace(condition, until="turn ends"))

    def end_turn(self, key: int) -> None:
        self._lift_with_turn(key, "turn ends")
        if not self._has_conditions(key):
            return
        for condition in self._borne(key):
            if condition.until == "it fades":
                self.cast[key] = faded(self.cast[key], condition, 1)
                if not any(each.name == condition.name for each in self.cast[key].conditions):
                    self.events.append(Ended(self.cast[key], condition.name))
            elif condition.hold and condition.hold.is_due_each_turn:
                if active_conditions(self.ruleset, self.cast[key]).dead:
                    continue
                task = Recovery("recovery", condition.name, condition.hold.key)
                if self._waits(self.cast[key]):
                    self.events.append(CheckOwed(self.cast[key], task))
                else:
                    self._check(key, task)

    def _check(self, key: int, task: Recovery) -> None:
        if check := recovery_check(self.ruleset, self.cast[key], task, self._roller, self.now):
            self.cast[key] = check.after
            self.events.append(check)

    def _lift_with_turn(self, key: int, until: Until) -> None:
        for bearer in self._bearers(key):
            self._end(bearer, ending := self._waiting(bearer, key, until))
            for again in [each.again for each in ending if each.again]:
                self._strike(bearer, again, secret=key not in self.cast or self.cast[key].hidden)

    def _strike(self, key: int, attack: Attack, *, secret: bool) -> None:
        if not active_conditions(self.ruleset, target := self.cast[key]).dead:
            swing = AttackAttempt("swing", attack)
            waits = self._waits(target)
            result = resolve_attempt(self.ruleset, swing, None, target, self._roller, self.now, wait=waits)
            self.cast[key], waiting = result.after, result.resistance and result.resistance.waiting
            owed = waiting and CheckOwed(target, replace(waiting, secret=secret), is_struck=True)
            self.events.append(owed or Struck(target, result, secret))

    def _lift_with_fight(self, key: int) -> None:
        """What waits for a turn that will not come goes too, unless it is damage."""
        self._end(key, [each for each in self._borne(key) if each.until == "fight ends"])
        waiting = [each for each in self._borne(key) if each.until in ("next turn ends", "turn ends", "turn starts")]
        self._end(key, [each for each in waiting if each.turn_of or each.name not in self.ruleset.levels])

    def _age(self, key: int, rounds_passed: Callable[[Condition | Spent], int]) -> None:
        if self.cast[key].spent:
            self._recharge(key, rounds_passed)
        kept, ended = [], []
        for condition in self.cast[key].conditions:
            passed = condition.rounds and in_force(self.ruleset, condition) and rounds_passed(condition)
            if passed and passed < (condition.rounds or 0):
                condition = replace(condition, rounds=(condition.rounds or 0) - passed)
            elif passed:
                ended.append(condition)
            kept.append(condition)
        if tuple(kept) != self.cast[key].conditions:
            self.cast[key] = self.cast[key].bearing(kept)
        self._end(key, ended)

    def _recharge(self, key: int, rounds_passed: Callable[[Spent], int]) -> None:
        character, kept = self.cast[key], list[Spent]()
        for spent in character.spent:
            if spent.rounds is None:
                kept.append(spent)
            elif spent.rounds > rounds_passed(spent):
                kept.append(replace(spent, rounds=spent.rounds - rounds_passed(spent)))
            elif weapon := character.sheet.saved(spent.weapon):
                self.events.append(Recharged(character, weapon.name))
        self.cast[key] = replace(character, spent=tuple(kept))

    def _end(self, key: int, ended: list[Condition]) -> None:
        if not ended:
            return
        ruleset = self.ruleset
        self.cast[key] = lifted(ruleset, self.cast[key], lambda each: each in ended)
        for condition in ended:
            rule, is_shown = rule_of(ruleset, condition), not (is_counter(condition) or condition.implied)
            if condition.due:
                self._save_again(key, condition.due)
            elif condition.again:
                continue  # it strikes only as that turn ends
            elif rule and rule.becomes:
                if rule.buff:
                    self.events.append(Ended(self.cast[key], condition.name))
                self._worsen(key, rule)
            elif is_shown and condition.name not in active_conditions(ruleset, self.cast[key]).gained:
                self.events.append(Ended(self.cast[key], condition.name))

    def _save_again(self, key: int, due: SecondSave) -> None:
        character, hit = self.cast[key], Hit("blow", (due.effect,), secret=due.secret)
        if not active_conditions(self.ruleset, character).dead:
            result = resist(self.ruleset, hit, character, self._roller, self.now, wait=self._waits(character))
            self.cast[key] = result.after
            self.events.append(CheckOwed(character, hit) if result.waiting else SavedAgain(character, result))

    def _worsen(self, key: int, ended: ConditionRule) -> None:
        self.cast[key], name = step_up(self.ruleset, self.cast[key], ended.becomes, self.now, ended.becomes_until)
        self.events.append(Began(self.cast[key], name))
