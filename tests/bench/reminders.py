"""Plays each transcript of a folder through the monitor and the gate, and prints every reminder for reading.

python -m tests.bench.reminders FOLDER
"""

import sys
import tempfile
import time
from collections import Counter
from pathlib import Path

from phoenix import extract, repo
from phoenix.health import signs
from phoenix.health.records import Signs
from phoenix.lifecycle import gate, reminders
from phoenix.lifecycle.keeper import OpenSession, SessionManager, new_session
from phoenix.model import Cursor, Prompt, Step
from phoenix.transcript import read_whole


def play(source, home):
    """Every event is news, and the gate may speak after each prompt and each step: the most that a session gets."""
    visit = OpenSession(SessionManager(home), new_session("bench", repo.project_at(home), {"HOME": str(home)}))
    events, spoken, seen = list(read_whole(source, Cursor())), [], set()
    for event in events:
        extract.advance(visit.session.ledger, [event])
        reminders.on_events(visit, [event], True)
        seen |= {(sign.kind, sign.first_line) for sign in signs.standing(visit.session.signs)}
        if isinstance(event, Prompt | Step) and (text := gate.speak(visit.session)):
            spoken.append(f"{source.stem}, line {event.line}: {text}")
    return events, spoken, Counter(kind for kind, _ in seen)


def main(folder):
    prompts, number, seconds, spoken, kinds = 0, 0, 0.0, [], Counter()
    for source in sorted(Path(folder).glob("*.jsonl")):
        with tempfile.TemporaryDirectory() as home:
            events, said, seen = play(source, Path(home))
        began = time.perf_counter()
        signs.advance(Signs(), events)
        seconds += time.perf_counter() - began
        prompts += sum(isinstance(event, Prompt) for event in events)
        number, spoken, kinds = number + len(events), spoken + said, kinds + seen
    print(*spoken, sep="\n")
    print(f"{len(spoken)} reminders in {prompts} prompts; signs: {dict(kinds)}")
    print(f"{seconds / number * 1e6:.1f} µs an event, over {number:,} events")


if __name__ == "__main__":
    main(*sys.argv[1:])
