"""Stored values as JSON. A field at its default is left out."""

from collections.abc import Callable
from functools import cache
from typing import Any, TypeVar, cast

from pydantic import TypeAdapter

T = TypeVar("T")
_adapter: Callable[[Any], TypeAdapter[Any]] = cache(TypeAdapter)


def to_text(value: object) -> str:
    return _adapter(type(value)).serializer.to_json(value, exclude_defaults=True).decode()


def from_text(kind: type[T], text: str) -> T:
    return cast(T, _adapter(kind).validate_json(text))


def to_json(value: object) -> Any:
    return _adapter(type(value)).serializer.to_python(value, mode="json", exclude_defaults=True)


def from_json(kind: type[T], value: Any) -> T:
    return cast(T, _adapter(kind).validate_python(value))
