"""What a note is written for, and the note."""

from dataclasses import dataclass, field
from typing import Literal

from phoenix.model.repo import Drift, RepoState

FULL_NOTE = 9_500  # UTF-16 units. The client takes 10,000 from one hook.
STARTUP_NOTE = 5_000
PIN_LIMIT = 2_000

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
    extras: dict[str, list[str]] = field(default_factory=dict)  # further short sections: heading, one line an entry
    asides: dict[str, list[str]] = field(default_factory=dict)  # likewise, but in a small note they displace no item


@dataclass(frozen=True, slots=True)
class Note:
    text: str
    shown: list[str] = field(default_factory=list)  # ids of the items in it
    restored: list[str] = field(default_factory=list)  # those of them that the summary lacks
