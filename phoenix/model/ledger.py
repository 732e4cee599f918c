"""All that is known of a session's content. Code merges it, and no model rewrites it."""

from typing import Literal

from pydantic import BaseModel, Field

from phoenix.model.item import Item, Quote, Record


class KeyFile(Record):
    path: str
    role: str  # created, edited, deleted or read
    line: int = 0
    touches: int = 1


class LastTest(Record):
    command: str
    result: str
    line: int = 0
    session: str = ""  # set when it ran in another session
    edits: int = 0  # changes to files seen since


class Compaction(BaseModel):
    line: int
    at: float = 0
    trigger: str = ""
    tokens: int = 0
    kept: list[str] = Field(default_factory=list)  # ids of items that the summary holds
    dropped: list[str] = Field(default_factory=list)  # and of those that it lacks


class Exchange(Record):
    """A prompt and what followed it: all that the next words may be answering."""

    line: int = 0
    lead: str = ""  # the id of the item that stands for the prompt
    state: Literal["working", "answered", "interrupted"] = "working"
    objection: bool = False  # the prompt found fault
    replies: int = 0
    steps: int = 0  # tool calls, counted as far as it matters
    fresh: bool = False  # no tool was called since the last reply
    setback: Literal["", "failed", "undone"] = ""  # since the last reply
    unexplained: str = ""  # the id of an item whose reason the next reply may give
    offer: Quote | None = None  # what the assistant last proposed, asked or set out to do
    gist: Quote | None = None  # the weightiest passage of its last reply
    options: dict[str, Quote] = Field(default_factory=dict)  # that reply's list, by number or letter
    refused: Quote | None = None  # a call that the user refused, until they say why
    stop: Quote | None = None  # the stopping point before the prompt, to which a rewind returns


class Ledger(Record):
    turn: int = 0  # human turns so far
    items: list[Item] = Field(default_factory=list)
    stopping_point: Quote | None = None
    files: dict[str, KeyFile] = Field(default_factory=dict)
    last_test: LastTest | None = None
    compactions: list[Compaction] = Field(default_factory=list)
    earlier_cycles: int = 0  # compactions too old to be listed
    summary: str = ""  # the client's summary, until the conversation goes on after it
    folder: str = ""
    branch: str = ""
    exchanges: list[Exchange] = Field(default_factory=lambda: [Exchange()])  # the latest few; never empty
    edits: dict[str, Quote] = Field(default_factory=dict)  # the latest edits, by digest: what each was meant to do
    tasks: dict[str, str] = Field(default_factory=dict)  # the client's open tasks: the id of each one's item
    bar: float = 0  # the best score that the last pruning dropped: far lesser words are not worth entering
    harvested: bool = False  # a summary has been taken in, and no work was done since

    @property
    def exchange(self) -> Exchange:
        return self.exchanges[-1]

    @property
    def goal(self) -> Item | None:
        """The session's own goal, or until it has one, the latest that it inherited."""
        return min(reversed(self.live("goal")), key=lambda goal: bool(goal.source.session), default=None)

    @property
    def cycle(self) -> int:
        return self.earlier_cycles + len(self.compactions) + 1

    def live(self, *kinds: str) -> list[Item]:
        """The items that still hold, of these kinds or of all."""
        if kinds:
            return [item for item in self.items if item.kind in kinds and not item.closed]
        return [item for item in self.items if not item.closed]
