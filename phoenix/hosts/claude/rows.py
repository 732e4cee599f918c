"""One row to its events. Only the row types named here count: the rest is bookkeeping, or Phoenix's own output."""

from collections.abc import Iterator

from phoenix.hosts import private, self_report
from phoenix.hosts.asking import command, is_only_a_request
from phoenix.hosts.claude import jobs, tools
from phoenix.hosts.claude.blocks import Row, blocks, text_of
from phoenix.hosts.claude.speech import SUMMARY_OPENING, between, human_text, prompt_of, spoken, summary_text
from phoenix.hosts.claude.state import Queued, ReaderState, state_of
from phoenix.hosts.fields import head, identifier, prose, seconds
from phoenix.model import (
    Compacted,
    Cursor,
    Event,
    Place,
    Prompt,
    PullRequest,
    Reply,
    Report,
    Rewind,
    Summary,
    SwitchedOff,
    Titled,
    Usage,
    Where,
)
from phoenix.text import clean, digest, keep_latest

_TYPES = frozenset({"user", "assistant", "attachment", "system", "queue-operation"})
_INPUT = ("input_tokens", "cache_creation_input_tokens", "cache_read_input_tokens")
_ATTACHES_FROM = (2, 1, 152)  # from this version on, a prompt typed mid-turn is sure to get an attachment row
_REMEMBERED = 8 * 4000  # characters of digests: more rows than one context holds
_IMAGE = "image " * 1200  # about what the client sends for one


def events(row: Row, line: int, offset: int, cursor: Cursor) -> list[Event]:
    """Return a row's events. Raises a built-in error if the row is not in the shape that its type promises."""
    if _is_ignored(row, row.get("type")):
        return _about_the_session((line, 0, ""), row, cursor)
    state = state_of(cursor)
    uuid = identifier(row.get("uuid"))
    where = (line, seconds(row.get("timestamp")), uuid)
    if len(uuid) == 36 and _is_repeated(where, row, state):
        return []
    found = _events_of(where, row, offset, cursor)
    if cursor.private:
        private.hide_words([*found, *state.calls.values()], cursor.private)
    return found


def _about_the_session(where: Where, row: Row, cursor: Cursor) -> list[Event]:
    match row.get("type"):
        case "custom-title":
            return [Titled(*where, head(private.without_private(row["customTitle"]), 200), by_user=True)]
        case "ai-title" if not cursor.private:  # it may retell private words
            return [Titled(*where, head(row["aiTitle"], 200), by_user=False)]
        case "pr-link":
            return [PullRequest(*where, head(row["prUrl"], 300))]
    return []


def _is_repeated(where: Where, row: Row, state: ReaderState) -> bool:
    """Whether the row was read before. The search is slow, so only a prompt or a row out of its time gets it."""
    _, at, uuid = where
    is_prompt = row["type"] == "user" and "toolUseResult" not in row
    state.repeating = (state.repeating or is_prompt or at <= state.latest) and digest(uuid) in state.seen
    if not state.repeating:
        state.seen, state.latest = state.seen[-_REMEMBERED:] + digest(uuid), max(at, state.latest)
    return state.repeating


def _events_of(where: Where, row: Row, offset: int, cursor: Cursor) -> list[Event]:
    kind, state = row["type"], state_of(cursor)
    if kind == "queue-operation":
        _queue(where, row, state)
        return jobs.ended(where, text_of(row.get("content")))
    if kind == "attachment":
        private.note_words(text := text_of(row["attachment"].get("prompt")), cursor)
        return jobs.notified(where, text, state) + _queued(where, row["attachment"], state)
    if kind == "system":
        return _compacted(where, row.get("compactMetadata") or {}, state)
    found = _assistant(where, row, offset, state) if kind == "assistant" else _user(where, row, cursor)
    if not cursor.rows:
        cursor.first = where[2]
    cursor.rows += 1
    return _place(where, row, cursor) + found


