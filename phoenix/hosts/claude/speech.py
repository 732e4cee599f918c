"""Which text is a person's, and which only arrives in a person's rows."""

import re

from phoenix.hosts.asking import is_only_a_request
from phoenix.hosts.fields import prose
from phoenix.hosts.private import without_private
from phoenix.model import Event, Interrupt, Prompt, Via, Where

SUMMARY_OPENING = "This session is being continued from a previous conversation"
INTERRUPTED = "[Request interrupted"

_PLAN_OPENING = "Implement the following plan:"
# Wrappers that clients and editors put in the same row as the prompt.
_WRAPPER = re.compile(
    r"<(system-reminder|system[_-]instruction|ide_[a-z_]{1,30}|context|local-command-[a-z]{1,10}|task-notification"
    r"|bash-(?:input|stdout|stderr)|teammate-message|subagent_notification|[a-z-]{1,30}-hook)(?:\s[^<>]{0,300})?>"
)
_PASTE_TAG = re.compile(r"<(/?)pasted_content(?: id=\"[^\"<>]{0,40}\")?>")
_MACHINE = (
    "<task-notification",
    "<local-command-",
    "<bash-",
    "<teammate-message",
    "<subagent_notification",
    "<channel ",
    "<tick>",
    '{"task_id"',
    "Caveat: The messages below",
    "Stop hook feedback:",
    "Base directory for this skill:",
    "# Phoenix note",
    SUMMARY_OPENING,
    INTERRUPTED,
)
# The arguments of these are settings, or are served by Phoenix itself.
_SILENT_COMMANDS = frozenset(
    {"add-dir", "agents", "autocompact", "branch", "clear", "color", "config", "context", "cost", "effort", "exit"}
    | {"export", "fast", "help", "hooks", "ide", "login", "logout", "mcp", "memory", "model", "output-style"}
    | {
        "handoff",
        "permissions",
        "phoenix",
        "plugin",
        "plugins",
        "rename",
        "resume",
        "rewind",
        "status",
        "theme",
        "usage",
    }
)
_SUMMARY_CLOSINGS = (
    "If you need specific details from before compaction",
    "Please continue the conversation from where",
    "Continue the conversation from where",
    "Recent messages are preserved verbatim",
)


def human_text(text: str) -> str:
    """The redacted words of the person in a prompt; empty if a machine wrote all of it."""
    rest = without_private(_unwrapped(text))
    return "" if text.startswith("<task-notification") or rest.startswith(_MACHINE) else prose(rest)


def _unwrapped(text: str) -> str:
    kept, position = [], 0
    unclosed: set[str] = set()  # each costs a search to the end, so their number is bounded
    while len(unclosed) < 20 and (match := _WRAPPER.search(text, position)):
        end = -1 if match[1] in unclosed else text.find(f"</{match[1]}>", match.end())
        if end < 0:
            unclosed.add(match[1])
        kept.append(text[position : match.end() if end < 0 else match.start()])
        position = match.end() if end < 0 else end + len(match[1]) + 3
    return "".join([*kept, text[position:]]).strip()


def prompt_of(where: Where, text: str, via: Via = "typed", about: str = "") -> Prompt:
    """The event for a person's words, with the client's tags around each paste taken out."""
    pieces = _PASTE_TAG.split(text)  # text, "" or "/", text, …
    tagged = zip(pieces[1::2], pieces[2::2], strict=True)
    pastes = tuple(following.strip() for slash, following in tagged if not slash and following.strip())
    return Prompt(*where, "".join(pieces[::2]).strip(), via, about, pastes)


def spoken(where: Where, text: str, *, queued: bool = False) -> Event | None:
    """The event for the text of a user's row, if it is one."""
    if text.startswith(INTERRUPTED):
        return Interrupt(*where)
    if not (text := human_text(text)) or is_only_a_request(text):
        return None
    if text.startswith(("<command-name>", "<command-message>")):
        return _command(where, between(text, "command-name"), between(text, "command-args"))
    if queued and (match := re.match(r"(/[\w:-]+)(?:\s|$)", text)):
        return _command(where, match[1], text[match.end() :])
    if text.startswith(_PLAN_OPENING):
        plan = text.removeprefix(_PLAN_OPENING).partition(_SUMMARY_CLOSINGS[0])[0]
        return Prompt(*where, plan.strip(), "plan")
    return prompt_of(where, text, "queued" if queued else "typed")


def _command(where: Where, name: str, words: str) -> Event | None:
    name = name.strip().lstrip("/")
    if not words.strip() or name.rpartition(":")[2] in _SILENT_COMMANDS:
        return None
    return prompt_of(where, words, "command", f"/{name}")


def between(text: str, tag: str) -> str:
    return text.partition(f"<{tag}>")[2].partition(f"</{tag}>")[0]


def summary_text(text: str) -> str:
    """A compaction summary as the model will see it, from its row or from the summariser's raw reply."""
    if text.startswith(SUMMARY_OPENING):
        text = text.partition("\n")[2] or text.partition(":")[2]
        for closing in _SUMMARY_CLOSINGS:
            text = text.rpartition(closing)[0] or text
    else:
        text = text.rpartition("</analysis>")[2]
        text = between(text, "summary") or text
    return prose(_PASTE_TAG.sub("", without_private(_unwrapped(text))).removeprefix("Summary:"))
