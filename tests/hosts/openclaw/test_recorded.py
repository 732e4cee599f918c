"""Replays what the real gateway sent and stored while it lived through the story."""

import json
import shutil
import sqlite3
import tempfile
from collections import defaultdict
from contextlib import closing
from pathlib import Path
from types import SimpleNamespace

import pytest

from phoenix.daemon.fallback import handle_here
from phoenix.hosts.openclaw import database, sample
from tests.hosts.openclaw import story
from tests.hosts.openclaw.gateway import recording
from tests.user import User


@pytest.fixture(scope="module")
def day():
    user = User(Path(tempfile.mkdtemp(prefix="px")).resolve())
    yield SimpleNamespace(user=user, steps=replay(user))
    shutil.rmtree(user.folder, ignore_errors=True)


def replay(user):
    lines = list(map(json.loads, recording.FILE.read_text().replace(recording.HOME, str(user.home)).splitlines()))
    hooks, rows = [line for line in lines if "payload" in line], [line for line in lines if "table" in line]
    Path(hooks[0]["payload"]["workspace"]).mkdir(parents=True)
    (path := database.path_of(hooks[0]["payload"]["store"])).parent.mkdir(parents=True)
    sample.create(path)
    replies = defaultdict(dict)
    for hook in hooks:
        rows = store_due(path, rows, hook["rows"])
        reply = handle_here("tick@openclaw", user.env, json.dumps(hook["payload"]).encode())
        replies[hook["step"]] |= json.loads(reply or "{}")
    return {name: outcome(**reply) for name, reply in replies.items()}


def outcome(note="", remark="", text="", session=""):
    return SimpleNamespace(note=note, added=note + remark, shown=text)


def store_due(path, rows, last):
    """Store the rows that the database held when a hook ran, and return the rest."""
    rest = []
    with closing(sqlite3.connect(path)) as db, db:
        for row in rows:
            table, values = row["table"], row["values"]
            if table.startswith("transcript") and values[1] > last.get(values[0], -1):
                rest.append(row)
                continue
            if table == "transcript_events":
                text = json.dumps(values[2], separators=(",", ":"))
                values = [*values[:2], *((None, database.zstd.compress(text.encode())) if values[3] else (text, None))]
            db.execute(f"INSERT INTO {table} VALUES ({', '.join('?' * len(values))})", values)
    return rest


class TestTheStory(story.Outcomes):
    pass
