"""One swing at one target, die by die. A margin needs both sides' numbers, so it shows only when both are open."""

from collections.abc import Sequence

from bot.replies.gauges import lost_words
from bot.replies.rolls import dice_working
from bot.replies.text import Line, Styled, bold, capitalized, code
from bot.replies.working import margin_words, rolled_line, terms_text, threshold_words
from bot.rules.active_conditions import active_conditions
from bot.rules.attempts import AttackResult, AttackRoll, damage_terms
from bot.rules.checks import Rolled
from bot.rules.damage import critical_times
from bot.rules.effects import HALF
from bot.rules.hits import Damaged, Divided, EffectStep, Impervious, Reduced, Step
from bot.rules.maneuvers import dice_for, used
from bot.rules.marks import Harm, is_minion
from bot.rules.ruleset import Ruleset
from bot.rules.stats import stat_title
from grammar.prose import listed
from grammar.values import immutable

_DICE_SHOWN = 20
_LEFT = {None: "", 100: "", HALF: ", for half", 0: ", and takes no harm"}


@immutable
class AttackWorking:
    ruleset: Ruleset
    strike: AttackResult
    caller: int
    open_attack: bool
    open_target: bool
    names_rollers: bool = False  # where no heading says whose the rolls are

    @property
    def _both(self) -> bool:
        return self.open_attack and self.open_target

    def lines(self) -> list[Line]:
        return (
            self._aiming() + self._against_this_target() + [line for step in self._steps for line in self._step(step)]
        )

    def split(self) -> tuple[list[Line], list[Line]]:
        """What decided the result, and the rest: the target's rolls or whatever spared it one, or else the aim."""
        steps = [(step, self._step(step)) for step in self._steps]
        deciding = [line for _, lines in steps for line in lines if _has_a_total(line)]
        for step, lines in steps[-1:] if self.open_target else ():
            if isinstance(step, Reduced | Impervious) or (isinstance(step, EffectStep) and step.immunity):
                deciding += lines
        aiming = self._aiming()
        deciding = deciding or list(filter(_has_a_total, aiming))
        everything = aiming + self._against_this_target() + [line for _, lines in steps for line in lines]
        return deciding, [line for line in everything if line not in deciding]

    @property
    def _steps(self) -> Sequence[Step]:
        return self.strike.resistance.steps if self.strike.resistance else ()

    def deciding_words(self) -> str:
        """As bare totals, for one strike among a few. A save for half decides only if nothing follows it."""
        steps = [step for step in self._steps if isinstance(step, Damaged | EffectStep)]
        steps = [step for step in steps if isinstance(step, Damaged) or not step.effect.scales] or steps
        rolls = [self._total(step, step.roll) for step in steps if step.roll and self._may_show(step.roll)]
        if (sr := self.strike.against_sr) and not sr.succeeds:
            rolls.append(f"{sr.total} vs SR {sr.check.dc}" if self._both else "spell resistance")
        if (aim := self.strike.aim) and self.open_attack and not rolls:
            rolls.append(f"{aim.roll.total} to hit" + f" vs Defense {aim.roll.check.dc}" * self.open_target)
        return ", ".join(rolls + [each.check.stat for each in self.strike.chances if not each.succeeds])

    def _total(self, step: Damaged | EffectStep, roll: Rolled) -> str:
        if isinstance(step, EffectStep) and step.opposing:
            return f"resists with {roll.total}" + f" vs {step.opposing[0].total}" * self._both
        return f"{_roll_name(roll)} {roll.total}" + f" vs DC {roll.check.dc}" * (self._both and bool(roll.check.dc))

    def _may_show(self, roll: Rolled) -> bool:
        return self._both if roll.check.stat == "damage" else self.open_target

    def _aiming(self) -> list[Line]:
        strike, aim, lines = self.strike, self.strike.aim, list[Line]()
        maneuvers = used(self.ruleset, strike.hit.maneuvers)
        is_aimed = strike.attempt.hit is not None and all(each.aimed for _, _, each in maneuvers)
        if aim:
            if aim.opposed and self.open_target:
                lines.append(["Defending: ", *rolled_line(aim.opposed, self.caller)])
            words = self._hit_words(aim)
            if self.open_attack or words not in ("hits", "misses"):  # or the result has said it all
                lines.append(["To hit: ", *self._against_defense(aim, aim.roll), words])
        elif is_aimed and self.open_attack and self._needs_no_roll:
            lines.append(["To hit: it hits without a roll"])
        elif is_aimed and self.open_target and not self._needs_no_roll:
            lines.append([f"To hit: {strike.target.name} has no Defense, so it hits"])
        for chance in strike.chances:
            verdict = f"), over {chance.check.cuts[0] - 1} needed: {'still hits' if chance.succeeds else 'misses'}"
            lines.append([f"{chance.check.stat.capitalize()}: d100 (", bold(chance.total), verdict])
        if aim and aim.confirm:
            result = self._critical_words() if aim.confirm.grade else "no critical"
            lines.append(["Threat: ", *self._against_defense(aim, aim.confirm), result])
        return lines + self._spell_resistance()

    def _spell_resistance(self) -> list[Line]:
        roll = self.strike.against_sr
        if roll is None or not (self.open_target or not roll.succeeds):  # a success would only tell that it has some
            return []
        sum_line: Line = [*rolled_line(roll, self.caller), f" vs SR {roll.check.dc}: "] if self._both else []
        return [["Spell resistance: ", *sum_line, "overcome" if roll.succeeds else "the spell does nothing"]]

    @property
    def _needs_no_roll(self) -> bool:
        attacker = self.strike.attacker
        return attacker is not None and "hits without a roll" in active_conditions(self.ruleset, attacker).flags

    def _against_this_target(self) -> list[Line]:
        """What the attack's own figures could not say."""
        strike, name = self.strike, self.strike.target.name
        immunities = strike.immunities if self.open_target else ()
        lines: list[Line] = [[f"{name} is immune to {what} ({why})."] for what, why in immunities]
        if strike.helped_by and self._both:
            lines.append([f"The team's other hits add {strike.helped_by} to the rank."])
        for added, _ in strike.hit.maneuvers if self.open_attack and strike.resistance else ():
            if added not in dict(strike.attempt.maneuvers) and (dice := dice_for(added, strike.attacker)):
                in_all = f", for {strike.hit.full_bonus:+} in all" * (self._both and not strike.thrown)
                lines.append([f"{added.capitalize()} adds ", code(dice), f"{in_all}."])
        if self._both and strike.resistance and strike.hit.damage:
            usual, here = (
                damage_terms(self.ruleset, strike.attempt, strike.attacker, each) for each in (None, strike.target)
            )
            changes = tuple((key, dict(here).get(key, 0) - dict(usual).get(key, 0)) for key in dict(usual + here))
            if changed := tuple(each for each in changes if each[1]):
                lines.append([f"Damage to {name}:{terms_text(changed)}"])
        if (thrown := strike.thrown) and self.open_attack:
            pools = (pool for each in thrown.outcomes for pool in each.pools)
            lines.append(["Rolled: ", *dice_working(thrown.dice, pools, _DICE_SHOWN), " = ", bold(thrown.total)])
        return lines

    def _critical_words(self) -> str:
        """Its size is one of the weapon's numbers."""
        times = critical_times(self.ruleset, self.strike.attempt.attack)
        size = f"×{times}" if times > 1 else f"{self.strike.hit.critical_bonus:+}"
        return "a critical" + f" for {size}" * self.open_attack

    def _against_defense(self, aim: AttackRoll, roll: Rolled) -> Line:
        if not self.open_attack:
            return []
        line = rolled_line(roll, self.caller)
        line[0] = "routine 10" if self.strike.attempt.routine else line[0]
        if not self.open_target:
            return [*line, ": "]
        (name, base), *changes = aim.defense
        said = f"{base} {name}".strip() + terms_text(tuple(changes)) if changes else name
        detail = f" ({said})" if said and not aim.opposed else ""
        touch = "touch " * ("touch" in self.strike.hit.tags)
        return [*line, f" vs {touch}Defense {roll.check.dc}{detail}: "]

    def _hit_words(self, aim: AttackRoll) -> str:
        strike, face, threats = self.strike, aim.roll.die.face, self.ruleset.attacks.threats
        words = ("hits" if aim.hits else "misses") + f" (natural {face})" * (self.open_attack and face in (1, 20))
        is_threat = aim.hits and aim.roll.threatens and strike.attempt.attack.threat and not strike.attempt.critical
        if strike.hit.critical and not strike.attempt.critical and not aim.confirm:
            words += f", {self._critical_words()}"
        elif is_threat and self.open_attack and threats == "declared":
            words += ", a threat"
        elif aim.roll.threatens and self.open_attack and strike.attacker and is_minion(self.ruleset, strike.attacker):
            words += ", but a minion scores criticals only on minions" * (threats == "natural" and aim.hits)
        more = strike.hit.multiattack_bonus
        return words + f", and Multiattack adds {more}" * bool(more and self._both)

    def _step(self, step: Step) -> list[Line]:
        if isinstance(step, Damaged):
            return self._damage(step)
        if isinstance(step, EffectStep):
            return self._effect(step)
        if not self._both:
            return []
        if isinstance(step, Divided):
            return [[f"{step.damage} damage ÷ {self.ruleset.roll.divide_by}, rounded up, is {step.bonus:+}."]]
        if isinstance(step, Reduced):
            taken = listed(
                f"{name} {'takes off' if amount > 0 else 'adds'} {abs(amount)}" if amount else name
                for name, amount in step.reductions
            )
            left = f", which leaves {step.bonus:+}." if step.bonus else ": the blow is stopped, with no roll."
            return [[capitalized(taken) + left]]
        if step.penetrating:
            return [[f"Rank {step.penetrating} penetrates impervious {step.rank}."]]
        return [[f"Impervious {step.rank} stops rank {step.against}, so there is no save."]]

    def _effect(self, step: EffectStep) -> list[Line]:
        if step.immunity:
            return [[f"It is immune ({step.immunity}), so there is no roll." if self.open_target else "It resists."]]
        left = _LEFT.get(step.percent, f", for {step.percent}%")
        result = (", and evades it all" if step.evaded and self.open_target else left) + self._affliction_words(step)
        result += ": it is healed" * (step.healed and not self.strike.hit.casting)
        if step.lost:
            result += f": {lost_words(self.ruleset, step.lost, is_seen=self.open_target, shows_dice=self.open_attack)}"
        if not step.effect.stat:
            return [[f"With no roll{result}"]] * bool(result)
        if step.effect.breaks_hold:
            [roll] = step.opposing
            against = f" vs DC {roll.check.dc}" * self.open_target + (": succeeds" if roll.succeeds else ": fails")
            return [[*self._attackers_roll(roll), against]] * self.open_attack
        if step.opposing and step.roll:
            return self._opposed(step.opposing[0], step.roll, result)
        return self._save(step.roll, result)

    def _attackers_roll(self, roll: Rolled) -> Line:
        attacker = self.strike.attacker
        return [f"{attacker.name if attacker else 'The attacker'} rolls: ", *rolled_line(roll, self.caller)]

    def _opposed(self, attacking: Rolled, roll: Rolled, result: str) -> list[Line]:
        lines, verdict = [self._attackers_roll(attacking)] * self.open_attack, "wins" if roll.succeeds else "loses"
        if not self.open_target:
            return [*lines, [f"The target rolls in secret, and {verdict}{result}"]]
        if self.open_attack:
            margin = abs(roll.total - attacking.total)
            verdict += f" by {margin}" if margin else " the tie"
        heading = f"{self.strike.target.name} rolls: "
        return [*lines, [heading, *rolled_line(roll, self.caller), f": {verdict}{result}"]]

    def _heading(self, roll: Rolled) -> str:
        is_named = self.names_rollers and self.open_target and roll.check.stat != "damage"
        return f"{self.strike.target.name}'s {_roll_name(roll)}: " if is_named else f"{capitalized(_roll_name(roll))}: "

    def _affliction_words(self, step: EffectStep) -> str:
        """The result names the condition. Where there was more than one roll, this says which gave it."""
        if not step.condition or not (self.strike.resistance and self.strike.resistance.steps[1:]):
            return ""
        return f": {'still ' * (not step.worse)}{step.condition.name}"

    def _save(self, roll: Rolled | None, result: str) -> list[Line]:
        if roll is None:
            why = "A minion gets no check against a critical" if self.open_target else "Save: fails"
            return [[why + result]]
        heading, verdict = self._heading(roll), "saves" if roll.succeeds else "fails"
        if not self.open_target:
            return [[f"{heading}rolled in secret: {verdict}{result}"]]
        against: Line = [" vs ", bold(f"DC {roll.check.dc}")] if self.open_attack else []
        verdict = margin_words(roll) if self.open_attack else verdict
        return [[heading, *rolled_line(roll, self.caller), *against, f": {verdict}{result}"]]

    def _damage(self, step: Damaged) -> list[Line]:
        roll, attacker_rolls = step.roll, self.ruleset.attacker_rolls
        if roll is None:
            return self._save(None, "")
        heading = self._heading(roll)
        # On the track a reduced bonus would show the target's reduction in the attacker's own working.
        is_reduced = roll.check.modifier != self.strike.hit.full_bonus
        if not ((self.open_attack and (self.open_target or not is_reduced)) if attacker_rolls else self.open_target):
            return [[heading, "rolled in secret"]]
        line: Line = [heading, *rolled_line(roll, self.caller)]
        if not self._both:
            return [line]
        if not attacker_rolls:
            line += [" vs ", bold(f"DC {roll.check.dc}"), f": {margin_words(roll)}"]
            return [line, *_shift_lines(step.harm)]
        (stat, value), *changes = step.toughness
        note: list[Line] = [[f"{stat} counts as {value}{terms_text(tuple(changes))}."]] if changes else []
        return [[*line, f": {threshold_words(roll)}"], *note, *_shift_lines(step.harm)]

    def brief(self) -> str:
        """The same dice on one line, for an action with many results."""
        strike, parts = self.strike, []
        if strike.aim and self.open_attack:
            parts.append(f"to hit {self._sum(strike.aim.roll)}")
        parts += [each.check.stat for each in strike.chances if not each.succeeds]
        parts += [f"SR {self._sum(strike.against_sr)}"] if strike.against_sr and self._both else []
        parts += ["critical"] if strike.hit.critical and strike.resistance else []
        parts += [f"dice {strike.thrown.total}"] if strike.thrown and self.open_attack else []
        for step in self._steps:
            if isinstance(step, Reduced) and self._both:
                parts.append(" and ".join(each.name for each in step.reductions))
            elif isinstance(step, Impervious) and self._both:
                parts.append("impervious")
            elif isinstance(step, Damaged | EffectStep) and step.roll and self._may_show(step.roll):
                is_halved = isinstance(step, EffectStep) and step.percent == HALF
                parts.append(f"{_roll_name(step.roll)} {self._sum(step.roll)}" + ", half" * is_halved)
        return " · ".join(parts)

    def _sum(self, roll: Rolled) -> str:
        face, dc = roll.die.face, roll.check.dc
        text = f"{roll.total}" if face is None else f"{face}{roll.total - face:+}={roll.total}"
        return text + f" vs {dc}" * (self._both and dc is not None)

    def named_modifiers(self) -> list[tuple[str, int]]:
        """Those that `brief` has folded into its sums."""
        aim, resistance = self.strike.aim, self.strike.resistance
        terms = list(aim.roll.check.terms[1:]) if aim and self.open_attack else []
        terms += [(f"Defense, {name}", value) for name, value in aim.defense[1:]] if aim and self.open_target else []
        rolls = resistance.rolls if resistance and self.open_target else ()
        return terms + [term for roll in rolls for term in roll.check.terms[1:]]


def _has_a_total(line: Line) -> bool:
    return any(isinstance(piece, Styled) and piece.style == "bold" for piece in line)


def _roll_name(roll: Rolled) -> str:
    return {"toughness": "save", "damage": "damage roll"}.get(roll.check.stat) or stat_title(roll.check.stat)


def _shift_lines(harm: Harm | None) -> list[Line]:
    sentences = {
        "converted": "Damage to the {level} is {kind}.",
        "regenerates": "Against its regeneration, that is {kind}.",
        "worsened": "It was already {level}.",
        "minion": "A minion falls to any failed save.",
        "immune": "It cannot be {level}.",
        "instead": "That takes the place of {level}.",
        "full": "{Level} is full, so the mark moves up.",
    }
    if not harm or not harm.shifts:
        return []
    told = (sentences[why].format(level=level, Level=level.title(), kind=harm.kind) for why, level in harm.shifts)
    return [[" ".join(told)]]
