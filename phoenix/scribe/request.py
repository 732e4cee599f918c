"""The text that the scribe is sent."""

from collections.abc import Iterator, Sequence
from functools import cache
from itertools import groupby
from string import Template

from phoenix.model import OUTLOOK, Item, Ledger
from phoenix.model.reading import Message
from phoenix.paths import CONFIG
from phoenix.scribe.stretches import Stretch
from phoenix.text import one_line

MOST_ITEMS = 90
_FACTS = 300  # characters of one line of facts
_NAMES = {"thread": "open", "aim": "goal"}


@cache
def _template() -> Template:
    return Template((CONFIG / "templates" / "scribe.txt").read_text(encoding="utf-8"))


def request(ledger: Ledger, stretch: Stretch) -> str:
    """Return the request for a stretch. Only the record's lines start with `[`, and only a message's with `L`."""
    record = "\n".join(_record(ledger, stretch.since, stretch.until)) or "Nothing yet."
    return _template().substitute(record=record, dialogue="\n".join(_dialogue(stretch.shown)))


def listed(ledger: Ledger, until: int) -> list[Item]:
    """Return the items in force that were said by that line. If they are too many, older decisions give way."""
    items = [item for item in ledger.live() if item.basis not in (None, "plan")]
    items = [item for item in items if item.source.session or item.source.line <= until]
    kept = {item.id for item in sorted(items, key=lambda item: item.kind != "decision")[-MOST_ITEMS:]}
    return [item for item in items if item.id in kept]


def _record(ledger: Ledger, since: int, until: int) -> Iterator[str]:
    for item in listed(ledger, until):
        about = f"(on: {one_line(item.about.text, 120)}) " if item.about and not item.says else ""
        place = f", L{item.source.line}" if item.source.line and not item.source.session else ""
        standing = ", pinned" if item.pinned else ", for the project" if item.scope == "project" else ""
        standing += ", unchecked" if place and _is_unchecked(item, since) else ""
        yield f"[{item.id}] {_NAMES.get(item.kind, item.kind)}{place}{standing}: {about}{one_line(item.gist, 240)}"
    for item in ledger.live(*OUTLOOK):
        yield f"Earlier {_NAMES.get(item.kind, item.kind)}: {f'{item.says}: ' if item.says else ''}{item.text}"


def _is_unchecked(item: Item, since: int) -> bool:
    return item.source.line > since and item.basis not in ("report", "task") and item.scope == "task"


def _dialogue(messages: Sequence[Message]) -> Iterator[str]:
    for is_tool, group in groupby(messages, lambda message: message.speaker == "tool"):
        run = list(group)
        if is_tool:
            facts = list(dict.fromkeys(message.shown for message in reversed(run)))[::-1]
            yield f"  (tools: {one_line('; '.join(facts[-8:]), _FACTS)})"
        else:
            yield from map(_message, run)


def _message(message: Message) -> str:
    who = "assistant: [a subagent's report]" if message.speaker == "subagent" else f"{message.speaker}:"
    return f"L{message.line} {who} " + "\n  ".join(filter(str.strip, message.shown.split("\n")))
