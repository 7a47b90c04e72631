"""What every version of the campaign file shares: strict JSON, clean text, and errors that name the place."""

import json
import re
from typing import Annotated, Any, Literal, TypeVar

from pydantic import AfterValidator, BaseModel, Field, ValidationError

from bot.rules import limits
from bot.rules.characters import TurnPlace
from bot.rules.naming import checked_name
from bot.rules.state import Stage, Waiting
from bot.rulesets import SYSTEMS
from grammar.prose import cited
from grammar.refusal import Refusal
from grammar.text import UNPRINTABLE, tidy

M = TypeVar("M", bound=BaseModel)


def _name(text: str) -> str:
    try:
        return checked_name(text)
    except Refusal as refusal:
        raise ValueError(refusal.message) from None


def _user(text: str) -> str:
    if not re.fullmatch("[0-9]{1,19}", text) or int(text) >= 2**63:
        raise ValueError("It must be a Discord user's id")
    return text


def _system(name: str) -> str:
    if name not in SYSTEMS:
        raise ValueError("There is no such system")
    return name


FileName = Annotated[str, AfterValidator(_name)]
FileUser = Annotated[str, AfterValidator(_user)]  # text, because an id is too large for JavaScript's numbers
FileSystem = Annotated[str, AfterValidator(_system)]
FileCount = Annotated[int, Field(ge=0, le=10**9)]


class FileSeat(BaseModel):
    character: str
    score: int
    bonus: int
    joined: FileCount
    waiting: Waiting = ""
    trigger: Annotated[str, Field(max_length=limits.TRIGGER)] = ""
    stage: Stage | None = None
    overtaken: bool = False


class FileInitiative(BaseModel):
    round: Annotated[int, Field(ge=1, le=10**9)]
    turn: str
    order: list[FileSeat]
    reached: TurnPlace | None = None


class FileMacro(BaseModel):
    user: FileUser
    name: FileName
    roll: str


class FileCampaign(BaseModel):
    format: Literal["toughness-campaign"]
    version: int
    name: FileName
    system: str
    options: dict[str, str]
    initiative: FileInitiative | None = None
    macros: Annotated[list[FileMacro], Field(max_length=limits.CAMPAIGN_MACROS)] = []


def parsed_json(text: str) -> Any:
    """Every piece of text in it is cleaned as a typed line is."""
    try:
        return json.loads(text, object_pairs_hook=_cleaned_object)
    except RecursionError:
        raise Refusal("That JSON is nested too deeply to be a campaign file.") from None
    except json.JSONDecodeError as error:
        if text.startswith(("//", "/*"), error.pos):
            raise Refusal(f"JSON allows no comments. Remove the comment at line {error.lineno}.") from None
        raise Refusal(f"That JSON is broken at line {error.lineno}, column {error.colno}: {error.msg}.") from None
    except ValueError:
        raise Refusal("That JSON holds a number that is far too long.") from None


def _cleaned_object(pairs: list[tuple[str, Any]]) -> dict[str, Any]:
    found: dict[str, Any] = {}
    for key, value in pairs:
        if _cleaned(key) in found:
            raise Refusal(f"That JSON gives {cited(key)} twice in one place.")
        found[_cleaned(key)] = _cleaned(value)
    return found


def _cleaned(value: Any) -> Any:
    if isinstance(value, list):
        return [_cleaned(each) for each in value]
    if isinstance(value, str) and UNPRINTABLE.search(value := tidy(value)):
        raise Refusal(f"That JSON holds a character that cannot be shown, in {cited(value)}.")
    return value


def validated(model: type[M], document: dict[str, Any]) -> M:
    try:
        return model.model_validate(document, extra="forbid")
    except ValidationError as error:
        fault = error.errors()[0]
        place = " → ".join(str(step + 1) if isinstance(step, int) else step[:30] for step in fault["loc"])
        value = "" if isinstance(fault["input"], dict | list) else f" holds {cited(str(fault['input']))}"
        reason = fault["msg"].removeprefix("Value error, ").rstrip(".")[:200]
        if fault["type"] == "too_long":
            reason = f"It can hold at most {fault['ctx']['max_length']:,}"
        raise Refusal(f"In that file, {place}{value}: {reason}.") from None
