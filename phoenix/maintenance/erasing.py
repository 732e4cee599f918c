"""Erases a session or a project from all that Phoenix keeps. The client's transcripts are not Phoenix's, and stay."""

import shutil
from collections.abc import Iterable
from contextlib import suppress
from itertools import filterfalse
from pathlib import Path

from phoenix import projects
from phoenix.ledger.inheritance import without_words
from phoenix.ledger.operations import apply
from phoenix.model import OUTLOOK, Carried, Curation, Forget, Project, Session, is_conversation
from phoenix.session import OpenSession, SessionManager, compaction, forks, readings, rules, saving, sync_transcript
from phoenix.session.sync import only_inherited, start_over
from phoenix.store import checkpoints, purge
from phoenix.store.erased import mark_erased
from phoenix.store.files import write_atomically
from phoenix.text import short_id


def erase_session(manager: SessionManager, name: str) -> None:
    _erase(manager, {name}, None)
    wipe(manager, [short_id(name)])


def projects_in(manager: SessionManager, project: Project) -> list[Project]:
    """Return the project of a folder, and then each conversation whose workspace it is."""
    keys = {each.project for each in manager.sessions.find(folder=str(project.root)) if is_conversation(each.project)}
    own = manager.project_at(str(project.root)) if is_conversation(project.key) else project
    return [own, *(projects.of_conversation(key, project.root) for key in sorted(keys))]


def erase_project(manager: SessionManager, project: Project) -> int:
    """Erase a project and return how many sessions it had. Global pins belong to no project, and stay."""
    with manager.database.read() as db:
        names = purge.sessions_of(db, project.key)
    kept = [each for each in manager.curations.read() if each.project == project.key and each.scope == "global"]
    if kept:
        manager.curations.append(*(each.model_copy(update={"project": "", "session": ""}) for each in kept))
    _erase(manager, names, project.key)
    _delete_folder(manager.home, project.key)
    wipe(manager, [project.key, str(project.root), *map(short_id, names)])
    return len(names)


def _delete_folder(home: Path, project: str) -> None:
    """Delete a project's folder, but for what `install --project` needs."""
    mark = checkpoints.local_mark(home, project)
    kept = (mark, projects.place_file(home, project)) if mark.exists() else ()
    for path in set(mark.parent.glob("*")).difference(kept):
        if path.is_dir():
            shutil.rmtree(path)
        else:
            path.unlink()
    with suppress(OSError):
        mark.parent.rmdir()


def _erase(manager: SessionManager, names: set[str], project: str | None) -> None:
    for name in names:  # first, so that nothing under way can store it again
        mark_erased(manager.home, name)
    doomed = list(map(manager.copy_of, filter(None, map(manager.load, names))))
    own = _erase_curation(manager, doomed, names, project)
    for key in {opened.session.project for opened in doomed}:
        rules.erase(manager, key, names, own)
    openings, originals = set[str](), set[str]()
    for opened in doomed:
        openings |= forks.bar(opened)
        originals.update(opened.session.lineage)
        saving.delete_files(opened)
        manager.readings.delete(opened.session.project, opened.session.id)
    with manager.database.read() as db:
        copies = purge.starting_at(db, openings) - names - originals
        heirs = {heir for name in names | copies for heir in purge.mentioning(db, name)} - names
    for heir in heirs | copies:
        with manager.open(heir) as opened:
            _disinherit(opened, names, own, is_fork=heir in copies)
    with manager.database.write(30) as db:
        purge.delete_sessions(db, names)
        purge.delete_traces(db, names, project)
        purge.merge_keywords(db)


def _erase_curation(
    manager: SessionManager, doomed: list[OpenSession], names: set[str], project: str | None
) -> set[str]:
    """Take the sessions' pins and edits out of the curation file. Return the ids of all the items that were theirs."""
    own = {each.id for each in manager.curations.read() if each.session in names and each.action in ("remember", "add")}
    own.update(item.id for each in doomed for item in each.session.ledger.items if not item.source.session)

    def is_doomed(entry: Curation) -> bool:
        # An entry that forgets holds no words, and must go on hiding the same in other sessions.
        return entry.project == project or (entry.action != "forget" and (entry.session in names or entry.id in own))

    if manager.curations.path.exists():
        manager.curations.withdraw(lambda each: each.project == project and each.scope != "global" and each.text != "")
        manager.curations.erase(is_doomed)
    return own


def _disinherit(opened: OpenSession, names: set[str], ids: set[str], *, is_fork: bool) -> None:
    """`ids` are the erased items', which a fork and its heirs hold as the fork's. A fork is read again without them."""
    session, manager = opened.session, opened.manager
    strip(session, names, ids | {item.id for item in session.ledger.items if item.kind in OUTLOOK})
    readings.forget_outlook(opened)
    if is_fork:
        manager.readings.delete(session.project, session.id)
    saving.delete_files(opened)  # the name may tell the erased goal, and what the file lists would be taken for an edit
    had_file, session.file = bool(session.file), ""
    with manager.database.write(30) as db:
        purge.delete_checkpoints(db, session.id)
    if is_fork and opened.transcript.end() is not None:
        start_over(session, only_inherited(session.ledger))
        sync_transcript(manager.copy_of(session), final=session.state != "live")
        with manager.database.write(30) as db:
            purge.delete_memories(db, [session.id])
        manager.each_feature(lambda feature: feature.on_end(opened))
    if had_file:
        saving.write(opened, None)


def strip(session: Session, names: set[str], ids: set[str]) -> None:
    """Take out of a session all that it has of the erased ones."""
    ledger = session.ledger = without_words(session.ledger, lambda quote: quote.source.session in names)
    apply(ledger, Forget(ids, set(), set()))
    if ledger.last_test and ledger.last_test.session in names:
        ledger.last_test = None
    ledger.summary = ""
    compaction.carry_on(session)  # a summary repeats the note
    if names.intersection(session.ancestors):  # inherited files have no line, and do not say whose they were
        session.ledger.files = {path: file for path, file in session.ledger.files.items() if file.line}
        if session.repo:
            session.repo.seen = {}
    session.ancestors = list(filterfalse(names.__contains__, session.ancestors))
    session.lineage = list(filterfalse(names.__contains__, session.lineage))
    session.rules_seen = [seen for seen in session.rules_seen if seen.id not in ids and names.isdisjoint(seen.sessions)]
    session.gate.waiting, session.messages = [], []
    session.carried = session.carried and Carried(cycle=session.carried.cycle)
    session.gate.said = [key for key in session.gate.said if key.rpartition(" ")[2] not in names]
    present = {item.id for item in session.ledger.items}
    session.triggers.crystals = [crystal for crystal in session.triggers.crystals if crystal in present]


def wipe(manager: SessionManager, signs: Iterable[str]) -> None:
    """Clear the deleted bytes out of every file. Stores that were set aside cannot be searched, and go whole."""
    home, database = manager.home, manager.database
    had_backup = database.backup.exists()
    for copy in (
        *home.glob("phoenix.db*.damaged-*"),
        *home.glob(".*.tmp"),
        *home.glob("run/warnings/*"),
        database.backup,
    ):
        copy.unlink(missing_ok=True)
    # A checkpoint's name holds its topic, and a warning may hold that name.
    signs = [*signs, checkpoints.SUFFIX]
    for log in home.glob(f"{manager.errors.log_file.name}*"):
        lines = log.read_text(encoding="utf-8", errors="replace").splitlines(keepends=True)
        write_atomically(log, "".join(line for line in lines if not any(sign in line for sign in signs)))
    purge.compact(database)
    if had_backup:
        database.back_up()
