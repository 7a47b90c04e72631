"""What a command is, and the list of them that a game plays. The commands themselves are in bot/commands/."""

from collections.abc import Awaitable, Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import partial
from typing import Any, NamedTuple, cast

from bot.game.binding.finder import Finder
from bot.game.context import Context
from bot.game.request import LineToPlay, SlowAnswer
from bot.replies.reply import ButtonKind, Reply
from grammar.near_misses import near_misses
from grammar.parser import Expectation
from grammar.phrases import Phrase, phrase_in
from grammar.prose import cited, listed
from grammar.refusal import Refusal
from grammar.spans import Span, whole
from grammar.text import fold

Answer = Awaitable[Reply | SlowAnswer]
Suggest = Callable[[Context, Expectation], Iterable[str] | Awaitable[list[str]]]
Follows = Callable[[Context, Phrase, bool], bool]


def nothing_follows(context: Context, rest: Phrase, after_name: bool) -> bool:
    return False


@dataclass(frozen=True)
class Command:
    """Everything about one command: the slash menu, the forms, `/help` and the terminal are all built from this."""

    name: str
    summary: str
    # The rule of the grammar that reads its text, or a function that chooses one. With none, it takes no text.
    rule: str | Callable[[Context, str], str] | None = None
    examples: tuple[str, ...] = ("",)
    asks: str = ""  # the label of the form that opens when the text is left out; empty if none is needed
    more: str = ""
    requires_text: bool = False
    follows: Follows = nothing_follows  # which plain words may stand after a name, or in its place
    suggest: Suggest | None = None  # what autocomplete offers, besides names and keywords
    offers: Callable[[Context, Expectation, str], bool] | None = None  # whether it offers a keyword
    summons: bool = False  # its names may be the library's or the bestiary's
    stands_alone: bool = False  # it is played on a blank campaign and saves nothing, so it needs no database
    run: Callable[[Context, Any], Answer] = field(default=cast(Any, None), repr=False)

    def __call__(self, run: Callable[[Context, Any], Answer]) -> "Command":
        """As a decorator, over the function that is given the line's syntax."""
        return replace(self, run=run)

    @property
    def takes_text(self) -> bool:
        return self.rule is not None

    @property
    def example(self) -> str:
        return f"/{self.name} {self.examples[0]}".strip()

    def rule_for(self, context: Context, text: str) -> str:
        assert self.rule
        return self.rule if isinstance(self.rule, str) else self.rule(context, text)

    def finder(self, context: Context) -> Finder:
        return Finder(context.names, partial(self.follows, context), summons=self.summons)


@dataclass(frozen=True)
class Control:
    """What a button does. Its function is given the numbers that the button holds."""

    kind: ButtonKind
    run: Callable[..., Awaitable[Reply | SlowAnswer | LineToPlay]] = field(default=cast(Any, None), repr=False)

    def __call__(self, run: Callable[..., Awaitable[Reply | SlowAnswer | LineToPlay]]) -> "Control":
        return replace(self, run=run)


class Group(NamedTuple):
    name: str
    summary: str
    usual: str = ""  # the subcommand that its name alone means, in a typed line


class Catalog:
    def __init__(self, entries: Iterable[object], short_names: Mapping[str, str]) -> None:
        found = list(entries)
        self.commands = {each.name: each for each in found if isinstance(each, Command)}
        self.controls = {each.kind: each for each in found if isinstance(each, Control)}
        self.groups = {each.name: each for each in found if isinstance(each, Group)}
        self.top_level = tuple(dict.fromkeys(name.split()[0] for name in self.commands))
        self._short_names = short_names

    def split(self, line: str) -> tuple[str, str]:
        """A typed line's command and its text. Discord does this part itself."""
        words = phrase_in(whole(line), 2).words
        if not words:
            raise Refusal("Type a command.", example="/help")
        first = fold(words[0].at.text).removeprefix("/")
        name, end = self._short_names.get(first, first), words[0].at.end
        if name in self.commands:
            return name, line[end:].strip()
        if name not in self.groups:
            at = Span(line, end - len(first), end)
            raise _unknown(f"There is no command {cited(at.text)}.", at, self.top_level, "/help")
        if not words[1:] and self.groups[name].usual:
            return f"{name} {self.groups[name].usual}", ""
        options = [each.split()[1] for each in self.commands if each.startswith(f"{name} ")]
        if not words[1:] or words[1].key not in options:
            at = words[1].at if words[1:] else Span(line, end, end)
            first_option = self.commands[f"{name} {options[0]}"]
            mended = f"/{first_option.name} {line[end:].strip()}" if words[1:] and options[0] == "add" else None
            raise _unknown(f"After /{name} comes {listed(options, 'or')}.", at, options, mended or first_option.example)
        return f"{name} {words[1].key}", line[words[1].at.end :].strip()


def _unknown(message: str, at: Span, known: Sequence[str], example: str) -> Refusal:
    if close := near_misses(at.text, known):
        message, example = f"{message} Did you mean {close[0]}?", "/" + at.replaced(close[0]).lstrip("/／")
    return Refusal(message, at=at, example=example)
