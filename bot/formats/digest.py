"""What was read from a builder's file, in a form that can wait for a question's answer in the file's place.

The file itself may hold a player's name, notes and portraits, and none of those is ever stored.
"""

from typing import Any

from pydantic import BaseModel, Field

from bot.formats import campaign_file, games
from bot.formats.file_models import validated
from bot.formats.imported import Archive, Imported
from bot.rules.characters import Character
from bot.rules.state import CampaignSettings

_GAMES = {each.title: each for each in vars(games).values() if isinstance(each, games.Game)}


class _Digest(BaseModel):
    digest_of: str = Field(pattern=r"^[A-Za-z' -]{1,40}$")
    sheets: str  # as a campaign file
    left_out: list[str]
    remarks: list[str]
    games: list[str]


def write(imported: Imported) -> bytes:
    sheets = campaign_file.write(Archive(CampaignSettings(), None, imported.characters, ())).decode()
    titles = [game.title for game in imported.games]
    digest = _Digest(
        digest_of=imported.kind, sheets=sheets, left_out=imported.left_out, remarks=imported.remarks, games=titles
    )
    return digest.model_dump_json().encode()


def read(document: dict[str, Any]) -> Imported:
    digest = validated(_Digest, document)
    cast = tuple(Character(0, each.name, each.sheet) for each in campaign_file.read(digest.sheets).characters)
    written_for = tuple(_GAMES[title] for title in digest.games if title in _GAMES)
    return Imported(digest.digest_of, cast, digest.left_out, digest.remarks, games=written_for)
