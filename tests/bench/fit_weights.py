"""Fits config/weights.yaml to a labelled corpus, and measures the note on authors who were left out of the fitting.

    python tests/bench/fit_weights.py CORPUS [--only GLOB] [--write]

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
from phoenix.extract import advance, replies
from phoenix.hosts.claude.reader import TranscriptFile
from phoenix.ledger.writer import LedgerWriter
from phoenix.model import FULL_NOTE, STARTUP_NOTE, Cursor, Ledger, Occasion
from phoenix.paths import CONFIG
from phoenix.render.note import note
from phoenix.yamlio import table

PULL = 10.0  # how strongly a weight is held to its prior
PASSAGE = 400
FOLDS = 4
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


def load(corpus, only):
    cases = []
    for path in sorted((corpus / "labels").glob(f"{only}.json")):
        labels = json.loads(path.read_text(encoding="utf-8"))
        if labels.get("host", "claude") == "claude":
            events = TranscriptFile(corpus / "transcripts" / f"{path.stem}.jsonl").read(Cursor(), final=True)
            cases.append(Case(path.stem, list(events), labels))
    return cases


def holds(text, groups):
    """Whether one passage of the text has a key of every group."""
    text = " ".join(text.lower().split())
    found = [[m.start() for key in group for m in re.finditer(re.escape(key), text)] for group in groups]
    return any(all(any(a <= b < a + PASSAGE for b in group) for group in found) for g in found for a in g)


def carries(text, label):
    return holds(text, label["keys"]) and ("reason_keys" not in label or holds(text, label["reason_keys"]))


def use(weights):
    table("weights").update(weights)
    voices._weights.cache_clear()


def share_of(item, label, part):
    """How well an item states a label: by the labeller's own quotations where there are any, else by its key terms."""
    text = " ".join(quote.text for quote in item.quotes)
    at_its_line = item.source.line in label["lines"]
    quoted = at_its_line and any(" ".join(each["text"].split())[:40] in text for each in label.get("quotes", ()))
    if quoted:
        return 1.0
    return holds(text, label[part]) * (0.8 if at_its_line else 0.2)


def examples(case):
    """Every passage that could be kept, with how much of a label it holds. Those that hold the same one share it."""
    ledger = Ledger()
    use({"user": {"bias": -3.5}, "assistant": {"bias": -5.5}})
    with patch.object(LedgerWriter, "prune"), patch.multiple(replies, MOST_ITEMS=25, LEAST_CHANCE=0.01):
        advance(ledger, case.events)
    items = [item for item in ledger.items if item.source.speaker != "summary"]
    shares = np.zeros(len(items))
    for label in case.labels["items"]:
        parts = [part for part in ("keys", "reason_keys") if part in label]
        for part in parts:
            hits = np.array([share_of(item, label, part) for item in items])
            lasting = 1 if label["until"] is None else 0.3
            shares += lasting * hits / max(hits.sum(), 1) ** 0.5 / len(parts) ** 0.5
    return [(item.source.speaker, voices.evidence(item), min(y, 1)) for item, y in zip(items, shares, strict=True)]


def fit(rows):
    """Logistic regression by Newton's method, each weight drawn towards its prior."""
    fitted = {}
    for speaker in ("user", "assistant"):
        own = [(signals, y) for who, signals, y in rows if who == speaker]
        x = np.array([[1, *(signals.get(name, 0) for name in PRIORS)] for signals, _ in own], dtype=float)
        y, prior = np.array([y for _, y in own]), np.array([-3.0, *PRIORS.values()])
        pull, weights = np.array([0.01] + [PULL] * len(PRIORS)), prior * 0
        for _ in range(15):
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
        occasion = Occasion("this session", "same", summary=ledger.summary, root=ledger.folder)
        text, done = note(ledger, occasion).text, line
        for label in case.live(line):
            yield f"{'later' if n else 'first'} compaction", carries(ledger.summary, label) or carries(text, label)
    advance(ledger, [event for event in case.events if event.line > done])
    for figure, budget in (("end", FULL_NOTE), ("startup", STARTUP_NOTE)):
        text = note(ledger, Occasion("an earlier session", "next", budget, root=ledger.folder)).text
        for label in case.live(float("inf")):
            yield figure, carries(text, label)
            if figure == "end":
                yield f"end, {label['kind']}", carries(text, label)


def report(title, results):
    held, total = Counter(figure for figure, ok in results if ok), Counter(figure for figure, _ in results)
    print(title, *(f"{name} {held[name] / n:.0%} ({held[name]}/{n})" for name, n in sorted(total.items())), sep="\n  ")


def measured(cases):
    return [result for case in cases for result in retention(case)]


def left_out(cases, rows):
    results, authors = [], sorted({case.author for case in cases})
    for fold in range(FOLDS):
        unseen = authors[fold::FOLDS]
        use(fit([row for case in cases if case.author not in unseen for row in rows[case.name]]))
        results += measured([case for case in cases if case.author in unseen])
    return results


def main():
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("corpus", type=Path)
    parser.add_argument("--only", default="*", metavar="GLOB", help="only the transcripts with such names")
    parser.add_argument("--write", action="store_true", help="replace config/weights.yaml")
    args = parser.parse_args()
    cases = load(args.corpus, args.only)
    rows = {case.name: examples(case) for case in cases}
    report("On authors left out of the fitting:", left_out(cases, rows))
    if args.write:
        fitted = fit([row for own in rows.values() for row in own])
        lines = (f"{who}:\n" + "".join(f"  {k}: {w}\n" for k, w in own.items()) for who, own in fitted.items())
        (CONFIG / "weights.yaml").write_text(HEADING + "".join(lines), encoding="utf-8")


if __name__ == "__main__":
    main()
