"""The slots of one swing. Every part fills one, or the reading is dropped."""

import re
from typing import Any

from grammar import limits
from grammar.lexicon.weapons import ENERGIES, HANDS, NOUNS, QUALITIES, SOLID, energy_tags, noun_for, settled, tags_in
from grammar.prose import cited, listed
from grammar.refusal import Choice, Refusal, mend
from grammar.slots.amounts import AMOUNTS, Amounts
from grammar.slots.calls import CALLING, Calls
from grammar.slots.naming import NAMING, AttackName
from grammar.slots.reading import Misfit, Part, Parts, Reading, repeated
from grammar.spans import Span
from grammar.syntax import SNEAK_ATTACK, Duration, SwingLine, UsesLine
from grammar.text import quoted, typeable

_TYPES = {"stun", "lethal"}
_ONE_OF = {"autohit": "hit", "perception area": "area", "total cover": "cover", "total concealment": "concealed"}
_NUMBERS = ("number", "signed", "die_and_bonus", "bonuses")
_BESIDE_A_MANEUVER = ("adjustment", "damage", "both", "filler")
_BONUS = re.compile(r"[-+] ?[0-9]+")
_USUAL_BONUS = 14  # a higher number to hit is more likely a total
_SURE_COUNT = 4  # more than this before a weapon's name is a count only if the name is plural


