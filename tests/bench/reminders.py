"""Plays each transcript of a folder through the monitor and the gate, and prints every reminder for reading.

python -m tests.bench.reminders FOLDER
"""

import sys
import tempfile
import time
from collections import Counter
from pathlib import Path

from phoenix import app, extract, projects
from phoenix.health import signs
from phoenix.health.feature import FEATURE
from phoenix.health.records import Signs
from phoenix.hosts import read_whole
from phoenix.hosts.claude.host import HOST
from phoenix.model import Cursor, Prompt, Step
from phoenix.session import OpenSession, gate
from phoenix.session.manager import new_session


def play(source, home):
    """Every event is news, and the gate may speak after each prompt and each step: the most that a session gets."""
    opened = OpenSession(
        app.session_manager({"PHOENIX_HOME": str(home)}),
        new_session("bench", projects.project_at(home), {"HOME": str(home)}),
    )
    events, spoken, seen = list(read_whole(HOST, source, Cursor())), [], set()
    for event in events:
        extract.advance(opened.session.ledger, [event])
        opened.offer(FEATURE.on_events(opened, [event], True))
        seen |= {(sign.kind, sign.first_line) for sign in signs.standing(opened.fold(Signs))}
        if isinstance(event, Prompt | Step) and (text := gate.speak(opened.session)):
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
