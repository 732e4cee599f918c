"""A reader's place in a transcript, with what it must remember to go on from there."""

from dataclasses import dataclass, field
from typing import Any


@dataclass(slots=True)
class Cursor:  # no pydantic model, whose attributes are slow to set: it changes with every row
    offset: int = 0  # in the host's own measure, which grows with the text: bytes, for a file
    line: int = 0
    seal: str = ""  # a digest of the first bytes and of those before `offset`, to notice a replaced file
    rows: int = 0  # rows of the conversation seen
    skipped: int = 0  # rows that were torn, invalid or too long
    first: str = ""  # the first row of the conversation, which forks share
    summary: str = ""  # the row of the last summary, at which a fork may start instead
    session_id: str = ""
    folder: str = ""
    branch: str = ""
    private: list[str] = field(default_factory=list)  # digests of the words that the user marked as private
    state: Any = None  # what else the host's reader must remember; it comes back from the store as plain JSON
