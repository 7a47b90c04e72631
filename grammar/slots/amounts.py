"""What the numbers of a swing are, where no word claims them. Where that is not sure, the line is read both ways."""

import re
from collections.abc import Sequence
from functools import reduce

from grammar.dice_nodes import Dice, Expression, Wrapped, added, extended, terms_of, with_sign
from grammar.lexicon.weapons import ENERGIES, tags_in
from grammar.prose import cited
from grammar.refusal import Refusal, mend
from grammar.rolls import parse_expression
from grammar.slots.reading import Misfit, Part, Parts, Reading
from grammar.syntax import SNEAK_ATTACK

AMOUNTS = ("loose", "damage", "sneak", "both")
_FIGURES = ("LOOSE", "AMOUNT", "NUMBER", "SIGNED", "DICE", "BONUS")
_BEFORE_A_NOUN = ("word", "quality", "in_totals", "energy")
_RANKED = ("affliction", "weaken", "dc")
_TWO_DAMAGES = re.compile("d[0-9].*/ ?[0-9]*d[0-9]")
_BEST_ENHANCEMENT = 5
_SURE_COUNT = 4


def _text(part: Part | None) -> str:
    return part.get(*_FIGURES) or "" if part and part.kind in AMOUNTS else ""


def is_unsigned(part: Part) -> bool:
    return _text(part)[:1] not in "+-"


def _is_flat(text: str) -> bool:
    return text.lstrip("+- ").isdigit()


