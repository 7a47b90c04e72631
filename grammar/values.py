"""Values that are never changed, and are made by the dozen for each command."""

from dataclasses import dataclass, field
from typing import TypeVar, dataclass_transform

T = TypeVar("T")


@dataclass_transform(frozen_default=True, field_specifiers=(field,))
def immutable(kind: type[T]) -> type[T]:
    """A frozen dataclass, with mypy to keep it so. One that is frozen at run time takes five times as long to make."""
    return dataclass(slots=True, unsafe_hash=True)(kind)
