"""What the assistant said. Most of it is narration; the passages that conclude something are kept."""

from dataclasses import dataclass, replace

from phoenix.attention.cues import cues
from phoenix.attention.voices import chance
from phoenix.attention.words import subject, term_set
from phoenix.extract import dead_ends, offers, requests, threads, trials, verdicts
from phoenix.extract.book import Book, topic
from phoenix.extract.passages import Passage, passages
from phoenix.extract.signals import signals_of
from phoenix.model.event import Reply, Report
from phoenix.model.item import Item, Kind, Status

MOST_ITEMS = 12  # from one reply, besides its plain dead ends
LEAST_CHANCE = 0.025  # of being needed, for a passage without a label

MUCH_WORK = 3  # tool calls
_TO_GAIN = 0.45  # of the bar: a passage may gain the rest from what follows it
_LABELLED = 0.07  # a labelled passage is worth at least this
_BRIEF = 5  # passages: a shorter reply is a remark between two tool calls
_ESSAY = 25
_REACH = 8  # passages of a reply, among which is the reason for the verdict before it
_FRAGMENT = 70  # characters: a shorter entry of a list needs the list's heading
_TELLING = frozenset({"unfinished", "deferral", "next", "drawback", "needless", "blocked"})  # as such a heading does
_NARRATION = frozenset(
    {"announcement", "errand", "request", "personal", "article", "statement", "cheer", "assent", "nowadays", "general"}
)
_REASON = dead_ends.REASONS | {"concession", "contrast", "negation"}


@dataclass(slots=True)
class _Candidate:
    place: int
    said: Passage
    kind: Kind
    status: Status | None
    signals: dict[str, float]
    chance: float


def hear(book: Book, event: Reply) -> None:
    exchange, said = book.ledger.exchange, passages(event.text)
    if not said:
        return
    going_on = "announcement" in said[-1].cues and not said[-1].cues & {"offer", "next"}
    ended = not going_on and not event.text.endswith((":", "："))
    if ended and exchange.steps:
        threads.overtake_steps(book)
    if not exchange.replies:
        verdicts.received(book, frozenset().union(*(each.cues for each in said[:2])))
    found = _candidates(book, said, ended)
    ranked = sorted(found, key=lambda each: -each.chance)
    least = max(LEAST_CHANCE, book.ledger.bar * _TO_GAIN)
    wanted = {each.place for each in ranked[:MOST_ITEMS] if each.chance >= least - _LABELLED * (each.kind != "insight")}
    if ranked:
        ranked[0].signals["peak"] = 1
    quoted = {_explain(book, found)}
    for each in found:
        text = each.said.text
        if each.place not in quoted and (
            each.place in wanted or "sure" in each.signals or each.kind == "step" or each.said.asks
        ):
            item, near = _item(book, each, said, quoted), book.near(text)
            threads.finish(book, each.said, near)
            dead_ends.revive(book, each.said, near)
            book.add(item, near)
        elif "revival" in each.said.cues or ("done" in each.said.cues and each.place < _BRIEF):
            threads.finish(book, each.said, near := book.near(text))
            dead_ends.revive(book, each.said, near)
    if ranked or ended:
        exchange.gist = book.quote(ranked[0].said.text, "assistant") if ranked else None
    offers.remember(book, event.text, said, ended)
    exchange.replies, exchange.setback, exchange.refused = exchange.replies + 1, "", None
    exchange.state, exchange.fresh = "answered" if ended else "working", True
    if ended and not any(each.cues & {"promise", "blocked"} for each in said[-2:]):
        requests.settle_all(book)


def report(book: Book, event: Report) -> None:
    """The model's own account: its labels are taken as given."""
    item = book.draft(event.kind, event.text, "assistant", {"sure": 1, "reported": 1})
    item.why = book.quote(event.why, "assistant") if event.why else None
    book.add(item)


