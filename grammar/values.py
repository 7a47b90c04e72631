"""Values that are never changed, and are made by the dozen for each command."""

from dataclasses import dataclass, field, fields
from functools import cache
from operator import attrgetter
from typing import TYPE_CHECKING, Any, TypeVar, dataclass_transform

__all__ = ["changed", "immutable"]
T = TypeVar("T")


@dataclass_transform(frozen_default=True, field_specifiers=(field,))
def immutable(kind: type[T]) -> type[T]:
    """A frozen dataclass, with mypy to keep it so. One that is frozen at run time takes five times as long to make."""
    return dataclass(slots=True, unsafe_hash=True)(kind)


@cache
def _values_of(kind: Any) -> "attrgetter[tuple[Any, ...]]":
    return attrgetter(*(each.name for each in fields(kind)))


if TYPE_CHECKING:
    from dataclasses import replace as changed  # so that mypy checks the fields
else:

    def changed(value, /, **changes):
        """`dataclasses.replace` for an immutable value of several fields, in a quarter of the time."""
        copy = type(value)(*_values_of(type(value))(value))
        for name, new in changes.items():
            setattr(copy, name, new)
        return copy
