"""Observations in the store. Each function works in the caller's connection, and so in its transaction."""

import json
import time
from collections.abc import Container, Iterable, Sequence
from sqlite3 import Connection

from pydantic import ValidationError

from phoenix.memory import keywords
from phoenix.memory.records import Memory, Progress, Reach, Standing, Story
from phoenix.model import LABELS, Session

_WRITTEN = (
    *("key", "project", "session", "kind", "type", "speaker", "line", "turn", "at", "text", "about", "why"),
    *("pinned", "closed", "extra", "unembedded"),
)
_SELECT = f"""SELECT {", ".join(_WRITTEN)}, id, standing, story,
    (SELECT transcript FROM progress WHERE progress.session = memories.session),
    (SELECT json_group_array(at) FROM echoes WHERE memory = id) FROM memories"""


def select(db: Connection, condition: str, *values: object) -> list[Memory]:
    found = []
    for *row, story, transcript, echoes in db.execute(f"{_SELECT} WHERE {condition}", values):
        memory = Memory(**dict(zip((*_WRITTEN, "id", "standing"), row, strict=True)))
        memory.story = Story.model_validate_json(story) if story else None
        memory.transcript, memory.echoes = transcript or "", json.loads(echoes)
        found.append(memory)
    return found


def by_id(db: Connection, ids: Iterable[int]) -> list[Memory]:
    return select(db, "id IN (SELECT value FROM json_each(?))", json.dumps(list(ids)))


def by_key(db: Connection, project: str, key: str) -> Memory | None:
    return next(iter(select(db, "key = ? AND project IN (?, '')", key, project)), None)


def pins(db: Connection) -> list[Memory]:
    return select(db, "pinned != ''")


def wisdom(db: Connection) -> list[Memory]:
    return select(db, "standing != ''")


def said_at(db: Connection, session: str, line: int) -> Memory | None:
    """The last passage of a session up to that line."""
    return next(
        iter(select(db, "session = ? AND line <= ? AND kind = 'dialogue' ORDER BY line DESC LIMIT 1", session, line)),
        None,
    )


def around(db: Connection, memory: Memory, passages: int) -> list[Memory]:
    """The dialogue of a memory's session: so many passages before it, and as many from it on."""
    place = (memory.session, memory.line, memory.id if memory.kind == "dialogue" else 0)
    same = "session = ? AND kind = 'dialogue' AND (line, id)"
    before = select(db, f"{same} < (?, ?) ORDER BY line DESC, id DESC LIMIT ?", *place, passages)
    return before[::-1] + select(db, f"{same} >= (?, ?) ORDER BY line, id LIMIT ?", *place, passages + 1)


def episode_of(db: Connection, memory: Memory) -> Memory | None:
    condition = "session = ? AND line <= ? AND kind = 'episode' ORDER BY line DESC LIMIT 1"
    return next(iter(select(db, condition, memory.session, memory.line)), None)


def at_lines_of(db: Connection, ids: Iterable[int]) -> list[int]:
    """Return these ids, and those of all that was taken from the same messages."""
    query = """SELECT other.id FROM json_each(?) CROSS JOIN memories own ON own.id = value
        CROSS JOIN memories other ON (other.session, other.line) = (own.session, own.line)
        WHERE own.line OR other.id = own.id"""
    return list({row[0] for row in db.execute(query, (json.dumps(list(ids)),))})


def passages_of(db: Connection, ids: Iterable[int]) -> list[int]:
    """Return these ids, and for each item among them those of the passages that hold its start."""
    query = """SELECT other.id FROM json_each(?) CROSS JOIN memories own ON own.id = value
        CROSS JOIN memories other ON (other.session, other.line) = (own.session, own.line)
        WHERE own.kind != 'dialogue' AND other.kind = 'dialogue' AND instr(other.text, substr(own.text, 1, 12))"""
    return list({*(given := list(ids)), *(row[0] for row in db.execute(query, (json.dumps(given),)))})


