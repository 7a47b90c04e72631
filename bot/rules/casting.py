"""One casting of a spell, as the swings that it makes. They are resolved as any attack's are."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from typing import NamedTuple

from bot.rules import limits
from bot.rules.actions import Resolution, after_swinging
from bot.rules.active_conditions import SCORE, active_conditions
from bot.rules.attacks import Attack, DamageType, Part, in_order
from bot.rules.attempts import AttackResult, resolve_attempt
from bot.rules.characters import Character, TurnPlace
from bot.rules.checks import Roller
from bot.rules.damage import Mean, make_damage, with_type
from bot.rules.effects import Effect, Result
from bot.rules.marks import exerted
from bot.rules.modifiers import modifier_terms, sum_of
from bot.rules.pending import AttackAttempt
from bot.rules.recovery import cure_points, mended_by
from bot.rules.ruleset import Ruleset
from bot.rules.spell_effects import spell_resistance
from bot.rules.spells import SPELL_DICE, Casting, Spell
from bot.rules.traits import Growth, Modifier
from grammar.dice_nodes import Expression
from grammar.refusal import Refusal
from grammar.rolls import parse_expression

_MENTAL = ("int", "wis", "cha")


class Aimed(NamedTuple):
    target: Character
    attempt: AttackAttempt
    helps: bool


def caster_level(ruleset: Ruleset, caster: Character) -> int | None:
    stats = caster.sheet.stats
    level = stats.get("caster level", stats.get("level"))
    if level is None:
        return None
    return max(1, min(level + sum_of(modifier_terms(ruleset, caster, ["caster level", "level"])), limits.LEVEL))


def spell_dc(ruleset: Ruleset, spell: Spell, caster: Character) -> int | None:
    """From the best mental ability that the sheet has, as it now stands."""
    modifiers = [
        stated + sum_of(modifier_terms(ruleset, caster, [name]))
        for name in _MENTAL
        if (stated := caster.sheet.ability(name)) is not None
    ]
    return max(0, ruleset.attacks.effect_base + spell.level + max(modifiers)) if modifiers else None


def is_helpful(ruleset: Ruleset, spell: Spell) -> bool:
    """To the caster's own, living side."""
    return spell.energy == "positive" or bool(spell.gives and ruleset.rules[spell.gives].helpful)


