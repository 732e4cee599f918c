"""The timeline, and opening what it and recall print."""

import shutil
import subprocess
import sys

import pytest

from tests.memory.past import old, recalled
from tests.user import DEAD_END, RULE

PULL = "https://example.invalid/acme/shop/pull/7"


@pytest.fixture
def past(user):
    """Two imported sessions, the later one first."""
    rounding = old(user, 2).user("@src/ the totals are off by a cent")
    rounding.edit("src/invoice.py")
    rounding.bash(
        "git commit -am 'Round each line' && git push", "[main 9be41d0] Round each line\nrejected", error=True
    )
    rounding.bash("gh pr create --fill", PULL)
    rounding.assistant("Done!\n\n## Summary\nEach line is now rounded before the sum is taken.")
    charges = old(user, 9).user(f"Stop the duplicate charges. {RULE}").assistant(DEAD_END)
    charges.user("try a unique index instead").edit("src/charge.py")
    user.run("import")
    return rounding, charges


def listed(user, *options):
    return user.run("list", "--json", *options).json


def test_a_session_is_listed_with_its_outcome_commits_and_pull_request(user, past):
    latest, earlier = listed(user)
    assert latest["outcome"] == "Each line is now rounded before the sum is taken."
    assert [(each["sha"], each["subject"]) for each in latest["commits"]] == [("9be41d0", "Round each line")]
    assert (latest["pull_requests"], latest["files"], latest["host"]) == ([PULL], ["src/invoice.py"], "Claude Code")
    shown = user.run("list").out.split("\n\n")
    assert [("9be41d0" in each, "not finished" in each) for each in shown] == [(True, False), (False, True)]
    assert earlier["title"] == "Stop the duplicate charges."


def test_a_name_that_the_user_gave_outlasts_the_client_s_own(user):
    session = user.session()
    session.turn("@src/")
    session.raw({"type": "ai-title", "aiTitle": "Look at the sources"})
    assert listed(user)[0]["title"] == "Look at the sources"
    session.raw({"type": "custom-title", "customTitle": "invoice-rounding"})
    session.raw({"type": "ai-title", "aiTitle": "Look at the sources"})
    assert listed(user)[0]["title"] == "invoice-rounding"
    assert "invoice-rounding" in user.run("list").out


def test_a_title_that_may_retell_private_words_is_not_kept(user):
    session = user.session()
    session.turn("Draft the memo on <private>the layoffs</private> for the board.")
    session.raw({"type": "ai-title", "aiTitle": "Memo on redundancies"})
    assert "redundancies" not in user.run("list").out


@pytest.mark.parametrize(
    ("command", "output", "commits"),
    [
        (
            "git commit -qm 'Round each line' && git log --oneline -2",
            "1111111 Round each line\n2222222 Start it all",
            "01",
        ),
        ("git commit --amend -m Better", "[main 1111111] Better", "1"),
        ("git commit -m 'Round each line'; git log --oneline -1", "nothing to commit\n2222222 Start it all", "0"),
        ("cat ci.log", "[main 3333333] Somebody else's", "0"),
    ],
)
def test_only_a_commit_that_git_says_it_made_is_listed(user, command, output, commits):
    session = user.session().work()
    session.bash("git commit -m First", "[main (root-commit) 0000000] First").bash(command, output)
    assert "".join(each["sha"][0] for each in listed(user)[0]["commits"]) == commits


@pytest.mark.parametrize(
    ("options", "places"),
    [
        (("--since", "3d"), [0]),
        (("--since", "yesterday"), []),
        (("--file", "charge.py"), [1]),
        (("--file", "./src/invoice.py"), [0]),
        (("--file", "src/"), [0, 1]),
        (("--file", "voice.py"), []),
        (("--limit", "1"), [0]),
    ],
)
def test_sessions_are_chosen_by_time_and_by_file(user, past, options, places):
    assert [each["session_id"] for each in listed(user, *options)] == [past[n].session_id for n in places]


def test_a_forgotten_sentence_is_in_no_listing_and_no_dialogue(user, past):
    user.run("forget", recalled(user, "rounded before the sum")[0]["id"])
    assert "rounded" not in user.run("list").out + user.run("expand", past[0].session_id[:8]).out