class Amounts:
    """Changes the kind of each loose number in `parts` to what it is, and that of a saved name that is only a name."""

    def __init__(self, reading: Reading, parts: Parts, *, saving: bool) -> None:
        self._reading, self._parts = reading, parts
        self.tagged: set[int] = set()  # the energy words that belong to one part of the damage
        self._energies: dict[int, str] = {}
        self._is_maneuver = SNEAK_ATTACK in reading.system.maneuvers and not saving
        self._saved = parts.places("saved")[0] if "saved" in parts.kinds else None
        for index in parts.places("loose", "sneak", "reach", "touch"):
            part = parts[index]
            if part.kind == "loose" and (kind := self._kind_of_loose(index)) != "loose":
                parts.settle(index, kind)
            elif part.kind == "sneak":
                parts.settle(index, self._kind_of_sneak(part, index))
            elif part.role == "BONUS" and " " in part.value and parts.kind(index - 1) == "loose":
                self._ask_about_sum(part)
        self._places, self._main = parts.places(*AMOUNTS), None
        if self._saved and self._is_only_a_name(self._saved):
            [token], scanner = parts[self._saved].tokens, reading.scanner
            parts.settle(self._saved, "quoted", [scanner.named("QUOTED", token.start, token.end)])
            self._saved = None
        if self._saved is not None and parts.has("loose", "damage", "enhancement"):
            self._settle_saved(self._saved)
        if self._saved is None:
            self._main = self._find_main()
        if "energy" in parts.kinds:
            self._tag_energies()

    def _kind_of_sneak(self, part: Part, index: int) -> str:
        """Where the rules do not play it, and in a saved weapon, its dice are only more damage."""
        if not _text(part) and not self._is_maneuver:
            raise Misfit("Give the sneak attack's dice, as in sneak attack 3d6.", at=part.at)
        following = self._parts.at(index + 1)
        if part.role == "AMOUNT" and ((_is_flat(_text(part)) and is_unsigned(part)) or "d" in _text(following)):
            raise Misfit()
        return "sneak_attack" if self._is_maneuver else "sneak"

    def _ask_about_sum(self, part: Part) -> None:
        at = part.span(part.tokens[0])
        choices = [mend(at, f"{at.text},", "Damage"), mend(at, at.text.replace(" ", ""), "A bonus to hit")]
        raise Refusal(f"Is {cited(at.text)} part of the damage, or a bonus to hit?", at=at, choices=choices)

    def _kind_of_loose(self, index: int) -> str:
        """It stays loose if it is damage."""
        text, before = _text(self._parts[index]), self._parts.at(index - 1)
        is_claimed = before and before.kind == "damage" and re.fullmatch("[-+][0-9]+", before.get("AMOUNT") or "")
        if is_claimed and self._saved is None:
            raise Misfit()  # in "+4 damage +6", the word claims the number after it
        is_a_d20 = self._reading.scanner.kinds[self._parts[index].tokens[0].start] == "attack_roll"
        if not (is_a_d20 or _is_flat(text)):
            return "loose"
        later = [part for part in self._parts[index + 1 :] if part.kind in ("loose", "damage")]
        if is_a_d20:
            return "hit" if any(is_unsigned(each) and "d" in _text(each) for each in later) else "loose"
        if text.isdigit():
            return self._kind_of_bare(index, int(text[:9]))
        return self._kind_of_signed(index, text, later)

    def _kind_of_bare(self, index: int, number: int) -> str:
        part, before, following = self._parts[index], self._parts.at(index - 1), self._parts.at(index + 1)
        if before and before.names and before.tokens[-1].value in before.names:
            whole = f"{before.names[-1].key} {number}"
            if before.kind in ("targets", "by") or self._reading.table.is_here(whole):
                message = f"Nobody here is called {cited(f'{before.names[-1].text} {number}')}."
                raise Misfit(f"{message} If {number} is damage, put it first.", at=part.at)
        if following and following.kind in ("noun", "word", "saved") and re.search("[^s]s$", following.at.text.lower()):
            is_count = number <= _SURE_COUNT or following.kind != "noun"
            if is_count and not self._reading.system.ranked:
                message = f"There is no saved weapon called {cited(following.at.text)}. Give its damage."
                raise Misfit(message, at=following.at)
        if before and before.kind == "or_condition" and not before.get("UNIT"):
            raise Misfit(f"Is {number} a number of rounds?", at=part.at, choices=[mend(part.at, f"{number} rounds")])
        return "loose"

    def _kind_of_signed(self, index: int, text: str, later: Sequence[Part]) -> str:
        either, parts = self._reading.either, self._parts
        before, after = self._parts.at(index - 1), self._parts.kind(index + 1)
        earlier = any(part.kind in AMOUNTS for part in parts[:index])
        has_saved = self._saved is not None and self._saved < index
        is_small = text[0] == "+" and " " not in text and 1 <= int(text[:9]) <= _BEST_ENHANCEMENT
        has_own = any(map(is_unsigned, later)) or any(part.kind == "damage" for part in later)
        # "1d8 +3" and "1d8+3 + 5" are sums. In "1d8+3 +5", the second number may well be a bonus to hit.
        is_sum = bool(before and before.kind == "loose") and (
            " " in text or not (re.search("[0-9a-z][-+] ?[0-9]+$", _text(before)) or self._is_whole_damage(index - 1))
        )
        if is_small and self._opens_a_weapon(index) and (earlier or has_own):
            return either("loose", "enhancement") if is_sum else "enhancement"
        if is_sum or (after == "energy" and (earlier or has_saved)):
            return "loose"
        if has_saved and self._parts.kind(index - 1) in ("saved", "times") and after != "maneuver" and not has_own:
            return "loose"
        if has_saved:
            return either("adjustment", "loose")
        if earlier:
            return "hit" if self._parts.kind(index - 1) == "touch" else either("adjustment", "loose")
        is_ranked = self._reading.system.ranked and any(part.kind in _RANKED for part in parts[index:])
        if not (has_own or is_ranked):
            follows_an_effect = any(part.kind in ("affliction", "weaken") for part in parts[:index])
            has_bonus = parts.has("hit", "adjustment")
            return either("hit", "loose") if follows_an_effect and not has_bonus else "loose"
        is_stated = after == "damage" or (after == "pause" and parts[index + 1].key == "(")
        if (
            is_stated
            or not is_small
            or self._reading.system.ranked
            or self._parts.kind(index - 1) in ("reach", "touch")
        ):
            return "hit"
        return either("adjustment", "loose", *["enhancement"] * (self._parts.kind(index - 1) == "noun"))

    def _is_whole_damage(self, index: int) -> bool:
        """Whether a flat number is the damage itself, and not one more term of a sum."""
        return _is_flat(_text(self._parts[index])) and self._parts.kind(index - 1) != "loose"

    def _opens_a_weapon(self, index: int) -> bool:
        return self._parts.kind(self._parts.after(index, *_BEFORE_A_NOUN)) in ("noun", "saved")

    def _is_only_a_name(self, place: int) -> bool:
        """The printer gives a typed attack as `2d6 "axe"` or `damage +1 "axe"`, even if someone has saved an axe."""
        before = self._parts[place - 1]
        is_own_damage = before.role == "DAMAGE" or (is_unsigned(before) and "d" in _text(before))
        return is_own_damage and self._reading.scanner.kinds[self._parts[place].tokens[0].start] == "quoted"

    def _settle_saved(self, place: int) -> None:
        """Damage before a saved weapon's name is used in its place. What has a sign, or comes after, adds to it."""
        weapon, parts = self._parts[place], self._parts
        own = parts.places("loose", "damage")
        first = [
            index for index in own if index < place and (parts[index].kind == "loose" or is_unsigned(parts[index]))
        ]
        unsigned = [index for index in own if is_unsigned(parts[index]) and self._parts.kind(index - 1) != "and"]
        is_replaced = bool(first) or any(part.kind == "enhancement" for part in parts[:place])
        lone = _text(parts[first[0]]).replace(" ", "") if first and first == own else ""
        if lone and re.fullmatch(r"-[0-9]+|\+[0-5]", lone) and self._opens_a_weapon(first[0]):
            raise self._bonus_or_damage(parts[first[0]], weapon)
        if first and not any(_is_flat(_text(parts[index])) or is_unsigned(parts[index]) for index in first):
            is_replaced = self._reading.either(False, True)  # "+2d6 sword" looks as if it adds
        if (is_replaced or unsigned) and not weapon.value.is_sure:
            raise Misfit()
        if not is_replaced and unsigned:
            for number in map(parts.__getitem__, unsigned):
                if number.kind == "loose" and _is_flat(_text(number)):
                    raise self._unclaimed(number)
            is_replaced = self._reading.either(False, True)
        if is_replaced:
            parts.settle(place, "noun")
            self._saved = None

    def _bonus_or_damage(self, bonus: Part, weapon: Part) -> Refusal:
        whole, number = bonus.at.through(weapon.at), _text(bonus)
        name = self._parts[self._parts.index(bonus) + 1].at.through(weapon.at).text
        endings = {"As it is saved": "", "More damage": f" {number} damage", "Both": f" {number} to hit and damage"}
        choices = [mend(whole, name + ending, label) for label, ending in endings.items()]
        message = f"{weapon.value.name} is saved with its own figures. Does {number} add to them?"
        return Refusal(message, at=whole, choices=choices)

    def _unclaimed(self, part: Part) -> Misfit:
        text, at = _text(part), part.at
        meanings = [f"+{text} to hit"] * _is_flat(text) + [f"+{text} damage"]
        if _is_flat(text) and self._parts.has("save", "outcome", "or_condition"):
            meanings = [f"dc {text}"]
        choices = [mend(at, f", {each},", each) for each in meanings]
        return Misfit(f"{cited(at.text)} is not joined to the damage. What is it?", at=at, choices=choices)

    def _find_main(self) -> int | None:
        """The amount that the others add to. Only one may have no sign."""
        parts = self._parts
        own = parts.places("loose", "damage")
        if len(own) == 1:
            return own[0]
        unsigned = [
            index
            for index in own
            if is_unsigned(parts[index]) and (index == own[0] or self._parts.kind(index - 1) != "and")
        ]
        unsigned.sort(key=lambda index: (_is_flat(_text(parts[index])), parts[index].kind == "loose"))
        if unsigned[1:]:
            raise self._unclaimed(parts[unsigned[1]])
        is_named = parts.has("word", "noun", "type", "quoted", "hit", "energy")
        return next(iter(unsigned or own or self._places * is_named), None)

    def can_be_repeated(self, count: int) -> bool:
        """Whether a number before a plural is a count, which it is only if something else is the damage."""
        if self._main is None:
            return False
        return is_unsigned(self._parts[self._main]) or count <= _SURE_COUNT or not self._reading.system.ranked

    def _tag_energies(self) -> None:
        """In `sword +1d6 fire`, only those dice are fire. In `4d6 +2 fire`, all of it is."""
        for index in self._parts.places("energy"):
            before = index - 1 - (self._parts.kind(index - 1) == "filler" and self._parts[index - 1].key == "of")
            place = before if self._parts.kind(before) in AMOUNTS else index + 1
            if self._parts.kind(place) in AMOUNTS and place not in self._energies and self._is_separate(place, index):
                self._energies[place] = ENERGIES[self._parts[index].value]
                self.tagged.add(index)

    def _is_separate(self, place: int, energy: int) -> bool:
        text = _text(self._parts[place])
        if place != self._main:
            is_term = _is_flat(text) and self._parts.kind(place - 1) in AMOUNTS
            return not is_term and (place < energy or self._saved is not None or self._is_armed())
        return place < energy and self._is_armed() and bool(re.search(r".[-+] ?[0-9]*d[0-9]+$", text))

    def _is_armed(self) -> bool:
        return any(part.kind == "noun" and "close" in tags_in(part.at.text) for part in self._parts)

    def summed(self, rank: int | None, *, as_one: bool) -> tuple[Expression | None, tuple[Expression, ...]]:
        """The swing's own damage, and what is added. `rank` is the damage that a DC alone stands for."""
        if not self._places and rank is None:
            return None, ()
        terms = {index: self._expression(index) for index in self._places}
        main = None if self._main is None else terms.pop(self._main)
        if rank is not None:
            if main or self._saved is not None:
                raise Misfit(f"That gives a DC, which means Damage {rank}, and other damage as well. Give one.")
            main = parse_expression(f"{rank:+}")
        following = (self._main or 0) + 1
        while main and self._parts.kind(following) == "loose" and _is_flat(_text(self._parts[following])):
            main, following = added(main, terms.pop(following)), following + 1
        more = tuple(each if str(each)[0] in "+-" else with_sign("+", each) for each in terms.values())
        if as_one and (main or more):
            return reduce(added, [*([main] if main else []), *more]), ()
        return main, more

    def _expression(self, index: int) -> Expression:
        part = self._parts[index]
        token = part.token(*_FIGURES)
        assert token
        if part.kind == "both" and "d" in token.value:
            raise Misfit()
        if self._reading.scanner.rule != "weapon" and "/" in token.value and _TWO_DAMAGES.search(token.value):
            raise Misfit("That is two damages, as a double weapon has. Give one at a time.", at=part.at)
        expression = part.dice(token)
        if index not in self._energies:
            return expression
        tag, (first, rest) = f"[{self._energies[index]}]", terms_of(expression)
        if index == self._main and isinstance(rest[-1][1], Dice):
            return extended(first, (*rest[:-1], (rest[-1][0], Wrapped("", rest[-1][1], tag))))
        sign, body = (first.before, first.inner) if isinstance(first, Wrapped) and first.before == "+" else ("", first)
        tagged = Wrapped("", Wrapped("(", extended(body, rest), ")") if rest else body, tag)
        return Wrapped(sign, tagged) if sign else tagged