@dataclass(frozen=True)
class Cast:
    """A spell with its caster's figures. One that is None is asked for only if a target needs it."""

    ruleset: Ruleset
    name: str
    caster: Character | None
    level: int | None
    dc: int | None
    hit: int | None
    type: DamageType | None
    ability: str  # that the line names, for the spell to lower
    roller: Roller
    mean: Mean
    dice: Expression | None = None  # in place of the spell's own: of each ray, or of all the missiles
    rounds: str = ""  # likewise

    @property
    def spell(self) -> Spell:
        return self.ruleset.spells[self.name]

    def aimed(self, targets: Sequence[Character]) -> list[Aimed]:
        """Missiles and rays are dealt out in turn."""
        spell = self.spell
        if spell.missiles and self.dice and targets[1:]:
            raise Refusal("Leave out the dice, so that I can share the missiles among those targets.", example="")
        if not (spell.rays or (spell.missiles and not self.dice)) or (self.dice and self.level is None):
            return [self._at(each) for each in targets]
        count, what = self._grown(spell.missiles or spell.rays, 1), "missile" if spell.missiles else "ray"
        if count < len(targets):
            has = f"{count} {what}s, for as many targets at most" if count > 1 else f"one {what}, for one target"
            raise Refusal(f"At level {self.level}, {self.name} has {has}.", example="")
        if spell.rays:
            return [self._at(targets[place % len(targets)]) for place in range(min(count, limits.SWINGS))]
        return [self._at(each, len(range(place, count, len(targets)))) for place, each in enumerate(targets)]

    def _at(self, target: Character, missiles: int = 1) -> Aimed:
        spell, ruleset = self.spell, self.ruleset
        gives = spell.foes_get if spell.foes_get and self._is_foe(target) else spell.gives
        cures = spell.energy == (mended_by(ruleset, target) or "positive")
        tags = {*spell.tags, "spell", "magic", *filter(None, [spell.energy, "ignores sr" * spell.ignores_sr])}
        if helps := cures or bool(gives and ruleset.rules[gives].helpful):
            points = cure_points(ruleset, self._dice(), self.roller, self.mean) if cures else 0
            effects: tuple[Part, ...] = (
                Effect(failure=(Result(gives=gives, rounds=self.rounds or spell.rounds, cures=points),)),
            )
            casting, tags = Casting(self.name, self.level), tags - {"touch"}
        else:
            effects, casting = self._harm(gives, missiles), self._casting(target)
            tags |= {"lethal" if "lethal" in tags else "stun", self.ability} - {""}
        attack = with_type(ruleset, Attack("", effects, words=self.name, tags=tuple(sorted(tags))))
        if casting.repeats:
            casting = replace(casting, repeated=attack.damage)
        hit = self.hit if "touch" in tags else None
        return Aimed(target, AttackAttempt("swing", attack, hit, casting=casting), helps)

    def _is_foe(self, target: Character) -> bool:
        """The owned and the unowned are the two sides."""
        return (target.owner is None) != (self.caster is not None and self.caster.owner is None)

    def _harm(self, gives: str, missiles: int) -> tuple[Part, ...]:
        spell, effects = self.spell, list[Part]()
        if spell.dice and not spell.lowers:
            effects.append(make_damage(self._dice(missiles), self.mean, self.type))
        if spell.save and self.dc is None:
            message = f"{self._lacks('int, wis or cha')}, and {self.name} needs a DC. Give it, as in dc 15."
            raise Refusal(message, example="")
        if spell.save or gives:
            failure = (Result(gives=gives, rounds=self.rounds or spell.rounds),) * bool(gives)
            dc = self.dc if spell.save else None
            effects.append(Effect(spell.save, dc=dc, success=spell.success, failure=failure, repeated=spell.repeated))
        return in_order(effects)

    def _casting(self, target: Character) -> Casting:
        spell = self.spell
        if not spell.ignores_sr and spell_resistance(target):
            self._require_level()
        ability = self.ability if spell.lowers == "any" else spell.lowers
        penalties = (Modifier(ability + SCORE, -self.roller.total(str(self._dice()))),) if ability else ()
        repeats = self._grown(spell.repeats, 0)
        return Casting(self.name, self.level, not spell.ignores_sr, spell.most_level, "", penalties, repeats)

    def _dice(self, missiles: int = 1) -> Expression:
        if self.dice:
            return self.dice
        spell = self.spell
        found, times = SPELL_DICE.fullmatch(spell.dice), self._grown(spell.times, 1) * missiles
        assert found
        count, sides, flat = (int(each or 0) for each in found.groups())
        terms = [f"{count * times}d{sides}" if count else "", flat * times + self._grown(spell.plus, 0)]
        return parse_expression("+".join(str(each) for each in terms if each) or "0")

    def _grown(self, growth: Growth | None, base: int) -> int:
        return max(growth.of(base, self._require_level()), base) if growth else base

    def _require_level(self) -> int:
        if self.level is None:
            message = f"{self._lacks('level')}, and {self.name} needs the caster's level. Give it, as in level 5."
            raise Refusal(message, example="")
        return self.level

    def _lacks(self, what: str) -> str:
        return f"{self.caster.name}'s sheet has no {what}" if self.caster else "No caster is named with by"


def resolve_cast(
    ruleset: Ruleset,
    caster: Character | None,
    swings: Sequence[Aimed],
    roller: Roller,
    now: TurnPlace | None,
    waits: Callable[[Character], bool],
) -> Resolution:
    """Spell resistance is rolled once for each target, and an area's dice once for all of them."""
    cast = {each.id: each for each in [*(swing.target for swing in swings), caster] if each}
    results, pierced, thrown = list[AttackResult](), dict[int, bool](), None
    for aimed, attempt, helps in swings:
        target = cast[aimed.id]
        if active_conditions(ruleset, target).dead or not pierced.get(target.id, True):
            continue
        if target.id in pierced and attempt.casting:
            attempt = replace(attempt, casting=replace(attempt.casting, meets_sr=False))
        attacker = cast[caster.id] if caster else None
        made = resolve_attempt(ruleset, attempt, attacker, target, roller, now, wait=waits(target), thrown=thrown)
        results.append(made)
        cast[target.id] = made.after
        pierced |= {target.id: made.against_sr.succeeds} if made.against_sr else {}
        thrown = thrown or (made.thrown if "area" in attempt.attack.tags else None)
        if caster and not helps:  # help is no attack, so it ends no invisibility and spends no true strike
            cast[caster.id] = after_swinging(ruleset, cast[caster.id], attempt, [target])
    if caster:
        cast[caster.id] = exerted(ruleset, cast[caster.id], now)
    return Resolution(results, cast, 0)
