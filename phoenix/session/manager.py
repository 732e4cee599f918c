"""Access to sessions: one user at a time for each, and no update lost."""

import threading
import time
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import contextmanager, suppress
from dataclasses import dataclass, field
from functools import partial
from pathlib import Path
from typing import NoReturn, TypeVar

from phoenix import projects
from phoenix.errors import Busy, UserError
from phoenix.extract.upgrade import is_stated
from phoenix.hosts import Host
from phoenix.ledger.curation import Curated
from phoenix.model import Project, Session
from phoenix.paths import Env
from phoenix.session import merging, recovery
from phoenix.session.feature import Feature
from phoenix.session.opened import OpenSession
from phoenix.session.runtime import Job, Runtime
from phoenix.store.curations import Curations
from phoenix.store.database import Database, StandIn, Unusable
from phoenix.store.erased import is_erased
from phoenix.store.errorlog import ErrorLog
from phoenix.store.files import try_lock
from phoenix.store.readings import ReadingFiles
from phoenix.store.rules import RuleFiles
from phoenix.store.sessions import Conflict, Sessions
from phoenix.text import digest

Found = TypeVar("Found")
_SAVE_DELAY = 5  # seconds; what a tick leaves unsaved can be read again from the transcript
_AFTER_THE_REPLY = 0.005
_ATTEMPTS = 3  # to save, each after a merge with whoever was quicker


@dataclass
class _Slot:
    """A session that this process holds."""

    lock: threading.RLock = field(default_factory=threading.RLock)
    session: Session | None = None
    revision: str = ""
    base: merging.Base | None = None  # the session as that revision has it
    is_unsaved: bool = False
    users: int = 0

    def hold(self, session: Session | None, revision: str) -> None:
        self.session, self.revision, self.is_unsaved = session, revision, False
        self.base = merging.base_of(session) if session else None


