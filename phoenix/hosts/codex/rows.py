"""One row to its events.

What people and the model say is taken only from the client's own events. The rows that mirror the model's input give
the user's role to instructions, skills and hooks' feedback too, so they count only for tool calls and subagents.
"""

import re
from collections.abc import Callable, Iterator
from dataclasses import dataclass

from phoenix.hosts import asking, private, self_report
from phoenix.hosts.codex import speech, tools
from phoenix.hosts.codex.files import Header
from phoenix.hosts.codex.state import ReaderState, state_of
from phoenix.hosts.codex.tools import Row, text_of
from phoenix.hosts.fields import Fields, identifier, name, prose
from phoenix.model import (
    Compacted,
    Cursor,
    Delegated,
    Event,
    Interrupt,
    JobEnded,
    JobStarted,
    Place,
    Plan,
    Prompt,
    Reply,
    Report,
    Rewind,
    Summary,
    SwitchedOff,
    Tasks,
    Usage,
    Where,
)
from phoenix.text import clean, keep_latest

PROMPTS, REPLIES = ("UserMessage", "user_message"), ("AgentMessage", "agent_message")
COMPACTIONS = ("compacted", "ContextCompaction", "context_compacted")
_OUTPUTS = ("function_call_output", "custom_tool_call_output")
_PLAN_LIMIT = 30_000  # characters
_LEAVES_BRANCH = re.compile(
    r"\bgit (?:-[Cc] \S{1,300} ){0,3}(?:switch|checkout(?! -- )|worktree add|branch -[mM]|stash branch)\b"
    r"|\bpr checkout\b"
)
_IMAGE = "image " * 1200  # about what the client sends for one


@dataclass(slots=True)
class Entry:
    """A row, with all that reading it needs."""

    where: Where
    offset: int
    data: Row
    cursor: Cursor
    header: Header

    @property
    def state(self) -> ReaderState:
        return state_of(self.cursor)


def unpacked(row: Row) -> tuple[str, Row]:
    """Return what sort of thing a row tells of, and that thing. The model's input has sorts that start `input`."""
    kind, data = row["type"], row.get("payload") or {}
    if kind == "response_item":
        return f"input {data['type']}", data
    if kind == "event_msg":
        data = data["item"] if data["type"] == "item_completed" else data
        return data["type"], data
    return kind, data


def events(kind: str, entry: Entry) -> list[Event]:
    """Return a row's events. Raises a built-in error if the row is not in the shape that its type promises."""
    found, cursor = list(READERS[kind](entry)), entry.cursor
    if kind in PROMPTS or kind in REPLIES:
        cursor.first, cursor.rows = cursor.first or entry.where[2], cursor.rows + 1
    if cursor.private:
        private.hide_words([*found, *entry.state.calls.values()], cursor.private)
    return found


def sent_text(row: Row) -> str:
    """Return what a row that is no reply adds to the model's context."""
    kind, data = unpacked(row)
    if kind.removeprefix("input ") not in ("message", "agent_message", *_OUTPUTS) or not kind.startswith("input "):
        return ""
    content = "" if data.get("role") == "assistant" else data.get("content") or data.get("output")
    images = sum(part.get("type") == "input_image" for part in content) if isinstance(content, list) else 0
    return text_of(content) + _IMAGE * images


def _place(entry: Entry) -> Iterator[Event]:
    given, cursor = Fields(entry.data), entry.cursor
    entry.state.model = name(given.text("model")) or entry.state.model
    folder = given.name("cwd") or cursor.folder
    known = cursor.branch if folder == cursor.folder else ""
    branch = given.name("git", "branch") or known
    entry.state.has_left_branch |= known not in ("", branch)
    branch = "" if entry.state.has_left_branch else branch
    if (folder, branch) != (cursor.folder, cursor.branch):
        cursor.folder, cursor.branch = folder, branch
        yield Place(*entry.where, folder, branch)


def _after_command(entry: Entry, command: object) -> Iterator[Event]:
    """A rollout names the branch only where a thread is opened, so after such a command none is known."""
    if _LEAVES_BRANCH.search(" ".join(map(str, command)) if isinstance(command, list) else str(command)):
        entry.state.has_left_branch = True
        if entry.cursor.branch:
            entry.cursor.branch = ""
            yield Place(*entry.where, entry.cursor.folder, "")


