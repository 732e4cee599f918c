"""A compaction's states, and what moves a session from one to the next.

    working ── announce ──▶ summarising ── hear_summary ──▶ summarised
       ▲                         │                              │
       └──── carry_on, finish ───┴──────────────────────────────┘

Any step may be skipped: a hook can be missed, and a summary can fail.
"""

import time

from phoenix.hosts import private
from phoenix.model import Session, Summarised, Summarising, Summary, Working
from phoenix.monitor import pressure
from phoenix.session import forks, readings
from phoenix.session.opened import OpenSession
from phoenix.session.sync import sync_transcript
from phoenix.text import digest, one_line

_LAG = 0.12  # seconds by which the client's writing of a row may trail its hook


def carry_on(session: Session, last_call: str = "") -> None:
    """The model is at work, so any compaction is over or has failed."""
    session.compaction = Working(last_call=last_call)


def announce(opened: OpenSession) -> None:
    """Read the transcript up to the last tool call that a hook told of, and expect a summary."""
    session, deadline = opened.session, time.monotonic() + _LAG
    awaited = session.compaction.last_call if isinstance(session.compaction, Working) else ""
    with opened.manager.errors.catch("transcript"):
        sync_transcript(opened)
        while awaited and not opened.transcript.has_result(session.cursor, awaited) and time.monotonic() < deadline:
            time.sleep(0.01)
            sync_transcript(opened)
    session.compaction = Summarising(cycle=session.ledger.cycle)


def hear_summary(opened: OpenSession, summary: str) -> None:
    """Keep the summariser's reply, which is the only sight of the summary before the note is due."""
    if _may_be_kept(opened) and not isinstance(state := opened.session.compaction, Working):
        opened.session.compaction = Summarised(
            cycle=state.cycle, summary=private.hidden(summary, opened.session.cursor.private)
        )


def hear_block(opened: OpenSession, block: str) -> list[str]:
    """Verify and keep the summariser's reading, which the client may leave out of the transcript. Return new ids."""
    session = opened.session
    block = private.hidden(block, session.cursor.private)
    stored = opened.manager.readings.read(session.project, session.id) if block else []
    if not block or not _may_be_kept(opened) or digest(one_line(block)) in [each.digest for each in stored[-3:]]:
        return []
    known = {item.id for item in session.ledger.items}
    readings.keep(opened, readings.rereader(opened).reading_of(block, session.cursor.line))
    sync_transcript(opened)
    return [item.id for item in session.ledger.items if item.basis == "report" and item.id not in known]


def _may_be_kept(opened: OpenSession) -> bool:
    """Whether a summary would retell nothing that is private or erased."""
    return bool(forks.sieve(opened)([Summary(opened.session.cursor.line + 2, 0, "", "")]))


def finish(session: Session) -> tuple[int, str]:
    """Return the number of the compaction that has just happened, and its summary if that is known.

    Its rows are usually not in the transcript yet.
    """
    state, ledger = session.compaction, session.ledger
    is_recorded = ledger.is_just_compacted if isinstance(state, Working) else ledger.cycle > state.cycle
    number = ledger.cycle - 1 if is_recorded else ledger.cycle
    carry_on(session)
    session.triggers.pressure, session.messages = number, []
    pressure.forget_reading(session.gauge)
    if isinstance(state, Summarised):
        return number, state.summary
    return number, ledger.summary if is_recorded else ""
