"""From typed names to characters. A name is never guessed: a doubt becomes a question."""

import re
import unicodedata
from collections import Counter
from collections.abc import Callable, Iterable
from itertools import chain, pairwise

from bot import bestiary
from bot.game.creatures import Creatures
from bot.game.draft import Draft
from bot.replies.viewer import TABLE, Viewer
from bot.rules import limits
from bot.rules.active_conditions import active_conditions, has_fallen
from bot.rules.characters import Character
from grammar.names import EVERYONE
from grammar.near_misses import near_misses
from grammar.prose import cited, listed
from grammar.refusal import Choice, Refusal, mend
from grammar.spans import Span
from grammar.syntax import Name, Names
from grammar.text import name_key, quoted, singulars, typeable

PARTY = ("party", "heroes", "pcs", "players", "whole party")
_GROUPS = 12
_SHORTEST_STEM = 3
_RANGE = re.compile(r"#?([0-9]{1,4})(?:(?:-| - | ?to ?| through )#?([0-9]{1,4}))?")  # or one number
_LISTED = re.compile(rf"(?P<stem>.+?) (?P<numbers>{_RANGE.pattern}(?:(?:, ?|,? and | ?& ?|[+/]){_RANGE.pattern})*)")
_EXCEPT = re.compile(r"((?:all|everyone|everybody)\b.*?) (?:except(?: for)?|but) (.+)")
_OF_THE = re.compile("^(?:of )?the ")
_NUMBER = re.compile(r"(?: #?\d+)?$")
ARTICLE = re.compile(r"^(?:the|an?) ")


def _plain(key: str) -> str:
    """Nobody types the full stop in Dr. Vex, and a phone may have no key for Š."""
    if not key.isascii():
        key = "".join(each for each in unicodedata.normalize("NFD", key) if not "\u0300" <= each <= "\u036f")
    return key.replace(".", "")


def _has_words(name: str, words: str) -> bool:
    return f" {words} " in f" {name} "


