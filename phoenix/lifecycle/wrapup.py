"""`/handoff`, typed in the client: the files are written at once, and again when the model has added its part.

Every hook imports this module, so what only a handoff needs is imported late.
"""

import time
from pathlib import Path

from phoenix import transcript
from phoenix.errors import UserError
from phoenix.lifecycle.follow import follow
from phoenix.lifecycle.keeper import OpenSession
from phoenix.model import Cursor, Event, Interrupt, Prompt, Reply, Report, Step, Usage
from phoenix.model.session import Pending
from phoenix.paths import client_config
from phoenix.redact import redact

USAGE = "/handoff [--commit] [--force] [a next step for whoever takes over]"

_LAG = 1.0  # seconds for which Stop waits for the reply's row, which the client may write after the hook has begun
_WAITED_FOR = 0.5  # seconds; the Stop hook gives up on the daemon's reply soon after


def is_theirs(visit: OpenSession) -> bool:
    """Whether a bare `/handoff` is a command of the user's own."""
    from phoenix.hosts.claude.install import is_taken

    return any(is_taken(folder, "handoff") for folder in (client_config(visit.env), visit.project.root / ".claude"))


def serve(visit: OpenSession, words: str) -> str:
    """The user has typed `/handoff WORDS`. Returns what the model is told."""
    from phoenix.lifecycle import publishing

    session, typed = visit.session, time.time()
    flags = {word for word in words.split() if word.startswith("--")}
    if flags - {"--commit", "--force"}:
        raise UserError(f"Usage: {USAGE}")
    message = redact(" ".join(word for word in words.split() if word not in flags)[:2000])
    saved = publishing.write(visit, force="--force" in flags, message=message)
    pending = Pending(commit="--commit" in flags, message=message, at=typed, offset=session.cursor.offset)
    session.handoff = pending
    plan = "then commits them" if pending.commit else "and commits nothing"
    return (
        f"Phoenix's hook has written {', '.join(saved.files)}. When this reply ends it adds the reply's `phoenix` "
        f"block to them, {plan}. HANDOFF.md holds this record so far:\n\n{saved.page}"
    )


def on_stop(visit: OpenSession) -> None:
    """The model's turn has ended, and the ledger is up to date."""
    session, began = visit.session, time.monotonic()
    if session.handoff is None:
        return
    from phoenix.lifecycle import publishing

    pending, session.handoff = session.handoff, None
    with visit.keeper.errors.catch("handoff"):
        while not _is_over(turn := _turn(visit, pending)) and time.monotonic() - began < _LAG:
            time.sleep(0.02)
        if any(isinstance(each, Interrupt | Prompt) for each in turn):
            visit.tell("Phoenix: the handoff was interrupted. Its files are as first written, and not committed.")
            return
        follow(visit)
        saved = publishing.write(visit, commit=pending.commit, message=pending.message, again=True)
        told = f"Phoenix: {publishing.report(saved, '/handoff --commit')}"
        if visit.keeper.resident and time.monotonic() - began > _WAITED_FOR:
            visit.keeper.later(f"handoff {session.id}", lambda: _tell_later(visit, told), 0.1)
        else:
            visit.tell(told)


def _turn(visit: OpenSession, pending: Pending) -> list[Event]:
    """What has happened since the command. Rows from before it may have been written late, too."""
    path = Path(visit.session.transcript)
    events = transcript.read(path, Cursor(offset=pending.offset)) if path.is_file() else ()
    return [event for event in events if event.at >= pending.at]


def _is_over(turn: list[Event]) -> bool:
    answers = [event for event in turn if isinstance(event, Reply | Report | Usage | Step)]
    return bool(answers) and not isinstance(answers[-1], Step)


def _tell_later(earlier: OpenSession, message: str) -> None:
    with earlier.keeper.visit(earlier.session.id) as visit:
        visit.tell(message)
