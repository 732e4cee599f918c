"""The note of a handoff, and the concept map's part of any note."""

import re
from collections.abc import Callable
from datetime import datetime

from phoenix.handoff.buffer import Buffer
from phoenix.handoff.commit import SUBJECT
from phoenix.handoff.concepts import shown
from phoenix.handoff.loose import MOST_ENTRIES
from phoenix.handoff.outline import reweigh
from phoenix.handoff.places import BUFFER, PAGE
from phoenix.handoff.reading import NOTE_OPENING, Found
from phoenix.handoff.records import Concept
from phoenix.handoff.voice import lower_standing
from phoenix.ledger.curation import Curated
from phoenix.model import Checkpoint, Drift, Ledger, Note, Occasion, RepoState
from phoenix.render.checkpoint import ledger_of
from phoenix.render.note import note
from phoenix.render.quoting import quoted
from phoenix.store.checkpoints import SUFFIX
from phoenix.text import one_line, short_id, units

MOST_TERMS = 8
MOST_WARNINGS = 5
MOST_WELLS = 10

_BRANCH, _HASH = re.compile(r"\S{1,100}"), re.compile("[0-9a-f]{4,64}")

TERMS, WARNINGS = "The project's terms, quoted from its concept map", "Concept warnings"


def has_content(document: Checkpoint) -> bool:
    return bool(any(document.sections().values()) or document.work.stopping_point or document.gravity_wells)


def repo_of(document: Checkpoint) -> RepoState:
    """Return the branch and the commit, if they look like what they claim to be."""
    branch, commit = document.work.branch, document.work.commit.lower()
    return RepoState(
        branch=branch if _BRANCH.fullmatch(branch) else "",
        commit=commit if _HASH.fullmatch(commit) else "",
        at=document.updated.timestamp() if document.updated and document.updated.tzinfo else 0,
    )


def byline(document: Checkpoint) -> str:
    author = f", by {quoted(one_line(document.operator, 40))}" if document.operator else ""
    return author + (f", of {document.updated:%Y-%m-%d}" if document.updated else "")


def written(buffer: Buffer) -> float:
    """When the session in it was handed off. 0 if it has none, or does not say."""
    try:
        return datetime.fromisoformat(buffer.meta("written") or buffer.meta("date")).timestamp()
    except (ValueError, OverflowError, OSError):
        return 0


def note_of(
    found: Found,
    name: str,
    origin: str,
    curated: Curated,
    drift: Drift | None,
    budget: int,
    measure: Callable[[str], int] = units,
) -> Note:
    """The note of the file called `name`. The reader's own pins lead it, and nothing in the file can pass for one."""
    document, buffer, ledger = found.document, found.buffer, _foreign_ledger(found)
    extras = (concept_lines(buffer, ledger) if buffer else {}) | _unquoted(document, ledger)
    return note(
        curated.view(ledger),
        Occasion(
            f"{origin} {name}{byline(document)}",
            "next",
            budget,
            repo=repo_of(document),
            drift=_without_handoff(drift) if drift else None,
            pointer=f"phoenix show {found.checkpoint}" if found.checkpoint else name,
            foreign=True,
            measure=measure,
            extras={heading: lines for heading, lines in extras.items() if lines},
        ),
    )


def _foreign_ledger(found: Found) -> Ledger:
    for entries in found.document.sections().values():
        del entries[MOST_ENTRIES:]
    ledger = ledger_of(found.document)
    ledger.branch = ""
    if found.buffer and found.checkpoint and found.checkpoint == found.buffer.meta("checkpoint"):
        reweigh(ledger, found.buffer.summary())
    for item in ledger.items:
        item.pinned = None
        lower_standing(item)
        for quote in item.quotes:
            quote.source.session = "".join(filter(str.isalnum, short_id(quote.source.session)))
    return ledger


def _without_handoff(drift: Drift) -> Drift:
    """Return the drift without the handoff's own commit and files, which are no change to the work described."""

    def others(paths: list[str]) -> list[str]:
        return [
            path for path in paths if not (path in (PAGE, BUFFER, ".claude/", "sessions/") or path.endswith(SUFFIX))
        ]

    return drift.model_copy(
        update={
            "commits": drift.commits - drift.subjects.count(SUBJECT),
            "subjects": [subject for subject in drift.subjects if subject != SUBJECT],
            "changed": others(drift.changed),
            "gone": others(drift.gone),
        }
    )


def _unquoted(document: Checkpoint, ledger: Ledger) -> dict[str, list[str]]:
    """What a checkpoint says beside its entries. Phoenix derives its own wells from those, and so can the note."""
    derived = document.resurrection_notes.startswith(NOTE_OPENING)
    text = _text(ledger).casefold() if derived else ""
    wells = [
        quoted(one_line(f"{well.name}: {well.insight}".removesuffix(": "), 300))
        for well in document.gravity_wells[:MOST_WELLS]
        if not (derived and well.name.casefold()[:4] in text and well.insight.casefold()[:40] in text)
    ]
    if rising := [name for name in document.momentum.rising[:MOST_WELLS] if name.casefold()[:4] not in text]:
        wells.append(f"Rising: {quoted(shown(rising))}")
    lacking = shown((document.work.model_extra or {}).get("uncommitted"))
    return {
        "What its author's work circles": wells,
        "Not committed when the handoff was written": [quoted(lacking)] if lacking else [],
    }


def _text(ledger: Ledger) -> str:
    quotes = [quote for item in ledger.live() for quote in item.quotes]
    return "\n".join(quote.text for quote in (*quotes, *ledger.last_replies))


def concept_lines(buffer: Buffer, ledger: Ledger) -> dict[str, list[str]]:
    """Open questions on founding terms, and the terms that the ledger uses."""
    used = sorted(
        buffer.concepts.used_in(_text(ledger)) if buffer.concepts.all() else [],
        key=lambda concept: (not concept.collision, not concept.base_system),
    )
    warnings = [
        f"{quoted(one_line(check.check, 60))} needs the user's input: {quoted(one_line(check.detail, 240))}"
        for check in buffer.questions()[-MOST_WARNINGS:]
    ]
    return {WARNINGS: warnings, TERMS: [line for concept in used[:MOST_TERMS] if (line := _line(concept))]}


def _line(concept: Concept) -> str:
    parts = {
        "": [concept.base],
        "Same as ": concept.equiv,
        "Elsewhere it means ": concept.collision,
        "Unconfirmed link: ": concept.suggest,
    }
    said = [f"{label}{quoted(one_line('; '.join(texts), 160))}." for label, texts in parts.items() if any(texts)]
    return f"{quoted(one_line(concept.term, 60))}: {' '.join(said)}" if said else ""
