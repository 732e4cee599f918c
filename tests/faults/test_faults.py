"""Nothing is lost under faults. Seeded; `make stress` runs them at length."""

import errno
import json
import os
import random
import shutil
import signal
import sqlite3
import subprocess
import sys
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing
from functools import partial
from pathlib import Path
from unittest import mock

import pytest

from phoenix.daemon import control
from phoenix.rhythm import files
from phoenix.store import checkpoints
from tests.user import RULE, STRESS

pytestmark = pytest.mark.no_daemon

PIN = "Amounts are integer cents."
ROOT = Path(__file__).parents[2]


def assert_whole(user):
    assert user.checkpoints()
    assert all(checkpoints.is_untouched(path.read_bytes()) for path in user.checkpoints())
    with closing(sqlite3.connect(user.data / "phoenix.db", timeout=60)) as db:
        assert db.execute("PRAGMA integrity_check").fetchall() == [("ok",)]
    assert not list(user.data.rglob("*.damaged-*"))


@pytest.mark.posix
@pytest.mark.parametrize(("writers", "kills"), [(1, 1000 if STRESS else 25), (16, 1008 if STRESS else 32)])
def test_hooks_killed_at_random_points_tear_no_checkpoint_and_lose_no_pin(user, writers, kills):
    sessions = [user.session().work() for _ in range(writers)]
    given = [f"{session.session_id}:{session.path}" for session in sessions]
    command = [sys.executable, "-m", "tests.faults.killer", str(user.project), str(kills), *given]
    done = subprocess.run(command, cwd=ROOT, env=user.env, capture_output=True, text=True)
    assert (done.returncode, done.stderr) == (0, "")
    assert_whole(user)
    recorded = (user.data / "curation.jsonl").read_text()
    assert done.stdout.split()
    assert all(f'"{pin}"' in recorded for pin in done.stdout.split())
    assert all(RULE in session.compaction().model for session in sessions)


@pytest.mark.posix
def test_a_daemon_killed_at_random_points_tears_no_checkpoint_and_loses_no_pin(user):
    chance = random.Random(8)
    session = user.session().work()
    user.run("remember", "rule", PIN)
    for _ in range(100 if STRESS else 3):
        pid = user.use_daemon()
        with ThreadPoolExecutor(3) as pool:
            hooks = [pool.submit(session.hook, "PreCompact") for _ in range(3)]
            time.sleep(chance.uniform(0.01, 0.09))
            os.kill(pid, signal.SIGKILL)
        assert all(PIN in hook.result().text for hook in hooks)
        control.stop(user.env)
        assert_whole(user)
        assert PIN in session.checkpoint["resurrection_notes"]


@pytest.mark.parametrize("daemon", [False, True])
def test_sixteen_concurrent_sessions_each_keep_their_own(user, daemon):
    if daemon:
        user.use_daemon()

    def work(number):
        session = user.session(PHOENIX_ON_STARTUP="off")
        session.turn(f"Fix the retries. Do not touch the table ledger_{number}x.")
        notes = [session.compaction().model for _ in range(10 if STRESS else 1)]
        return [
            {n for n in range(16) if f"ledger_{n}x" in note} for note in (notes[-1], session.clear().continued.model)
        ]

    with ThreadPoolExecutor(16) as pool:
        assert list(pool.map(work, range(16))) == [[{n}, {n}] for n in range(16)]
    assert len(user.checkpoints()) == 16
    assert_whole(user)


def test_a_full_disk_blocks_nothing_keeps_the_last_checkpoint_and_is_reported(user):
    session = user.session().work()
    before = session.file.read_bytes()
    session.user("Never log card numbers.").assistant("Fine.")
    with mock.patch("os.fsync", side_effect=OSError(errno.ENOSPC, "No space left on device")):
        assert "card numbers" in session.hook("PreCompact").text
        started = session.hook("SessionStart", source="compact")
        refused = user.run("remember", "rule", PIN)
    assert ("card numbers" in started.model, "No space left" in started.user) == (True, True)
    assert (refused.code, session.file.read_bytes(), list(user.data.rglob("*.tmp"))) == (1, before, [])
    assert "card numbers" in session.end().checkpoint["resurrection_notes"]


@pytest.mark.parametrize(
    ("mount", "hides_data"),
    [("mount --bind {0} {0} && mount -o remount,ro,bind {0}", False), ("mount -t tmpfs -o size=4k x {0}", True)],
)
def test_on_a_disk_that_takes_no_write_the_note_still_comes_and_nothing_is_called_corrupt(user, mount, hides_data):
    """A read-only home, and a full one, in a mount namespace of the hook's own."""
    session = user.session().work()
    inside = ["unshare", "-rm", "sh", "-c", f'{mount.format(user.data)} && exec "$@"', "sh"]
    if not shutil.which("unshare") or subprocess.run([*inside, "true"], capture_output=True).returncode:
        pytest.skip("no mount namespace here")
    user.relayed, user.wrapper = True, inside
    user.env["PATH"] += ":/usr/bin:/bin"
    started = session.compaction()
    assert (RULE in started.model, "Phoenix warning" in started.user, "damaged" in started.user) == (True, True, False)
    assert (RULE in session.clear().continued.model) is not hides_data  # each hook sees a new, empty tmpfs
    assert_whole(user)


