"""Builds the parts of an attack."""

import re
from typing import Any

from lark import Token

from grammar.attack_syntax import (
    Amount,
    Attackers,
    AttackLine,
    EnteredHit,
    FacesRolled,
    FightLine,
    Keyword,
    OrCondition,
    Part,
    Pause,
    Threat,
    WeaponLine,
)
from grammar.builders.base import nodes_of, tokens_of
from grammar.builders.dice import DiceBuilder
from grammar.dice_nodes import Number, check_dice_count, with_sign
from grammar.phrases import Word
from grammar.refusal import Refusal
from grammar.spans import Span
from grammar.syntax import Entrant, SheetFlag, Stat
from grammar.text import name_key

_BONUS = re.compile(r"(?:1d20)?([+-][0-9]+)")


_OPERATORS = ("SIGN", "APART", "PLUS", "TIMES", "LPAR")
_OPERANDS = ("DICE", "NUMBER", "LPAR")
_ENDINGS = ("DICE", "NUMBER", "RPAR", "TAG", "KEEP", "EXPLODE", "REROLL", "CLAMP", "SUCCESSES", "AMOUNT", "COMPARISON")


def _continues(previous: Token, token: Token) -> bool:
    return previous.type in _OPERATORS or (previous.type in _ENDINGS and token.type not in _OPERANDS)


class AttackBuilder(DiceBuilder):
    def attack(self, children: list[Any]) -> AttackLine:
        *actor, before, targets, after = nodes_of(children)
        versus = self._span(tokens_of(children, "VS")[0])
        if not isinstance(targets, tuple):  # bare stats
            targets, after = (), (targets, *after)
        return AttackLine((*actor, *before), versus, targets, after, self._note(children))

    supposed = attack

    def actor(self, tokens: list[Token]) -> Attackers:
        return Attackers((self._name(tokens[0]),), self._span(tokens[0], tokens[-1]))

    def weapon(self, children: list[Any]) -> Any:
        return children[0]

    def weapon_add(self, children: list[Any]) -> WeaponLine:
        return WeaponLine(children[0], children[1])

    def fight(self, children: list[Any]) -> FightLine:
        first, second, *settings = nodes_of(children)
        return FightLine((first, second), tuple(settings))

    def side(self, children: list[Any]) -> tuple[Entrant, ...]:
        return tuple(nodes_of(children))

    def member(self, tokens: list[Token]) -> Entrant:
        return Entrant(self._name(tokens[0]), self._integer(tokens[1], digits=tokens[1][1:]) if tokens[1:] else None)

    def parts(self, children: list[Part]) -> tuple[Part, ...]:
        return tuple(children)

    def amount(self, children: list[Any]) -> Amount:
        expression = with_sign(str(children[0]), children[1]) if children[1:] else children[0]
        check_dice_count(expression)
        at, echo = self._extent(), str(expression)
        if re.search(r"/1[0-9]-20", echo):
            raise Refusal("Put a critical range after the damage, outside any bracket.", at=at)
        flat = int(echo) if re.fullmatch(r"[+-]?[0-9]+", echo) else None
        bonus = _BONUS.fullmatch(echo)
        return Amount(expression, at, flat, (int(bonus[1]),) if bonus else ())

    def _extent(self) -> Span:
        """The span of the amount that has just ended. Dice nodes keep no places, so it is found from the tokens."""
        start = len(self.fed) - 1
        while start and self.fed[start].type != "APART" and _continues(self.fed[start - 1], self.fed[start]):
            start -= 1
        return self._span(self.fed[start], self.fed[-1])

    def bonuses(self, tokens: list[Token]) -> Amount:
        values = tuple(self._integer(tokens[0], digits=each) for each in tokens[0].split("/"))
        return Amount(Number(0), self._span(tokens[0]), None, values)

    def entered_hit(self, tokens: list[Token]) -> EnteredHit:
        at, (die, bonus) = self._span(*tokens), re.split("(?=[+-])", tokens[1])
        if not 1 <= int(die) <= 20:
            raise Refusal("The attack die is a d20, so it shows 1 to 20.", at=at, example=at.replaced(f"hit 12{bonus}"))
        return EnteredHit(int(die), self._integer(tokens[1], digits=bonus), at)

    def threat(self, tokens: list[Token]) -> Threat:
        lowest, multiplier = re.search("([0-9]+)-20", tokens[0]), re.search("[x*]([0-9])", tokens[0])
        return Threat(
            int(lowest[1]) if lowest else 20, int(multiplier[1]) if multiplier else None, self._span(tokens[0])
        )

    def keyword(self, tokens: list[Token]) -> Keyword | SheetFlag:
        token, at = tokens[0], self._span(tokens[0])
        return SheetFlag(str(token), True, at) if token.type == "FLAG" else Keyword(token.type, str(token), at)

    def setting(self, tokens: list[Token]) -> Keyword:
        keyword, at = tokens[0], self._span(tokens[0], tokens[-1])
        if not tokens[1:]:
            return Keyword(keyword.type, str(keyword), at)
        return Keyword(keyword.type, str(keyword), at, self._integer(tokens[1]), tokens[1][0] in "+-")

    def stat(self, tokens: list[Token]) -> Stat | SheetFlag | Keyword:
        name, at = str(tokens[0]), self._span(tokens[0], tokens[-1])
        if tokens[0].type == "IMMUNE":
            return SheetFlag(f"immune {tokens[1]}", True, at)
        return self._stat(name, tokens[-1], at) if tokens[1:] else Keyword("STAT", name, at)

    def weaken(self, tokens: list[Token]) -> Keyword:
        ranks, stats = tokens_of(tokens, "COUNT"), tokens_of(tokens, "STAT", "TERM")
        rank = self._integer(ranks[0]) if ranks else None
        return Keyword("WEAKEN", "weaken", self._span(tokens[0], tokens[-1]), rank, subject=name_key("".join(stats)))

    def or_condition(self, children: list[Any]) -> OrCondition:
        keyword, name, *duration = children
        at = self._span(keyword, name)
        if not duration:
            return OrCondition(self._word(name), None, at)
        return OrCondition(self._word(name), duration[0], at.through(duration[0].at))

    def faces_rolled(self, tokens: list[Token]) -> FacesRolled:
        return FacesRolled(self._faces(*tokens), self._span(*tokens))

    def attackers(self, children: list[Any]) -> Attackers:
        return Attackers(children[1], self._span(children[0]).through(children[1][-1].at))

    def word(self, tokens: list[Token]) -> Word:
        return self._word(tokens[0])

    def pause(self, tokens: list[Token]) -> Pause:
        return Pause(self._span(tokens[0]))
