"""Signs that a context is wearing out."""

from typing import Literal

from pydantic import BaseModel, Field

Kind = Literal["loop", "correction", "reread", "heavy_output", "boot_edit"]


class Streak(BaseModel):
    """One thing that has happened several times."""

    subject: str  # the command, the file, or the user's latest words
    first: int  # lines
    line: int
    times: int = 1
    mark: str = ""  # a digest of what must stay the same: the error, the file's content, the first wording
    in_a_row: int = 1  # of those times, how many came with nothing changed between them
    step: int = 0  # the session's steps at the last time
    size: int = 0  # characters of output, in all
    detail: str = ""  # the error's telling line


class Signs(BaseModel):
    steps: int = 0
    changed: int = 0  # the step at which a file was last changed, or the user last spoke
    answered: int = 0  # the line of the assistant's last words or call
    failures: dict[str, Streak] = Field(default_factory=dict)
    corrections: list[Streak] = Field(default_factory=list)
    reads: dict[str, Streak] = Field(default_factory=dict)
    heavy: Streak | None = None  # its subject is the largest
    largest: int = 0
    boot_edits: dict[str, Streak] = Field(default_factory=dict)


class Sign(BaseModel):
    kind: Kind
    text: str  # one line, for the user
    subject: str
    times: int
    first_line: int
    line: int
