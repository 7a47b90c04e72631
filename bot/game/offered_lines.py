"""What a refused line may have been meant as, by the rows of offered_lines.toml. Each is only ever a choice."""

import re
import tomllib
from functools import cache, partial
from importlib.resources import files
from typing import NamedTuple

from bot.game.request import Request
from bot.rules.ruleset import Ruleset
from grammar.refusal import Choice, Refusal

_LONGEST = 1_000  # characters, since some patterns take the square of that
_LONGEST_WHOLE = 300  # for a row that matches the whole line, which may take the cube
_DAMAGE_IMMUNITY = 5  # ranks. With fewer, cold and heat are only the weather


class _Row(NamedTuple):
    on: re.Pattern[str]
    find: re.Pattern[str]
    put: str | dict[str, str]
    any_system: bool
    last_resort: bool


@cache
def _rows() -> list[_Row]:
    data = tomllib.loads(files("bot.game").joinpath("offered_lines.toml").read_text("utf-8"))

    def compiled(pattern: str) -> re.Pattern[str]:
        return re.compile(re.sub(r"<(\w+)>", lambda name: f"(?:{data['terms'][name[1]]})", pattern), re.IGNORECASE)

    return [
        _Row(compiled(row.get("on", "")), compiled(row["find"]), row["put"], "any" in row, "last" in row)
        for row in data["rows"]
    ]


def offered_lines(ruleset: Ruleset, request: Request, refusal: Refusal) -> list[Choice]:
    line = mended = f"{request.command or '?'} {request.text.removeprefix('/')}".strip()
    is_understood = refusal.choices or (request.command and refusal.at is None and request.command != "character")
    choices = list[Choice]()
    for row in _rows() if len(line) <= _LONGEST else ():
        if not row.on.match(line) or (ruleset.typed_damage and not row.any_system):
            continue
        if isinstance(row.put, str):
            mended = row.find.sub(partial(_replacement, ruleset, row.put), mended)
        elif (
            len(line) <= _LONGEST_WHOLE
            and not (row.last_resort and (is_understood or choices))
            and (found := row.find.fullmatch(line))
        ):
            choices += [Choice(label, "/" + " ".join(found.expand(put).split())) for label, put in row.put.items()]
    tidy = re.sub(r"(?:[,;] *)+(?=[,;)]|$)", "", " ".join(mended.split()))
    return [Choice("Like this", f"/{tidy}")] * (mended != line) + choices


def _replacement(ruleset: Ruleset, put: str, found: re.Match[str]) -> str:
    before = found.string[: found.start()]
    if len(re.findall('["“”]', before)) % 2 or " # " in before:
        return found[0]
    return _immunities(ruleset, int(found[1]), found[2]) if put == "IMMUNITIES" else found.expand(put)


def _immunities(ruleset: Ruleset, rank: int, listing: str) -> str:
    """Those that the rules play become flags, and any other is only shown."""
    entries, words = re.split(" *[,;] *", listing.lower().strip()), []
    for entry in entries:
        word = re.sub(" (?:effects?|damage|attacks|descriptors?)$", "", entry)
        flag = ruleset.trait_key(f"immune {word}") or f"immune {word}"
        is_weather = entry in ("cold", "heat", "radiation") and rank < _DAMAGE_IMMUNITY * len(entries)
        is_played = not is_weather and (flag in ruleset.traits or ruleset.protection_in(flag))
        words.append(flag if is_played else f'"immunity" {rank}')
    return ", ".join(dict.fromkeys(words))
