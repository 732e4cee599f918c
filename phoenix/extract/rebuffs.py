"""A brief answer that turns down a proposal or a change in its own words, wherever in it the verdict stands."""

from dataclasses import dataclass

from phoenix.attention.cues import cues
from phoenix.attention.words import subject, term_set
from phoenix.extract import trials
from phoenix.extract.book import Book
from phoenix.extract.passages import Passage, passages
from phoenix.model.item import Item, Quote

PROPOSING = frozenset({"proposal", "advice", "prospect"})

_BRIEF = 5  # passages: a longer prompt has subjects of its own
_TAG = 40  # characters of a question that is quoted with its proposal
_VERDICTS = frozenset({"refusal", "veto", "rebuff", "undo", "retraction"})
_OBSTACLES = frozenset({"negation", "limit", "harm", "drawback"})
_OTHERWISE_MEANT = frozenset({"cancel", "curiosity", "condition", "deferral", "passing", "undecided", "permission"})


@dataclass(frozen=True, slots=True)
class Rebuff:
    place: int  # of the passage that is the verdict
    about: Quote


def find(book: Book, said: list[Passage]) -> Rebuff | None:
    before = book.ledger.exchange
    if not 0 < len(said) <= _BRIEF or before.state != "answered" or before.refused or book.ledger.turn < 2:
        return None
    if any(each.cues & _OTHERWISE_MEANT or each.label for each in said):
        return None
    place = next((n for n, each in enumerate(said) if _is_verdict(each)), None)
    first, terms = said[0], frozenset[str]().union(*(subject(each.text) for each in said))
    undoes = place is not None and bool(said[place].cues & {"undo", "retraction"})
    concedes = first.cues >= {"courtesy", "surprise"} or first.text.startswith(("But ", "but "))
    if not (about := _meant(book, terms, changes=undoes or (concedes and "courtesy" in first.cues))):
        return None
    if place is not None and (undoes or "assent" not in first.cues):
        return Rebuff(place, about)
    objects = first.cues & _OBSTACLES and subject(first.text) & subject(about.text) and "assent" not in first.cues
    return Rebuff(0, about) if (concedes or objects) and not first.asks and "request" not in first.cues else None


def label(book: Book, verdict: Item, rebuff: Rebuff, before: list[Item]) -> None:
    """Make it a dead end, unless it is plainly a rule. Plain words `before` it leave that list to be its reason."""
    shown = cues(verdict.text)
    if verdict.kind == "rule" and "sure" in verdict.signals and ("rebuff" not in shown or term_set(verdict.text)):
        return
    if not (verdict.about and ("failure" in shown or verdict.about in book.ledger.exchange.options.values())):
        verdict.about = rebuff.about
    verdict.kind, verdict.signals["refusal"] = "dead_end", 1
    if len(before) == 1 and before[0].kind == "words" and "request" not in before[0].signals:
        verdict.why = book.quote(before.pop().text, "user")


def _is_verdict(said: Passage) -> bool:
    return bool(said.cues & _VERDICTS) and (not said.asks or said.cues >= {"request", "undo"})


def _meant(book: Book, terms: frozenset[str], *, changes: bool) -> Quote | None:
    """Of the last reply's proposals, or also its reports of a change, the one that the answer echoes most."""
    found = [
        quote if len(quote.text) < len(said.text) + _TAG else Quote(text=said.text, source=quote.source)
        for quote in (book.ledger.exchange.offer, book.ledger.stopping_point)
        if quote and quote.source.speaker == "assistant"
        for said in passages(quote.text)
        if said.cues & PROPOSING
        or ("announcement" in said.cues and quote is book.ledger.exchange.offer)
        or (changes and trials.is_deed(said))
    ]
    return max(found, key=lambda quote: len(terms & subject(quote.text)), default=None)
