"""Which text is a person's, and which only arrives in a person's rows."""

import re

from phoenix.hosts.fields import prose
from phoenix.hosts.private import without_private

# What the client sends when the user accepts a plan, and the same as people type it.
APPROVAL = re.compile(r"(?:please )?implement (?:the|this|that) plan[.!]?", re.IGNORECASE)

# Editors and the app put open files, selections and their own guidelines before this heading.
_REQUEST = re.compile(r"^## My request(?: for Codex)?:", re.MULTILINE)
_CONTEXT = ("# Context from my IDE", "# Files mentioned by the user", "# Files pasted by", "## Code review guidelines")
# The client's tags have several words. So have those of the other clients whose sessions it imports.
_WRAPPER = re.compile(r"<([a-z]{1,20}(?:[_-][a-z]{1,20}){1,5}|skill|heartbeat|stdin|INSTRUCTIONS)(?:\s[^<>]{0,300})?>")
_MACHINE = (
    "# AGENTS.md instructions",
    "# Phoenix note",
    "Automation: ",
    "Another language model started to solve",
    "Generate a file named AGENTS.md that serves",
    "This session is being continued from a previous",
    "[external_agent_tool_",
    "[Request interrupted",
    "<EXTERNAL SESSION",
)
_PLAN = re.compile(
    r"(?:PLEASE IMPLEMENT THIS PLAN:|A previous agent produced the plan below[^\n]{0,500})\n(?P<plan>.*)", re.DOTALL
)
_BRIEF = re.compile(r"<codex_delegation>.{0,300}?<input>(?P<brief>.*)</input>", re.DOTALL)
_SKILL = re.compile(r"\A(?:\$(phoenix|handoff)(?=\s|$)|\[\$(phoenix|handoff)\]\([^()\n]{0,1000}\))", re.IGNORECASE)
# A reply's directives for the app, its citations of the client's own memory, and tool calls that were imported as text.
_DIRECTIVE = re.compile(r"^::[a-z-]{1,40}\{.*\}[ \t]*$", re.MULTILINE)
_NO_PROSE = ("<oai-mem-citation>", "[external_agent_tool_", "<EXTERNAL SESSION")


def typed_text(text: str) -> str:
    """Return what the person typed of a prompt, without its private parts, and not yet redacted.

    A call of one of Phoenix's skills is spelt as the command that it is on any host.
    """
    text = text.strip()
    if text.startswith(_CONTEXT) or (text.startswith(("#", "<")) and _REQUEST.search(text)):
        text = "".join(_REQUEST.split(text)[1:][-1:])
    text = without_private(_unwrapped(text))
    if text.startswith(_MACHINE) or _PLAN.match(text):
        return ""
    return _SKILL.sub(lambda found: f"/{found[1] or found[2]}", text)


def _unwrapped(text: str) -> str:
    kept, position = [], 0
    unclosed: set[str] = set()  # each costs a search to the end, so their number is bounded
    while len(unclosed) < 20 and (match := _WRAPPER.search(text, position)):
        # To the last closing tag, since what is wrapped may hold one.
        end = -1 if match[1] in unclosed else text.rfind(f"</{match[1]}>", match.end())
        if end < 0:
            unclosed.add(match[1])
        kept.append(text[position : match.end() if end < 0 else match.start()])
        position = match.end() if end < 0 else end + len(match[1]) + 3
    return "".join([*kept, text[position:]]).strip()


def plan_in(text: str) -> str:
    """Return the plan that the client has sent as a prompt, since the user accepted it."""
    return prose(without_private(found["plan"])) if (found := _PLAN.match(text.strip())) else ""


def brief_in(text: str) -> str:
    """Return the task that the model of another thread has given to this one."""
    return prose(without_private(found["brief"])) if (found := _BRIEF.match(text.strip())) else ""


def reply_text(text: str) -> str:
    for mark in _NO_PROSE:
        text = text.partition(mark)[0]
    return prose(_DIRECTIVE.sub("", text) if "::" in text else text)


def summary_text(text: str) -> str:
    """Return a readable summary without the client's introduction."""
    return prose(without_private(text.partition("\n")[2] if text.startswith("Another language model") else text))
