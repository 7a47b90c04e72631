"""One path through a line, cut into parts, which a builder puts into the slots of a meaning."""

import re
from collections.abc import Iterable, Sequence
from operator import attrgetter
from typing import Any, TypeVar

from grammar import limits
from grammar.dice_nodes import Expression
from grammar.lexicon import Unplayed
from grammar.names import NameScanner
from grammar.near_misses import slip_for
from grammar.prose import cited
from grammar.refusal import Choice, Refusal, mend
from grammar.rolls import parse_expression
from grammar.scanner import Token
from grammar.spans import Span
from grammar.syntax import Duration, Name, Names

T = TypeVar("T")
_LEAD = r"(?:\b(?:from|with|using|at|in|on|for|while|an?|the) +)*"
_kind_of = attrgetter("kind")
_NAMES = ("NAME", "ANOTHER", "ACTOR", "TARGET", "NEW_TARGET", "NEW_NAME")


class Misfit(Refusal):
    """This reading fills a slot twice, or leaves one empty, so it is dropped.

    If every reading is, the message of the likeliest is told. One that has no message was never likely.
    """

    def __init__(self, message: str = "", *, at: Span | None = None, choices: Iterable[Choice] = ()) -> None:
        super().__init__(message, at=at, example="", choices=choices)

    @classmethod
    def of(cls, refusal: Refusal) -> "Misfit":
        return cls(refusal.message, at=refusal.at, choices=refusal.choices)


class Part:
    """The tokens of one rule of the grammar. Its `role` and `value` are the first token's."""

    __slots__ = ("kind", "role", "scanner", "tokens", "value")

    def __init__(self, kind: str, tokens: Sequence[Token], scanner: NameScanner) -> None:
        self.kind, self.tokens, self.scanner = kind, tokens, scanner
        self.role, self.value = tokens[0].role, tokens[0].value

    @property
    def at(self) -> Span:
        return self.scanner.span(self.tokens[0].start, self.tokens[-1].end)

    @property
    def key(self) -> str:
        """Its first piece, as it was typed."""
        return self.scanner.keys[self.tokens[0].start]

    @property
    def name(self) -> Name:
        """Its words as they were typed, without their quotes."""
        return self.scanner.name(self.tokens[0].start, self.tokens[-1].end)

    @property
    def names(self) -> Names:
        return tuple([token.value for token in self.tokens if token.role in _NAMES])

    def token(self, *roles: str) -> Token | None:
        for token in self.tokens:
            if token.role in roles:
                return token
        return None

    def get(self, *roles: str) -> Any:
        for token in self.tokens:
            if token.role in roles:
                return token.value
        return None

    def span(self, token: Token) -> Span:
        return self.scanner.span(token.start, token.end)

    def number(self, *roles: str) -> int | None:
        text = self.get(*roles)
        return None if text is None else self.integer(text)

    def integer(self, text: str) -> int:
        value = int(text.replace(" ", "").strip("x*%#"))
        if abs(value) > limits.NUMBER:
            raise Misfit(f"A number can be at most {limits.NUMBER:,} in size.", at=self.at)
        return value

    def dice(self, token: Token) -> Expression:
        at = self.span(token)
        try:
            return parse_expression(at.text)
        except Refusal as refusal:
            choices = [each._replace(line=at.replaced(each.line)) for each in refusal.choices]
            raise Misfit(refusal.message, at=at, choices=choices) from None

    def faces(self) -> tuple[int, ...]:
        faces = tuple(map(self.integer, self.get("FACES").split("/")))
        if not all(1 <= face <= 20 for face in faces):
            message = "“rolled” is the face of a d20, from 1 to 20. For the finished sum, write total."
            raise Misfit(message, at=self.at, choices=[] if faces[1:] else [mend(self.at, f"total {faces[0]}")])
        return faces

    def duration(self) -> Duration | None:
        length = self.token("LENGTH")
        if length is None:
            return None
        return Duration(length.value if length.value.isdigit() else str(self.dice(length)), self.get("UNIT"))

    def condition(self) -> str:
        """The one after `or`. Any word will do, unless it looks like a slip for one that the rules know."""
        token, system = self.tokens[1], self.scanner.table.lexicon.system
        name = self.scanner.name(token.start, token.end)
        if token.role == "WORD" and (meant := slip_for(name.key, system.conditions, strictly=True)):
            raise Misfit.of(misspelt(name.at, meant))
        return str(token.value) if token.role == "CONDITION" else name.text.lower()