def _is_ignored(row: Row, kind: object) -> bool:
    return bool(
        kind not in _TYPES
        or row.get("isSidechain")
        or (kind == "attachment" and row["attachment"].get("type") != "queued_command")
        or (kind == "system" and row.get("subtype") != "compact_boundary")
    )


def _compacted(where: Where, facts: Row, state: ReaderState) -> list[Event]:
    state.at_boundary = True
    sizes = (int(facts.get(key) or 0) for key in ("preTokens", "postTokens"))
    return [Compacted(*where, head(facts.get("trigger") or "", 20), *sizes)]


def unrecorded(state: ReaderState) -> list[Event]:
    """Prompts typed mid-turn that got no row of their own: older clients only note them in the queue."""
    taken, state.taken = state.taken, []
    return [event for each in taken if (event := spoken((each.line, each.at, ""), each.text, queued=True))]


def sent_text(row: Row) -> str:
    """What a row that is no reply adds to the model's context."""
    if row.get("isSidechain") or row.get("type") not in ("attachment", "user"):
        return ""
    if row.get("type") == "attachment":
        return "\n".join(text_of(part.get("content")) for part in blocks(row.get("rendered")))
    parts = [
        inner for block in blocks(row["message"].get("content")) for inner in blocks(block.get("content", [block]))
    ]
    return "\n".join(_IMAGE if part.get("type") == "image" else part.get("text", "") for part in parts)


def _version(row: Row) -> tuple[int, ...]:
    return tuple(int(part) for part in str(row.get("version")).split(".") if part.isdecimal())


def _place(where: Where, row: Row, cursor: Cursor) -> list[Event]:
    if (session_id := row.get("sessionId")) and session_id != cursor.session_id:
        cursor.session_id = clean(session_id)
    folder, branch = row.get("cwd") or cursor.folder, row.get("gitBranch") or cursor.branch
    if folder == cursor.folder and branch == cursor.branch:
        return []
    cursor.folder, cursor.branch = clean(folder), clean(branch)
    return [Place(*where, cursor.folder, "" if branch == "HEAD" else cursor.branch)]


def _assistant(where: Where, row: Row, offset: int, state: ReaderState) -> list[Event]:
    message = row["message"]
    if message.get("model") == "<synthetic>" or row.get("isApiErrorMessage"):
        return []
    found: list[Event] = []
    if not state.attaches and _version(row) >= _ATTACHES_FROM:
        state.attaches, state.taken = True, []
    state.chained |= bool(row.get("parentUuid"))
    for block in blocks(message.get("content")):
        if block.get("type") == "text":
            found += _reply(where, prose(block["text"]), state)
        elif block.get("type") == "tool_use":
            state.aside = False
            found += tools.called(where, block, state)
    found += _new_usage(where, row, offset, state)
    return unrecorded(state) + found


def _reply(where: Where, text: str, state: ReaderState) -> Iterator[Event]:
    text, block = self_report.split(text)
    if text and not state.aside:
        yield Reply(*where, text)
    if block:
        yield Report(*where, block, text if state.aside else "")


def _new_usage(where: Where, row: Row, offset: int, state: ReaderState) -> Iterator[Usage]:
    usage = row["message"].get("usage") or {}
    if sent := sum([int(usage.get(key) or 0) for key in _INPUT]):
        output = int(usage.get("output_tokens") or 0)
        if (mark := digest(f"{row['message'].get('id')} {sent} {output}")) != state.message:
            state.message = mark
            model = clean(row.get("requestedModel") or row["message"].get("model") or "")
            yield Usage(*where, sent + output, output, model, offset)


