"""Rhythm on a labelled corpus: its labels and ranges, chance likeness to pods, its cost to the note, and its time.

    python -m tests.bench.rhythm CORPUS

CORPUS holds transcripts/NAME.jsonl and labels/NAME.json.
"""

import argparse
import time
from collections import Counter
from pathlib import Path
from statistics import quantiles

from phoenix import extract
from phoenix.model import FULL_NOTE, STARTUP_NOTE, Ledger, Occasion, Prompt
from phoenix.render.note import note
from phoenix.rhythm import fold, pods
from phoenix.rhythm.records import Rhythm
from phoenix.rhythm.render import section
from phoenix.rhythm.signature import record
from phoenix.rhythm.vectors import vector
from phoenix.yamlio import table
from tests.bench.fit_weights import carries, load


def ranges(found):
    samples = [sample for each in found for sample in each.samples]
    full = [sample for sample in samples if sample.turn >= 5]
    print("labels:", dict(Counter(each.signature.dominant_rhythm for each in found)))
    print("turns:", dict(Counter(sample.fatigue_status for sample in samples)))
    series = {"tau_h": [each.tau_h for each in samples], "fatigue": [each.fatigue for each in full]}
    series |= {name: [getattr(each.components, name) for each in full] for name in ("DP", "SC", "CC")}
    for name, values in series.items():
        cuts = quantiles(values, n=20)
        figures = (min(values), cuts[0], cuts[9], cuts[-1], max(values))
        print(f"{name:8} least, 5%, median, 95%, most:", *(f"{figure:.2f}" for figure in figures))


def chance_likeness(cases, ledgers):
    """A pod and a prompt of another session have nothing to do with each other."""
    parked = [(n, pods.subject(i)) for n, ledger in enumerate(ledgers) for i in ledger.items if pods.is_pod(i)]
    said = [(n, vector(e.text)) for n, case in enumerate(cases) for e in case.events if isinstance(e, Prompt)]
    pairs = [pods.similarity(pod, talk) for n, pod in parked for m, talk in said if n != m]
    for name in ("high", "soft"):
        passing = sum(pair >= table("rhythm")["pods"][name] for pair in pairs)
        print(f"unrelated pairs of pod and prompt that reach pod_{name}: {passing}/{len(pairs)}")


def retention(cases, ledgers, sections):
    print("longest section:", max(len(f"## {head}\n- {lines[0]}") for each in sections for head, lines in each.items()))
    for budget in (FULL_NOTE, STARTUP_NOTE):
        for name, asides in (("without", [{}] * len(cases)), ("with", sections)):
            notes = [
                note(ledger, Occasion("an earlier session", "next", budget, root=ledger.folder, asides=more)).text
                for ledger, more in zip(ledgers, asides, strict=True)
            ]
            held = [carries(text, item) for case, text in zip(cases, notes, strict=True) for item in case.live(10**9)]
            shown = sum("## Rhythm" in text for text in notes)
            print(f"retention in {budget} units {name} rhythm ({shown} notes): {sum(held)}/{len(held)}")


def main():
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("corpus", type=Path)
    cases = load(parser.parse_args().corpus, "*")
    ledgers, states, spent = [Ledger() for _ in cases], [Rhythm() for _ in cases], 0.0
    for case, ledger, state in zip(cases, ledgers, states, strict=True):
        extract.advance(ledger, case.events)
        began = time.process_time()
        fold.advance(state, case.events)
        spent += time.process_time() - began
    found = [record(state, case.name, "", 0) for case, state in zip(cases, states, strict=True)]
    for each in found:
        print(f"{each.session_id:32}{each.total_turns:4} turns  {each.signature.dominant_rhythm}")
    ranges(found)
    chance_likeness(cases, ledgers)
    retention(cases, ledgers, list(map(section, states, found)))
    print(f"folding: {spent * 1e6 / sum(state.turns for state in states):.0f} µs a turn")


if __name__ == "__main__":
    main()
