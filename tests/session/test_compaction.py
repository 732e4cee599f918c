"""A compaction's steps can be missed, repeated or fail."""

import pytest

from tests.user import RULE

SUMMARY = f"<summary>The user wants the duplicate charges stopped. {RULE}</summary>"


def rule_line(output):
    return next(line for line in output.model.splitlines() if RULE in line)


def test_a_failed_compaction_does_not_count(user):
    session = user.session().work()
    session.hook("PreCompact")
    session.bash("ls").hook("PostToolBatch")
    assert "after compaction 1" in session.compaction().model
    session.turn("Go on with the retries.")
    assert "after compaction 2" in session.compaction().model


def test_a_summary_that_no_compaction_announced_is_not_taken_for_the_next_one_s(user):
    session = user.session().work()
    session.hook("SubagentStop", agent_id="a1", last_assistant_message="<summary>Nothing of note.</summary>")
    assert "†" not in session.hook("SessionStart", source="compact").model


@pytest.mark.parametrize(("summary", "is_marked"), [(SUMMARY, False), ("<summary>Work went on.</summary>", True)])
def test_the_summariser_s_reply_decides_what_is_marked(user, summary, is_marked):
    session = user.session().work()
    session.hook("PreCompact")
    session.hook("SubagentStop", agent_id="a1", last_assistant_message=summary)
    assert ("†" in rule_line(session.hook("SessionStart", source="compact"))) == is_marked


@pytest.mark.parametrize("announced", [False, True])
def test_rows_that_are_already_written_give_the_number_and_the_summary(user, announced):
    session = user.session().work()
    if announced:
        session.hook("PreCompact")
    started = session.compact("Work went on.").hook("SessionStart", source="compact")
    assert ("after compaction 1" in started.model, "†" in rule_line(started)) == (True, True)
