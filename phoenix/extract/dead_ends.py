"""Paths not taken: what shows that an approach was given up, its reason, and what brings it back."""

import re

from phoenix.attention.cues import cues
from phoenix.attention.words import everyday, sentences, subject, term_set
from phoenix.extract.book import Book, Near, topic
from phoenix.extract.passages import Passage, leans
from phoenix.extract.trials import opens_with_doing
from phoenix.model.event import Prompt, Step
from phoenix.model.item import Item, Quote

MOST_EDITS = 12

_HEADING = 40  # characters: a longer lead is a sentence, whose words say nothing of the list under it
_RESULT = 160  # characters: in a longer report, a check and a contrast may have nothing to do with each other
_LATELY = 5  # turns from taking something up to giving it up
REASONS = frozenset({"cause", "finding", "limit", "effect", "drawback", "harm", "failure", "dislike"})
_BAD_END = frozenset({"failure", "undo", "harm", "limit", "mistake", "dislike", "abandoned", "drawback"})
_AGAINST = frozenset({"refusal", "veto", "ban", "dislike"})
_ORDERS = frozenset({"request", "directive"})
_GOOD_END = frozenset({"done", "cheer", "evidence", "request"})
_REASON_STARTS = re.compile(
    r"\b(?:because|since|due to|but|and (?:it|that)|(?<=, )which) |(?<=[:;—–] )\S", re.IGNORECASE
)
CLAUSE = re.compile(r"[,;:.!](?: |$)|[，。、]| [—–-] | (?=because |since )| and ")
_DEED_FAILED = re.compile(r"(?:Using|Switching|Adding|Moving|Calling) .{1,80} failed\b")
_RATHER = re.compile(r"\b(?:[Ii]nstead of|[Rr]ather than) ")
_RIVAL = re.compile(r"\b(?:instead of|rather than) |, not ")
_ASKS = re.compile(r"\?(?!\S)|？")
_EXPLAINS = re.compile(r"\b(?:work|help|difference|failed): \S")
_GIT_UNDO = re.compile(r"\bgit (?:revert|restore (?!--staged)|checkout (?:\S{1,80} )?-- |reset --hard)")


def is_plain(said: Passage, following: Passage | None = None) -> bool:
    """Whether it says outright that something was tried in vain, or ruled out."""
    shown = said.cues
    if said.asks or said.shape == "heading" or "revival" in shown or "condition" in shown:
        return False
    if "tried" in shown:
        outcome = shown | following.cues if following and not following.asks else shown
        return bool(outcome & _BAD_END) or bool(
            outcome & {"surprise", "effect", "negation"} and not outcome & _GOOD_END
        )
    if "failure" in shown:
        return bool(shown & {"abandoned", "cause", "approach"} or opens_with_doing(said) or _EXPLAINS.search(said.text))
    reverted = shown >= {"undo", "cause"} and not shown & {"announcement", "request", "hedge"}
    return "abandoned" in shown or reverted or bool("harm" in shown and _DEED_FAILED.match(said.text))


def is_implied(said: Passage, signals: dict[str, float]) -> bool:
    """Whether the assistant's words name something and, with what just happened, show that it was given up."""
    shown = said.cues
    if said.asks or said.shape in ("heading", "row") or shown & {"condition", "errand", "hedge"}:
        return False
    named = "names" in signals and "fragment" not in signals
    if "mistake" in shown:
        return "approach" in shown or ("early" in signals and (named or "cause" in shown))
    if _sets_aside(said) and "fragment" not in signals:
        return True
    if "concession" in shown and "answering" in signals and shown & {"negation", "contrast", "drawback", "needless"}:
        return "slight" not in signals
    if "undo" in shown:
        return named and ("announcement" in shown or "early" in signals)
    if "pivot" in shown:
        return "names" in signals and not signals.keys().isdisjoint({"after_work", "after_failure", "after_objection"})
    if "failure" in shown:
        return "after_failure" in signals or (named and "early" in signals)
    return named and "flagged" in signals and len(said.lead) < _HEADING and "needless" in cues(said.lead)


def _sets_aside(said: Passage) -> bool:
    """Whether it names a rival to a finding, a measurement or a plan: "The cause is the proxy, not the cache"."""
    if "contrast" not in said.cues or said.shape != "prose":
        return False
    if "announcement" in said.cues:
        return bool(_RATHER.search(said.text))
    measured = "evidence" in said.cues and len(said.text) <= _RESULT
    return measured or ("finding" in said.cues and ", not " in said.text)


