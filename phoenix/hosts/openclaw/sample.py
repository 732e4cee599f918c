"""Writes a small conversation as the gateway would, for the doctor's trial run."""

import json
import sqlite3
import uuid
from contextlib import closing
from datetime import UTC, datetime
from pathlib import Path

from phoenix.hosts.openclaw.database import Row

# The columns that Phoenix reads.
TABLES = {
    "transcript_events": ("session_id", "seq", "event_json", "event_zstd"),
    "transcript_event_identities": ("session_id", "seq", "event_id", "event_type"),
    "session_windows": ("session_id", "session_key", "created_at"),
    "session_nodes": ("session_key", "current_session_id", "fork_source_session_key"),
    "conversations": ("conversation_id", "channel", "kind", "peer_id", "native_channel_id", "delivery_target"),
}


def create(path: Path) -> None:
    with closing(sqlite3.connect(path)) as db:
        for table, columns in TABLES.items():
            db.execute(f"CREATE TABLE IF NOT EXISTS {table} ({', '.join(columns)})")


class Writer:
    """Set `clock` and `tokens` to what the next rows should say."""

    def __init__(self, path: Path, session_id: str, folder: Path, clock: float) -> None:
        self.path, self.session_id, self.clock = path, session_id, clock
        self.tokens = 20_000
        self._rows = 0
        create(path)
        self.row({"type": "session", "cwd": str(folder)})

    def user(self, text: str) -> None:
        self._message({"role": "user", "content": text, "__openclaw": {"senderIsOwner": True}})

    def assistant(self, text: str) -> None:
        self._reply({"type": "text", "text": text})

    def shell(self, command: str, result: str = "", failed: bool = False, refusal: str = "") -> None:
        self._tool("exec", {"command": command}, refusal or result, failed or bool(refusal))

    def edit(self, path: Path) -> None:
        self._tool("edit", {"path": str(path)}, "", False)

    def compaction(self, summary: str) -> None:
        self.row({"type": "compaction", "summary": summary, "tokensBefore": self.tokens})

    def _tool(self, name: str, given: Row, result: str, failed: bool) -> None:
        call = f"call{self._rows}"
        self._reply({"type": "toolCall", "id": call, "name": name, "arguments": given})
        details = {"exitCode": int(failed)}
        self._message({"role": "toolResult", "toolCallId": call, "content": result, "details": details})

    def _reply(self, block: Row) -> None:
        self._message({"role": "assistant", "content": [block], "usage": {"totalTokens": self.tokens}})

    def _message(self, message: Row) -> None:
        self.row({"type": "message", "message": message})

    def row(self, fields: Row) -> None:
        row = {"id": str(uuid.uuid4()), "timestamp": datetime.fromtimestamp(self.clock, UTC).isoformat()} | fields
        event = (self.session_id, self._rows, json.dumps(row, separators=(",", ":")))
        identity = (self.session_id, self._rows, row["id"], row["type"])
        with closing(sqlite3.connect(self.path)) as db, db:
            db.execute("PRAGMA synchronous = OFF")
            db.execute("INSERT INTO transcript_events VALUES (?, ?, ?, NULL)", event)
            db.execute("INSERT INTO transcript_event_identities VALUES (?, ?, ?, ?)", identity)
        self._rows += 1
