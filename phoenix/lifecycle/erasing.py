"""Erases a session or a project from all that Phoenix keeps. The client's transcripts are not Phoenix's, and stay."""

import shutil
from collections.abc import Iterable
from contextlib import suppress
from pathlib import Path

from phoenix.lifecycle import forks, indexing, rhythm, saving
from phoenix.lifecycle.follow import follow, start_over
from phoenix.lifecycle.keeper import OpenSession, SessionManager
from phoenix.model import Item, Ledger, Project, Quote, Session
from phoenix.store import checkpoints, purge
from phoenix.store.erased import mark_erased
from phoenix.store.files import write_atomically


def erase_session(keeper: SessionManager, name: str) -> None:
    _erase(keeper, {name}, None)
    _wipe(keeper, [name[:8]])


def erase_project(keeper: SessionManager, project: Project) -> int:
    """Returns how many sessions it had. Global pins belong to no project, and stay."""
    with keeper.database.read() as db:
        names = purge.sessions_of(db, project.key)
    kept = [each for each in keeper.curations.read() if each.project == project.key and each.scope == "global"]
    if kept:
        keeper.curations.append(*(each.model_copy(update={"project": "", "session": ""}) for each in kept))
    _erase(keeper, names, project.key)
    with suppress(FileNotFoundError):
        shutil.rmtree(checkpoints.own_folder(keeper.home, project.key).parent)
    _wipe(keeper, [project.key, str(project.root), *(name[:8] for name in names)])
    return len(names)


def _erase(keeper: SessionManager, names: set[str], project: str | None) -> None:
    for name in names:  # first, so that nothing under way can store it again
        mark_erased(keeper.home, name)
    own = {each.id for each in keeper.curations.read() if each.session in names and each.action in ("remember", "add")}
    openings, originals = set[str](), set[str]()
    for session in filter(None, map(keeper.sessions.load, names)):
        openings |= forks.bar(keeper, session)
        originals.update(session.lineage)
        own.update(item.id for item in session.ledger.items if not item.source.session)
        _delete_files(OpenSession(keeper, session))
    if keeper.curations.path.exists():
        # An entry that forgets holds no words, and must go on hiding the same in other sessions.
        keeper.curations.erase(
            lambda each: (
                each.project == project or (each.action != "forget" and (each.session in names or each.id in own))
            )
        )
    with keeper.database.read() as db:
        copies = purge.starting_at(db, openings) - names - originals
        heirs = {heir for name in names | copies for heir in purge.mentioning(db, name)} - names
    for heir in heirs | copies:
        with keeper.visit(heir) as visit:
            _disinherit(visit, names, own, is_fork=heir in copies)
    indexing.index_pins(keeper)
    with keeper.database.write(30) as db:
        purge.delete_sessions(db, names)
        purge.delete_traces(db, names, project)
        purge.merge_keywords(db)


def _delete_files(visit: OpenSession) -> None:
    session = visit.session
    rhythm.on_erase(visit)
    checkpoints.draft(visit.keeper.home, session.project, session.id).unlink(missing_ok=True)
    if session.file:
        file = Path(session.file)
        file.unlink(missing_ok=True)
        for copy in file.parent.glob("*"):  # those that were set aside, and those that a killed writer left
            if copy.name.startswith((f"{file.name}.damaged-", f".{file.name[:100]}.")):
                copy.unlink()


def _disinherit(visit: OpenSession, names: set[str], ids: set[str], *, is_fork: bool) -> None:
    """`ids` are the erased items', which a fork and its heirs hold as the fork's. A fork is read again without them."""
    session, keeper = visit.session, visit.keeper
    _strip(session, names, ids)
    _delete_files(visit)  # the name may tell the erased goal, and what the file lists would be taken for an edit
    had_file, session.file = bool(session.file), ""
    with keeper.database.write(30) as db:
        purge.delete_checkpoints(db, session.id)
    if is_fork and Path(session.transcript).is_file():
        start_over(session, Ledger(items=[item for item in session.ledger.items if item.source.session]))
        follow(OpenSession(keeper, session, saved=False), final=session.state != "live")
        with keeper.database.write(30) as db:
            purge.delete_memories(db, [session.id])
        indexing.index(keeper, session)
    if had_file:
        saving.write(visit, None)


def _strip(session: Session, names: set[str], ids: set[str]) -> None:
    def kept(quote: Quote | None) -> Quote | None:
        return None if quote and quote.source.session in names else quote

    def stripped(item: Item) -> Item:
        lists = {"others": list(filter(kept, item.others)), "later": list(filter(kept, item.later))}
        return item.model_copy(update={"about": kept(item.about), "why": kept(item.why), **lists})

    ledger: Ledger = session.ledger
    ledger.items = [stripped(item) for item in ledger.items if kept(item) and item.id not in ids]
    ledger.summary = session.summary = ""  # a summary repeats the note
    for exchange in ledger.exchanges:
        exchange.full_reply, exchange.short_reply = kept(exchange.full_reply), kept(exchange.short_reply)
    if ledger.last_test and ledger.last_test.session in names:
        ledger.last_test = None
    if names.intersection(session.ancestors):  # inherited files have no line, and do not say whose they were
        ledger.files = {path: file for path, file in ledger.files.items() if file.line}
        if session.repo:
            session.repo.seen = {}
    session.ancestors = [name for name in session.ancestors if name not in names]
    session.lineage = [name for name in session.lineage if name not in names]
    session.gate.waiting, session.messages = [], []
    session.gate.said = [key for key in session.gate.said if key.rpartition(" ")[2] not in names]
    present = {item.id for item in ledger.items}
    session.triggers.crystals = [crystal for crystal in session.triggers.crystals if crystal in present]


def _wipe(keeper: SessionManager, signs: Iterable[str]) -> None:
    """Deleted is not gone. Stores that were set aside cannot be searched, and go whole."""
    home, database = keeper.home, keeper.database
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
    for log in home.glob(f"{keeper.errors.log_file.name}*"):
        lines = log.read_text(encoding="utf-8", errors="replace").splitlines(keepends=True)
        write_atomically(log, "".join(line for line in lines if not any(sign in line for sign in signs)))
    purge.compact(database)
    if had_backup:
        database.back_up()
