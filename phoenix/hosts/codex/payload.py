"""What a hook receives, and what it prints."""

import json
import re
import time
from functools import lru_cache
from pathlib import Path

from phoenix import projects
from phoenix.hosts import asking, process
from phoenix.hosts.capping import capped, utf8_bytes
from phoenix.hosts.codex import config, files, speech
from phoenix.hosts.codex.reader import Rollout
from phoenix.hosts.fields import Fields, prose
from phoenix.model import Hook, HookEvent, Prompt, Response
from phoenix.paths import Env, relay
from phoenix.text import clean, without_system_tags

NAME = "codex"
EVENTS: dict[str, HookEvent] = {
    "SessionStart": "start",
    "UserPromptSubmit": "prompt",
    "PostToolUse": "step",
    "Stop": "turn_end",
    "SubagentStart": "subagent_start",
    "PreCompact": "before_compaction",
    "SessionEnd": "end",
}
_NAMES = {event: name for name, event in EVENTS.items()}
_TAKE_CONTEXT = ("start", "prompt", "step", "subagent_start")  # any other hook fails if it gives some
_SCRIPTED = {"exec", "e", "review", "mcp-server"}  # the client's commands that nobody attends
_COMMAND = re.compile(r"(?<=[` ])/(?=(?:phoenix|handoff)(?:[` ]|\.\s))")
# The client speaks to its model in such tags, and passes a hook's text on as it is.
_OWN_TAG = re.compile(
    r"<(?=\s{0,9}/?\s{0,9}(?:(?:\w{1,30}[_ ])?instructions|environment_context|collaboration_mode|developer|hook_prompt"
    r"|multi_agent_\w{1,20}|turn_aborted|user_shell_command|subagent_notification|send_user_message\w{0,30})\s{0,9}>)",
    re.IGNORECASE,
)


def parse(role: str, payload: object, env: Env) -> Hook | None:
    """Return the hook. A thread without a rollout is meant to leave nothing behind, and so has none."""
    given = Fields(payload)
    event, session_id = EVENTS.get(given.name("hook_event_name")), given.name("session_id")[:200]
    if not (event and session_id and (transcript := given.name("transcript_path"))):
        return None
    header, client = files.header(Path(transcript)), _pid(env.get(relay.PARENT, ""))
    is_subagent = bool(given.name("agent_id") or (header and header.is_subagent))
    if is_subagent and event != "subagent_start":
        return None
    hook = Hook(
        NAME,
        event,
        session_id,
        {name: value for name, value in env.items() if name != relay.PARENT},
        transcript="" if is_subagent else transcript,
        folder=given.name("cwd"),
        started_in=given.name("cwd"),
        source=_source(given.name("source"), transcript) if event == "start" else "",
        client=client,
        attended=_is_attended(client, session_id, header),
        shares_client=True,
        model="" if is_subagent else given.name("model"),
    )
    if event == "prompt":
        _read_prompt(hook, given.text("prompt"))
    return hook


def _pid(text: str) -> int:
    return int(text) if text.isdecimal() and len(text) < 10 else 0


def _source(named: str, transcript: str) -> str:
    """A start waits for the next prompt, so the note may be owed for a compaction or a rewind before a resume."""
    if named not in ("resume", "fork") or not (rollout := Rollout(transcript)).end():
        return named
    return {"compacted": "compact", "empty": "emptied", "whole": named}[rollout.context()]


@lru_cache(maxsize=256)
def _is_attended(client: int, session_id: str, header: files.Header | None) -> bool:
    """The client's command line tells more than the thread's beginning, since either kind can resume the other's."""
    program, *words = process.command_line(client) or [""]
    if not Path(program).name.startswith("codex"):
        return not (header and (header.is_scripted or header.is_driven))
    is_driven = "app-server" in words and header and header.is_driven
    return _SCRIPTED.isdisjoint(words) and not is_driven


def _read_prompt(hook: Hook, text: str) -> None:
    typed = speech.typed_text(text)
    if typed.startswith("/handoff"):
        folder = Path(hook.folder)
        if config.is_taken("handoff", hook.env, folder, projects.project_at(folder).root):
            return
    hook.prompt, hook.request = Prompt(0, time.time(), "", prose(typed)), asking.command(typed)
    if not hook.request and asking.beside_checkpoint(hook.prompt.text) is not None:
        hook.request = ("checkpoint", "")


def as_skills(text: str) -> str:
    """Return Phoenix's own words with its commands as they are typed here, where `/` is only for the client's."""
    return _COMMAND.sub("$", text)


def reply(hook: Hook, response: Response) -> str:
    """Return a hook's output. It stops no prompt but a `$phoenix` command that it answers."""
    output: dict[str, object] = {}
    told = capped(as_skills(clean("\n".join(response.to_user))), utf8_bytes)
    if response.is_answer:
        return json.dumps({"decision": "block", "reason": told})
    if told:
        output["systemMessage"] = told
    if response.to_model and hook.event in _TAKE_CONTEXT:
        text = as_skills(response.to_model) if hook.request else response.to_model
        context = capped(_OWN_TAG.sub("&lt;", without_system_tags(clean(text))), utf8_bytes)
        output["hookSpecificOutput"] = {"hookEventName": _NAMES[hook.event], "additionalContext": context}
    return json.dumps(output) if output else ""
