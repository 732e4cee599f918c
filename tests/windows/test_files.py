"""Locks, replacing a file, and finding a program."""

import os
import subprocess
import sys
from pathlib import Path

import pytest

from phoenix import repo
from phoenix.errors import Busy
from phoenix.paths import data_home, find_program
from phoenix.store import files
from tests.systems import IS_WINDOWS
from tests.user import RULE, until

pytestmark = pytest.mark.no_daemon
_HOLDING = """import pathlib, sys
from phoenix.store.files import locked
with locked(pathlib.Path(sys.argv[1]), 5):
    print(flush=True)
    input()
"""


def is_free(path):
    with files.try_lock(path, 0) as free:
        return free


def test_a_lock_keeps_another_process_out_until_its_holder_is_killed(tmp_path):
    command = [sys.executable, "-c", _HOLDING, tmp_path / "lock"]
    with subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE) as holder:
        holder.stdout.readline()
        with pytest.raises(Busy), files.locked(tmp_path / "lock", 0.05):
            pass
        holder.kill()
    until(lambda: is_free(tmp_path / "lock"))


def test_a_file_is_replaced_although_a_reader_has_it_open_for_a_moment(tmp_path, monkeypatch):
    (path := tmp_path / "checkpoint").write_text("old")
    with path.open() as reader:
        monkeypatch.setattr(files.time, "sleep", lambda seconds: reader.close())
        files.write_atomically(path, "new")
    assert [(each.name, each.read_text()) for each in tmp_path.iterdir()] == [("checkpoint", "new")]


@pytest.mark.windows
def test_a_checkpoint_that_stays_open_elsewhere_costs_no_note_and_is_written_later(user):
    session = user.session().work()
    session.compaction()
    with session.file.open():
        session.turn("Never deploy on a Friday.")
        said = session.compaction()
    assert RULE in said.model
    assert "Open in another program" in said.user
    assert "Friday" in session.end().file.read_text(encoding="utf-8")


def test_a_program_is_never_taken_from_the_working_folder(tmp_path, monkeypatch):
    name = "tool.cmd" if IS_WINDOWS else "tool"
    for folder in ("repository", "bin"):
        (tmp_path / folder).mkdir()
        (tmp_path / folder / name).touch(0o700)
    monkeypatch.chdir(tmp_path / "repository")
    assert find_program("tool", os.pathsep.join(["", ".", str(tmp_path / "bin")])) == str(tmp_path / "bin" / name)
    assert find_program("tool", ".") is None


@pytest.mark.windows
def test_a_repository_s_own_git_exe_is_not_run(user, monkeypatch):
    (user.project / "git.exe").write_bytes(Path(sys.executable).read_bytes())
    monkeypatch.chdir(user.project)
    with pytest.raises(FileNotFoundError):
        repo.run(user.project, {"PATH": "."}, "version")


@pytest.mark.windows
def test_the_home_is_the_one_that_the_client_uses_whatever_a_shell_calls_home():
    assert data_home({"HOME": "H:\\", "USERPROFILE": "C:\\Users\\pat"}) == Path("C:/Users/pat/AppData/Local/phoenix")


@pytest.mark.windows
def test_a_data_folder_on_a_missing_drive_is_an_ordinary_error():
    drive = next(f"{letter}:/" for letter in "QRSTUV" if not os.path.exists(f"{letter}:/"))
    with pytest.raises(OSError):
        files.private_folder(Path(drive, "phoenix"))