def explain(book: Book, item: Item, following: Passage | None = None) -> bool:
    """Give a dead end or a decision its reason, from its own words or the next. True if the next were used."""
    speaker, (first, *rest) = item.source.speaker, sentences(item.text)
    if item.kind == "decision" and "cause" not in cues(item.text):
        return False
    asked = book.ledger.exchange.offer
    if item.kind == "dead_end" and asked and asked.source.speaker == "user":
        item.about = asked if "opening" in item.signals or topic(item) & subject(asked.text) else None
    start = _REASON_STARTS.search(item.text, 8)
    grounds = _grounds(item.text) if item.about and speaker == "user" else ""
    bare = not item.about or len(term_set(item.text)) < (4 if "rebuff" in cues(item.text) else 2)
    expected = not grounds and ("sure" in item.signals or (speaker == "user" and "refusal" in item.signals and bare))
    if rest and cues(" ".join(rest)) & REASONS and len(term_set(first)) > 1:
        item.text, item.why = first, book.quote(item.text[len(first) :], speaker)
    elif following and "cause" not in cues(item.text) and _gives_reason(following, expected and not start):
        item.why = book.quote(following.text, speaker)
        return True
    elif start:
        item.why = book.quote(item.text[start.start() :], speaker)
    elif "cause" in cues(item.text):
        item.why = book.quote(item.text, speaker)
    elif grounds:
        item.why = book.quote(grounds, speaker)
    return False


def _grounds(verdict: str) -> str:
    """What follows a bare no is its reason, unless it is an order or a question: "nah, checkout gives up at 30"."""
    start = 0
    for pause in CLAUSE.finditer(verdict):
        clause = verdict[start : pause.start()]
        if not cues(clause) & _AGAINST or len(term_set(clause) - everyday()) > 1:
            break
        start = pause.end()
    rest = verdict[start:]
    return rest if start and len(term_set(rest)) > 1 and not (has_question(rest) or cues(rest) & _ORDERS) else ""


def has_question(text: str) -> bool:
    return bool(_ASKS.search(text))


def seems_to_end(dead_end: Item, earlier: Item) -> bool:
    """Whether earlier words ask for, choose or report the very thing that was then given up."""
    if not (abs(dead_end.turn - earlier.turn) <= _LATELY and earlier.source.line < dead_end.source.line):
        return False
    named, shown = _named(dead_end), cues(earlier.text)
    shared = len(named & subject(earlier.text))
    if not 0 < len(named) <= shared * 2 or "negation" in shown or earlier.source.session != dead_end.source.session:
        return False
    return shared == len(named) > 1 or earlier.kind == "decision" or bool(shown & {"request", "done", "advice"})


def _named(dead_end: Item) -> frozenset[str]:
    """The terms for what was given up, without its reason."""
    if dead_end.about and (dead_end.about.source.speaker != "user" or leans(dead_end.text)):
        return subject(dead_end.about.text) if dead_end.about.source.speaker == "user" else topic(dead_end)
    rival = None if dead_end.signals.keys() & {"sure", "undone"} else _RIVAL.search(dead_end.text)
    return subject(_REASON_STARTS.split(dead_end.text[rival.end() if rival else 0 :])[0])


def _gives_reason(said: Passage, expected: bool) -> bool:
    if (
        said.asks
        or said.label
        or said.shape in ("heading", "intro")
        or said.cues & {"tried", "abandoned", "permission"}
    ):
        return False
    return bool(said.cues & REASONS) or (expected and not said.cues & {"request", "announcement", "next"})


def needs_subject(text: str) -> bool:
    """Whether a verdict leaves unsaid what it is on."""
    return leans(text) or len(subject(text)) < 3


def watch(book: Book, step: Step) -> None:
    """Notice an edit that takes back an earlier one. What that one was meant to do is a dead end."""
    ledger, exchange = book.ledger, book.ledger.exchange
    if _GIT_UNDO.search(step.command):
        exchange.setback = "undone"
    if not (step.edits and step.before):
        return
    if meant := ledger.edits.pop(f"{step.after}{step.before}", None):
        exchange.setback = "undone"
        spoke_since = ledger.stopping_point and ledger.stopping_point.source != meant.source
        if spoke_since and not cues(meant.text) & {"passing", "probe"}:
            _give_up(book, meant)
    elif exchange.offer:
        ledger.edits[f"{step.before}{step.after}"] = exchange.offer
        ledger.edits = dict(list(ledger.edits.items())[-MOST_EDITS:])


def _give_up(book: Book, meant: Quote) -> None:
    """Undoing several edits on one word is one dead end, and words that are one already only gain their reason."""
    exchange = book.ledger.exchange
    why, last = exchange.gist if exchange.gist != meant else None, book.get(exchange.unexplained)
    if last and why and last.why == why:
        return
    item = next(
        (old for old in book.ledger.live("dead_end") if (old.text, old.source) == (meant.text, meant.source)), None
    )
    if item:
        item.why, item.signals["undone"] = item.why or why, 1
    else:
        item = book.draft("dead_end", meant.text, "assistant", {"undone": 1})
        item.source, item.why = meant.source, why
        item = book.add(item)
    exchange.unexplained = item.id


def revive(book: Book, said: Passage, near: Near) -> None:
    """Close the dead ends that are taken up again: by the user's order, or because they work after all."""
    ordered = isinstance(book.event, Prompt) and (
        bool(said.cues & {"choice", "directive"}) or said.cues >= {"attempt", "nowadays"}
    )
    if not ("revival" in said.cues or ordered) or said.cues & {"negation", "contrast", "condition"} or said.asks:
        return
    for old, _ in near:
        if old.kind == "dead_end" and not book.is_current(old):
            named = _named(old)
            if len(named & subject(said.text)) * 2 >= max(len(named), 1):
                book.close([old])
