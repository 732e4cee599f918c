"""A ledger as a checkpoint, and the way back."""

from typing import Any

from phoenix.extract import wells
from phoenix.model.checkpoint import Checkpoint, Entry, Said
from phoenix.model.item import Item, Quote, Source
from phoenix.model.ledger import Ledger
from phoenix.model.repo import RepoState


def checkpoint(ledger: Ledger, note: str, repo: RepoState | None = None, root: str = "", **header: Any) -> Checkpoint:
    made = Checkpoint(**{"cycle": ledger.cycle} | header, gravity_wells=wells(ledger), resurrection_notes=note + "\n")
    sections = made.sections()
    for item in ledger.live():
        said = Said(speaker=item.source.speaker, line=item.source.line, session=item.source.session or None)
        entry = Entry(id=item.id, text=item.text, why=item.why and item.why.text, pinned=item.pinned, source=said)
        if item.kind == "goal":
            made.goal = entry
        else:
            sections.get(item.kind, made.user_words).append(entry)
    return made


def ledger_of(checkpoint: Checkpoint) -> Ledger:
    ledger = Ledger()
    for kind, entries in checkpoint.sections().items():
        for n, entry in enumerate(entries):
            source = Source(speaker=entry.source.speaker, line=entry.source.line)
            why = Quote(text=entry.why, source=source) if entry.why else None
            fields = {"id": entry.id or f"{kind}{n}", "kind": kind, "text": entry.text, "source": source, "why": why}
            ledger.items.append(Item.model_validate(fields))
    return ledger
