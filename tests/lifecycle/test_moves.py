"""Projects that move, and clients that do not do as the terminal's does."""

import os
import shutil
import sqlite3
from contextlib import closing

import pytest

from tests.extract.talk import section
from tests.memory.past import recalled
from tests.user import RULE

PIN = "Amounts are integer cents."
EDITOR = {"CLAUDE_CODE_ENTRYPOINT": "claude-vscode"}


def test_work_after_cd_is_the_other_project_s(user):
    blog, session = user.repository("blog"), user.session().work()
    session.folder = str(blog)
    session.turn("Tidy the archive page. Never delete old posts.")
    after = session.clear()
    assert ("old posts" in after.continued.model, RULE in after.continued.model) == (True, False)
    after.turn("Now the feed, please. Never change its address.")
    after.end()
    shop_note, blog_note = user.session().continued.model, user.session(folder=blog).continued.model
    assert [words in shop_note for words in (RULE, "old posts", "its address")] == [True, False, False]
    assert [words in blog_note for words in (RULE, "old posts", "its address")] == [False, True, True]
    assert (bool(recalled(user, "PgBouncer")), recalled(user, "archive")) == (True, [])
    assert (recalled(user, "PgBouncer", folder=blog), bool(recalled(user, "archive", folder=blog))) == ([], True)


def test_the_model_s_own_cd_moves_nothing(user):
    blog, session = user.repository("blog"), user.session().work()
    session.folder = str(blog)
    session.bash(f"cd {blog}").hook("PostToolBatch")
    session.turn("Go on with the retries.")
    assert RULE in session.compaction().model


def test_pins_note_and_recall_follow_a_renamed_folder_and_a_stranger_in_its_place_starts_empty(user):
    session = user.session().work()
    session.edit("billing.py")
    session.end()
    user.run("remember", "rule", PIN)
    moved = user.project.rename(user.folder / "store")
    user.project.mkdir()
    user.git("init", "-q", "-b", "main")
    user.commit("README.md", "# Another\n", "Begin")
    assert (user.session().continued.model, recalled(user, "PgBouncer")) == ("", [])
    note = user.session(folder=moved).continued.model
    assert [words in note for words in (RULE, PIN, "Changed: billing.py")] == [True] * 3
    assert recalled(user, "PgBouncer", folder=moved)


def test_a_fresh_clone_in_the_same_place_is_the_same_project_and_a_second_clone_is_not(user):
    user.session().work().end()
    user.git("clone", "-q", user.project, user.folder / "copy")
    assert user.session(folder=user.folder / "copy").continued.model == ""
    shutil.rmtree(user.project)
    user.git("clone", "-q", user.folder / "copy", user.project, folder=user.folder)
    assert RULE in user.session().continued.model


@pytest.mark.parametrize("back_in_main", [False, True])
def test_clear_hands_on_after_the_worktree_was_removed(user, back_in_main):
    user.git("worktree", "add", "-q", "-b", "side", side := user.folder / "side")
    session = user.session(folder=side).work()
    user.settle()
    user.git("worktree", "remove", side)
    session.folder = str(user.project if back_in_main else side)
    assert RULE in session.clear().continued.model


@pytest.mark.parametrize("old_process", ["the same", "killed", "lingering"])
def test_clear_in_an_editor_hands_on_without_talk_of_a_crash(user, old_process):
    first = user.session(**EDITOR).work()
    if old_process == "killed":
        first.kill()
    started = user.session(client=first.client if old_process == "the same" else None, **EDITOR).continued
    assert (RULE in started.model, "crash" in started.model + started.user) == (True, False)


@pytest.mark.parametrize("daemon", [False, True])
def test_clear_hands_on_with_the_store_locked_since_before_the_session(user, daemon):
    if daemon:
        user.use_daemon()
    user.session().end()
    with closing(sqlite3.connect(user.data / "phoenix.db", isolation_level=None)) as db:
        db.execute("BEGIN EXCLUSIVE")
        assert RULE in user.session().work().clear().continued.model
    assert RULE in user.session().continued.model


@pytest.mark.no_daemon
def test_after_a_lost_store_the_session_that_worked_is_resumed(user):
    user.session().work().end()
    idle = user.session(PHOENIX_ON_STARTUP="off")
    idle.turn("hi", "Hello.")
    idle.end()
    for path in (idle.path, *user.data.glob("phoenix.db*")):
        path.unlink()
    assert "PgBouncer" in user.session().continued.model


def test_a_transcript_that_does_not_exist_does_not_replace_one_that_does(user):
    session = user.session().work()
    session.user("Never log card numbers.").assistant("Fine.")
    missing = str(user.folder / "elsewhere.jsonl")
    session.hook("SessionEnd", reason="other", transcript_path=missing)
    assert "card numbers" in user.session().continued.model


def test_the_summary_is_seen_under_a_named_agent(user):
    session = user.session().work()
    session.hook("PreCompact", agent_type="reviewer")
    session.hook("SubagentStop", agent_id="a", agent_type="reviewer", last_assistant_message="<summary>Work.</summary>")
    assert "†" in section(session.hook("SessionStart", source="compact").model, "The user's rules")


def test_a_client_that_writes_no_transcript_is_named(user):
    assert "CLAUDE_CODE_SKIP_PROMPT_HISTORY" in user.session(CLAUDE_CODE_SKIP_PROMPT_HISTORY="1").continued.user


@pytest.mark.no_daemon
def test_an_old_sqlite_is_named_with_the_version_needed(user, monkeypatch):
    monkeypatch.setattr(sqlite3, "sqlite_version_info", (3, 28, 0))
    assert "needs SQLite 3.32" in user.session().continued.user
    assert "needs SQLite 3.32" in user.run("list").err


@pytest.mark.no_daemon
def test_the_journal_is_emptied_only_under_the_write_lock_and_stays_short(user):
    database, sizes = user.manager().database, []
    for number in range(40):
        with database.write() as db:
            assert db.execute("PRAGMA wal_autocheckpoint").fetchone()[0] == 0
            db.execute("INSERT INTO checkpoints VALUES ('s', ?, 1, zeroblob(500000))", (number,))
        sizes.append(os.path.getsize(f"{database.path}-wal"))
    assert 4_000_000 < max(sizes) < 5_500_000
