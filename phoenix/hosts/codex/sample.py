"""Writes a small rollout, for the demo and for the doctor's trial run."""

import json
from datetime import UTC, datetime
from pathlib import Path

_WINDOW = 258_400


class Writer:
    """Set `clock` and `tokens` to what the next rows should say. `facts` go into the first row."""

    def __init__(self, path: Path, session_id: str, folder: Path, clock: float, **facts: object) -> None:
        self.path, self.session_id, self.folder, self.clock = path, session_id, folder, clock
        self.tokens = 20_000
        self._rows = 0
        own = {"id": session_id, "cwd": str(folder), "source": "cli", "history_mode": "paginated"}
        self.row("session_meta", **own | facts)

    def user(self, text: str) -> None:
        self.row("event_msg", type="task_started", model_context_window=_WINDOW)
        self.item("UserMessage", content=[{"type": "text", "text": text}])

    def assistant(self, text: str) -> None:
        self.item("AgentMessage", content=[{"type": "Text", "text": text}])
        self.row("token_usage_record", usage={"input_tokens": self.tokens, "total_tokens": self.tokens})

    def shell(self, command: str, result: str = "", failed: bool = False, refusal: str = "") -> None:
        status = "declined" if refusal else "failed" if failed else "completed"
        self.item("CommandExecution", command=["sh", "-c", command], aggregated_output=result, status=status)
        if refusal:
            self.user(refusal)

    def edit(self, path: Path) -> None:
        self.item("FileChange", changes={str(path): {"type": "update", "unified_diff": ""}}, status="completed")

    def compaction(self, summary: str) -> None:
        self.row("compacted", message=summary)

    def item(self, kind: str, /, **fields: object) -> None:
        self.row("event_msg", type="item_completed", thread_id=self.session_id, item={"type": kind} | fields)

    def row(self, kind: str, /, **payload: object) -> None:
        stamp = datetime.fromtimestamp(self.clock, UTC).isoformat()
        row = {"timestamp": stamp, "ordinal": self._rows, "type": kind, "payload": payload}
        with self.path.open("a", encoding="utf-8") as file:
            file.write(json.dumps(row, separators=(",", ":")) + "\n")
        self._rows += 1
