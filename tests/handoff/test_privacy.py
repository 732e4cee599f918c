"""A handoff shares no more than it shows, in nobody's borrowed voice, and commits as the user would by hand."""

import json
import re

import pytest
import yaml

from phoenix.handoff.masking import mask
from phoenix.session import pins
from tests.handoff.test_writing import shared, typed
from tests.user import RULE

IBAN, ADDRESS = "NL91 ABNA 0417 1643 00", "marit.visser@example.org"


def checkpoint_of(user, saved):
    return yaml.safe_load((user.project / saved["files"][2]).read_text(encoding="utf-8"))


def git_hook(user, name, script):
    (hook := user.project / ".git/hooks" / name).parent.mkdir(exist_ok=True)
    hook.write_text(f"#!/bin/sh\n{script}\n", encoding="utf-8")
    hook.chmod(0o755)


def committed(user):
    return user.git("show", "--name-only", "--format=").split()


@pytest.mark.parametrize(
    ("text", "masked"),
    [
        (f"Write to {ADDRESS}.", "Write to [e-mail]."),
        ("<jörg+shop@bücher.example>", "<[e-mail]>"),
        ("请联系li.wei@example.cn确认", "请联系[e-mail]确认"),
        ("/users?mail=li%40example.com", "/users?mail=[e-mail]"),
        (f"Refund {IBAN} today", "Refund [IBAN] today"),
        ("to GB29NWBK60161331926819,", "to [IBAN],"),
        ("de44500105175407324931 or fr14 2004 1010 0505 0001 3026", "[IBAN] or [IBAN]"),
        ("exports/NO9386011117947.csv", "exports/[IBAN].csv"),
        ("4111 1111 1111 1111, 5500-0000-0000-0004, 3782 822463 10005", "[card], [card], [card]"),
        ("pan=4012888888881881", "pan=[card]"),
        ("Her account number is 31926819, sort code 60-16-13.", "Her account number is [number], sort code [number]."),
        ('{"bank_account_no": "0532013000"}', '{"bank_account_no": "[number]"}'),
        ("Kontonummer: 5407 3249 31", "Kontonummer: [number]"),
    ],
)
def test_addresses_and_numbers_are_masked(text, masked):
    assert mask(text) == masked


@pytest.mark.parametrize(
    "text",
    [
        "Clone git@example.com:shop/api.git, add react@18.2.0 and @types/node, and use logo@2x.png.",
        "Commit de12a4f0c1b2d3e4f5a6b7c8d9e0f1a2b3c4d5e6 ran at 1790000000123, in 0.4111111111111111 s.",
        "The account 2026-03-02 export has 120000 rows; RS256 SHA2 AES256GCM; card 3 of 4.",
        "Session 41111111-1111-4111-8111-411111111abc, migration 20260302120000.",
    ],
)
def test_ordinary_text_is_not_masked(text):
    assert mask(text) == text


def test_a_customer_s_details_are_in_no_file_and_no_file_name(ada, buffer):
    ada.git("checkout", "-qb", f"refund/{ADDRESS}")
    session = ada.session()
    session.ask(f"Refund {ADDRESS} at {IBAN} today. Never charge card 4111 1111 1111 1111 again.")
    session.edit(f"exports/{ADDRESS}.csv").bash(f"pytest -k {ADDRESS}", "1 passed")
    session.assistant(f"The refund to {IBAN} is queued.").hook("Stop")
    session.turn(f"By payee I mean the holder of {IBAN}.", f"Noted for {ADDRESS}, who is the payee from here on.")
    ada.git("commit", "--allow-empty", "-m", f"Refund {ADDRESS}", "--author", "Ada <ada@example.invalid>")
    buffer({"concept_map": {"terms": {"owner": {"base": ADDRESS}}}})
    text = shared(ada, ada.run("handoff", "--commit", "--json", "-m", f"Tell {ADDRESS}.").json)
    assert not re.search("marit|visser|abna|0417|4111 ", text, re.IGNORECASE)
    assert "Refund [e-mail] at [IBAN] today." in text and "Never charge card [card] again." in text


def test_the_checkpoint_holds_only_what_its_note_shows_and_the_user_sees_that_note(ada):
    session = ada.session().work()
    for n in range(60):
        session.user(f"Check shard s{n}.").assistant(
            f"The root cause in shard s{n} is that worker w{n} reads the table t{n} before the job j{n} commits."
        )
    session.turn(
        "List them.", "\n".join(f"- Customer c{n} lives at {n} Larch Row, in the town k{n}." for n in range(55))
    )
    result = ada.run("handoff")
    document = yaml.safe_load(next(ada.project.glob("sessions/*")).read_text())
    note = document["resurrection_notes"].strip()
    assert note in result.out and len(result.out) < 10_000
    assert 0 < len(document["key_insights"]) < len(session.checkpoint["key_insights"])
    marks = r"\b[swtjck]\d{1,2}\b"
    assert set(re.findall(marks, json.dumps(document))) == set(re.findall(marks, note))
    assert all(line in note for line in document["work"]["stopping_point"].split("\n"))


