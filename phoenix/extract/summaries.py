"""The client's summary: what it kept, and what it dropped."""

from phoenix.attention import TIERS, score
from phoenix.attention.coverage import holds
from phoenix.ledger.writer import LedgerWriter
from phoenix.model import Compacted, Compaction, Ledger, Summary

MOST_COMPACTIONS = 300

_LISTED = 20  # so many of the latest compactions keep their lists of ids


def read_compaction(writer: LedgerWriter, event: Compacted) -> None:
    compactions = writer.ledger.compactions
    compactions.append(Compaction(line=event.line, at=event.at, trigger=event.trigger, tokens=event.tokens))
    for old in compactions[-_LISTED - 1 : -_LISTED]:
        old.kept, old.dropped = [], []
    if len(compactions) > MOST_COMPACTIONS:
        del compactions[0]
        writer.ledger.earlier_cycles += 1


def read_summary(writer: LedgerWriter, event: Summary) -> None:
    ledger = writer.ledger
    ledger.summary = event.text
    if ledger.compactions:
        _record_losses(ledger.compactions[-1], ledger)


def _record_losses(compaction: Compaction, ledger: Ledger) -> None:
    items = [item for item in ledger.live() if score(item, ledger) >= TIERS["HOT"]]
    compaction.dropped = [item.id for item in items if not holds(ledger.summary, item)]
    compaction.kept = [item.id for item in items if item.id not in compaction.dropped]
