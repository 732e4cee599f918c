"""Writes a small transcript, for the demo and for the doctor's trial run."""

import json
import uuid
from datetime import UTC, datetime
from pathlib import Path

from phoenix.hosts.claude.blocks import Row
from phoenix.hosts.claude.speech import SUMMARY_OPENING


class Writer:
    """Set `clock` and `tokens` to what the next rows should say."""

    def __init__(self, path: Path, session_id: str, folder: Path, clock: float) -> None:
        self.path, self.session_id, self.folder, self.clock = path, session_id, folder, clock
        self.tokens = 20_000
        self._rows = 0
        self._parent: str | None = None

    def user(self, text: str) -> None:
        self._row("user", message={"role": "user", "content": text})

    def assistant(self, text: str) -> None:
        self._reply({"type": "text", "text": text})

    def shell(self, command: str, result: str = "", failed: bool = False, refusal: str = "") -> None:
        self._tool("Bash", {"command": command}, result, failed, refusal)

    def edit(self, path: Path) -> None:
        self._tool("Edit", {"file_path": str(path)})

    def _tool(self, name: str, given: Row, result: str = "", failed: bool = False, refusal: str = "") -> None:
        call = f"toolu_{self._rows}"
        self._reply({"type": "tool_use", "id": call, "name": name, "input": given})
        block = {"type": "tool_result", "tool_use_id": call, "content": result, "is_error": failed or bool(refusal)}
        denial = {"toolDenialKind": "user-rejected", "userFeedback": refusal} if refusal else {}
        self._row("user", message={"role": "user", "content": [block]}, **denial)

    def compaction(self, summary: str) -> None:
        self._row("system", subtype="compact_boundary", compactMetadata={"trigger": "auto", "preTokens": self.tokens})
        self._row("user", isCompactSummary=True, message={"role": "user", "content": f"{SUMMARY_OPENING}.\n{summary}"})

    def _reply(self, block: Row) -> None:
        message = {"id": f"msg_{self._rows}", "role": "assistant", "model": "claude-sonnet-4-6", "content": [block]}
        self._row("assistant", message=message | {"usage": {"input_tokens": self.tokens}})

    def _row(self, kind: str, **fields: object) -> None:
        self._rows += 1
        own = str(uuid.uuid5(uuid.NAMESPACE_OID, f"{self.session_id} {self._rows}"))
        stamp = datetime.fromtimestamp(self.clock, UTC).isoformat()
        common = {"sessionId": self.session_id, "cwd": str(self.folder), "timestamp": stamp}
        with self.path.open("a", encoding="utf-8") as file:
            file.write(json.dumps({"type": kind, "uuid": own, "parentUuid": self._parent} | common | fields) + "\n")
        self._parent = own
