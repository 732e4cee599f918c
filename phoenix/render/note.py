"""The note that a reader with no context is handed."""

from phoenix.attention import place
from phoenix.extract import dropped
from phoenix.model.ledger import Ledger
from phoenix.model.occasion import Note, Occasion
from phoenix.model.repo import Drift
from phoenix.text import units


def note(ledger: Ledger, occasion: Occasion) -> Note:
    text, shown = f"# Phoenix note: {occasion.origin}", []
    lacking = {item.id for item in dropped(ledger, occasion.summary)} if occasion.summary else set()
    for item in sorted(ledger.live(), key=lambda item: (not item.pinned, -place(item, ledger).score)):
        line = f'\n- {"† " * (item.id in lacking)}{item.source.speaker}, L{item.source.line}: "{item.text}"'
        line += f' Why: "{item.why.text}"' if item.why else ""
        if units(text + line) <= occasion.budget:
            text += line
            shown.append(item.id)
    return Note(text if shown else "", shown, [name for name in shown if name in lacking])


def instructions(ledger: Ledger) -> str:
    kept = "\n".join(f"- {item.text}" for item in ledger.live("rule", "dead_end"))
    return f"Keep these word for word:\n{kept}"[:2000] if kept else ""


def drift_lines(drift: Drift) -> list[str]:
    return [f"Changed since: {', '.join(drift.changed)}."] if drift.changed else []
