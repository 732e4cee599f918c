"""A reader's own state in a cursor, which the store gives back as plain data."""

from collections.abc import Callable
from functools import cache
from typing import TypeVar

from pydantic import TypeAdapter

from phoenix.model import Cursor

State = TypeVar("State")


def accessor(kind: type[State]) -> Callable[[Cursor], State]:
    """Return a function that gives a cursor's state as this type."""
    validator = cache(lambda: TypeAdapter(kind))

    def state_of(cursor: Cursor) -> State:
        if not isinstance(cursor.state, kind):
            cursor.state = validator().validate_python(cursor.state) if cursor.state else kind()
        state: State = cursor.state
        return state

    return state_of
