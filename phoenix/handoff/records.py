"""The records of a handoff and of the concept map."""

from dataclasses import dataclass, field
from typing import Literal

from pydantic import BaseModel

from phoenix.model import Speaker
from phoenix.paths import Env

Verdict = Literal["PASS", "NEW", "CHANGED", "PROMOTED", "NEEDS_USER_INPUT"]


@dataclass(frozen=True, slots=True)
class Concept:
    """A term of the concept map, with its text safe to show."""

    term: str
    group: str
    base: str  # the project's own definition
    equiv: list[str]  # confirmed equivalents elsewhere
    collision: list[str]  # what the same word means elsewhere
    suggest: list[str]  # links that are not yet confirmed
    base_system: bool  # a founding term, which only the user changes


@dataclass(frozen=True, slots=True)
class Check:
    """An entry of the validation log."""

    check: str  # the term
    status: str  # a `Verdict`, unless another tool wrote it
    detail: str
    session: str = ""


@dataclass(frozen=True, slots=True)
class Outline:
    """A ledger in single lines. Each list is best first."""

    current: str = ""
    stopped: str = ""
    steps: list[str] = field(default_factory=list)
    rules: list[str] = field(default_factory=list)
    dead_ends: list[str] = field(default_factory=list)
    questions: list[str] = field(default_factory=list)
    findings: list[str] = field(default_factory=list)


@dataclass(frozen=True, slots=True)
class Options:
    """How a handoff was asked for."""

    commit: bool = False
    force: bool = False
    dry_run: bool = False
    message: str = ""  # a next step
    speaker: Speaker = "user"  # of the message
    again: bool = False  # it brings a handoff up to date, and is no new one
    terminal: Env | None = None  # the whole environment of a command; None in a hook


@dataclass(slots=True)
class Saved:
    """What a handoff did, or in a dry run would do."""

    session_id: str
    texts: dict[str, str]  # of the page, handoff.json and the shared checkpoint, by path from the project's root
    replaced: str  # the session's earlier shared checkpoint, if that had another name
    note: str  # in the shared checkpoint
    facts: dict[str, list[str]]  # what is shared beside the page and the note, by what to call it
    checks: list[Check]
    for_memory: list[str]  # lasting items that no boot file has
    uncommitted: list[str]  # files that the session changed, and that a clone would lack
    checkpoint: str = ""  # the private one
    ignored: list[str] = field(default_factory=list)  # files that git ignores, and a commit leaves out
    commit: str = ""
    not_committed: str = ""  # why, if a commit was asked for
    is_of_conversation: bool = False

    @property
    def files(self) -> list[str]:
        return list(self.texts)

    @property
    def page(self) -> str:
        return self.texts[self.files[0]]

    @property
    def to_commit(self) -> list[str]:
        return [file for file in self.files if file not in self.ignored]


class HandoffRequest(BaseModel):
    """A `/handoff` that waits for the model's part."""

    commit: bool
    message: str
    at: float  # when it was typed
    offset: int  # up to which the transcript had been read
