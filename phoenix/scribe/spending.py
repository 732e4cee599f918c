"""What the scribe has cost, the daily cap, and the back-off after failures. No text of a session is kept here."""

import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from datetime import date, timedelta
from pathlib import Path

from pydantic import BaseModel, Field, ValidationError

from phoenix.errors import UserError
from phoenix.hosts.protocol import Answer
from phoenix.scribe.failures import NotSent, OverTheCap
from phoenix.scribe.schedule import folder
from phoenix.store.files import locked, write_atomically
from phoenix.text import count

_PAUSES = (5, 20, 80, 300, 900, 1800)  # seconds, after so many failures in a row


class Counts(BaseModel):
    requests: int = 0
    tokens: int = 0  # that were sent
    reply_tokens: int = 0
    failures: int = 0
    dropped: int = 0  # operations that code could not verify

    def summary(self) -> str:
        parts = (
            count(self.requests, "request"),
            f"{count(self.tokens, 'token')} sent and {self.reply_tokens:,} received",
            count(self.failures, "failure"),
            count(self.dropped, "dropped operation"),
        )
        return ", ".join(parts)


class Failure(BaseModel):
    at: float
    cause: str
    setup: str  # a digest of the settings that failed. Others get a fresh start.
    is_lasting: bool = False


class Spending(BaseModel):
    day: date = Field(default_factory=date.today)
    today: Counts = Field(default_factory=Counts)
    total: Counts = Field(default_factory=Counts)
    failures_in_a_row: int = 0
    last_failure: Failure | None = None

    def standing_failure(self, setup: str) -> Failure | None:
        """Return the last failure, if it was with these settings and no request has succeeded since."""
        failure = self.last_failure
        return failure if failure and self.failures_in_a_row and failure.setup == setup else None

    def pause(self, setup: str) -> float:
        """Return the seconds that are left of the back-off."""
        failure = self.standing_failure(setup)
        if not failure or failure.is_lasting:
            return 0
        whole = _PAUSES[min(self.failures_in_a_row, len(_PAUSES)) - 1]
        passed = time.time() - failure.at
        return whole - passed if 0 <= passed < whole else 0

    def require_room(self, tokens: int, cap: int) -> None:
        if self.today.tokens + tokens > cap:
            raise OverTheCap(
                f"The scribe's next request would pass its cap of {count(cap, 'token')} a day. "
                "It goes on tomorrow, or when you raise `scribe_daily_tokens`."
            )


def _file(home: Path) -> Path:
    return folder(home) / "spending.json"


def read(home: Path) -> Spending:
    """Return the counts as of today. Raises `NotSent` if they are damaged, since the cap cannot be held then."""
    try:
        spent = Spending.model_validate_json(_file(home).read_bytes())
    except FileNotFoundError:
        return Spending()
    except ValidationError:
        raise NotSent(f"{_file(home)} is damaged, so the scribe's cap cannot be held. Delete it.") from None
    today = date.today()
    if not today <= spent.day <= today + timedelta(2):  # a session in another time zone must not start the day again
        spent.day, spent.today = today, Counts()
    return spent


@contextmanager
def _changing(home: Path, timeout: float = 10) -> Iterator[Spending]:
    with locked(folder(home) / "spending.lock", timeout):
        spent = read(home)
        yield spent
        write_atomically(_file(home), spent.model_dump_json())


def reserve(home: Path, tokens: int, cap: int) -> date:
    """Count a request before it is sent, and return the day that it counts for. Raises `OverTheCap`."""
    with _changing(home) as spent:
        spent.require_room(tokens, cap)
        for counts in (spent.today, spent.total):
            counts.requests += 1
            counts.tokens += tokens
    return spent.day


def settle(home: Path, day: date, reserved: int, answer: Answer, setup: str) -> None:
    """Record how a request ended. What was reserved stands, unless the model's own count is known."""
    with _changing(home) as spent:
        for counts in (spent.today, spent.total) if day == spent.day else (spent.total,):
            counts.tokens += answer.tokens_sent - reserved if answer.tokens_sent else 0
            counts.reply_tokens += answer.tokens_received
            counts.failures += bool(answer.problem)
        earlier = spent.standing_failure(setup)
        if earlier and earlier.is_lasting:  # a request that was under way does not lift that
            return
        if answer.problem:
            spent.failures_in_a_row = spent.failures_in_a_row + 1 if earlier else 1
            spent.last_failure = Failure(
                at=time.time(), cause=answer.problem, setup=setup, is_lasting=answer.is_lasting
            )
        else:
            spent.failures_in_a_row = 0


def start_afresh(home: Path) -> None:
    """End the back-off, and lift a lasting failure."""
    with _changing(home) as spent:
        spent.failures_in_a_row = 0


def record_dropped(home: Path, operations: int) -> None:
    """Count operations that were not accepted. A hook may call this, so it never raises and hardly waits."""
    if operations:
        with suppress(UserError, OSError), _changing(home, 0.2) as spent:
            spent.today.dropped += operations
            spent.total.dropped += operations
