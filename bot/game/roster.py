"""From typed names to characters. A name is never guessed: a doubt becomes a question."""

import re
from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Mapping
from functools import cached_property

from bot.game.creatures import Creatures
from bot.game.draft import Draft
from bot.meaning.weapon_words import weapon_word
from bot.replies.viewer import TABLE, Viewer
from bot.rules.characters import Character
from bot.rules.standing import has_fallen, standing
from grammar.keywords import last_of, spellings
from grammar.near_misses import near_misses
from grammar.phrases import Phrase
from grammar.prose import cited, listed
from grammar.refusal import Choice, Refusal
from grammar.spans import Span
from grammar.syntax import Names
from grammar.text import name_key, quoted, typeable

EVERYONE = ("all", "everyone", "everybody")
_CHOICES = 10
_GROUPS = 12
_NEVER_IN_A_NAME = ("STAT", "OUTCOME", "DC", "VS", "BY", "FROM", "ROLLED", "MANEUVER")
_RANGE = re.compile(r"(.+) #?([0-9]{1,4})(?:-| - | ?to ?| through )#?([0-9]{1,4})")
_ARTICLE = re.compile(r"^(?:the|an?) ")


def _singulars(stem: str) -> tuple[str, ...]:
    return stem, stem.removesuffix("s"), stem.removesuffix("es"), re.sub("ves$", "f", stem), re.sub("men$", "man", stem)


def _has_words(name: str, words: str) -> bool:
    """Nobody types the full stop in Dr. Vex."""
    return f" {words} ".replace(".", "") in f" {name} ".replace(".", "")