class Parts(list[Part]):
    """Parts in a row, whose neighbours may lie past either end."""

    def __init__(self, parts: Iterable[Part]) -> None:
        self.extend(parts)
        self.kinds = set(map(_kind_of, self))

    def has(self, *kinds: str) -> bool:
        return not self.kinds.isdisjoint(kinds)

    def settle(self, index: int, kind: str, tokens: Sequence[Token] = ()) -> None:
        """Say what a part turns out to be. Other readings share the old one, so that is left as it is."""
        self[index] = Part(kind, tokens or self[index].tokens, self[index].scanner)
        self.kinds = set(map(_kind_of, self))

    def at(self, index: int) -> Part | None:
        return self[index] if 0 <= index < len(self) else None

    def kind(self, index: int) -> str:
        return self[index].kind if 0 <= index < len(self) else ""

    def places(self, *kinds: str) -> list[int]:
        found = []
        if not self.kinds.isdisjoint(kinds):
            for index, part in enumerate(self):  # a comprehension is one more call, and every line asks ten times
                if part.kind in kinds:
                    found.append(index)
        return found

    def after(self, index: int, *skipped: str) -> int:
        """The next place that holds none of these kinds."""
        index += 1
        while self.kind(index) in skipped:
            index += 1
        return index


class Reading:
    def __init__(self, scanner: NameScanner, parts: list[Part], picks: Sequence[int]) -> None:
        self.scanner, self.parts = scanner, Parts(parts)
        self.table, self.system = scanner.table, scanner.table.lexicon.system
        self.picks = list(picks)
        self.untried: list[tuple[int, ...]] = []
        self._asked = 0

    def either(self, *options: T) -> T:
        """A fork that the grammar cannot see. The builder is run again for each of the other options."""
        if self._asked == len(self.picks):
            self.untried += [(*self.picks, index) for index in range(len(options) - 1, 0, -1)]
            self.picks.append(0)
        self._asked += 1
        return options[self.picks[self._asked - 1]]

    def all(self, *kinds: str) -> list[Part]:
        return [] if self.parts.kinds.isdisjoint(kinds) else [part for part in self.parts if part.kind in kinds]

    def one(self, *kinds: str) -> Part | None:
        if self.parts.kinds.isdisjoint(kinds):
            return None
        first, *others = self.all(*kinds)
        if others:
            raise repeated(others[0].at)
        return first

    @property
    def names(self) -> Names:
        part = self.one("names", "whom", "whose", "holders")
        return part.names if part else ()

    @property
    def face(self) -> int | None:
        """Of the attack die, if it was rolled at the table."""
        part = self.one("face", "entered_hit")
        if part is None:
            return None
        face = part.integer(part.get("NUMBER") or part.get("DIE_AND_BONUS").replace("-", "+").partition("+")[0])
        if not 1 <= face <= 20:
            raise Misfit("The attack die is a d20, so it shows 1 to 20.", at=part.at)
        return face

    def may_be_own_die(self, targets: int) -> bool:
        """`rolled 12` and `total 17` come after a hit, but in a line told of its attacker they may be its own roll."""
        for index in self.parts.places("faces", "setting", "total"):
            part, first = self.parts[index], self.parts[index].tokens[0]
            is_of_attacker = self.parts[0].kind == "actor" or first.end > first.start + 1  # as "rolled a" is
            if (is_of_attacker or (index < targets and part.role == "ROLLED")) and not part.get("TO_SAVE"):
                return True
        return False

    @property
    def settings(self) -> tuple[tuple[str, int], ...]:
        parts = self.all("total", "setting")
        if not each_once(parts):
            return ()
        settings = {part.value: part.number("NUMBER", "SIGNED") or 0 for part in parts}
        if not 1 <= settings.get("confirm", 1) <= 20:
            raise Misfit("“confirm” takes the face of a d20, from 1 to 20.")
        return tuple(sorted(settings.items()))

    @property
    def note(self) -> str:
        last = self.parts[-1] if self.parts else None
        return " ".join(last.at.text[1:].split()) if last and last.kind == "note" else ""

    def stray(self, first: Part, last: Part, why: str) -> Misfit:
        """Words that fill no slot. After a name, they may be more of it, or the next one in a list."""
        places = [each.tokens for each in self.parts]
        at, index = first.at.through(last.at), places.index(first.tokens)
        earlier = [each for each in self.parts[:index] if each.key not in (",", "and", "&")]
        name = self.scanner.name(first.tokens[0].start, last.tokens[-1].end)
        if earlier and earlier[-1].tokens[-1].role in _NAMES:
            whole = earlier[-1].names[-1].at.through(at)
            if earlier[-1] is not self.parts[index - 1]:
                return Misfit.of(self.table.unknown(name))
            if self.table.resembles(longer := Name(whole.text, at=whole)):
                return Misfit.of(self.table.unknown(longer))
        clause = self.parts[index : self.parts.after(places.index(last.tokens), "word", "filler", "other")]
        choices = [as_note(at.through(clause[-1].at)), as_note(at)]
        if index and (number := self.parts[index - 1].get("LOOSE") or "").lstrip("+-").isdigit() and number[0] in "+-":
            choices = [as_note(at, instead=what) for what in ("to hit", "damage")]  # as in "-2 fog"
        return Misfit(f"I do not know {cited(at.text)}. {why}", at=at, choices=choices)


