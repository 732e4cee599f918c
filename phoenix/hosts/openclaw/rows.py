"""From a conversation's rows to events. Only the turns that the owner began give any with words.

A compaction's summary is left out, since it retells the other turns too.
"""

import re

from phoenix.hosts import asking, private, self_report
from phoenix.hosts.fields import Fields, name, prose
from phoenix.hosts.openclaw import audience, speech, tools
from phoenix.hosts.openclaw.database import Row
from phoenix.hosts.openclaw.state import ReaderState, state_of
from phoenix.model import Compacted, Cursor, Event, Interrupt, Prompt, Reply, Report, SwitchedOff, Usage, Where

_RESET = re.compile(r"/(?:new|reset)(?:@\w+)?(?:\s+|$)", re.IGNORECASE)
_COMMAND = re.compile(r"/[a-z][\w-]*(?:@\w+)?:?(?:\s|$)", re.IGNORECASE)
_DIRECTIVE = re.compile(r"\[\[\s*(?:reply_to[^\]\n]{0,100}|audio_as_voice)\s*\]\]\s*")
_SILENT = ("NO_REPLY", "HEARTBEAT_OK")


def events(where: Where, row: Row, offset: int, cursor: Cursor, in_group: bool) -> list[Event]:
    """Return a row's events. Raises a built-in error if the row is not in the shape that its type promises."""
    state, role = state_of(cursor), audience.role_of(row)
    if row["type"] == "compaction":
        sizes = (int(Fields(row).size(key)) for key in ("tokensBefore", "tokensAfter"))
        return [Compacted(*where, "", *sizes)]
    if role == "user":
        return _user(where, row, cursor, in_group)
    if role not in ("assistant", "toolResult") or is_the_gateway_s(row):
        return []
    follow_run(row, state)
    found = _usage(where, row["message"], offset)
    if state.is_kept and not state.is_aside:
        read = _assistant if role == "assistant" else tools.returned
        found += read(where, row["message"], state)
    if cursor.private:
        private.hide_words([*found, *state.calls.values()], cursor.private)
    return found


def is_the_gateway_s(row: Row) -> bool:
    """Whether a reply is the gateway's own notice, or its copy of something that it has sent."""
    return Fields(row).text("message", "provider") == "openclaw"


def begin_turn(row: Row, state: ReaderState, in_group: bool) -> None:
    state.is_kept, state.is_aside, state.run = audience.is_the_owner_s(row, in_group), False, ""


def follow_run(row: Row, state: ReaderState) -> None:
    """A run that no message began, such as one that tells of a finished job, is not the owner's turn."""
    run = audience.run_of(row)
    state.run = state.run or run
    state.is_kept = state.is_kept and run in ("", state.run)


def typed(row: Row) -> str:
    """Return what the sender wrote of a message, not yet redacted. Of `/new WORDS`, the words."""
    text = speech.own_words(tools.text_of(row["message"].get("content")))
    return text[found.end() :] if (found := _RESET.match(text)) else text


def words_of(row: Row) -> str:
    """Return what may be kept of the owner's message. A command to the gateway has nothing."""
    text = typed(row)
    return "" if _COMMAND.match(text) else prose(private.without_private(text))


def note_private(row: Row, cursor: Cursor, in_group: bool) -> None:
    """Learn the private words of a row that is not otherwise read, since the model may still repeat them."""
    if audience.role_of(row) == "user" and audience.is_the_owner_s(row, in_group):
        private.note_words(typed(row), cursor)


def _user(where: Where, row: Row, cursor: Cursor, in_group: bool) -> list[Event]:
    state = state_of(cursor)
    begin_turn(row, state, in_group)
    if not state.is_kept:
        return []
    private.note_words(text := typed(row), cursor)
    cursor.rows, cursor.first = cursor.rows + 1, cursor.first or where[2]
    if asking.is_only_a_request(text):
        state.is_aside = True
        return [SwitchedOff(*where)] if (asking.command(text) or ("",))[0] == "off" else []
    return [Prompt(*where, words)] if (words := words_of(row)) else []


def _usage(where: Where, message: Row, offset: int) -> list[Event]:
    given = Fields(message)
    tokens = given.size("usage", "contextUsage", "totalTokens") or given.size("usage", "totalTokens")
    output = int(given.size("usage", "output"))
    return [Usage(*where, int(tokens), output, name(given.text("model")), offset)] if tokens else []


def _assistant(where: Where, message: Row, state: ReaderState) -> list[Event]:
    if message.get("stopReason") in ("error", "aborted"):
        return [Interrupt(*where)] if message["stopReason"] == "aborted" else []
    content = message.get("content")
    for block in content if isinstance(content, list) else ():
        if block.get("type") == "toolCall":
            tools.called(block, state)
    said, block = self_report.split(private.without_private(_DIRECTIVE.sub("", tools.text_of(content))).strip())
    found: list[Event] = [Reply(*where, prose(said))] if said and said not in _SILENT else []
    return [*found, Report(*where, prose(block))] if block else found


def sent_text(row: Row) -> str:
    """Return what a row adds to the context, unless it is a reply. It is only counted."""
    return tools.text_of(row["message"].get("content")) if audience.role_of(row) in ("user", "toolResult") else ""