class Roster:
    """The characters that the caller knows of."""

    def __init__(self, draft: Draft, viewer: Viewer, creatures: Creatures) -> None:
        self._creatures = creatures
        self._draft = draft
        self.viewer = viewer
        names, cast = draft.names, draft.characters
        # By their names' keys.
        self.index = names if viewer.is_gm else {name: key for name, key in names.items() if viewer.knows(cast[key])}
        self._all_names = ""
        self._members: dict[str, list[int]] = {}
        self.named_the_unseen = False  # the line holds a name that the table does not know

    def holds(self, key: str) -> bool:
        """Whether it is any part of any name."""
        self._all_names = self._all_names or _plain("\n".join(self.index))
        return _plain(key) in self._all_names

    def everyone(self) -> list[Character]:
        return self.viewer.known(self._draft.characters.values())

    def exactly(self, name: str) -> Character | None:
        key = self.index.get(name_key(name))
        return None if key is None else self._draft.characters[key]

    def owned(self) -> list[Character]:
        if self.viewer.user not in self._draft.members:
            return []
        return [each for each in self._draft.characters.values() if each.owner == self.viewer.user]

    def own(self) -> Character | None:
        """The caller's only character, or else theirs whose turn it is."""
        owned, fight = self.owned(), self._draft.encounter
        if owned[1:]:
            owned = [each for each in owned if fight and each.id in fight.acting]
        return owned[0] if len(owned) == 1 else None

    def require_own(self, with_name: Callable[[str], str], at: Span | None = None) -> Character:
        """`with_name` gives the line as it would be if it named a character."""
        if character := self.own():
            return character
        options = self.owned() or (self.everyone() if self.viewer.is_gm else [])
        choices = [Choice(each.name, with_name(typeable(each.name))) for each in options[: limits.CHOICES]]
        reason = "You have several characters." if self.owned() else "You have no character here."
        example = "/character add Knight toughness 6 mine"
        raise Refusal(f"{reason} Say which one is meant.", at=at, choices=choices, example=example)

    def partly(self, key: str) -> list[Character]:
        """Those whose names it starts, or is a later word of. Accents count only if they tell two names apart."""
        if not self.holds(key):
            return self.partly(key[4:]) if key.startswith("the ") else self._short_with_number(key)
        key, cast = _plain(key), self._draft.characters
        names = sorted(zip(self._all_names.split("\n"), self.index.values(), strict=False), key=lambda each: each[1])
        if key in ("the", "of") or (key.isascii() and not any(map(str.isalpha, key))):
            return []
        same = [cast[each] for name, each in names if name == key]
        found = same or [
            cast[each]
            for name, each in names
            if key in name
            # Goblin 1 is not Goblin 10.
            and (_has_words(name, key) or (name.startswith(key) and not (key[-1] + name[len(key)]).isdigit()))
        ]
        return found or (self.partly(key[4:]) if key.startswith("the ") else [])

    def _short_with_number(self, key: str) -> list[Character]:
        """`orc2` is Orc 2, and `croc 1` is Crocodile 1."""
        stem = key.rstrip("0123456789")
        number, stem = key[len(stem) :], stem.rstrip(" #")
        if not number or len(stem) < _SHORTEST_STEM:
            return []
        # Where there are Orcs, an Orc 1 who is missing is not Orc Archer 1.
        group = self.members(stem) if self._numbered(stem) else self.partly(stem)
        return [each for each in group if each.name.endswith(f" {number}")]

    def with_word(self, key: str) -> list[Character]:
        found = [each for each in self.partly(key) if _has_words(_plain(name_key(each.name)), _plain(key))]
        return found or self._short_with_number(key)

    def candidates(self, name: Name, *, from_bestiary: bool) -> list[Character]:
        """The campaign comes first, then the library, and then the bestiary. But Orc may not mean Orc Chief."""
        key = name.key
        if key in self.index:
            return [self._draft.characters[self.index[key]]]
        found = [] if name.quoted else self.partly(key)
        is_same = len(found) == 1 and _plain(name_key(found[0].name)) == _plain(key)
        if not from_bestiary or is_same or (found and not (bestiary.listing(key) and self.with_word(key))):
            return found
        creature = self._creatures.get(key) or (None if name.quoted else self._creatures.get(ARTICLE.sub("", key)))
        # Under another of its names, the creature may be here already.
        creature = creature and (self.exactly(creature.name) or creature)
        return found + ([creature] if creature and creature not in found else [])

    def members(self, stem: str) -> list[Character]:
        if stem not in self._members:  # one line asks when it is read, and twice more when it is bound
            self._members[stem] = next(filter(None, map(self._numbered, singulars(stem))), [])
        return [self._draft.characters[key] for key in self._members[stem]]

    def _numbered(self, stem: str) -> list[int]:
        return sorted(
            [key for name, key in self.index.items() if name.startswith(stem) and _NUMBER.match(name, len(stem))]
        )

    def group(self, name: Name) -> list[Character] | None:
        """Who `all`, `party`, `all Goblin`, `goblins` or `Goblin 2-4` stands for; None if it is not of that kind."""
        key = name.key
        return None if key in self.index or name.quoted else self._group(key)

    def _group(self, key: str) -> list[Character] | None:
        if found := _EXCEPT.fullmatch(key):
            return self._except(*found.groups())
        first, _, rest = key.partition(" ")
        if first in EVERYONE and not rest:
            return self.everyone()
        bare = _OF_THE.sub("", rest) if first in EVERYONE else key.removeprefix("the ")
        if bare in PARTY and bare not in self.index and not self.members(bare)[1:]:
            return [each for each in self.everyone() if each.owner is not None]
        if first in EVERYONE:
            members = self.members(rest) or self.members(bare)
            # In "all Goblin 2 stun" the 2 is a count, because Goblin 2 alone is no group.
            return [] if len(members) == 1 and rest.rpartition(" ")[2].lstrip("#").isdigit() else members
        if first == "both":
            return members if len(members := self.members(_OF_THE.sub("", rest))) == 2 else None
        if bare.startswith("remaining ") and (members := self._plural(bare.removeprefix("remaining ")) or []):
            return [each for each in members if not has_fallen(self._draft.ruleset, each)]
        return self._by_number(bare) if key[-1:].isdigit() else self._plural(bare)

    def _except(self, whole: str, listing: str) -> list[Character] | None:
        """None unless each of those who are left out is surely one of the group."""
        group, names = self.group(Name(whole)), map(Name, re.split(",? and |, ", listing))
        spared = [self.candidates(name, from_bestiary=False) for name in names]
        if not group or not all(len(each) == 1 and each[0] in group for each in spared):
            return None
        return [each for each in group if [each] not in spared]

    def _plural(self, key: str) -> list[Character] | None:
        """`thugs` is every Thug, unless it starts a name of its own."""
        members = self.members(key) if key.endswith(("s", "men")) else []
        return members if members[1:] and not any(name.startswith(key) for name in self.index) else None

    def _by_number(self, key: str) -> list[Character] | None:
        """As in `Goblin 2-4` and `goblins 1 and 3`. Each number that is typed must be someone's."""
        found = _LISTED.fullmatch(key)
        ranges = _RANGE.findall(found["numbers"]) if found else []
        # After a whole name, as in "Goblin 1 and 3", the second number may be something else.
        if not (found and (ranges[0][1] or (ranges[1:] and found["stem"].endswith(("s", "men"))))):
            return None
        numbered = {
            int(number[0]): each
            for each in self.members(found["stem"])
            if (number := re.search("[0-9]+$", name_key(each.name)))
        }
        ends = [(int(low), int(high or low)) for low, high in ranges]
        wanted = [each for number, each in sorted(numbered.items()) if any(low <= number <= high for low, high in ends)]
        return None if not numbered else wanted if {*chain(*ends)} <= numbered.keys() else []

    def find(self, name: Name, *, from_bestiary: bool = False) -> Character:
        """A creature from the bestiary or the library, which has not been added yet, has the id 0."""
        is_me = name.key == "me" and not name.quoted and "me" not in self.index
        found = (
            [self.require_own(name.at.replaced, name.at)]
            if is_me
            else self.candidates(name, from_bestiary=from_bestiary)
        )
        if len(found) == 1:
            self.named_the_unseen |= not TABLE.knows(found[0])
            return found[0]
        if not found:
            raise self.unknown(name, from_bestiary=from_bestiary)
        labels = [character.name if character.id else f"a new {character.name}" for character in found]
        choices = [mend(name.at, quoted(each.name), label) for label, each in zip(labels, found, strict=True)]
        if len(self.members(name.key)) > 1:
            choices.insert(0, mend(name.at, f"all {name.at.text}"))
        message = f"{cited(name.text)} could be {listed(labels, 'or')}. Which one?"
        raise Refusal(message, at=name.at, choices=choices[: limits.CHOICES - 1] + choices[limits.CHOICES - 1 :][-1:])

    def near(self, name: Name, *, from_bestiary: bool) -> list[str]:
        known, bare = [character.name for character in self.everyone()], ARTICLE.sub("", name.key)
        close = near_misses(bare, known)
        stems = close or near_misses(bare, (each.rpartition(" ")[0] for each in known))
        close = close or [each for each in known if each.rpartition(" ")[0] in stems]
        return close[: limits.CHOICES] if close or not from_bestiary else self._creatures.near(bare)

    def unknown(self, name: Name, *, from_bestiary: bool) -> Refusal:
        message, bare, at = f"Nobody here is called {cited(name.text)}.", ARTICLE.sub("", name.key), name.at
        if self.exactly(name.text):
            return Refusal(f"I could not read the line from {cited(name.text)} on. Name each character once.", at=at)
        choices = [mend(at, f"all {bare}")] if len(self.members(bare)) > 1 else []
        choices += [mend(at, typeable(each), each) for each in self.near(name, from_bestiary=False)]
        if choices:
            meant = listed((each.label for each in choices), "or")
            return Refusal(f"{message} Did you mean {meant}?", at=at, choices=choices[: limits.CHOICES])
        if self._creatures.get(name.key):
            return Refusal(f"{message} Add it first.", at=at, choices=[Choice("Add it", f"/character add {at.text}")])
        first, _, rest = name.text.partition(" ")
        if rest and self.candidates(Name(first), from_bestiary=False):
            return Refusal(
                f"{message} If you mean {first}, I could not read {cited(rest)} after it.", at=at, example=""
            )
        if name_key(first) in self._draft.ruleset.rules and self.exactly(rest):
            setting = Choice("Set it", f"/condition add {rest}: {name_key(first)}")
            return Refusal(f"{message} Set the condition first, and it will count.", at=at, choices=[setting])
        if not from_bestiary:
            return Refusal(f"{message} /character add adds someone, and /status lists who is here.", at=at, example="")
        hint, close = self._creatures.hint(bare)
        message += f"{hint} For someone new, give their Toughness after the name, as in toughness 4."
        return Refusal(message, at=at, example="", choices=[mend(at, typeable(each), each) for each in close])

    def find_several(self, name: Name, *, from_bestiary: bool = False, in_fight: bool = False) -> list[Character]:
        """One character, or a group. With `in_fight`, a group leaves out the dead and the offstage."""
        group = self.group(name)
        if group is None:
            return [self.find(name, from_bestiary=from_bestiary)]
        if not group and name.key.endswith(PARTY):
            raise self._no_party(name)
        if not group:
            raise Refusal(f"{cited(name.text)} does not match the characters here.", at=name.at, example="/status")
        if in_fight and not (group := self.present(group)):
            raise Refusal(f"Everyone in {cited(name.text)} is dead or offstage.", at=name.at, example="/status")
        self.named_the_unseen |= " " in name.key and not any(map(TABLE.knows, group))
        return group

    def _no_party(self, name: Name) -> Refusal:
        """Those with hero points or Conviction are only offered, because a villain can have them too."""
        rule, known = self._draft.ruleset.rerolls, filter(TABLE.sees, self.everyone())
        heroes = [each.name for each in known if rule and rule.stat in each.sheet.stats]
        choices = [mend(name.at, ", ".join(map(typeable, heroes)), listed(heroes))] if heroes else []
        message = "Nobody has an owner yet, so there is no party. Name them, or give each mine or owner @player."
        return Refusal(message, at=name.at, example="/character edit Knight mine", choices=choices)

    def present(self, characters: Iterable[Character]) -> list[Character]:
        ruleset = self._draft.ruleset
        return [each for each in characters if not each.offstage and not active_conditions(ruleset, each).dead]

    def find_list(self, names: Names, *, from_bestiary: bool = False, in_fight: bool = False) -> list[Character]:
        if len(names) == 1:
            return self.find_several(names[0], from_bestiary=from_bestiary, in_fight=in_fight)
        self.check_groups(names)
        for name, following in pairwise(names):
            if _EXCEPT.fullmatch(name.key) and self.group(name):
                message = (
                    f"Is {cited(following.text)} left out too? Give each that is by its whole name, with no quotes."
                )
                raise Refusal(message, at=following.at, example="")
        groups = [self.find_several(name, from_bestiary=from_bestiary, in_fight=in_fight) for name in names]
        named = Counter(group[0].name for group in groups if len(group) == 1)
        if twice := next((name for name, times in named.items() if times > 1), None):
            raise Refusal(f"{twice} is named twice. Name each character once.")
        return list({character.name: character for group in groups for character in group}.values())

    def check_groups(self, names: Iterable[Name]) -> None:
        """A group is a pass over the whole campaign, so a line cannot hold hundreds."""
        if sum(name.key.partition(" ")[0] in EVERYONE or bool(_RANGE.fullmatch(name.key)) for name in names) > _GROUPS:
            raise Refusal(f"A line can name at most {_GROUPS} groups.")


def name_of(character: Character, *, exactly: bool = False) -> Name:
    """As a printed line gives it, in quotes if it needs them."""
    return Name(character.name, exactly or typeable(character.name) != character.name)


def numbered_names(draft: Draft, stem: str, count: int) -> list[str]:
    """`Goblin 1` onwards, or the numbers that follow those in use."""
    numbered = re.compile(re.escape(name_key(stem)) + r" ([0-9]+)")
    last = max((int(found[1]) for name in draft.names if (found := numbered.fullmatch(name))), default=0)
    return [f"{stem} {number}" for number in range(last + 1, last + count + 1)]
