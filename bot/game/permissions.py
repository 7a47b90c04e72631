"""Who may do what. With no GM, anyone may do anything."""

from collections.abc import Iterable

from bot.game.draft import Draft
from bot.game.request import Caller
from bot.replies.viewer import Viewer
from bot.rules.characters import Character
from bot.rules.state import CampaignSettings
from grammar.refusal import Refusal


class Permissions:
    def __init__(self, caller: Caller, draft: Draft) -> None:
        self._caller = caller
        self._draft = draft

    def may_run(self, charter: CampaignSettings) -> bool:
        return self._caller.is_operator or not charter.gms or self._caller.id in charter.gms

    @property
    def is_gm(self) -> bool:
        return self.may_run(self._draft.charter)

    @property
    def is_named_gm(self) -> bool:
        return self._caller.is_operator or self._caller.id in self._draft.charter.gms

    @property
    def viewer(self) -> Viewer:
        return Viewer(self._caller.id, self.is_gm, self.is_named_gm, self._caller.is_operator, self._draft.characters)

    def controls(self, character: Character) -> bool:
        return character.owner == self._caller.id or self.is_gm

    def require_gm(self, to: str) -> None:
        if not self.is_gm:
            raise Refusal(f"Only the GM can {to}.", example="")

    def require_control(self, characters: Iterable[Character], to: str) -> None:
        for character in characters:
            if not self.controls(character):
                raise Refusal(
                    f"{self.viewer.name(character)} is not yours, so only its owner or the GM can {to}.", example=""
                )

    def require_sight(self, characters: Iterable[Character]) -> None:
        for character in characters:
            if not self.viewer.sees(character):
                raise Refusal(f"{character.name} is hidden, so only the GM can use its numbers.", example="")
