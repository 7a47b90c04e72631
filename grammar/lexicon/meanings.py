"""What the lexicon's words do, for help."""

import tomllib
from importlib.resources import files
from typing import NamedTuple


class Meaning(NamedTuple):
    """A row of meanings.toml."""

    does: str
    ranked: str = ""
    example: str = ""
    guide: bool = False
    rule: str = ""
    needs: str = ""


_ROWS = tomllib.loads(files(__package__).joinpath("meanings.toml").read_text("utf-8"))
MEANINGS = {key: Meaning(**row) for keys, row in _ROWS.items() for key in keys.split("|")}


def meaning_of(role: str, key: object) -> Meaning | None:
    return MEANINGS.get(f"{role}:{key}") or MEANINGS.get(role)
