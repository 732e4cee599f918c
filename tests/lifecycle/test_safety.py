"""Never in the way, and private."""

import json
import subprocess
from unittest import mock

import pytest
from hypothesis import given
from hypothesis import strategies as st

from phoenix.daemon.fallback import handle_here
from phoenix.hosts.claude import registration
from tests.strategies import mutated
from tests.systems import IS_WINDOWS
from tests.user import RULE

KEY = "sk-ant-api03-" + "Zq7x" * 12
COMMIT = "9be41d0c5f1e4a7b8c9d0e1f2a3b4c5d6e7f8091"


@pytest.mark.parametrize("daemon", [False, True])
def test_a_planted_key_is_in_no_stored_byte_and_all_files_are_private(user, daemon):
    user.relayed = True
    if daemon:
        user.use_daemon()
    session = user.session(ANTHROPIC_API_KEY=KEY)
    session.turn(f"{KEY} is the key. Never revert {COMMIT}.", f"I tried {KEY}. It failed because it has expired.")
    session.bash(f"KEY={KEY} pytest", f"{'x' * 390}{KEY}\n{'y' * 9000}{KEY}\n1 failed", error=True).edit(
        "a.py", new=KEY
    )
    session.reject("Bash", {"command": f"echo {KEY}"}, f"don't print {KEY}").menu(f"Use {KEY}?", {KEY: KEY}, KEY)
    session.ask(f"/phoenix remember rule Keep {KEY} safe --why {KEY}")
    note = session.compaction(f"The key is {KEY}.").model
    session.end()
    user.run("daemon", "stop")
    assert (b"Zq7xZq7x" in user.stored_bytes(), "Zq7x" in note + str(session.file), COMMIT in note) == (
        False,
        False,
        True,
    )
    modes = {(path.is_dir(), path.stat().st_mode & 0o777) for path in [user.data, *user.data.rglob("*")]}
    assert modes == {(True, 0o700), (False, 0o600)} or IS_WINDOWS


def test_the_repository_and_the_transcript_are_left_as_they_were(user):
    session = user.session().work()
    session.compaction()
    before = session.path.read_bytes(), session.path.stat().st_mtime_ns
    session.clear().end()
    assert user.git("status", "--porcelain", "--ignored") == ""
    assert (session.path.read_bytes(), session.path.stat().st_mtime_ns) == before


@pytest.mark.parametrize("daemon", [False, True])
def test_spaces_and_cjk_in_long_paths_work_under_the_c_locale(user, daemon):
    user.relayed = True
    user.env |= {"LANG": "C", "LC_ALL": "C", "PHOENIX_HOME": str(user.folder / (" データ 'x'" * 12))}
    if daemon:
        user.use_daemon()
    project = user.repository("私の プロジェクト $x")
    session = user.session(folder=project)
    session.turn(f"請求の再試行を直して。 {RULE}")
    assert "請求の再試行" in session.clear().continued.model
    assert "請求" in session.file.name


@pytest.mark.no_daemon
def test_an_excluded_folder_is_never_read_and_one_variable_silences_all(user):
    user.relayed = True
    user.session(PHOENIX_DISABLE="1").work().end()
    assert not user.data.exists()
    user.configure(f"exclude: [{user.project}]")
    assert user.session().work().compaction().text == ""
    assert b"ledger_v1" not in user.stored_bytes()


@pytest.mark.parametrize("content", [None, b"", b"\xff\x00 not a transcript\n" * 9])
def test_a_missing_empty_or_foreign_transcript_gets_silence(user, content):
    session = user.session()
    if content is not None:
        session.path.write_bytes(content)
    assert [session.hook(event, source="compact").text for event in registration.SCRIPTS] == [""] * 9
    assert (user.checkpoints(), user.session().started.text) == ([], "")


@pytest.mark.parametrize(
    "given_", [b"", b"not json", b"[" * 200_000, b"\xff\0\0", b"{" + b" " * (17 << 20)], ids=range(5)
)
def test_a_payload_that_is_no_payload_gets_silence(user, given_):
    done = subprocess.run(registration.command("tick"), input=given_, env=user.env, capture_output=True)
    assert (done.returncode, done.stdout, done.stderr) == (0, b"", b"")


@pytest.mark.no_daemon
def test_no_payload_makes_a_hook_fail_or_block(user):
    session = user.session().work()
    window = {"context_window_size": 200_000, "used_percentage": 9, "current_usage": {"input_tokens": 9}}
    fields = {
        "source": "compact",
        "prompt": "/phoenix",
        "model": "m",
        "context_window": window,
        "tool_calls": [{"tool_use_id": ""}],
    }

    @given(st.sampled_from(list(registration.SCRIPTS)).flatmap(lambda event: mutated(session.payload(event, **fields))))
    def check(payload):
        output = handle_here("tick", user.env, json.dumps(payload).encode()).decode()
        assert "failed with" not in output
        if output.startswith("{"):
            assert json.loads(output).keys() <= {"systemMessage", "hookSpecificOutput"}

    check()
    assert b"failed with" not in user.stored_bytes()


@pytest.mark.no_daemon
def test_bad_configuration_and_a_failed_stage_each_warn_once_and_cost_no_note(user):
    user.configure("profil: conservative")
    session = user.session()
    assert "the nearest is `profile`" in session.continued.user
    with mock.patch("phoenix.session.saving.checkpoint", side_effect=KeyError("the user's words")):
        session.work().end()
    first, second = user.session().continued, user.session().started
    assert (RULE in first.model, "failed with KeyError" in first.user, "warning" in second.user) == (True, True, False)
    assert b"the user's words" not in user.stored_bytes()


def test_terminal_escapes_reach_no_output(user):
    session = user.session()
    session.turn("Fix \x1b]0;title\x07the \x1b[2Jretries\x9b. Never touch \u202eprod.", "Done \x1b[31m.")
    session.compaction()
    for command in ("show", "list", "resume", "diff", "status"):
        result = user.run(command)
        assert (result.code, set(result.out) & set("\x1b\x07\x9b\u202e")) == (0, set())


def test_a_session_that_moves_into_an_excluded_folder_is_read_no_further(user):
    user.configure(f"exclude: [{user.project / 'secret'}]")
    session = user.session().work()
    session.folder = str(user.project / "secret")
    session.user("Never mention the merger.").assistant("Fine.").bash("cat merger")
    session.folder = str(user.project)
    session.end()
    user.session()
    assert user.run("recall", "merger", "--json").json == []
    assert b"merger" not in user.stored_bytes()
