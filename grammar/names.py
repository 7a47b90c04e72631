"""Where a name ends. Only the campaign knows that, as in `/mark Goblin 2 stun`, so these tokens are found on demand."""

import re
from collections.abc import Callable, Iterable, Iterator
from dataclasses import replace
from functools import cache

from grammar.lexicon import spellings
from grammar.new_names import new_name, new_target, own_stat
from grammar.scanner import Needs, Scanner, Table, Token
from grammar.syntax import Name
from grammar.text import name_key

EVERYONE = ("all", "everyone", "everybody")
_LONGEST_NAME = 140  # characters, with room for "all" and for wide spaces
_LONGEST_GUESS = 8  # pieces of a name that is not whole
_LONGEST_GROUP = 16
_DAMAGE = frozenset(["dice", "signed", "attack_roll"])
_NUMBERED = re.compile(r"(.+?) #?[0-9]+")


@cache
def _wanted(accepts: frozenset[str], roles: frozenset[str]) -> list[str]:
    return [role for role in FINDERS if role in accepts and role in roles]


class NameScanner(Scanner):
    def __init__(self, rule: str, line: str, roles: frozenset[str], table: Table, needs: Needs = frozenset()) -> None:
        super().__init__(line, roles, table, needs)
        self.rule = rule
        self._found: dict[tuple[str, int], list[Token]] = {}
        self._known_ends: dict[tuple[int, bool], tuple[list[int], int]] = {}
        self._stems: dict[int, str] = {}  # of a numbered name, by where it ends

    def tokens(self, place: int, accepts: frozenset[str]) -> list[Token]:
        """The tokens that start here, for a place in the grammar that could take a name."""
        names: list[Token] = []
        for role in _wanted(accepts, self.roles):
            names += self._names(role, place)
        if not names:
            return self.words(place)
        words = self.words(place) if "WORD" in accepts or self.kinds[place] != "word" else self.phrases[place]
        return names + self._not_hidden(words, names, place) if words else names

    def _not_hidden(self, words: list[Token], names: list[Token], place: int) -> list[Token]:
        """Nothing is read out of the middle of a whole name, or of one that a colon closes."""
        reach = max([each.end if each.role in _HIDING and self._hides(each) else 0 for each in names])
        is_the_actor = names[0].role == "ACTOR" and self.table.is_here(self.keys[place])
        return [each for each in words if each.end > reach and not (is_the_actor and each.role == "WORD")]

    def _hides(self, name: Token) -> bool:
        is_closed = name.end > name.start + 1 or self.keys[name.end] in (":", "=") or name.role == "OWN_STAT"
        return is_closed and not name.doubt

    def _names(self, role: str, place: int) -> list[Token]:
        if (role, place) not in self._found:
            self._found[role, place] = [*FINDERS[role](self, role, place)]
        return self._found[role, place]

    def _openings(self, start: int, *, every: bool) -> list[str]:
        """The key of each stretch of the line from here that could be a name, shortest first."""
        keys = []
        for end in range(start + 1, self.size + 1):
            text = self.text(start, end)
            if self.kinds[end - 1] == "note" or len(text) > _LONGEST_NAME:
                break
            key = name_key(text)
            if not (every or self.table.may_open_a_name(key)):
                break
            keys.append(key)
        return keys

    def _ends(self, start: int, *, library: bool = False) -> tuple[list[int], int]:
        """Where a name from here could end, and where the longest whole one does."""
        if (start, library) not in self._known_ends:
            self._known_ends[start, library] = self._find_ends(start, library)
        return self._known_ends[start, library]

    def _find_ends(self, start: int, library: bool) -> tuple[list[int], int]:
        table = self.table
        if self.kinds[start] == "quoted":
            key = self.name(start, start + 1).key
            if table.is_here(key) or table.is_creature(key, library=library):
                return [start + 1], start + 1
        keys = self._openings(start, every=library)
        if not (size := len(keys)):
            return [], start
        while size and not (
            table.is_here(keys[size - 1]) or (size <= _LONGEST_GROUP and table.is_group(keys[size - 1]))
        ):
            size -= 1
        ends = [start + size] if size else []
        if size > 1 and self.kinds[start + size - 1] == "number" and table.is_here(keys[size - 2]):
            ends.append(start + size - 1)  # the number may be a count or a score
        for end, key in enumerate(keys[size:_LONGEST_GUESS], start + size + 1):
            if self.keys[end - 1] in (",", ":") or (end > start + 1 and self.keys[end - 1] in spellings("VS")):
                break
            if self.kinds[end - 1] != "mark" and table.is_creature(key, library=library):
                ends = [end]  # Shadow of the Void is one creature, and not a shadow with a void
            elif self.kinds[end - 1] != "mark" and table.starting(key):
                ends.append(end)
        return ends, start + size

    def _known(self, role: str, start: int) -> list[Token]:
        """Someone here, or someone who can be brought in."""
        found: list[Token] = []
        for library in (False, True):
            ends, whole = self._ends(start, library=library)
            for end in ends:
                if self._may_end(start, end, max(ends), is_whole=end <= whole):
                    found.append(self._remembered(self.named(role, start, end)))
            if found:
                break
        return found

    def _may_end(self, start: int, end: int, longest: int, *, is_whole: bool) -> bool:
        """Whether what follows can be something else, and not more of a name that is nobody's."""
        if not is_whole and self.kinds[end] == "number":
            # With only Goblin 1 here, "Goblin 4 stun" is a missing goblin, and not four hits on that one.
            names = self.table.starting(self.name(start, end).key)
            is_count = any(each.role == "WEAPON" for each in self.words(end + 1))
            return is_count or (bool(names) and not any(map(_NUMBERED.fullmatch, names)))
        opens_a_phrase = not is_whole and end == start + 1 and self.kinds[end] == "word"
        if opens_a_phrase and any(
            each.role in ("FILLER", "ROLLS", "ITS", "DOES", "LENGTH") for each in self.words(start)
        ):
            return False
        if self.kinds[start] == "quoted" or not self.is_free(end):
            return True
        if "TOGETHER" in self.roles and self._ends(end)[1] > end:
            return True  # an order of turns needs no commas
        if self.is_capital(end):
            return "OWN_STAT" in self.roles and self.kinds[end + 1] in ("signed", "change")
        return end == longest and self.name(start, end).key not in EVERYONE and not self._title_end(end)

    def _remembered(self, token: Token) -> Token:
        if self.keys[token.start] == "the" and token.end > token.start + 1:
            # With or without its article, a name must make one meaning.
            bare, names = self.name(token.start + 1, token.end), self.table.starting(token.value.key)
            if self.table.mention(bare) and not any(name_key(each).startswith("the ") for each in names):
                token = replace(token, value=bare)
        if token.value.text[-1:].isdigit() and (numbered := _NUMBERED.fullmatch(token.value.text)):
            self._stems[token.end] = numbered[1]
        return token

    def _another(self, role: str, place: int) -> Iterator[Token]:
        """A comma or "and", with the name after it. In `Thug 1, 2, 5` the numbers share the first one's name."""
        start = place + (self.keys[place] == ",")
        start += self.keys[start] in ("and", "&", "+")
        if start == place:
            return
        sibling = f"{self._stems.get(place, '')} {self.keys[start]}"
        if self.kinds[start] == "number" and self.table.is_here(name_key(sibling)):
            yield self._remembered(Token(role, Name(sibling.strip(), at=self.span(start, start + 1)), place, start + 1))
        elif self.is_free(start) or self._ends(start)[0] or self.kinds[start] == "quoted":
            yield from (replace(each, role=role, start=place) for each in self._names("NAME", start))

    def _unmarked(self, role: str, start: int) -> Iterator[Token]:
        """A name with no `by` or `vs` before it. Part of a name will do only if it is a whole word."""
        if self.kinds[start] not in ("word", "quoted"):
            return
        ends, whole = self._ends(start)
        for end in ends:
            name = self.name(start, end)
            has_words = end > start + 1 and self.kinds[start + 1] != "number"  # "damage 1" is no Damaged Robot 1
            may_be_a_name = end > whole and (has_words or self.is_capital(start) or self.is_free(start))
            if end <= whole or (may_be_a_name and self.table.mention(name)):
                yield self._remembered(self.named(role, start, end))
            elif self.is_capital(start) and end == max(ends) and self.table.is_creature(name.key, library=False):
                yield self.named(role, start, end, doubt=1)

    def _target(self, role: str, start: int) -> Iterator[Token]:
        return self._unmarked(role, start) if start and self._names("ACTOR", 0) else iter(())

    def saved_weapons(self) -> tuple[str, ...]:
        """They depend on the attacker, who may be named last. So this looks ahead, and may find too many."""
        if "TITLE" in self.roles:  # only a routine is made of other weapons
            holders = [self.name(0, end) for end in self._ends(0)[0]] if self.rule == "weapon_add" else []
            return self.table.weapons(holders, ()) if "=" in self.keys else ()
        if not spellings("BY").keys().isdisjoint(self.keys) and (attackers := self._marked("BY")):
            return self.table.weapons(attackers, ())
        opening = self._ends(0)[0] if self.kinds[0] in ("word", "quoted") else []
        actors = [self.name(0, end) for end in opening if self.keys[end] not in spellings("TAKES")]
        actors = actors and [each for each in actors if self.table.mention(each) or self.is_capital(0)]
        if actors and any(self.table.mention(each) == "sure" for each in actors):
            return self.table.weapons(actors, ())
        # With damage of its own, a line is not about the target's weapons.
        targets = [] if _DAMAGE.isdisjoint(self.kinds) else self._marked("VS")
        return (self.table.weapons(actors, ()) if actors else ()) + self.table.weapons((), targets)

    def _marked(self, role: str) -> list[Name]:
        """The names that may stand after `by`, or after `vs`."""
        marks, names = spellings(role), []
        for place, key in enumerate(self.keys[: self.size], 1):
            if key in marks:
                ends = self._ends(place)[0] or self._ends(place, library=role == "BY")[0]
                names += [self.name(place, end) for end in ends]
        return names

    def _title_end(self, start: int) -> int:
        """Where the words that a colon or an equals sign closes end, or 0."""
        for end in range(start, start + _LONGEST_GUESS + 1):
            if self.keys[end] in (":", "="):
                return end if end > start else 0
            is_enhancement = end == start and self.kinds[end] == "signed"
            if self.kinds[end] not in ("word", "quoted") and self.keys[end] != "'s" and not is_enhancement:
                break
        return 0

    def _title(self, role: str, start: int) -> Iterator[Token]:
        if end := self._title_end(start):
            yield self.named(role, start, end)

    def _text(self, role: str, start: int) -> Iterator[Token]:
        """All the rest of the line, up to any note."""
        end = self.size - (self.kinds[self.size - 1] == "note")
        if end > start and self.keys[start] not in (",", ":"):
            yield self.named(role, start, end, doubt=1)


FINDERS: dict[str, Callable[[NameScanner, str, int], Iterable[Token]]] = {
    "NAME": NameScanner._known,
    "ANOTHER": NameScanner._another,
    "ACTOR": NameScanner._unmarked,
    "TARGET": NameScanner._target,
    "NEW_NAME": new_name,
    "NEW_TARGET": new_target,
    "OWN_STAT": own_stat,
    "TITLE": NameScanner._title,
    "TEXT": NameScanner._text,
}
_HIDING = ("ACTOR", "TARGET", "TITLE", "OWN_STAT")
