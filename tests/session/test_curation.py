"""Remembering, forgetting and editing."""

import sys

import pytest
import yaml

from tests.user import RULE

PIN = "Amounts are integer cents."


def edit_file(session, change):
    data = session.checkpoint
    change(data)
    session.file.write_text(yaml.safe_dump(data))


def editor(user, old, new):
    script = user.folder / "editor.py"
    script.write_text(
        f"import sys, pathlib\np = pathlib.Path(sys.argv[1])\np.write_text(p.read_text().replace({old!r}, {new!r}))"
    )
    return {"EDITOR": f"{sys.executable} {script}"}


@pytest.mark.parametrize(("scope", "reach"), [("session", 2), ("project", 3), ("global", 4)])
def test_a_pin_is_in_every_note_in_its_scope(user, scope, reach):
    session = user.session().work()
    assert user.run("remember", "decision", PIN, "--why", "floats round", "--scope", scope).code == 0
    notes = [session.compaction().model, session.clear().end().continued.model, user.session().continued.model]
    notes.append(user.session(folder=user.repository("other")).continued.model)
    assert [PIN in note and "floats round" in note for note in notes] == [True] * reach + [False] * (4 - reach)


def test_pins_have_a_limit_and_forgetting_makes_room(user):
    ids = [user.run("remember", "rule", f"{n} " + "x" * 390, "--json").json["id"] for n in range(5)]
    refused = user.run("remember", "rule", "y" * 100, "--scope", "global", folder=user.home)
    assert (refused.code, "2,000" in refused.err) == (1, True)
    assert user.run("forget", ids[0]).code == user.run("remember", "rule", "y" * 100).code == 0


def test_what_is_forgotten_is_quoted_nowhere_not_even_by_a_summary(user):
    session = user.session().work()
    assert user.run("forget", "not touch").code == 0
    assert "ledger_v1 table" not in session.file.read_text()
    session.compaction("Constraints:\n- The user said to not touch the ledger_v1 table at all.")
    assert "ledger_v1 table" not in session.compaction().model + session.clear().continued.model
    user.run("remember", "rule", RULE)
    assert RULE in user.session().continued.model


def test_a_stored_summary_brings_nothing_forgotten_back(user):
    session = user.session().work()
    session.compaction(f"The user said: {RULE} It is the reason why ledger_v1 was never touched.")
    session.hook("Stop")
    assert user.run("forget", RULE).code == 0
    commands = ("show", "resume", "diff", "list", "status", "handoff", "show --cycle 1", "recall touch the table")
    shown = {command: user.run(*command.split(), "--json").json for command in commands}
    user.run("report", "-o", user.folder / "report.html")
    shown |= {"report": (user.folder / "report.html").read_text(), "file": session.file.read_text()}
    shown |= {"note": session.hook("SessionStart", source="compact").text, "next": session.clear().started.text}
    assert [name for name, output in shown.items() if RULE in str(output)] == []


def test_a_command_that_changes_something_does_not_guess(user):
    first, _ = user.session().work(), user.session()
    assert "Several sessions" in user.run("checkpoint").err
    assert user.run("checkpoint", "--json", CLAUDE_CODE_SESSION_ID=first.session_id).json["path"] == str(first.file)
    user.run("remember", "rule", "Deploy on Mondays.")
    user.run("remember", "rule", "Deploy from main.")
    assert "Name one by its id" in user.run("forget", "deploy").err


def test_edits_in_any_editor_survive_later_extraction_with_unknown_keys(user):
    session = user.session().work()

    def change(data):
        data["rules"][0] |= {"text": "Never drop the ledger_v1 table.", "ticket": "B-7"}
        data["paths_not_taken"] = []
        data["decisions"].append({"text": "Retries stop at three.", "why": "finance asked"})
        data["team"] = {"owner": "billing"}

    edit_file(session, change)
    session.turn("Now add a metric for the retries.")
    note = session.compaction().model
    found = session.end().checkpoint
    assert [(rule["text"], rule["ticket"]) for rule in found["rules"]] == [("Never drop the ledger_v1 table.", "B-7")]
    assert (found["paths_not_taken"], found["team"]) == ([], {"owner": "billing"})
    for text in (note, user.session().continued.model):
        assert ("Never drop" in text, "finance asked" in text, RULE in text, "advisory" in text) == (
            True,
            True,
            False,
            False,
        )


