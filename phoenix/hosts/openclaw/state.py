"""What the reader of a conversation remembers from one row to the next."""

from dataclasses import dataclass, field

from phoenix.hosts import states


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


state_of = states.accessor(ReaderState)
