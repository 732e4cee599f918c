"""Records the story for `make test`: `make test-openclaw RECORD=1`."""

import json
import sqlite3
import sys
from contextlib import closing
from pathlib import Path

from phoenix.hosts.openclaw import database
from phoenix.hosts.openclaw.sample import TABLES

FILE = Path(__file__).parent.parent / "recorded.jsonl"
HOME = "/home/olga"  # stands for the test's folder


def begin(gateway):
    record = gateway.plugin / "relay.json"
    given = json.loads(record.read_text())
    tap = [sys.executable, "-I", str(Path(__file__).with_name("tap.py")), str(gateway.user.folder)]
    record.write_text(json.dumps(given | {"command": [*tap, str(gateway.database), *given["command"]]}))


def finish(gateway):
    """Write the tables' rows, and then the hooks. A row that OpenClaw compressed is marked so."""
    lines = []
    with closing(sqlite3.connect(f"file:{gateway.database}?mode=ro", uri=True)) as db:
        for table, columns in TABLES.items():
            for values in db.execute(f"SELECT {', '.join(columns)} FROM {table}"):
                lines.append({"table": table, "values": _plain(values) if table == "transcript_events" else values})
    lines += map(json.loads, (gateway.user.folder / "hooks.jsonl").read_text().splitlines())
    text = "".join(json.dumps(line, separators=(",", ":")) + "\n" for line in lines)
    FILE.write_text(text.replace(str(gateway.user.home), HOME))


def _plain(values):
    session, number, text, packed = values
    return session, number, json.loads(database.zstd.decompress(packed) if packed else text), bool(packed)
