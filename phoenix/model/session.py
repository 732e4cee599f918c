"""A session as the store holds it. The ledger and the cursor that it was read up to are always saved together."""

from typing import Any, Literal, NamedTuple

from pydantic import BaseModel, Field

from phoenix.model.checkpoint import Write
from phoenix.model.cursor import Cursor
from phoenix.model.gauge import Gauge
from phoenix.model.item import Item
from phoenix.model.ledger import Ledger
from phoenix.model.repo import RepoState
from phoenix.model.rules import SeenRule
from phoenix.text import short_id

REMARK_LIMIT = 600  # characters
State = Literal["live", "ended", "crashed", "imported"]


class Remark(BaseModel):
    """Something that Phoenix would like to tell the model unasked."""

    key: str  # the same key is spoken once a cycle
    text: str
    item: str = ""  # the id of the item that it repeats: it is not spoken if a note of this cycle showed that


class Gate(BaseModel):
    cycle: int = 0
    spent: int = 0
    said: list[str] = Field(default_factory=list)
    waiting: list[Remark] = Field(default_factory=list)
    shown: list[str] = Field(default_factory=list)  # ids of the items in the note that the context holds


class Triggers(BaseModel):
    pressure: int = 0  # the last cycle in which it fired, or which a compaction has closed
    crystals: list[str] = Field(default_factory=list)  # the rules and wells that have had their checkpoint
    turn: int = 0  # the last one at which the wells were looked at
    due: Literal["", "quiet", "asked"] = ""  # a crystallization that is not yet written
    reported: bool = False  # likewise a self-report


class Carried(BaseModel):
    """The note that a conversation's host is given again at every turn."""

    text: str = ""
    cycle: int = 1  # that it was written in
    basis: str = ""  # a digest of what it rests on. Empty: it must be written anew.


class Working(BaseModel):
    """No compaction is under way."""

    state: Literal["working"] = "working"
    last_call: str = ""  # the last tool call that a hook told of; the transcript lags behind


class Summarising(BaseModel):
    """A compaction has been announced. It may still fail."""

    state: Literal["summarising"] = "summarising"
    cycle: int  # the one that it ends


class Summarised(BaseModel):
    """The summary is written, and the note is due."""

    state: Literal["summarised"] = "summarised"
    cycle: int
    summary: str


class Session(BaseModel):
    """Only session/, lifecycle/ and maintenance/ change it. Features read it, and keep their own state in it."""

    id: str
    host: str = ""  # empty: the first that is registered
    transcript: str = ""
    project: str
    folder: str  # the root of its worktree
    start: str = ""  # the folder that its client was started in
    state: State = "live"
    attended: bool = True
    client: int = 0  # the client's process id
    client_born: str = ""  # tells that process from a later one with its id
    env: dict[str, str] = Field(default_factory=dict)  # the variables that a hook passes on; never a key
    created: float = 0
    active: float = 0  # its last event; once it is over, its end
    prompted: tuple[float, int] = (0, 0)  # when the last prompt hook ran, and the turns that were read by then
    cleared: bool = False  # it ended in /clear
    ancestors: list[str] = Field(default_factory=list)  # the sessions whose ledger it inherited, latest last
    lineage: list[str] = Field(default_factory=list)  # those that it continues by /clear or a fork
    # With `auto`: it holds earlier work of which the model has not been told; or the first prompt began another task.
    continuation: Literal["", "undecided", "declined"] = ""
    handed_at: int | None = None  # the last line that was read when a prompt brought the earlier work's note
    rules_seen: list[SeenRule] = Field(default_factory=list)
    fresh: bool = False  # it inherits nothing, and hands nothing on
    forking: bool = False  # it may be a fork, whose original is not yet known
    off: bool = False  # ask `OpenSession.is_off`
    gaps: list[list[int]] = Field(default_factory=list)  # the lines between each pair are never read
    moved_on: bool = False  # its conversation went on in another project, as another session
    cwd: str = ""  # the working folder at its last hook
    announces_end: bool = True
    shares_client: bool = False
    left_at: int | None = None  # the line of its last activity when a session on another host took its work up
    pending: dict[str, Any] = Field(default_factory=dict)  # by feature: what it is waiting to finish
    steps: int = 0
    operator: str = ""
    file: str = ""  # its checkpoint
    absorbed: str = ""  # that file's signature when an edit was last taken in
    history: list[Write] = Field(default_factory=list)
    unknown: dict[str, dict[str, Any]] = Field(default_factory=dict)  # keys that others added to that file, by place
    repo: RepoState | None = None
    compaction: Working | Summarising | Summarised = Field(default_factory=Working)
    restored: dict[int, list[str]] = Field(default_factory=dict)  # by compaction: ids of the items put back
    messages: list[str] = Field(default_factory=list)  # for the user, at the next hook that can show them
    carried: Carried | None = None
    gate: Gate = Field(default_factory=Gate)
    triggers: Triggers = Field(default_factory=Triggers)
    gauge: Gauge = Field(default_factory=Gauge)
    folds: dict[str, Any] = Field(default_factory=dict)  # what the features have made of the events so far
    cursor: Cursor = Field(default_factory=Cursor)
    ledger: Ledger = Field(default_factory=Ledger)

    @property
    def short(self) -> str:
        return short_id(self.id)

    @property
    def title(self) -> str:
        goals = [item for item in self.ledger.items if item.kind == "goal" and not item.source.session]
        return goals[0].text if goals else ""

    @property
    def worked(self) -> bool:
        """Whether the session holds more than a greeting or a passing question."""
        items = [
            item for item in self.ledger.items if item.scope == "task" or self.title
        ]  # a project's rule alone is none
        return self.fresh or self.steps > 0 or self.ledger.turn > 2 or any(map(_shows_work, items))


def _shows_work(item: Item) -> bool:
    if item.source.session:
        return bool(item.closed) and item.kind == "rule"
    return item.kind not in ("goal", "words") or len(item.text.encode()) > 40


class FileChange(NamedTuple):
    session: str
    line: int
    at: float
    path: str
    request: str  # for which it was changed


class Listing(BaseModel):
    """The part of a session that the store can search by."""

    id: str
    project: str
    folder: str
    branch: str
    state: State
    attended: bool
    worked: bool
    active: float
    client: int
    client_born: str
    title: str
    file: str
    start: str