def noted(db: Connection, ids: Iterable[int]) -> set[int]:
    """Return those of these ids that are items, or share a message with one."""
    query = """SELECT id FROM memories own WHERE id IN (SELECT value FROM json_each(?))
        AND EXISTS (SELECT 1 FROM memories WHERE (session, line) = (own.session, own.line)
            AND kind NOT IN ('dialogue', 'episode'))"""
    return {row[0] for row in db.execute(query, (json.dumps(list(ids)),))}


def latest(db: Connection, reach: Reach, limit: int) -> list[Memory]:
    """Return the memories of `reach.kind`, the latest first."""
    condition, values = keywords.within(reach)
    if not reach.session:  # no index has the kinds but that of the keywords
        condition += " AND id IN (SELECT rowid FROM keywords WHERE keywords MATCH ?)"
        values.append(keywords.tag(reach.kind))
    query = f"SELECT id FROM memories WHERE {condition} ORDER BY at DESC, id DESC LIMIT ?"
    ids = [row[0] for row in db.execute(query, (*values, limit))]
    return sorted(by_id(db, ids), key=lambda each: (-each.at, -each.id))


def last_session(db: Connection, project: str | None, but: Container[str]) -> str:
    """Return the latest session that did any work, or failing that said anything. An unattended one comes last."""
    query = "SELECT id FROM sessions WHERE ?1 IS NULL OR project = ?1 ORDER BY attended DESC, active DESC"
    names = [row[0] for row in db.execute(query, (project,)) if row[0] not in but]
    for kinds in ("'episode', 'command', 'file'", "'dialogue'"):
        holding = f"SELECT 1 FROM memories WHERE session = ? AND kind IN ({kinds})"
        if found := next((name for name in names if db.execute(holding, (name,)).fetchone()), ""):
            return str(found)
    return ""


def last_prompt(db: Connection, session: str) -> int:
    """Return the line at which the user last spoke."""
    query = "SELECT max(line) FROM memories WHERE session = ? AND kind = 'dialogue' AND speaker = 'user'"
    return db.execute(query, (session,)).fetchone()[0] or -1


def put(db: Connection, found: Sequence[Memory]) -> int:
    """Add what is new, and bring the rest up to date. Returns the id after which the new ones come."""
    db.executemany(
        """DELETE FROM memories WHERE (key, project, session) = (?, ?, ?)
        AND ((kind, text, about, why) != (?, ?, ?, ?) OR (kind = 'command' AND line != ?))""",
        [(m.key, m.project, m.session, m.kind, m.text, m.about, m.why, m.line) for m in found if m.kind != "dialogue"],
    )
    last: int = db.execute("SELECT coalesce(max(id), 0) FROM memories").fetchone()[0]
    db.executemany(
        f"""INSERT INTO memories ({", ".join(_WRITTEN)}, story) VALUES ({"?, " * len(_WRITTEN)}?)
        ON CONFLICT (key, project) DO UPDATE SET story = excluded.story WHERE session = excluded.session""",
        [(*(getattr(m, name) for name in _WRITTEN), m.story and m.story.model_dump_json()) for m in found],
    )
    # In one statement: a trigger would have FTS5 write a segment for every row.
    columns = "text, about, why, extra, tags"
    db.execute(f"INSERT INTO keywords (rowid, {columns}) SELECT id, {columns} FROM memories WHERE id > ?", (last,))
    return last


def delete(db: Connection, found: Iterable[Memory]) -> None:
    db.executemany("DELETE FROM memories WHERE id = ?", [(memory.id,) for memory in found])


def close(db: Connection, project: str, keys: Iterable[str]) -> None:
    db.executemany("UPDATE memories SET closed = 1 WHERE key = ? AND project = ?", [(key, project) for key in keys])


def set_aside(db: Connection, project: str, key: str, is_aside: bool) -> None:
    """Have a memory count as closed, or take that back. It is a bit of its own, beside that of `close`."""
    query = "UPDATE memories SET closed = closed & 1 | ? WHERE key = ? AND project = ?"
    db.execute(query, (2 if is_aside else 0, key, project))


