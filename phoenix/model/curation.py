"""What the user remembered, forgot and edited."""

from typing import Literal

from pydantic import BaseModel, Field

from phoenix.model.item import Kind, Scope, Speaker, Status


class Curation(BaseModel):
    """`remember` pins an item; `add` and `edit` come from a checkpoint edited by hand; `forget` removes for good."""

    version: int = 1
    action: Literal["remember", "add", "edit", "forget"]
    id: str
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
