"""Commands that were run and files that were changed."""

import sqlite3
from contextlib import closing

import pytest

from phoenix.maintenance import redacting
from phoenix.memory import activity, memories
from tests.memory.past import old, recalled, texts

DEPLOY = "gh workflow run deploy.yml -f target=staging"


def kept(user, kind):
    with user.manager().database.read() as db:
        return memories.select(db, "kind = ? ORDER BY line", kind)


def sql(user, script):
    with closing(sqlite3.connect(user.data / "phoenix.db")) as db:
        db.executescript(script)


def shipped(user, days_ago=10):
    script = old(user, days_ago).user("Round the invoice totals half up.").edit("billing/rounding.py")
    script.bash("pytest tests/billing", "4 passed").assistant("The totals now round half up.")
    script.user("Ship the rounding to staging.").bash("git commit -m 'Fix the deploy of totals'").bash(DEPLOY)
    return script.assistant("The workflow is on its way.")


def as_before_activity(user):
    """Leave the store as a release that kept no commands and files had it."""
    sql(
        user,
        """DELETE FROM memories WHERE kind IN ('command', 'file'); DROP TRIGGER progress_deleted; DROP TABLE backlog;
        DELETE FROM migrations WHERE name = 'commands and changed files'""",
    )


@pytest.mark.parametrize(
    "query", ["gh workflow run", "what was the command that we deployed with", "how did we deploy", "deploy command"]
)
def test_a_command_that_was_run_is_found_first(user, query):
    shipped(user)
    user.run("import")
    best = recalled(user, query)[0]
    assert (best["kind"], best["text"]) == (
        "command",
        f"Ran: {DEPLOY}\nOutcome: ok\nFor: Ship the rounding to staging.",
    )


def test_a_command_s_words_are_searched_even_if_questions_have_them_too(user):
    old(user).user("Prepare the release notes.").bash("make").bash("towncrier build")
    user.run("import")
    assert [each["text"].split("\n")[0] for each in recalled(user, "--kind", "command", "make")] == ["Ran: make"]


def test_a_command_is_found_by_the_request_that_it_served(user):
    old(user).user("Deploy the storefront worker.").bash("npx wrangler publish").assistant("It is live.")
    user.run("import")
    assert "npx wrangler publish" in recalled(user, "which command did we deploy with?")[0]["text"]


@pytest.mark.parametrize("query", ["rounding.py", "when and why did billing/rounding.py change?"])
def test_a_file_s_changes_come_latest_first_with_their_requests(user, query):
    shipped(user)
    old(user, 3).user("Yen amounts have no decimals.").edit("billing/rounding.py").edit("billing/old_rounding.py")
    user.run("import")
    assert [each["text"] for each in recalled(user, query)[:2]] == [
        f"Changed: {user.project.as_posix()}/billing/rounding.py\nFor: {request}"
        for request in ("Yen amounts have no decimals.", "Round the invoice totals half up.")
    ]


def test_a_file_is_kept_once_an_exchange_at_its_first_change(user):
    session = user.session()
    session.ask("Round the invoice totals half up.")
    first = session.edit("a.py").line
    recalled(user, "totals")
    session.edit("a.py").assistant("Shall I do the refunds too?").ask("yes")
    second = session.edit("a.py").line
    session.end()
    assert [(each.text, each.line, each.about) for each in kept(user, "file")] == [
        (f"{user.project.as_posix()}/a.py", first, "Round the invoice totals half up."),
        (f"{user.project.as_posix()}/a.py", second, "Round the invoice totals half up.\nyes"),
    ]


def test_what_a_shell_command_or_a_subagent_changed_is_kept_and_what_was_refused_is_not(user):
    script = old(user).user("Tidy the billing package.").bash("cd billing && sed -i s/a/b/ tax.py; echo x > /dev/null")
    script.reject("Edit", {"file_path": f"{user.project}/no.py"}).reject("Bash", {"command": "make wipe"})
    script.tool("Read", {"file_path": f"{user.project}/read.py"})
    script.subagent("a1").edit("helper.py").bash("make lint")
    script.agent("a1", "I tidied the helper.")
    user.run("import")
    assert [(each.text, each.speaker) for each in kept(user, "file")] == [
        (f"{user.project.as_posix()}/billing/tax.py", "assistant"),
        (f"{user.project.as_posix()}/helper.py", "subagent"),
    ]
    assert [each.text.split()[-1] for each in kept(user, "command")] == ["/dev/null", "lint"]


def test_a_repeated_command_keeps_its_id_and_has_its_latest_outcome(user):
    session = user.session()
    session.ask("Publish the package to the index.")
    session.bash("make publish", "error: the upload was refused by the index", error=True)
    (failed,) = recalled(user, "--kind", "command")
    assert "Outcome: failed: error: the upload was refused by the index" in failed["text"]
    line = session.bash("make publish").line
    session.bash("make docs | tail").bash("pytest", "1 failed, 2 passed", error=True).end()
    assert kept(user, "command")[0].key == failed["id"]
    assert [(each.line, each.why) for each in kept(user, "command")] == [
        (line, "ok"),
        (line + 2, "finished"),
        (line + 4, "1 failed, 2 passed"),
    ]


