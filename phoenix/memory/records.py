"""What outlives a transcript: observations, and the state of the reading that makes them."""

from dataclasses import dataclass, field
from math import inf
from typing import Literal, get_args

from pydantic import BaseModel, Field

from phoenix.errors import UserError
from phoenix.model import OUTLOOK, Cursor, Kind
from phoenix.text import one_line

PASSAGE_LIMIT = 600  # characters
ACTIVITY = ("command", "file")  # the kinds that tell what was done, and not what was said
KINDS = ("dialogue", "episode", "fix", *ACTIVITY, *(kind for kind in get_args(Kind) if kind not in OUTLOOK))

# Of wisdom. `new` has not been mentioned to the user yet.
Standing = Literal["", "new", "proposed", "accepted", "rejected"]
# Of a dead end: what names the approach. Its `text`, or a text `declared` to be one.
Naming = Literal["", "text", "declared"]


class Story(BaseModel):
    """How a stretch of work went. Each part is a quotation, but for `struggle`, which may be an error's line."""

    task: str = ""  # of a dead end: the request for which it was tried
    naming: Naming = "text"
    retry: str = ""  # of a dead end: how a model expects it to be proposed again. Never shown.
    struggle: str = ""
    breakthrough: str = ""
    outcome: str = ""
    files: list[str] = Field(default_factory=list)
    command: str = ""  # of a fix: the last one that ran before the failing command passed
    last_line: int = 0
    is_reading: bool = False  # the memory's text is a model's, and its `about` is the quotation


@dataclass(slots=True)
class Memory:
    """An observation.

    `kind` is an item's, or `dialogue`, `episode` (its text is the goal), `fix` (an error), `command` (`why` is its
    outcome) or `file` (a changed file's path). Of the last two, `about` is the request that they served.
    """

    key: str  # its name in the project; an item keeps its id
    project: str  # empty for a global pin
    session: str  # empty for a pin that is not one session's
    kind: str
    type: str  # decision, bugfix, discovery, feature, refactor, failure or correction
    speaker: str
    line: int
    turn: int
    at: float
    text: str
    about: str = ""
    why: str = ""
    story: Story | None = None
    pinned: str = ""
    closed: bool = False  # lifted, revived or superseded since
    extra: str = ""  # further search terms
    unembedded: int = 0  # 0: it has a vector or needs none. Otherwise how urgent that is.
    # The store fills in the rest.
    id: int = 0
    standing: Standing = ""
    transcript: str = ""
    echoes: list[float] = field(default_factory=list)  # when it was said again

    @property
    def is_reading(self) -> bool:
        return bool(self.story and self.story.is_reading)


@dataclass(frozen=True, slots=True)
class Reach:
    """Which memories a search may find."""

    project: str | None  # None: all. Global pins belong to every project.
    kind: str = ""  # empty: all that was said, which leaves out `ACTIVITY`
    session: str = ""  # empty: all
    since: float = 0
    until: float = inf


@dataclass(frozen=True, slots=True)
class Filter:
    """What `recall` was told to keep to."""

    since: float = 0
    session: str = ""  # a whole id
    kind: str = ""  # one of `KINDS`


def kind_named(word: str) -> str:
    """Return the kind that somebody means, as by `dead-end` or `commands`. Raises `UserError`."""
    name = "_".join(word.lower().replace("-", " ").split())
    if kind := next((kind for kind in KINDS if name in (kind, f"{kind}s", f"{kind}es")), ""):
        return kind
    raise UserError(f"`{one_line(word, 40)}` is no kind. Give one of {', '.join(KINDS).replace('_', '-')}.")


@dataclass(frozen=True, slots=True)
class Match:
    memory: Memory
    score: float


class Failure(BaseModel):
    """A command that failed and has not passed since."""

    error: str
    line: int
    story: Story = Field(default_factory=Story)
    steps: int = 0


class Progress(BaseModel):
    """How far a session is in memory. It is saved in one transaction with what was read."""

    cursor: Cursor = Field(default_factory=Cursor)
    turn: int = 0
    folder: str = ""  # in which commands run
    request: str = ""  # the start of what the user last asked for
    asked: str = ""  # the row and time of that prompt
    episode: Memory | None = None
    setback: bool = False  # the episode's last struggle has no breakthrough yet
    failures: dict[str, Failure] = Field(default_factory=dict)  # by command
    items: dict[str, str] = Field(default_factory=dict)  # the ledger's items, with a digest of each as it was stored
