"""All that is known of a session's content. Code merges it, and no model rewrites it."""

from pydantic import BaseModel, Field

from phoenix.model.item import Item, Quote


class KeyFile(BaseModel):
    path: str
    role: str  # created, edited, deleted or read
    line: int = 0
    touches: int = 1


class LastTest(BaseModel):
    command: str
    result: str
    line: int = 0


class Compaction(BaseModel):
    line: int
    at: float = 0
    trigger: str = ""
    tokens: int = 0
    kept: list[str] = Field(default_factory=list)  # ids of items that the summary holds
    dropped: list[str] = Field(default_factory=list)  # and of those that it lacks


class Ledger(BaseModel):
    turn: int = 0  # human turns so far
    items: list[Item] = Field(default_factory=list)
    stopping_point: Quote | None = None
    files: dict[str, KeyFile] = Field(default_factory=dict)
    last_test: LastTest | None = None
    compactions: list[Compaction] = Field(default_factory=list)
    summary: str = ""  # the client's summary, until the conversation goes on after it
    folder: str = ""
    branch: str = ""

    @property
    def cycle(self) -> int:
        return len(self.compactions) + 1

    def live(self, *kinds: str) -> list[Item]:
        """The items that still hold, of these kinds or of all."""
        return [item for item in self.items if not item.closed and (not kinds or item.kind in kinds)]
