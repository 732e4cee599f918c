"""Requests typed as a prompt."""

import pytest

from phoenix.hosts.claude.host import HOST
from tests.user import RULE, reported


def hook_for(prompt):
    return HOST.parse("tick", {"hook_event_name": "UserPromptSubmit", "session_id": "s", "prompt": prompt}, {})


@pytest.mark.parametrize(
    "prompt",
    [
        "Create a Phoenix checkpoint",
        "Create a Phoenix State checkpoint",
        '"create a phoenix checkpoint"',
        "Could you please make a quick Phoenix checkpoint?",
        "ok, save a phoenix checkpoint before we go on",
        "Looks good. Now take another Phoenix checkpoint, then run the tests.",
        "Commit this and create a Phoenix checkpoint",
        "checkpoint this session with Phoenix",
        "Phoenix checkpoint please",
        "phoenix checkpoint",
        "Save the Phoenix state!",
        "I’d like a Phoenix checkpoint now",
        "/phoenix",
    ],
)
def test_a_request_is_recognised(prompt):
    assert hook_for(prompt).request == ("checkpoint", "")


@pytest.mark.parametrize(
    "prompt",
    [
        "What is a Phoenix checkpoint?",
        "How do I create a Phoenix checkpoint?",
        "Don't create a Phoenix checkpoint",
        "Do not create a Phoenix checkpoint now.",
        "Did you create a Phoenix checkpoint?",
        "Create a Phoenix checkpoint parser",
        "Create a Phoenix checkpoint-format document",
        'The docs say "Create a Phoenix checkpoint" works.',
        "Add a test for `create a phoenix checkpoint`.",
        "When the context fills, hooks create a Phoenix checkpoint.",
        "Save a checkpoint every epoch",
        "/phoenixes rise",
    ],
)
def test_talk_about_checkpoints_is_not(prompt):
    assert hook_for(prompt).request is None


def test_a_request_writes_at_once_tells_both_and_asks_once_for_a_self_report(user):
    session = user.session().work()
    first, second = session.ask("Create a Phoenix checkpoint"), session.ask("/phoenix checkpoint halfway through")
    assert session.triggers[-2:] == ["manual", "manual"]
    assert str(session.file) in first.user
    assert str(session.file) in first.model
    assert ("```phoenix" in first.model, "```phoenix" in second.model) == (True, False)
    assert "halfway through" in session.checkpoint["resurrection_notes"]
    assert "Create a Phoenix" not in session.end().checkpoint["resurrection_notes"]


@pytest.mark.parametrize("env", [{"CLAUDE_CODE_SESSION_ATTENDED": "0"}, {"PHOENIX_SELF_REPORT": "no"}])
def test_no_self_report_is_asked_for_when_headless_or_switched_off(user, env):
    assert "```" not in user.session(**env).work().ask("/phoenix").model


def test_a_self_report_rewrites_the_checkpoint_and_a_malformed_one_costs_nothing(user):
    session = user.session().work()
    session.turn("/phoenix", "```phoenix\n}{ :::\n")
    session.turn("/phoenix", reported("decision", "Keys live in Postgres", "they commit with the charge"))
    found = session.checkpoint
    assert (found["trigger"], found["decisions"][0]["why"]) == ("manual", "they commit with the charge")
    assert found["rules"][0]["text"] == RULE


def test_a_dead_end_typed_as_two_words_is_not_pinned_as_a_rule(user):
    assert "(dead end, project): Polling" in user.session().ask("/phoenix remember Dead end: Polling").user


def test_remember_show_and_forget(user):
    session = user.session().work()
    assert "pinned" in session.ask("/phoenix remember dead-end Polling the gateway --why it is rate limited").user
    assert "it is rate limited" in session.ask("/phoenix show").user
    assert "forgot" in session.ask("/phoenix forget polling").user
    assert "Polling" not in session.compaction().model
    assert "Usage" in session.ask("/phoenix dance").user


def test_fresh_drops_what_was_inherited_and_resume_brings_it_back(user):
    first = user.session().work().end()
    session = user.session()
    session.ask("/phoenix fresh")
    assert RULE not in session.compaction().model
    session.end()
    session = user.session()
    assert session.started.text == ""
    assert RULE in session.ask(f"/phoenix resume {first.session_id[:8]}").model
    assert RULE in session.compaction().model


def test_off_stops_reading_and_speaking(user):
    session = user.session()
    session.ask("/phoenix off")
    session.work()
    assert session.compaction().text == session.clear().continued.model == user.session().started.text == ""
    assert b"ledger_v1" not in user.stored_bytes()


def test_off_holds_when_the_store_is_rebuilt(user):
    session = user.session().work()
    session.turn("/phoenix off")
    session.turn("Never mention the merger.")
    for path in user.data.glob("phoenix.db*"):
        path.unlink()
    assert "merger" not in user.session().continued.model + session.compaction().text
    assert b"merger" not in user.stored_bytes()


def test_resuming_another_session_keeps_what_was_inherited(user):
    first, second = user.session().work(), user.session()
    second.turn("Translate the emails. Never rename the templates.")
    first.end()
    session = user.session()
    assert RULE in session.continued.model
    session.ask(f"/phoenix resume {second.session_id}")
    note = session.compaction().model
    assert (RULE in note, "Never rename the templates." in note) == (True, True)
