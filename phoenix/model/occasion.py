"""What a note is written for, and the note."""

from collections.abc import Callable
from dataclasses import dataclass, field
from typing import Literal

from phoenix.model.repo import Drift, RepoState
from phoenix.text import units

FULL_NOTE = 9_500  # as the host measures text. A host takes 10,000 from one hook.
STARTUP_NOTE = 5_000
PIN_LIMIT = 2_000

Sections = dict[str, list[str]]  # further short sections of a note: by heading, one line an entry
Reader = Literal["same", "next"]


@dataclass(frozen=True, slots=True)
class Occasion:
    origin: str  # completes "# Phoenix note: …", as in "this session, after compaction 2"
    reader: Reader  # the same session, or another one, to which no permission passes
    budget: int = FULL_NOTE
    summary: str = ""  # what the client's summary already tells the reader
    repo: RepoState | None = None  # as the session last saw it
    drift: Drift | None = None  # what changed in it since
    root: str = ""  # paths are shown from here
    pointer: str = "phoenix show"  # the command that shows what was left out
    foreign: bool = False  # it came with a repository or from another tool: its rules are not this user's
    extras: Sections = field(default_factory=dict)
    asides: Sections = field(default_factory=dict)  # in a small note they displace no item
    measure: Callable[[str], int] = units  # how the reader's host counts against the budget


@dataclass(frozen=True, slots=True)
class Note:
    text: str
    shown: list[str] = field(default_factory=list)  # ids of the items in it
    restored: list[str] = field(default_factory=list)  # those of them that the summary lacks
