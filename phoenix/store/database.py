"""The SQLite file: connections, transactions, its backup, and what happens when it is damaged."""

import os
import shutil
import sqlite3
from collections.abc import Iterator
from contextlib import closing, contextmanager, suppress
from pathlib import Path

from phoenix.errors import UserError
from phoenix.paths import signature
from phoenix.store.files import locked, open_private, replace, set_aside, try_lock
from phoenix.store.migrations import LabelTest, migrate

_IDLE_CONNECTIONS = 3
_JOURNAL = 4_000_000  # bytes
_OLDEST = (3, 32)  # for generated columns and `iif`
_ADVICE = "Check free space, permissions and any sandbox."


class Damaged(UserError):
    """The store was corrupt and has been set aside. Trying again works, on the backup or on a new one."""


class Unusable(UserError):
    """The store is locked, or its disk is full, read-only or denied. Nothing is wrong with the file."""


class Database:
    """Safe to share between threads. SQLite's errors leave it as `UserError`."""

    def __init__(self, home: Path, is_stated: LabelTest | None = None) -> None:
        self._is_stated = is_stated
        self._lock = home / "run" / "store.lock"
        self.path = home / "phoenix.db"
        self.backup = home / "phoenix.db.backup"
        self._is_frozen = False
        self._idle: list[tuple[sqlite3.Connection, int]] = []

    @contextmanager
    def read(self) -> Iterator[sqlite3.Connection]:
        """Borrow a connection in autocommit mode. Rows are `sqlite3.Row`."""
        if sqlite3.sqlite_version_info < _OLDEST:
            raise UserError(f"Phoenix needs SQLite 3.32 or later, and this Python has {sqlite3.sqlite_version}.")
        db, inode = None, self._inode()
        try:
            db, inode = self._borrow(inode)
            yield db
        except sqlite3.DatabaseError as error:
            if db:
                db.close()
                db = None
            raise self._explained(error, inode) from error
        except OSError as error:
            if db:
                raise
            raise Unusable(f"The store {self.path} cannot be used: {error.strerror}. {_ADVICE}") from error
        finally:
            if db and len(self._idle) < _IDLE_CONNECTIONS:
                self._idle.append((db, inode))
            elif db:
                db.close()

    @contextmanager
    def write(self, timeout: float = 5) -> Iterator[sqlite3.Connection]:
        """One transaction. Keep it short: other writers wait for it."""
        with self.read() as db:
            db.execute(f"PRAGMA busy_timeout = {int(timeout * 1000)}")
            self._empty_journal(db)
            with db:
                db.execute("BEGIN IMMEDIATE")
                yield db

    def _empty_journal(self, db: sqlite3.Connection) -> None:
        """Move a long journal into the store.

        In SQLite up to 3.51.2, a checkpoint that races another connection's commit can lose pages (the WAL-reset bug).
        So no commit checkpoints by itself, and this runs while `db` keeps all writers out.
        """
        if int(signature(f"{self.path}-wal").partition(":")[0] or 0) > _JOURNAL:
            with db, self.read() as other:
                db.execute("BEGIN IMMEDIATE")
                other.execute("PRAGMA wal_checkpoint(PASSIVE)")

    def freeze(self) -> bool:
        """Read the store from now on as a file that does not change, if its folder takes no write. Return whether so.

        SQLite needs a journal even to read, and cannot make one there. Where there is none, no process has the store
        open, and the file is whole.
        """
        is_at_rest = bool(self._inode()) and not signature(f"{self.path}-wal")
        self._is_frozen = is_at_rest and not os.access(self.path.parent, os.W_OK)
        with suppress(UserError), self.read():
            return self._is_frozen
        self._is_frozen = False
        return False

    def close(self) -> None:
        with suppress(IndexError):
            while True:
                self._idle.pop()[0].close()

    def check(self) -> None:
        """Read every page. Raises `Damaged`, having set the file aside, or `UserError` if it takes no write."""
        with self.write(2) as db:
            if db.execute("PRAGMA quick_check(1)").fetchone()[0] != "ok":
                error = sqlite3.DatabaseError("failed its check")
                error.sqlite_errorname = "SQLITE_CORRUPT"
                raise error

    def back_up(self) -> None:
        """Replace the backup, unless the store turns out to be damaged."""
        draft = self.backup.with_name(f".backup.{os.getpid()}.tmp")
        try:
            os.close(open_private(draft, os.O_CREAT | os.O_TRUNC | os.O_WRONLY))
            with self.read() as db:
                db.execute("VACUUM INTO ?", (str(draft),))  # reads every page, and copies no deleted byte
            replace(draft, self.backup)
        finally:
            draft.unlink(missing_ok=True)

    def _inode(self) -> int:
        try:
            return self.path.stat().st_ino
        except FileNotFoundError:
            return 0

    def _borrow(self, inode: int) -> tuple[sqlite3.Connection, int]:
        with suppress(IndexError):
            while True:
                db, opened = self._idle.pop()
                if opened == inode:
                    return db, inode
                db.close()  # the file was deleted or replaced under it
        with try_lock(self._lock, 0.3 if inode else 5) as is_free:
            if not self._inode():
                if not is_free:
                    raise Unusable(f"The store {self.path} cannot be made. Another program is holding it.")
                self._create()
            place = f"{self.path.absolute().as_uri()}?mode=ro&immutable=1" if self._is_frozen else self.path
            db = sqlite3.connect(place, timeout=0.3, isolation_level=None, check_same_thread=False, uri=self._is_frozen)
            try:
                db.row_factory = sqlite3.Row
                migrate(db, self.path, self._is_stated)
                db.executescript(
                    "PRAGMA synchronous = NORMAL; PRAGMA secure_delete = FAST; PRAGMA journal_size_limit = 2000000;"
                    "PRAGMA cache_size = -500; PRAGMA wal_autocheckpoint = 0"
                )
            except BaseException:
                db.close()
                raise
        return db, self._inode()

    def _create(self) -> None:
        for suffix in ("-wal", "-shm"):  # a journal without its store would corrupt the next one
            Path(f"{self.path}{suffix}").unlink(missing_ok=True)
        draft = self.path.with_name(".store.tmp")
        os.close(open_private(draft, os.O_CREAT | os.O_TRUNC | os.O_WRONLY))
        if self.backup.exists():
            shutil.copyfile(self.backup, draft)
            try:
                with closing(sqlite3.connect(draft, isolation_level=None)) as db:
                    db.execute("DELETE FROM projects")  # checkpoints may be newer than the backup
                    db.execute("PRAGMA journal_mode = WAL")
            except sqlite3.DatabaseError as error:
                if not _is_corruption(error):
                    raise
                set_aside(self.backup)
                os.truncate(draft, 0)
        replace(draft, self.path)

    def _explained(self, error: sqlite3.DatabaseError, inode: int) -> UserError:
        if self._is_frozen or not _is_corruption(error):  # a frozen one may only have changed meanwhile
            busy = getattr(error, "sqlite_errorname", "").startswith("SQLITE_BUSY")
            advice = "Another program is holding it." if busy else _ADVICE
            return Unusable(f"The store {self.path} cannot be used: {error}. {advice}")
        self.close()
        with locked(self._lock, 5):
            if inode and self._inode() == inode:
                aside = set_aside(self.path)
                with suppress(FileNotFoundError):
                    os.rename(f"{self.path}-wal", f"{aside}-wal")
        return Damaged(
            f"The store was damaged. It is set aside in {self.path.parent}, and rebuilt from the checkpoints."
        )


class StandIn(Database):
    """An empty store in memory, for one event or command while the real one is unusable."""

    def __init__(self, home: Path) -> None:
        super().__init__(home)
        self._db = sqlite3.connect(":memory:", isolation_level=None)
        self._db.row_factory = sqlite3.Row
        migrate(self._db, self.path, lambda *_: False)

    @contextmanager
    def read(self) -> Iterator[sqlite3.Connection]:
        yield self._db

    def close(self) -> None:
        self._db.close()


def _is_corruption(error: sqlite3.Error) -> bool:
    return getattr(error, "sqlite_errorname", "").startswith(("SQLITE_CORRUPT", "SQLITE_NOTADB"))