def repeated(at: Span) -> Misfit:
    message = f"{cited(at.text)} repeats or contradicts an earlier part of the line."
    return Misfit(message, at=at, choices=[Choice("Leave it out", at.removed())])


def each_once(parts: Sequence[Part]) -> tuple[str, ...]:
    """What they say, sorted. Nothing may be said twice."""
    if not parts:
        return ()
    said: set[str] = set()
    for part in parts:
        if part.value in said:
            raise repeated(part.at)
        said.add(part.value)
    return tuple(sorted(said))


def misspelt(at: Span, meant: str) -> Refusal:
    return Refusal(f"I could not read {cited(at.text)}. Did you mean {meant}?", at=at, choices=[mend(at, meant)])


def with_lead(at: Span) -> Span:
    """With the small words that lead up to it, as in `with a`."""
    lead = re.search(f"{_LEAD}$", at.line[: at.start], re.IGNORECASE)
    return Span(at.line, lead.start(), at.end) if lead else at


def as_note(at: Span, instead: str = "") -> Choice:
    at = at if instead else with_lead(at)
    rest = " ".join(at.replaced(instead).split()).replace(" ,", ",").replace(",,", ",").strip(", ")
    rest = re.sub("(?<=:) (?:and|&)(?= )| (?:and|[&+])$| \\( ?\\)", "", rest)  # which joined it to something
    return Choice(instead.capitalize() or "Only a note", f"{rest}{' ' if ' # ' in rest else ' # '}{at.text}")


def unplayed(at: Span, rule: Unplayed) -> Refusal:
    """Says what a rule does, and offers a way to play it by hand."""
    # The line may already give the rule's number, as in "-4 into melee". The choice must not give it twice.
    restated = rf"(?<!\S){re.escape(rule.by_hand.split(' ')[0] or '#')}(?: to hit)?"
    lead = re.search(rf"(?:{restated} +)?{_LEAD}$", at.line[: at.start], re.IGNORECASE)
    tail = re.match(rf" +{restated}(?= vs |,|$)", at.line[at.end :])
    phrase = Span(at.line, lead.start() if lead else at.start, at.end + (tail.end() if tail else 0))
    choices = [mend(phrase, f", {rule.by_hand},", rule.by_hand)] if rule.by_hand else []
    if re.search("[0-9]d[0-9]", rule.by_hand):  # dice before a weapon's name would stand in for its own
        choices = [Choice(rule.by_hand, with_more(phrase.removed(), rule.by_hand))]
    if "I do not play" in rule.why and not (choices or rule.how or rule.is_effect):
        choices = [as_note(at)]
    message = f"{cited(at.text)} {rule.why} {rule.how}".strip()
    return Refusal(f"{message} If it is only a name, put it in quotes.", at=at, example="", choices=choices)


def with_more(line: str, words: str) -> str:
    text, mark, note = line.partition(" # ")
    return f"{text.strip(', ')}, {words}{mark}{note}"
