"""The monitor's signs in `status`, and its reminders to the model."""

import pytest
from hypothesis import given
from hypothesis import strategies as st

from phoenix.health import signs
from phoenix.health.records import Signs
from phoenix.model import Compacted, Prompt, Reply, Step

ERROR = "npm ERR! error: missing script build, after {}ms"


def shown(user):
    (session,) = user.run("status", "--json").json
    return {sign["kind"]: sign["text"] for sign in session["signs"]}


def fail(session, n=1, output=ERROR):
    return session.bash("npm run build", output.format(n), error=True).hook("PostToolBatch").model


def test_a_loop_gets_one_reminder_with_the_rule_and_ends_with_a_success(user):
    session = user.session()
    session.turn("Ship the page. Always use pnpm, never npm. Never touch the ledger_v1 table.")
    said = [fail(session, n) for n in range(6)]
    assert [bool(each) for each in said] == [False, False, True, False, False, False]
    assert "`npm run build` has failed 3 times" in said[2] and "missing script" in said[2]
    assert "Always use pnpm" in said[2] and "ledger_v1" not in said[2]
    assert "failed 6 times" in shown(user)["loop"] and "loop: `npm run build`" in user.run("status").out
    session.bash("npm run build", "built")
    assert shown(user) == {}


def test_edits_buy_one_more_try_and_progress_is_no_loop(user):
    session = user.session()
    for n in range(5):
        session.edit("a.py").bash("pytest | tail", f"{5 - n} failed, {n} passed")
        session.bash("sleep 30; gh run view", "pending", error=True)
        assert session.hook("PostToolBatch").text == ""
    said = [fail(session.edit("a.py")) for _ in range(4)]
    assert [bool(each) for each in said] == [False, False, False, True] and "edits have not changed it" in said[3]


def test_with_reminders_off_the_signs_still_show(user):
    user.configure("reminders: false")
    session = user.session()
    assert not any(fail(session) for _ in range(4)) and "loop" in shown(user)


def test_a_loop_in_a_backlog_is_no_news(user):
    session = user.session()
    for _ in range(3):
        session.bash("npm run build", ERROR, error=True)
    session.assistant("x " * 300_000).assistant("Done.")
    assert not any(session.hook("PostToolBatch").text for _ in range(3)) and "loop" in shown(user)


def test_reads_heavy_output_and_boot_files_show_only_in_status_until_a_compaction(user):
    session = user.session()
    for n in range(3):
        session.tool("Read", {"file_path": f"{user.project}/same.py"}, "one")
        session.tool("Read", {"file_path": f"{user.project}/changing.py"}, f"version {n}")
        session.tool("Read", {"file_path": f"{user.project}/paged.py", "offset": n}, "one")
    session.bash("cat big.log", "line\n" * 6000).edit("CLAUDE.md").edit("docs/NOT_CLAUDE.md")
    assert session.hook("PostToolBatch").text == ""
    assert shown(user) == {
        "reread": "re-read: same.py was read 3 times and has not changed",
        "heavy_output": "heavy tool output: 30,000 characters in 1 of the results, most from `cat big.log`",
        "boot_edit": "boot file: CLAUDE.md was edited mid-session, which can cost the prompt cache",
    }
    session.compaction()
    assert shown(user) == {}
    session.bash("cat CLAUDE.md > /tmp/copy").bash("echo more >> AGENTS.md")
    assert "AGENTS.md" in shown(user)["boot_edit"]


@pytest.mark.parametrize(
    ("first", "second", "repeated"),
    [
        ("Don't add comments to the code.", "Stop adding comments!", True),
        ("No, use pnpm, not npm.", "Use pnpm instead of npm.", True),
        ("Never mock the database in tests.", "I told you, no mocks.", True),
        ("Fix the footer.", "I already said don't use semicolons.", True),
        ("No, the dates should be in UTC.", "No, dates should be UTC!", True),
        ("不要修改数据库结构。", "我说过不要修改数据库结构。", True),
        ("Use pnpm, not npm.", "No, use npm, not pnpm.", False),
        ("Don't touch the database.", "Don't touch the stylesheet.", False),
        ("Run the tests.", "Run the tests.", False),
        ("Never push to main.", "Scratch that, you can now push to main.", False),
        ("Never push to main.", "The guide says:\n```\nNever push to main.\n```", False),
    ],
)
def test_a_repeated_correction_gets_one_reminder(user, first, second, repeated):
    session = user.session()
    session.turn("Build the invoice page.")
    session.turn(first)
    said = [session.ask(second).model, *(session.bash("ls").hook("PostToolBatch").model for _ in range(2))]
    assert sum("more than once" in each for each in said) == repeated == ("correction" in shown(user))


def test_the_reminder_quotes_a_rule_from_an_earlier_session_and_can_come_with_the_prompt(user):
    user.run("remember", "rule", "Never mock the database in tests.")
    session = user.session()
    assert "Never mock the database" in session.ask("I told you, no mocks.").model
    assert session.bash("ls").hook("PostToolBatch").text == ""


def test_a_prompt_sent_twice_is_no_repetition_and_a_forgotten_one_is_not_shown(user):
    session = user.session()
    session.turn("Build the invoice page.")
    session.user("Never mock the database.").user("Never mock the database.").assistant("Fine.")
    assert shown(user) == {}
    session.turn("Never mock the database.")
    assert "correction" in shown(user)
    user.run("forget", "Never mock the database")
    assert shown(user) == {}


def event(line, kind, n):
    return [
        Step(line, 0, "", "Bash", "shell", "failed", command=f"make t{n}", output="no rule"),
        Step(line, 0, "", "Read", "read", "ok", path=f"f{n}", after="same", size=30_000),
        Step(line, 0, "", "Edit", "edit", "ok", path=f"d{n}/CLAUDE.md"),
        Prompt(line, 0, "", f"Never use thing{n} or other{n}."),
        Reply(line, 0, "", "Fine."),
        Compacted(line, 0, "", "auto", 0),
    ][kind]


@given(st.lists(st.tuples(st.integers(0, 5), st.integers(0, 1)), max_size=40), st.integers(1, 7))
def test_batches_and_storing_make_no_difference(kinds, size):
    events, whole, parts = [event(line, *each) for line, each in enumerate(kinds, 1)], Signs(), Signs()
    signs.advance(whole, events)
    for start in range(0, len(events), size):
        signs.advance(parts, events[start : start + size])
        parts = Signs.model_validate_json(parts.model_dump_json())
    assert parts == whole


def test_the_state_is_bounded():
    state = Signs()
    signs.advance(state, (event(n, n % 5, n) for n in range(10_000)))
    assert len(state.model_dump_json()) < 20_000
