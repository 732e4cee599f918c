"""What a reply leaves on the table: its proposal, its options, and the point at which the work stands."""

import re
from itertools import takewhile

from phoenix.attention.words import everyday, subject, term_set
from phoenix.extract import requests, threads
from phoenix.extract.book import Book
from phoenix.extract.passages import Passage
from phoenix.text import one_line

MOST_OPTIONS = 10

_TAIL = 5  # passages at the end of a reply, among which its proposal is
_STOP = 300  # characters of the stopping point
_CURT = 30  # characters: in any language, so short a question after a proposal is about that
_PROPOSING = frozenset({"advice", "proposal"})
_OFFERING = _PROPOSING | {"offer", "announcement"}
_POINTS_BACK = re.compile(r"\b(?:it|that|this|them|so)(?: \w{2,4})?[?.]$")  # "Want me to wire that up?"


def remember(book: Book, text: str, said: list[Passage], ended: bool) -> None:
    ledger, exchange = book.ledger, book.ledger.exchange
    offer = _offer(text, said[-_TAIL:])
    if offer or len(said) >= _TAIL or (exchange.offer and exchange.offer.source.speaker == "user"):
        exchange.offer = book.quote(offer, "assistant") if offer else None
    labelled: dict[str, int] = {}
    for each in said:  # an option is defined where it is first named; of numbered lists, the last counts
        if each.label and (each.label.isdecimal() or each.label not in labelled):
            labelled[each.label] = each.start
    if labelled or exchange.options:
        exchange.options = {
            label: book.quote(one_line(text[start : start + 300].partition("\n")[0], 200), "assistant")
            for label, start in list(labelled.items())[-MOST_OPTIONS:]
        }
    ledger.stopping_point = book.quote(_opening(text, said) if ended else _ending(text, said), "assistant")
    if ended:
        requests.carry_on(book, said)
        if "done" in said[0].cues and len(subject(said[0].text)) < 2:  # too slight to be read as an item
            threads.finish(book, said[0], book.near(said[0].text))


def _offer(text: str, tail: list[Passage]) -> str:
    """The last proposal or question. One that names nothing ("Want me to?") stands for what comes before it."""
    offers = [said for said in tail if said.asks or (said.cues & _OFFERING and "errand" not in said.cues)]
    if not offers:
        return ""
    last = offers[-1]
    vague = _is_vague(last)
    before = [said for said in tail if said.start < last.start and not _is_vague(said)]
    meant = [said for said in before if said.cues & _PROPOSING or (vague and said.asks)]
    if vague and not meant and (last.asks or "offer" in last.cues):
        meant = [said for said in before[-1:] if said.shape == "prose" and not said.cues & {"done", "cheer"}]
    if meant and (vague or (last.asks and len(last.text) <= _CURT and "deed" not in last.cues)):
        whole = text[meant[-1].start : last.end]
        return whole if len(whole) <= _STOP and "```" not in whole and not meant[-1].asks else meant[-1].text
    if vague and (earlier := [said for said in before if said in offers]):
        return earlier[-1].text
    return last.text if not vague or ("offer" in last.cues and "check_in" not in last.cues) else ""


def _is_vague(said: Passage) -> bool:
    most = 3 if "check_in" in said.cues else 1 if _POINTS_BACK.search(said.text) else 0
    return len(term_set(said.text) - everyday()) <= most and ("deed" not in said.cues or "check_in" in said.cues)


def _opening(text: str, said: list[Passage]) -> str:
    """The start of a closing reply says where things stand."""
    first = next((n for n, each in enumerate(said) if each.shape == "prose" and len(term_set(each.text)) > 2), 0)
    start = 0 if first == 0 and said[0].start < 40 and said[0].shape == "prose" else said[first].start
    run = takewhile(lambda each: each.end - start <= _STOP and each.shape == "prose", said[first + 1 :])
    return text[start : max((each.end for each in run if "```" not in text[start : each.end]), default=said[first].end)]


def _ending(text: str, said: list[Passage]) -> str:
    """The end of any other says what was about to happen."""
    end = said[-1].end
    start = next((each.start for each in said if end - each.start <= _STOP and each.shape != "rest"), said[-1].start)
    return said[-1].text if "```" in text[start:end] else text[start:end]
