"""The keyword index. Whatever a word holds, it is searched for as text and never read as query syntax."""

from collections.abc import Iterable
from math import inf
from sqlite3 import Connection

from phoenix.memory.records import ACTIVITY, Reach

_MOST_COUNTED = 5000  # rows. A word that more of them hold is just common.
_STEADY = 500  # a count from here on is slow to take, and hardly changes in a process's life
_frequent: dict[str, int] = {}


def phrase(word: str) -> str:
    return '"' + word.replace('"', " ") + '"'


def any_of(words: Iterable[str]) -> str:
    return " OR ".join(map(phrase, words))


def all_of(words: Iterable[str]) -> str:
    return " AND ".join(map(phrase, words))


def size(db: Connection) -> int:
    """About how many rows there are, without counting them."""
    query = "SELECT coalesce((SELECT max(id) FROM memories) - (SELECT min(id) FROM memories) + 1, 0)"
    return int(db.execute(query).fetchone()[0])


def frequency(db: Connection, word: str) -> int:
    query = f"SELECT count(*) FROM (SELECT 1 FROM keywords WHERE keywords MATCH ? LIMIT {_MOST_COUNTED})"
    rows: int = _frequent.get(word) or db.execute(query, (phrase(word),)).fetchone()[0]
    if rows >= _STEADY:
        if len(_frequent) >= _MOST_COUNTED:
            _frequent.clear()
        _frequent[word] = rows
    return rows


def find(db: Connection, expression: str, reach: Reach, limit: int, *, ranked: bool = True) -> list[int]:
    """The ids of the rows that match, the best first by BM25; or the newest first, which is far cheaper."""
    if not expression:
        return []
    narrowed = [expression]
    if reach.kind:
        narrowed.append(tag(reach.kind))
    if reach.project is not None and not ranked:
        narrowed.append(any_of([f"0p{reach.project[-8:]}", "0p"]))
    # BM25 counts the rows of every term, and a project's tag may be on them all: there the join filters alone.
    # The index itself sorts by `rank`, so only the rows up to the limit are joined.
    order = "AND rank MATCH 'bm25(1, 1, 1, 1, 0)' ORDER BY rank" if ranked else "ORDER BY keywords.rowid DESC"
    condition, values = within(reach)
    query = f"""SELECT id FROM keywords CROSS JOIN memories ON id = keywords.rowid
        WHERE keywords MATCH ? AND {condition} {order} LIMIT ?"""
    return [row[0] for row in db.execute(query, (" AND ".join(f"({each})" for each in narrowed), *values, limit))]


def spelt(db: Connection, name: str, reach: Reach, limit: int) -> list[int]:
    """The ids of the newest rows that have a name with its signs. To the index, `user_id` is `user id`."""
    condition, values = within(reach)
    query = f"""SELECT id FROM keywords CROSS JOIN memories ON id = keywords.rowid
        WHERE keywords MATCH ? AND {condition}
        AND instr(lower(memories.about || ' ' || memories.text || ' ' || memories.why), lower(?))
        ORDER BY keywords.rowid DESC LIMIT ?"""
    expression = f"{phrase(name)} AND {tag(reach.kind)}" if reach.kind else phrase(name)
    return [row[0] for row in db.execute(query, (expression, *values, name, limit))]


def newest(db: Connection, reach: Reach, limit: int) -> list[int]:
    """The ids of the rows of `reach.kind` that were stored last."""
    return find(db, tag(reach.kind), reach, limit, ranked=False)


def tag(kind: str) -> str:
    """The expression that matches all rows of a kind."""
    return phrase(f"0k{kind.replace('_', '')}")


def within(reach: Reach) -> tuple[str, list[object]]:
    """Return the condition that a memory within reach meets, and its values."""
    chosen: dict[str, object] = {"kind = ?": reach.kind, "session = ?": reach.session, "at >= ?": reach.since}
    chosen["at < ?"] = reach.until if reach.until < inf else 0
    chosen = {condition: value for condition, value in chosen.items() if value}
    if reach.project is not None:
        chosen["project IN (?, '')"] = reach.project
    return " AND ".join([*chosen, "1" if reach.kind else f"kind NOT IN {ACTIVITY}"]), list(chosen.values())
