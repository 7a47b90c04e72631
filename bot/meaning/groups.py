"""A new character's name that also says how many there are, as in `8 goblins` or `a troll`."""

import re
from collections.abc import Callable

from bot.meaning.descriptions import NUMBER_WORDS
from grammar.phrases import Phrase
from grammar.prose import cited
from grammar.refusal import Choice, Refusal
from grammar.spans import Span
from grammar.text import fold, quoted

_COUNTS = {
    **{word: number for word, number in NUMBER_WORDS.items() if word not in ("both", "twice", "thrice")},
    "seven": 7,
    "eight": 8,
    "nine": 9,
    "ten": 10,
    "twelve": 12,
    "twenty": 20,
    "a dozen": 12,
    "dozen": 12,
}
_COUNTED = re.compile(rf"([0-9]{{1,4}}|{'|'.join(_COUNTS)})x? (\D+)", re.IGNORECASE)
_TIME = re.compile(rf"\b({'|'.join(_COUNTS)}) (?:rounds|minutes|hours|days)\b")
_PLURALS = (("men$", "man"), ("(?<=l)ves$", "f"), ("(?<=[sx]|h)es$", ""), ("(?<!s)s$", ""))


def check_in_digits(at: Span) -> None:
    """A time in words, as in `ten minutes`, would otherwise be taken for part of a name."""
    found = _TIME.search(fold(at.line), at.start)
    if found and found.start() < at.end:
        count = Span(at.line, *found.span(1))
        raise Refusal("Give the time in digits.", at=count, example=count.replaced(str(_COUNTS[found[1]])))


def counted_name(typed: Phrase, is_creature: Callable[[str], bool], *, sure: bool) -> tuple[str, int | None] | None:
    """The name of one member and the size of the group, or None if the words are only a name.

    With `sure`, the rest of the line has shown that there are several.
    """
    if typed.quoted:
        return None
    article, _, rest = typed.text.partition(" ")
    if article.lower() in ("a", "an") and is_creature(rest):
        return rest, None
    found = _COUNTED.fullmatch(typed.text)
    if found is None:
        return None
    count, plural = _COUNTS.get(found[1].lower()) or int(found[1]), found[2]
    forms = [plural, *(re.sub(ending, mended, plural) for ending, mended in _PLURALS if re.search(ending, plural))]
    if creature := next(filter(is_creature, forms), None):
        return creature, count
    if not forms[1:] or not (plural.islower() or found[1].isdecimal()):  # Three Fingers is one pirate
        return None
    name = forms[1][0].upper() + forms[1][1:]
    if not (plural.islower() or sure):
        choices = [
            Choice(f"{count} of {name}", typed.at.replaced(f"{name} x{count}")),
            Choice("One character", typed.at.replaced(quoted(typed.text))),
        ]
        raise Refusal(f"Is {cited(typed.text)} a group, or one character's name?", at=typed.at, choices=choices)
    return name, count
