"""Writes a session's handoff into its project."""

import os
import re
from contextlib import nullcontext
from datetime import UTC, datetime
from functools import cache
from pathlib import Path

from phoenix import attention, repo
from phoenix.errors import NewerData, UserError
from phoenix.handoff import boot, page, places, reading, sharing, validation, voice
from phoenix.handoff import commit as git
from phoenix.handoff.buffer import Buffer
from phoenix.handoff.masking import mask
from phoenix.handoff.outline import MOST_STEPS, by_urgency, clip, outline, reweigh
from phoenix.handoff.records import Options, Saved
from phoenix.model import TEXT_LIMIT, Checkpoint, Item, Ledger, Note, Occasion, RepoState, Write
from phoenix.model.conversation import is_conversation
from phoenix.paths import user_home
from phoenix.render.checkpoint import checkpoint, ledger_of
from phoenix.render.note import note
from phoenix.session import OpenSession, saving
from phoenix.store import checkpoints
from phoenix.store.files import set_aside
from phoenix.text import one_line, read_text

_MOST_COMMITS = 10
_NOTE = 8_000  # with the facts beside it, the user can be shown it in one message of a hook


def write(opened: OpenSession, options: Options) -> Saved:
    """Write the handoff's three files, or raise `UserError` before any is written. A dry run only returns them."""
    view = _view(opened)
    _check_possible(opened, view)
    with nullcontext() if options.dry_run else places.lock(opened.manager.home):
        if not options.force:
            _check_is_ours(places.inside(opened.project.root, places.PAGE))
        buffer = _buffer(places.inside(opened.project.root, places.BUFFER), options.force)
        saved = _compose(opened, view, buffer or Buffer({}), options)
        saved.is_of_conversation = is_conversation(opened.session.project)
        if not options.dry_run:
            saved.checkpoint = str(saving.write(opened, None if options.again else "handoff"))
            _put(opened.project.root, saved, is_damaged=buffer is None)
    if options.commit or options.dry_run:
        _commit(opened, saved, options)
    return saved


def _view(opened: OpenSession) -> Ledger:
    @cache
    def is_unattended(session_id: str) -> bool:
        sessions = opened.manager.sessions.find(1, id=session_id) if session_id else [opened.session]
        return any(not each.attended for each in sessions)

    return voice.without_scripts(opened.view(), is_unattended)


def _compose(opened: OpenSession, view: Ledger, buffer: Buffer, options: Options) -> Saved:
    """Return the texts of the files, and what to tell of them. Nothing is written."""
    session, root = opened.session, opened.project.root
    scrub = sharing.scrubber(root, user_home(opened.env), (view.folder, opened.host.surroundings(opened.env)[1]))
    whole = sharing.shared(view, [*_carried(opened, buffer, view), *_message(view, options)], scrub)
    state = _state(opened, options)
    occasion = Occasion(f"the handoff of session {session.short}", "next", _NOTE, repo=state, pointer="this file")
    made = _note(whole, occasion)
    ledger, uncommitted = sharing.shown_in(made, whole), _uncommitted(state, whole)
    document = _document(opened, ledger, made.text, state)
    name, replaced = _names(opened, buffer, ledger)
    if not options.force:
        _check_is_unedited(places.inside(root, replaced or name))
    validation.erase_forgotten(buffer, opened.curated.without_forgotten)
    buffer = Buffer(sharing.mapped(buffer.data, mask))
    checks = validation.validate(buffer, view, session.short, scrub)
    lines, commits = outline(ledger), [scrub(each) for each in _commits(opened)]
    lines.questions[:0] = _term_questions(buffer)
    buffer.describe(document, ledger, lines, name, commits)
    texts = {
        places.PAGE: page.text_of(lines, name),
        places.BUFFER: buffer.text(),
        name: checkpoints.text_of(document),
    }
    facts = {
        "Author": [document.operator],
        "Paths": list(ledger.files),
        "Commits": commits,
        "Terms, which `phoenix concepts` explains": [concept.term for concept in buffer.concepts.all()],
    }
    lasting = boot.missing_from_memory(whole, boot.files(opened.host, root, opened.env))
    real = {_real_name(root, file): text for file, text in texts.items()}
    return Saved(
        session.id, real, replaced and _real_name(root, replaced), made.text, facts, checks, lasting, uncommitted
    )


def _note(ledger: Ledger, occasion: Occasion) -> Note:
    """Return the note. If lesser steps crowd out one that the page would list, they go."""
    made, steps = note(ledger, occasion), by_urgency(ledger)
    if all(step.id in made.shown for step in steps[:MOST_STEPS]):
        return made
    items = [item for item in ledger.items if item not in steps[MOST_STEPS:]]
    return note(ledger.model_copy(update={"items": items}), occasion)


def _real_name(root: Path, name: str) -> str:
    return places.inside(root, name).relative_to(os.path.realpath(root)).as_posix()


def _put(root: Path, saved: Saved, *, is_damaged: bool) -> None:
    if is_damaged:
        set_aside(places.inside(root, places.BUFFER))
    for name, text in reversed(saved.texts.items()):  # the file that names the others goes last
        places.write(root / name, text)
    if saved.replaced:
        (root / saved.replaced).unlink(missing_ok=True)


