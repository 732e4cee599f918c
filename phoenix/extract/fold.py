"""The fold from events to a ledger."""

import re
from collections import Counter
from collections.abc import Iterable
from hashlib import blake2s

from phoenix.attention import sentences, terms
from phoenix.model.checkpoint import Well
from phoenix.model.event import Compacted, Event, Place, Prompt, Reply, Report, Rewind, Step, Summary
from phoenix.model.item import TEXT_LIMIT, Item, Kind, Quote, Source, Speaker
from phoenix.model.ledger import Compaction, KeyFile, LastTest, Ledger
from phoenix.text import one_line

_RULE = re.compile(r"\b(never|always|don't|do not)\b", re.IGNORECASE)
_DEAD = re.compile(r"\b(tried|won't work|ruled out)\b", re.IGNORECASE)


def advance(ledger: Ledger, events: Iterable[Event]) -> None:
    for event in events:
        if isinstance(event, Prompt):
            ledger.turn, ledger.summary = ledger.turn + 1, ""
            for text in sentences(event.text):
                first = not any(not goal.source.session for goal in ledger.live("goal"))
                _add(ledger, event, "user", "goal" if first else "rule" if _RULE.search(text) else "words", text)
        elif isinstance(event, Reply):
            ledger.summary = ""
            source = Source(speaker="assistant", line=event.line)
            ledger.stopping_point = Quote(text=one_line(event.text, TEXT_LIMIT), source=source)
            if _DEAD.search(event.text):
                _add(ledger, event, "assistant", "dead_end", event.text)
        elif isinstance(event, Report):
            _add(ledger, event, "assistant", event.kind, event.text, event.why)
        elif isinstance(event, Step) and event.edits:
            ledger.files[event.path] = KeyFile(path=event.path, role="edited", line=event.line)
        elif isinstance(event, Step) and (result := test_result(event)):
            ledger.last_test = LastTest(command=event.command, result=result, line=event.line)
        elif isinstance(event, Rewind):
            ledger.items = [item for item in ledger.items if item.source.session or item.source.line < event.since]
        elif isinstance(event, Compacted):
            ledger.compactions.append(
                Compaction(line=event.line, at=event.at, trigger=event.trigger, tokens=event.tokens)
            )
        elif isinstance(event, Summary) and ledger.compactions:
            ledger.summary, last = event.text, ledger.compactions[-1]
            last.dropped = [item.id for item in dropped(ledger, event.text)]
            last.kept = [item.id for item in ledger.live() if item.id not in last.dropped]
        elif isinstance(event, Place):
            ledger.folder, ledger.branch = event.folder, event.branch


def _add(ledger: Ledger, event: Event, speaker: Speaker, kind: Kind, text: str, why: str = "") -> None:
    source, text = Source(speaker=speaker, line=event.line), one_line(text, TEXT_LIMIT)
    name = blake2s(f"{event.row}{text}".encode(), digest_size=3).hexdigest()
    reason = Quote(text=why, source=source) if why else None
    ledger.items.append(Item(id=name, kind=kind, text=text, source=source, why=reason, turn=ledger.turn))


def inherit(ledger: Ledger, session_id: str) -> Ledger:
    heir = Ledger(items=[item.model_copy(deep=True) for item in ledger.live() if item.idle < 3])
    for item in heir.items:
        item.source.session, item.idle, item.turn = item.source.session or session_id, item.idle + 1, 0
    return heir


def wells(ledger: Ledger) -> list[Well]:
    counts = Counter(term for item in ledger.live() for term in terms(item.text))
    return [Well(name=name, strength=round(n / (n + 10), 2)) for name, n in counts.most_common(7)]


def dropped(ledger: Ledger, summary: str) -> list[Item]:
    known = set(terms(summary))
    return [item for item in ledger.live() if not known.issuperset(terms(item.text))]


def asks_to_remember(text: str) -> bool:
    return "remember" in text.lower() or "important" in text.lower()


def test_result(step: Step) -> str:
    return ", ".join(re.findall(r"\b\d{1,9} (?:failed|passed)", step.output)) if "test" in step.command else ""
