"""The saves that a swing calls for. The parts of one come in any order, and a slot that is full starts the next."""

from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from typing import Any

from grammar import limits
from grammar.prose import cited, listed
from grammar.refusal import Choice, mend
from grammar.slots.losses import loss_of
from grammar.slots.reading import Misfit, Part, Parts, Reading, as_note, repeated, with_lead
from grammar.spans import Span
from grammar.syntax import Call, TypedLoss

_RIDERS = ("later", "once", "halved")  # of the save before them
CALLING = (
    *("save", "dc", "outcome", "or_condition", "affliction", "weaken", "condition"),
    *("loss", "or_loss", "poison", *_RIDERS),
)
_MOST_LOSSES = 3
_TITLES = {"fort": "Fortitude", "ref": "Reflex"}
_DEGREES = 3
_WEAKEST = 5  # ranks below 0


@dataclass(slots=True)
class _Slots:
    at: Span
    save: str | None = None
    dc: int | None = None
    what: Part | None = None
    failure: Part | None = None  # a condition after an outcome, as in "half or dazzled"
    riders: dict[str, Part] = field(default_factory=dict)  # by kind, with poison
    overcome_by: str = ""


def _title(save: str) -> str:
    return _TITLES.get(save, save.title())


class Calls:
    def __init__(self, reading: Reading, parts: Parts) -> None:
        self._system, self._parts = reading.system, parts
        self.damage_rank: int | None = None  # of a power that is given by its DC
        self.resisted_by = ""  # the save against its damage
        self._steps: dict[int, list[Part]] = {}  # the conditions that follow each Affliction
        self._joined: dict[int, list[Part]] = {}  # the losses that "and" joins to each that has a save
        self._unsaved: list[Part] = []
        gathered = self._gathered()
        if self._unsaved:
            self._check_unsaved(gathered)
        if parts.has("poison"):
            self._place_poisons(gathered)
        unsaved = [Call("or", "", 0, losses=self._losses(self._unsaved))] if self._unsaved else []
        self.found = (*unsaved, *filter(None, map(self._call, gathered)))

    def _gathered(self) -> list[_Slots]:
        calls: list[_Slots] = []
        afflictions = [part for part in self._parts if part.kind == "affliction"]
        for index, part in enumerate(self._parts):
            if afflictions and part.kind != "save" and self._word_before(index) == "overcome":
                raise Misfit(
                    "An Affliction is overcome by Fortitude or Will. Anything else is left to the GM.", at=part.at
                )
            if part.kind not in CALLING:
                continue
            if part.kind == "condition":
                if not afflictions:
                    raise self._stray_condition(part)
                earlier = [each for each in self._parts[:index] if each.kind == "affliction"]
                self._steps.setdefault(id((earlier or afflictions)[-1 if earlier else 0]), []).append(part)
            elif part.kind == "save" and self._word_before(index) == "overcome" and calls and calls[-1].save:
                calls[-1].overcome_by = part.get("SAVE")
            elif part.kind == "save" and self._is_against_damage(index):
                self._resist_damage(part)
            elif part.kind == "loss":
                self._place_loss(part, index)
            elif part.kind == "or_condition" and index and self._parts[index - 1].kind == "outcome":
                calls[-1].failure = part
            elif part.kind in _RIDERS:
                if not calls or self._system.ranked:
                    message = f"{cited(part.at.text)} goes after a save, as in fort 14 or 1d4 dex damage."
                    raise Misfit(message * (part.kind != "later"), at=part.at)
                if calls[-1].riders.setdefault(part.kind, part) is not part:
                    raise repeated(part.at)
            elif part.kind != "poison" and not self._restates_damage(part, index):
                given: dict[str, Any] = {"what": part}
                if part.kind in ("save", "dc"):
                    given = {"save": part.get("SAVE"), "dc": part.number("NUMBER")}
                given = {slot: value for slot, value in given.items() if value is not None}
                if not calls or any(getattr(calls[-1], slot) is not None for slot in given):
                    calls.append(_Slots(part.at))
                calls[-1].at = calls[-1].at.through(part.at)
                for slot, value in given.items():
                    setattr(calls[-1], slot, value)
        return calls

    def _place_loss(self, part: Part, index: int) -> None:
        """Straight after what a save prevents, only `and` joins it to that, and only a comma or `plus` does not."""
        earlier = [each for each in self._parts[:index] if each.kind not in ("and", "filler")]
        joiner, last = self._parts[index - 1], earlier[-1] if earlier else None
        if index and joiner.kind in ("loose", "count") and not part.tokens[1:]:
            raise Misfit(f"Give {cited(part.at.text)} once, with a number or dice before it and no sign.", at=part.at)
        if index and joiner.kind == "then":
            raise Misfit()  # that is a poison's second effect
        group = self._joined.get(id(last)) or ([last] if last and last.kind in ("or_loss", "later") else [])
        if group and group[0].get("LOSS", "ABILITY") and (joiner.kind, joiner.value) == ("and", "and"):
            group.append(part)
            self._joined |= {id(each): group for each in group}
        elif self._restates_a_poison(part, index):
            between = Span(part.at.line, self._parts[index - 2].at.end, part.at.start)
            choices = [Choice("The second effect", between.replaced(" then "))]
            raise Misfit(f"Is {cited(part.at.text)} what the second save is against?", at=part.at, choices=choices)
        elif last and (group or last.kind == "or_condition") and joiner.value != "plus":
            between = Span(part.at.line, last.at.end, part.at.start)
            choices = [Choice("It has no save", between.replaced(", "))]
            raise Misfit(
                f"Does that save stop {cited(part.at.text)} too? If so, give it its own.", at=part.at, choices=choices
            )
        elif part.get("ABILITY"):
            choices = [mend(part.at, f"{part.at.text} {kind}") for kind in ("damage", "drain")]
            raise Misfit(f"Is {cited(part.at.text)} ability damage, or drain?", at=part.at, choices=choices)
        elif part.tokens[1:] or not any(each.get("LOSS") == part.value and each.get("POINTS") for each in self._parts):
            self._unsaved.append(part)  # or it only names what the line gives, as in "energy drain, 1 negative level"

    def _restates_a_poison(self, part: Part, index: int) -> bool:
        """As a stat block's `1d4 Dex/2d4 Dex` does."""
        first, mark = (self._parts[index - 2], self._parts[index - 1]) if index > 1 else (part, part)
        is_after_one = (first.kind, mark.kind) == ("or_loss", "pause")
        return is_after_one and (mark.key == "/" or loss_of(first).name == loss_of(part).name)

    def _check_unsaved(self, calls: Sequence[_Slots]) -> None:
        """In `1d6 bite, 1d4 str damage, fort 14 negates`, the save is more likely against the loss than the bite."""
        loose = (each for each in calls if each.save == "fort" and (not each.what or each.what.kind == "outcome"))
        if call := next((each for each in loose if "later" not in each.riders), None):
            loss, save = self._unsaved[0].at, call.at
            words = f"fort {call.dc} or {loss.text}" + " halved" * bool(call.what and call.what.value == "half")
            first, last = sorted([loss, save], key=lambda each: each.start)
            between = loss.line[first.end : last.start].strip(" ,")
            choices = [mend(first.through(last), f"{between} {words}".strip(), "It is against that")]
            message = f"Is that save against {cited(loss.text)}? Write what a save prevents after “or”."
            raise Misfit(message, at=save, choices=choices * (call.dc is not None))

    def _losses(self, parts: Sequence[Part]) -> tuple[TypedLoss, ...]:
        losses = tuple(map(loss_of, parts))
        if len({each.name for each in losses}) < len(losses) or losses[_MOST_LOSSES:]:
            raise Misfit(f"One effect has up to {_MOST_LOSSES} losses, each different.", at=parts[-1].at)
        return losses

    def _place_poisons(self, calls: Sequence[_Slots]) -> None:
        """The word belongs to the next Fortitude save against an effect, or else to the last."""
        fitting = [
            each for each in calls if each.save in ("fort", None) and not (each.what and each.what.kind == "outcome")
        ]
        for part in (each for each in self._parts if each.kind == "poison"):
            if not fitting:
                message = f"{cited(part.at.text)} needs its save and its effect, as in fort 14 or 1d4 dex damage."
                raise Misfit(
                    f"{message} If it is only a name, put it in quotes.", at=part.at, choices=[as_note(part.at)]
                )
            next((each for each in fitting if each.at.end > part.at.start), fitting[-1]).riders["poison"] = part

    def _harm(self, save: str, dc: int, part: Part | None) -> Call:
        if part and part.get("LOSS", "ABILITY"):
            return Call("or", save, dc, losses=self._losses(self._joined.get(id(part), [part])))
        return Call("or", save, dc, (part.condition(),), part.duration()) if part else Call("or", save, dc)

    def _with_riders(self, call: Call, riders: dict[str, Part]) -> Call:
        """A Fortitude save against ability damage is a poison, unless it comes only once."""
        later, once, halved = map(riders.get, _RIDERS)
        is_damage = call.save == "fort" and any(each.name.endswith(" damage") for each in call.losses)
        is_poison = "poison" in riders or (is_damage and not once)
        if later and once:
            raise repeated(once.at)
        if later and not is_poison:
            raise Misfit("Only a poison has a second save. Write poison before its Fortitude save.", at=later.at)
        if halved and not call.losses:
            raise Misfit(
                f"{cited(halved.at.text)} goes with ability damage or drain. For damage, write half.", at=halved.at
            )
        second = self._harm(call.save, call.number, later) if later else call if is_poison and not once else None
        return replace(call, halved=bool(halved), poison=is_poison, later=second)

    def _word_before(self, index: int) -> str:
        return self._parts[index - 1].key if index else ""

    def _is_against_damage(self, index: int) -> bool:
        """Whether a save follows the damage, and no Affliction or Weaken is left without one."""
        parts, part = self._parts, self._parts[index]
        if "alternate resistance" not in self._system.features or part.get("SAVE") == "toughness" or part.get("NUMBER"):
            return False
        if part.get("SAVE") == "dodge" and self._word_before(index) not in ("resisted", "alternate"):
            return False  # it may be an area's
        effects = [place for place, each in enumerate(parts) if each.kind in ("affliction", "weaken")]
        if not effects:
            return not self.resisted_by
        latest = max((place for place in range(index) if parts[place].kind in ("damage", "loose")), default=-1)
        saves = sum(each.kind == "save" for each in parts)
        follows_damage = latest > max((place for place in effects if place < index), default=-1)
        return follows_damage and saves > len(effects) and not self.resisted_by

    def _resist_damage(self, part: Part) -> None:
        if part.get("SAVE") not in self._system.saves:
            raise Misfit(f"There is no {_title(part.get('SAVE'))} save in {self._system.name}.", at=part.at)
        self.resisted_by = part.get("SAVE")

    def _restates_damage(self, part: Part, index: int) -> bool:
        """As in `Damage 8 (DC 23)`."""
        ranks = [
            each.get("LOOSE", "NUMBER", "AMOUNT") for each in self._parts[:index] if each.kind in ("loose", "damage")
        ]
        return (
            self._system.ranked
            and part.kind == "dc"
            and str(int(part.get("NUMBER")) - self._system.damage_base) in ranks
        )

    def _stray_condition(self, part: Part) -> Misfit:
        if part.value in self._system.buffs:
            message = f"“{part.value}” counts by itself, once /condition add has given it. Leave it out of the attack."
            return Misfit(
                message, at=part.at, choices=[Choice("Leave it out", with_lead(part.at).removed()), as_note(part.at)]
            )
        how = "an Affliction" if "affliction" in self._system.features else f"a save, as in fort 14 or {part.value}"
        message = f"“{part.value}” is a condition. To inflict it, give {how}. If someone has it, use /condition add."
        circumstances = (f"{part.value} target", f"while {part.value}")
        meanings = (f"or {part.at.text}", *filter(self._system.maneuvers.__contains__, circumstances))
        return Misfit(message, at=part.at, choices=[mend(part.at, each) for each in meanings])

    def _call(self, slots: _Slots) -> Call | None:
        system, said = self._system, cited(slots.at.text)
        if slots.dc is not None and slots.dc > limits.STAT:
            raise Misfit(f"A DC is from 0 to {limits.STAT:,}.", at=slots.at)
        if slots.what and slots.what.kind in ("affliction", "weaken"):
            return self._ranked(slots, slots.what)
        if system.ranked and slots.what is None and slots.save in (None, "toughness"):
            if slots.dc is not None and slots.dc < system.damage_base - _WEAKEST:
                raise Misfit(f"{said} is too low to be the DC of damage, which is {system.damage_base} + its rank.")
            self.damage_rank = None if slots.dc is None else slots.dc - system.damage_base
            return None
        if slots.what is None and "avoidance" not in system.features:
            raise Misfit(
                f"{said} needs an effect to resist, as in affliction 8 will, or damage 8 resisted by will.",
                at=slots.at,
            )
        if slots.save and slots.save not in system.saves:
            saves = listed(map(_title, system.saves), "or")
            raise Misfit(f"{said} belongs on a sheet. An attack can call for a {saves} save.", at=slots.at)
        if slots.dc is None:
            message = f"{said} needs a save and its DC, as in reflex 17 half, or fort 14 or sickened."
            raise Misfit(message, at=slots.at)
        if slots.save is None:
            choices = [mend(slots.at, f"{save} {slots.at.text}", _title(save)) for save in system.saves]
            raise Misfit(f"Which save is made against DC {slots.dc}?", at=slots.at, choices=choices)
        if slots.what is None and "later" not in slots.riders:
            endings = {"Half damage": "half", "No damage": "negates"}
            choices = [mend(slots.at, f"{slots.at.text} {word}", label) for label, word in endings.items()]
            message = f"What does a successful {_title(slots.save)} save do: half, or negates?"
            raise Misfit(f"{message} For an effect, add “or” and a condition.", at=slots.at, choices=choices)
        if slots.what and slots.what.kind == "outcome":
            if rider := next(iter(slots.riders.values()), None):
                raise Misfit(f"{cited(rider.at.text)} goes with an effect after “or”.", at=rider.at)
            return replace(self._harm(slots.save, slots.dc, slots.failure), kind=slots.what.value)
        return self._with_riders(self._harm(slots.save, slots.dc, slots.what), slots.riders)

    def _ranked(self, slots: _Slots, part: Part) -> Call:
        base, title, saves = self._system.effect_base, part.kind.title(), self._system.resisted_by
        rank = part.number("NUMBER", "RANK")
        rank = slots.dc - base if rank is None and slots.dc is not None else rank
        if rank is None or not 0 <= rank <= limits.STAT:
            raise Misfit(f"{title} needs its rank, from 0 to {limits.STAT:,}.", at=part.at)
        if slots.dc not in (None, base + rank):
            raise Misfit(f"Rank {rank} is DC {base + rank}, not {slots.dc}. Give one or the other.", at=slots.at)
        either = listed(map(_title, saves), "or")
        if slots.save is None:
            choices = [mend(part.at, f"{part.at.text} {save},", _title(save)) for save in saves]
            raise Misfit(f"Is that {title} resisted by {either}?", at=part.at, choices=choices)
        others = self._system.saves if "alternate resistance" in self._system.features else ()
        if slots.save not in (*saves, *others):
            raise Misfit(
                f"{title} is resisted by {listed(map(_title, dict.fromkeys((*saves, *others))), 'or')}.", at=slots.at
            )
        if slots.overcome_by and (part.kind != "affliction" or slots.overcome_by not in saves):
            raise Misfit(f"Only an Affliction is overcome, and that by {either}.", at=slots.at)
        if part.kind == "affliction":
            return Call(
                "affliction",
                slots.save,
                rank,
                self._degrees(self._steps.get(id(part), [])),
                overcome_by=slots.overcome_by,
            )
        stat = part.get("STAT", "ABILITY", "WORD") or part.get("QUOTED").key
        return Call("weaken", slots.save, rank, (stat,))

    def _degrees(self, conditions: Sequence[Part]) -> tuple[str, ...]:
        """As in `dazed/stunned`, or `Hindered and Vulnerable, Defenseless and Immobile`."""
        if not conditions:
            return ()
        at = conditions[0].at.through(conditions[-1].at)
        # In "dazed, stunned and incapacitated" the "and" only closes the list.
        closes_list = len(conditions) == _DEGREES and "," in at.text and "/" not in at.text and "+" not in at.text
        steps = list[str]()
        for part in conditions:
            if steps and not closes_list and self._parts[self._parts.index(part) - 1].kind == "and":
                steps[-1] += f" and {part.value}"
            else:
                steps.append(part.value)
        last = self._parts.index(conditions[-1])
        stray = next((each for each in self._parts[last + 1 :] if each.kind not in ("pause", "and")), None)
        if stray and stray.kind in ("word", "noun"):
            message = f"An Affliction cannot give {cited(stray.at.text)}. /help conditions lists what there is."
            raise Misfit(message, at=stray.at)
        if len(steps) > _DEGREES:
            message = "An Affliction names up to three conditions, one for each degree, as in dazed/stunned/asleep."
            raise Misfit(message, at=at)
        return tuple(steps)
