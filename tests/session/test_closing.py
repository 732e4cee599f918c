"""`done` and `undo`."""

import shutil
from pathlib import Path

import pytest

from tests.memory.past import RETRY, WARNED, recalled
from tests.user import PROJECT_RULE, RULE

CENTS = "Amounts are integer cents."


def ids(user):
    shown = user.run("show", "--json").json
    return shown["rules"][-1]["id"], shown["paths_not_taken"][0]["id"]


def holds(session):
    note = session.compaction().model
    return [words in note for words in (RULE, "## Dead ends")]


def test_closed_items_leave_the_note_and_the_guard_but_stay_in_recall(user):
    session = user.session().work()
    assert user.run("done", *ids(user)).code == 0
    assert holds(session) == [False, False]
    assert WARNED not in session.ask(RETRY).model
    assert [each["holds"] for each in recalled(user, "PgBouncer") if each["kind"] == "dead_end"] == [False]
    assert RULE not in session.clear().continued.model


@pytest.mark.parametrize("action", ["done", "forget"])
def test_one_undo_takes_back_a_command_with_several_ids(user, action):
    session = user.session().work()
    user.run(action, *ids(user))
    assert holds(session) == [False, False]
    assert len(user.run("undo", "--json").json) == 2
    assert RULE in session.file.read_text()
    assert holds(session) == [True, True]
    assert WARNED in session.ask(RETRY).model


@pytest.mark.parametrize("action", ["done", "forget"])
def test_one_unknown_id_among_several_changes_nothing(user, action):
    session = user.session().work()
    result = user.run(action, ids(user)[0], "zzzzzz")
    assert (result.code, "`zzzzzz`" in result.err, holds(session)) == (1, True, [True, True])


def test_a_forgotten_dead_end_takes_its_reason_out_of_the_last_reply(user):
    session = user.session().work()
    user.run("forget", ids(user)[1])
    assert "PgBouncer" not in session.compaction().model


def test_undo_goes_back_one_change_at_a_time_and_only_in_this_project(user):
    name = user.run("remember", "rule", CENTS, "--json").json["id"]
    user.run("done", name)
    user.run("remember", "rule", "Posts are short.", folder=user.repository("blog"))
    steps = []
    for _ in range(3):
        steps.append((user.run("undo").code, CENTS in user.run("rules").out))
    assert steps == [(0, True), (0, False), (1, False)]
    assert "Posts" in user.run("rules", folder=user.folder / "blog").out


def test_an_edit_of_the_checkpoint_is_undone_whole(user):
    session = user.session().work().end()
    text = session.file.read_text()
    session.file.write_text(text.replace("ledger_v1", "ledger_v2").replace("advisory lock", "row lock"))
    assert len(user.run("undo", "--json").json) == 2
    for shown in (user.run("resume").out, session.file.read_text()):
        assert [words in shown for words in (RULE, "ledger_v2", "row lock")] == [True, False, False]


def test_a_closed_project_rule_is_withdrawn_elsewhere_and_holds_when_typed_again(user):
    author, other = user.session(), user.session()
    author.turn(PROJECT_RULE)
    other.turn("Restyle the footer.")
    assert "closed" in author.ask("/phoenix done prod database").model
    assert PROJECT_RULE in other.ask("And the header.").model.partition("Withdrawn")[2]
    author.turn(PROJECT_RULE)
    assert PROJECT_RULE in user.run("rules").out


def test_a_closed_pin_makes_room_and_can_be_pinned_again(user):
    name = user.run("remember", "rule", CENTS, "--json").json["id"]
    user.run("done", name)
    assert "closed already" in user.run("done", name).err
    assert [each["holds"] for each in recalled(user, "integer cents")] == [False]
    user.run("remember", "rule", CENTS)
    assert CENTS in user.run("rules").out


def test_in_the_client_undo_brings_back_what_was_forgotten(user):
    session = user.session().work()
    session.ask(f"/phoenix forget {' '.join(ids(user))}")
    assert "is back" in session.ask("/phoenix undo").user
    assert holds(session) == [True, True]


def test_the_model_may_close_a_dead_end_but_not_a_rule_and_undoes_nothing(user):
    shell = {"CLAUDE_CODE_SESSION_ID": user.session().work().session_id}
    rule, dead_end = ids(user)
    assert [user.run(*words, **shell).code for words in (("done", rule), ("done", dead_end), ("undo",))] == [1, 0, 1]


def test_a_version_2_curation_file_opens(user):
    user.data.mkdir(parents=True)
    shutil.copy(Path(__file__).parents[1] / "fixtures/v2/closed.jsonl", user.data / "curation.jsonl")
    assert [each["text"] for each in user.run("rules", "--json").json] == ["Write in British English."]
    user.run("undo")
    assert CENTS in user.run("rules").out
