"""A project's standing rules, which are kept once and not passed from session to session."""

from typing import Literal

from pydantic import BaseModel, Field

from phoenix.model.item import Item, Source

VERSION = 1


class ProjectRule(BaseModel):
    item: Item  # each of its quotations names its session
    folder: str = ""  # where that session ran, so that excluding the folder hides it
    lifted: Source | None = None  # where the user ended it


class ProjectRules(BaseModel):
    version: int = VERSION
    rules: list[ProjectRule] = Field(default_factory=list)  # oldest first


class SeenRule(BaseModel):
    """A project's rule or pin that a session has had. Erasing and forgetting find the session's files by this."""

    id: str
    source: Source | None = None  # where a rule was typed
    sessions: list[str] = Field(default_factory=list)  # those whose words it showed
    state: Literal["written", "told", "withdrawn"] = "written"  # only in a checkpoint; in the model's context; over
    later: str = ""  # a digest of the later words that the model was told with it
