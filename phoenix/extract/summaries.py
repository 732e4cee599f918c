"""The client's summary: what it dropped, and the dead ends that it alone tells of."""

import re

from phoenix.attention import TIERS, score, subject
from phoenix.attention.coverage import holds
from phoenix.extract import labels
from phoenix.extract.passages import passages
from phoenix.ledger.writer import LedgerWriter
from phoenix.model import Compacted, Compaction, Ledger, Summary

MOST_COMPACTIONS = 300
MOST_HARVESTED = 12

_LISTED = 20  # so many of the latest compactions keep their lists of ids
_RETOLD = re.compile(r'Phoenix note|\bL\d+[:,)]|†|^>|["“][^"”]{30}')  # the note come back, or somebody quoted
_KNOWN = 0.5  # a sentence with this share of its subject in one item, or the reverse, is that item retold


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
    if ledger.harvested:  # with no work since the last one, a summary can only retell that one and the note
        return
    ledger.harvested = True
    lines = event.text.rpartition("\nSummary:\n")[2].split("\n")
    said = passages("\n".join(line for line in lines if not _RETOLD.search(line)))
    for words, why in list(filter(None, map(labels.dead_end_in, said)))[:MOST_HARVESTED]:
        if not _is_known(writer, words):
            item = writer.draft("dead_end", words, "summary", {}, "stated")
            item.why = writer.quote(why, "summary")
            writer.add(item)


def _record_losses(compaction: Compaction, ledger: Ledger) -> None:
    items = [item for item in ledger.live() if score(item, ledger) >= TIERS["HOT"]]
    compaction.dropped = [item.id for item in items if not holds(ledger.summary, item)]
    compaction.kept = [item.id for item in items if item.id not in compaction.dropped]


def _is_known(writer: LedgerWriter, text: str) -> bool:
    size = len(subject(text))
    return any(shared >= _KNOWN * min(size, len(subject(old.text))) for old, shared in writer.index.near(text, 2))
