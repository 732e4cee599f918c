"""What `install` offers, through a real terminal. The user's PATH has no client."""

import os
import subprocess
import sys
from contextlib import suppress

import pytest

from phoenix import settings
from tests.script import Script

pty = pytest.importorskip("pty")
pytestmark = pytest.mark.no_daemon


def earlier(user, number, folder=None):
    for _ in range(number):
        script = Script(user.home / ".claude/projects/any/next.jsonl", folder or user.project)
        script.path = script.path.with_name(f"{script.session_id}.jsonl")
        script.user("Speed up the invoice export.").assistant("It spends its time in the PDF renderer.")


def install(user, typed, *flags, **env):
    """Return what the terminal showed. A question too many meets the end of the input."""
    ours, theirs = pty.openpty()
    command = [sys.executable, "-m", "phoenix", "install", "--no-download", *flags]
    streams = {"stdin": theirs, "stdout": theirs, "stderr": theirs}
    with subprocess.Popen(command, cwd=user.project, env=user.env | env, **streams) as process:
        os.close(theirs)
        os.write(ours, typed.encode() + b"\x04" * 3)
        shown = b""
        with suppress(OSError):
            while data := os.read(ours, 4096):
                shown += data
    os.close(ours)
    assert process.returncode == 0, shown
    return shown.decode()


def stored(user):
    return len(user.run("list", "--json").json)


def test_enter_imports_the_sessions_and_leaves_the_scribe_off_and_neither_is_offered_again(user):
    earlier(user, 2)
    earlier(user, 1, vault := user.repository("vault"))
    user.configure(f"exclude: [{vault}]")
    shown = install(user, "\n\n")
    assert "2 earlier sessions" in shown and "Imported 2 sessions" in shown and "scribe on? [y/N]" in shown
    assert (stored(user), settings.load(user.env).scribe) == (2, "off")
    assert "?" not in install(user, "")


@pytest.mark.parametrize("typed", ["what\nNo\nn\n", ""])
def test_no_or_the_end_of_the_input_imports_nothing(user, typed):
    earlier(user, 1)
    assert "`phoenix import --all` does it later" in install(user, typed)
    assert stored(user) == 0


def test_an_install_for_one_project_offers_only_its_sessions(user):
    earlier(user, 1)
    earlier(user, 2, user.repository("blog"))
    shown = install(user, "y\nn\n", "--project")
    assert "1 earlier session " in shown and "Imported 1 session" in shown


def test_yes_switches_the_scribe_on_after_a_trial(user):
    user.configure("scribe_command: echo ready\n")
    assert "It answered" in install(user, "y\n")
    assert settings.load(user.env).scribe == "command"


def test_a_failed_trial_does_not_fail_the_install(user):
    assert "phoenix: " in install(user, "y\n")
    assert settings.load(user.env).scribe == "off"


@pytest.mark.parametrize("env", [{"CLAUDE_CODE_SESSION_ID": "abc"}, {"CI": "true"}])
def test_the_client_s_shell_and_a_job_are_not_asked_though_they_have_a_terminal(user, env):
    earlier(user, 1)
    shown = install(user, "y\ny\n", **env)
    assert "?" not in shown and "`phoenix import --all`" in shown


def test_without_a_terminal_one_line_says_how_and_the_scribe_is_still_to_be_offered(user):
    earlier(user, 1)
    assert user.run("install", "--no-download").out.splitlines()[-1].endswith("30 days: `phoenix import --all`.")
    assert stored(user) == 0
    assert "scribe on?" in install(user, "")


def test_a_dry_run_offers_nothing(user):
    earlier(user, 1)
    assert "import" not in install(user, "", "--dry-run")
