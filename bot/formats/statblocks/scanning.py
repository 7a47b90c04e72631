"""What every reader needs: brackets, lists, labelled fields, and figures that may have been mis-scanned."""

import re
from itertools import pairwise

from bot.formats.statblocks.creature import Creature
from bot.rules import limits
from grammar.prose import cited
from grammar.refusal import Refusal

# A bracket may wrap, but one that was never closed must not swallow the next labelled line.
_WRAP = r"\n(?!(?:Init|Damage|Defen|Attack|Full|Sav|Tough|Fort|Ref|Will|Special|Space|Base|Speed)[\w /]{0,20}:)"
BRACKET = re.compile(rf"\((?:[^()\n]{{1,500}}+|{_WRAP}|\([^()]{{0,200}}+\)){{0,40}}+\)|\[[^\[\]]{{0,400}}+\]")
# Whatever stands where a figure should, with any stray letters or digits that cling to it, as in "+1O" or "1 2".
FIGURE = (
    r"(?-i:(?:[+-] ?)?(?:[OIlSB]{0,2}\d\w*+(?:[. ]\d+\b(?! ?[a-zA-Z(]))?"
    r"|(?<=[+-])[OIlSB]{1,2}\b|\b[OIlSB]{1,2}\b(?![ '][a-z])))"
)
_LONGEST_FIELD = 4_000


def masked(text: str) -> str:
    """The text at the same length, with the inside of each bracket blotted out."""
    return BRACKET.sub(lambda found: f"({'_' * (len(found[0]) - 2)})", text)


def unbracketed(text: str) -> str:
    return flat(BRACKET.sub(" ", text))


def brackets(text: str) -> list[str]:
    return [found[1:-1].strip() for found in BRACKET.findall(text)]


def flat(text: str) -> str:
    return " ".join(text.split())


def split_outside(text: str, separator: str) -> list[str]:
    """The parts of a list, which is not cut inside a bracket."""
    edges = [0, *(edge for found in re.finditer(separator, masked(text)) for edge in found.span()), len(text)]
    parts = (text[start:end].strip() for start, end in zip(edges[::2], edges[1::2], strict=True))
    return [part for part in parts if part]


def number(figure: str) -> int | None:
    """None if it is not plainly a whole number."""
    if not re.fullmatch(r"(?:[+-] ?)?[0-9]+", figure):
        return None
    if len(figure) > 10 or abs(value := int(figure.replace(" ", ""))) > limits.STAT:
        raise Refusal(f"{cited(figure)} is too large: a stat can be at most {limits.STAT:,} in size.")
    return value


def doubtful(what: str, text: str) -> str:
    return f"{what} ({cited(flat(text))}), which I could not read"


def doubtful_toughness(name: str, text: str) -> Refusal:
    return Refusal(f"I cannot be sure of {name}'s Toughness, because of {cited(flat(text))}. Mend that and try again.")


class Fields:
    """A block as labelled stretches of text. A label's key is the name of its group in the pattern."""

    def __init__(self, text: str, labels: re.Pattern[str]) -> None:
        self.found: list[tuple[str, str]] = []
        for label, following in pairwise([*labels.finditer(masked(text)), None]):
            if label and label.lastgroup:
                body = text[label.end() : following.start() if following else None]
                self.found.append((label.lastgroup, body[:_LONGEST_FIELD].lstrip(": \t\n").rstrip()))

    def every(self, *keys: str) -> list[str]:
        return [body for key, body in self.found if key in keys]

    def first(self, key: str, shape: str = "") -> str:
        """On one line. The first that starts in the right shape, since prose may use a label's word too."""
        return next((flat(body) for body in self.every(key) if body and re.match(shape, body)), "")


def label_groups(**spellings: str) -> str:
    return "|".join(f"(?P<{key}>{words})" for key, words in spellings.items()).replace(" ", r"\s+")


def read_initiative(creature: Creature, field: str) -> None:
    figure = re.match(FIGURE, field)
    if figure is None:
        creature.leave_out("initiative (none found)")
    elif (value := number(figure[0])) is None:
        creature.leave_out(doubtful("initiative", figure[0]))
    else:
        creature.stats["initiative"] = value  # even 0, or an ability would stand in for it
