"""A session's events as the messages that a model reads and quotes. Of tools they hold only what a note may."""

import re
from collections.abc import Iterable, Iterator

from phoenix.extract import pasted, work
from phoenix.model import Answer, Delegated, Event, Interrupt, Plan, Prompt, Reply, Report, Rewind, Speaker, Step
from phoenix.model.reading import Message
from phoenix.text import one_line

_DEED = re.compile(r"\b(?:git (?:commit|push|merge)|gh pr (?:create|merge))\b")
_LONGEST = 7_000  # characters that are shown of one message
_PASTE, _PLAN, _REPORT = 300, 3_000, 1_500


def dialogue(events: Iterable[Event]) -> list[Message]:
    """Return the messages of these events, without those that a rewind among them abandoned."""
    messages: list[Message] = []
    for event in events:
        take_in(messages, event)
    return messages


def take_in(messages: list[Message], event: Event) -> None:
    if isinstance(event, Rewind):
        messages[:] = [message for message in messages if message.line < event.since]
    else:
        messages += messages_of(event)


def messages_of(event: Event) -> Iterator[Message]:
    match event:
        case Prompt(via="plan") | Plan(state="proposed"):
            yield _said(event, "assistant", event.text, "[a plan]", _PLAN)
        case Prompt():
            yield _prompt(event)
        case Reply():
            yield _said(event, "assistant", event.text)
        case Report() if event.prose:
            yield _said(event, "assistant", event.prose)
        case Answer():
            options = "; ".join(f"{label}: {one_line(text, 160)}" for label, text in event.options.items())
            yield _said(event, "assistant", f"{event.question} {options}", "[a menu]")
            yield _said(event, "user", event.text, "[answering the menu]")
        case Delegated() if event.text:
            yield _said(event, "subagent", event.text, "", _REPORT)
        case _ if fact := _fact(event):
            yield Message(event.line, event.at, event.row, "tool", fact)


def _said(event: Event, speaker: Speaker, text: str, mark: str = "", limit: int = _LONGEST) -> Message:
    return Message(event.line, event.at, event.row, speaker, f"{mark} {cut(text, limit)}".strip(), text)


def _prompt(event: Prompt) -> Message:
    parts = pasted.split_prompt(event)
    shown = [f"[pasted: {one_line(text, _PASTE)}]" if is_pasted else text.strip() for text, is_pasted in parts]
    marks = {"rejection": f"[refusing {event.about or 'the plan'}] ", "command": f"[{event.about}] "}
    return Message(
        *(event.line, event.at, event.row, "user"),
        shown=marks.get(event.via, "") + cut("\n".join(shown), _LONGEST),
        own="\n".join(text for text, is_pasted in parts if not is_pasted),
        pasted="\n".join(text for text, is_pasted in parts if is_pasted),
        is_prompt=True,
    )


def _fact(event: Event) -> str:
    match event:
        case Step(outcome="ok") if event.edits:
            return f"changed {one_line(event.path.rpartition('/')[2], 60)}"
        case Step() if result := work.test_result(event):
            return f"tests: {result}"
        case Step(kind="shell", outcome="ok") if deeds := _DEED.findall(event.command.partition("<<")[0]):
            return f"ran {', '.join(dict.fromkeys(deeds))}"
        case Plan():
            return f"the user {event.state} the plan"
        case Interrupt():
            return "the user interrupted"
    return ""


def cut(text: str, limit: int) -> str:
    """Return a text without its middle, if it is too long."""
    return text if len(text) <= limit else f"{text[: limit // 2]} […] {text[-limit // 2 :]}"