class SwingSlots:
    """A part is given to the method of its kind. `saving` reads a weapon that is being saved, under any `title`."""

    def __init__(self, reading: Reading, parts: Parts, *, saving: bool = False, title: str = "") -> None:
        if len(parts) > limits.PARTS:
            raise Refusal(f"One swing can have at most {limits.PARTS} words and numbers.", example="")
        self._reading, self._parts, self._saving, self.title = reading, parts, saving, title
        self._slots: dict[str, Any] = {}
        self._filled: set[str] = set()
        self._tags: set[str] = set()
        self._stated: set[str] = set()  # the tags that are said outright, and not implied by a noun
        self._is_alternate = False
        self._maneuvers: dict[str, int] = {}
        self._switches: set[str] = set()
        self._adjustments: list[int] = []
        # This settles what each loose number and saved name is.
        self._amounts = Amounts(reading, self._parts, saving=saving)

    def line(self) -> SwingLine:
        parts, slots = self._parts, self._slots
        for index, part in enumerate(parts):
            if part.kind in _SLOTS:
                _SLOTS[part.kind](self, part, index)
        name = self._name() if self.title or parts.has("word", "noun", "quoted") else None
        calls = Calls(self._reading, parts) if parts.has(*CALLING) else None
        slots["damage"], slots["added"] = self._amounts.summed(
            calls.damage_rank if calls else None, as_one=self._saving
        )
        slots["resisted_by"] = calls.resisted_by if calls else ""
        if self._is_alternate and not (slots["resisted_by"] or (calls and calls.found)):
            raise Misfit("Say what resists it, as in resisted by Will.")
        has_no_reach = "weapon" not in slots and self._tags.isdisjoint(("close", "ranged"))
        if has_no_reach and any(part.value == "shoots" for part in parts):
            slots.setdefault("reach", "ranged")
        if hands := self._stated & HANDS:
            self._tags -= HANDS - hands  # what is stated outranks the noun
        line = SwingLine(
            tags=settled(self._tags) if self._tags else (),
            calls=calls.found if calls else (),
            adjustments=tuple(self._adjustments),
            maneuvers=tuple(sorted(self._maneuvers.items())) if self._maneuvers else (),
            switches=frozenset(self._switches),
            **slots,
        )
        is_unarmed = self._reading.system.ranked and "unarmed" in self._tags and not parts.has("word", "quoted")
        if name and line.is_empty and not (self._saving or is_unarmed):
            raise name.not_saved()
        return line

    def _name(self) -> AttackName:
        parts = self._parts
        name = AttackName(self._reading, parts, self._amounts.tagged, saving=self._saving)
        texts = list(name.texts)
        if self._saving and not self.title and (name.at or parts.kind(0) == "quoted"):
            self.title = texts.pop(0)
        self._slots["name"] = " ".join(texts)
        if "weapon" not in self._slots:
            for text in {self.title, self._slots["name"], *(parts[at].value.text for at in parts.places("quoted"))}:
                self._tags.update(tags_in(text), {*text.lower().split()} & {*self._reading.system.descriptors})
        # A stated form outranks the noun, as in "mace, piercing".
        stated = self._stated & _TYPES
        if self._tags >= _TYPES and len(stated) == 1:
            self._slots.setdefault("type", stated.pop())
        return name

    def _once(self, slot: str, part: Part) -> None:
        if slot in self._filled:
            raise repeated(part.at)
        self._filled.add(slot)

    def _put(self, slot: str, value: Any, part: Part) -> None:
        self._once(slot, part)
        self._slots[slot] = value

    # What it is made with

    def _saved(self, part: Part, index: int) -> None:
        if "weapon" in self._slots:
            if not part.value.is_sure or not all(each.value.is_sure for each in self._parts if each.kind == "saved"):
                raise Misfit()
            raise Misfit("Put “and” between two weapons.", at=part.at, choices=[mend(part.at, f"and {part.at.text}")])
        self._slots["weapon"] = part.value.name
        if part.key.endswith("s") and not self._parts.has("count", "times") and not self._saving:
            self._check_is_one(part)

    def _check_is_one(self, part: Part) -> None:
        name, count = part.value.name, self._reading.table.usual_count(part.value.name)
        if count > 1 and not name.lower().endswith("s") and not any(each.value == "full" for each in self._parts):
            choices = [
                mend(part.at, typeable(name), "One"),
                mend(part.at, f"{typeable(name)} x{count}", f"All {count}"),
            ]
            raise Refusal(f"Is {cited(part.at.text)} one swing, or {count}?", at=part.at, choices=choices)

    def _noun(self, part: Part, index: int) -> None:
        is_saved = any(each.role == "WEAPON" for each in part.scanner.words(part.tokens[0].start))
        if is_saved and part.role == "NOUN" and self._parts.has("maneuver") and not self._parts.has(*AMOUNTS, *CALLING):
            raise Misfit()  # with no damage of its own, it is the saved one, as in "disarm with greatsword"
        self._tags.update(NOUNS[part.value] if part.role == "NOUN" else tags_in(part.at.text))

    def _quality(self, part: Part, index: int) -> None:
        self._stated.update(QUALITIES.get(part.value, [part.value]))
        self._tags |= self._stated

    def _tag(self, part: Part, index: int) -> None:
        self._tags.add(part.value[1:-1].strip())

    def _enhancement(self, part: Part, index: int) -> None:
        self._tags.add("magic")

    def _touch(self, part: Part, index: int) -> None:
        self._once("touch", part)
        self._tags.add("touch")
        self._bonus_before(part)

    def _energy(self, part: Part, index: int) -> None:
        if index in self._amounts.tagged:
            return
        is_aimed = part.key == "fire" and part.scanner.keys[part.tokens[0].end] in ("at", "on", "upon")
        if is_aimed and not Parts(self._parts[:index]).has(*AMOUNTS):
            choices = [mend(part.at, "fires", "Only shooting"), mend(part.at, "fire,", "Energy")]
            raise Misfit("Does “fire” only say that it shoots, or is the damage fire?", at=part.at, choices=choices)
        end = self._parts.after(index, "word", "quality", "in_totals")
        weapon = self._parts[end] if self._parts.kind(end) in ("noun", "saved") else None
        if weapon and (weapon.kind == "saved" or noun_for(weapon.at.text.lower().split()[-1]) in SOLID):
            whole = part.at.through(weapon.at)
            rest = self._parts[index + 1].at.through(weapon.at).text
            named = self._parts[index - 1].at.through(whole) if self._parts.kind(index - 1) == "enhancement" else whole
            choices = [
                mend(named, quoted(named.text), "Only a name"),
                mend(whole, f"{rest}, {part.at.text},", "Energy"),
            ]
            message = f"Is {cited(whole.text)} only a name, or is all of its damage {ENERGIES[part.value]}?"
            raise Misfit(message, at=whole, choices=choices)
        self._tags.update(energy_tags(ENERGIES[part.value]))

    # Damage, and how many swings

    def _type(self, part: Part, index: int) -> None:
        if self._slots.setdefault("type", part.value) != part.value:
            raise Misfit("Damage is stun or lethal, not both.", at=part.at, choices=repeated(part.at).choices)
        self._tags.update(["nonlethal"] * (not part.key.startswith(("stun", "lethal"))))

    def _count(self, part: Part, index: int) -> None:
        number, end = part.integer(part.value), index + 1
        self._put("count", number, part)
        if part.get("SWINGS"):
            return
        while self._parts.kind(end) in NAMING and self._parts.kind(end + 1) in (*NAMING, "saved"):
            end += 1
        following = self._parts[end] if self._parts.kind(end) in ("saved", "noun", "word") else None
        if following is None or (number == 1 and not part.key.isdigit()):
            raise Misfit()
        is_several = is_plural(following.at.text)
        if following.kind == "saved" and number > _SURE_COUNT and not is_several:
            if self._reading.table.starting(f"{part.scanner.keys[part.tokens[0].start - 1]} {number}"):
                raise Misfit()  # it ends a name
            whole = part.at.through(following.at)
            choices = [
                mend(whole, f"{following.at.text} x{number}", f"{number} swings"),
                mend(part.at, f"{number} damage", f"Damage {number}"),
            ]
            raise Refusal(f"Is {number} a count of swings, or the damage?", at=part.at, choices=choices)
        if following.kind != "saved" and not (is_several and self._amounts.can_be_repeated(number)):
            raise Misfit()

    def _times(self, part: Part, index: int) -> None:
        """After an attack's own dice, stat blocks write x3 for its critical."""
        number = part.integer(part.value)
        if part.key[0].isdigit() and self._parts.kind(index + 1) in AMOUNTS:
            choices = [mend(part.at, f"{number} swings"), Choice("Multiplied", part.at.replaced(f"{number} *"))]
            raise Misfit(
                f"Is {number}× a count of swings, or does it multiply the damage?", at=part.at, choices=choices
            )
        may_be_critical = 2 <= number <= 4 and "weapon" not in self._slots and part.key[0] in "x*"
        if may_be_critical and (self._saving or self._reading.either(False, True)):
            self._put("multiplier", number, part)
        else:
            self._put("count", number, part)

    def _filler(self, part: Part, index: int) -> None:
        self._is_alternate |= part.role == "ALTERNATE"
        if part.tokens[0].doubt and self._reading.scanner.kinds[part.tokens[0].end] in _NUMBERS:
            raise Misfit()  # the word is about that number
        if part.key in ("damage", "dmg") and self._parts.kind(index - 1) in ("hit", "adjustment", "maneuver", "trade"):
            bonus = self._parts[index - 1]
            whole, number = bonus.at.through(part.at), bonus.get("SIGNED")
            meanings = [f"{number} to hit", f"{number} damage", f"{number} to hit and damage"]
            choices = [mend(whole, each) for each in meanings if number and bonus.kind != "trade"]
            raise Misfit(f"Is {number} to hit, or damage?" if choices else "", at=whole, choices=choices)

    def _and(self, part: Part, index: int) -> None:
        if part.key == "+" and self._parts.kind(index - 1) in AMOUNTS and self._parts.kind(index + 1) not in AMOUNTS:
            raise Misfit("I expected dice or a number after “+”.", at=part.at)

    def _penetrating(self, part: Part, index: int) -> None:
        self._put("penetrating", self._within(part, 0, limits.STAT), part)
        self._switches.update(["penetrating"] * (not part.tokens[1:]))

    def _save_by(self, part: Part, index: int) -> None:
        if part.get("NUMBER"):
            raise Misfit(
                f"{cited(part.at.text)} could be a modifier, a DC or a roll. "
                "Write save +2 for a modifier, reflex 17 half for a DC, or rolled 12 for a die.",
                at=part.at,
            )
        self._put("save", self._within(part, -limits.STAT, limits.STAT), part)

    def _uses(self, part: Part, index: int) -> None:
        if not self._saving:
            message = f"{cited(part.at.text)} is counted only for a saved weapon, which /weapon add saves."
            raise Misfit(message, at=part.at, choices=[Choice("Leave it out", part.at.removed())])
        if part.role == "EVERY":
            self._put("uses", UsesLine(every=part.duration() or Duration("1", part.get("UNIT"))), part)
        else:
            self._put("uses", UsesLine(part.integer(part.value.split("/")[0]), not part.get("CHARGES")), part)

    def _within(self, part: Part, low: int, high: int) -> int | None:
        number = part.number("NUMBER", "SIGNED")
        if number is not None and not low <= number <= high:
            raise Misfit(f"“{part.value}” takes a number from {low:,} to {high:,}.", at=part.at)
        return number

    # The roll to hit

    def _hit(self, part: Part, index: int) -> None:
        text = part.get("SIGNED", "D20_BONUS", "BONUSES", "ALL_BONUSES", "DIE_AND_BONUS", "LOOSE")
        self._put("hit", _bonuses(part, text), part)

    def _adjustment(self, part: Part, index: int) -> None:
        last, scanner = part.tokens[-1], self._reading.scanner
        if last.role == "TO_HIT" and last.doubt and scanner.kinds[last.end] == "number":
            raise Misfit()  # in "+5 hit 17", the word is about the number after it
        self._adjustments += _bonuses(part, part.get("SIGNED", "D20_BONUS", "BONUS", "LOOSE"))

    def _bonus_before(self, part: Part) -> None:
        """A signed number before melee, ranged or touch is the bonus to hit. With a space in it, it may be a sum."""
        if text := part.get("BONUS"):
            self._put("hit", _bonuses(part, text), part)

    def _unsigned_hit(self, part: Part, index: int) -> None:
        token = part.tokens[part.role != "RANK"]
        number, at = token.value, part.span(token)
        message = (
            f"“{number}” could be a bonus or a roll. Write hit +{number} for a bonus, total {number} to hit for the "
            "finished roll, or hit 12+5 for a die that shows 12 with a bonus of 5."
        )
        choices = [mend(at, f"+{number}", f"A bonus of +{number}")]
        if not self._saving:
            total = mend(part.at, f"total {number} to hit", f"It was rolled, for {number} in all")
            choices.insert(part.integer(number) <= _USUAL_BONUS, total)
            choices.append(mend(part.at, "autohit", "It was rolled, and hits"))
        raise Misfit(message, at=at, choices=choices)

    def _reach(self, part: Part, index: int) -> None:
        if self._slots.setdefault("reach", part.get("REACH")) != part.get("REACH"):
            raise repeated(part.at)
        self._bonus_before(part)

    def _distance(self, part: Part, index: int) -> None:
        following = self._parts.at(index + 1)
        if part.role == "RANK" and following and following.kind in ("switch", *NAMING):
            raise Misfit(
                "Who is in an area is left to the GM. For the distance to the target, write at 30 feet.", at=part.at
            )
        self._put("feet", part.number("NUMBER", "RANK"), part)

    def _increment(self, part: Part, index: int) -> None:
        """A close weapon's reach changes no figure, and a rank gives its own ranges."""
        if "reach" not in part.at.text.lower() and not self._reading.system.ranked:
            self._put("increment", part.number("NUMBER", "RANK"), part)

    def _threat(self, part: Part, index: int) -> None:
        text = part.get("THREAT", "RANGE", "MULTIPLIER")
        if lowest := re.search("([0-9]+)-20", text):
            self._put("threat", int(lowest[1]), part)
        if extra := re.search(r"([x*]|\+) ?([0-9]+)", text):
            self._put("critical" if extra[1] == "+" else "multiplier", part.integer(extra[2]), part)
        if part.get("MULTIPLIER") and not self._saving and self._reading.either(True, False):
            self._switches.add("crit")  # "crit x3" may say that this blow is one

    def _improved(self, part: Part, index: int) -> None:
        if not part.tokens[1:] and self._reading.scanner.kinds[part.tokens[0].end] == "number":
            raise Misfit()  # the number is its rank
        self._put("threat", 20 - (self._within(part, 1, 4) or 1), part)

    def _switch(self, part: Part, index: int) -> None:
        self._once(_ONE_OF.get(part.value, part.value), part)
        self._switches.add(part.value)

    def _maneuver(self, part: Part, index: int) -> None:
        name, restated = part.get("MANEUVER"), part.get("BONUS", "ITS_BONUS")
        figures = self._reading.system.maneuvers[name].figures
        if restated and ("d" in restated or abs(part.integer(restated)) not in figures):
            raise Misfit()
        self._add_maneuver(name, 0, part)
        self._check_not_restated(name, 1, index)

    def _check_not_restated(self, name: str, times: int, index: int) -> None:
        """In `+2 to hit for flanking`, the number may only say again what the maneuver gives."""
        parts, maneuver, restated = self._parts, self._reading.system.maneuvers[name], []
        for step in (1, -1):
            place = index + step
            while (kind := parts.kind(place)) in _BESIDE_A_MANEUVER:
                text = parts[place].get("SIGNED", "BONUS", "AMOUNT") or ""
                figures = maneuver.damage if kind == "damage" else maneuver.figures
                restated += [place] if text[1:] in [str(each * times) for each in figures] else []
                place += step
        # /help teaches "+2 to hit flanking" as two things.
        if restated and (restated, parts.kind(index - 1)) != ([index - 1], "adjustment"):
            raise _restated(name, parts[index].at, [parts[place].at for place in sorted(restated)])

    def _sneak_attack(self, part: Part, index: int) -> None:
        self._slots["dice"] = (part.get("DICE", "AMOUNT") or "").lstrip("+ ")
        self._add_maneuver(SNEAK_ATTACK, 0, part)

    def _trade(self, part: Part, index: int) -> None:
        name, number = part.get("TRADE"), abs(part.number("NUMBER", "SIGNED", "RANK") or 0)
        if self._saving and re.fullmatch("Accurate[ 0-9]*", part.at.text):
            return  # as a book prints it, it is the extra, which is in the bonus to hit already
        most = self._reading.system.maneuvers[name].most or 1
        if not 1 <= number <= most:
            choices = (
                [] if part.tokens[1:] else [mend(part.at, f"{part.at.text} {n}") for n in range(1, min(most, 5) + 1)]
            )
            raise Misfit(f"“{name}” takes a number from 1 to {most}.", at=part.at, choices=choices)
        self._add_maneuver(name, number, part)
        self._check_not_restated(name, number, index)

    def _miss_chance(self, part: Part, index: int) -> None:
        chances = {
            each.miss_percent: name for name, each in self._reading.system.maneuvers.items() if each.miss_percent
        }
        name = chances.get(part.number("CHANCE", "PERCENT") or 0)
        if name is None:
            known = " or ".join(f"{percent}%" for percent in chances)
            raise Misfit(f"A miss chance here is {known}." if known else "There is no miss chance here.", at=part.at)
        self._add_maneuver(name, 0, part)

    def _add_maneuver(self, name: str, number: int, part: Part) -> None:
        self._once(_ONE_OF.get(name, name), part)
        self._maneuvers[name] = number
        if self._reading.system.maneuvers[name].alone:
            self._put("is_contest", True, part)


