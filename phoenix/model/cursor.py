"""A reader's place in a transcript, with what it must remember to go on from there."""

from dataclasses import dataclass, field


@dataclass(slots=True)
class Call:
    """A tool call that awaits its result."""

    tool: str
    path: str = ""
    command: str = ""
    before: str = ""
    after: str = ""
    excerpt: str = ""
    questions: dict[str, dict[str, str]] = field(default_factory=dict)


@dataclass(slots=True)
class Queued:
    line: int
    at: float
    text: str  # empty for machine text, which also takes a place in the queue


@dataclass(slots=True)
class Cursor:  # no pydantic model, whose attributes are slow to set: it changes with every row
    offset: int = 0
    line: int = 0
    seal: str = ""  # a digest of the first bytes and of those before `offset`, to notice a replaced file
    rows: int = 0  # rows of the conversation seen
    skipped: int = 0  # rows that were torn, invalid or too long
    first: str = ""  # the first row of the conversation, which forks share
    summary: str = ""  # the row of the last summary, at which a fork may start instead
    session_id: str = ""
    folder: str = ""
    branch: str = ""
    message: str = ""  # the last reply and usage seen: a reply is split over rows
    chained: bool = False  # whether rows name their parents
    at_boundary: bool = False  # between a compaction's boundary and its summary
    aside: bool = False  # the model is only acknowledging a request to Phoenix, and may repeat its output
    calls: dict[str, Call] = field(default_factory=dict)
    answered: list[str] = field(default_factory=list)  # the latest calls that have their result
    prompts: dict[str, int] = field(default_factory=dict)  # parent's uuid: line, for the latest prompts
    recent: dict[str, bool] = field(default_factory=dict)  # the latest rows, which a fork may repeat
    queue: list[Queued] = field(default_factory=list)
    taken: list[Queued] = field(default_factory=list)  # out of the queue, and in no row of their own so far
    attaches: bool = False  # whether this client gives such prompts a row
