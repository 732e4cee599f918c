"""What git says of a working folder."""

from dataclasses import dataclass
from pathlib import Path

from pydantic import BaseModel, Field


class RepoState(BaseModel):
    branch: str = ""
    commit: str = ""  # empty outside git, and before the first commit
    unpushed: int = 0
    dirty: dict[str, str] = Field(default_factory=dict)  # path from the root: size and time, to tell a later change
    seen: dict[str, str] = Field(default_factory=dict)  # the same for key files, which git may not know
    is_complete: bool = False  # `dirty` has every uncommitted path. If not, a path that it lacks may be dirty too.
    at: float = 0  # when git was asked; 0 if unknown


class Drift(BaseModel):
    """How the repository differs from when a session last saw it."""

    branch: tuple[str, str] | None = None  # then, now; empty for a detached head
    moved: bool = False  # it is at another commit, and git took too long to say more
    commits: int = 0  # made since
    subjects: list[str] = Field(default_factory=list)  # of the newest few
    rewritten: bool = False  # the commit of then is not in today's history
    changed: list[str] = Field(default_factory=list)  # paths from the root
    gone: list[str] = Field(default_factory=list)

    def __bool__(self) -> bool:
        return bool(self.branch or self.moved or self.commits or self.rewritten or self.changed or self.gone)


@dataclass(frozen=True, slots=True)
class Project:
    key: str  # NAME-ID. Worktrees of one repository share it.
    name: str
    root: Path  # of this worktree; outside git, the folder itself
    git: Path | None = None  # the git folder that the worktrees share
