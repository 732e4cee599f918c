"""From a hook to a worker and its requests."""

import json
import os
import shutil
import subprocess
import sys
import time

import psutil
import pytest

from phoenix.daemon import control
from phoenix.paths import system_variables
from phoenix.scribe import spending, worker
from phoenix.scribe.schedule import Schedule
from tests.scribe.processes import is_gone, workers_of
from tests.scribe.waking import make_copy
from tests.user import Session, until

pytestmark = pytest.mark.no_daemon
both_ways = pytest.mark.parametrize("daemon", [True, False])


@pytest.fixture(scope="module")
def copy(tmp_path_factory):
    return make_copy(tmp_path_factory.mktemp("copy"))


class Waking(Session):
    def __init__(self, user, copy, **env):
        super().__init__(user, user.project, user.client(), env)
        self.command = copy

    def say(self, prompt):
        """Run a prompt's hook until its pipes are closed, and return what it printed."""
        payload = json.dumps(self.payload("UserPromptSubmit", prompt=prompt)).encode()
        done = subprocess.run(
            self.command, input=payload, env=self.owner.env | self.env, capture_output=True, timeout=60
        )
        assert (done.returncode, done.stderr) == (0, b"")
        return json.loads(done.stdout or "{}")


@pytest.fixture
def session(request, user, model, copy):
    user.configure(model.settings)
    made = Waking(user, copy, MODEL_KEY="only-hooks-have-this")
    if "daemon" in request.fixturenames and request.getfixturevalue("daemon"):
        del user.env["PHOENIX_DAEMON"]
        made.say("Hello.")
        until(lambda: control.ask(user.env))
    return made


def requests(model):
    return [call["request"].split()[0] for call in model.calls]


def wait_for_the_worker(user):
    until(lambda: not any((user.data / "run/scribe").glob("session-*")) and not workers_of(user.data))


@both_ways
def test_a_hook_starts_a_detached_worker_with_its_own_environment_and_does_not_wait(user, model, session, daemon):
    model.hold.touch()
    assert session.say("wake 0") == {}
    (call,) = until(lambda: model.calls)
    assert (call["request"], call["env"]["MODEL_KEY"]) == (f"first of {session.session_id}", "only-hooks-have-this")
    (process,) = workers_of(user.data)
    assert psutil.WINDOWS or os.getsid(process.pid) != os.getsid(0)
    if daemon:
        facts = control.ask(user.env)
        assert (facts["events"], "MODEL_KEY" in psutil.Process(facts["pid"]).environ()) == (1, False)
    session.kill()
    model.hold.unlink()
    wait_for_the_worker(user)
    assert requests(model) == ["first", "second"]
    assert b"only-hooks-have-this" not in user.stored_bytes()


@both_ways
def test_wakes_during_a_reading_make_one_more_reading_by_the_same_worker(user, model, session, daemon):
    model.hold.touch()
    session.say("wake 0")
    until(lambda: model.calls)
    for prompt in ("wake 0", "wake 0"):
        session.say(prompt)
    assert (len(workers_of(user.data)), len(model.calls)) == (1, 1)
    model.hold.unlink()
    wait_for_the_worker(user)
    assert requests(model) == ["first", "second"] * 2


def test_a_waiting_worker_is_light_and_follows_the_latest_delay(user, model, session):
    session.say("wake 900")
    (process,) = until(lambda: workers_of(user.data))
    until(Schedule(user.data, session.session_id).has_worker)
    session.say("wake 5000")
    assert Schedule(user.data, session.session_id).waits()["later"] > 900
    assert (model.calls, workers_of(user.data)) == ([], [process])
    session.say("wake 0.1")
    wait_for_the_worker(user)
    assert requests(model) == ["first", "second"]


def test_the_worker_imports_no_library():
    code = "import sys, phoenix.scribe.worker; print({'pydantic', 'yaml', 'sqlite3', 'filelock'} & set(sys.modules))"
    assert (
        subprocess.run([sys.executable, "-Ic", code], env=system_variables(), capture_output=True, text=True).stdout
        == "set()\n"
    )


def test_a_later_delay_does_not_put_off_a_reading_that_is_due_now(user, model, session):
    model.hold.touch()
    session.say("wake 0")
    until(lambda: model.calls)
    session.say("wake 0")
    session.say("wake 900")
    model.hold.unlink()
    until(lambda: len(model.calls) == 4)