@pytest.mark.parametrize(
    ("command", "only_looks"),
    [
        ("cd src && ls -la | head", True),
        ("grep -rn 'a; make b' . 2>/dev/null || echo none", True),
        ("git -C x log --oneline; git branch -a", True),
        ('for f in *.py; do wc -l "$f"; done', True),
        ("cat <<'EOF'\nmake deploy\nEOF", True),
        ("cat <<'EOF'\nwords\nEOF\nmake deploy", False),
        ("ls && make deploy", False),
        ("git branch -D old", False),
        ("find . -name '*.pyc' -delete", False),
        ("TARGET=prod lsyncd start", False),
    ],
)
def test_looking_is_told_from_doing(command, only_looks):
    assert activity.only_looks(command) == only_looks


@pytest.mark.parametrize("command", [("recall", "anything"), ("import",)])
def test_a_session_indexed_earlier_gains_them_if_its_transcript_is_there_and_loses_nothing(user, command):
    there, gone = shipped(user), shipped(user, 20)
    user.run("import")
    commands = [each for each in kept(user, "command") if each.session == there.session_id]
    as_before_activity(user)
    before = [kept(user, kind) for kind in ("dialogue", "episode", "goal")]
    copy = gone.path.rename(user.folder / gone.path.name)
    user.run(*command)
    assert [(each.key, each.line) for each in kept(user, "command")] == [(each.key, each.line) for each in commands]
    assert [kept(user, kind) for kind in ("dialogue", "episode", "goal")] == before
    user.run("import", copy)
    assert {each.session for each in kept(user, "file")} == {there.session_id, gone.session_id}


def test_what_was_done_while_off_is_not_kept_even_when_the_session_is_read_again(user):
    session = user.session().work()
    session.ask("/phoenix off")
    session.bash("make bluebird").edit("bluebird.py").ask("/phoenix on")
    session.turn("Build the site again.")
    session.bash("make site").end()
    as_before_activity(user)
    assert "make site" in texts(user, "--kind", "command")
    assert b"bluebird" not in user.stored_bytes()


def test_secrets_and_private_words_are_in_no_command_and_no_path(user):
    script = old(user).user("Set up the account of <private>Zanzibarco</private> today.")
    script.bash("./onboard --token sk-ant-api03-" + "Zq9x" * 20 + " zanzibarco").edit("clients/zanzibarco.yml")
    script.subagent("a1").bash("./invite zanzibarco")
    script.agent("a1", "The invitation is out.")
    user.run("import")
    assert [each.text for each in kept(user, "command") + kept(user, "file")] == [
        "./onboard --token [redacted] [private]",
        "./invite [private]",
        f"{user.project.as_posix()}/clients/[private].yml",
    ]


def test_a_secret_that_later_rules_find_is_taken_out_of_a_command(user):
    shipped(user)
    user.run("import")
    with (manager := user.manager()).database.write() as db:
        (stored,) = memories.select(db, "text = ?", DEPLOY)
        stored.text += " --token sk-ant-api03-" + "Zq9x" * 20
        memories.put(db, [stored])
    (user.data / "redaction").unlink(missing_ok=True)
    redacting.redact_again(manager)
    assert "--token [redacted]" in texts(user, "gh workflow run")
    assert b"zq9xzq9x" not in user.stored_bytes().lower()


def test_a_forgotten_word_takes_its_commands_in_every_session(user):
    for days, command in ((9, "./login swordfish"), (5, "./login swordfish --again")):
        old(user, days).user("Sign in to the printer.").bash(command).bash("lpstat -p")
    user.run("import")
    assert user.run("forget", "swordfish").code == 0
    assert {each["text"].split("\n")[0] for each in recalled(user, "--kind", "command")} == {"Ran: lpstat -p"}


def test_a_forgotten_file_leaves_its_neighbours_and_a_forgotten_request_leaves_its_files(user):
    old(user).user("Move the walrus account to Lisbon.").edit("billing/eu/a.py").edit("billing/eu/b.py")
    user.run("import")
    assert user.run("forget", recalled(user, "a.py")[0]["id"]).code == 0
    assert user.run("forget", "walrus").code == 0
    assert texts(user, "--kind", "file") == f"Changed: {user.project.as_posix()}/billing/eu/b.py"


def test_erasing_a_session_takes_its_commands_and_files(user):
    script = shipped(user)
    user.run("import")
    as_before_activity(user)
    assert recalled(user, "deploy.yml")
    user.run("forget", "--session", script.session_id, "--yes")
    user.run("import")
    assert [word for word in (b"deploy.yml", b"rounding.py") if word in user.stored_bytes()] == []


@pytest.mark.parametrize("query", ["gh workflow run", "what was the command that we deployed with"])
def test_a_command_goes_before_later_ones_that_only_mention_its_words(user, query):
    shipped(user)
    later = old(user, 0).user("Did the deploy work?").bash("git add .github/workflows/deploy.yml && git commit -m x")
    later.user("Wait for the checks.").bash("gh run rerun 7; gh run list --workflow CI")
    user.run("import")
    assert DEPLOY in recalled(user, query)[0]["text"]
