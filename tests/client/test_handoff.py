"""A handoff from one real client to another."""

import json
import shutil

import pytest

from tests.client import rig
from tests.user import DEAD_END, RULE, User, reported, until

NEXT = "Make handle_webhook skip settled attempts."


def test_a_handoff_committed_in_one_clone_is_resumed_in_another_with_an_empty_home(user):
    user.git("config", "user.name", "Ada")
    user.git("config", "user.email", "ada@example.invalid")
    rig.install(user)
    replies = [{"text": DEAD_END}, {"text": reported("step", NEXT)}]
    turns = [f"Stop the duplicate charges in the retry path. {RULE}", "/handoff --commit"]
    first = rig.run(user, turns, replies, **rig.ATTENDED)
    assert "```phoenix" in first.main[-1] and "has written HANDOFF.md" in first.main[-1]
    assert len(first.main) == 2 and "Phoenix warning" not in first.output
    assert all(json.loads(line).get("permission_denials", []) == [] for line in first.output.splitlines())
    until(lambda: user.git("log", "-1", "--format=%s") == "Write a handoff")
    (folder := user.folder / "other").mkdir()
    other = User(folder)
    try:
        other.git("clone", "-q", user.project, folder / "clone")
        rig.install(other)
        note = rig.run(other, ["Good morning."], folder=folder / "clone").main[0].partition("# Phoenix note")[2]
    finally:
        other.close()
    assert note.startswith(": the repository's handoff")
    assert [words for words in (RULE, "advisory lock", "PgBouncer drops it", NEXT) if words not in note] == []


def test_a_loop_and_a_repeated_correction_each_reach_the_model_once(user):
    rig.install(user)
    failing, listing = ({"tools": [{"name": "Bash", "input": {"command": each}}]} for each in ("ls missing", "ls"))
    turns = ["Tidy the page. Don't add comments.", "I told you, don't add comments."]
    run = rig.run(user, turns, [*[failing] * 5, {"text": "It is not there."}, listing, listing, listing])
    assert [run.main[-1].count(words) for words in ("with the same error", "more than once")] == [1, 1]


@pytest.mark.skipif(not shutil.which("tmux"), reason="needs tmux")
def test_in_the_terminal_the_user_sees_what_was_saved_and_the_offer_to_commit(user):
    rig.install(user)
    replies = [{"text": DEAD_END}, {"text": reported("step", NEXT)}]
    keys = [(f"Stop the duplicate charges. {RULE}", "PgBouncer"), ("/handoff", "these three files")]
    screen = rig.run_in_terminal(user, keys, replies).output.split("\f")[-1]
    assert f"1. {NEXT}" in screen and "/handoff --commit" in screen and "error" not in screen