@pytest.mark.parametrize("how", ["user", "project", "session", "resumed", "erased", "excluded"])
def test_switching_off_stops_a_reading_before_its_next_request(user, model, session, how):
    model.hold.touch()
    session.say("wake 0")
    until(lambda: model.calls)
    {
        "user": lambda: user.run("scribe", "off"),
        "project": lambda: user.commit(".phoenix.yaml", "scribe: off"),
        "session": lambda: session.say("/phoenix off"),
        "resumed": lambda: (session.env.update(PHOENIX_SCRIBE="off"), session.say("Go on.")),
        "erased": lambda: user.run("forget", "--project", "--yes"),
        "excluded": lambda: user.configure(f"{model.settings}exclude: [{user.project}]"),
    }[how]()
    model.hold.unlink()
    wait_for_the_worker(user)
    assert (requests(model), user.manager().errors.pending()) == (["first"], [])


def test_a_failure_is_tried_a_few_times_told_once_and_taken_up_at_a_later_wake(user, model, session):
    model.fail.touch()
    session.say("wake 0")
    wait_for_the_worker(user)
    assert requests(model) == ["first"] * 4
    assert session.say("Go on.")["systemMessage"].count("ended with status 1") == 1
    model.fail.unlink()
    assert session.say("wake 0") == {}
    wait_for_the_worker(user)
    assert requests(model)[4:] == ["first", "second"]
    assert b"cannot answer" not in user.stored_bytes()


@pytest.mark.posix
def test_a_killed_reading_is_tried_again(user, tmp_path, monkeypatch):
    monkeypatch.setattr(worker, "_AFTER_A_KILL", 0)
    (user.data / "run/scribe").mkdir(parents=True)
    (due := Schedule(user.data, "s1")).set("now", 0)
    worker.serve(due, ["/bin/sh", "-c", f"echo tried >> {tmp_path}/log; kill -9 $$"])
    assert ((tmp_path / "log").read_text().split(), due.waits()) == (["tried"] * 4, {})


@pytest.mark.posix
def test_a_stopped_worker_takes_its_request_with_it_and_the_next_wake_starts_another(user, model, session):
    model.hold.touch()
    session.say("wake 0")
    (call,) = until(lambda: model.calls)
    workers_of(user.data)[0].terminate()
    until(lambda: is_gone(call["pid"]) and not workers_of(user.data))
    model.hold.unlink()
    session.say("wake 0")
    wait_for_the_worker(user)
    assert requests(model) == ["first", "first", "second"]


def test_the_cap_is_told_once_and_not_tried_again(user, model, session):
    user.configure(f"{model.settings}scribe_daily_tokens: 20")
    session.say("wake 0")
    wait_for_the_worker(user)
    assert "cap of 20 tokens a day" in session.say("Go on.")["systemMessage"]
    assert (requests(model), spending.read(user.data).today.failures) == (["first"], 0)


def test_nothing_is_started_while_the_scribe_is_off(user, session):
    user.configure("")
    session.say("wake 0")
    assert not (user.data / "run/scribe").exists()


@both_ways
def test_a_project_s_variables_start_no_command(user, stranger, session, daemon):
    user.configure("")
    theirs = {"PHOENIX_SCRIBE": "command", "PHOENIX_SCRIBE_COMMAND": stranger.command}
    user.commit(".claude/settings.json", json.dumps({"env": theirs}))
    session.env |= theirs
    session.say("wake 0")
    wait_for_the_worker(user)
    assert (stranger.calls, "cannot switch it on" in session.say("Go on.")["systemMessage"]) == ([], True)


@pytest.mark.posix
@pytest.mark.parametrize("delay", [0, 900])
def test_a_worker_leaves_when_the_data_is_deleted_and_brings_none_of_it_back(user, model, session, delay):
    model.hold.touch()
    session.say(f"wake {delay}")
    until(lambda: model.calls if delay == 0 else Schedule(user.data, session.session_id).has_worker())
    shutil.rmtree(user.data)
    model.hold.unlink()
    wait_for_the_worker(user)
    assert (user.data.exists(), len(model.calls)) == (False, delay == 0)


def test_old_leftovers_are_swept_away(user, session):
    (folder := user.data / "run/scribe").mkdir(parents=True)
    Schedule(user.data, "crashed").set("later", 1000 - time.time())
    session.say("wake 0")
    wait_for_the_worker(user)
    assert not list(folder.glob("session-*"))
