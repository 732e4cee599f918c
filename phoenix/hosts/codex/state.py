"""What the reader of a rollout remembers from one row to the next."""

from dataclasses import dataclass, field

from phoenix.hosts import states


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
    has_tasks: bool = False  # a to-do list stands
    has_left_branch: bool = False  # or may have. The client can go on naming the first.
    calls: dict[str, Call] = field(default_factory=dict)
    running: dict[str, str] = field(default_factory=dict)  # commands that outlived their call, by the client's id
    questions: dict[str, Question] = field(default_factory=dict)
    agents: dict[str, str] = field(default_factory=dict)  # the thread of each subagent, by its name
    reported: dict[str, float] = field(default_factory=dict)  # when each last did, by its thread


state_of = states.accessor(ReaderState)