def _tasks_ended(entry: Entry) -> list[Event]:
    """A to-do list belongs to its turn, and the model often gives its final answer without ticking it off."""
    if entry.state.aside or not entry.state.has_tasks:
        return []
    entry.state.has_tasks = False
    return [Tasks(*entry.where, [], True)]


def _turn_started(entry: Entry) -> list[Event]:
    entry.state.window = int(entry.data.get("model_context_window") or entry.state.window)
    entry.state.is_busy = False
    return []


def _turn_ended(entry: Entry) -> list[Event]:
    entry.state.is_busy = False
    return _tasks_ended(entry) if entry.data.get("last_agent_message") and not entry.data.get("error") else []


def _turn_aborted(entry: Entry) -> list[Event]:
    entry.state.is_busy = entry.state.reviewing = False
    return [Interrupt(*entry.where)] if entry.data.get("reason") == "interrupted" else []


def _review(entry: Entry) -> list[Event]:
    entry.state.reviewing = entry.data["type"].lower().startswith("entered")
    return []


def _rolled_back(entry: Entry) -> Iterator[Event]:
    """An older client notes a rewind in the same file, as a number of turns."""
    turns, number = entry.state.turns, int(entry.data["num_turns"])
    if number > 0 and turns:
        yield Rewind(*entry.where, turns[-number:][0])
        del turns[-number:]


def _prompt(entry: Entry) -> list[Event]:
    state, text = entry.state, text_of(entry.data.get("content") or entry.data.get("message"))
    private.note_words(text, entry.cursor)
    is_queued, state.is_busy, state.aside = state.is_busy and bool(state.window), True, False
    if not is_queued:
        state.turns = [*state.turns[-199:], entry.where[0]]
    if state.reviewing or entry.header.is_subagent:
        return []
    if text.lstrip().startswith(f"<{tools.ANSWERS}>"):
        return tools.answered(entry.where, text, state)
    if plan := speech.plan_in(text) or (state.plan if speech.APPROVAL.fullmatch(text.strip()) else ""):
        state.plan = ""
        return [Prompt(*entry.where, plan, "plan")]
    if brief := speech.brief_in(text):
        return [Reply(*entry.where, brief)]  # a model wrote it
    return _typed(entry, prose(speech.typed_text(text)), is_queued=is_queued)


def _typed(entry: Entry, words: str, *, is_queued: bool) -> list[Event]:
    if not asking.is_only_a_request(words):
        return [Prompt(*entry.where, words, "queued" if is_queued else "typed")] if words else []
    entry.state.aside = not is_queued
    return [SwitchedOff(*entry.where)] if (asking.command(words) or ("",))[0] == "off" else []


def _reply(entry: Entry) -> Iterator[Event]:
    said = speech.reply_text(text_of(entry.data.get("content") or entry.data.get("message")))
    text, block = self_report.split(said)
    if text and not entry.state.aside:
        yield Reply(*entry.where, text, entry.data.get("phase") == "commentary")
    if block:
        yield Report(*entry.where, block, text if entry.state.aside else "")
    if entry.data.get("phase") == "final_answer":
        yield from _tasks_ended(entry)


def _plan(entry: Entry) -> list[Event]:
    plan = prose(entry.data["text"])
    entry.state.plan = private.hidden(plan[:_PLAN_LIMIT], entry.cursor.private)
    return [Plan(*entry.where, plan, "proposed")]


def _usage_record(entry: Entry) -> list[Event]:
    entry.state.has_records = True
    return _usage(entry, entry.data["usage"])


def _token_count(entry: Entry) -> list[Event]:
    """The count is repeated, and after a compaction it is a guess without any input."""
    state, info = entry.state, entry.data.get("info") or {}
    state.window, usage = int(info.get("model_context_window") or state.window), info.get("last_token_usage") or {}
    return [] if state.has_records or usage.get("total_tokens") == state.tokens else _usage(entry, usage)


def _usage(entry: Entry, usage: Row) -> list[Event]:
    if not usage.get("input_tokens"):
        return []
    state, output = entry.state, int(usage.get("output_tokens") or 0)
    state.tokens = int(usage["total_tokens"])
    return [Usage(*entry.where, state.tokens, output, state.model, entry.offset, state.window)]


