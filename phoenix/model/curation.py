"""What the user remembered, forgot and edited."""

from typing import Literal

from pydantic import BaseModel, Field

from phoenix.model.item import Kind, Scope, Speaker, Status

VERSION = 2


class Curation(BaseModel):
    """`remember` pins an item; `add` and `edit` come from an edited checkpoint; `done` closes; `forget` removes."""

    version: int = 1  # the least that a reader must know: 2 for `done`
    action: Literal["remember", "add", "edit", "done", "forget"]
    id: str
    change: str = ""  # the same in all the entries of one command or edit, which `undo` takes back together
    at: float = 0
    scope: Scope = "project"
    project: str = ""
    session: str = ""
    kind: Kind = "words"
    speaker: Speaker = "user"
    text: str = ""
    about: str = ""
    why: str = ""
    status: Status | None = None
    marks: list[list[int]] = Field(default_factory=list)  # digests of the words of each sentence that is to go