class Roster:
    """The characters that the caller knows of."""

    def __init__(self, draft: Draft, viewer: Viewer, creatures: Creatures) -> None:
        self._creatures = creatures
        self._draft = draft
        self._viewer = viewer
        self.named_the_unseen = False  # the line holds a name that the table does not know

    @cached_property
    def _index(self) -> Mapping[str, int]:
        names, cast = self._draft.names, self._draft.characters
        return (
            names if self._viewer.is_gm else {name: key for name, key in names.items() if self._viewer.knows(cast[key])}
        )

    def everyone(self) -> list[Character]:
        return self._viewer.known(self._draft.characters.values())

    def exactly(self, name: str) -> Character | None:
        key = self._index.get(name_key(name))
        return None if key is None else self._draft.characters[key]

    def owned(self) -> list[Character]:
        if self._viewer.user not in self._draft.members:
            return []
        return [each for each in self._draft.characters.values() if each.owner == self._viewer.user]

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
        options = self.owned() or (self.everyone() if self._viewer.is_gm else [])
        choices = [Choice(each.name, with_name(typeable(each.name))) for each in options[:_CHOICES]]
        reason = "You have several characters." if self.owned() else "You have no character here."
        raise Refusal(
            f"{reason} Say which one is meant.",
            at=at,
            choices=choices,
            example="/character add Knight toughness 6 mine",
        )

    def is_whole(self, name: Phrase) -> bool:
        key = name.key
        return key in self._index or key == "me" or bool(self.group(name))

    def candidates(self, name: Phrase, *, summon: bool) -> list[Character]:
        found = self._candidates(name.key, exact=name.quoted, summon=summon)
        if not found and not name.quoted and name.key.startswith("the "):
            return self._candidates(name.key[4:], exact=False, summon=summon)
        return found

    def _candidates(self, key: str, *, exact: bool, summon: bool) -> list[Character]:
        index, cast = self._index, self._draft.characters
        if key in index:
            return [cast[index[key]]]
        found = [] if exact or not key else [cast[each] for each in sorted(self._starting(key))]
        if not found and not exact and any(map(str.isalpha, key)):
            found = [cast[each] for name, each in index.items() if _has_words(name, key)]
        return found or (self._summoned(key) if summon else [])

    def _summoned(self, key: str) -> list[Character]:
        """Under another of its names, the creature may be here already."""
        creature = self._creatures.get(key)
        return [self.exactly(creature.name) or creature] if creature else []

    def _starting(self, key: str) -> Iterator[int]:
        for name, each in self._index.items():
            if name.startswith(key) and not (
                key[-1].isdigit() and name[len(key)].isdigit()
            ):  # Goblin 1 is not Goblin 10
                yield each

    def members(self, stem: str) -> list[Character]:
        for singular in _singulars(stem):
            pattern = re.compile(re.escape(singular) + r"(?: #?\d+)?")
            if keys := sorted(key for name, key in self._index.items() if pattern.fullmatch(name)):
                return [self._draft.characters[key] for key in keys]
        return []

    def group(self, name: Phrase) -> list[Character] | None:
        """Who `all`, `all Goblin`, `goblins` or `Goblin 2-4` stands for; None if the words are not of that kind."""
        key = name.key
        if key in self._index or name.quoted:
            return None
        first, _, rest = key.partition(" ")
        if first not in EVERYONE:
            bare = key.removeprefix("the ")
            if bare.startswith("remaining ") and (members := self._plural(bare.removeprefix("remaining "))):
                return [each for each in members if not has_fallen(self._draft.ruleset, each)]
            return self._range(bare) if key[-1:].isdigit() else self._plural(bare)
        if not rest:
            return self.everyone()
        members = self.members(rest) or self.members(re.sub("^(?:of )?the ", "", rest))
        # In "all Goblin 2 stun" the 2 is a count, because Goblin 2 alone is no group.
        return [] if len(members) == 1 and name.words[-1].is_number else members

    def _plural(self, key: str) -> list[Character] | None:
        """`thugs` is every Thug, unless it starts a name of its own."""
        if not key.endswith(("s", "men")) or any(self._starting(key)):
            return None
        members = self.members(key)
        return members if members[1:] else None

    def _range(self, key: str) -> list[Character] | None:
        found = _RANGE.fullmatch(key)
        if found is None:
            return None
        numbered = {
            int(number[0]): each
            for each in self.members(found[1])
            if (number := re.search("[0-9]+$", name_key(each.name)))
        }
        low, high = int(found[2]), int(found[3])
        if not numbered:
            return None
        return (
            [each for number, each in sorted(numbered.items()) if low <= number <= high]
            if {low, high} <= numbered.keys()
            else []
        )

    def find(self, name: Phrase, *, summon: bool = False) -> Character:
        """With `summon`, the result may be a creature that has not been added yet. Its id is 0."""
        is_me = name.key == "me" and not name.quoted and "me" not in self._index
        found = [self.require_own(name.at.replaced, name.at)] if is_me else self.candidates(name, summon=summon)
        if len(found) == 1:
            self.named_the_unseen |= not TABLE.knows(found[0])
            return found[0]
        if not found:
            raise self.unknown(name, summon=summon)
        labels = [character.name if character.id else f"a new {character.name}" for character in found]
        choices = [_choice(name, label, character.name) for label, character in zip(labels, found, strict=True)]
        if len(self.members(name.key)) > 1:
            choices.insert(0, Choice(f"all {name.text}", name.at.replaced(f"all {name.at.text}")))
        message = f"{cited(name.text)} could be {listed(labels, 'or')}. Which one?"
        raise Refusal(message, at=name.at, choices=choices[: _CHOICES - 1] + choices[_CHOICES - 1 :][-1:])

    def near(self, name: Phrase, *, summon: bool) -> list[str]:
        known, bare = [character.name for character in self.everyone()], _ARTICLE.sub("", name.key)
        close = near_misses(bare, known)
        stems = close or near_misses(bare, (each.rpartition(" ")[0] for each in known))
        close = close or [each for each in known if each.rpartition(" ")[0] in stems]
        if close or not summon:
            return close[:_CHOICES]
        return self._creatures.near(bare)

    def unknown(self, name: Phrase, *, summon: bool) -> Refusal:
        message, bare = f"Nobody here is called {cited(name.text)}.", _ARTICLE.sub("", name.key)
        whole_group = [Choice(f"all {bare}", name.at.replaced(f"all {bare}"))] if len(self.members(bare)) > 1 else []
        if (close := self.near(name, summon=False)) or whole_group:
            choices = whole_group + [_choice(name, each, each) for each in close]
            return Refusal(
                f"{message} Did you mean {listed((each.label for each in choices), 'or')}?",
                at=name.at,
                choices=choices[:_CHOICES],
            )
        if self._creatures.get(name.key):
            return Refusal(f"{message} Add it first.", at=name.at, example=f"/character add {name.at.text}")
        hint, close = self._creatures.hint(bare) if summon else ("", [])
        if hint:
            return Refusal(
                f"{message}{hint} For someone new, give their Toughness after the name.",
                at=name.at,
                example=None if close else f"/bestiary {bare}",
                choices=[_choice(name, each, each) for each in close],
            )
        if size := next((size for size in range(len(name) - 1, 0, -1) if self._opens(name, size)), 0):
            extra = name[size:]
            return Refusal(
                f"{message} If you mean {name[:size].text}, I could not read {cited(extra.text)} after it.",
                at=extra.at,
                example="",
            )
        if name[1:] and name.words[0].key in self._draft.ruleset.rules and self.is_whole(name[1:]):
            setting = f"/condition add {name[1:].at.text}: {name.words[0].key}"
            return Refusal(f"{message} Set the condition first, and it will count.", at=name.at, example=setting)
        if not is_plausible_name(name) or name.text in self._draft.ruleset.rules:
            return Refusal(message, at=name.at, example="/status")
        example = name.at.replaced(f"{name.at.text} toughness 4") if summon and name.at.end == len(name.line) else None
        if example and last_of(name.line, "VS"):
            return Refusal(
                f"{message} To add them now, give their Toughness after the name.", at=name.at, example=example
            )
        return Refusal(f"{message} Add them first.", at=name.at, example=f"/character add {name.at.text} toughness 4")

    def _opens(self, name: Phrase, size: int) -> bool:
        """Whether the first words are somebody, and the rest is something else."""
        return self.is_whole(name[:size]) or (not name.words[size].text.istitle() and self.is_short_name(name[:size]))

    def is_short_name(self, name: Phrase) -> bool:
        """Whether the words are part of exactly one name, as Zel is of Zel the Wizard, and Hex of Madame Hex."""
        found = [each for each in self._index if _has_words(each, name.key)]
        is_marked = name.text[:1].isupper() or any(each.startswith(name.key) for each in found)
        return len(found) == 1 and is_marked and not found[0][-1].isdigit()

    def find_several(self, name: Phrase, *, summon: bool = False, in_fight: bool = False) -> list[Character]:
        """One character, or a group. With `in_fight`, a group leaves out the dead and the offstage."""
        group = self.group(name)
        if group is None:
            return [self.find(name, summon=summon)]
        if not group:
            raise Refusal(f"{cited(name.text)} does not match the characters here.", at=name.at, example="/status")
        if in_fight and not (group := self.present(group)):
            raise Refusal(f"Everyone in {cited(name.text)} is dead or offstage.", at=name.at, example="/status")
        self.named_the_unseen |= len(name) > 1 and not any(map(TABLE.knows, group))
        return group

    def present(self, characters: Iterable[Character]) -> list[Character]:
        ruleset = self._draft.ruleset
        return [each for each in characters if not each.offstage and not standing(ruleset, each).dead]

    def find_list(self, names: Names, *, summon: bool = False, in_fight: bool = False) -> list[Character]:
        self.check_groups(names)
        groups: list[list[Character]] = []
        for name in names:
            # In "Thug 1, 2, 5" the later numbers share the first one's name.
            stem = (
                groups[-1][-1].name.rpartition(" ")[0] if groups and len(name) == 1 and name.words[0].is_number else ""
            )
            sibling = self.exactly(f"{stem} {name.text}") if stem and not self.exactly(name.text) else None
            groups.append([sibling] if sibling else self.find_several(name, summon=summon, in_fight=in_fight))
        named = Counter(group[0].name for group in groups if len(group) == 1)
        if twice := next((name for name, times in named.items() if times > 1), None):
            raise Refusal(f"{twice} is named twice. Name each character once.")
        return list({character.name: character for group in groups for character in group}.values())

    def check_groups(self, names: Iterable[Phrase]) -> None:
        """A group is a pass over the whole campaign, so a line cannot hold hundreds."""
        if sum(name.words[0].key in EVERYONE or bool(_RANGE.fullmatch(name.key)) for name in names) > _GROUPS:
            raise Refusal(f"A line can name at most {_GROUPS} groups.")


def _choice(name: Phrase, label: str, exact: str) -> Choice:
    return Choice(label, name.at.replaced(quoted(exact)))


def is_plausible_name(name: Phrase) -> bool:
    """Whether to suggest adding a character of this name, rather than take it for stray words."""
    is_words = re.fullmatch(r"[^\W\d][\w'’.-]*(?: [^\W\d][\w'’.-]*){0,3}(?: [0-9]{1,3})?", name.text)
    keywords = {key for terminal in _NEVER_IN_A_NAME for key in spellings(terminal)}
    return (
        bool(is_words)
        and name.words[0].key not in EVERYONE
        and not (name.words[0].text.islower() and weapon_word(name.words[0].key))
        and keywords.isdisjoint(word.key for word in name.words if not word.text.istitle())
    )


def numbered_names(draft: Draft, stem: str, count: int) -> list[str]:
    """`Goblin 1` onwards, or the numbers that follow those in use."""
    numbered = re.compile(re.escape(name_key(stem)) + r" ([0-9]+)")
    last = max((int(found[1]) for name in draft.names if (found := numbered.fullmatch(name))), default=0)
    return [f"{stem} {number}" for number in range(last + 1, last + count + 1)]
