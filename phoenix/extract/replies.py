"""What the assistant said. Most of it is narration; the passages that conclude something are kept."""

from itertools import takewhile

from phoenix.attention.voices import TIERS, worth
from phoenix.attention.cues import cues
from phoenix.attention.words import subject, term_set
from phoenix.extract import dead_ends, requests, threads, verdicts
from phoenix.extract.book import Book
from phoenix.extract.passages import Passage, passages
from phoenix.extract.signals import signals_of
from phoenix.model.event import Reply, Report
from phoenix.model.item import Item
from phoenix.text import one_line

MOST_OPTIONS = 10
MOST_ITEMS = 16  # from one reply, besides its plain dead ends

_STOP = 300  # characters of the stopping point
_BRIEF = 5  # passages: a shorter reply is a remark between two tool calls
_FRAGMENT = 70  # characters: a shorter entry of a list needs the list's heading
_TELLING = frozenset({"unfinished", "deferral", "next", "drawback", "needless", "blocked"})  # as such a heading does


def hear(book: Book, event: Reply) -> None:
    exchange, said = book.ledger.exchange, passages(event.text)
    if not said:
        return
    ended = not (said[-1].shape == "intro" or ("announcement" in said[-1].cues and not said[-1].cues & {"offer", "next"}))
    if ended and exchange.steps:
        threads.overtake_steps(book)
    if not exchange.replies:
        verdicts.received(book, said[0].cues | said[1].cues if said[1:] else said[0].cues)
    items = _read(book, said, ended)
    best = max(items, key=worth, default=None)
    explained = _explain(book, items)
    ranked = sorted(items, key=worth, reverse=True)
    kept = {item.id for n, item in enumerate(ranked) if n < MOST_ITEMS or "sure" in item.signals}
    for item in items:
        if item.id in kept or "done" in item.signals:
            near = book.near(item.text)
            threads.finish(book, item, near)
            dead_ends.revive(book, item, near)
            if item.id in kept and item is not explained and (item.kind != "insight" or worth(item) >= TIERS["COOL"]):
                book.add(item, near)
    exchange.gist = best and book.quote(best.text, "assistant")
    _remember_offer(book, event.text, said)
    book.ledger.stopping_point = book.quote(_stopping_point(event.text, said, ended), "assistant")
    exchange.replies, exchange.setback, exchange.refused = exchange.replies + 1, "", None
    exchange.state, exchange.fresh = "answered" if ended else "working", True
    if ended and not any(each.cues & {"next", "blocked"} and "announcement" in each.cues for each in said[-2:]):
        requests.settle_all(book)


def report(book: Book, event: Report) -> None:
    """The model's own account: its labels are taken as given."""
    item = book.draft(event.kind, event.text, "assistant", {"sure": 1, "reported": 1})
    item.why = book.quote(event.why, "assistant") if event.why else None
    book.add(item)


def _read(book: Book, said: list[Passage], ended: bool) -> list[Item]:
    exchange = book.ledger.exchange
    lead = book.get(exchange.lead)
    asked = subject(lead.text) if lead else frozenset()
    items: list[Item] = []
    used = False
    for n, this in enumerate(said):
        if used or this.shape == "heading" or len(term_set(this.text)) < 2 and "failure" not in this.cues:
            used = False
            continue
        following, early = said[n + 1] if n + 1 < len(said) else None, n < 3
        circumstances = {
            "opening": n == 0,
            "early": early,
            "closing": ended and n >= len(said) - 3,
            "remark": len(said) < _BRIEF,
            "essay": len(said) > 25,
            "answering": early and not exchange.replies,
            "after_objection": early and exchange.objection and exchange.replies < 2,
            "after_failure": early and bool(exchange.setback),
            "undone": early and exchange.setback == "undone",
            "on_topic": len(asked & subject(this.text)) > 1,
            "after_work": ended and exchange.steps > 3,
            "flagged": bool(this.lead and cues(this.lead) & _TELLING),
            "explained": bool(this.lead and cues(this.lead) & {"finding", "cause"}),
        }
        item = book.draft("insight", this.text, "assistant", signals_of(this, *filter(circumstances.get, circumstances)))
        if (sure := dead_ends.is_plain(this, following)) or dead_ends.is_implied(this, item.signals):
            item.kind = "dead_end"
            item.signals |= {"sure": 1} if sure else {}
            used = dead_ends.explain(book, item, following)
            if dead_ends.needs_subject(item.text) and "tried" not in this.cues:
                item.about = book.quote(said[n - 1].text, "assistant") if n else exchange.offer
        elif this.asks:
            if not (ended and n >= len(said) - 2):
                continue
            item.kind, item.status = "thread", "needs-user-input"
        elif left := threads.classify(this):
            item.kind, item.status = left
        elif "choice" in this.cues and "condition" not in this.cues:
            item.kind = "decision"
        if this.lead and not item.about and len(this.lead) < 90 and ("flagged" in item.signals or len(this.text) < _FRAGMENT):
            item.about = book.quote(this.lead, "assistant")
        items.append(item)
    return items


def _explain(book: Book, items: list[Item]) -> Item | None:
    """The reason for a verdict is often in the reply to it. Returns the item that was used as one."""
    exchange = book.ledger.exchange
    verdict = book.get(exchange.unexplained)
    if exchange.replies:
        exchange.unexplained = ""
    if not verdict or verdict.why:
        return None
    telling = dead_ends.REASONS | {"concession", "contrast", "negation"} if verdict.kind == "dead_end" else {"cause", "effect"}
    reasons = [item for item in items[:4] if item.kind in ("insight", "dead_end") and cues(item.text) & telling]
    reason = max((item for item in reasons if not item.signals.keys() & {"sure", "errand"}), key=worth, default=None)
    if not reason:
        return None
    verdict.why, exchange.unexplained = book.quote(reason.text, "assistant"), ""
    return None if reason.why else reason


def _remember_offer(book: Book, text: str, said: list[Passage]) -> None:
    exchange = book.ledger.exchange
    offers = [
        each.text
        for each in said[-5:]
        if (each.asks or (each.cues & {"offer", "advice", "announcement"} and "errand" not in each.cues))
        and term_set(each.text)
        and ("check_in" not in each.cues or len(subject(each.text)) > 3)
    ]
    if offers or len(said) >= _BRIEF:
        exchange.offer = book.quote(offers[-1], "assistant") if offers else None
    labelled = {each.label: each for each in said if each.label}
    exchange.options = {
        label: book.quote(one_line(text[each.start : each.start + 300].partition("\n")[0], 200), "assistant")
        for label, each in list(labelled.items())[-MOST_OPTIONS:]
    }


def _stopping_point(text: str, said: list[Passage], ended: bool) -> str:
    """The start of a closing reply says where things stand; the end of any other, what was about to happen."""
    if not ended:
        start = next((each.start for each in said if said[-1].end - each.start <= _STOP), said[-1].start)
        return text[start : said[-1].end] if "```" not in text[start : said[-1].end] else said[-1].text
    first = next((n for n, each in enumerate(said) if each.shape == "prose" and len(term_set(each.text)) > 2), 0)
    start = 0 if first == 0 and said[0].start < 40 and said[0].shape == "prose" else said[first].start
    run = takewhile(lambda each: each.end - start <= _STOP and each.shape == "prose", said[first + 1 :])
    end = max((each.end for each in run if "```" not in text[start : each.end]), default=said[first].end)
    return text[start:end]
