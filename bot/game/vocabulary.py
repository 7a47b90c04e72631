"""What a campaign adds to the language: its characters, and their weapons and stats."""

import re
from collections.abc import Iterable, Sequence
from functools import cached_property
from typing import Literal

from bot import bestiary
from bot.formats.weapon_lines import ALWAYS_KEPT
from bot.game.context import Context
from bot.game.names import ARTICLE, PARTY
from bot.rules.attacks import Attack, Routine
from bot.rules.characters import Character
from bot.rulesets.vocabulary import lexicon_of
from grammar.lexicon import KNOWN_STATS
from grammar.names import EVERYONE
from grammar.refusal import Refusal
from grammar.scanner import Table
from grammar.syntax import Name
from grammar.text import name_key

_OPENS_A_GROUP = frozenset([*EVERYONE, "the", "a", "an", "both", "remaining", "whole", "party", "me"])
_IN_A_GROUP = ("s", "men", "to", "through", " and", *",&-#0123456789")  # as in "goblins 2 to 4"
_MAY_BE_A_GROUP = re.compile(r"(?:all|everyone|everybody)\b.*|.*(?:s|men|party|(?:[-,&+/]|to|through|and) ?#?[0-9]+)")


class CampaignTable(Table):
    """With `from_bestiary`, a name may be a creature that can be brought in."""

    def __init__(self, context: Context, *, from_bestiary: bool) -> None:
        request = context.request
        keeps_all = request.command == "weapon add" or (request.command == "odds" and "compare" in request.text.lower())
        super().__init__(lexicon_of(context.ruleset, ALWAYS_KEPT if keeps_all else ()))
        self._context, self._roster, self._from_bestiary = context, context.names, from_bestiary
        self._armed: list[Character] = []  # whose weapons the line could mean
        self._is_question = request.command in ("odds", "simulate")

    def is_here(self, key: str) -> bool:
        return key in self._roster.index

    def is_group(self, key: str) -> bool:
        if not _MAY_BE_A_GROUP.fullmatch(key):
            return key == "me"
        group = self._roster.group(Name(key))
        # One that is empty is refused by name, unless the words may be a group and then something else.
        is_whole = key in EVERYONE or key.endswith(PARTY) or key.partition(" ")[0] not in EVERYONE
        return group is not None and (bool(group) or is_whole)

    def starting(self, key: str) -> list[str]:
        return [each.name for each in self._roster.partly(key)]

    def may_open_a_name(self, key: str) -> bool:
        if key in self._roster.index or key.partition(" ")[0] in _OPENS_A_GROUP:
            return True
        may_be_a_group = key.endswith(_IN_A_GROUP) and not key.endswith(" vs")
        return may_be_a_group or self._roster.holds(key) or bestiary.opens_a_name(key)

    def mention(self, name: Name) -> Literal["sure", "maybe", None]:
        key = name.key
        if self.is_here(key) or self.is_group(key):
            return "sure"
        found = self._roster.with_word(key)
        is_short_name = len(found) == 1 and name_key(found[0].name).startswith(key) and not found[0].name[-1].isdigit()
        return None if not found else "sure" if is_short_name or name.text[0].isupper() else "maybe"

    def is_creature(self, key: str, *, library: bool) -> bool:
        if not self._from_bestiary:
            return False
        forms = {key, ARTICLE.sub("", key)} if " " in key else (key,)
        return any(map(bestiary.listing, forms)) or (library and any(map(self._context.creatures.library.get, forms)))

    def weapons(self, attackers: Sequence[Name], targets: Sequence[Name]) -> tuple[str, ...]:
        context, roster, sees = self._context, self._roster, self._roster.viewer.sees
        holders = [each for name in attackers for each in self._meant(name)]
        if holders and not any(map(sees, holders)) and "sure" in map(self.mention, attackers):
            # Any other answer would tell which weapons a hidden character has.
            context.permissions.require_control(holders, "attack with it")
            context.permissions.require_sight(holders)
        if not attackers:
            struck = [
                each for name in targets if (each := roster.own() if name.key == "me" else roster.exactly(name.text))
            ]
            own, keys = usual_attacker(context, struck, is_question=self._is_question), [each.id for each in struck]
            others = (each for key, each in context.draft.characters.items() if key not in keys)
            holders = [own] if own else possible_holders(context, others, is_question=self._is_question)
        self._armed += (seen := holders if roster.viewer.is_gm else [*filter(sees, holders)])
        saved: dict[str, Attack | Routine] = {}
        for each in seen:
            saved |= each.sheet.by_key
        return tuple([each.name for each in saved.values()])

    def usual_count(self, weapon: str) -> int:
        steps = (step for each in self._armed for routine in each.sheet.routines for step in routine.steps)
        return max((step.count for step in steps if name_key(step.weapon) == name_key(weapon)), default=1)

    def _meant(self, name: Name) -> list[Character]:
        roster = self._roster
        if name.key == "me" and not self.is_here("me"):
            return roster.owned()
        return roster.group(name) or roster.candidates(name, from_bestiary=self._from_bestiary)

    @cached_property
    def _stats(self) -> tuple[str, ...]:
        seen = filter(self._context.viewer.sees, self._context.draft.characters.values())
        return tuple({stat: None for each in seen for stat in each.sheet.stats if stat not in KNOWN_STATS})

    def stats(self) -> tuple[str, ...]:
        return self._stats

    @cached_property
    def _bypasses(self) -> set[str]:
        sheets = (each.sheet for each in self._context.draft.characters.values())
        return {word for sheet in sheets for word in f"{sheet.bypass} {sheet.unhealed}".split()}

    def is_bypass(self, key: str) -> bool:
        return key in self._bypasses

    def unknown(self, name: Name) -> Refusal:
        return self._roster.unknown(name, from_bestiary=self._from_bestiary)

    def resembles(self, name: Name) -> bool:
        return bool(self._roster.near(name, from_bestiary=self._from_bestiary))


def usual_attacker(context: Context, targets: Sequence[Character], *, is_question: bool) -> Character | None:
    own = context.names.own()
    # Damage to one's own character is a trap or a fall, and not that character's action.
    if own is None or any(own.id == target.id for target in targets) or (is_question and not context.viewer.sees(own)):
        return None
    return own


def possible_holders(context: Context, among: Iterable[Character], *, is_question: bool) -> list[Character]:
    """Whose saved weapons a line that names no attacker could mean."""
    armed, permissions = [each for each in among if each.sheet.weapons], context.permissions
    return (
        armed if permissions.is_gm else [*filter(context.viewer.sees if is_question else permissions.controls, armed)]
    )
