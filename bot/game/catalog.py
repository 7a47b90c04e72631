"""What a command is, and the list of them that a game plays. The commands themselves are in bot/commands/."""

import re
from collections.abc import Awaitable, Callable, Iterable, Mapping
from dataclasses import dataclass, field, replace
from typing import Any, NamedTuple, cast

from bot.game.context import Context
from bot.game.examples import examples_for, style_of
from bot.game.request import LineToPlay, Request, SlowAnswer
from bot.game.vocabulary import CampaignTable
from bot.replies.reply import ButtonKind, Reply
from bot.rules.ruleset import Ruleset
from grammar.near_misses import near_misses
from grammar.parser import Expectation
from grammar.phrases import phrase_in
from grammar.prose import cited, listed
from grammar.refusal import Choice, Refusal
from grammar.spans import whole
from grammar.text import fold

Answer = Awaitable[Reply | SlowAnswer]
Suggest = Callable[[Context, Expectation], Iterable[str] | Awaitable[list[str]]]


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
    suggest: Suggest | None = None  # what autocomplete offers, besides names and keywords
    offers: Callable[[Context, Expectation, str], bool] | None = None  # whether it offers a keyword
    from_bestiary: bool = False  # its names may be the library's or the bestiary's
    instead: Callable[[Context], Iterable[Choice]] | None = None  # other commands that a refused line may be meant for
    stands_alone: bool = False  # it is played on a blank campaign and saves nothing, so it can do without the database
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

    def in_system(self, ruleset: Ruleset) -> "Command":
        """With the examples and the advice that suit a campaign."""
        more = style_of(ruleset).more.get(self.name, self.more)
        return replace(self, examples=examples_for(ruleset, self.name) or self.examples, more=more)

    def rule_for(self, context: Context, text: str) -> str:
        assert self.rule
        return self.rule if isinstance(self.rule, str) else self.rule(context, text)

    def table(self, context: Context) -> CampaignTable:
        return CampaignTable(context, from_bestiary=self.from_bestiary)


@dataclass(frozen=True)
class Control:
    """What a button does. Its function is given the numbers that the button holds."""

    kind: ButtonKind
    run: Callable[..., Awaitable[Reply | SlowAnswer | LineToPlay]] = field(default=cast(Any, None), repr=False)

    def __call__(self, run: Callable[..., Awaitable[Reply | SlowAnswer | LineToPlay]]) -> "Control":
        return replace(self, run=run)


class Group(NamedTuple):
    """Only the terminal can send a group with no subcommand of its own, since Discord has a picker."""

    name: str
    summary: str
    alone: str | Callable[[Context], str] = ""  # the subcommand that its name alone means
    implied: str = ""  # the subcommand that other words mean
    # For a subcommand that people expect and that is not here, a pattern of its text, and the line that does it.
    elsewhere: tuple[tuple[str, str], ...] = ()
    advice: str = ""  # for one who asks for a subcommand that it lacks


class Catalog:
    def __init__(self, entries: Iterable[object], short_names: Mapping[str, str]) -> None:
        found = list(entries)
        self.commands = {each.name: each for each in found if isinstance(each, Command)}
        self.controls = {each.kind: each for each in found if isinstance(each, Control)}
        self.groups = {each.name: each for each in found if isinstance(each, Group)}
        self.top_level = tuple(dict.fromkeys(name.split()[0] for name in self.commands))
        self._short_names = short_names

    def split(self, line: str) -> tuple[str, str]:
        """A typed line's command and its text. Where there is no such command, as much as is known, or nothing."""
        words = phrase_in(whole(line), 2).words
        first = fold(words[0].at.text).removeprefix("/") if words else ""
        name = self._short_names.get(first, first)
        if words[1:] and (full := f"{name} {words[1].key}") in self.commands:
            return full, line[words[1].at.end :].strip()
        return (name, line[words[0].at.end :].strip()) if name in self.top_level else ("", line)

    def redirected(self, request: Request, line: str) -> Request:
        """The request, with the line of a button or a choice. One with no slash is for the same command."""
        command, text = self.split(line) if line.startswith("/") else (request.command, line)
        return replace(request, command=command, text=text)

    def command_for(self, context: Context) -> Command:
        name, text = context.request.command, context.request.text
        if name in self.commands:
            return self.commands[name]
        word, _, rest = text.removeprefix("/").partition(" ")
        if name not in self.groups:
            close = [] if context.names.with_word(fold(word)) else near_misses(word, self.top_level)[:1]
            message = f"There is no command {cited(word)}." if word else "Type a command."
            choices = [Choice(each, f"/{each} {rest}".strip()) for each in close]
            raise Refusal(
                message + "".join(f" Did you mean {each}?" for each in close), example="/help", choices=choices
            )
        group, options = self.groups[name], [each.split()[1] for each in self.commands if each.startswith(f"{name} ")]
        found = ((re.fullmatch(pattern, text, re.IGNORECASE), line) for pattern, line in group.elsewhere)
        lines = [match.expand(line) for match, line in found if match]
        lines += [f"/{name} {each} {rest}" for each in near_misses(word, options, slips=1)]
        usual = group.implied if text else group.alone if isinstance(group.alone, str) else group.alone(context)
        if usual and not lines:
            return self.commands[f"{name} {usual}"]
        choices = [Choice(line, line.strip()) for line in lines or [f"/{name} add {text}"] * ("add" in options)]
        example = self.commands[f"{name} {options[0]}"].in_system(context.ruleset).example
        message = f"After /{name} comes {listed(options, 'or')}. {group.advice}".strip()
        raise Refusal(message, example=example, choices=choices)
