"""Which earlier work a prompt continues, if any. docs/continuation.md has the method and its figures."""

import math
import re
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cache

from phoenix.ledger.openings import Opening, read_opening, subject_of
from phoenix.model import Item, Ledger
from phoenix.yamlio import table

_IN_PASSING = 0.4  # what a term counts for that the work only mentions, beside 1 for a term of its core
_LEAD = 0.65  # by how much older work must fit better than the likeliest, times the root of the number of terms
_ASKING = 200  # characters within which a later prompt must ask
_CLAUSE_END = re.compile(r"[,;:!?\n，。？]|\.\s| and | - ")


@dataclass(frozen=True, slots=True)
class Topics:
    """What one piece of work is about, as sets of terms."""

    title: frozenset[str]  # of its goal and branch
    core: frozenset[str]  # `title`, `latest`, and the names of the changed files
    terms: frozenset[str]  # of all that was kept
    latest: frozenset[str]  # of the latest request and the last replies


def topics(ledger: Ledger) -> Topics:
    """Return what the work in a ledger is about."""
    items = list(filter(_is_evidence, ledger.items))
    goals = [item.text for item in items if item.kind in ("goal", "aim")]
    request = [item.text for item in ledger.latest_request if _is_evidence(item)]
    request += [item.text for item in ledger.live("state")]
    changed = [path.rpartition("/")[2] for path, file in ledger.files.items() if file.role != "read"]
    quotes = [quote for item in items for quote in item.quotes]
    for exchange in ledger.exchanges:
        quotes += filter(None, (*exchange.kept_replies, exchange.offer, *exchange.options.values()))
    title = subject_of(" ".join([*goals, ledger.branch]))
    latest = subject_of(" ".join([*request, *(reply.text for reply in ledger.last_replies)]))
    core = title | latest | subject_of(" ".join(changed))
    rest = subject_of(" ".join([*(quote.text for quote in quotes), *ledger.files]))
    return Topics(title, core, core | rest, latest)


def _is_evidence(item: Item) -> bool:
    """False for the project's rules and for pins, which go with any task."""
    return item.scope != "project" and not item.pinned


def continued(prompt: str, earlier: Sequence[Topics]) -> int | None:
    """Return the place of the work that a session's first prompt continues, or None if it plainly begins another task.

    `earlier` has the likeliest work first, and in doubt that is the answer.
    """
    if not earlier:
        return None
    if (asked := asked_for(prompt, earlier)) is not None:
        return asked
    opening = read_opening(prompt)
    place = _best_place(opening.mentioned, earlier)
    if not opening.manner or not opening.subject:
        return place
    weights = table("continuation")["weights"]
    score = sum(weights[name] * value for name, value in signs(opening, earlier[place]).items())
    return place if score + weights["base"] >= 0 else None


def signs(opening: Opening, work: Topics) -> dict[str, float]:
    """Return the evidence for and against a prompt's continuing this work, by the names of its weights."""
    known, unknown = opening.subject & work.terms, opening.subject - work.terms
    return opening.manner | {
        "unknown_terms": math.log1p(len(unknown)),
        "latest_terms": math.log1p(len(opening.subject & work.latest)),
        "all_known": not unknown,
        "nothing_known": len(unknown) > 1 and not known,
        "unknown_order": opening.manner["order"] and len(unknown) > len(known),
        "unknown_file": bool(opening.files & unknown),
        "unknown_issue": bool(opening.issues & unknown),
    }


def _best_place(subject: frozenset[str], earlier: Sequence[Topics]) -> int:
    """Return the place of older work that fits the subject clearly better than the likeliest does, or else 0.

    A term is shared out among all the work that has it, so what is common to the project decides nothing.
    """
    shared = [subject & work.terms for work in earlier]
    holders = Counter(term for terms in shared for term in terms)
    central = Counter(term for terms, work in zip(shared, earlier, strict=True) for term in terms & work.core)
    fits = [
        sum(1 / central[term] if term in work.core else _IN_PASSING / holders[term] for term in sorted(terms))
        for terms, work in zip(shared, earlier, strict=True)
    ]
    best = fits.index(max(fits))
    is_clear = fits[best] - fits[0] >= _LEAD * math.sqrt(len(subject))
    return best if is_clear and len(shared[best]) > len(shared[0]) else 0


def asked_for(prompt: str, earlier: Sequence[Topics]) -> int | None:
    """Return the place of the earlier work that a session's later prompt plainly asks for, or None."""
    if not earlier:
        return None
    start = prompt[:_ASKING].partition("\n")[0]
    if _pattern("other_session").search(start) and _pattern("our_work").search(start):
        subject = subject_of(_pattern("our_work").sub(" ", _pattern("other_session").sub(" ", start)))
        return _named_work(subject, earlier) if subject else 0
    if returning := _pattern("returning").search(start):
        clause = _CLAUSE_END.split(start[returning.end() :])[0]
        return _named_work(subject_of(clause), earlier)
    return None


def _named_work(subject: frozenset[str], earlier: Sequence[Topics]) -> int | None:
    """Return the place of the work that these terms name: it knows them all, and its goal has one or its core two."""
    named = [
        place
        for place, work in enumerate(earlier)
        if subject <= work.terms and (subject & work.title or len(subject & work.core) > 1)
    ]
    return max(named, key=lambda place: len(subject & earlier[place].title), default=None)


@cache
def _pattern(name: str) -> re.Pattern[str]:
    return re.compile("|".join(table("continuation")[name]), re.IGNORECASE)
