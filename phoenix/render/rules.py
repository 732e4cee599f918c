"""The project's rules on their own: their dates, their list, and what has changed since a session was told."""

import time
from collections.abc import Callable

from phoenix.model import STARTUP_NOTE, Item, Source
from phoenix.render.page import Page
from phoenix.render.quoting import kind_name, line_number, line_of, words_of
from phoenix.text import count, one_line, short_id

_NEW, _ENDED = "Set by the user, for all work in this project", "Withdrawn by the user"


def date_of(item: Item) -> str:
    """Return the day on which an item was said, or nothing if that is unknown."""
    return time.strftime("%Y-%m-%d", time.localtime(item.at)) if 0 < item.at < 1e11 else ""


def dated(item: Item, line: str) -> str:
    """Return a line with its date in front, if it is a pin or a rule from another session."""
    is_dated = item.pinned or (item.kind == "rule" and item.source.session)
    return f"{date_of(item)}. {line}" if is_dated and date_of(item) else line


def pin_line(pin: Item) -> str:
    kind = "" if pin.kind == "insight" else f"{pin.kind.replace('_', ' ').capitalize()}: "
    return dated(pin, kind + words_of(pin))


def news(new: list[Item], ended: list[Item | Source], measure: Callable[[str], int]) -> str:
    """Return the note on rules that changed outside the session. One that has ended may be named by its place alone."""
    if not (new or ended):
        return ""
    title = "# Phoenix note: the project's rules, changed outside this session"
    page = Page(title, [_NEW, _ENDED], STARTUP_NOTE, measure)
    lines = [
        (_ENDED, line_of(each, "user") if isinstance(each, Item) else f"The rule at {line_number(each)}.")
        for each in ended
    ]
    lines += [(_NEW, pin_line(item) if item.pinned else dated(item, line_of(item, "user"))) for item in new]
    missing = sum(not page.put(heading, line, spare=100) for heading, line in lines)
    return (
        f"{page}\n\nNo room for {count(missing, 'more change')}: `phoenix rules` lists all." if missing else str(page)
    )


def source_of(item: Item) -> str:
    if item.pinned:
        return f"{'pinned' if item.is_typed else 'noted by the assistant'}, {item.pinned}"
    return f"session {short_id(item.source.session)}, line {item.source.line}"


def text_of(item: Item) -> str:
    """Return an item's words for the list, with what they answer and what was said later."""
    kind = "" if item.kind == "rule" else f"{kind_name(item.kind).capitalize()}: "
    return one_line(f"{kind}{item.says} {words_of(item)}")


def listing(items: list[Item]) -> str:
    lines = [f"{item.id}  {date_of(item)}  {text_of(item)}  ({source_of(item)})" for item in items]
    return (
        "\n".join(lines) or 'This project has no standing rule or pin. Type one ("Never …"), or `phoenix remember` it.'
    )