def test_a_session_is_not_titled_by_the_excluded_work_that_it_continued(user):
    (client := user.project / "client").mkdir()
    user.session(folder=client).work().end()
    heir = user.session()
    heir.turn("go on", "It goes on as it was planned.")
    heir.end()
    assert "Continued" in user.run("list").out
    user.configure(f"exclude: [{client}]")
    assert "duplicate charges" not in user.run("list").out


def test_every_reference_opens_after_the_transcript_is_gone(user, past):
    name = past[1].session_id
    hit = recalled(user, "unique index")[0]["id"]
    item = user.run("show", name, "--json").json["paths_not_taken"][0]["id"]
    past[1].path.unlink()
    for reference in (hit, item, name[:8], f"{name[:8]}:2", f"{name}:L2", f"L2@{name[:4]}", f"`{item.upper()}`,"):
        shown = user.run("expand", reference).out
        assert shown.index(RULE) < shown.index("L2 assistant") < shown.index("L3 user"), reference
    assert "unique index" in user.run("show", "--item", hit).out


def test_a_pin_opens_as_itself(user):
    name = user.run("remember", "rule", "Amounts are integer cents.", "--json").json["id"]
    assert "Amounts are integer cents." in user.run("expand", name).out


@pytest.mark.parametrize(("reference", "cause"), [("zzzzzz", "Nothing in this project"), ("{}:900", "has only")])
def test_a_reference_to_nothing_names_the_cause(user, past, reference, cause):
    result = user.run("expand", reference.format(past[0].session_id[:8]))
    assert (result.code, cause in result.err) == (1, True)


def test_another_project_opens_for_the_user_but_not_for_the_model(user, past):
    blog = user.repository("blog")
    own = user.session(folder=blog)
    reference = f"{past[1].session_id[:8]}:1"
    assert RULE in user.run("expand", reference, folder=blog).out
    assert user.run("expand", reference, folder=blog, CLAUDE_CODE_SESSION_ID=own.session_id).code == 1


@pytest.mark.parametrize(
    ("typed", "answer"),
    [
        ("recall advisory lock", "PgBouncer"),
        ("list", "Round each line"),
        ("list 3d", "Round each line"),
        ("expand {}:2", "PgBouncer"),
        ("status", "not saved yet"),
        ("rules", "no standing rule"),
        ("recal", "Usage"),
    ],
)
def test_what_is_only_for_the_user_is_answered_in_the_model_s_place(user, past, typed, answer):
    output = user.session().ask(f"/phoenix {typed.format(past[1].session_id[:8])}")
    assert (answer in output.answer, "\x1b" in output.answer, output.model) == (True, False, "")


@pytest.mark.parametrize(("action", "left"), [("done", [False]), ("forget", [])])
def test_a_hit_from_an_earlier_session_is_ended_in_the_client_unseen_by_the_model(user, action, left):
    old(user).user("Rename the walrus module.").assistant("Fine.").user("Now the docs.").bash("./publish.sh wiki", "")
    user.run("import")
    hit = recalled(user, "--kind", "command")[0]["id"]
    session = user.session()
    output = session.ask(f"/phoenix {action} {hit}")
    assert ("publish.sh" in output.user, "publish.sh" in output.model, hit in output.model) == (True, False, True)
    assert [each["holds"] for each in recalled(user, "--kind", "command")] == left
    session.ask("/phoenix undo")
    assert [each["holds"] for each in recalled(user, "--kind", "command")] == [True]


def test_undo_shows_the_words_that_it_deletes(user):
    user.run("remember", "decision", "Amounts are integer cents.", "--why", "Floats drift.")
    assert "was: Amounts are integer cents. Why: Floats drift." in user.run("undo").out


def test_a_forgotten_file_is_in_no_list_of_files(user, past):
    name = past[1].session_id
    past[1].user("and the audit").edit("src/audit/layoffs.md").user("once more").edit("src/audit/layoffs.md")
    user.run("import")
    user.run("forget", recalled(user, "layoffs.md")[0]["id"])
    shown = "".join(user.run(*words).out for words in (["list"], ["show", name], ["expand", name], ["resume", name]))
    assert ("layoffs" in shown, "charge.py" in shown) == (False, True)


