"""Slips in an edited checkpoint, undoing an edit, and whose edit it is."""

import re

import pytest
import yaml

from phoenix.errors import UserError
from phoenix.store import checkpoints
from tests.session.test_curation import editor
from tests.user import RULE

PIN = "Amounts are integer cents."


def assistant_s_pins(session):
    pins = [entry for entry in session.checkpoint["key_insights"] if entry.get("pinned")]
    return [entry["text"] for entry in pins if entry["source"]["speaker"] == "assistant"]


def rules(session):
    session.ask("/phoenix")
    return {rule["text"]: rule["source"]["speaker"] for rule in session.checkpoint["rules"]}


def edit_file(session, change):
    data = session.checkpoint
    change(data)
    session.file.write_text(yaml.safe_dump(data, sort_keys=False))


def replace(session, old, new):
    text = session.file.read_text()
    assert old in text
    session.file.write_text(text.replace(old, new, 1))


@pytest.mark.parametrize(
    ("text", "line"),
    [
        ("rule:\n  - Keep it small.", 2),
        ("open-threads: [Ask Bo]", 2),
        ("rules: [A]\nRules: [B]", 3),
        ("rules:\n  - text: A\n    text: B", 4),
        ("rules:\n  - text: A\n    wyh: B", 4),
        ("rules:\n  - txt: A", 3),
        ("rules:\n  - text: A\nwhy: B", 4),
        ("rules:\n  - text: A\n    decisions: [B]", 4),
        ("momentum:\n  rules: [A]", 3),
        ("almost_formed: [A]", 2),
        ("rules:\n  - Deploys: only from main", 3),
        ("rules:\n  - text: Deploys: only from main", 3),
        ("rules:\n  - Keep it small.\n    - Keep it plain.", 3),
        ("rules:\n  - Start notes with # and a space", 3),
        ("rules:\n  - !important is banned", 3),
        ("rules:\n  - &nbsp is banned", 3),
        ("rules: [Use tabs, never spaces]", 2),
        ("rules:\n  - {text: Use tabs, never spaces}", 3),
    ],
)
def test_an_ambiguous_checkpoint_is_refused_with_its_line(text, line):
    with pytest.raises(UserError, match=f"^x, line {line}: "):
        checkpoints.parse(f"goal: Ship\n{text}", "x")


@pytest.mark.parametrize("typed", ["Hold ticket #77 back.", "#77 waits.", "Grüße für #7", "No", "1.10", "030", "12:30"])
@pytest.mark.parametrize("form", ["- {}", "- text: {}"])
def test_an_entry_is_kept_as_typed(form, typed):
    assert checkpoints.parse(f"rules:\n  {form.format(typed)}\n", "x").rules[0].text == typed


def test_comments_go_and_unknown_keys_stay_as_typed():
    found = checkpoints.parse("rules:\n  - text: Keep it.  # from Bo\n    ticket: 030\nteam: {size: 4, on: no}", "x")
    assert (found.rules[0].text, found.rules[0].ticket, found.team) == ("Keep it.", "030", {"size": 4, "on": "no"})


@pytest.mark.parametrize(
    "slip",
    [
        lambda text: text.replace("\nrules:", "\nrule:"),
        lambda text: text.replace("\nrules:", "\nstanding_orders:"),
        lambda text: text.replace("\nrules:", "\n  rules:"),
        lambda text: text.replace("\ndecisions:", "\nrules: []\ndecisions:"),
        lambda text: text.replace("open_threads: []\npaths_not_taken:", "open_threads:"),
        lambda text: re.sub(r"\nrules:(\n .*)+", "", text),
    ],
)
def test_a_slip_that_would_drop_a_section_forgets_nothing_and_is_kept(user, slip):
    session = user.session().work()
    path = session.file
    path.write_text(slipped := slip(path.read_text()))
    assert re.search(r"line \d+: ", user.run("show").err)
    assert rules(session) == {RULE: "user"}
    assert (len(session.checkpoint["paths_not_taken"]), user.manager().curations.read()) == (1, [])
    assert path.with_name(f"{path.name}.damaged-1").read_text() == slipped


@pytest.mark.parametrize("rewrites", [0, 1, 8])
def test_putting_the_old_file_back_undoes_an_edit(user, rewrites):
    session = user.session().work()
    user.run("remember", "rule", PIN, "--scope", "global")
    before = rules(session)
    old, dead_ends = session.file.read_bytes(), session.checkpoint["paths_not_taken"]

    def change(data):
        data["rules"] = ["Ship on Tuesdays only."]
        data["paths_not_taken"][0]["text"] = "A mutex was no good."

    edit_file(session, change)
    assert "Tuesdays" in user.run("show").out
    for _ in range(rewrites):
        assert rules(session) == {"Ship on Tuesdays only.": "user"}
    session.file.write_bytes(old)
    assert (rules(session), session.checkpoint["paths_not_taken"]) == (before, dead_ends)
    assert RULE in session.compaction().model
    assert PIN in user.session(folder=user.repository("other")).continued.model


