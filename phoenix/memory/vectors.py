"""Vectors in the store, each beside the name of the model that made it."""

from collections.abc import Iterable
from sqlite3 import Connection, Cursor

from phoenix.memory import memories
from phoenix.memory.records import Memory


def waiting(db: Connection) -> int:
    return int(db.execute("SELECT count(*) FROM memories WHERE unembedded > 0").fetchone()[0])


def next_waiting(db: Connection, limit: int) -> list[Memory]:
    """What the guards need comes first, and then the newest."""
    return memories.select(db, "unembedded > 0 ORDER BY unembedded DESC, id DESC LIMIT ?", limit)


def put(db: Connection, model: str, made: Iterable[tuple[int, bytes]]) -> None:
    for memory, vector in made:
        # It may have been erased meanwhile, or embedded by another worker.
        if db.execute("UPDATE memories SET unembedded = 0 WHERE id = ? AND unembedded > 0", (memory,)).rowcount:
            db.execute("INSERT INTO vectors (memory, model, vector) VALUES (?, ?, ?)", (memory, model, vector))


def is_of(db: Connection, model: str) -> bool:
    last = db.execute("SELECT model FROM vectors ORDER BY number DESC LIMIT 1").fetchone()
    return not last or last[0] == model


def embed_again(db: Connection) -> None:
    """Vectors of two models cannot be compared, so all are made again."""
    db.execute("UPDATE memories SET unembedded = 1 + (kind != 'dialogue') WHERE id IN (SELECT memory FROM vectors)")
    db.execute("DELETE FROM vectors")


def since(db: Connection, model: str, number: int) -> Cursor:
    """The vectors made after that one, each with what the ranking needs to know of its memory."""
    query = """SELECT number, id, project, kind, session, line, turn, at, length(text) + length(about), vector
        FROM vectors JOIN memories ON id = memory WHERE number > ? AND model = ? ORDER BY number"""
    return db.execute(query, (number, model))
