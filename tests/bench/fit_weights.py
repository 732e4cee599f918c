"""Fits config/weights.yaml to a labelled corpus, and measures the note with each author left out of the fitting.

    python tests/bench/fit_weights.py CORPUS [--write]

CORPUS holds transcripts/AUTHOR__NAME.jsonl and labels/AUTHOR__NAME.json. Needs numpy.
"""

import argparse
import json
import re
from collections import Counter
from dataclasses import dataclass
from pathlib import Path
from unittest.mock import patch

import numpy as np

from phoenix.attention import voices
from phoenix.extract import advance, book, replies
from phoenix.model.cursor import Cursor
from phoenix.model.ledger import Ledger
from phoenix.model.occasion import FULL_NOTE, STARTUP_NOTE, Occasion
from phoenix.paths import CONFIG
from phoenix.render.checkpoint import checkpoint
from phoenix.render.note import note
from phoenix.transcript import read
from phoenix.yamlio import table

PULL = 20.0  # how strongly a weight is held to its prior
PASSAGE = 400
PRIORS = {name: prior for signals in table("voices")["voices"].values() for name, (prior, _) in signals.items()}
HEADING = "# Written by tests/bench/fit_weights.py: the weights of voices.yaml, fitted for each speaker's words.\n"


@dataclass
class Case:
    name: str
    events: list
    labels: dict

    @property
    def author(self):
        return self.name.split("__")[0]

    def live(self, cut):
        return [i for i in self.labels["items"] if i["lines"][0] < cut and (i["until"] is None or i["until"] >= cut)]


def load(corpus):
    return [
        Case(
            path.stem,
            list(read(corpus / "transcripts" / f"{path.stem}.jsonl", Cursor(), final=True)),
            json.loads(path.read_text(encoding="utf-8")),
        )
        for path in sorted((corpus / "labels").glob("*.json"))
    ]


def holds(text, groups):
    """Whether one passage of the text has a key of every group."""
    text = " ".join(text.lower().split())
    found = [[m.start() for key in group for m in re.finditer(re.escape(key), text)] for group in groups]
    return any(all(any(a <= b < a + PASSAGE for b in group) for group in found) for g in found for a in g)


def carries(text, label):
    return holds(text, label["keys"]) and ("reason_keys" not in label or holds(text, label["reason_keys"]))


def whole(item):
    return " ".join(quote.text for quote in (item.about, item, item.why, *item.others) if quote)


def use(weights):
    table("weights").update(weights)
    voices._weights.cache_clear()


def examples(case):
    """Every passage that could be kept, with how much of a label it holds. Those that hold the same one share it."""
    ledger = Ledger()
    use({"user": {"bias": -3.5}, "assistant": {"bias": -5.5}})
    with patch.object(book.Book, "prune"), patch.multiple(replies, MOST_ITEMS=20, LEAST_CHANCE=0.03):
        advance(ledger, case.events)
    items = [item for item in ledger.items if item.source.speaker != "summary"]
    texts, shares = [whole(item) for item in items], np.zeros(len(items))
    for label in case.labels["items"]:
        said = np.array([1.0 if item.source.line in label["lines"] else 0.3 for item in items])
        parts = [label[part] for part in ("keys", "reason_keys") if part in label]
        for keys in parts:
            hits = said * [holds(text, keys) for text in texts]
            shares += hits / max(hits.sum(), 1) ** 0.5 / len(parts) ** 0.5
    return [(item.source.speaker, voices.evidence(item), min(y, 1)) for item, y in zip(items, shares, strict=True)]


