"""`forget` removes what was said, from everywhere, and no more."""

import subprocess
import sys
from unittest import mock

import pytest

from tests.extract.talk import section
from tests.user import RULE


@pytest.mark.parametrize("later", [False, True])
def test_a_forgotten_rule_holds_again_once_it_is_typed_again(user, later):
    session = user.session().work()
    user.run("forget", "ledger_v1")
    session = session.clear() if later else session
    assert RULE not in session.compaction().model
    session.turn(RULE)
    assert RULE in section(session.compaction().model, "The user's rules")
    assert RULE in section(session.clear().continued.model, "The user's rules")


def test_an_edited_rule_and_its_original_both_hold_once_that_is_typed_again(user):
    session = user.session()
    session.turn("Fix the payout job. Never deploy on Fridays.")
    session.file.write_text(session.end().file.read_text().replace("on Fridays", "on Mondays"))
    session = user.session()
    session.turn("Never deploy on Fridays.")
    rules = section(session.compaction().model, "The user's rules")
    assert ("on Mondays" in rules, "on Fridays" in rules) == (True, True)


def test_a_forgotten_goal_leaves_every_file_and_its_name(user):
    first = user.session()
    first.turn(f"Prepare the bluebird merger papers. {RULE}")
    second = first.clear()
    second.turn("Tidy the billing module, please.")
    second.end()
    assert "bluebird" in first.file.name
    user.run("forget", "bluebird")
    user.settle()
    files = list(user.data.glob("projects/*/sessions/*"))
    assert [path.name for path in files if "bluebird" in path.name + path.read_text()] == []
    assert RULE in first.file.read_text()


@pytest.mark.parametrize("password", ["marmalade", "tr0ubadour"])
@pytest.mark.parametrize("also_said", [False, True])
def test_a_forgotten_word_leaves_the_last_test(user, password, also_said):
    session = user.session().work()
    if also_said:
        session.turn(f"Log in to staging with {password} for now.")
    session.bash(f"pytest --login {password}", "3 passed").hook("Stop")
    assert password in section(user.run("resume").out, "Facts")
    assert user.run("forget", password).code == 0
    assert password not in session.compaction().model + user.run("show").out + session.file.read_text()


@pytest.mark.no_daemon
def test_pins_made_at_once_stay_within_the_limit(user):
    command = [sys.executable, "-m", "phoenix", "remember", "rule"]
    pinning = [subprocess.Popen([*command, f"{n} " + "x" * 380], cwd=user.project, env=user.env) for n in range(8)]
    assert sorted(each.wait() for each in pinning) == [0] * 5 + [1] * 3


@pytest.mark.parametrize("words", [["forget", "--project"], ["forget", "--session"], ["uninstall", "--purge"]])
def test_erasing_needs_a_yes(user, words):
    session = user.session().work().end()
    refused = user.run(*words)
    assert (refused.code, "--yes" in refused.err, RULE in session.file.read_text()) == (1, True, True)


def test_a_purge_leaves_the_user_s_own_files_in_the_data_folder(user):
    user.session().work().end()
    own = [user.data / name for name in ("run/server.pid", "erased/notes.txt", "projects/site/a.md", ".draft.tmp")]
    for path in own:
        path.parent.mkdir(exist_ok=True)
        path.write_text("mine")
    assert user.run("uninstall", "--purge", "--yes").code == 0
    assert sorted(path for path in user.data.rglob("*") if not path.is_dir()) == sorted(own)


def test_erasing_a_project_leaves_its_install(user):
    user.run("install", "--project", "--no-download")
    user.session().work().end()
    user.run("forget", "--project", "--yes")
    assert user.session().work().end().file.parent == user.project / "sessions"


@pytest.mark.no_daemon
def test_a_pin_that_the_disk_refuses_names_the_cause(user):
    session = user.session().work()
    with mock.patch("os.fsync", side_effect=OSError(28, "No space left on device")):
        assert "Phoenix: No space left on device." in session.ask("/phoenix remember Amounts are cents.").user
