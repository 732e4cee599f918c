"""The unit of the ledger: somebody's own words, with where they were said."""

from typing import TYPE_CHECKING, Literal

from pydantic import BaseModel, Field

TEXT_LIMIT = 400

Speaker = Literal["user", "assistant", "summary"]
Scope = Literal["session", "project", "global"]
Status = Literal["noted", "deferred", "blocked", "needs-user-input"]
Kind = Literal[
    "goal",  # the session's first request
    "request",  # a later one
    "rule",
    "dead_end",
    "decision",
    "insight",
    "thread",
    "step",  # what to do next
    "forming",  # a tension being worked out
    "words",  # what else the user said
    "intention",
    "idea",  # parked for later
]
_UNTRACKED: set[str] = set()


class Record(BaseModel):
    """For what a ledger is made of. It keeps no account of which fields were set.

    That account would be a tenth of the fold's time, and a third of a session's memory in the daemon.
    """

    if not TYPE_CHECKING:
        __setattr__ = object.__setattr__

    def model_post_init(self, context: object, /) -> None:
        self.__pydantic_fields_set__ = _UNTRACKED


class Source(Record):
    speaker: Speaker
    line: int = 0  # 1-based; 0 for what was not said in a transcript
    session: str = ""  # set when that was another session's transcript


class Quote(Record):
    text: str
    source: Source


class Item(Quote):
    id: str
    kind: Kind
    about: Quote | None = None  # what the words answer: a proposal, a question, a refused call
    why: Quote | None = None
    others: list[Quote] = Field(default_factory=list)  # the options that a decision passed over
    status: Status | None = None  # of a thread
    turn: int = 0  # the last human turn in which it came up
    mentions: int = 1
    again: list[tuple[int, int]] = Field(default_factory=list)  # its latest mentions: the line, and `turn` until then
    settled: int = 0  # of a goal or a request: the line at which it was answered or overtaken
    closed: int = 0  # the line at which it was lifted, finished, revived or superseded; 0 while it holds
    pinned: Scope | None = None
    idle: int = 0  # sessions since it last came up
    signals: dict[str, float] = Field(default_factory=dict)  # what the voices of attention judge it by
