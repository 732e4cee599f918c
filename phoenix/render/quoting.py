"""An item as a line of the note. No quotation can close itself, start a line, or pass for the user's words."""

import re
from functools import lru_cache
from typing import NamedTuple

from phoenix.attention.budget import essence
from phoenix.model.item import Item, Quote, Source

_LINK = re.compile(r"\[([^\[\]]{1,200})\]\([^()\s]{1,300}\)")
_BOLD = re.compile(r"(`[^`]{0,200}`)|\*\*(?!/)")
_SINGLE = str.maketrans(dict.fromkeys('"“”„‟＂', "'"))
_MARKS = (('"', '"'), ("“", "”"), ("«", "»"), ("⟦", "⟧"))
_STATUS = {"deferred": "Deferred. ", "blocked": "Blocked. ", "needs-user-input": "Unanswered. "}
_HEAD = 20  # about the units that say who spoke and where
_KIND = {"step": "Next. ", "forming": "Unsettled. ", "intention": "Intention. ", "idea": "Idea. "}


class Line(NamedTuple):
    """Lines with the same head are joined, to say only once who spoke and where, unless they have a tail."""

    head: str
    lead: str  # the heading or the sentence before the words, in the same message
    body: str
    tail: str
    exact: bool  # the user's own words, in which not even a quotation mark is changed
    alone: bool = False

    def __str__(self) -> str:
        return joined([self])


def joined(lines: list[Line]) -> str:
    parts, lead = [], ""
    for line in lines:
        opening = f"{line.lead}{' ' if line.lead.endswith(':') else ' … '}" if line.lead not in ("", lead) else ""
        parts.append(opening + line.body)
        lead = line.lead
    return f"{lines[0].head}{_enclosed(' … '.join(parts), lines[0].exact)}{lines[0].tail}"


@lru_cache(maxsize=512)
def _plain(text: str, exact: bool) -> str:
    text = " ".join(text.split()) + "…" * (not exact and text.endswith((",", ";", "—")))
    return text if exact else _BOLD.sub(r"\1", _LINK.sub(r"\1", text)).translate(_SINGLE)


def _enclosed(text: str, exact: bool) -> str:
    """The user's own words get a kind of quotation mark that is not among them."""
    opening, closing = next((marks for marks in _MARKS if not exact or marks[1] not in text), _MARKS[-1])
    return f"{opening}{text.replace(closing, ']')}{closing}"


def quoted(text: str) -> str:
    """Text that is not the user's own."""
    return f'"{_plain(text, False)}"'


def where(source: Source, implied: str = "", user: str = "User") -> str:
    """`Assistant, L12`, without the speaker if the section implies it."""
    speaker = user if source.speaker == "user" else source.speaker.title()
    if not source.line:
        return speaker
    line = f"L{source.line}@{source.session[:4]}" if source.session else f"L{source.line}"
    return line if source.speaker == implied else f"{speaker}, {line}"


def cited(quote: Quote, user: str = "User") -> str:
    exact = quote.source.speaker == "user"
    return f"{where(quote.source, '', user)}: {_enclosed(_plain(quote.text, exact), exact)}"


def _words(item: Item, brief: bool) -> str:
    """The user's own words are never shortened, nor are those that hold a reason or lead up to one."""
    typed = item.source.speaker == "user" and "pasted" not in item.signals
    return essence(item.text) if brief and not typed and not item.why else item.text


def line_of(item: Item, implied: str = "", user: str = "User", *, brief: bool = False) -> Line:
    """`brief` leaves out what is not essential. `user` is what to call the user."""
    signals, about, why = item.signals, item.about, item.why
    exact = item.source.speaker == "user" and "pasted" not in signals
    head = _STATUS.get(item.status or "") or _KIND.get(item.kind, "")
    if "plan" in signals:
        head = "Plan awaiting the user's approval. " if item.kind == "thread" else "Approved plan. "
    lead, who = "", where(item.source, "" if about and about.source != item.source else implied, user)
    if about and about.source == item.source:
        lead = _plain(about.text, exact)
    elif about and "refused" in signals:
        who += f", refusing {quoted(about.text) if about.text else 'a call'}"
    elif about:
        head += f"{cited(about, user)} "
    head += who + (", pasted: " if "pasted" in signals else ", chose: " if item.others else ": ")
    text = "…" * ("rest" in signals) + _words(item, brief)
    tail = f" Not chosen: {', '.join(quoted(other.text) for other in item.others)}" if item.others and not brief else ""
    if why and why.text not in item.text:
        if why.source == item.source and not (tail or item.pinned or "reported" in signals):
            text = f"{text} {why.text}"
        elif not brief or item.kind == "dead_end":
            tail += f" Why: {quoted(why.text)}" if why.source == item.source else f" {cited(why, user)}"
    return Line(head, lead, _plain(text, exact), tail, exact, alone=bool(item.pinned) or "sure" in signals)


def size_of(item: Item, *, brief: bool = False) -> int:
    """About the length of an item's line, without the work of writing it."""
    why = item.why if item.why and item.why.text not in item.text else None
    quotes = [quote for quote in (item.about, why, *item.others) if quote]
    around = sum([len(quote.text) + _HEAD * (quote.source != item.source) for quote in quotes])
    return len(_words(item, brief)) + around
