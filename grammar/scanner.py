"""Offers each stretch of a line in every role that it could have. The grammar then says which go together."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import cache, lru_cache
from typing import Any, Literal, NamedTuple

from grammar.lexicon import Lexicon, Phrases, Sense, spellings
from grammar.lexicon.weapons import ENDINGS
from grammar.near_misses import slip_for
from grammar.pieces import Pieces
from grammar.prose import cited
from grammar.refusal import Refusal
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
_BEFORE_A_WORD = ("POINTS", "AMOUNT", "COUNT", "RANK", "LENGTH", "BONUS", "CHANCE")
_CAMPAIGNS_WORDS = ("WORD", "WEAPON", "SHEET_STAT")
_SAVED_HIDES = ("NOUN", "QUALITY", "UNPLAYED", "IN_TOTALS", "CONDITION")
_CLOSERS = frozenset(["VS", "BY", "TYPE", "ROLLED", "TOTAL"])
_VERSUS = frozenset(spellings("VS"))
_VALUES = ("number", "signed", "change", "reduction")


@dataclass(slots=True)
class Token:
    role: str
    value: Any
    start: int  # in pieces
    end: int
    doubt: int = 0


Needs = frozenset[tuple[str, frozenset[str]]]  # roles, each with those of which one must come next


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

    def may_open_a_name(self, key: str) -> bool:
        """A quick test of whether it could be the name of someone or of a group, by itself or with more words."""
        return True

    def mention(self, name: Name) -> Literal["sure", "maybe", None]:
        """Whether words that stand with no `by` or `vs` are about a character."""
        return None

    def is_creature(self, key: str, *, library: bool) -> bool:
        """The library costs a read of the database, so it is asked last."""
        return False

    def weapons(self, attackers: Sequence[Name], targets: Sequence[Name]) -> tuple[str, ...]:
        """The saved weapons that a line with these names in it could mean."""
        return ()

    def usual_count(self, weapon: str) -> int:
        """The most swings that a routine of those who could be meant makes with it."""
        return 1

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
    return " ".join(Pieces(text).keys).rstrip()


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


@lru_cache(maxsize=512)
def _shapes(roles: frozenset[str], kind: str, needs: Needs, following: tuple[Sense, ...]) -> list[tuple[str, bool]]:
    """Each role with its doubt, but for those that need a keyword after them which is not there."""
    there = {each.role for each in following}
    lacking = {role for role, keywords in needs if keywords.isdisjoint(there)}
    return [(role, role == "LOOSE") for role in _SHAPES.get(kind, [kind.upper()]) if role in roles - lacking]


def needs_of(followers: Mapping[str, set[str]]) -> Needs:
    """Given the roles that can follow each role in a grammar."""
    needs = ((role, frozenset(followers.get(role, ()))) for role in _BEFORE_A_WORD)
    return frozenset((role, keywords) for role, keywords in needs if keywords.isdisjoint(_CAMPAIGNS_WORDS))


@cache
def _after_versus(roles: frozenset[str]) -> frozenset[str]:
    """Where the line has `vs`, nothing else points at its target."""
    return roles - {"TOWARDS", "TARGET"}


class Scanner(Pieces):
    """`roles` are those that the line's grammar has a use for. Names are found by `NameScanner`, on top of this."""

    def __init__(self, line: str, roles: frozenset[str], table: Table, needs: Needs = frozenset()) -> None:
        super().__init__(line)
        self.table, self._needs, self.has_versus = table, needs, not _VERSUS.isdisjoint(self.keys)
        self.roles = _after_versus(roles) if self.has_versus else roles
        self._senses: list[tuple[Sense, ...]] = [()] * len(self.kinds)
        self.phrases: list[list[Token]] = [[]] * len(self.kinds)  # the lexicon's, by where they start
        self._find_phrases()
        self._words: dict[int, list[Token]] = {}
        self._names_at: dict[tuple[int, int], Name] = {}
        self._saved: Phrases | None = None
        self._after_a_weapon = -1

    def name(self, start: int, end: int) -> Name:
        if (start, end) not in self._names_at:
            text, is_quoted = self.text(start, end), end == start + 1 and self.kinds[start] == "quoted"
            words = (unquoted(text) if is_quoted else text).split()
            self._names_at[start, end] = Name(" ".join(words), is_quoted, self.span(start, end))
        return self._names_at[start, end]

    def named(self, role: str, start: int, end: int, doubt: int = 0) -> Token:
        return Token(role, self.name(start, end), start, end, doubt)

    def has_value(self, place: int) -> bool:
        """Whether a stat's number stands here."""
        place += self.keys[place] in (":", "=")
        return self.kinds[place] in _VALUES or self.keys[place] == "none"

    def is_free(self, place: int) -> bool:
        """Whether it is a word that means nothing here."""
        found = self.words(place) if self.kinds[place] == "word" else ()
        return len(found) == 1 and found[0].role in ("WORD", "SLIP")

    def words(self, place: int) -> list[Token]:
        """The tokens that start here, other than names."""
        if place in self._words:
            return self._words[place]
        found = self.phrases[place]
        if "SHEET_STAT" in self.roles and self.kinds[place] == "word":
            found = self._with_sheet_stat(place, found)
        if "WEAPON" in self.roles and self._may_be_saved(place, found):
            found = self._with_saved(place, found)
        self._words[place] = found = found or self._by_shape(place)
        return found

    def saved_weapons(self) -> tuple[str, ...]:
        return ()

    def _by_shape(self, place: int) -> list[Token]:
        """For a piece that opens no phrase."""
        kind, key = self.kinds[place], self.keys[place]
        if kind == "word":
            return [self._free_word(place)]
        if kind == "quoted":  # which is free text, unless it can be someone's name
            name = self.name(place, place + 1)
            return [Token("QUOTED", name, place, place + 1, self.table.is_here(name.key))]
        shapes = _shapes(self.roles, kind, self._needs, self._senses[place + 1])
        return [Token(role, key, place, place + 1, doubt) for role, doubt in shapes]

    def _find_phrases(self) -> None:
        """The longest phrase wins, and reading never falls back to a shorter one."""
        lexicon, roles, kinds, keys = self.table.lexicon, self.roles, self.kinds, self.keys
        for place in range(self.size):
            if kinds[place] not in ("word", "mark"):
                continue
            key, end = keys[place], place + 1
            senses, last = lexicon.senses(key, roles), end
            while key in lexicon.openings and kinds[end] not in ("signed", "dice", "end"):
                key, end = f"{key} {keys[end]}", end + 1
                if longer := lexicon.senses(key, roles):
                    senses, last = longer, end
            self._senses[place], self.phrases[place] = senses, []
            for role, value, doubt in senses:
                self.phrases[place].append(Token(role, value, place, last, doubt))

    def _own(self, place: int, phrases: Phrases) -> tuple[Sequence[Sense], int]:
        """The longest of a campaign's own phrases that starts here, which may be plural, and its end."""
        if self.kinds[place] == "quoted":
            return phrases.senses.get(_key_of(self.name(place, place + 1).text), ()), place + 1
        found: tuple[Sequence[Sense], int] = (), place
        key, end = self.keys[place], place + 1
        while True:
            for form in singulars(key):
                if form in phrases.senses:
                    found = phrases.senses[form], end
                    break
            if key not in phrases.openings:
                return found
            key, end = f"{key} {self.keys[end]}", end + 1

    def _with_sheet_stat(self, place: int, found: list[Token]) -> list[Token]:
        """The table's own stats join the lexicon's."""
        if found and self.kinds[found[0].end] != "word":
            return found
        senses, end = self._own(place, _stat_phrases(self.table.stats()))
        is_longer = senses and end > (found[0].end if found else place)
        return [Token("SHEET_STAT", senses[0].value, place, end)] if is_longer else found

    def _may_be_saved(self, place: int, found: Sequence[Token]) -> bool:
        """Looking through a campaign's weapons is slow, and the plainest lines need none of it."""
        kind, key, saved = self.kinds[place], self.keys[place], self._saved
        if saved and kind != "quoted" and saved.first_words.isdisjoint(singulars(key) if kind == "word" else (key,)):
            return False
        if self.keys[place - 1] in _VERSUS:
            return False
        if kind not in ("word", "quoted"):
            return kind in ("signed", "number") and self._is_plain(place + 1)
        if found and found[0].role in _CLOSERS:
            return found[0].role == "TYPE" and self._is_plain(found[0].end)
        return True

    def _is_plain(self, place: int) -> bool:
        return self.kinds[place] == "word" and _CLOSERS.isdisjoint([each.role for each in self.phrases[place]])

    def _with_saved(self, place: int, found: list[Token]) -> list[Token]:
        """A saved name hides a common noun. Where it is also a keyword, the line is read both ways."""
        self._saved = self._saved or _saved_phrases(self.saved_weapons())
        senses, end = self._own(place, self._saved)
        if not senses or (found and found[0].end > end):
            return found
        rivals = found if found and found[0].end == end else []
        if whole := [each.value for each in senses if each.value.is_sure]:
            keywords = [each for each in rivals if each.role not in _SAVED_HIDES]
            if not keywords:
                self._after_a_weapon = end
                return [Token("WEAPON", whole[0], place, end)]
            if place == self._after_a_weapon:  # as in "longbow full", where someone has a routine called full
                return keywords
            weapon = Token("WEAPON", SavedWeapon(whole[0].name, False), place, end)
            return [weapon, *[Token(each.role, each.value, place, end, each.doubt + 1) for each in keywords]]
        if self.kinds[place] != "word" or any(each.role != "NOUN" for each in rivals):
            return found
        if found and self.kinds[place - 1] == "dice" and self.keys[place - 1][0] not in "+-":
            return found  # as in "1d8 sword", which has its own damage
        loose = [Token("WEAPON", each.value, place, end) for each in senses]
        return loose + (found or [self._free_word(place)])

    def _free_word(self, place: int) -> Token:
        key = self.keys[place]
        if "QUALITY" in self.roles and self.table.is_bypass(key):
            return Token("QUALITY", key, place, place + 1)
        own = [*self._saved.senses] if self._saved and self.keys[place - 1] not in _VERSUS else []
        own += self.table.stats() if "SHEET_STAT" in self.roles else ()
        meant = slip_for(key, own, strictly="NOUN" not in self.roles) or self.table.lexicon.slip_for(key, self.roles)
        return Token("SLIP", meant, place, place + 1) if meant else Token("WORD", name_key(key), place, place + 1)
