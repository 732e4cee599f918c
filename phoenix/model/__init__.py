"""The typed records that cross module borders. A record that only one feature needs is in that feature's folder."""

from phoenix.model.checkpoint import (
    Checkpoint,
    Context,
    Entry,
    File,
    Momentum,
    Origin,
    Part,
    Said,
    TestRun,
    Trigger,
    Well,
    Write,
)
from phoenix.model.conversation import Conversation, are_sealed_off, is_conversation, is_group
from phoenix.model.curation import Curation
from phoenix.model.cursor import Cursor
from phoenix.model.event import (
    Answer,
    Compacted,
    Delegated,
    Event,
    Interrupt,
    JobEnded,
    JobKind,
    JobStarted,
    Outcome,
    Place,
    Plan,
    Prompt,
    PullRequest,
    Reply,
    Report,
    Rewind,
    Step,
    Summary,
    SwitchedOff,
    Task,
    Tasks,
    Ticks,
    Titled,
    ToolKind,
    Usage,
    Via,
    Where,
)
from phoenix.model.gauge import Gauge, Point, Window
from phoenix.model.hook import Hook, HookEvent, Response
from phoenix.model.item import (
    LABELS,
    OUTLOOK,
    TEXT_LIMIT,
    Basis,
    Item,
    Kind,
    PlanStep,
    Quote,
    Scope,
    Source,
    Speaker,
    Status,
)
from phoenix.model.ledger import Commit, Compaction, Exchange, Job, KeyFile, LastTest, Ledger, PlanProgress
from phoenix.model.occasion import FULL_NOTE, PIN_LIMIT, STARTUP_NOTE, Note, Occasion, Reader, Sections
from phoenix.model.operation import (
    Add,
    Annotate,
    Close,
    Edit,
    End,
    Explain,
    Forget,
    Logged,
    Operation,
    Pin,
    Prune,
    Retract,
)
from phoenix.model.repo import Drift, Project, RepoState
from phoenix.model.session import (
    REMARK_LIMIT,
    Carried,
    FileChange,
    Gate,
    Listing,
    Remark,
    Session,
    Summarised,
    Summarising,
    Working,
)