def test_saving_a_stale_buffer_forgets_nothing_newer(user):
    session = user.session().work()
    buffer = session.file.read_text().replace(RULE, "Never drop the ledger_v1 table.")
    session.turn("Never log card numbers.")
    session.ask("/phoenix")
    session.file.write_text(buffer)
    assert {rule["text"] for rule in session.end().checkpoint["rules"]} == {
        "Never drop the ledger_v1 table.",
        "Never log card numbers.",
    }


@pytest.mark.parametrize(
    "damage", [lambda text: "", lambda text: text[: text.index("rules:")], lambda text: text + "\t["]
)
def test_a_damaged_checkpoint_is_set_aside_and_the_last_good_state_used(user, damage):
    session = user.session().work()
    path = session.file
    path.write_text(damaged := damage(path.read_text()))
    session.end()
    assert path.with_name(f"{path.name}.damaged-1").read_text() == damaged
    started = user.session().continued
    assert (RULE in started.model, session.checkpoint["rules"][0]["text"], "damaged-1" in started.user) == (
        True,
        RULE,
        True,
    )


def test_an_invalid_edit_names_its_line_and_is_kept_to_be_mended(user):
    session = user.session().work()
    failed = user.run("edit", **editor(user, "\nrules:\n", "\nrules:\n  - text: [Keep it\n"))
    assert (failed.code, ", line " in failed.err, session.checkpoint["rules"][0]["text"]) == (1, True, RULE)
    assert user.run("edit", "--json", **editor(user, "[Keep it", "Keep it short.")).json["added"] == 1
    assert "Keep it short." in session.compaction().model


def test_show_explains_an_item_and_keeps_earlier_cycles(user):
    session = user.session().work()
    session.compaction()
    session.turn("Never log card numbers.")
    explained = user.run("show", "--item", session.checkpoint["rules"][0]["id"], "--json").json
    assert (explained["tier"], set(explained["voices"])) == (
        "CORE",
        {"salience", "judgement", "memory", "risk", "novelty", "witness"},
    )
    assert [len(user.run("show", "--json", *more).json["rules"]) for more in (["--cycle", 1], [])] == [1, 2]


@pytest.mark.parametrize(
    "new", ["Never use tabs in the billing module.", "Always use tabs in the billing module and the mailer."]
)
def test_forgetting_a_rule_does_not_hide_a_different_one_in_the_same_words(user, new):
    session = user.session().work()
    session.turn("Always use tabs in the billing module.")
    session.compaction()
    assert user.run("forget", "always use tabs").code == 0
    assert "Always use tabs" not in user.run("show", "--cycle", 1).out
    session.turn(new)
    assert new in session.compaction().model


def test_an_edit_can_be_undone_and_made_again(user):
    session = user.session().work()
    for text in ("Keep ledger_v1 as it is.", RULE, "Keep ledger_v1 as it is."):
        edit_file(session, lambda data, text=text: data["rules"][0].update(text=text))
        session.ask("/phoenix")
        assert session.checkpoint["rules"][0]["text"] == text


def test_the_limit_on_pins_counts_those_carried_through_clear(user):
    session = user.session().work()
    for n in range(5):
        session.ask(f"/phoenix remember rule {n} {'x' * 390} --scope session")
    assert "2,000" in session.clear().ask(f"/phoenix remember rule {'y' * 100} --scope session").user


def test_erasing_leaves_global_pins_as_they_were(user):
    session = user.session().work()
    session.ask(f"/phoenix remember rule {PIN} --scope global")
    session.ask("/phoenix remember rule Deploy on Mondays. --scope global")
    other = user.repository("other")
    user.run("forget", "Deploy on Mondays", folder=other)
    assert (
        user.run("forget", "--session", session.session_id, "--yes").code
        == user.run("forget", "--project", "--yes").code
        == 0
    )
    note = user.session(folder=other).continued.model
    assert (PIN in note, "Mondays" in note) == (True, False)
