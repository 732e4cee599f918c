"""Which earlier work a prompt continues, if any."""

from collections.abc import Sequence
from dataclasses import dataclass

from phoenix.attention import cues, everyday, terms
from phoenix.model import Ledger

_READ = 1500  # characters of a prompt


@dataclass(frozen=True, slots=True)
class Topics:
    """What one piece of work is about."""

    terms: frozenset[str]


def topics(ledger: Ledger) -> Topics:
    """Return what the work in a ledger is about. Rules and pins are left out: they go with any task."""
    said = [item.text for item in ledger.items if item.kind != "rule" and not item.pinned]
    replies = [reply.text for reply in ledger.last_replies]
    return Topics(_subject(" ".join([*said, *replies, *ledger.files])))


def continued(prompt: str, earlier: Sequence[Topics]) -> int | None:
    """Return the place of the work that a session's first prompt continues, or None if it begins another task."""
    if not earlier:
        return None
    subject = _subject(prompt[:_READ])
    known = [len(subject & work.terms) for work in earlier]
    if len(subject) < 2:
        return 0
    if max(known) * 3 >= len(subject):
        return known.index(max(known))
    return None if "request" in cues(prompt[:_READ]) and prompt.isascii() else 0


def asked_for(prompt: str, earlier: Sequence[Topics]) -> int | None:
    """Return the place of the earlier work that a later prompt plainly asks for, or None."""
    opening = prompt[:_READ].lower()
    return 0 if earlier and "before the clear" in opening else None


def _subject(text: str) -> frozenset[str]:
    return frozenset(terms(text)) - everyday()
