"""killer PROJECT KILLS SESSION:TRANSCRIPT…: forks a writer for each session, and kills them at random moments.

A writer pins and checkpoints without a pause, and prints each pin's id once it has been told that it is safe.
"""

import json
import os
import random
import signal
import sys
import time
from pathlib import Path

from phoenix import app, repo
from phoenix.daemon.fallback import handle_here
from phoenix.paths import data_home
from phoenix.session import pins
from phoenix.store import checkpoints

ENV = dict(os.environ)


def write_forever(project, session):
    session_id, _, transcript = session.partition(":")
    payload = {"hook_event_name": "PreCompact", "session_id": session_id, "transcript_path": transcript, "cwd": project}
    while True:
        mark = os.urandom(6).hex()
        entry = pins.remember(app.session_manager(ENV), mark, mark, "rule", f"Keep {mark}.", scope="session")
        os.write(1, f"{entry.id}\n".encode())
        handle_here("tick", ENV, json.dumps(payload).encode())


def main(project, kills, *sessions):
    chance = random.Random(1)
    repo.git(Path(project), ENV, "version")  # so that no writer spends its short life on imports
    app.session_manager(ENV)
    for _ in range(int(kills) // len(sessions)):
        writers = [os.fork() or write_forever(project, session) for session in sessions]
        time.sleep(chance.uniform(0, 0.05 * len(sessions)))
        for pid in writers:
            time.sleep(chance.uniform(0, 0.1))
            os.kill(pid, signal.SIGKILL)
            os.waitpid(pid, 0)
        for path in data_home(ENV).glob("projects/*/sessions/*.phoenix.yaml"):
            assert checkpoints.is_untouched(path.read_bytes()), f"{path} is torn"


if __name__ == "__main__":
    main(*sys.argv[1:])
