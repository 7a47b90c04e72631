"""Offers each stretch of a line in every role that it could have. The grammar then says which go together."""

from collections.abc import Collection, Sequence
from functools import cached_property, lru_cache
from typing import Any, Literal, NamedTuple

from grammar.lexicon import Lexicon, Phrases, Sense, spellings
from grammar.lexicon.weapons import ENDINGS, noun_for
from grammar.near_misses import slip_for
from grammar.pieces import pieces_of
from grammar.prose import cited
from grammar.refusal import Refusal
from grammar.spans import Span
from grammar.syntax import Name
from grammar.text import name_key, singulars, unquoted

# A number that opens a part has a role for what it is. One that follows its keyword has a role for its shape.
# A LOOSE one has no keyword, and so is doubtful.
_SHAPES = {
    "number": ("NUMBER", "POINTS", "AMOUNT", "COUNT", "RANK", "LENGTH", "FACES", "USER", "LOOSE"),
    "signed": ("SIGNED", "AMOUNT", "BONUS", "ITS_BONUS", "LOOSE"),
    "dice": ("DICE", "POINTS", "AMOUNT", "LENGTH", "LOOSE"),
    "attack_roll": ("DICE", "POINTS", "AMOUNT", "D20_BONUS", "BONUS", "LOOSE"),
    "die_and_bonus": ("DIE_AND_BONUS", "DICE", "AMOUNT", "LOOSE"),
    "faces": ("FACES", "TWO_FIGURES"),
    "bonuses": ("BONUSES", "ALL_BONUSES"),
    "threat": ("THREAT", "RANGE"),
    "times": ("TIMES", "MULTIPLIER"),
    "percent": ("PERCENT", "CHANCE"),
    "entry": ("LOG_ENTRY",),
}
_SAVED_HIDES = ("NOUN", "QUALITY", "UNPLAYED", "IN_TOTALS", "CONDITION")
_CLOSERS = ("VS", "BY", "TYPE", "ROLLED", "TOTAL")
_VERSUS = frozenset(spellings("VS"))
MARKS_A_NAME = {word: role for role in ("BY", "VS") for word in spellings(role)}
_VALUES = ("number", "signed", "change", "reduction")


class Token(NamedTuple):
    role: str
    value: Any
    start: int  # in pieces
    end: int
    doubt: int = 0


class SavedWeapon(NamedTuple):
    name: str
    is_sure: bool  # and not only a word of its name, or a name that is also a keyword


class Table:
    """What the scanner asks of a campaign. This one has nobody in it, as for a spreadsheet's cell."""

    def __init__(self, lexicon: Lexicon) -> None:
        self.lexicon = lexicon

    def is_here(self, key: str) -> bool:
        """Whether that is a character's whole name."""
        return False

    def is_group(self, key: str) -> bool:
        """Whether the words stand for characters in some other way, as `me`, `all Thug` and `Thug 2-4` do."""
        return False

    def starting(self, key: str) -> list[str]:
        """The names that it is the start of, or a later word of."""
        return []

    def mention(self, name: Name) -> Literal["sure", "maybe", None]:
        """Whether words that stand with no `by` or `vs` are about a character."""
        return None

    def is_creature(self, key: str, *, library: bool) -> bool:
        """The library costs a read of the database, so it is asked last."""
        return False

    def weapons(self, attackers: Sequence[Name], targets: Sequence[Name]) -> tuple[str, ...]:
        """The saved weapons that a line with these names in it could mean."""
        return ()

    def stats(self) -> tuple[str, ...]:
        return ()

    def is_bypass(self, key: str) -> bool:
        """Whether someone's damage reduction names the word."""
        return False

    def unknown(self, name: Name) -> Refusal:
        return Refusal(f"Nobody here is called {cited(name.text)}.", at=name.at)

    def resembles(self, name: Name) -> bool:
        return False


def _key_of(text: str) -> str:
    return " ".join(piece.key for piece in pieces_of(text))