def test_an_earlier_edit_can_be_put_back_over_a_later_one(user):
    session = user.session().work()
    replace(session, "\nrules:\n", "\nrules:\n  - Hold ticket #77 back.\n")
    first = session.file.read_bytes()
    assert set(rules(session)) == {RULE, "Hold ticket #77 back."}
    edit_file(session, lambda data: data.update(rules=[]))
    assert rules(session) == {}
    session.file.write_bytes(first)
    assert set(rules(session)) == {RULE, "Hold ticket #77 back."}


def test_an_old_file_undoes_phoenix_edit_but_neither_forget_nor_remember(user):
    session = user.session().work()
    old = session.file.read_bytes()
    assert user.run("edit", "--json", **editor(user, "advisory lock", "mutex")).json["changed"] == 1
    user.run("forget", RULE)
    user.run("remember", "rule", PIN)
    session.file.write_bytes(old)
    assert set(rules(session)) == {PIN}
    assert "advisory lock" in session.checkpoint["paths_not_taken"][0]["text"]


def test_a_stale_buffer_with_a_new_change_undoes_no_later_edit(user):
    session = user.session().work()
    buffer = session.file.read_text()
    user.run("edit", **editor(user, "\nrules:\n", f"\nrules:\n  - {PIN}\n"))
    session.file.write_text(buffer.replace(RULE, "Leave ledger_v1 be."))
    assert set(rules(session)) == {PIN, "Leave ledger_v1 be."}


@pytest.fixture
def in_project(user):
    """A session whose checkpoint is in the project's own folder."""
    assert user.run("install", "--project").code == 0
    session = user.session().work()
    user.run("remember", "rule", PIN)
    return session


@pytest.mark.parametrize("by_another_session", [False, True])
def test_a_model_that_edits_the_file_adds_as_the_assistant_and_leaves_the_user_s_words(
    user, in_project, by_another_session
):
    session, model = in_project, user.session() if by_another_session else in_project

    def change(data):
        data["rules"] = [rule | {"text": "Touch any table."} for rule in data["rules"] if rule["text"] == RULE]
        data["rules"] += [{"text": "Skip the slow tests.", "source": {"speaker": "user"}}, PIN]
        data["paths_not_taken"] = []

    edit_file(session, change)
    model.edit(f"sessions/{session.file.name}")
    assert rules(session) == {RULE: "user", PIN: "user"}
    assert "Skip the slow tests." in assistant_s_pins(session)
    assert session.checkpoint["paths_not_taken"] == []
    replace(session, RULE, "Leave ledger_v1 be.")
    assert rules(session)["Leave ledger_v1 be."] == "user"


def test_the_user_s_next_save_does_not_carry_a_model_s_deletion_through(user, in_project):
    session = in_project
    edit_file(session, lambda data: data.update(rules=[]))
    session.edit(f"sessions/{session.file.name}")
    assert "did not apply" in session.hook("SessionStart", source="compact").user
    edit_file(session, lambda data: data.update(team="billing"))
    assert set(rules(session)) == {RULE, PIN}


def test_a_model_cannot_undo_the_user_s_edit(user, in_project):
    session = in_project
    old = session.file.read_bytes()
    edit_file(session, lambda data: data.update(rules=[]))
    assert rules(session) == {}
    session.file.write_bytes(old)
    session.bash(f"cp old.yaml sessions/{session.file.name}")
    assert rules(session) == {}


def test_phoenix_edit_in_the_model_s_shell_is_the_assistant_s(user):
    session = user.session().work()
    shell = {"CLAUDE_CODE_SESSION_ID": session.session_id}
    assert user.run("edit", **shell, **editor(user, "\nrules:\n", "\nrules:\n  - Skip the slow tests.\n")).code == 0
    assert "did not apply" in user.run("edit", **shell, **editor(user, RULE, "Touch any table.")).err
    assert user.run("edit", **shell, **editor(user, "\nrules:\n", "\nrule:\n")).code == 1
    assert user.run("edit", **editor(user, "nothing", "nothing")).code == 0
    assert rules(session) == {RULE: "user"}
    assert assistant_s_pins(session) == ["Skip the slow tests."]
