"""Whoever reads a reply, and so what is secret from them. Nothing else decides that."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import field

from bot.replies.text import agreeing, name_list
from bot.rules.characters import Character
from bot.storage.entries import Entry
from grammar.values import immutable

OFFSTAGE = "Something happened offstage"


@immutable
class Viewer:
    user: int | None = None
    is_gm: bool = False
    is_named_gm: bool = False  # an open table makes everyone the GM, but that must not open people's secret rolls
    is_operator: bool = False
    cast: Mapping[int, Character] = field(default_factory=dict, compare=False)  # whom a condition may refer to

    def among(self, cast: Mapping[int, Character]) -> "Viewer":
        return Viewer(self.user, self.is_gm, self.is_named_gm, self.is_operator, cast)

    def public_name(self, key: int) -> str:
        """For one whom a reply only refers to. Even the GM's view of such a reply can be the one that is posted."""
        character = self.cast.get(key)
        return character.name if character and TABLE.knows(character) else "someone"

    def sees(self, character: Character | None) -> bool:
        """Whether they may have its numbers, its dice and its weapons."""
        return self.is_gm or character is None or not character.hidden

    def knows(self, character: Character) -> bool:
        """Whether they may know that it exists."""
        is_theirs = self.user is not None and character.owner == self.user
        return self.is_gm or is_theirs or not (character.hidden and character.offstage)

    def known(self, characters: Iterable[Character]) -> list[Character]:
        return [each for each in characters if self.knows(each)]

    def name(self, character: Character) -> str:
        return character.name if self.knows(character) else "Someone"

    def names(self, characters: Iterable[Character], unknown: str = "someone") -> str:
        """Short enough for a title."""
        return name_list(each.name for each in self.known(characters)) or unknown

    def doing(self, characters: Sequence[Character], verb: str) -> str:
        """The start of a sentence, given a plural verb."""
        return f"{self.names(characters, 'Someone')} {agreeing(verb, len(self.known(characters)))}"

    def opens(self, entry: Entry) -> bool:
        """Whether they may see a log entry's secrets. A GM who came later cannot read a secret roll."""
        readers = entry.account.readers
        if readers is None or self.is_operator:
            return self.is_gm
        return entry.user == self.user or (self.is_named_gm and self.user in readers)

    def summary(self, entry: Entry, cast: Mapping[int, Character]) -> str:
        account = entry.account
        subjects = [cast.get(key) for key in account.subjects]
        if not all(self.knows(each) for each in subjects if each):
            return account.cover or OFFSTAGE
        return account.cover if account.cover and not self.is_gm and not all(subjects) else account.summary

    def working(self, entry: Entry, cast: Mapping[int, Character]) -> str:
        """An entry's numbers, unless they were secret then or belong to someone who is hidden now."""
        account = entry.account
        secret = account.details is not None or not all(TABLE.sees(cast.get(key)) for key in account.subjects)
        return account.working if not secret or self.opens(entry) else ""


TABLE = Viewer()  # everyone in the channel
GM_VIEW = Viewer(is_gm=True)