@lru_cache(maxsize=256)
def _saved_phrases(names: tuple[str, ...]) -> Phrases:
    """A saved weapon goes by its name, and less surely by a part of that, as `mace` is of heavy mace."""
    entries = list[tuple[str, Sense]]()
    for name in names:
        key = _key_of(name)
        words = key.split()
        parts = {*words, *(" ".join(words[start:]) for start in range(len(words))), *filter(key.endswith, ENDINGS)}
        entries += [(form, Sense("WEAPON", SavedWeapon(name, form == key))) for form in {*singulars(key), *parts}]
    return Phrases(entries, as_pieces=True)


@lru_cache(maxsize=64)
def _stat_phrases(stats: tuple[str, ...]) -> Phrases:
    return Phrases(((_key_of(stat), Sense("SHEET_STAT", stat)) for stat in stats), as_pieces=True)


class Scanner:
    """`roles` are those that the line's grammar has a use for. Names are found by `NameScanner`, on top of this."""

    def __init__(self, line: str, roles: frozenset[str], table: Table) -> None:
        self.line, self.roles, self.table = line, roles, table
        self.pieces = pieces_of(line)
        self.has_versus = not _VERSUS.isdisjoint([piece.key for piece in self.pieces])
        self._words: dict[int, list[Token]] = {}

    def span(self, start: int, end: int) -> Span:
        if start >= len(self.pieces):
            return Span(self.line, len(self.line), len(self.line))
        return Span(self.line, self.pieces[start].start, self.pieces[end - 1].end)

    def name(self, start: int, end: int) -> Name:
        at = self.span(start, end)
        is_quoted = end == start + 1 and self.kind(start) == "quoted"
        return Name(" ".join((unquoted(at.text) if is_quoted else at.text).split()), is_quoted, at)

    def named(self, start: int, end: int, doubt: int = 0) -> Token:
        """A name, which is given its role later."""
        return Token("", self.name(start, end), start, end, doubt)

    def kind(self, place: int) -> str:
        return self.pieces[place].kind if place < len(self.pieces) else "end"

    def key(self, place: int) -> str:
        return self.pieces[place].key if 0 <= place < len(self.pieces) else ""

    def is_capital(self, place: int) -> bool:
        return place < len(self.pieces) and self.line[self.pieces[place].start].isupper()

    def has_value(self, place: int) -> bool:
        """Whether a stat's number stands here."""
        place += self.key(place) in (":", "=")
        return self.kind(place) in _VALUES or self.key(place) == "none"

    def may_be_a_stat(self, place: int) -> bool:
        return any(each.role in ("STAT", "FLAG", "STAGING") for each in self._phrase(place))

    def is_free(self, place: int) -> bool:
        """Whether it is a word that means nothing here."""
        return self.kind(place) == "word" and all(each.role in ("WORD", "SLIP") for each in self.words(place))

    def words(self, place: int) -> list[Token]:
        """The tokens that start here, other than names."""
        if place not in self._words:
            self._words[place] = self._scan(place) if place < len(self.pieces) else []
        return self._words[place]

    def saved_weapons(self) -> tuple[str, ...]:
        return ()

    @cached_property
    def _saved(self) -> Phrases:
        return _saved_phrases(self.saved_weapons())

    def _scan(self, place: int) -> list[Token]:
        kind, key = self.pieces[place][:2]
        found = self._phrase(place) if kind in ("word", "mark") else []
        if "SHEET_STAT" in self.roles and kind == "word":
            found = self._with_sheet_stat(place, found)
        if "WEAPON" in self.roles and self._may_be_saved(place, found):
            found = self._with_saved(place, found)
        if found and (kind in ("word", "mark") or found[0].end > place + 1):
            return found
        if kind == "word":
            return [self._free_word(place)]
        if kind == "quoted":  # which is free text, unless it can be someone's name
            name = self.name(place, place + 1)
            return found or [Token("QUOTED", name, place, place + 1, self.table.is_here(name.key))]
        roles = _SHAPES.get(kind) or (kind.upper(),)
        shapes = [Token(role, key, place, place + 1, role == "LOOSE") for role in roles if role in self.roles]
        return found or shapes

    def _keys(self, place: int, openings: Collection[str]) -> list[tuple[str, int]]:
        """The phrases that could start here, with their ends, longest first."""
        key, end = self.pieces[place].key, place + 1
        found = [(key, end)]
        while key in openings and end < len(self.pieces):
            key, end = f"{key} {self.pieces[end].key}", end + 1
            found.insert(0, (key, end))
        return found

    def _phrase(self, place: int) -> list[Token]:
        """The longest phrase wins, and reading never falls back to a shorter one."""
        lexicon = self.table.lexicon
        for key, end in self._keys(place, lexicon.openings):
            if senses := lexicon.senses(key, self.roles):
                # Where the line has "vs", nothing else points at its target.
                unwanted = ("TOWARDS" * self.has_versus, "AT" * (self.kind(end) != "number"))
                if tokens := [
                    Token(role, value, place, end, doubt) for role, value, doubt in senses if role not in unwanted
                ]:
                    return tokens
        noun = noun_for(self.pieces[place].key) if "NOUN" in self.roles else None
        return [Token("NOUN", noun, place, place + 1)] if noun else []

    def _own(self, place: int, phrases: Phrases) -> tuple[Sequence[Sense], int]:
        if self.kind(place) == "quoted":
            return phrases.senses.get(_key_of(self.name(place, place + 1).text), ()), place + 1
        for key, end in self._keys(place, phrases.openings):
            if senses := next(filter(None, map(phrases.senses.get, singulars(key))), None):
                return senses, end
        return (), place

    def _with_sheet_stat(self, place: int, found: list[Token]) -> list[Token]:
        """The table's own stats join the lexicon's."""
        if found and self.kind(found[0].end) != "word":
            return found
        senses, end = self._own(place, _stat_phrases(self.table.stats()))
        is_longer = senses and end > (found[0].end if found else place)
        return [Token("SHEET_STAT", senses[0].value, place, end)] if is_longer else found

    def _may_be_saved(self, place: int, found: Sequence[Token]) -> bool:
        """Looking through a campaign's weapons is slow, and the plainest lines need none of it."""
        if self.key(place - 1) in _VERSUS:
            return False
        if self.kind(place) not in ("word", "quoted"):
            return self.kind(place) in ("signed", "number") and self._is_plain(place + 1)
        if found and found[0].role in _CLOSERS:
            return found[0].role == "TYPE" and self._is_plain(found[0].end)
        return True

    def _is_plain(self, place: int) -> bool:
        return self.kind(place) == "word" and not any(each.role in _CLOSERS for each in self._phrase(place))

    def _with_saved(self, place: int, found: list[Token]) -> list[Token]:
        """A saved name hides a common noun. Where it is also a keyword, the line is read both ways."""
        senses, end = self._own(place, self._saved)
        if not senses or (found and found[0].end > end):
            return found
        rivals = found if found and found[0].end == end else []
        if whole := [each.value for each in senses if each.value.is_sure]:
            keywords = [each._replace(doubt=each.doubt + 1) for each in rivals if each.role not in _SAVED_HIDES]
            is_sure = not keywords or self.kind(place) == "quoted"
            return [Token("WEAPON", whole[0]._replace(is_sure=is_sure), place, end), *keywords]
        if self.kind(place) != "word" or any(each.role != "NOUN" for each in rivals):
            return found
        loose = [Token("WEAPON", each.value, place, end) for each in senses]
        return loose + (found or [self._free_word(place)])

    def _free_word(self, place: int) -> Token:
        key = self.pieces[place].key
        if "QUALITY" in self.roles and self.table.is_bypass(key):
            return Token("QUALITY", key, place, place + 1)
        own = [*self._saved.senses] if "WEAPON" in self.roles and self._may_be_saved(place, ()) else []
        own += self.table.stats() if "SHEET_STAT" in self.roles else ()
        meant = slip_for(key, own, strictly="NOUN" not in self.roles) or self.table.lexicon.slip_for(key, self.roles)
        return Token("SLIP", meant, place, place + 1) if meant else Token("WORD", name_key(key), place, place + 1)