def _restated(name: str, maneuver: Span, figures: list[Span]) -> Refusal:
    once = maneuver.line
    for at in reversed(figures):
        once = once[: at.start] + once[at.end :]
    choices = [Choice("Count it once", " ".join(once.split())), mend(maneuver, f", {maneuver.text},", "It is more")]
    message = f"“{name}” has {listed(cited(at.text) for at in figures)} in it already. Is that more?"
    return Refusal(message, at=figures[0], choices=choices)


def _bonuses(part: Part, text: str) -> tuple[int, ...]:
    return tuple(map(part.integer, _BONUS.findall(text)))


def is_plural(text: str) -> bool:
    return bool(re.search("[^s]s$|teeth$|feet$", text.lower()))


_KINDS = (
    "saved", "noun", "quality", "tag", "enhancement", "touch", "energy", "type", "count", "times", "filler", "and",
    "penetrating", "save_by", "hit", "adjustment", "unsigned_hit", "reach", "threat", "improved", "switch", "maneuver",
    "trade", "distance", "increment", "miss_chance", "uses", "sneak_attack",
)  # fmt: skip
_SLOTS = {kind: getattr(SwingSlots, f"_{kind}") for kind in _KINDS} | {
    "entered_hit": SwingSlots._hit,
    "both": SwingSlots._adjustment,
}
