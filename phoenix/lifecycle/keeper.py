"""Access to sessions: one at a time for each, the same in the daemon, a hook's own process and a command."""

import threading
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field
from functools import cached_property
from pathlib import Path

from phoenix import repo, settings
from phoenix.errors import UserError
from phoenix.ledger.curation import Curated
from phoenix.model import Ledger, Project, Session
from phoenix.paths import Env
from phoenix.store.curations import Curations
from phoenix.store.database import Database, StandIn
from phoenix.store.errorlog import ErrorLog
from phoenix.store.files import locked
from phoenix.store.sessions import Sessions
from phoenix.text import digest

Job = Callable[[], object]

_SAVE_DELAY = 5  # seconds; what a tick leaves unsaved can be read again from the transcript


class Busy(UserError):
    """A tick found its session in use, and does not wait."""


@dataclass
class _Slot:
    lock: threading.RLock = field(default_factory=threading.RLock)
    session: Session | None = None
    revision: str = ""
    users: int = 0


class SessionManager:
    """Everything that one data folder holds. `schedule` is the daemon's: only there does work outlast an event."""

    def __init__(self, home: Path, schedule: Callable[[str, Job, float], None] | None = None) -> None:
        self.home = home
        self.database = Database(home)
        self.sessions = Sessions(self.database)
        self.curations = Curations(home)
        self.errors = ErrorLog(home)
        self.resident = schedule is not None
        self._schedule = schedule
        self._deferred: dict[str, Job] = {}
        self._slots: dict[str, _Slot] = {}
        self._lock = threading.Lock()

    def stand_in(self) -> "SessionManager":
        """One without the store, which `upkeep.rebuild` can fill from checkpoints and transcripts."""
        other = SessionManager(self.home)
        other.database = other.sessions.database = StandIn(self.home)
        other.errors = self.errors
        return other

    @property
    def is_stand_in(self) -> bool:
        return isinstance(self.database, StandIn)

    def later(self, key: str, job: Job, delay: float = 0) -> None:
        """Do a job once the reply is ready: in the daemon, on another thread. Waiting jobs with one key are one job."""

        def guarded() -> None:
            with self.errors.catch(key.partition(" ")[0]):
                job()

        if self._schedule:
            self._schedule(key, guarded, delay)
        else:
            self._deferred.setdefault(key, guarded)

    def finish(self) -> None:
        """Outside the daemon, do the jobs that `later` was given."""
        while self._deferred:
            self._deferred.pop(next(iter(self._deferred)))()

    def live(self) -> list[Session]:
        """The sessions held in memory. Only look at them."""
        return [session for slot in list(self._slots.values()) if (session := slot.session)]

    def curated(self, project: str, *sessions: str) -> Curated:
        return Curated(self.curations.read(), project, sessions)

    def peek(self, session_id: str) -> "OpenSession":
        """A private copy of a session, which nothing saves."""
        if not (session := self.sessions.load(session_id)):
            raise UserError(f"There is no session {session_id}. `phoenix list` shows them.")
        return OpenSession(self, session, saved=False)

    @contextmanager
    def visit(
        self, session_id: str, new: Callable[[], Session] | None = None, *, tick: bool = False, brief: bool = False
    ) -> Iterator["OpenSession"]:
        """Have a session to oneself, and save it afterwards. Without `new`, an unknown session is a `UserError`.

        In the daemon a `brief` visit is saved a little later, unless it did something that reading the transcript
        again would not. A `tick` is brief, and waits for nobody (`Busy`).
        """
        with self._slot(session_id, tick) as slot:
            revision = self.sessions.revision(session_id)
            if revision != slot.revision or not slot.session:
                slot.session, slot.revision = self.sessions.load(session_id) or (new and new()) or None, revision
            if not (session := slot.session):
                raise UserError(f"There is no session {session_id}. `phoenix list` shows them.")
            before = _irreplaceable(session)
            try:
                yield OpenSession(self, session, tick=tick)
            except BaseException:
                slot.session = None
                raise
            if (tick or brief) and self.resident and revision and before == _irreplaceable(session):
                self.later(f"save {session_id}", lambda: self.flush(session_id), _SAVE_DELAY)
                return
            with self.errors.catch("store"):  # the checkpoint is on disk, and the note must still go out
                slot.revision = self.sessions.save(session, 0.1 if tick else 1)
            if session.state != "live" or not self.resident:
                slot.session = None

    def flush(self, session_id: str) -> None:
        """Save what brief visits have left unsaved."""
        if self.sessions.revision(session_id):
            with self.visit(session_id):
                return
        with self._slot(session_id, tick=False) as slot:  # it was erased
            slot.session = None

    @contextmanager
    def _slot(self, session_id: str, tick: bool) -> Iterator[_Slot]:
        with self._lock:
            slot = self._slots.setdefault(session_id, _Slot())
            slot.users += 1
        try:
            if not slot.lock.acquire(timeout=0.4 if tick else 60):
                raise Busy(f"Session {session_id} is busy.")
            try:
                # Sessions share 4,096 lock files, so that those never need cleaning up.
                with locked(self.home / "run" / "locks" / digest(session_id)[:3], 0.05 if tick else 1):
                    yield slot
            finally:
                slot.lock.release()
        finally:
            with self._lock:
                slot.users -= 1
                if not slot.users and not slot.session:
                    del self._slots[session_id]


def _irreplaceable(session: Session) -> object:
    gate, gauge, triggers = session.gate, session.gauge, session.triggers
    return (
        (session.state, session.client, session.off, session.handoff, len(session.history), len(session.messages)),
        (triggers.pressure, gate.spent, len(gate.said), len(gate.waiting), gauge.nominal, gauge.shown),
    )


@dataclass
class OpenSession:
    """A session in hand, with what belongs to it."""

    keeper: SessionManager
    session: Session
    tick: bool = False  # somebody is waiting
    saved: bool = True  # false for a private copy, which must cause nothing

    @property
    def env(self) -> Env:
        return self.session.env

    @cached_property
    def project(self) -> Project:
        found = repo.project_at(self.session.folder)
        if found.key == self.session.project:
            return found
        return Project(self.session.project, self.session.project.rpartition("-")[0], Path(self.session.folder))

    @cached_property
    def settings(self) -> settings.Settings:
        return settings.load(self.env, Path(self.session.folder))

    @property
    def curated(self) -> Curated:
        return self.keeper.curated(self.session.project, self.session.id, *self.session.lineage)

    def view(self) -> Ledger:
        """The ledger with the user's pins and corrections: what every output shows."""
        return self.curated.view(self.session.ledger)

    def corrected(self) -> Ledger:
        """The ledger to inherit: with what was edited and forgotten, and without pins, which follow their own scope."""
        session = self.session
        entries = [entry for entry in self.keeper.curations.read() if entry.action != "remember"]
        ledger = Curated(entries, session.project, [session.id, *session.lineage]).view(session.ledger)
        unpinned = {"pinned": None, "turn": ledger.turn}
        return ledger.model_copy(
            update={"items": [i.model_copy(update=unpinned) if i.pinned else i for i in ledger.items]}
        )

    def tell(self, message: str) -> None:
        """Show the user a line, at the next hook that can."""
        self.session.messages[:] = [*self.session.messages[-3:], message]


def new_session(session_id: str, project: Project, env: Env) -> Session:
    now = time.time()
    return Session(id=session_id, project=project.key, folder=str(project.root), env=env, created=now, active=now)