def test_a_forgotten_goal_leaves_the_shared_file_s_name(ada):
    ada.session().turn(f"Refund the zeppelin order. {RULE}", "The refund is queued for tonight.")
    before = ada.run("handoff", "--commit", "--json").json["files"][2]
    assert "zeppelin" in before and ada.run("forget", "Refund the zeppelin order").code == 0
    saved = ada.run("handoff", "--commit", "--json").json
    assert ada.git("ls-files", "sessions") == saved["files"][2] and "zeppelin" not in shared(ada, saved)
    assert not (ada.project / before).exists()


@pytest.mark.parametrize("installed", [False, True])
@pytest.mark.parametrize(
    ("place", "line", "left_out"),
    [
        ("shop/.gitignore", "sessions/", [2]),
        ("shop/.gitignore", ".claude/", [1]),
        ("shop/.gitignore", "HANDOFF.md", [0]),
        ("shop/.git/info/exclude", "*.yaml", [2]),
        ("home/.config/git/ignore", "sessions/*.yaml\n.claude", [1, 2]),
    ],
)
def test_an_ignored_file_is_left_out_and_the_rest_works_in_a_clone(ada, clone, installed, place, line, left_out):
    (path := ada.folder / place).parent.mkdir(parents=True, exist_ok=True)
    path.write_text(f"{line}\n")
    if installed:
        ada.run("install", "--project", "--no-download")
    ada.session().work()
    files = ada.run("handoff", "--json").json["files"]
    ignored = [files[n] for n in left_out]
    result = ada.run("handoff", "--commit")
    assert result.code == 0 and f"because git ignores them: {', '.join(ignored)}\n" in result.out
    assert set(committed(ada)) == set(files) - set(ignored)
    note = clone().run("resume").out
    assert RULE in note and "PgBouncer" in note


def test_with_every_file_ignored_the_commit_fails(ada, worked):
    (ada.project / ".gitignore").write_text("*\n")
    result = ada.run("handoff", "--commit")
    assert (result.code, ada.git("log", "--format=%s")) == (1, "Start") and "ignores all three" in result.out


@pytest.mark.posix
def test_a_refused_commit_exits_1_with_the_reason_in_json(ada, worked):
    git_hook(ada, "pre-commit", "echo not today >&2; exit 1")
    result = ada.run("handoff", "--commit", "--json")
    assert (result.code, json.loads(result.out)["commit_problem"]) == (1, "`git commit` failed: not today")


def test_a_dry_run_prints_the_files_whole_and_writes_nothing(ada, worked):
    (ada.project / ".gitignore").write_text("sessions/\n")
    ada.settle()
    before = sorted(ada.project.rglob("*")), worked.triggers
    result = ada.run("handoff", "--dry-run", "--commit")
    assert result.code == 0 and "would commit HANDOFF.md, .claude/buffer/handoff.json.\n" in result.out
    assert (sorted(ada.project.rglob("*")), worked.triggers) == before

    def timeless(text):
        return re.sub(r"\d\d:\d\d:\d\d|\A#.*", "", text).strip()

    for name in ada.run("handoff", "--json").json["files"]:
        assert timeless((ada.project / name).read_text()) in timeless(result.out)


def test_a_dry_run_sets_no_damaged_file_aside(ada, worked):
    (path := ada.project / ".claude/buffer/handoff.json").parent.mkdir(parents=True)
    path.write_text("{")
    assert ada.run("handoff", "--dry-run", "--force").code == 0 and list(path.parent.iterdir()) == [path]


def test_a_dry_run_typed_in_the_client_writes_nothing_when_the_turn_ends(ada, worked):
    output = typed(worked, "--dry-run --commit")
    assert RULE in output.user and "resurrection_notes" in output.user and "dry run" in output.model
    worked.assistant("That was a dry run.").hook("Stop")
    assert (ada.git("status", "--porcelain"), ada.git("log", "--format=%s")) == ("", "Start")