def _state(opened: OpenSession, options: Options) -> RepoState:
    """Return the repository's state, masked. In a terminal, a slow `git status` is waited for."""
    state = repo.state(opened.project, opened.env, opened.session.ledger.files, patient=options.terminal is not None)
    dirty = {mask(path): seen for path, seen in state.dirty.items()}
    return state.model_copy(update={"branch": mask(state.branch), "dirty": dirty})


def _check_possible(opened: OpenSession, view: Ledger) -> None:
    opened.require_on()
    if not opened.project.root.is_dir():
        raise UserError(f"The session's folder, {opened.project.root}, is gone.")
    if not (view.live() or view.last_replies):
        raise UserError("This session has nothing to hand off yet.")


def _message(view: Ledger, options: Options) -> list[Item]:
    text = one_line(mask(options.message), TEXT_LIMIT)
    return [voice.message(text, options.speaker, view.turn)] if text else []


def _term_questions(buffer: Buffer) -> list[str]:
    terms = [clip(each.check, 60) for each in buffer.questions()[-2:]]
    return [f"Confirm or redefine the term “{term}” (`phoenix concepts`)." for term in terms]


def _commit(opened: OpenSession, saved: Saved, options: Options) -> None:
    """Commit the files that git does not ignore, or note why not. A dry run stops short of the commit."""
    project, env = opened.project, options.terminal or opened.env
    try:
        git.check_possible(project, env)
        saved.ignored = git.ignored(project, env, saved.files)
        if not saved.to_commit:
            raise UserError("git ignores all three files. Take them out of its ignore rules to commit them.")
        if not options.dry_run:
            saved.commit = git.commit(project, env, [*saved.to_commit, *filter(None, [saved.replaced])])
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


def _buffer(path: Path, force: bool) -> Buffer | None:
    """Load handoff.json. Return None if it is damaged, and `force` allows setting it aside."""
    try:
        return Buffer.load(path)
    except UserError as error:
        if isinstance(error, NewerData) or not path.is_file():
            raise
        if not force:
            raise UserError(
                f"{error} It holds the concept map, so nothing was written; --force sets it aside."
            ) from None
    return None


def _carried(opened: OpenSession, buffer: Buffer, view: Ledger) -> list[Item]:
    if not (earlier := reading.shared_checkpoint(opened.project.root, buffer.meta("checkpoint"))):
        return []
    ledger = opened.curated.view(ledger_of(earlier))
    ledger.items = [item for item in ledger.items if item.id not in opened.curated.added and sharing.is_shared(item)]
    reweigh(ledger, buffer.summary())

    def is_local(session_id: str) -> bool:
        return session_id == opened.session.id or bool(opened.manager.sessions.revision(session_id))

    return sharing.carried(ledger, earlier.session_id or "unknown", view, is_local)


def _names(opened: OpenSession, buffer: Buffer, ledger: Ledger) -> tuple[str, str]:
    """Return `sessions/DATE-handoff-TOPIC.phoenix.yaml`, and the session's earlier name if that has to go.

    A name goes when it has words that the goal no longer has, such as forgotten ones.
    """
    session, last = opened.session, buffer.meta("checkpoint")
    goal = ledger.goal.text if ledger.goal else ""
    topic = [word for word in goal.split() if attention.terms(word) and not {*word} & {*"/[~"}]
    place = opened.project.root / places.SESSIONS
    name = f"{places.SESSIONS}/{checkpoints.free_name(place, session.id, session.created, ['handoff', *topic]).name}"
    if buffer.meta("session_id") != session.id or not reading.is_shared_name(last) or "-handoff" not in last:
        return name, ""
    if not (earlier := reading.shared_checkpoint(opened.project.root, last)) or earlier.session_id != session.id:
        return name, ""
    words = re.findall(r"[^\W_]{2,}", last.partition("-handoff")[2].removesuffix(checkpoints.SUFFIX))
    return (last, "") if last == name or all(word in goal.lower() for word in words) else (name, last)


def _document(opened: OpenSession, ledger: Ledger, text: str, state: RepoState) -> Checkpoint:
    session, settings, now = opened.session, opened.settings, datetime.now(UTC).replace(microsecond=0)
    saving.name_operator(opened)
    document = checkpoint(
        ledger,
        text,
        state,
        session_id=session.id,
        created=datetime.fromtimestamp(int(session.created), UTC),
        updated=now,
        operator=mask(settings.operator or session.operator),
        domain=mask(settings.domain or opened.project.name),
        trigger="handoff",
        history=[Write(trigger="handoff", at=now, cycle=ledger.cycle)],
    )
    if (lacking := _uncommitted(state, ledger)) and document.work.model_extra is not None:
        document.work.model_extra["uncommitted"] = lacking
    return document


def _uncommitted(state: RepoState, ledger: Ledger) -> list[str]:
    folders = tuple(path for path in state.dirty if path.endswith("/"))
    changed = (file.path for file in ledger.files.values() if file.role != "read")
    return sorted(path for path in changed if path in state.dirty or path.startswith(folders))


def _commits(opened: OpenSession) -> list[str]:
    """The subjects of the session's commits."""
    session = opened.session
    return git.subjects_since(opened.project, session.created, session.operator)[:_MOST_COMMITS]
