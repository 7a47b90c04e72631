"""Builds sheets, marks, checks and the other short lines."""

import re
from collections.abc import Iterable, Sequence
from typing import Any

from lark import Token

from grammar.builders.base import ROUNDS_IN, Builder, nodes_of, repeated, tokens_of
from grammar.phrases import Phrase, Word
from grammar.refusal import Choice, Refusal
from grammar.spans import Span
from grammar.syntax import (
    CampaignLine,
    CheckLine,
    ConditionLine,
    Duration,
    Entrant,
    EntrantsLine,
    GmLine,
    ImportLine,
    LogLine,
    Mark,
    MarksLine,
    Me,
    Names,
    NamesLine,
    Owner,
    RestLine,
    RuleLine,
    SheetFlag,
    SheetLine,
    Signed,
    Stat,
    UndoLine,
)
from grammar.text import name_key

_LARGEST_ID = 2**63 - 1
_SheetPart = tuple[str, Any, Span]


def _names_in(children: Sequence[Any]) -> Names:
    return next((child for child in children if type(child) is tuple and isinstance(child[0], Phrase)), ())


def _first(children: Sequence[Any], kind: type[Any]) -> Any:
    return next((child for child in children if isinstance(child, kind)), None)


class CommandBuilder(Builder):
    def character_add(self, children: list[Any]) -> SheetLine:
        return self.character_edit([(self._name(children[0]),), *children[1:]])

    def character_edit(self, children: list[Any]) -> SheetLine:
        names, *parts = nodes_of(children)
        entries = tuple(part for part in parts if isinstance(part, Stat | SheetFlag))
        return SheetLine(names, entries, **self._once(part for part in parts if isinstance(part, tuple)))

    def sheet_entries(self, children: list[Any]) -> tuple[Stat | SheetFlag, ...]:
        return tuple(nodes_of(children))

    def _once(self, parts: Iterable[_SheetPart]) -> dict[str, Any]:
        found = {}
        for key, value, at in parts:
            if key in found:
                raise repeated(at)
            found[key] = value
        return found

    def stat(self, tokens: list[Token]) -> Stat:
        words = self._phrase(tokens_of(tokens, "STAT_WORDS", "QUOTED"))
        return self._stat(words.key, tokens[-1], self._span(tokens[0], tokens[-1]), quoted=words.quoted)

    def gain(self, tokens: list[Token]) -> Stat:
        words = tokens[0].split()
        verb = words.pop(0) if words[0].isalpha() else ""
        number = self._integer(tokens[0], digits="1" if words[0] in ("a", "an") else words[0])
        value, relative = -number if verb.startswith(("spend", "lose")) else number, bool(verb) or words[0][0] in "+-"
        return Stat(" ".join(words[1:]).removeprefix("to "), value, self._span(tokens[0]), relative, relative)

    def flag(self, tokens: list[Token]) -> SheetFlag:
        name = " ".join(token for token in tokens if token.type != "NOT")
        return SheetFlag(name_key(name), tokens[0].type != "NOT", self._span(tokens[0], tokens[-1]))

    def copies(self, tokens: list[Token]) -> _SheetPart:
        return "copies", self._integer(tokens[0], digits=tokens[0][1:]), self._span(tokens[0])

    def source(self, tokens: list[Token]) -> _SheetPart:
        return "source", self._name(tokens[1]), self._span(*tokens)

    def rename(self, tokens: list[Token]) -> _SheetPart:
        return "rename", self._name(tokens[1]), self._span(*tokens)

    def owner(self, tokens: list[Token]) -> _SheetPart:
        user = None if tokens[-1].type == "NOBODY" else self._user(tokens[-1])
        return "owner", Owner(user), self._span(tokens[0], tokens[-1])

    def staging(self, tokens: list[Token]) -> _SheetPart:
        word, at = tokens[0], self._span(tokens[0])
        return ("offstage", word == "offstage", at) if word.endswith("stage") else ("hidden", word == "hidden", at)

    def characters(self, children: list[Any]) -> NamesLine:
        words = _first(children, Phrase) or self._phrase(tokens_of(children, "STAT_WORDS"))
        return NamesLine(_names_in(children), words, bool(tokens_of(children, "ANYWAY")))

    status = weapon_remove = exert = action = characters

    def marks(self, children: list[Any]) -> MarksLine:
        return MarksLine(children[0], tuple(nodes_of(children[1:])))

    def mark(self, tokens: list[Token]) -> Mark:
        count = self._integer(tokens[0]) if tokens[1:] else None
        if count is not None and count < 1:
            raise Refusal("A count is 1 or more: /mark adds damage and /heal removes it.", at=self._span(tokens[0]))
        return Mark(count, self._word(tokens[-1]))

    def rest(self, children: list[Any]) -> RestLine:
        return RestLine(_names_in(children), sum(child for child in children if isinstance(child, int)))

    def period(self, tokens: list[Token]) -> int:
        if tokens[0].type == "OVERNIGHT":
            return 8 * ROUNDS_IN["hours"]
        count = self._integer(tokens[0], 1_000_000, "A time") if tokens[0].type == "DIGITS" else 1
        return count * ROUNDS_IN[tokens[-1]]

    def condition(self, children: list[Any]) -> ConditionLine:
        clauses: list[list[Word | Signed]] = [[]]
        for child in children[1:]:
            if isinstance(child, Signed):
                clauses[-1].append(child)
            elif isinstance(child, Token) and child.type in ("WORD", "QUOTED"):
                clauses[-1].append(self._word(child))
            else:
                clauses.append([])
        durations = [child for child in children if isinstance(child, Duration)]
        if durations[1:]:
            raise repeated(durations[1].at)
        filled = tuple(tuple(clause) for clause in clauses if clause)
        if not filled:
            raise Refusal("Say which condition.", at=durations[0].at)
        return ConditionLine(
            children[0], filled, durations[0] if durations else None, filled[0][0].at.through(filled[-1][-1].at)
        )

    def modifier(self, tokens: list[Token]) -> Signed:
        token, at = tokens[0], self._span(tokens[0])
        if token[0] not in "+-":
            choices = [
                Choice(f"{token} rounds", at.replaced(f"{token} rounds")),
                Choice(f"+{token}", at.replaced(f"+{token}")),
            ]
            raise Refusal(f"Is {token} a number of rounds, or a modifier?", at=at, choices=choices)
        return Signed(self._integer(token), at)

    def check(self, children: list[Any]) -> CheckLine:
        words = tokens_of(children, "STAT_WORDS", "QUOTED")
        if len(words) > 1 and words[-1] in ("check", "save"):
            words.pop()
        parts = [child for child in children if type(child) is tuple and isinstance(child[0], str)]
        return CheckLine(_names_in(children), self._phrase(words), **self._once(parts))

    def difficulty(self, tokens: list[Token]) -> _SheetPart:
        key = "modifier" if len(tokens) == 1 and tokens[0][0] in "+-" else "dc"
        return key, self._integer(tokens[-1]), self._span(tokens[0], tokens[-1])

    def entered(self, tokens: list[Token]) -> _SheetPart:
        if tokens[0].type == "ROLLED":
            return "faces", self._faces(*tokens), self._span(*tokens)
        return "total", self._integer(tokens[1]), self._span(*tokens)

    def entrants(self, children: list[Any]) -> EntrantsLine:
        return EntrantsLine(tuple(nodes_of(children)), bool(tokens_of(children, "TOGETHER")))

    def waiting(self, children: list[Any]) -> NamesLine:
        trigger = next((" ".join(self._span(each).text.split()) for each in tokens_of(children, "TRIGGER")), "")
        return NamesLine(_names_in(children), self._phrase([]), note=trigger or self._note(children))

    def entrant(self, tokens: list[Token]) -> Entrant:
        score = next(iter(tokens_of(tokens, "INTEGER")), None)
        if score and score.startswith("+"):
            message = "Give the finished initiative, with no plus sign, or leave it out to roll with the sheet's bonus."
            raise Refusal(message, at=self._span(score))
        together = next(map(self._span, tokens_of(tokens, "TOGETHER")), None)
        return Entrant(self._name(tokens[0]), self._integer(score) if score else None, together)

    def undo(self, tokens: list[Token]) -> UndoLine:
        entries = (self._integer(each, digits=each[1:]) for each in tokens_of(tokens, "LOG_ENTRY"))
        return UndoLine(next(map(self._integer, tokens_of(tokens, "INTEGER")), None), next(entries, None))

    def log(self, tokens: list[Token]) -> LogLine:
        return LogLine(self.undo(tokens).count, bool(tokens_of(tokens, "FULL")))

    def import_file(self, tokens: list[Token]) -> ImportLine:
        clashes = tokens_of(tokens, "CLASH")
        if clashes[1:]:
            raise repeated(self._span(clashes[1]))
        return ImportLine(str(clashes[0]) if clashes else None, bool(tokens_of(tokens, "HIDDEN")))

    def export(self, tokens: list[Token]) -> str:
        return str(tokens[0]) if tokens else "json"

    def forget(self, tokens: list[Token]) -> bool:
        return bool(tokens)

    def gm(self, tokens: list[Token]) -> GmLine:
        change = str(tokens[0]) if tokens and tokens[0].type == "GM_CHANGE" else "add"
        return GmLine(change, tuple(map(self._user, tokens_of(tokens, "USER", "ME"))))

    def house_rule(self, children: list[Any]) -> RuleLine:
        return RuleLine(next(map(self._word, tokens_of(children, "STAT_WORDS")), None), self.titled(children))

    def campaign(self, children: list[Any]) -> CampaignLine:
        channels, ids = tokens_of(children, "CHANNEL"), tokens_of(children, "CAMPAIGN_ID")
        return CampaignLine(
            self.titled(children) or self._phrase(channels + ids),
            self._id(channels[0], "channel") if channels else None,
            self._id(ids[0], "campaign") if ids else None,
            bool(tokens_of(children, "CONFIRM")),
        )

    campaign_delete = campaign

    def titled(self, children: list[Any]) -> Phrase:
        return _first(children, Phrase) or self._phrase([])

    def title(self, tokens: list[Token]) -> Phrase:
        return self._phrase(tokens)

    def _user(self, token: Token) -> int | Me:
        return self._id(token, "Discord user") if token.type == "USER" else "me"

    def _id(self, token: Token, what: str) -> int:
        number = int(re.sub("[^0-9]", "", token))
        if number > _LARGEST_ID:
            raise Refusal(f"There is no such {what}.", at=self._span(token))
        return number
