"""Writes a session's handoff into its project."""

import os
from datetime import UTC, datetime
from pathlib import Path

from phoenix import attention
from phoenix.errors import NewerData, UserError
from phoenix.handoff import boot, page, places, reading, sharing, validation
from phoenix.handoff import commit as git
from phoenix.handoff.buffer import Buffer
from phoenix.handoff.outline import clip, outline, reweigh
from phoenix.handoff.records import Saved
from phoenix.model import TEXT_LIMIT, Checkpoint, Item, Ledger, Occasion, Source
from phoenix.paths import user_home
from phoenix.render.checkpoint import checkpoint, ledger_of
from phoenix.render.note import note
from phoenix.session import OpenSession, saving
from phoenix.store import checkpoints
from phoenix.store.files import set_aside
from phoenix.text import count, one_line, read_text

_MOST_COMMITS = 10


def write(
    opened: OpenSession, *, force: bool = False, commit: bool = False, message: str = "", again: bool = False
) -> Saved:
    """Write the handoff's three files, or raise `UserError` before any is written.

    `again` brings a handoff up to date, and is no new one. `message` is a next step in the user's words.
    """
    session, root, view = opened.session, opened.project.root, opened.view()
    _check_possible(opened, view)
    page_path, buffer_path = places.inside(root, places.PAGE), places.inside(root, places.BUFFER)
    scrub = sharing.scrubber(root, user_home(opened.env), (view.folder, opened.host.surroundings(opened.env)[1]))
    with places.lock(opened.manager.home):
        if not force:
            _check_is_ours(page_path)
        buffer = _buffer(buffer_path, force)
        ledger = _shared_ledger(opened, view, buffer, scrub, message)
        name = _name(opened, buffer, ledger)
        paths = [page_path, buffer_path, places.inside(root, name)]
        if not force:
            _check_is_unedited(paths[2])
        private = saving.write(opened, None if again else "handoff")
        document, lines = _document(opened, ledger), outline(ledger)
        validation.erase_forgotten(buffer, opened.curated.without_forgotten)
        checks = validation.validate(buffer, view, session.short, scrub)
        lines.questions[:0] = _term_questions(buffer)
        buffer.describe(document, ledger, lines, name, [scrub(each) for each in _commits(opened)])
        texts = [page.text_of(lines, name), buffer.text(), checkpoints.text_of(document)]
        for path, text in reversed(list(zip(paths, texts, strict=True))):  # the file that names the others goes last
            places.write(path, text)
    files = [str(path.relative_to(os.path.realpath(root))) for path in paths]
    lasting = boot.missing_from_memory(ledger, boot.files(opened.host, root, opened.env))
    saved = Saved(session.id, str(private), files, texts[0], checks, lasting, _uncommitted(opened, ledger))
    if commit:
        _commit(opened, saved)
    return saved


def _check_possible(opened: OpenSession, view: Ledger) -> None:
    opened.require_on()
    if not opened.project.root.is_dir():
        raise UserError(f"The session's folder, {opened.project.root}, is gone.")
    if not (view.live() or view.last_replies):
        raise UserError("This session has nothing to hand off yet.")


def _shared_ledger(opened: OpenSession, view: Ledger, buffer: Buffer, scrub: sharing.Scrub, message: str) -> Ledger:
    ledger = sharing.shared(view, scrub)
    ledger.items += _carried(opened, buffer, view)
    if message:
        step, by = one_line(scrub(message), TEXT_LIMIT), Source(speaker="user")
        ledger.items.insert(0, Item(id="message", kind="step", basis="user", text=step, source=by, pinned="session"))
    return ledger


def _term_questions(buffer: Buffer) -> list[str]:
    terms = [clip(each.check, 60) for each in buffer.questions()[-2:]]
    return [f"Confirm or redefine the term “{term}” (`phoenix concepts`)." for term in terms]


def _commit(opened: OpenSession, saved: Saved) -> None:
    try:
        saved.commit = git.commit(opened.project, opened.env, saved.files)
        saving.look_at_repo(opened)  # or the next session would be told of this commit as a change
    except UserError as error:
        saved.not_committed = str(error)


def _check_is_ours(path: Path) -> None:
    try:
        text = read_text(path, reading.PAGE_LIMIT) if path.exists() else ""
    except UserError:
        text = "unreadable"
    if text.strip() and not page.is_untouched(text):
        how = "was not written by Phoenix" if page.checkpoint_of(text) is None else "was edited after Phoenix wrote it"
        raise UserError(f"{path} {how}, so nothing was written. Move it away, or add --force to replace it.")


