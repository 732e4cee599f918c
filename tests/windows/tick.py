"""Times a tick with the daemon and without it, in turns, so that a busy machine slows both alike."""

import shutil
import sys
import tempfile
import time
from pathlib import Path
from statistics import median

from tests.user import User

_ROUNDS = 15
_MOST = 1 / 5


def seconds_of_a_tick(session):
    session.bash("pytest -q", "12 passed")
    began = time.perf_counter()
    session.hook("PostToolBatch")
    return time.perf_counter() - began


def main():
    users = [User(Path(tempfile.mkdtemp(prefix="px")).resolve()) for _ in range(2)]
    try:
        users[0].use_daemon()
        users[1].relayed = True
        sessions = [user.session().work() for user in users]
        rounds = [list(map(seconds_of_a_tick, sessions)) for _ in range(_ROUNDS)]
    finally:
        for user in users:
            user.close()
            shutil.rmtree(user.folder, ignore_errors=True)
    quick, slow = map(median, zip(*rounds, strict=True))
    print(f"A tick takes {quick * 1000:.0f} ms with the daemon and {slow * 1000:.0f} ms without: {quick / slow:.2f}.")
    if quick / slow > _MOST:
        sys.exit(f"That should be at most {_MOST}.")


if __name__ == "__main__":
    main()