def _candidates(book: Book, said: list[Passage], ended: bool) -> list[_Candidate]:
    exchange, found = book.ledger.exchange, []
    asked = subject(lead.text) if (lead := book.get(exchange.lead)) else frozenset()
    throughout = {
        "remark": len(said) < _BRIEF,
        "essay": len(said) > _ESSAY,
        "after_work": ended and exchange.steps > MUCH_WORK,
    }
    at_first = {
        "early": True,
        "answering": not exchange.replies,
        "after_objection": exchange.objection and exchange.replies < 2,
        "after_failure": bool(exchange.setback),
        "undone": exchange.setback == "undone",
    }
    always, early = ([name for name, holds in each.items() if holds] for each in (throughout, at_first))
    given_up = trials.given_up(said)
    for n, this in enumerate(said):
        closing = ended and n >= len(said) - 2
        if this.shape == "heading" or (this.asks and (not closing or "check_in" in this.cues)):
            continue
        if len(said) == 1 and "request" in this.cues and this.text.startswith("Now "):  # an order to itself
            this = replace(this, cues=this.cues | {"announcement", "errand"})
        if "errand" in this.cues and this.cues <= _NARRATION:
            continue
        if len(term_set(this.text)) < 2 and not this.cues & {"failure", "abandoned"}:
            continue
        signals = signals_of(this, *always, *(early if n < 3 else ()), "opening" * (not n), "closing" * closing)
        if len(asked & subject(this.text)) > 1:
            signals["on_topic"] = 1
        if this.lead:
            signals |= _under(this.lead)
        kind, status = _kind(this, said[n + 1 : n + 2], signals, given_up=n in given_up)
        if kind != "insight" or "slight" not in signals or this.cues & _REASON:
            found.append(_Candidate(n, this, kind, status, signals, chance(signals, kind)))
    return found


def _under(lead: str) -> dict[str, float]:
    shown = cues(lead)
    holds = {"flagged": shown & _TELLING, "explained": shown & {"finding", "cause"}}
    return {name: 1 for name in holds if holds[name]}


def _kind(
    said: Passage, following: list[Passage], signals: dict[str, float], *, given_up: bool
) -> tuple[Kind, Status | None]:
    if said.asks:
        return "thread", "needs-user-input"
    if given_up or dead_ends.is_plain(said, *following):
        signals["sure"] = 1
        return "dead_end", None
    if dead_ends.is_implied(said, signals):
        return "dead_end", None
    decided = "choice" in said.cues and "condition" not in said.cues and said.shape == "prose"
    return threads.classify(said) or ("decision" if decided else "insight", None)


def _item(book: Book, found: _Candidate, said: list[Passage], quoted: set[int]) -> Item:
    """The item, with as much from around it as it needs to make sense. `quoted` gains what became its reason."""
    this, n, offer = found.said, found.place, book.ledger.exchange.offer
    item = book.draft(found.kind, this.text, "assistant", found.signals)
    item.status = found.status
    if found.kind in ("dead_end", "decision") and dead_ends.explain(book, item, *said[n + 1 : n + 2]):
        quoted.add(n + 1)
    if found.kind == "dead_end":
        if dead_ends.needs_subject(item.text) and "tried" not in this.cues:
            item.about = book.quote(said[n - 1].text, "assistant") if n else offer
        elif offer and "after_failure" in item.signals and "attempt" in cues(offer.text):
            item.about = offer
    heading = this.option or this.lead
    if heading and not item.about and len(heading) < 90 and heading != this.text:
        needed = this.option or "flagged" in item.signals or len(this.text) < _FRAGMENT
        item.about = book.quote(heading, "assistant") if needed else None
    return item


def _speaks_to(reason: _Candidate, verdict: Item) -> bool:
    shown = reason.said.cues
    if "announcement" in shown and not shown & {"cause", "effect", "contrast"}:
        return False
    at_once = "answering" in reason.signals and reason.said.shape == "prose"
    return at_once or bool(topic(verdict) & subject(reason.said.text))


def _explain(book: Book, found: list[_Candidate]) -> int:
    """The reason for a verdict is often in the reply to it. Returns the place of the passage used as one, or -1."""
    exchange = book.ledger.exchange
    verdict = book.get(exchange.unexplained)
    if verdict and exchange.replies:
        exchange.unexplained = ""
    if not verdict or verdict.why:
        return -1
    telling = _REASON if verdict.kind == "dead_end" else {"cause", "effect"}
    reasons = [each for each in found[:_REACH] if each.kind in ("insight", "dead_end") and each.said.cues & telling]
    reasons = [each for each in reasons if not each.signals.keys() & {"sure", "errand", "slight"}]
    reasons = [each for each in reasons if _speaks_to(each, verdict)]
    if not (reason := max(reasons, key=lambda each: each.chance, default=None)):
        return -1
    verdict.why, exchange.unexplained = book.quote(reason.said.text, "assistant"), ""
    return reason.place