def fit(rows):
    """Logistic regression by Newton's method, each weight drawn towards its prior."""
    fitted = {}
    for speaker in ("user", "assistant"):
        own = [(signals, y) for who, signals, y in rows if who == speaker]
        x = np.array([[1, *(signals.get(name, 0) for name in PRIORS)] for signals, _ in own], dtype=float)
        y, prior = np.array([y for _, y in own]), np.array([-3.0, *PRIORS.values()])
        pull, weights = np.array([0.01] + [PULL] * len(PRIORS)), prior * 0
        for _ in range(25):
            p = 1 / (1 + np.exp(-x @ weights))
            slope = x.T @ (p - y) + pull * (weights - prior)
            weights = weights - np.linalg.solve((x.T * (p * (1 - p))) @ x + np.diag(pull), slope)
        moved = zip(["bias", *PRIORS], weights, prior, strict=True)
        fitted[speaker] = {name: round(float(w), 2) for name, w, was in moved if abs(w - was) >= 0.05 or name == "bias"}
    return fitted


def retention(case):
    """For each figure, whether each label that was in force is held."""
    ledger, done = Ledger(), 0
    for n, line in enumerate(case.labels["summaries"]):
        advance(ledger, [event for event in case.events if done < event.line <= line])
        text = note(
            ledger,
            Occasion(f"this session, after compaction {n + 1}", "same", summary=ledger.summary, root=ledger.folder),
        ).text
        for label in case.live(done := line):
            yield (
                f"{'later' if n else 'first'} compaction",
                carries(ledger.summary, label) or carries(text, label),
                label,
            )
    advance(ledger, [event for event in case.events if event.line > done])
    for figure, budget in (("end", FULL_NOTE), ("startup", STARTUP_NOTE)):
        text = note(ledger, Occasion("an earlier session", "next", budget, root=ledger.folder)).text
        for label in case.live(float("inf")):
            yield figure, carries(text, label), label
            if figure == "end":
                yield f"end, {label['kind']}", carries(text, label), label


def labelling(case):
    """Whether each rule and dead end of the checkpoint is a labelled one, and each labelled one is there."""
    advance(ledger := Ledger(), case.events)
    made = checkpoint(ledger, "")
    labels = [label for label in case.live(float("inf")) if label["kind"] in ("rule", "rejected")]

    def same(entry, label):
        text = " ".join(filter(None, (entry.about, entry.text, entry.why)))
        return entry.source.line in label["lines"] and holds(text, label["keys"][:1])

    for field, kind in (("rules", "rule"), ("paths_not_taken", "rejected")):
        entries = [entry for entry in getattr(made, field) if entry.source.speaker != "summary"]
        for entry in entries:
            yield f"{field}, precision", any(same(entry, label) for label in labels), None
        for label in labels:
            if label["kind"] == kind:
                yield f"{field}, recall", any(same(entry, label) for entry in entries), label


def report(title, results):
    held, total = Counter(figure for figure, ok, _ in results if ok), Counter(figure for figure, _, _ in results)
    print(title, *(f"{name} {held[name] / n:.0%} ({held[name]}/{n})" for name, n in sorted(total.items())), sep="\n  ")


def measured(cases):
    return [result for case in cases for result in (*retention(case), *labelling(case))]


def left_out(cases, rows):
    results = []
    for author in sorted({case.author for case in cases}):
        use(fit([row for case in cases if case.author != author for row in rows[case.name]]))
        results += measured([case for case in cases if case.author == author])
    return results


def main():
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("corpus", type=Path)
    parser.add_argument("--write", action="store_true", help="replace config/weights.yaml")
    args = parser.parse_args()
    cases = load(args.corpus)
    report("As shipped:", measured(cases))
    rows = {case.name: examples(case) for case in cases}
    report("Each author left out:", left_out(cases, rows))
    if args.write:
        use(fitted := fit([row for own in rows.values() for row in own]))
        report("Fitted anew:", measured(cases))
        lines = (f"{who}:\n" + "".join(f"  {k}: {w}\n" for k, w in own.items()) for who, own in fitted.items())
        (CONFIG / "weights.yaml").write_text(HEADING + "".join(lines), encoding="utf-8")


if __name__ == "__main__":
    main()
