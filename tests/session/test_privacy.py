"""What the user keeps from Phoenix stays out."""

import pytest

from tests.memory.past import recalled, texts
from tests.user import RULE

SECRET = "The bluebird merger closes in May."


def kept(user):
    user.run("import")
    user.run("recall", "merger")
    user.run("daemon", "stop")
    return b"bluebird" in user.stored_bytes()


def test_off_outlasts_clear_and_on_ends_it(user):
    first = user.session().work()
    assert f"phoenix forget --session {first.session_id[:8]}" in first.ask("/phoenix off").user
    first.turn(SECRET)
    second = first.clear()
    assert "still off" in second.continued.user
    second.turn(SECRET, "The bluebird date is noted.")
    third = second.clear()
    third.turn(SECRET)
    third.ask("/phoenix on")
    third.turn("Add a refund export. Never log card numbers.")
    assert "card numbers" in third.compaction(f"They said: {SECRET}").model
    assert "card numbers" in third.clear().continued.model
    assert not kept(user)
    for path in user.data.glob("phoenix.db*"):
        path.unlink()
    assert not kept(user)


def test_what_was_said_while_off_stays_out_of_a_fork_and_of_a_second_reading(user):
    session = user.session().work()
    session.ask("/phoenix off")
    session.turn(SECRET)
    session.ask("/phoenix on")
    session.turn("Add a refund export. Never log card numbers.")
    fork = session.fork()
    fork.turn("Never round taxes.")
    session.ask("/phoenix fresh")
    assert all(words in session.compaction().model for words in (RULE, "card numbers"))
    assert all(words in fork.compaction().model for words in (RULE, "card numbers", "round taxes"))
    assert not kept(user)


def test_off_in_one_client_leaves_another_on(user):
    user.session().ask("/phoenix off")
    assert RULE in user.session().work().compaction().model


@pytest.mark.parametrize("tagged", [f"<private>{SECRET}</private>", f"<PRIVATE>\n{SECRET}"])
def test_private_words_are_never_stored_even_where_they_are_repeated(user, tagged):
    session = user.session()
    session.turn(
        f"Draft the memo. {RULE} {tagged}", "I tried naming Bluebird first. It didn't work because it is long."
    )
    session.edit("memos/bluebird.md").bash("pytest -k bluebird", "1 passed").hook("PostToolBatch")
    session.ask(f"/phoenix remember idea Call them {tagged}")
    note = session.compaction(f"The user said that {SECRET}").model
    assert RULE in note and "I tried naming [private] first" in note
    session.end()
    assert not kept(user)


def test_a_folder_that_is_excluded_later_reaches_no_note_or_search_and_can_be_erased(user):
    (client := user.project / "client").mkdir()
    earlier = user.session(folder=client)
    earlier.turn(f"Never mention the merger. {SECRET}")
    earlier.end()
    heir = user.session()
    assert "bluebird" in heir.continued.model and recalled(user, "bluebird")
    heir.turn("Tidy the billing module, please.")
    user.configure(f"exclude: [{client}]")
    started = user.session().started
    assert "phoenix forget" in started.user and "phoenix forget" not in user.session().continued.user
    shown = [user.run(*words).out for words in (["list"], ["show", earlier.session_id], ["resume", heir.session_id])]
    assert "merger" not in " ".join([started.model, heir.compaction().model, texts(user, "--all", "merger"), *shown])
    assert user.run("forget", "--session", earlier.session_id, "--yes").code == 0
    assert b"bluebird" not in user.stored_bytes()


@pytest.mark.no_daemon
def test_what_an_earlier_release_stored_is_redacted_again(user, monkeypatch):
    key = "ghp_" + "Zq7x" * 9
    with monkeypatch.context() as patch:
        patch.setattr("phoenix.hosts.fields.redact", str)
        patch.setattr("phoenix.session.pins.redact", str)
        session = user.session()
        session.turn(f"Deploy {key} today. {RULE}", f"I tried {key} there. It failed because it has expired.")
        user.run("remember", "rule", f"Always use {key} for deploys.")
        session.end()
        user.run("report")
    (user.data / "redaction").unlink()
    assert b"zq7xzq7x" in user.stored_bytes().lower() and "zq7x" in session.file.name
    session.path.unlink()
    note = user.session().continued.model
    assert (RULE in note, "Always use [redacted] for deploys." in note, bool(recalled(user, "expired"))) == (True,) * 3
    assert [path for path in user.data.rglob("*") if path.is_file() and b"zq7xzq7x" in path.read_bytes().lower()] == []
    assert not list(user.data.rglob("*zq7x*"))


@pytest.mark.parametrize("same_process", [False, True])
def test_off_outlasts_clear_in_an_editor(user, same_process):
    first = user.session(CLAUDE_CODE_ENTRYPOINT="claude-vscode")
    first.ask("/phoenix off")
    second = user.session(client=first.client if same_process else None, CLAUDE_CODE_ENTRYPOINT="claude-vscode")
    second.turn(SECRET)
    assert ("still off" in second.continued.user, second.end().file, kept(user)) == (True, None, False)


def test_a_fork_loses_an_erased_session_s_words_even_if_that_one_s_transcript_is_gone(user):
    original = user.session()
    original.turn(SECRET)
    fork = original.end().fork()
    fork.wait(600).turn("Add a refund export. Never log card numbers.")
    fork.end()
    original.path.unlink()
    user.run("forget", "--session", original.session_id, "--yes")
    assert ("card numbers" in fork.file.read_text(), kept(user)) == (True, False)
