"""The records of a handoff and of the concept map."""

from dataclasses import dataclass, field
from typing import Literal

from pydantic import BaseModel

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


@dataclass(slots=True)
class Saved:
    """What a handoff did."""

    session_id: str
    checkpoint: str  # the private one
    files: list[str]  # from the project's root
    page: str  # the text of HANDOFF.md
    checks: list[Check]
    for_memory: list[str]  # lasting items that no boot file has
    uncommitted: list[str]  # files that the session changed, and that a clone would lack
    commit: str = ""
    not_committed: str = ""  # why, if a commit was asked for


class HandoffRequest(BaseModel):
    """A `/handoff` that waits for the model's part."""

    commit: bool
    message: str
    at: float  # when it was typed
    offset: int  # up to which the transcript had been read
