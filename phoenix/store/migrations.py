"""The store's schema, as named steps. Once released, a step is never changed: append another."""

import sqlite3
from collections.abc import Callable

from phoenix.errors import NewerData
from phoenix.store import accents

# Whether a quotation's words bear out its label, given its kind, speaker, text and reason. SQL knows it as `is_stated`.
LabelTest = Callable[[str, str, str, str], bool]
_INDEXED = "text, about, why, extra, tags"
_WORDED = "about || ' ' || text || ' ' || why"

MIGRATIONS: dict[str, tuple[str, ...]] = {
    "sessions": (
        # `body` is the whole Session as JSON. It comes last, so that reading the other columns does not load it.
        """CREATE TABLE sessions (
            id TEXT PRIMARY KEY, project TEXT NOT NULL, folder TEXT NOT NULL, branch TEXT NOT NULL,
            state TEXT NOT NULL, attended INTEGER NOT NULL, worked INTEGER NOT NULL, active REAL NOT NULL,
            client INTEGER NOT NULL, client_born TEXT NOT NULL, title TEXT NOT NULL, file TEXT NOT NULL,
            start TEXT NOT NULL, revision TEXT NOT NULL, body TEXT NOT NULL)""",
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
    "memory": (
        # An id is never used twice, since a worker may hold the vector of a deleted row. `tags` lets the keyword
        # index itself narrow a search to a project and a kind.
        """CREATE TABLE memories (
            id INTEGER PRIMARY KEY AUTOINCREMENT, key TEXT NOT NULL, project TEXT NOT NULL, session TEXT NOT NULL,
            kind TEXT NOT NULL, type TEXT NOT NULL, speaker TEXT NOT NULL, line INTEGER NOT NULL, turn INTEGER NOT NULL,
            at REAL NOT NULL, pinned TEXT NOT NULL, closed INTEGER NOT NULL, unembedded INTEGER NOT NULL,
            standing TEXT NOT NULL DEFAULT '', text TEXT NOT NULL, about TEXT NOT NULL, why TEXT NOT NULL,
            extra TEXT NOT NULL, story TEXT,
            tags TEXT AS ('0p' || substr(project, -8) || ' 0k' || replace(kind, '_', '')), UNIQUE (key, project))""",
        "CREATE INDEX memories_by_line ON memories (session, line)",
        "CREATE INDEX memories_unembedded ON memories (unembedded) WHERE unembedded > 0",
        "CREATE INDEX memories_wise ON memories (standing) WHERE standing != ''",
        "CREATE INDEX memories_pinned ON memories (pinned) WHERE pinned != ''",
        """CREATE VIRTUAL TABLE keywords USING fts5(
            text, about, why, extra, tags, content = memories, content_rowid = id, tokenize = 'porter unicode61')""",
        """CREATE TABLE vectors (
            number INTEGER PRIMARY KEY AUTOINCREMENT, memory INTEGER NOT NULL UNIQUE, model TEXT NOT NULL,
            vector BLOB NOT NULL)""",
        # Where and when a memory was said again.
        """CREATE TABLE echoes (
            memory INTEGER NOT NULL, project TEXT NOT NULL, session TEXT NOT NULL, line INTEGER NOT NULL,
            at REAL NOT NULL, PRIMARY KEY (memory, project, session, line)) WITHOUT ROWID""",
        "CREATE INDEX echoes_by_session ON echoes (session)",
        """CREATE TRIGGER memory_deleted AFTER DELETE ON memories BEGIN
            INSERT INTO keywords (keywords, rowid, text, about, why, extra, tags)
                VALUES ('delete', old.id, old.text, old.about, old.why, old.extra, old.tags);
            DELETE FROM vectors WHERE memory = old.id;
            DELETE FROM echoes WHERE memory = old.id;
        END""",
        # `body` is the Progress as JSON. `touched` is when it last moved, which for an import is long after the work.
        """CREATE TABLE progress (
            session TEXT PRIMARY KEY, project TEXT NOT NULL, transcript TEXT NOT NULL, behind INTEGER NOT NULL,
            touched REAL NOT NULL, body TEXT NOT NULL)""",
    ),
    # Format 2. A session's ledger is upgraded when it is loaded, since a hook has no time for thousands.
    "labels need a basis": (
        "ALTER TABLE sessions ADD COLUMN format INTEGER NOT NULL DEFAULT 1",
        # Format 1 guessed at labels. One stays if its words bear it out, a model reported it, or the user ruled on it.
        """CREATE TEMP TABLE guessed AS SELECT id FROM memories
            WHERE kind IN ('request', 'rule', 'dead_end', 'decision', 'thread', 'step', 'forming') AND pinned = ''
            AND json_extract(story, '$.naming') IS NOT 'declared' AND standing NOT IN ('accepted', 'rejected')
            AND NOT is_stated(kind, speaker, text, why)""",
        f"""INSERT INTO keywords (keywords, rowid, {_INDEXED})
            SELECT 'delete', id, {_INDEXED} FROM memories WHERE id IN guessed""",
        """UPDATE memories SET story = NULL, standing = '', kind = iif(speaker = 'user', 'words', 'insight'),
            type = iif(speaker = 'user', 'feature', 'discovery') WHERE id IN guessed""",
        f"INSERT INTO keywords (rowid, {_INDEXED}) SELECT id, {_INDEXED} FROM memories WHERE id IN guessed",
        """UPDATE memories SET story = json_set(story, '$.naming', '')
            WHERE json_extract(story, '$.naming') = 'proposal'""",
        """UPDATE memories SET type = CASE speaker WHEN 'user' THEN 'feature' ELSE 'discovery' END
            WHERE kind NOT IN ('rule', 'dead_end', 'decision', 'intention')
            AND type IN ('correction', 'failure', 'decision')""",
    ),
    "a cursor holds the host's state apart": (
        """UPDATE progress SET body = json_set(body, '$.cursor.state', json_extract(body, '$.cursor'))
            WHERE json_valid(body)""",
    ),
    "commands and changed files": (
        # The sessions that memory read before it kept those. `tried`: the transcript could not be read then.
        "CREATE TABLE backlog (session TEXT PRIMARY KEY, tried INTEGER NOT NULL DEFAULT 0)",
        "INSERT INTO backlog (session) SELECT session FROM progress",
        """CREATE TRIGGER progress_deleted AFTER DELETE ON progress BEGIN
            DELETE FROM backlog WHERE session = old.session;
        END""",
    ),
    "accents do not matter": (
        f"CREATE TEMP TABLE accented AS SELECT id FROM memories WHERE length(plain_spellings({_WORDED}))",
        f"""INSERT INTO keywords (keywords, rowid, {_INDEXED})
            SELECT 'delete', id, {_INDEXED} FROM memories WHERE id IN accented""",
        f"UPDATE memories SET extra = trim(extra || ' ' || plain_spellings({_WORDED})) WHERE id IN accented",
        f"INSERT INTO keywords (rowid, {_INDEXED}) SELECT id, {_INDEXED} FROM memories WHERE id IN accented",
    ),
}


def pending(db: sqlite3.Connection, where: object) -> list[str]:
    """The steps still to take. Raises `NewerData` if the store has taken one that is not known here."""
    begun = db.execute("SELECT 1 FROM sqlite_master WHERE name = 'migrations'").fetchone()
    taken = {row[0] for row in db.execute("SELECT name FROM migrations")} if begun else set()
    if taken - MIGRATIONS.keys():
        raise NewerData(where)
    return [name for name in MIGRATIONS if name not in taken]


def migrate(db: sqlite3.Connection, where: object, is_stated: LabelTest | None) -> None:
    if not pending(db, where):
        return
    if is_stated:
        db.create_function("is_stated", 4, is_stated)
    db.create_function("plain_spellings", 1, accents.plain_spellings)
    db.execute("PRAGMA journal_mode = WAL").fetchall()  # a full disk fails it only at its last step
    with db:
        db.execute("BEGIN IMMEDIATE")
        db.execute("CREATE TABLE IF NOT EXISTS migrations (name TEXT PRIMARY KEY)")
        for name in pending(db, where):
            for statement in MIGRATIONS[name]:
                db.execute(statement)
            db.execute("INSERT INTO migrations VALUES (?)", (name,))
