"""What happened in a session, free of the transcript's row format. All text in an event is clean and redacted."""

from dataclasses import dataclass, field
from typing import Literal

Via = Literal["typed", "queued", "rejection", "command", "plan"]
Outcome = Literal["ok", "failed", "rejected", "interrupted"]
ToolKind = Literal["read", "edit", "write", "shell", "ask", "plan", "agent", "other"]
JobKind = Literal["shell", "agent"]
Where = tuple[int, float, str]  # an event's line, time and row


@dataclass(slots=True)
class Event:
    line: int  # 1-based, in the transcript
    at: float  # seconds since the epoch; 0 if the row has no time. May step backwards.
    row: str  # the row's uuid, which forks keep; may be empty


@dataclass(slots=True)
class Prompt(Event):
    """Words of the user.

    `via`: typed; queued (typed mid-turn); rejection (the reason for refusing the call that `about` names, or a plan if
    that is empty); command
    (the arguments of the slash command that `about` names); plan (an approved plan, which the assistant wrote, sent
    as the first prompt of a new session; `about` is its file, if known). `pastes` are the parts of `text` that the
    client marked as pasted.
    """

    text: str
    via: Via = "typed"
    about: str = ""
    pastes: tuple[str, ...] = ()


@dataclass(slots=True)
class Answer(Event):
    """The user's answer in a menu. If it is not among `options` (label: description), the user typed it."""

    question: str
    text: str
    options: dict[str, str]


@dataclass(slots=True)
class Reply(Event):
    """Prose of the assistant, without any self-report."""

    text: str
    is_commentary: bool = False  # the host marks it as said along the way, and not as the turn's answer


@dataclass(slots=True)
class Report(Event):
    """The fenced `phoenix` block of a reply or a summary, not yet verified."""

    text: str
    prose: str = ""  # what the reply said besides, if that is no `Reply`


@dataclass(slots=True)
class Step(Event):
    """A tool call, at the line of its result."""

    tool: str  # the host's name for it, which is only ever shown
    kind: ToolKind
    outcome: Outcome
    path: str = ""  # the file that it read or changed
    command: str = ""  # the shell command; for other tools, what they were asked
    output: str = ""  # the start and the end of a command's output, or of an error. Never anybody's words.
    size: int = 0  # characters of the whole result
    before: str = ""  # edit: a digest of the text replaced. read: of the range asked for.
    after: str = ""  # edit and write: a digest of the new text. read: of what was read.
    excerpt: str = ""  # edit and write: the start of the new text

    @property
    def edits(self) -> bool:
        return self.kind in ("edit", "write")

    @property
    def label(self) -> str:
        """The call in a few words: the shell command, or the tool with its file or question."""
        return self.command if self.kind == "shell" else f"{self.tool} {self.path or self.command}"


@dataclass(slots=True)
class Plan(Event):
    text: str
    state: Literal["proposed", "approved", "rejected"]
    path: str = ""  # of its file, if the client names one


@dataclass(slots=True)
class Ticks(Event):
    """The lines with a checkbox or a tick that were written to a file, which may be a plan's."""

    path: str
    text: str


@dataclass(slots=True)
class JobStarted(Event):
    """A command or a subagent goes on in the background."""

    id: str
    kind: JobKind
    text: str  # what it is for


@dataclass(slots=True)
class JobEnded(Event):
    """A background job has finished or was stopped."""

    id: str


@dataclass(slots=True)
class Delegated(Event):
    """A subagent's work, at the line where its parent got the report."""

    agent: str
    text: str  # its final report; empty if it gave none
    since: float = 0  # the time of its previous report, if it was resumed
    steps: list[Step] = field(default_factory=list)  # its calls that may have changed files


@dataclass(slots=True)
class Task:
    id: str
    text: str  # empty in an update that only changes the status
    status: str  # pending, in_progress, completed or deleted


@dataclass(slots=True)
class Tasks(Event):
    """A change to the client's task list: the whole list, or some of its tasks."""

    tasks: list[Task]
    whole: bool


@dataclass(slots=True)
class Interrupt(Event):
    """The user stopped the assistant."""


@dataclass(slots=True)
class SwitchedOff(Event):
    """The user typed `/phoenix off`."""


@dataclass(slots=True)
class Rewind(Event):
    """Everything from line `since` up to here was abandoned."""

    since: int


@dataclass(slots=True)
class Compacted(Event):
    """The context was replaced. Its `Summary` follows."""

    trigger: str  # auto, manual, or empty if the client did not say
    tokens: int  # before it; 0 if unknown
    left: int = 0  # after it; 0 if unknown


@dataclass(slots=True)
class Summary(Event):
    """The client's summary of the conversation, without the client's framing."""

    text: str


@dataclass(slots=True)
class Usage(Event):
    """The size of the context after one reply of the model."""

    tokens: int
    output: int  # the reply's share of `tokens`
    model: str
    offset: int  # of the row, in bytes
    window: int = 0  # as the transcript names it, if it does


@dataclass(slots=True)
class Titled(Event):
    """The session has been given a name."""

    text: str
    by_user: bool


@dataclass(slots=True)
class PullRequest(Event):
    """The client has linked the session to a pull request."""

    url: str


@dataclass(slots=True)
class Place(Event):
    """The working folder or the branch that the rows name has changed."""

    folder: str
    branch: str