def _user(where: Where, row: Row, cursor: Cursor) -> list[Event]:
    state = state_of(cursor)
    content = blocks(row["message"]["content"])
    text = text_of(content)
    if row.get("isCompactSummary") or (state.at_boundary and text.startswith(SUMMARY_OPENING)):
        boundary: list[Event] = [] if state.at_boundary else [Compacted(*where, "", 0)]
        state.at_boundary, cursor.summary = False, where[2]
        state.prompts.pop("", None)
        return [*boundary, *_summary(where, text)]
    private.note_words(f"{text} {row.get('userFeedback') or ''}", cursor)
    results = [block for block in content if block.get("type") == "tool_result"]
    found = [event for block in results for event in tools.returned(where, block, row, state)]
    found += jobs.notified(where, text, state)
    return [*found, *_said(where, row, text, state, has_results=bool(results))] if text else found


def _summary(where: Where, text: str) -> Iterator[Event]:
    summary, block = self_report.split(summary_text(text))
    yield Summary(*where, summary)
    if block:
        yield Report(*where, block)


def _said(where: Where, row: Row, text: str, state: ReaderState, *, has_results: bool) -> Iterator[Event]:
    if row.get("isMeta") or not (_from_a_person(row) or "planContent" in row):
        return
    event = spoken(where, text)
    if isinstance(event, Prompt) and event.via == "plan":
        event.about = identifier(row.get("slug"))  # the reader makes a path of it
    elif not _from_a_person(row):
        return
    if not has_results:
        yield from _begin_turn(where, row, text, event, state)
    if isinstance(event, Prompt):
        state.taken = [each for each in state.taken if prompt_of(where, each.text).text not in event.text]
        yield from unrecorded(state)
    if event:
        yield event


def _begin_turn(where: Where, row: Row, text: str, event: Event | None, state: ReaderState) -> Iterator[Event]:
    if words := event.text if isinstance(event, Prompt) else human_text(text):
        typed = f"{name} {between(words, 'command-args')}" if (name := between(words, "command-name")) else words
        state.aside = not event and is_only_a_request(typed)
        yield from _rewound(where, row, state)
        if state.aside and (command(typed) or ("",))[0] == "off":
            yield SwitchedOff(*where)


def _from_a_person(row: Row) -> bool:
    return (row.get("origin") or {}).get("kind", "human") == "human" and row.get("promptSource") != "system"


def _rewound(where: Where, row: Row, state: ReaderState) -> list[Event]:
    """Return a rewind if the prompt shares its parent with an earlier one, which it replaces with all that followed."""
    parent = row.get("parentUuid") or ""
    # Published transcripts have masked ids, and in 1.x a row without a parent continues a session.
    if parent == "REDACTED" or (not parent and _version(row) < (2,)):
        return []
    key = digest(parent) if parent else ""
    since = state.prompts.get(key) if parent or state.chained else None
    if since:
        state.prompts = {other: line for other, line in state.prompts.items() if line < since}
    state.prompts[key] = where[0]
    keep_latest(state.prompts, 200)
    return [Rewind(*where, since)] if since else []


def _queue(where: Where, row: Row, state: ReaderState) -> None:
    operation, text = row.get("operation"), human_text(text_of(row.get("content")))
    if operation == "enqueue":
        state.queue[:] = [*state.queue[-31:], Queued(line=where[0], at=where[1], text=text)]
    elif operation == "popAll":  # taken back into the editor
        state.queue.clear()
    elif state.queue:
        named = (n for n, each in enumerate(state.queue) if row.get("content") and each.text == text)
        entry = state.queue.pop(next(named, 0))
        if operation == "remove" and entry.text and not state.attaches:
            state.taken[:] = [*state.taken[-31:], entry]


def _queued(where: Where, attachment: Row, state: ReaderState) -> list[Event]:
    if (
        attachment.get("commandMode", "prompt") != "prompt"
        or attachment.get("isMeta")
        or not _from_a_person(attachment)
    ):
        return []
    text = human_text(text_of(attachment.get("prompt")))
    state.attaches, state.taken, state.aside = True, [], False
    return [event] if (event := spoken(where, text, queued=True)) else []
