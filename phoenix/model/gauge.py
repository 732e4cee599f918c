"""What is known of the size of a session's context."""

from dataclasses import dataclass

from pydantic import Field

from phoenix.model.item import Record


@dataclass(slots=True)
class Point:
    line: int
    at: float
    tokens: int


class Gauge(Record):
    tokens: int = 0  # by the last real usage; 0 if there is none since the last compaction
    offset: int = 0  # of that usage's row
    added: int = 0  # an estimate of what came after it
    counted: int = 0  # the offset up to which `added` goes
    raw: int = 0  # `added` before calibration
    ratio: float = 1.3  # real tokens for each counted one
    survived: int = 0  # the largest context that went on without a compaction
    compacted_at: int = 0  # the size at the last automatic compaction
    model: str = ""
    nominal: int = 0  # the window that the client's payloads name
    shown: int = 0  # the window that its status line implies, where that is another than expected
    flag: int = 0  # the client's --autocompact
    curve: list[Point] = Field(default_factory=list)  # thinned as it grows

    @property
    def total(self) -> int:
        return self.tokens and self.tokens + self.added


@dataclass(frozen=True, slots=True)
class Window:
    size: int  # 0 if unknown
    compacts_at: int  # 0 if the client does not compact ahead of time