def labelled(db: Connection, project: str, keys: Sequence[str]) -> list[int]:
    """The ids of those of these items that have a label."""
    query = """SELECT id FROM memories WHERE project = ? AND key IN (SELECT value FROM json_each(?))
        AND kind IN (SELECT value FROM json_each(?)) AND length(pinned) = 0"""
    return [row[0] for row in db.execute(query, (project, json.dumps(list(keys)), json.dumps(sorted(LABELS))))]


def unlabel(db: Connection, ids: Sequence[int]) -> None:
    """Make these excerpts, which are no wisdom and warn of nothing. The keyword index knows each one's kind."""
    if not ids:
        return
    columns, chosen = "text, about, why, extra, tags", "id IN (SELECT value FROM json_each(?))"
    given = (json.dumps(list(ids)),)
    rows = f"id, {columns} FROM memories WHERE {chosen}"
    db.execute(f"INSERT INTO keywords (keywords, rowid, {columns}) SELECT 'delete', {rows}", given)
    db.execute(
        f"""UPDATE memories SET story = NULL, standing = '',
        kind = CASE speaker WHEN 'user' THEN 'words' ELSE 'insight' END,
        type = CASE speaker WHEN 'user' THEN 'feature' ELSE 'discovery' END WHERE {chosen}""",
        given,
    )
    db.execute(f"INSERT INTO keywords (rowid, {columns}) SELECT {rows}", given)


def rewind(db: Connection, session: str, since: int, until: int) -> None:
    """What was said and done stays as history, but nothing that was concluded from it holds."""
    condition = "session = ? AND line >= ? AND line < ? AND kind NOT IN ('dialogue', 'command', 'file')"
    db.execute(f"DELETE FROM memories WHERE {condition}", (session, since, until))


def echo(db: Connection, memory: Memory, again: Memory) -> None:
    row = (memory.id, again.project, again.session, again.line, again.at)
    db.execute("INSERT OR IGNORE INTO echoes VALUES (?, ?, ?, ?, ?)", row)


def projects_of(db: Connection, memory: Memory) -> list[str]:
    """Where it arose: its own project first."""
    echoed = db.execute("SELECT project FROM echoes WHERE memory = ? ORDER BY at", (memory.id,))
    return list(dict.fromkeys([memory.project, *(row[0] for row in echoed)]))


def set_standing(db: Connection, memory: Memory, standing: Standing) -> None:
    db.execute("UPDATE memories SET standing = ? WHERE id = ?", (standing, memory.id))


def progress(db: Connection, session: str) -> Progress:
    """One that is past reading starts again, which adds nothing twice."""
    row = db.execute("SELECT body FROM progress WHERE session = ?", (session,)).fetchone()
    try:
        return Progress.model_validate_json(row[0]) if row else Progress()
    except ValidationError:
        return Progress()


def save_progress(db: Connection, session: Session, state: Progress, *, behind: bool) -> None:
    row = (session.id, session.project, session.transcript, behind, time.time(), state.model_dump_json())
    db.execute("REPLACE INTO progress VALUES (?, ?, ?, ?, ?, ?)", row)


def behind(db: Connection, project: str | None) -> list[str]:
    """The sessions that may hold more than memory does, latest first: running, left half read, or never read."""
    query = """SELECT id FROM sessions LEFT JOIN progress ON session = id
        WHERE (?1 IS NULL OR sessions.project = ?1) AND (state = 'live' OR coalesce(behind, worked))
        ORDER BY active DESC"""
    return [row[0] for row in db.execute(query, (project,))]


def last_said(db: Connection, session: str) -> float:
    return db.execute("SELECT max(at) FROM memories WHERE session = ?", (session,)).fetchone()[0] or 0


def projects_within(db: Connection, sessions: Iterable[str]) -> set[str]:
    """Return the projects that have no session but these."""
    query = "SELECT project FROM sessions GROUP BY project HAVING min(id IN (SELECT value FROM json_each(?)))"
    return {row[0] for row in db.execute(query, (json.dumps(list(sessions)),))}