def test_an_earlier_reply_does_not_become_the_outcome_when_the_last_is_forgotten(user):
    session = old(user).user("Mend the export.").assistant("The export is still broken on large files.")
    session.user("try streaming").edit("src/export.py").assistant("Streaming has cured the export for good.")
    user.run("import")
    user.run("forget", recalled(user, "--kind", "dialogue", "cured")[0]["id"])
    assert listed(user)[0]["outcome"] == ""


def test_the_changes_to_a_folder_are_told_apart_and_counted(user):
    session = old(user)
    for n in range(7):
        session.user(f"Add the page number {n}.").edit(f"app/{'deep/' * 20}p{n}/page.tsx")
    user.run("import")
    shown = user.run("list", "--file", ".").out
    assert f"2 earlier changes, from {session.session_id[:8]}:" in shown
    assert [shown.count(f"/p{n}/page.tsx") for n in range(7)] == [0, 0, 2, 2, 2, 2, 2]


def test_a_secret_is_in_no_title_commit_or_command(user):
    token = "ghp_" + "a1B2c3D4e5" * 3 + "f6G7h8"
    session = user.session().work()
    session.bash(f"git commit -m 'Use {token}'", f"[main 9be41d0] Use {token}")
    session.raw({"type": "custom-title", "customTitle": f"Rotate {token}"})
    session.end()
    shown = user.run("list").out + user.run("recall", "--kind", "command").out
    assert ("Rotate" in shown, "9be41d0" in shown, token.encode() in user.stored_bytes()) == (True, True, False)


def test_the_command_that_we_tested_with_is_a_test_run(user):
    session = old(user).user("Mend the totals.").bash("bundle exec rspec", "3 examples")
    session.bash("ruff format tests/", "").bash("test -f a.txt && touch b.txt", "")
    user.run("import")
    found = recalled(user, "what was the command that we tested with")
    assert [each["text"].split("\n")[0] for each in found if each["kind"] == "command"] == ["Ran: bundle exec rspec"]


def test_an_approach_that_is_not_named_is_the_latest_dead_end(user, past):
    found = recalled(user, "why did we drop that approach?")
    assert [(each["kind"], "PgBouncer" in each["text"]) for each in found] == [("dead_end", True)]


def test_what_a_rewind_took_back_is_marked(user):
    session = old(user).user("Mend the totals.").assistant("They are mended.")
    before = session.parent
    session.user("Drop the table.").assistant("It is dropped.")
    session.parent = before
    session.user("Keep the table.").assistant("It stays.")
    user.run("import")
    lines = user.run("expand", f"{session.session_id}:3").out.split("\n")
    assert [line.split(": ")[1] for line in lines if "(rewound)" in line] == ['"Drop the table."', '"It is dropped."']


def test_a_quotation_that_the_page_cuts_is_closed(user):
    user.run("remember", "decision", "We keep the totals in cents " + "and never in floats " * 15)
    line = next(each for each in user.run("show").out.split("\n") if "in cents" in each)
    assert line.endswith('…"')


def test_history_is_read_where_the_store_takes_no_write(user, past):
    """As in the client's sandbox, while no other process has the store open."""
    mount = f'mount --bind {user.data} {user.data} && mount -o remount,ro,bind {user.data} && exec "$@"'
    inside = ["unshare", "-rm", "sh", "-c", mount, "sh"]
    if not shutil.which("unshare") or subprocess.run([*inside, "true"], capture_output=True).returncode:
        pytest.skip("no mount namespace here")
    user.run("remember", "rule", "Do not blame PgBouncer.")
    name, env = past[1].session_id, user.env | {"PATH": f"{user.env['PATH']}:/usr/bin:/bin"}
    for words in (["expand", name], ["recall", "advisory lock"], ["list"], ["show", name], ["resume", name], ["rules"]):
        command = [*inside, sys.executable, "-I", "-m", "phoenix", *words]
        done = subprocess.run(command, cwd=user.project, env=env, capture_output=True, text=True)
        assert ("PgBouncer" in done.stdout, done.stderr) == (True, ""), words


def test_a_forgotten_password_is_in_no_commit_s_subject(user):
    session = user.session()
    session.turn("The staging box lets you in with otter42blue.")
    session.bash("git commit -a", "[main 9be41d0] Log in with otter42blue")
    user.run("forget", "staging box")
    assert "  Commits: 9be41d0\n" in user.run("list").out