def _check_is_unedited(path: Path) -> None:
    """Whoever took a line out of the shared checkpoint must not find it in their next commit."""
    if path.exists() and not checkpoints.is_untouched(read_text(path).encode()):
        raise UserError(
            f"{path} was edited after Phoenix wrote it, so nothing was written. "
            "Make the change with `phoenix forget` or `phoenix edit`, then add --force."
        )


def _buffer(path: Path, force: bool) -> Buffer:
    try:
        return Buffer.load(path)
    except UserError as error:
        if isinstance(error, NewerData) or not path.is_file():
            raise
        if not force:
            raise UserError(
                f"{error} It holds the concept map, so nothing was written; --force sets it aside."
            ) from None
    set_aside(path)
    return Buffer({})


def _carried(opened: OpenSession, buffer: Buffer, view: Ledger) -> list[Item]:
    if not (earlier := reading.shared_checkpoint(opened.project.root, buffer.meta("checkpoint"))):
        return []
    ledger = opened.curated.view(ledger_of(earlier))
    ledger.items = [item for item in ledger.items if item.id not in opened.curated.added and sharing.is_shared(item)]
    reweigh(ledger, buffer.summary())

    def is_local(session_id: str) -> bool:
        return session_id == opened.session.id or bool(opened.manager.sessions.revision(session_id))

    return sharing.carried(ledger, earlier.session_id or "unknown", view, is_local)


def _name(opened: OpenSession, buffer: Buffer, ledger: Ledger) -> str:
    """`sessions/DATE-handoff-TOPIC.phoenix.yaml`. The private checkpoint may lie beside it."""
    session, last = opened.session, buffer.meta("checkpoint")
    if buffer.meta("session_id") == session.id and reading.is_shared_name(last) and "-handoff" in last:
        return last
    goal = ledger.goal.text if ledger.goal else ""
    topic = [word for word in goal.split() if attention.terms(word) and not {*word} & {*"/[~"}]
    place = opened.project.root / places.SESSIONS
    return f"{places.SESSIONS}/{checkpoints.free_name(place, session.id, session.created, ['handoff', *topic]).name}"


def _document(opened: OpenSession, ledger: Ledger) -> Checkpoint:
    session, settings = opened.session, opened.settings
    occasion = Occasion(f"the handoff of session {session.short}", "next", repo=session.repo, pointer="this file")
    document = checkpoint(
        ledger,
        note(ledger, occasion).text,
        session.repo,
        session_id=session.id,
        created=datetime.fromtimestamp(int(session.created), UTC),
        updated=datetime.now(UTC).replace(microsecond=0),
        operator=settings.operator or session.operator,
        domain=settings.domain or opened.project.name,
        trigger="handoff",
        history=[each for each in session.history if each.trigger == "handoff"][-1:],
    )
    if (lacking := _uncommitted(opened, ledger)) and document.work.model_extra is not None:
        document.work.model_extra["uncommitted"] = lacking
    return document


def _uncommitted(opened: OpenSession, ledger: Ledger) -> list[str]:
    dirty = opened.session.repo.dirty if opened.session.repo else {}
    folders = tuple(path for path in dirty if path.endswith("/"))
    changed = (file.path for file in ledger.files.values() if file.role != "read")
    return sorted(path for path in changed if path in dirty or path.startswith(folders))


def _commits(opened: OpenSession) -> list[str]:
    """The subjects of the session's commits."""
    session = opened.session
    return git.subjects_since(opened.project, opened.env, session.created, session.operator)[:_MOST_COMMITS]


def report(saved: Saved, committing: str) -> str:
    """What was saved, for the user. `committing` is the command that would commit it."""
    lines = [f"Handoff saved: {', '.join(saved.files)}", "", saved.page.partition("-->\n")[2].strip(), ""]
    noted = [check for check in saved.checks if check.status != "PASS"]
    lines += [f"Concept map: {check.status} {check.check}: {check.detail}" for check in noted]
    if passed := len(saved.checks) - len(noted):
        lines.append(f"Concept map: PASS for {count(passed, 'term')}.")
    if saved.for_memory:
        lines += ["These will last, and belong in MEMORY.md, which is left to you:"]
        lines += [f"- {each}" for each in saved.for_memory]
    if saved.uncommitted:
        lines.append(f"Not in any commit, so a clone will lack them: {one_line(', '.join(saved.uncommitted), 300)}")
    if saved.commit:
        lines.append(f"Committed these three files as {saved.commit[:7]}. Nothing was pushed.")
    else:
        lines.append(f"Not committed: {saved.not_committed or f'`{committing}` commits these three files only.'}")
    return "\n".join(lines)
