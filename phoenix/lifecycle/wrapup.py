"""`/handoff`, typed in the client: the files are written at once, and again when the model has added its part.

Every hook imports this module, so what only a handoff needs is imported late.
"""

import time
from pathlib import Path

from phoenix import extract, transcript
from phoenix.errors import Refusal
from phoenix.lifecycle.follow import follow
from phoenix.lifecycle.keeper import Visit
from phoenix.model.cursor import Cursor
from phoenix.model.event import Compacted, Event, Interrupt, Prompt, Report, Step
from phoenix.paths import client_config
from phoenix.redact import redact

USAGE = "/handoff [--commit] [--force] [a next step for whoever takes over]"

_WAITED_FOR = 0.5  # seconds; the Stop hook gives up on the daemon's reply soon after


def serve(visit: Visit, words: str) -> str:
    """The user has typed `/handoff WORDS`. Returns what the model is told."""
    from phoenix.host import install

    session = visit.session
    if any(
        install.is_taken(folder, "handoff") for folder in (client_config(visit.env), visit.project.root / ".claude")
    ):
        return ""
    from phoenix.lifecycle import publishing
    from phoenix.model.handoff import Pending

    flags = {word for word in words.split() if word.startswith("--")}
    if flags - {"--commit", "--force"}:
        raise Refusal(f"Usage: {USAGE}")
    message = redact(" ".join(word for word in words.split() if word not in flags)[:2000])
    saved = publishing.write(visit, force="--force" in flags, message=message)
    where = {"offset": session.cursor.offset, "line": session.cursor.line}
    pending = Pending(commit="--commit" in flags, message=message, ledger=session.ledger, **where)
    session.handoff = pending.model_dump_json()
    plan = "then commits them" if pending.commit else "and commits nothing"
    return (
        f"Phoenix's hook has written {', '.join(saved.files)}. When this reply ends it adds the reply's `phoenix` "
        f"block to them, {plan}. HANDOFF.md holds this record so far:\n\n{saved.page}"
    )


def on_stop(visit: Visit) -> None:
    """The model's turn has ended, and the ledger is up to date."""
    session, began = visit.session, time.monotonic()
    if session.handoff is None:
        return
    from phoenix.lifecycle import publishing
    from phoenix.model.handoff import Pending

    waiting, session.handoff = session.handoff, None
    with visit.keeper.trouble.contained("handoff"):
        pending = Pending.model_validate_json(waiting)
        follow(visit)
        events = _since(Path(session.transcript), pending.offset, pending.line)
        if any(map(_interrupts, events)):
            visit.tell("Phoenix: the handoff was interrupted. Its files are as first written, and not committed.")
            return
        if not any(isinstance(each, Compacted) or (isinstance(each, Step) and each.edits) for each in events):
            # The turn was no work. Its prose must neither become the stopping point nor settle an open request.
            session.ledger = pending.ledger
            extract.advance(session.ledger, [each for each in events if isinstance(each, Report)])
        saved = publishing.write(visit, commit=pending.commit, message=pending.message, again=True)
        told = f"Phoenix: {publishing.report(saved, '/handoff --commit')}"
        if visit.keeper.resident and time.monotonic() - began > _WAITED_FOR:
            visit.keeper.later(f"handoff {session.id}", lambda: _tell_later(visit, told), 0.1)
        else:
            visit.tell(told)


def _interrupts(event: Event) -> bool:
    return isinstance(event, Interrupt) or (isinstance(event, Prompt) and not event.about.endswith("handoff"))


def _since(path: Path, offset: int, line: int) -> list[Event]:
    return list(transcript.read(path, Cursor(offset=offset, line=line))) if path.is_file() else []


def _tell_later(earlier: Visit, message: str) -> None:
    with earlier.keeper.visit(earlier.session.id) as visit:
        visit.tell(message)
