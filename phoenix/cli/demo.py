"""`phoenix demo`: plays config/demo.yaml through the real lifecycle, in a temporary home."""

import json
import tempfile
import time
from argparse import ArgumentParser, Namespace
from collections.abc import Iterator
from contextlib import closing
from pathlib import Path
from typing import Any

from phoenix.cli.output import add_json, emit
from phoenix.cli.report import add_output, save
from phoenix.hosts.claude.sample import Writer
from phoenix.lifecycle import handle, report
from phoenix.lifecycle.keeper import SessionManager
from phoenix.paths import data_home
from phoenix.yamlio import table

SESSION = "6f1c2a90-5d3e-4b7a-9c41-0e8d7f6a5b34"


def arguments(parser: ArgumentParser) -> None:
    add_output(parser, "a new temporary folder")
    add_json(parser)


def run(args: Namespace) -> None:
    with tempfile.TemporaryDirectory(prefix="phoenix-demo-") as home:
        demo = Demo(Path(home))
        with closing(demo.keeper.database):
            lines = [line.replace(str(demo.keeper.home), "…") for line in demo.play()]
            html = report.of_session(demo.keeper.peek(SESSION))
    path = save(html, args.output or Path(tempfile.mkdtemp(prefix="phoenix-demo-"), "report.html"))
    parts = (
        "An invented session, with a 200,000-token window. Nothing of yours is read or changed.",
        "\n".join(lines),
        "This is what the model was handed after the last compaction:",
        demo.note,
        f"Open the session's report in a browser: {path}",
    )
    emit(args.json, {"played": lines, "note": demo.note, "report": str(path)}, "\n\n".join(parts))


class Demo:
    def __init__(self, home: Path) -> None:
        self.env = {"HOME": str(home), "PHOENIX_OPERATOR": "demo"}
        self.keeper = SessionManager(data_home(self.env))
        self.note = ""
        self._writer = Writer(home / "transcript.jsonl", SESSION, home / "shop", time.time() - 4 * 3600)
        self._writer.folder.mkdir()

    def play(self) -> Iterator[str]:
        """Yield what the user would see."""
        yield from self._hook("SessionStart", source="startup")
        for step in table("demo"):
            yield from self._step(step)
        yield from self._hook("SessionEnd", reason="prompt_input_exit")

    def _step(self, step: dict[str, Any]) -> Iterator[str]:
        writer = self._writer
        writer.clock += step.get("wait", 20)
        writer.tokens = step.get("tokens", writer.tokens)
        if "user" in step:
            yield f"> {step['user']}"
            yield from self._hook("UserPromptSubmit", prompt=step["user"])
            writer.user(step["user"])
        elif "assistant" in step:
            writer.assistant(step["assistant"])
            yield from self._hook("Stop")
        elif "summary" in step:
            yield f'\n-- compaction. The summary: "{step["summary"]}"'
            yield from self._hook("PreCompact", trigger="auto")
            yield from self._hook("SubagentStop", last_assistant_message=f"<summary>{step['summary']}</summary>")
            yield from self._hook("SessionStart", source="compact")
            writer.compaction(step["summary"])
            yield ""
        else:
            tool = "Bash" if "bash" in step else "Edit"
            given = {"command": step["bash"]} if "bash" in step else {"file_path": str(writer.folder / step["edit"])}
            writer.tool(
                tool, given, step.get("result", ""), failed=step.get("failed", False), refusal=step.get("refusal", "")
            )
            yield from self._hook("PostToolBatch")

    def _hook(self, event: str, **fields: str) -> Iterator[str]:
        common = {"session_id": SESSION, "transcript_path": str(self._writer.path), "cwd": str(self._writer.folder)}
        output = handle({"hook_event_name": event} | common | fields, self.env, self.keeper)
        reply = json.loads(output) if output and event != "PreCompact" else {}
        if event == "SessionStart" and "hookSpecificOutput" in reply:
            self.note = reply["hookSpecificOutput"]["additionalContext"]
        elif event == "UserPromptSubmit" and "hookSpecificOutput" in reply:
            yield f"  (to the model) {reply['hookSpecificOutput']['additionalContext']}"
        yield from (f"  {line}" for line in reply.get("systemMessage", "").splitlines())
