"""Builds the parts of an attack."""

import re
from typing import Any

from lark import Token

from grammar import limits
from grammar.dice_builder import DiceBuilder
from grammar.dice_nodes import Expression, check_dice_count
from grammar.nodes import Attacker, AttackLine, Damage, Part, Run, Setting, ToHit, Word
from grammar.refusal import Refusal


class AttackBuilder(DiceBuilder):
    def attack(self, children: list[Any]) -> AttackLine:
        parts, versus, targets, *note = children
        return AttackLine(parts, self._span(versus), targets, self._note(note[0]) if note else "")

    def parts(self, children: list[Any]) -> tuple[Part, ...]:
        return tuple(child for child in children if not isinstance(child, Token))

    def attacker(self, tokens: list[Token]) -> Attacker:
        return Attacker(self._run(tokens[1:]))

    def targets(self, tokens: list[Token]) -> Run:
        return self._run(tokens)

    def damage(self, children: list[Expression]) -> Damage:
        check_dice_count(children[0])
        return Damage(children[0])

    def word(self, tokens: list[Token]) -> Word:
        return self._word(tokens[0])

    def hit(self, tokens: list[Token]) -> ToHit:
        value, at = tokens[1], self._span(*tokens)
        if value.type == "INTEGER":
            number = re.sub("[^0-9]", "", value)
            spaced_sum = self.line[at.end :].lstrip().startswith(("+ ", "- "))
            raise Refusal(
                f"“{at.text}” could be a bonus or a roll. Write hit +{number} for a bonus, "
                "or hit 12+5 for a die that shows 12 with a bonus of 5.",
                at=at,
                example=None if spaced_sum else at.replaced(f"hit +{number}"),
            )
        die, bonus = re.split("(?=[+-])", value)
        face = int(die) if value.type == "ENTERED_HIT" else None
        if face is not None and not 1 <= face <= 20:
            raise Refusal("The attack die is a d20, so it shows 1 to 20.", at=at, example=at.replaced(f"hit 12{bonus}"))
        return ToHit(self._integer(value, limits.STAT, "An attack bonus", bonus), face, at)

    def save(self, tokens: list[Token]) -> Setting:
        at = self._span(*tokens)
        if tokens[1][0] not in "+-":
            message = (
                f"“{at.text}” could be a modifier or a roll. Write save +2 for a modifier, or rolled 12 for a die."
            )
            raise Refusal(message, at=at)
        return Setting("save", self._integer(tokens[1], limits.STAT, "A modifier"), at)

    def amount(self, tokens: list[Token]) -> Setting:
        return Setting(str(tokens[0]), self._integer(tokens[1], limits.NUMBER, "A number"), self._span(*tokens))

    def switch(self, tokens: list[Token]) -> Setting:
        key = "crit" if tokens[0].startswith("crit") else tokens[0].replace("-", "")
        return Setting(key, 1, self._span(tokens[0]))
