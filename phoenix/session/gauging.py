"""A session's context pressure."""

from functools import partial
from pathlib import Path

from phoenix.monitor import pressure
from phoenix.session.opened import OpenSession


def measure(opened: OpenSession, upto: int) -> None:
    """Count what has entered the context since the last reply, up to an offset of the transcript."""
    gauge, transcript = opened.session.gauge, opened.transcript
    if gauge.tokens and upto > gauge.counted and transcript.end() is not None:
        counter = partial(opened.manager.runtime.count_tokens, env=opened.env)
        pressure.add(gauge, transcript.added_text(gauge.counted, upto), upto, counter)


def read_pressure(opened: OpenSession, *, roughly: bool = False) -> pressure.Reading:
    """Return the pressure now. `roughly` leaves the counting for later while it cannot reach the threshold."""
    session, gauge = opened.session, opened.session.gauge
    window = opened.host.window(gauge, opened.env, Path(session.folder), opened.settings.window)
    found = pressure.reading(gauge, window, opened.settings)
    uncounted = session.cursor.offset - gauge.counted  # bytes, which are more than their tokens
    if uncounted <= 0 or (roughly and gauge.total + uncounted < (found.checkpoint_at or 0)):
        return found
    measure(opened, session.cursor.offset)
    return pressure.reading(gauge, window, opened.settings)