class SessionManager:
    """Everything that one data folder holds, with the hosts and features that work on it."""

    def __init__(self, home: Path, hosts: Sequence[Host], features: Sequence[Feature], runtime: Runtime) -> None:
        self.home, self.hosts, self.features, self.runtime = home, hosts, features, runtime
        self.database = Database(home, is_stated)
        self.sessions = Sessions(self.database)
        self.curations = Curations(home)
        self.rules = RuleFiles(home)
        self.readings = ReadingFiles(home)
        self.errors = ErrorLog(home)
        self._slots: dict[str, _Slot] = {}
        self._lock = threading.Lock()
        self._just_ended: dict[str, Session] = {}  # by revision; the next start is about to read it

    def stand_in(self) -> "SessionManager":
        """Return a manager without the store, which can be filled from checkpoints and transcripts."""
        other = SessionManager(self.home, self.hosts, self.features, Runtime())
        other.database = other.sessions.database = StandIn(self.home)
        other.errors = self.errors
        return other

    @property
    def is_stand_in(self) -> bool:
        return isinstance(self.database, StandIn)

    def close(self) -> None:
        """Do the jobs that are left, and let go of the store."""
        self.runtime.finish()
        self.database.close()

    def host(self, name: str = "") -> Host:
        return next((host for host in self.hosts if host.name == name), self.hosts[0])

    def each_feature(self, call: Callable[[Feature], Iterable[Found] | None]) -> list[Found]:
        """Return all that the features give. One that fails is reported, and costs the others nothing."""
        found: list[Found] = []
        for feature in self.features:
            with self.errors.catch(feature.name):
                found += call(feature) or ()
        return found

    def after_reply(self, key: str, job: Job, delay: float = 0) -> None:
        self.runtime.after_reply(key, partial(self._guarded, key, job), delay)

    def in_background(self, key: str, job: Job, delay: float = 0) -> bool:
        return self.runtime.in_background(key, partial(self._guarded, key, job), delay)

    def _guarded(self, key: str, job: Job) -> None:
        with self.errors.catch(key.partition(" ")[0]):
            job()

    def held(self) -> dict[str, Session]:
        """Return the live sessions that this process holds in memory, by id. Only look at them."""
        return {name: session for name, slot in list(self._slots.items()) if (session := slot.session)}

    def project_at(self, folder: Path | str) -> Project:
        return projects.project_at(folder, self.home)

    def register(self, project: Project, env: Env) -> None:
        """Note where a project is. If it has moved, its sessions follow."""
        if moved := projects.register(project, self.home, env):
            self.sessions.move(project.key, *moved)

    def curated(self, project: str, *sessions: str) -> Curated:
        return Curated(self.curations.read(), project, sessions)

    def load(self, session_id: str) -> Session | None:
        stored = self.sessions.stored(session_id)
        return stored and recovery.session_of(self, session_id, stored)

    def copy_of(self, session: Session) -> OpenSession:
        return OpenSession(self, session, is_copy=True)

    def peek(self, session_id: str) -> OpenSession:
        """Return a private copy of a session, which nothing saves."""
        at_hand = self._just_ended.pop(self.sessions.revision(session_id), None)
        return self.copy_of(at_hand or self.load(session_id) or _unknown(session_id))

    def blank(self, project: Project, env: Env) -> OpenSession:
        """Return a session that has not happened, as the reader of a note that a command prints."""
        return self.copy_of(new_session("", project, env))

    @contextmanager
    def open(
        self, session_id: str, new: Callable[[], Session] | None = None, *, tick: bool = False, brief: bool = False
    ) -> Iterator[OpenSession]:
        """Have a session to oneself, and save it afterwards. Without `new`, an unknown session is a `UserError`.

        After a `brief` use the save is left to the background: for some seconds, if reading the transcript again would
        bring back all that happened. A `tick` is brief, and raises `Busy` rather than wait.
        """
        with self._slot(session_id, tick) as slot:
            session = self._current(slot, session_id, new)
            before = merging.irreplaceable(session)
            try:
                yield OpenSession(self, session, is_tick=tick)
            except BaseException:
                slot.session = None
                raise
            delay = _SAVE_DELAY if before == merging.irreplaceable(session) else _AFTER_THE_REPLY
            save_later = partial(self.in_background, f"save {session_id}", partial(self.flush, session_id), delay)
            if (tick or brief) and slot.revision and session.state == "live" and save_later():
                slot.is_unsaved = True
                return
            with self.errors.catch("store"), self._noting_failure(session):  # the note must still go out
                self._save(slot, session, 0.1 if tick else 1)
                if session.state != "live" and slot.revision and session.worked:
                    self._just_ended = {slot.revision: session}
            if session.state != "live":
                slot.session = None

    def can_save(self, session: Session) -> bool:
        """Whether the store takes a write now. If not, the next hook may not know what this one has put off."""
        with suppress(UserError):
            self.sessions.probe(session.project)
            return not self.is_stand_in
        return False

    def unsaved_mark(self, project: str) -> Path:
        """Return the file that exists while a project's checkpoints may know more than the store."""
        return self.home / "run" / f"{project}.unsaved"

    @contextmanager
    def _noting_failure(self, session: Session) -> Iterator[None]:
        try:
            yield
        except Unusable:
            with suppress(OSError):
                self.unsaved_mark(session.project).touch(0o600)
            raise

    def _current(self, slot: _Slot, session_id: str, new: Callable[[], Session] | None) -> Session:
        revision = self.sessions.revision(session_id)
        if revision != slot.revision and slot.session and slot.is_unsaved:
            self._save(slot, slot.session, 0.1)
        elif revision != slot.revision or not slot.session:
            slot.hold(self.load(session_id) or (new() if new else None), revision)
        return slot.session or _unknown(session_id)

    def _save(self, slot: _Slot, session: Session, timeout: float) -> None:
        for _ in range(_ATTEMPTS - 1):
            try:
                return slot.hold(session, self.sessions.save(session, slot.revision, timeout))
            except Conflict:
                revision = self.sessions.revision(session.id)
            if not revision and is_erased(self.home, session.id):
                return slot.hold(None, "")
            winner = self.load(session.id)
            if winner and slot.base:
                merging.take_in(session, winner, slot.base)
                slot.base = merging.base_of(winner)
            slot.revision = revision
        return slot.hold(session, self.sessions.save(session, slot.revision, timeout))

    def flush(self, session_id: str) -> None:
        """Save what brief uses have left unsaved."""
        with self._slot(session_id, tick=False) as slot:
            if slot.session and slot.is_unsaved:
                self._save(slot, slot.session, 1)

    @contextmanager
    def _slot(self, session_id: str, tick: bool) -> Iterator[_Slot]:
        with self._lock:
            slot = self._slots.setdefault(session_id, _Slot())
            slot.users += 1
        try:
            if not slot.lock.acquire(timeout=0.4 if tick else 60):
                raise Busy(f"Session {session_id} is busy.")
            try:
                # Sessions share 4,096 lock files, which so never need cleaning up. Without the lock, `_save` merges.
                with try_lock(self.home / "run" / "locks" / digest(session_id)[:3], 0.05 if tick else 1):
                    yield slot
            finally:
                slot.lock.release()
        finally:
            with self._lock:
                slot.users -= 1
                if not slot.users and not slot.session:
                    del self._slots[session_id]


def _unknown(session_id: str) -> NoReturn:
    raise UserError(f"There is no session {session_id}. `phoenix list` shows them.")


def new_session(session_id: str, project: Project, env: Env) -> Session:
    now = time.time()
    return Session(id=session_id, project=project.key, folder=str(project.root), env=env, created=now, active=now)
