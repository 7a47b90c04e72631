"""The kinds of value in a rule file, with their bounds."""

from typing import Annotated

from pydantic import ConfigDict, Field

from bot.rules import limits, ruleset_limits

Number = Annotated[int, Field(ge=-ruleset_limits.NUMBER, le=ruleset_limits.NUMBER)]
Amount = Annotated[int, Field(ge=0, le=ruleset_limits.NUMBER)]
Count = Annotated[int, Field(ge=1, le=ruleset_limits.NUMBER)]
Penalty = Annotated[int, Field(ge=-ruleset_limits.NUMBER, le=0)]
Percent = Annotated[int, Field(ge=0, le=99)]
Scale = Annotated[int, Field(ge=0, le=ruleset_limits.SCALE)]
Rounds = Annotated[int, Field(ge=0, le=limits.ROUNDS)]
Minutes = Annotated[int, Field(ge=1, le=365 * 1440)]
Boxes = Annotated[int, Field(ge=1, le=limits.BOXES)]
Label = Annotated[str, Field(min_length=1, max_length=ruleset_limits.WORD)]
Sentence = Annotated[str, Field(max_length=ruleset_limits.SENTENCE)]
Names = Annotated[tuple[str, ...], Field(max_length=ruleset_limits.LEVELS)]
SomeNames = Annotated[Names, Field(min_length=1)]
When = Annotated[Names, "it counts only if all of these tags hold"]
Unless = Annotated[Names, "it does not count if any of these tags holds"]


class Strict:
    __pydantic_config__ = ConfigDict(extra="forbid")
