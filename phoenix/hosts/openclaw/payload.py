"""What the plugin sends, and what it gets back."""

import json
import re
import time
import uuid
from dataclasses import replace

from phoenix.errors import UserError
from phoenix.hosts import asking
from phoenix.hosts.fields import Fields
from phoenix.hosts.jsonl import MISSHAPEN
from phoenix.hosts.openclaw import audience, database, rows
from phoenix.hosts.openclaw.database import Database, Row
from phoenix.hosts.openclaw.reader import Stretch
from phoenix.hosts.private import without_private
from phoenix.model import Conversation, Hook, HookEvent, Prompt, Response
from phoenix.paths import Env, user_home
from phoenix.text import clean, without_system_tags

NAME = "openclaw"
EVENTS: dict[str, HookEvent] = {
    "before_prompt_build": "prompt",
    "command": "prompt",
    "agent_end": "turn_end",
    "before_compaction": "before_compaction",
    "before_reset": "end",
    "session_end": "end",
}
_RESETS = ("new", "reset", "idle", "daily")
_WARNING = "Phoenix warning: "
_MARKER = re.compile(r"<(?=<<(?:BEGIN|END)_|!--\s*OPENCLAW_)")  # with which the gateway frames its own words
_UNREADABLE = "Phoenix cannot read this conversation. Run `phoenix doctor`."
_IN_THE_WEB_CHAT = "Groups share this session, so /phoenix is served only in the web chat."


def parse(payload: object, env: Env) -> Hook | None:
    given = Fields(payload)
    event, key = EVENTS.get(given.text("hook")), given.name("ctx", "sessionKey")
    if not (event and key and given.name("ctx", "sessionId") and given.name("store")) or audience.is_unrecorded(key):
        return None
    path, folder = database.path_of(given.name("store")), given.name("workspace")
    name = key.removeprefix("agent:") if key.startswith("agent:") else f"{given.name('ctx', 'agentId')}:{key}"
    place = path.relative_to(user_home(env)) if path.is_relative_to(user_home(env)) else path
    conversation = Conversation(name, place.as_posix(), audience.is_group(key))
    hook = Hook(NAME, event, "", env, folder=folder, started_in=folder, conversation=conversation, announces_end=False)
    hook.window = int(given.size("window"))
    stretch = Stretch(path, given.name("ctx", "sessionId"), in_group=conversation.is_group, folder=folder)
    try:
        with database.opened(path) as db:
            return _completed(hook, given, db, stretch)
    except UserError as error:
        return _only_answered(replace(hook, problem=str(error)), "command" if given.text("hook") == "command" else "")
    except MISSHAPEN:
        return None


def _only_answered(hook: Hook, source: str) -> Hook:
    """Return a hook that opens no session, for the sake of its reply."""
    return replace(hook, event="turn_end", session_id="", source=source)


def _completed(hook: Hook, given: Fields, db: Database, stretch: Stretch) -> Hook | None:
    """Name the hook's session, and read its prompt. Return None for a turn that may not have the note."""
    assert hook.conversation
    db.check()
    if given.text("hook") == "session_end":  # which names the id from before any rewind
        stretch = replace(stretch, session=db.current(given.name("ctx", "sessionKey")) or stretch.session)
    resets = db.last_resets(stretch.session)
    if given.text("hook") == "before_reset":  # which comes after the reset
        resets, hook.source = resets[1:], "clear"
    elif given.text("reason") in _RESETS:
        return None
    stretch = replace(stretch, reset="".join(resets[:1]), since=db.forked_at(given.name("ctx", "sessionKey")))
    first_row = stretch.reset or db.id_of(stretch.session, 1) or stretch.session  # a rewind keeps the rows' ids
    name = f"{hook.conversation.place} {hook.conversation.name} {first_row}"
    hook.session_id = str(uuid.uuid5(uuid.NAMESPACE_URL, name))
    hook.transcript = stretch.location
    if given.text("hook") == "command":
        return _command(hook, given, stretch.in_group)
    if hook.event != "prompt":
        return hook
    if given.text("ctx", "trigger") == "user" and given.text("ctx", "inputProvenance", "kind") in ("", "external_user"):
        return _of_a_person(hook, given, db, stretch)
    return hook if _stays_in_the_conversation(given, db, stretch) else None


def _command(hook: Hook, given: Fields, in_group: bool) -> Hook | None:
    if given.at("senderIsOwner") is not True:
        return None
    if given.at("groupsInMain") and not in_group and given.text("ctx", "channel") != audience.WEB:
        return _only_answered(hook, "refused")
    hook.source = "command"
    hook.request = asking.command(f"/phoenix {without_private(given.text('words'))}")
    return hook


def _of_a_person(hook: Hook, given: Fields, db: Database, stretch: Stretch) -> Hook | None:
    """The gateway has stored the message, and only its row says who sent it."""
    start = stretch.bounds(db)[0]
    waiting = [row for _, row in stretch.unanswered(db, start)]
    began = waiting or [_message_of_run(db, stretch, start, given.name("ctx", "runId"))]
    are_the_owner_s = [audience.is_the_owner_s(row, stretch.in_group) for row in began]
    if all(are_the_owner_s):
        hook.source = "owner"
    elif not stretch.in_group:
        return None
    if waiting and are_the_owner_s[0] and (words := rows.words_of(waiting[0])):
        hook.prompt = Prompt(0, time.time(), "", words)
        hook.request = None if asking.beside_checkpoint(words) is None else ("checkpoint", "")
    return hook


def _message_of_run(db: Database, stretch: Stretch, start: int, run: str) -> Row:
    """Return the message that began a run which is tried again, as after an overflow. Empty if that is unknown."""
    runs: set[str] = set()
    for _, row in db.rows(stretch.session, start, database.END, backwards=True):
        if audience.role_of(row) == "user":
            return row if runs == {run} else {}
        runs.update(filter(None, [audience.run_of(row)]))
    return {}


def _stays_in_the_conversation(given: Fields, db: Database, stretch: Stretch) -> bool:
    """Whether the reply to a heartbeat, a job or a subagent's result can reach nobody but the note's own readers."""
    source = given.text("ctx", "inputProvenance", "sourceTool")
    if given.text("ctx", "inputProvenance", "kind") == "inter_session" and source != "subagent_announce":
        return False
    channel = given.text("ctx", "channel")
    if stretch.in_group or channel in ("", audience.WEB):
        return True
    return audience.is_the_owner_s(db.last_row_from(stretch.session, channel, given.text("ctx", "chatId")), False)


def reply(hook: Hook, response: Response) -> str:
    """Return the plugin's instructions: a command's answer, or a turn's note, remark and session."""
    told = [clean(line) for line in response.to_user]
    warnings = [line for line in told if line.startswith(_WARNING)]
    output = {"log": " ".join(filter(None, [hook.problem, *warnings]))}
    if hook.source == "refused":
        output["text"] = _IN_THE_WEB_CHAT
    elif hook.source == "command":
        output["text"] = _UNREADABLE if hook.problem else "\n".join(told)
    elif hook.event == "prompt":
        passed_on = [f"Tell the user this once, in one line. {line}" for line in warnings]
        output["note"] = _harmless(response.note)
        output["remark"] = _harmless("\n\n".join(filter(None, [response.to_model, *passed_on])))
        output["session"] = hook.session_id if hook.source == "owner" else ""  # with which the shell can pin and erase
    return json.dumps({key: value for key, value in output.items() if value})


def _harmless(text: str) -> str:
    return _MARKER.sub("&lt;", without_system_tags(text))
