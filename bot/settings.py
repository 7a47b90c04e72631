"""Settings, from the environment or from `.env` in the working folder. The environment wins."""

import io
import os
from collections.abc import Mapping
from pathlib import Path
from typing import Annotated, Any, Literal, Self

from dotenv.parser import parse_stream
from platformdirs import user_data_path
from pydantic import BaseModel, BeforeValidator, Field, SecretStr, ValidationError, field_validator, model_validator

from bot.sheets.decoding import decode
from grammar.near_misses import near_misses
from grammar.refusal import Refusal
from grammar.text import UNPRINTABLE


class SettingsError(Exception):
    """The message is one sentence, and holds no value, since a value may be a secret."""


def _default_database() -> str:
    return str(user_data_path("toughness", appauthor=False) / "toughness.db")


def _shard_list(text: Any) -> Any:
    """`0,1,4-7`."""
    if not isinstance(text, str):
        return text
    try:
        spans = [[int(end) for end in piece.split("-", 1)] for piece in text.strip("[]").split(",")]
    except ValueError:
        raise ValueError("write shard numbers as in 0,1,4-7") from None
    return sorted({shard for span in spans for shard in range(span[0], min(span[-1], 100_000) + 1)})


class Settings(BaseModel, frozen=True):
    discord_token: SecretStr | None = None
    database_url: str = Field(default_factory=_default_database, repr=False)
    shard_count: Annotated[int, Field(ge=1)] | None = None
    shard_ids: Annotated[list[int], BeforeValidator(_shard_list), Field(min_length=1)] | None = None
    health_host: str = "127.0.0.1"
    health_port: Annotated[int, Field(ge=0, le=65_535)] = 9310
    rate_limit: Annotated[int, Field(ge=0)] = 300
    workers: Annotated[int, Field(ge=1, le=64)] = 1
    log_level: Annotated[Literal["debug", "info", "warning", "error"], BeforeValidator(str.lower)] = "info"
    log_format: Annotated[Literal["auto", "json", "text"], BeforeValidator(str.lower)] = "auto"

    @field_validator("discord_token", "database_url", mode="before")
    @classmethod
    def _printable(cls, value: Any) -> Any:
        if isinstance(value, str) and UNPRINTABLE.search(value):
            raise ValueError("it holds a control character; write a Windows path without double quotes")
        return value

    @model_validator(mode="after")
    def _shards_agree(self) -> Self:
        if self.shard_ids and (self.shard_count is None or self.shard_ids[-1] >= self.shard_count):
            raise ValueError("SHARD_IDS needs SHARD_COUNT, and each id must be below it")
        return self


def load_settings(environment: Mapping[str, str] = os.environ, file: Path = Path(".env")) -> Settings:
    given = _read_file(file) | {key.lower(): value for key, value in environment.items() if value.strip()}
    try:
        return Settings.model_validate(
            {key: given[key].strip() for key in Settings.model_fields if given.get(key, "").strip()}
        )
    except ValidationError as error:
        fault = error.errors()[0]
        subject = f"The setting {str(fault['loc'][0]).upper()} is" if fault["loc"] else "The settings are"
        reason = fault["msg"].removeprefix("Value error, ").replace("Input", "it")
        raise SettingsError(f"{subject} not valid: {reason}.") from None


def _read_file(file: Path) -> dict[str, str]:
    """A line that cannot be read stops the start. Skipping it could open the wrong database without a word."""
    if not file.is_file():
        return {}
    try:
        text, _ = decode(file.read_bytes())
    except (OSError, Refusal):
        raise SettingsError(f"{file} cannot be read: check its permissions, and save it as UTF-8.") from None
    values = {}
    for binding in parse_stream(io.StringIO(text)):
        source, key = binding.original.string, (binding.key or "").lower()
        line = binding.original.line + source[: len(source) - len(source.lstrip())].count("\n")
        if binding.error or (key and binding.value is None) or (binding.value or "")[:1] in ("“", "‘"):
            raise SettingsError(f"Line {line} of {file} is not NAME=value, with plain quotes or none.")
        if key and key not in Settings.model_fields and (close := near_misses(key, Settings.model_fields)):
            raise SettingsError(f"Line {line} of {file} sets {key.upper()}: did you mean {close[0].upper()}?")
        values[key] = binding.value or ""
    return values
