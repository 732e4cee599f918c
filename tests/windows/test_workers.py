"""The two workers, on every system."""

import json
import sys

import pytest

from phoenix.memory import indexing
from phoenix.scribe import program
from tests import systems
from tests.memory.past import old, recalled
from tests.scribe.processes import is_gone, stop_workers, workers_of
from tests.user import until

pytestmark = pytest.mark.no_daemon
QUOTE = "the queue drops every second message"


@pytest.mark.parametrize("daemon", [True, False])
def test_a_hook_starts_the_scribe_s_worker_whose_reading_reaches_the_checkpoint(user, daemon):
    reading = {"add": [{"kind": "dead_end", "quote": QUOTE, "says": "Batching does not work."}]}
    (model := user.folder / "my model.py").write_text(f"print({json.dumps(reading)!r})")
    user.configure(f"scribe: command\nscribe_command: {json.dumps(systems.command_line([sys.executable, model]))}")
    if daemon:
        user.use_daemon()
    session = user.session()
    session.turn("Speed up the export.", f"With batching, {QUOTE}.")
    try:
        session.end()
        until(lambda: "Batching does not work." in user.run("show", "--yaml").out, 120)
        until(lambda: not workers_of(user.data))
    finally:
        stop_workers(user.data)


def test_a_command_that_says_too_much_is_stopped_with_the_shell_that_runs_it(user):
    (model := user.folder / "model.py").write_text(
        "import os, pathlib, time\n"
        "pathlib.Path(__file__).with_suffix('.pid').write_text(str(os.getpid()))\n"
        "print('x' * 300_000, flush=True)\n"
        "time.sleep(600)"
    )
    call = program.ShellCommand(systems.command_line([sys.executable, model]), user.env)
    assert "was stopped" in program.run(call, "Read this.", user.folder / "scratch").problem
    until(lambda: is_gone(int(model.with_suffix(".pid").read_text())))


def test_the_embedding_worker_recalls_by_meaning_leaves_when_idle_and_comes_back(semantic):
    old(semantic).user("Stop the duplicate charges when a payment is retried.").assistant("It has an idempotency key.")
    old(semantic).user("Restyle the footer.").assistant("The footer has a darker background and larger links.")
    semantic.configure("idle_minutes: 0.03")
    assert semantic.run("import", "--json").json["by_meaning"]
    client = indexing.embedding_client(semantic.data)
    assert "duplicate charges" in recalled(semantic, "customers billed twice")[0]["text"]
    until(lambda: not client.ready)
    assert "duplicate charges" in recalled(semantic, "customers billed twice")[0]["text"]
