"""The kinds of value in a rule file, and the bounds that keep every command quick. docs/rule-files.md lists them."""

from typing import Annotated

from pydantic import ConfigDict, Field

from bot.rules import limits

FILE_BYTES = 256 * 1024
DATA_BYTES = 96 * 1024  # as JSON, with what it extends
BANDS = 8
LEVELS = 20
CONDITIONS = 200
TRAITS = 120  # and as many maneuvers, and as many effects
SPELLS = 200
SCALE = 400  # percent
OPTIONS = 12
NUMBER = 100
WORD = 24  # characters of a name
SENTENCE = 300

Number = Annotated[int, Field(ge=-NUMBER, le=NUMBER)]
Amount = Annotated[int, Field(ge=0, le=NUMBER)]
Count = Annotated[int, Field(ge=1, le=NUMBER)]
Penalty = Annotated[int, Field(ge=-NUMBER, le=0)]
Percent = Annotated[int, Field(ge=0, le=99)]
Scale = Annotated[int, Field(ge=0, le=SCALE)]
Rounds = Annotated[int, Field(ge=0, le=limits.ROUNDS)]
Minutes = Annotated[int, Field(ge=1, le=365 * 1440)]
Boxes = Annotated[int, Field(ge=1, le=limits.BOXES)]
Label = Annotated[str, Field(min_length=1, max_length=WORD)]
Sentence = Annotated[str, Field(max_length=SENTENCE)]
Names = Annotated[tuple[str, ...], Field(max_length=LEVELS)]
SomeNames = Annotated[Names, Field(min_length=1)]
When = Annotated[Names, "it counts only if all of these tags hold"]
Unless = Annotated[Names, "it does not count if any of these tags holds"]


class Strict:
    __pydantic_config__ = ConfigDict(extra="forbid")
