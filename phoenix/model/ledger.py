"""All that is known of a session's content. Code merges it, and no model rewrites it."""

from typing import Literal, NamedTuple

from pydantic import BaseModel, Field

from phoenix.model.event import JobKind
from phoenix.model.item import Item, Quote, Record
from phoenix.model.operation import Logged

_UNWATCHED = 12  # turns
_CURT = 20  # bytes
_SHORT_REPLIES = 2  # after more of them, a full reply no longer says where the work stands


class KeyFile(Record):
    path: str
    role: str  # created, edited, deleted or read
    line: int = 0
    touches: int = 1
    by_subagent: bool = False  # only subagents changed it
    branch: str = ""  # the one that it was changed on, once the work has left that


class Job(Quote):
    """A command or a subagent that runs in the background. Its text says what it is for."""

    kind: JobKind


class PlanProgress(NamedTuple):
    """How far a plan had come before a line changed that."""

    line: int
    id: str
    done: list[str]  # digests of the steps
    patience: int


class LastTest(Record):
    command: str
    result: str
    line: int = 0
    session: str = ""  # set when it ran in another session
    edits: int = 0  # changes to files seen since


class Commit(Record):
    sha: str
    subject: str
    line: int


class Compaction(BaseModel):
    line: int
    at: float = 0
    trigger: str = ""
    tokens: int = 0
    kept: list[str] = Field(default_factory=list)  # ids of items that the summary holds
    dropped: list[str] = Field(default_factory=list)  # and of those that it lacks


class Exchange(Record):
    """A prompt and what followed it."""

    line: int = 0
    lead: str = ""  # the id of the first item of the request that is being worked on
    state: Literal["working", "answered", "interrupted"] = "working"
    objection: bool = False  # the prompt found fault
    replies: int = 0
    steps: int = 0  # tool calls
    edited: bool = False  # a file was edited since its full reply, or since its prompt if it has none
    setback: bool = False  # a call has failed since the last reply
    full_reply: Quote | None = None  # the latest reply that was long or had a list, with its lines
    short_reply: Quote | None = None  # the latest other reply that said something, unless a full one came after it
    offer: Quote | None = None  # what the last reply asked or proposed at its end
    options: dict[str, Quote] = Field(default_factory=dict)  # that reply's list, by number or letter
    refused: Quote | None = None  # a call or a plan that the user refused, until they say why

    @property
    def kept_replies(self) -> list[Quote]:
        return [reply for reply in (self.full_reply, self.short_reply) if reply]


def _telling(replies: list[Quote]) -> list[Quote]:
    """The last of these short replies that says more than "Done.", and any after it."""
    places = [place for place, reply in enumerate(replies) if len(reply.text.encode()) > _CURT]
    return replies[places[-1] :] if places else []


class Ledger(Record):
    turn: int = 0  # human turns so far
    items: list[Item] = Field(default_factory=list)
    log: list[Logged] = Field(default_factory=list)  # how items ended, so that a rewind can undo it
    files: dict[str, KeyFile] = Field(default_factory=dict)
    last_test: LastTest | None = None
    title: str = ""  # the session's name in the client
    is_renamed: bool = False  # the user gave that
    commits: list[Commit] = Field(default_factory=list)  # that the session made
    pull_requests: list[str] = Field(default_factory=list)  # their addresses
    compactions: list[Compaction] = Field(default_factory=list)
    earlier_cycles: int = 0  # compactions too old to be listed
    summary: str = ""  # the client's summary, until the conversation goes on after it
    folder: str = ""
    branch: str = ""
    exchanges: list[Exchange] = Field(default_factory=lambda: [Exchange()])  # the latest few; never empty
    tasks: dict[str, str] = Field(default_factory=dict)  # the client's open tasks: the id of each one's item
    plan_log: list[PlanProgress] = Field(default_factory=list)  # so that a rewind can undo a tick
    jobs: dict[str, Job] = Field(default_factory=dict)  # by the client's id. They pass to no other session.
    overflow: int = 0  # rules for which there was no room
    bar: float = 0  # the best score that the last pruning dropped: far lesser words are not worth entering
    last_line: int = 0  # of the latest prompt, reply or step
    marks: list[tuple[int, int]] = Field(default_factory=list)  # a line and an offset from which to read again
    abandoned: list[tuple[int, int]] = Field(default_factory=list)  # the lines from each first to before each second
    readings: int = 0  # how many of the session's stored readings have been taken in
    inherited_readings: int | None = None  # the same for the session that it continues
    read_until: int = 0  # the last line that the scribe has read
    read_turn: int | None = None  # and the turn in which it did
    last_block: str = ""  # the digest of the last reading's reply
    late: list[str] = Field(default_factory=list)  # ids of the items that a reading changed after their note was given

    @property
    def is_watched(self) -> bool:
        """Whether a scribe keeps up with the session, so that code need not guess which of its items have ended."""
        return self.read_turn is not None and self.turn - self.read_turn <= _UNWATCHED

    @property
    def state(self) -> Item | None:
        """Where a model said that the work stands, unless something has happened since."""
        found = next(iter(self.live("state")[-1:]), None)
        return found if found and not found.source.session and found.source.line >= self.last_line else None

    @property
    def is_just_compacted(self) -> bool:
        """Whether nothing has happened since a compaction, whose summary may be unknown."""
        return bool(self.summary) or any(each.line > self.last_line for each in self.compactions[-1:])

    def is_abandoned(self, line: int) -> bool:
        return any(since <= line < end for since, end in self.abandoned)

    @property
    def exchange(self) -> Exchange:
        return self.exchanges[-1]

    @property
    def last_replies(self) -> list[Quote]:
        """The replies that say where the work stands, oldest first: a recent full one, and the short ones after it.

        Once a turn has closed after further edits, its own last words say more than an earlier full reply.
        """
        found: list[Quote] = []
        for exchange in reversed(self.exchanges):
            replies = exchange.kept_replies
            if found and replies and replies[0].source.session != found[0].source.session and _telling(found):
                break
            found[:0] = replies
            own_words = found[bool(exchange.full_reply) :]
            if exchange.edited and exchange.state == "answered" and _telling(own_words):
                return _telling(own_words)
            if exchange.full_reply:
                return found
            if len(found) > _SHORT_REPLIES:
                break
        return _telling(found) or found[-1:]

    @property
    def latest_request(self) -> list[Item]:
        """The items of the prompt that the latest exchange works on."""
        lead = next((item for item in self.items if item.id == self.exchange.lead), None)
        if not lead:
            return []
        at_its_line = [item for item in self.live() if item.source.line == lead.source.line]
        return [item for item in at_its_line if item.source == lead.source and not item.pinned]

    @property
    def unanswered(self) -> list[Item]:
        """The latest request without its rules, if no reply has closed its turn."""
        if self.exchange.state == "answered":
            return []
        return [item for item in self.latest_request if not item.basis]

    @property
    def goal(self) -> Item | None:
        """The session's own goal, or until it has one, the latest that it inherited."""
        return min(reversed(self.live("goal")), key=lambda goal: bool(goal.source.session), default=None)

    @property
    def cycle(self) -> int:
        return self.earlier_cycles + len(self.compactions) + 1

    def live(self, *kinds: str) -> list[Item]:
        """The items that still hold, of these kinds or of all."""
        if kinds:
            return [item for item in self.items if item.kind in kinds and not item.closed]
        return [item for item in self.items if not item.closed]
