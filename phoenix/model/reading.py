"""What a model made of a stretch of dialogue, once code has found its quotations."""

from dataclasses import dataclass
from typing import Literal

from pydantic import BaseModel, Field

from phoenix.model.event import Event
from phoenix.model.item import Kind, Speaker

VERSION = 1


@dataclass(frozen=True, slots=True)
class Message:
    """One part of the dialogue, as a model is shown it. Of a `tool` it has only short facts, which prove nothing."""

    line: int
    at: float
    row: str
    speaker: Speaker | Literal["tool"]
    shown: str
    own: str = ""  # the speaker's own words, whole: all that can be quoted
    pasted: str = ""
    is_prompt: bool = False


class Anchor(BaseModel):
    """A quotation, and where it was found."""

    text: str
    speaker: Speaker
    line: int
    row: str = ""
    at: float = 0
    sentence: str = Field("", exclude=True)  # all of the sentences that it is a piece of


class Claim(Anchor):
    kind: Kind
    says: str = ""
    why: str = ""
    retry: str = ""
    scope: Literal["task", "project"] = "task"
    is_permission: bool = False


class Ending(Anchor):
    id: str
    can_lift: bool = True  # they are the user's words, say something, and are not only for the moment


class NamedWell(BaseModel):
    name: str
    insight: str


class Reading(BaseModel):
    version: int = VERSION
    by: Literal["scribe", "session"]  # the second: the session's own model, in a summary or a reply
    since: int  # it covers the lines after this one, up to `until`
    until: int
    row: str = ""  # that of line `until`
    digest: str = ""  # of the reply
    goal: str = ""
    state: str = ""
    add: list[Claim] = Field(default_factory=list)
    end: list[Ending] = Field(default_factory=list)
    wells: list[NamedWell] = Field(default_factory=list)
    dropped: int = 0
    prompts: int = 0  # in its stretch

    @property
    def is_thorough(self) -> bool:
        """Whether it can stand in for the excerpts of its stretch."""
        least = max(self.dropped, self.prompts // 4, 1)
        return self.by == "scribe" and bool(self.state) and len(self.add) + len(self.end) >= least


@dataclass(slots=True)
class Read(Event):
    """A reading has come in."""

    reading: Reading
    session: str = ""  # set if it is of the session that this one continues
