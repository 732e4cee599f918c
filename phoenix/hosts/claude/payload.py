"""What a hook receives, and what it prints."""

import json
import time

from phoenix.hosts import asking, self_report
from phoenix.hosts.capping import capped
from phoenix.hosts.claude import commands
from phoenix.hosts.claude.speech import human_text, prompt_of, summary_text
from phoenix.hosts.fields import Fields, prose
from phoenix.hosts.private import without_private
from phoenix.model import Hook, HookEvent, Response
from phoenix.paths import Env
from phoenix.text import clean, units, without_system_tags

NAME = "claude"
EVENTS: dict[str, HookEvent] = {
    "SessionStart": "start",
    "UserPromptSubmit": "prompt",
    "PostToolBatch": "step",
    "Stop": "turn_end",
    "SubagentStart": "subagent_start",
    "PreCompact": "before_compaction",
    "SubagentStop": "summary",
    "PostCompact": "after_compaction",
    "SessionEnd": "end",
}
_NAMES = {event: name for name, event in EVENTS.items()}
_EDITORS = ("claude-vscode", "claude-desktop")  # their /clear is a new start, with no end before it
_YES = ("1", "true", "yes", "on")
_UNWRITTEN = "CLAUDE_CODE_SKIP_PROMPT_HISTORY is set, so Claude Code writes no transcript and nothing can be kept."
_INPUTS = ("input_tokens", "cache_creation_input_tokens", "cache_read_input_tokens")


def parse(role: str, payload: object, env: Env) -> Hook | None:
    given = Fields(payload)
    event, session_id = _event(role, given), given.name("session_id")[:200]
    if not (event and session_id):
        return None
    folder = given.name("workspace", "project_dir") or given.name("cwd")
    hook = Hook(
        NAME,
        event,
        session_id,
        env,
        transcript=given.name("transcript_path"),
        folder=folder,
        started_in=env.get("CLAUDE_PROJECT_DIR") or folder,
        source=given.name("reason" if event == "end" else "source"),
        client=_pid(env.get("CLAUDE_PID", "")),
        attended=_is_attended(env),
        announces_end=env.get("CLAUDE_CODE_ENTRYPOINT", "cli") not in _EDITORS,
        problem=_UNWRITTEN if env.get("CLAUDE_CODE_SKIP_PROMPT_HISTORY", "").lower() in _YES else "",
        last_call=given.name("tool_calls", -1, "tool_use_id"),
        model=given.name("model") or given.name("model", "id"),
        window=int(given.size("context_window", "context_window_size")),
        tokens=int(sum(given.size("context_window", "current_usage", key) for key in _INPUTS)),
        percent=given.size("context_window", "used_percentage"),
    )
    if event == "prompt":
        _read_prompt(hook, given.text("prompt"))
    elif event in ("summary", "after_compaction"):
        rest, block = self_report.split(given.text("last_assistant_message") or given.text("compact_summary"))
        hook.summary, hook.block = summary_text(rest) if event == "summary" else "", prose(without_private(block))
    return hook


def _event(role: str, given: Fields) -> HookEvent | None:
    """Return the event. Of a subagent's only the starts count, and the reply that shows it to be the summariser."""
    event = "status_line" if role == "statusline" else EVENTS.get(given.name("hook_event_name"))
    if event == "summary":
        return event if "</summary>" in given.text("last_assistant_message") else None
    if given.name("agent_id") and event in ("start", "subagent_start"):
        return "subagent_start"
    return None if given.name("agent_id") else event


def _pid(text: str) -> int:
    return int(text) if text.isdecimal() and len(text) < 10 else 0


def _is_attended(env: Env) -> bool:
    by_sdk = env.get("CLAUDE_CODE_ENTRYPOINT", "").startswith("sdk")
    return env.get("CLAUDE_CODE_SESSION_ATTENDED", "0" if by_sdk else "1") != "0"


def _read_prompt(hook: Hook, typed: str) -> None:
    if typed.startswith("/handoff") and commands.is_own("handoff", hook.env, hook.started_in):
        return
    hook.prompt = prompt_of((0, time.time(), ""), human_text(typed))
    hook.request = asking.command(without_private(typed))
    if not hook.request and asking.beside_checkpoint(hook.prompt.text) is not None:
        hook.request = ("checkpoint", "")


def reply(hook: Hook, response: Response) -> str:
    """Return a hook's output. It stops no prompt but a `/phoenix` command that it answers."""
    if hook.event in ("before_compaction", "status_line"):  # their output is text, not JSON
        return without_system_tags(response.to_model)
    if response.is_answer:
        return json.dumps({"decision": "block", "reason": capped(clean("\n".join(response.to_user)), units)})
    output: dict[str, object] = {}
    if response.to_user:
        output["systemMessage"] = capped(clean("\n".join(response.to_user)), units)
    if response.to_model:
        context = capped(without_system_tags(response.to_model), units)
        name = _NAMES["start" if hook.source == "compact" else hook.event]
        output["hookSpecificOutput"] = {"hookEventName": name, "additionalContext": context}
    return json.dumps(output) if output else ""