def _compacted(entry: Entry) -> Iterator[Event]:
    """With OpenAI as the provider, the summary cannot be read."""
    yield Compacted(*entry.where, "auto" if entry.state.is_busy else "", entry.state.tokens)
    summary, block = self_report.split(speech.summary_text(entry.data.get("message") or ""))
    if summary:
        yield Summary(*entry.where, summary)
    if block:
        yield Report(*entry.where, block)


def _called(entry: Entry) -> list[Event]:
    entry.state.aside = False
    found = tools.called(entry.where, entry.data, entry.state, has_items=entry.header.has_items)
    entry.state.has_tasks |= any(isinstance(event, Tasks) for event in found)
    is_told_later = entry.header.has_items or entry.data.get("name") == "apply_patch"
    return [
        *found,
        *_after_command(entry, "" if is_told_later else entry.data.get("arguments") or entry.data.get("input")),
    ]


def _command_ran(entry: Entry) -> list[Event]:
    return [*tools.command_ran(entry.where, entry.data), *_after_command(entry, entry.data.get("command"))]


def _agent_activity(entry: Entry) -> list[Event]:
    thread, path = identifier(entry.data["agent_thread_id"]), name(entry.data["agent_path"])
    entry.state.agents[path] = thread
    keep_latest(entry.state.agents, 50)
    if entry.data.get("kind") == "started":
        return [JobStarted(*entry.where, thread, "agent", path.rpartition("/")[2])]
    return [] if entry.data.get("kind") == "interacted" else [JobEnded(*entry.where, thread)]


def _agent_message(entry: Entry) -> list[Event]:
    facts, _, report = text_of(entry.data.get("content")).partition("\nPayload:\n")
    thread = entry.state.agents.get(name(clean(entry.data.get("author") or "")), "")
    return _reported(entry, thread, report) if facts.startswith("Message Type: FINAL_ANSWER") else []


def _agents_awaited(entry: Entry) -> Iterator[Event]:
    """With the older tools for subagents, a report is the result of waiting for it."""
    for thread, status in (entry.data.get("agents_states") or {}).items():
        if entry.data.get("tool") == "wait" and (report := Fields(status).text("completed")):
            yield from _reported(entry, identifier(thread), report)


def _reported(entry: Entry, thread: str, report: str) -> list[Event]:
    reported = entry.state.reported
    since, reported[thread] = reported.get(thread, 0), entry.where[1]
    keep_latest(reported, 50)
    return [JobEnded(*entry.where, thread), Delegated(*entry.where, thread, speech.reply_text(report), since)]


def _of_tool(read: Callable[[Where, Row], list[Event]]) -> Callable[[Entry], list[Event]]:
    return lambda entry: read(entry.where, entry.data)


# By the sort of row: first as it is called today, then in older rollouts.
_READERS: dict[tuple[str, ...], Callable[[Entry], list[Event] | Iterator[Event]]] = {
    ("session_meta", "turn_context"): _place,
    ("task_started",): _turn_started,
    ("task_complete",): _turn_ended,
    ("turn_aborted",): _turn_aborted,
    ("thread_rolled_back",): _rolled_back,
    ("EnteredReviewMode", "ExitedReviewMode", "entered_review_mode", "exited_review_mode"): _review,
    PROMPTS: _prompt,
    REPLIES: _reply,
    ("Plan",): _plan,
    ("token_usage_record",): _usage_record,
    ("token_count",): _token_count,
    ("compacted",): _compacted,
    ("CommandExecution",): _command_ran,
    ("FileChange", "patch_apply_end"): _of_tool(tools.files_changed),
    ("McpToolCall", "mcp_tool_call_end"): _of_tool(tools.server_called),
    ("input function_call", "input custom_tool_call"): _called,
    tuple(f"input {kind}" for kind in _OUTPUTS): lambda entry: tools.returned(entry.where, entry.data, entry.state),
    ("SubAgentActivity", "sub_agent_activity"): _agent_activity,
    ("input agent_message",): _agent_message,
    ("CollabAgentToolCall",): _agents_awaited,
}
READERS = {kind: read for kinds, read in _READERS.items() for kind in kinds}
