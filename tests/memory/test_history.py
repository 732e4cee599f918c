"""The timeline, and opening what it and recall print."""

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
