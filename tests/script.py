"""Writes transcripts in the client's row format."""

import json
import uuid
from datetime import UTC, datetime
from pathlib import Path

from phoenix.hosts.claude.reader import TranscriptFile
from phoenix.model import Cursor

REFUSAL = "The user doesn't want to proceed with this tool use. The tool use was rejected."


class Script:
    """Each method appends rows to the file and returns the script. `line` is the last line written."""

    branch = "main"

    def __init__(self, path, folder="/home/u/shop", session_id=None, model="claude-sonnet-4-6", version="2.1.358"):
        self.path, self.folder, self.model, self.version = Path(path), str(folder), model, version
        self.session_id = session_id or str(uuid.uuid4())
        self.line, self.parent, self.clock, self.tokens = 0, None, 1_790_000_000.0, 1000
        self.path.parent.mkdir(parents=True, exist_ok=True)

    def raw(self, row):
        with self.path.open("a", encoding="utf-8") as file:
            file.write((row if isinstance(row, str) else json.dumps(row, separators=(",", ":"))) + "\n")
        self.line += 1
        return self

    def row(self, kind, **fields):
        self.clock += 2
        row = {
            "parentUuid": self.parent,
            "isSidechain": False,
            "type": kind,
            "uuid": str(uuid.uuid5(uuid.NAMESPACE_OID, f"{self.session_id}{self.line}")),
            "timestamp": datetime.fromtimestamp(self.clock, UTC).isoformat().replace("+00:00", "Z"),
            "cwd": self.folder,
            "sessionId": self.session_id,
            "version": self.version,
            "gitBranch": self.branch,
        } | fields
        self.parent = row["uuid"]
        return self.raw(row)

    def wait(self, seconds):
        self.clock += seconds
        return self

    def user(self, content, **fields):
        return self.row("user", message={"role": "user", "content": content}, **fields)

    def assistant(self, content, tokens=None, **fields):
        self.tokens = tokens or self.tokens
        content = [{"type": "text", "text": content}] if isinstance(content, str) else content
        usage = {"input_tokens": 5, "cache_read_input_tokens": self.tokens - 15, "output_tokens": 10}
        message = {"id": f"msg_{self.line}", "role": "assistant", "model": self.model, "content": content}
        return self.row("assistant", message=message | {"usage": usage}, **fields)

    def tool(self, name, given, result="ok", error=False, **fields):
        call = f"toolu_{self.line}"
        self.assistant([{"type": "tool_use", "id": call, "name": name, "input": given}])
        return self.user([{"type": "tool_result", "tool_use_id": call, "content": result, "is_error": error}], **fields)

    def bash(self, command, result="", error=False):
        return self.tool("Bash", {"command": command}, f"Exit code 1\n{result}" if error else result, error)

    def edit(self, path, old="a", new="b"):
        return self.tool("Edit", {"file_path": f"{self.folder}/{path}", "old_string": old, "new_string": new})

    def reject(self, name, given, reason=""):
        said = f" To tell you how to proceed, the user said:\n{reason}" if reason else ""
        return self.tool(name, given, REFUSAL + said, error=True)

    def menu(self, question, options, answer):
        asked = [{"question": question, "options": [{"label": k, "description": v} for k, v in options.items()]}]
        result = f'Your questions have been answered: "{question}"="{answer}". You can now continue.'
        details = {"questions": asked, "answers": {question: answer}}
        return self.tool("AskUserQuestion", {"questions": asked}, result, toolUseResult=details)

    def plan(self, text, path="/home/u/.claude/plans/calm-otter.md"):
        details = {"plan": text, "isAgent": False, "filePath": path}
        given = {"plan": text, "planFilePath": path}
        return self.tool("ExitPlanMode", given, "User has approved your plan.", toolUseResult=details)

    def background(self, job, command, description):
        given = {"command": command, "description": description, "run_in_background": True}
        return self.tool("Bash", given, f"Running with ID: {job}.", toolUseResult={"backgroundTaskId": job})

    def subagent(self, agent):
        """Returns the script of a subagent's own transcript, whose rows lie just before this one's next."""
        script = Script(self.path.with_suffix("") / "subagents" / f"agent-{agent}.jsonl", self.folder)
        script.clock, self.clock = self.clock, self.clock + 60
        return script

    def agent(self, agent, report=None, prompt="Look into it.", description="Look into the lock"):
        """A call of the Agent tool. Without a report, the agent goes on in the background."""
        content = [{"type": "text", "text": report}]
        details = {"status": "completed", "content": content} if report else {"status": "async_launched"}
        given = {"description": description, "prompt": prompt}
        return self.tool("Agent", given, report or "Launched.", toolUseResult=details | {"agentId": agent})

    def notify(self, job, status="completed", result="", mid_turn=False):
        facts = f"<task-id>{job}</task-id>\n<status>{status}</status>\n<result>{result}</result>"
        text = f"<task-notification>\n{facts}\n</task-notification>"
        if not mid_turn:
            return self.user(text, origin={"kind": "task-notification"})
        attachment = {"type": "queued_command", "prompt": text, "commandMode": "task-notification"}
        return self.row("attachment", attachment=attachment)

    def compact(self, summary="The work went on.", trigger="auto"):
        facts = {"trigger": trigger, "preTokens": self.tokens, "postTokens": 3000}
        self.row("system", subtype="compact_boundary", parentUuid=None, compactMetadata=facts)
        self.tokens = 5000
        opening = "This session is being continued from a previous conversation that ran out of context."
        return self.user(f"{opening}\n\nSummary:\n{summary}", isCompactSummary=True)

    def events(self):
        return list(TranscriptFile(self.path).read(Cursor(), final=True))
