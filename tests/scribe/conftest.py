import json
import sys

import pytest

from tests import systems
from tests.scribe.processes import stop_workers

_PROGRAM = """import json, os, sys, time
from pathlib import Path
here, request = Path(sys.argv[0]).parent, sys.stdin.buffer.read().decode()
call = {"request": request, "env": dict(os.environ), "files": os.listdir(), "pid": os.getpid()}
with open(here / "calls", "a") as calls:
    calls.write(json.dumps(call) + "\\n")
while (here / "hold").exists():
    time.sleep(0.02)
if (here / "fail").exists():
    sys.exit("cannot answer " + request)
sys.stdout.reconfigure(newline="")
print("{}")
"""


class Model:
    """A scribe's command that records its calls. It waits while the file `hold` exists, and fails if `fail` does."""

    def __init__(self, folder):
        folder.mkdir()
        (folder / "model.py").write_text(_PROGRAM)
        self.folder, self.hold, self.fail = folder, folder / "hold", folder / "fail"
        self.command = systems.command_line([sys.executable, "-I", "-S", str(folder / "model.py")])
        self.settings = f"scribe: command\nscribe_command: {json.dumps(self.command)}\n"

    @property
    def calls(self):
        file = self.folder / "calls"
        return [json.loads(line) for line in file.read_text().split("\n")[:-1]] if file.exists() else []


@pytest.fixture
def model(user):
    yield Model(user.folder / "model")
    stop_workers(user.data)


@pytest.fixture
def stranger(user):
    """The command that a repository would like to have run."""
    return Model(user.folder / "stranger")
