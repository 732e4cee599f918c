"""`/handoff`, typed in the client: the files are written at once, and again when the model has added its part."""

import time
from dataclasses import replace
from functools import partial

from phoenix.errors import UserError
from phoenix.handoff import publishing, telling
from phoenix.handoff.records import HandoffRequest, Options
from phoenix.model import Cursor, Event, Interrupt, Prompt, Reply, Report, Speaker, Step, Usage
from phoenix.model.conversation import is_conversation, is_group
from phoenix.redact import redact
from phoenix.session import OpenSession, sync_transcript

USAGE = "/handoff [--commit] [--dry-run] [--force] [a next step for whoever takes over]"

_LAG = 1.0  # seconds of waiting for the reply's row, which the client may write after the hook has begun
_WAITED_FOR = 0.5  # seconds; the hook gives up on the daemon's reply soon after


def serve(opened: OpenSession, words: str) -> str:
    """Serve `/handoff WORDS`, and return what the model is told."""

    session, typed = opened.session, time.time()
    flags = {word for word in words.split() if word.startswith("--")}
    if flags - {"--commit", "--dry-run", "--force"}:
        raise UserError(f"Usage: {USAGE}")
    message = redact(" ".join(word for word in words.split() if word not in flags)[:2000])
    options = Options(force="--force" in flags, dry_run="--dry-run" in flags, message=message, speaker=_speaker(opened))
    if is_conversation(session.project):
        return _at_once(opened, replace(options, commit="--commit" in flags))
    saved = publishing.write(opened, options)
    if options.dry_run:
        opened.tell(f"Phoenix: {telling.preview(saved)}")
        return "This was a dry run: Phoenix's hook has shown the user the handoff's files, and has written nothing."
    pending = HandoffRequest(commit="--commit" in flags, message=message, at=typed, offset=session.cursor.offset)
    opened.put_pending(pending)
    plan = "then commits them" if pending.commit else "and commits nothing"
    return (
        f"Phoenix's hook has written {', '.join(saved.files)}. When this reply ends it adds the reply's `phoenix` "
        f"block to them, {plan}. HANDOFF.md holds this record so far:\n\n{saved.page}"
    )


def _at_once(opened: OpenSession, options: Options) -> str:
    """Write a conversation's handoff. No model answers a command there, so none adds its part."""
    if is_group(opened.session.project):
        command = f"phoenix handoff --session {opened.session.short}"
        raise UserError(f"A handoff's files may hold other conversations' words. In a terminal, run `{command}`.")
    saved = publishing.write(opened, options)
    told = telling.preview(saved) if options.dry_run else telling.report(saved, "/phoenix handoff --commit")
    return opened.answer(told)


def finish(opened: OpenSession, pending: HandoffRequest) -> None:
    """Write the files again, now that the model's turn has ended."""
    began = time.monotonic()
    while not _is_over(turn := _turn(opened, pending)) and time.monotonic() - began < _LAG:
        time.sleep(0.02)
    if any(isinstance(each, Interrupt | Prompt) for each in turn):
        opened.tell("Phoenix: the handoff was interrupted. Its files are as first written, and not committed.")
        return
    sync_transcript(opened)
    options = Options(commit=pending.commit, message=pending.message, speaker=_speaker(opened), again=True)
    told = f"Phoenix: {telling.report(publishing.write(opened, options), '/handoff --commit')}"
    is_late, tell_later = time.monotonic() - began > _WAITED_FOR, partial(_tell_later, opened, told)
    if not (is_late and opened.manager.in_background(f"handoff {opened.session.id}", tell_later, 0.1)):
        opened.tell(told)


def _speaker(opened: OpenSession) -> Speaker:
    """Return whose standing the command's words have. Those of a script have no more than the assistant's."""
    return "user" if opened.session.attended else "assistant"


def _turn(opened: OpenSession, pending: HandoffRequest) -> list[Event]:
    """Return what has happened since the command. Rows from before it may have been written late, too."""
    events = opened.transcript.read(Cursor(offset=pending.offset)) if opened.transcript.end() else ()
    return [event for event in events if event.at >= pending.at]


def _is_over(turn: list[Event]) -> bool:
    answers = [event for event in turn if isinstance(event, Reply | Report | Usage | Step)]
    return bool(answers) and not isinstance(answers[-1], Step)


def _tell_later(earlier: OpenSession, message: str) -> None:
    with earlier.manager.open(earlier.session.id) as opened:
        opened.tell(message)
