"""The host's configuration, from the environment or from `.env` in the working folder. The environment wins."""

import io
import os
import re
from collections.abc import Mapping
from pathlib import Path
from typing import Annotated, Any, Literal, NamedTuple, Self
from urllib.parse import urlsplit

from dotenv import dotenv_values
from dotenv.parser import parse_stream
from platformdirs import user_data_path
from pydantic import (
    AfterValidator,
    BaseModel,
    BeforeValidator,
    ConfigDict,
    Field,
    SecretStr,
    ValidationError,
    field_validator,
    model_validator,
)

from bot.charsets import read_text
from grammar.near_misses import near_misses
from grammar.text import UNPRINTABLE

_LONGEST_URL = 300
_FEWEST_IDLE_DAYS = 30


class ConfigError(Exception):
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


def _web_address(text: str) -> str:
    """Every user is shown it, so it must be a link that Discord draws, and hold no password."""
    if not re.fullmatch(r'https?://[^\s<>"`\\]+', text) or not text.isprintable() or len(text) > _LONGEST_URL:
        raise ValueError(f"write one address that starts with https://, in up to {_LONGEST_URL} characters")
    try:
        parts = urlsplit(text)
        has_host = parts.hostname and parts.port != 0
    except ValueError:
        has_host = False
    if not has_host:
        raise ValueError("its host or its port cannot be read")
    if "@" in parts.netloc:
        raise ValueError("it holds a user name or a password, which every user would see")
    return text


def _idle_days(days: int) -> int:
    if days and not _FEWEST_IDLE_DAYS <= days <= 36_500:
        raise ValueError(f"give {_FEWEST_IDLE_DAYS} to 36500 days, or 0 to keep idle campaigns")
    return days


class Policy(NamedTuple):
    """What the host tells the bot's users, through `/help`."""

    privacy_url: str | None = None
    support_url: str | None = None
    idle_days: int = 0


class Config(BaseModel):
    model_config = ConfigDict(frozen=True)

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
    privacy_url: Annotated[str, AfterValidator(_web_address)] | None = None
    support_url: Annotated[str, AfterValidator(_web_address)] | None = None
    purge_idle_days: Annotated[int, AfterValidator(_idle_days)] = 0

    @property
    def policy(self) -> Policy:
        return Policy(self.privacy_url, self.support_url, self.purge_idle_days)

    @property
    def asks_for_health(self) -> bool:
        return bool({"health_host", "health_port"} & self.model_fields_set)

    @field_validator("discord_token", "database_url", mode="before")
    @classmethod
    def _printable(cls, value: Any) -> Any:
        if isinstance(value, str) and UNPRINTABLE.search(value):
            raise ValueError("it holds a control character; write a Windows path without double quotes")
        if isinstance(value, str) and value.startswith(("“", "‘")):
            raise ValueError("write it with plain quotes or none")
        return value

    @model_validator(mode="after")
    def _shards_agree(self) -> Self:
        if self.shard_ids and (self.shard_count is None or self.shard_ids[-1] >= self.shard_count):
            raise ValueError("SHARD_IDS needs SHARD_COUNT, and each id must be below it")
        return self


def load_config(file: Path = Path(".env")) -> Config:
    written = dotenv_values(stream=io.StringIO(_checked_text(file), newline=None)) if file.is_file() else {}
    try:
        return Config.model_validate(_settings_in(written) | _settings_in(os.environ))
    except ValidationError as error:
        fault = error.errors()[0]
        subject = f"The setting {str(fault['loc'][0]).upper()} is" if fault["loc"] else "The settings are"
        reason = fault["msg"].removeprefix("Value error, ").replace("Input", "it")
        raise ConfigError(f"{subject} not valid: {reason}.") from None


def _settings_in(source: Mapping[str, str | None]) -> dict[str, str]:
    """A blank value is unset. Other programs may keep their keys there too."""
    given = {
        key.lower(): value.strip() for key, value in source.items() if value and key.lower() in Config.model_fields
    }
    return {key: value for key, value in given.items() if value}


def _checked_text(file: Path) -> str:
    try:
        decoded = read_text(file.read_bytes())
    except OSError:
        decoded = None
    if decoded is None:
        raise ConfigError(f"{file} cannot be read: check its permissions, and save it as UTF-8.")
    _check_lines(decoded.text, file)
    return decoded.text


def _check_lines(text: str, file: Path) -> None:
    """The library skips a broken line or a misspelt name, which could open the wrong database without a word."""
    for binding in parse_stream(io.StringIO(text, newline=None)):
        source, key = binding.original.string, (binding.key or "").lower()
        line = binding.original.line + source.removesuffix(source.lstrip()).count("\n")
        if binding.error or (key and binding.value is None) or "\0" in source:
            raise ConfigError(f"Line {line} of {file} is not NAME=value, with plain quotes or none.")
        if key and key not in Config.model_fields and (close := near_misses(key, Config.model_fields)):
            raise ConfigError(f"Line {line} of {file} sets {key.upper()}: did you mean {close[0].upper()}?")
