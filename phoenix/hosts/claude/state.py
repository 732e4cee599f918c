"""What the reader of a transcript remembers from one row to the next."""

from dataclasses import dataclass, field

from phoenix.hosts import states


@dataclass(slots=True)
class Call:
    """A tool call that awaits its result."""

    tool: str
    path: str = ""
    command: str = ""
    before: str = ""
    after: str = ""
    excerpt: str = ""
    text: str = ""  # of an edit: its ticks. Of a command: what it is for. Of a plan: the plan.
    questions: dict[str, dict[str, str]] = field(default_factory=dict)


@dataclass(slots=True)
class Queued:
    line: int
    at: float
    text: str  # empty for machine text, which also takes a place in the queue


@dataclass(slots=True)
class ReaderState:
    message: str = ""  # the last reply and usage seen: a reply is split over rows
    chained: bool = False  # whether rows name their parents
    at_boundary: bool = False  # between a compaction's boundary and its summary
    aside: bool = False  # the model is only acknowledging a request to Phoenix, and may repeat its output
    calls: dict[str, Call] = field(default_factory=dict)
    answered: list[str] = field(default_factory=list)  # the latest calls that have their result
    prompts: dict[str, int] = field(default_factory=dict)  # parent's uuid: line, for the latest prompts
    seen: str = ""  # digests of the latest rows' ids, since a client or a fork may write rows again
    latest: float = 0  # the latest time of any row
    repeating: bool = False  # the last row was one of those
    queue: list[Queued] = field(default_factory=list)
    taken: list[Queued] = field(default_factory=list)  # out of the queue, and in no row of their own so far
    attaches: bool = False  # whether this client gives such prompts a row
    agents: dict[str, float] = field(default_factory=dict)  # the latest subagents, and when each last reported


state_of = states.accessor(ReaderState)
