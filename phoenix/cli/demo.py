"""`phoenix demo`: plays config/demo.yaml through the real lifecycle, in a temporary home."""

import tempfile
import time
from argparse import ArgumentParser, Namespace
from collections.abc import Iterator
from contextlib import closing
from pathlib import Path
from typing import Any

from phoenix import app, lifecycle
from phoenix.cli.output import add_json, emit
from phoenix.cli.report import add_output, save
from phoenix.model import Hook, HookEvent, Prompt
from phoenix.report import gathering
from phoenix.yamlio import table

SESSION = "6f1c2a90-5d3e-4b7a-9c41-0e8d7f6a5b34"


def arguments(parser: ArgumentParser) -> None:
    add_output(parser, "a new temporary folder")
    add_json(parser)


def run(args: Namespace) -> None:
    with tempfile.TemporaryDirectory(prefix="phoenix-demo-") as home:
        demo = Demo(Path(home))
        with closing(demo.manager):
            lines = [line.replace(str(demo.manager.home), "…") for line in demo.play()]
            html = gathering.of_session(demo.manager.peek(SESSION))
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
        self.manager = app.session_manager(self.env)
        self.note = ""
        self._transcript, self._folder = home / "transcript.jsonl", home / "shop"
        self._folder.mkdir()
        self._sample = self.manager.host().sample(self._transcript, SESSION, self._folder, time.time() - 4 * 3600)

    def play(self) -> Iterator[str]:
        """Yield what the user would see."""
        yield from self._hook("start", source="startup")
        for step in table("demo"):
            yield from self._step(step)
        yield from self._hook("end")

    def _step(self, step: dict[str, Any]) -> Iterator[str]:
        sample = self._sample
        sample.clock += step.get("wait", 20)
        sample.tokens = step.get("tokens", sample.tokens)
        if "user" in step:
            yield f"> {step['user']}"
            yield from self._hook("prompt", prompt=Prompt(0, time.time(), "", step["user"]))
            sample.user(step["user"])
        elif "assistant" in step:
            sample.assistant(step["assistant"])
            yield from self._hook("turn_end")
        elif "summary" in step:
            yield f'\n-- compaction. The summary: "{step["summary"]}"'
            yield from self._hook("before_compaction")
            yield from self._hook("summary", summary=step["summary"])
            yield from self._hook("start", source="compact")
            sample.compaction(step["summary"])
            yield ""
        elif "edit" in step:
            sample.edit(self._folder / step["edit"])
            yield from self._hook("step")
        else:
            sample.shell(step["bash"], step.get("result", ""), step.get("failed", False), step.get("refusal", ""))
            yield from self._hook("step")

    def _hook(self, event: HookEvent, **fields: Any) -> Iterator[str]:
        places = (str(self._transcript), str(self._folder), str(self._folder))
        response = lifecycle.respond(self.manager, Hook("", event, SESSION, self.env, *places, **fields))
        if response.to_model and event == "start":
            self.note = response.to_model
        elif response.to_model and event == "prompt":
            yield f"  (to the model) {response.to_model}"
        yield from (f"  {line}" for line in response.to_user)
