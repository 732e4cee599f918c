"""What the reader of a rollout remembers from one row to the next."""

from dataclasses import dataclass, field
from functools import cache

from pydantic import TypeAdapter

from phoenix.model import Cursor


@dataclass(slots=True)
class Call:
    """A tool call that awaits its result."""

    tool: str
    command: str = ""
    path: str = ""  # the first file of a patch


@dataclass(slots=True)
class Question:
    text: str
    options: dict[str, str]


@dataclass(slots=True)
class ReaderState:
    model: str = ""
    window: int = 0  # as the client records it
    tokens: int = 0  # by the last usage
    has_records: bool = False  # whether usage has rows of its own, which come earlier than the counts
    turns: list[int] = field(default_factory=list)  # the lines at which the latest turns began
    is_busy: bool = False  # this turn has had its prompt
    aside: bool = False  # the model is only acknowledging a request to Phoenix, and may repeat its output
    reviewing: bool = False  # the client writes the prompts of a review
    plan: str = ""  # the last that was proposed
    calls: dict[str, Call] = field(default_factory=dict)
    running: dict[str, str] = field(default_factory=dict)  # commands that outlived their call, by the client's id
    questions: dict[str, Question] = field(default_factory=dict)
    agents: dict[str, str] = field(default_factory=dict)  # the thread of each subagent, by its name
    reported: dict[str, float] = field(default_factory=dict)  # when each last did, by its thread


def state_of(cursor: Cursor) -> ReaderState:
    """Return the cursor's state, typed."""
    if not isinstance(cursor.state, ReaderState):
        cursor.state = _validator().validate_python(cursor.state) if cursor.state else ReaderState()
    state: ReaderState = cursor.state
    return state


@cache
def _validator() -> TypeAdapter[ReaderState]:
    return TypeAdapter(ReaderState)
