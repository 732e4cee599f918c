"""The store's schema, as named steps. Once released, a step is never changed: append another."""

import sqlite3

from phoenix.errors import NewerData

MIGRATIONS: dict[str, tuple[str, ...]] = {
    "sessions": (
        # `body` is the whole Session as JSON. It comes last, so that reading the other columns does not load it.
        """CREATE TABLE sessions (
            id TEXT PRIMARY KEY, project TEXT NOT NULL, folder TEXT NOT NULL, branch TEXT NOT NULL,
            state TEXT NOT NULL, attended INTEGER NOT NULL, worked INTEGER NOT NULL, active REAL NOT NULL,
            client INTEGER NOT NULL, client_born TEXT NOT NULL, title TEXT NOT NULL, file TEXT NOT NULL,
            revision TEXT NOT NULL, body TEXT NOT NULL)""",
        "CREATE INDEX sessions_by_project ON sessions (project, active)",
        "CREATE INDEX sessions_by_folder ON sessions (folder, worked, attended, active)",
        "CREATE INDEX sessions_by_branch ON sessions (folder, worked, attended, branch, active)",
        "CREATE INDEX sessions_by_client ON sessions (client, active)",
        "CREATE INDEX sessions_by_state ON sessions (state, project, active)",
        # Checkpoint files as they were written: the last of each cycle, and the latest few.
        """CREATE TABLE checkpoints (
            session TEXT NOT NULL, updated TEXT NOT NULL, cycle INTEGER NOT NULL, body TEXT NOT NULL,
            UNIQUE (session, updated))""",
        # The projects whose checkpoint files the store is known to agree with.
        "CREATE TABLE projects (key TEXT PRIMARY KEY)",
    ),
}


def pending(db: sqlite3.Connection, where: object) -> list[str]:
    """The steps still to take. Raises `NewerData` if the store has taken one that is not known here."""
    begun = db.execute("SELECT 1 FROM sqlite_master WHERE name = 'migrations'").fetchone()
    taken = {row[0] for row in db.execute("SELECT name FROM migrations")} if begun else set()
    if taken - MIGRATIONS.keys():
        raise NewerData(where)
    return [name for name in MIGRATIONS if name not in taken]


def migrate(db: sqlite3.Connection, where: object) -> None:
    if not pending(db, where):
        return
    db.execute("PRAGMA journal_mode = WAL")
    with db:
        db.execute("BEGIN IMMEDIATE")
        db.execute("CREATE TABLE IF NOT EXISTS migrations (name TEXT PRIMARY KEY)")
        for name in pending(db, where):
            for statement in MIGRATIONS[name]:
                db.execute(statement)
            db.execute("INSERT INTO migrations VALUES (?)", (name,))
