"""What the reader of a conversation remembers from one row to the next."""

from dataclasses import dataclass, field
from functools import cache

from pydantic import TypeAdapter

from phoenix.model import Cursor


@dataclass(slots=True)
class Call:
    """A tool call that awaits its result."""

    tool: str
    paths: list[str] = field(default_factory=list)
    command: str = ""
    before: str = ""
    after: str = ""
    excerpt: str = ""


@dataclass(slots=True)
class ReaderState:
    is_kept: bool = False  # the owner began this turn
    is_aside: bool = False  # the model is only acknowledging a request to Phoenix
    run: str = ""  # that answers the turn; empty until its first row
    calls: dict[str, Call] = field(default_factory=dict)


def state_of(cursor: Cursor) -> ReaderState:
    """Return the cursor's state, typed."""
    if not isinstance(cursor.state, ReaderState):
        cursor.state = _validator().validate_python(cursor.state) if cursor.state else ReaderState()
    state: ReaderState = cursor.state
    return state


@cache
def _validator() -> TypeAdapter[ReaderState]:
    return TypeAdapter(ReaderState)