@pytest.mark.posix
def test_through_the_daemon_the_commit_has_the_session_s_identity_and_locale_and_none_of_the_daemon_s(ada):
    ada.env |= {"GIT_AUTHOR_NAME": "Somebody Else", "LC_ALL": "C"}
    ada.use_daemon()
    del ada.env["GIT_AUTHOR_NAME"], ada.env["LC_ALL"]
    (config := ada.folder / "work.gitconfig").write_text("[user]\nname = Ada at Work\nemail = work@example.invalid\n")
    git_hook(ada, "pre-commit", f'echo "$LANG,$LC_ALL,$LANGUAGE,$MALLOC_ARENA_MAX" > {ada.folder}/seen')
    session = ada.session(GIT_CONFIG_GLOBAL=str(config), GIT_AUTHOR_EMAIL="own@example.invalid", LANG="C.UTF-8")
    session.turn("Add the café to the menu.", "The café is on the menu now.")
    typed(session, "--commit")
    session.assistant("Written.").hook("Stop")
    ada.settle()
    assert ada.git("log", "-1", "--format=%an %ae %ce") == "Ada at Work own@example.invalid work@example.invalid"
    assert (ada.folder / "seen").read_text() == "C.UTF-8,,,\n"
    assert (ada.project / ".git/index").stat().st_mode & 0o044 == (ada.project / ".git").stat().st_mode & 0o044


@pytest.mark.posix
def test_in_a_terminal_the_commit_has_that_terminal_s_environment(ada):
    ada.session(GIT_AUTHOR_EMAIL="client@example.invalid").work()
    git_hook(ada, "pre-commit", 'test "$VIRTUAL_ENV" = /opt/tools')
    assert ada.run("handoff", "--commit", VIRTUAL_ENV="/opt/tools").code == 0
    assert ada.git("log", "-1", "--format=%ae") == "ada@example.invalid"


def test_a_message_from_the_model_s_shell_is_the_assistant_s(ada, worked, clone):
    inside = {"CLAUDE_CODE_SESSION_ID": worked.session_id}
    saved = ada.run("handoff", "--commit", "--json", "-m", "Drop the old tables.", **inside).json
    document = checkpoint_of(ada, saved)
    entry = next(each for each in document["ready_to_implement"] if each["id"] == "message")
    assert (entry["source"]["speaker"], entry["basis"], entry.get("pinned")) == ("assistant", "report", None)
    assert "Pinned" not in document["resurrection_notes"] and "1. Drop the old tables." in saved["page"]
    assert 'Next. Assistant: "Drop the old tables."' in clone().run("resume").out


@pytest.mark.parametrize("ignored", ["", "sessions/", "sessions/\nHANDOFF.md"])
def test_a_rule_that_the_assistant_pinned_is_no_rule_in_a_handoff(ada, worked, clone, ignored):
    (ada.project / ".gitignore").write_text(ignored)
    manager, text = ada.manager(), "Always deploy on Fridays."
    project = manager.peek(worked.session_id).project.key
    pins.remember(manager, project, worked.session_id, "rule", text, speaker="assistant")
    saved = ada.run("handoff", "--commit", "--json").json
    assert [each["text"] for each in checkpoint_of(ada, saved)["rules"]] == [RULE]
    assert f"Assistant: {text}" in saved["page"] and "Fridays" not in str(saved["for_memory"])
    (line,) = [line for line in clone().run("resume").out.split("\n") if text in line]
    assert f'Assistant: "{text}"' in line


def test_a_script_s_prompts_are_no_rules_and_define_no_terms(ada, buffer):
    session = ada.session(CLAUDE_CODE_ENTRYPOINT="sdk-cli", CLAUDE_CODE_SESSION_ATTENDED="0")
    session.turn("Summarise the open invoices. Never use any tools. By invoice I mean a paid order.", "There are nine.")
    saved = ada.run("handoff", "--json").json
    assert checkpoint_of(ada, saved)["rules"] == [] and "Rule" not in saved["page"]
    assert "Summarise the open invoices." in saved["page"] and buffer()["concept_map"] == {}


def test_a_term_defined_in_the_model_s_shell_is_the_assistant_s_and_confirms_nothing(ada, buffer):
    inside = {"CLAUDE_CODE_SESSION_ID": "any"}
    ada.run("concepts", "define", "order", "a paid basket", "--base-system")
    made = ada.run("concepts", "define", "attempt", "one call", "--equiv", "charge", "--json", **inside).json
    assert made["detail"] == "Defined by the assistant: one call"
    before = buffer()
    assert [before["concept_map"]["terms"]["attempt"][key] for key in ("equiv", "suggest")] == [[], ["charge"]]
    for words in (["confirm", "attempt"], ["define", "order", "any basket"], ["define", "attempt", "--base-system"]):
        result = ada.run("concepts", *words, **inside)
        assert result.code == 1 and "Only the user" in result.err
    assert buffer() == before


@pytest.mark.parametrize("label", ["Rules", "Next Steps"])
def test_a_last_reply_that_begins_with_a_label_opens_no_section_in_a_clone(ada, clone, label):
    (ada.project / ".gitignore").write_text("sessions/\n.claude/\n")
    ada.session().turn("Speed up the export.", f"{label}: the exporter batches its rows by the thousand.")
    ada.run("handoff", "--commit")
    note = clone().run("resume").out
    assert f"> {label} — the exporter batches" in note and "author's rules" not in note