def test_with_the_store_locked_the_checkpoint_and_the_note_still_come(user):
    session = user.session().work()
    with closing(sqlite3.connect(user.data / "phoenix.db", isolation_level=None)) as db:
        db.execute("BEGIN EXCLUSIVE")
        session.user("Never log card numbers.").assistant("Fine.")
        session.hook("PreCompact")
        started = session.hook("SessionStart", source="compact")
    assert ("card numbers" in started.model, "locked" in started.user, session.triggers[-1]) == (
        True,
        True,
        "compaction",
    )
    assert_whole(user)


def test_with_the_store_unusable_the_rhythm_file_is_written_and_the_backup_left_alone(user):
    user.session().work().end()
    os.utime(backup := user.data / "phoenix.db.backup", (0, 0))
    session = user.session().work()
    session.user("Never log card numbers.").assistant("Fine.")
    with mock.patch("sqlite3.connect", side_effect=partial(_only_in_memory, sqlite3.connect)):
        session.end()
    rhythm = json.loads(files.beside(session.file).read_text())
    assert (session.triggers[-1], rhythm["total_turns"], backup.stat().st_mtime) == ("session_end", 2, 0)


def _only_in_memory(connect, where, **options):
    if where != ":memory:":
        raise sqlite3.OperationalError("unable to open database file")
    return connect(where, **options)


def scramble(path):
    data = path.read_bytes()
    path.write_bytes(data[:100] + random.Random(3).randbytes(len(data) - 100))


@pytest.mark.parametrize("transcript", [True, False])
@pytest.mark.parametrize("backup", [True, False])
@pytest.mark.parametrize("damage", [Path.unlink, scramble, lambda path: path.write_text("rubbish" * 999)])
def test_a_corrupt_or_deleted_store_is_rebuilt(user, damage, backup, transcript):
    user.session().work().end()
    user.run("remember", "rule", PIN)
    later = user.session(PHOENIX_ON_STARTUP="full")
    later.turn("Add a refund export. Never log card numbers.")
    later.end()
    damage(user.data / "phoenix.db")
    if not backup:
        (user.data / "phoenix.db.backup").unlink()
    if not transcript:
        shutil.rmtree(later.path.parent)
    started = user.session().continued
    assert all(words in started.model for words in (RULE, "PgBouncer", PIN, "Never log card numbers."))
    assert ("damaged" in started.user) == (user.data / "phoenix.db.damaged-1").exists() == (damage != Path.unlink)


@pytest.mark.posix
def test_a_store_deleted_under_the_daemon_is_rebuilt(user):
    user.use_daemon()
    session = user.session(PHOENIX_ON_CLEAR="full").work().clear()
    session.turn("Add a refund export. Never log card numbers.")
    session.ask("/phoenix")
    for path in user.data.glob("phoenix.db*"):
        path.unlink()
    note = session.compaction().model
    assert (RULE in note, "card numbers" in note) == (True, True)


@pytest.mark.parametrize("keep", [0, 0.4, None])
def test_a_transcript_truncated_replaced_or_removed_loses_nothing(user, keep):
    session = user.session().work()
    data = session.path.read_bytes()
    session.path.unlink()
    if keep is not None:
        session.path.write_bytes(data[: int(len(data) * keep)] + b"\n")
        session.turn("Never log card numbers. " + "It matters. " * 200)
    note = session.hook("SessionStart", source="compact").model
    assert (RULE in note, "PgBouncer" in note, "card numbers" in note) == (True, True, keep is not None)


@pytest.mark.parametrize("jump", [-400 * 86400, 3600])
def test_a_clock_that_jumps_does_not_change_which_session_was_last(user, jump):
    user.session().work().end()
    with mock.patch("time.time", return_value=time.time() + jump):
        second = user.session()
        second.wait(jump).turn("Add a refund export. Never log card numbers.")
        second.end()
    third = user.session()
    third.turn("Now the invoices. Never round taxes.")
    assert "card numbers" in third.end().continued.model
    assert "Never round taxes." in user.session().continued.model


@pytest.mark.parametrize("case", ["no git", "no repository", "no commit"])
def test_git_is_not_needed(user, case):
    user.relayed = True
    (folder := user.folder / "plain").mkdir()
    if case != "no repository":
        user.git("init", "-q", folder=folder)
    if case == "no git":
        (user.folder / "bin/git").unlink()
    found = user.session(folder=folder).work().end().checkpoint
    started = user.session(folder=folder).continued
    assert (found["work"]["commit"], found["operator"], RULE in started.model, "warning" in started.user) == (
        "",
        "tester",
        True,
        False,
    )
