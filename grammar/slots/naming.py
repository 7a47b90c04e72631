"""An attack has one name: a saved weapon's, or one unbroken run of words, which ends at its noun."""

from collections.abc import Collection

from grammar.near_misses import near_misses
from grammar.prose import cited
from grammar.refusal import mend
from grammar.slots.reading import Misfit, Parts, Reading, as_note
from grammar.spans import Span
from grammar.syntax import Name
from grammar.text import typeable

NAMING = ("word", "noun", "quality", "energy", "in_totals", "touch", "enhancement")
_FEW_WEAPONS = 3
_JOINING = ("of", "the", "'s")
_ACTS_IN_A_SAVED_NAME = ("type", "reach", "switch", "maneuver", "poison")  # as in "stun baton" and "area blast"


class AttackName:
    """`taken` are the places of words that belong to something else, as the fire of `+1d6 fire` does."""

    def __init__(self, reading: Reading, parts: Parts, taken: Collection[int], *, saving: bool) -> None:
        self._reading, self._parts, self._taken, self._saving = reading, parts, taken, saving
        words = parts.places("word", "noun")
        self._run = self._run_around(words[0]) if words else range(0)
        for index in words:
            self._check(index)
        self.at = self._span(self._run) if words else None
        # The name first, and then any other words in quotes.
        self.texts = [part.value.text for part in parts if part.kind == "quoted"]
        if self.at:
            self.texts.insert(parts.kind(0) == "quoted" and saving, " ".join(self.at.text.split()))

    def _span(self, run: range) -> Span:
        return self._parts[run[0]].at.through(self._parts[run[-1]].at)

    def _is_naming(self, index: int) -> bool:
        kind = self._parts.kind(index)
        if kind == "filler":
            return self._parts[index].key in _JOINING
        return kind in NAMING and len(self._parts[index].tokens) == 1 and index not in self._taken

    def _run_around(self, index: int) -> range:
        parts, start, end = self._parts, index, index + 1
        while self._is_naming(start - 1):
            start -= 1
        if self._saving and all(part.kind in _ACTS_IN_A_SAVED_NAME and not part.tokens[1:] for part in parts[:start]):
            start = 0
        while self._is_naming(end):
            end += 1
        start = parts.after(start - 1, "filler")
        # What follows the noun only says what it is, as in "sword silver". After "of", it is still the name.
        last = max(place for place in range(start, end) if parts.kind(place) in ("word", "noun"))
        while end > last + 1 and (
            parts.kind(end - 1) == "filler" or (parts.kind(last) == "noun" and parts[end - 2].key != "of")
        ):
            end -= 1
        return range(start, end)

    def _check(self, index: int) -> None:
        parts, part = self._parts, self._parts[index]
        if not self._saving:
            may_be_someone = part.kind == "word" or (part.role == "NOUN" and part.at.text[0].isupper())
            self._check_not_a_character(range(index, index + may_be_someone))
            self._check_not_a_character(self._run if index == self._run[0] and self._run[1:] else range(0))
        last = parts[max(index, parts.after(index, "word") - 1)]
        if parts.has("saved") and part.kind == "noun":
            message = f"There is no saved weapon called {cited(part.at.text)}. Give its damage, or leave it out."
            raise Misfit(message, at=part.at, choices=[as_note(part.at)])
        if parts.has("saved"):
            raise self._reading.stray(part, last, "Beside a saved weapon, every word must be a rule.")
        noun = max((place for place in self._run if parts.kind(place) == "noun"), default=index)
        if index not in self._run or (index > noun and all(each.key != "of" for each in parts[noun:index])):
            raise self._reading.stray(part, last, "An attack has one name, which ends at its weapon.")

    def _check_not_a_character(self, run: range) -> None:
        if not run or self._reading.table.mention(Name((at := self._span(run)).text)) != "sure":
            return
        before = self._parts.at(run[0] - 1)
        if before and (before.get("COUNT", "LOOSE") or "").isdigit():
            raise Misfit("Say which of them attack, with by before their names.", at=at)
        message = f"To name the attacker, write by before {at.text}." if at.start else ""  # there it needs none
        raise Misfit(message, at=at, choices=[mend(at, f"by {at.text}", "The attacker")])

    def not_saved(self) -> Misfit:
        """For a name with no damage beside it."""
        at, saved = self.at, self._reading.scanner.saved_weapons()
        if not self._reading.all("actor", "by") and saved[_FEW_WEAPONS:]:
            saved = tuple(near_misses(self.texts[0], saved))
        message = f"There is no saved weapon called {cited(self.texts[0])}. Give its damage, or its owner with by."
        return Misfit(message, at=at, choices=[mend(at, typeable(name), name) for name in saved] if at else [])
