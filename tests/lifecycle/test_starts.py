"""What each kind of start is handed."""

import time
from unittest import mock

import pytest

from phoenix.text import units
from tests.user import RULE

OTHER = "Do not rename the invoice templates."
FULL = {"PHOENIX_ON_STARTUP": "full", "PHOENIX_ON_CLEAR": "full"}
HEADLESS = {"CLAUDE_CODE_SESSION_ATTENDED": "0"}


def other_work(session):
    session.turn(f"Translate the reminder emails into Welsh. {OTHER}")
    return session


def test_the_first_start_says_nothing(user):
    assert user.session().started.text == ""


def test_a_new_session_gets_the_last_one_s_note_and_the_user_one_line(user):
    user.session().work().end()
    started = user.session(**FULL).started
    assert RULE in started.model
    assert "PgBouncer" in started.model
    assert "1 rule, 1 dead end" in started.user
    assert "\n" not in started.user


def test_notes_fit_the_client_s_cap_and_say_what_was_left_out(user):
    session = user.session(**FULL)
    for n in range(150):
        session.user(
            f"Do not use 🦊🦊🦊 widget{n} in the module{n * 7} screen, since customer{n * 3} 日本語 complained."
        )
        session.assistant("Noted.")
    notes = session.compaction().model, session.clear().end().started.model, user.session(**FULL).started.model
    assert [4000 < units(note) <= cap for note, cap in zip(notes, (9500, 9500, 5000), strict=True)] == [True] * 3
    assert all("phoenix show" in note for note in notes)


def test_two_sessions_in_one_folder_each_get_their_own(user):
    first, second = user.session().work(), other_work(user.session())
    for session, own, foreign in ((first, RULE, OTHER), (second, OTHER, RULE)):
        note = session.compaction().model
        assert (own in note, foreign in note) == (True, False)
    second.end("clear")
    notes = first.clear().continued.model, user.session("clear", client=second.client).continued.model
    assert [(RULE in note, OTHER in note) for note in notes] == [(True, False), (False, True)]


def test_a_running_session_is_only_named(user):
    running = user.session().work()
    note = user.session().continued.model
    assert (running.session_id[:8] in note, "still running" in note, RULE in note) == (True, True, False)


def test_a_chain_of_clears_loses_nothing_and_each_has_its_own_goal(user):
    session = other_work(user.session(**FULL).work().clear())
    for _ in range(5):
        session = session.clear()
    assert RULE in session.continued.model
    assert OTHER in session.continued.model
    session.turn("Add an export of the refunds as CSV.")
    assert session.end().checkpoint["goal"]["text"] == "Add an export of the refunds as CSV."


def test_a_subagent_s_events_leave_the_parent_s_state_alone(user):
    session = user.session().work()
    writes = session.triggers
    for event in ("PreCompact", "PostCompact", "PostToolBatch", "SubagentStop"):
        assert session.hook(event, source="compact", agent_id="a7", agent_type="Explore").text == ""
    assert session.triggers == writes


def test_restoring_works_when_precompact_never_ran(user):
    session = user.session()
    session.user(f"Stop the duplicate charges. {RULE}").assistant("On it.")
    note = session.hook("SessionStart", source="compact").model
    assert ("after compaction 1" in note, RULE in note) == (True, True)


def test_twenty_compactions_that_repeat_the_note_change_no_item(user):
    session = user.session().work()
    note = session.compaction().model
    before = session.end().checkpoint
    for _ in range(20):
        note = session.compaction(note).model
    after = session.end().checkpoint
    keys = ("goal", "rules", "paths_not_taken", "decisions", "key_insights", "open_threads", "user_words")
    assert [after[key] for key in keys] == [before[key] for key in keys]
    assert ("after compaction 21" in note, after["cycle"]) == (True, 22)


def test_twenty_resumes_stack_no_notes(user):
    session = user.session().work().end()
    user.commit("billing.py", "x = 1\n", "Cap the retries")
    user.git("checkout", "-qb", "other")
    notes = []
    for _ in range(20):
        notes.append(session.hook("SessionStart", source="resume").model)
        session.end()
    assert ("other" in notes[0], RULE in notes[0], set(notes[1:])) == (True, False, {""})


def test_a_fork_keeps_what_its_original_inherited(user):
    original = other_work(user.session(**FULL).work().clear()).end("resume")
    fork = original.fork()
    assert fork.started.text == ""
    assert {RULE, OTHER} == {rule["text"] for rule in fork.end().checkpoint["rules"]}


def test_a_fork_that_starts_at_a_summary_keeps_what_was_said_before_it(user):
    original = user.session().work()
    original.compaction()
    fork = other_work(original).end().fork(from_summary=True)
    assert sorted(rule["text"] for rule in fork.end().checkpoint["rules"]) == sorted([RULE, OTHER])


def test_the_note_is_checked_against_the_repository(user):
    user.commit("billing/charge.py", "a\n")
    user.commit("billing/old.py", "a\n")
    session = user.session().work()
    session.edit("billing/charge.py").edit("billing/old.py").bash("pytest", "3 passed in 0.1s").end()
    user.git("rm", "-q", "billing/old.py")
    user.commit("billing/charge.py", "changed\n", "Rework the charge")
    user.git("checkout", "-qb", "hotfix")
    note = user.session().continued.model
    assert all(fact in note for fact in ("hotfix", "Rework the charge", "billing/old.py", "stale"))


def test_this_branch_s_session_is_preferred(user):
    user.session().work().end()
    user.git("checkout", "-qb", "welsh")
    session = user.session()
    session.ask("/phoenix fresh")
    other_work(session).end()
    user.git("checkout", "-q", "main")
    note = user.session().continued.model
    assert (RULE in note, OTHER in note, "branch welsh" in note) == (True, False, True)


def test_in_a_large_repository_each_folder_gets_its_own_last_session(user):
    for name in ("billing", "mail", "new"):
        (user.project / name).mkdir()
    first, second = (user.session(folder=user.project / name) for name in ("billing", "mail"))
    first.work().end()
    other_work(second).end()
    notes = [user.session(folder=user.project / name).continued.model for name in ("billing", "new")]
    assert [(RULE in note, OTHER in note) for note in notes] == [(True, False), (False, True)]


def test_neither_a_headless_run_nor_an_idle_session_displaces_an_attended_one(user):
    attended = user.session().work().end()
    headless = user.session(**HEADLESS, **FULL)
    other_work(headless).end()
    idle = user.session()
    idle.turn("hi")
    idle.end()
    note = user.session(**FULL).started.model
    assert (RULE in headless.started.model, attended.session_id[:8] in note.splitlines()[0], OTHER in note) == (
        True,
        True,
        False,
    )
    assert user.session(**HEADLESS, PHOENIX_HEADLESS_NOTES="false").started.text == ""


@pytest.mark.no_daemon
def test_after_two_weeks_only_pins_and_a_pointer_come(user):
    old = user.session().work().end()
    user.run("remember", "rule", OTHER)
    with mock.patch("time.time", return_value=time.time() + 15 * 86400):
        note = user.session().continued.model
    assert (OTHER in note, f"phoenix resume {old.session_id[:8]}" in note, RULE in note) == (True, True, False)


@pytest.mark.parametrize(
    ("amount", "expected"), [("full", (True, True)), ("pointer", (False, True)), ("off", (False, False))]
)
def test_each_source_can_be_turned_down(user, amount, expected):
    user.configure("".join(f"on_{source}: {amount}\n" for source in ("startup", "clear", "compact", "resume")))
    session = user.session().work()
    notes = [session.compaction().model, session.end().hook("SessionStart", source="resume").model]
    notes += [session.clear().end().started.model, user.session().started.model]
    assert [(RULE in note, bool(note)) for note in notes] == [expected] * 4


def test_a_repository_of_dotfiles_does_not_join_the_folders_in_a_home(user):
    (user.project / ".claude.json").write_text("{}")
    for name in "ab":
        (user.project / name).mkdir()
    user.session(folder=user.project / "a").work().end()
    assert user.session(folder=user.project / "b").started.text == ""


def test_a_session_that_enters_a_worktree_records_that_one_s_branch(user):
    session = user.session().work()
    user.git("worktree", "add", "-qb", "side", tree := user.project / ".claude/worktrees/side")
    session.folder = str(tree)
    assert session.end().checkpoint["work"]["branch"] == "side"


@pytest.mark.posix
def test_worktrees_share_pins_but_not_sessions_and_namesakes_share_nothing(user):
    user.git("worktree", "add", "-q", tree := user.folder / "tree")
    in_tree = user.session(folder=tree).work().end()
    user.run("remember", "rule", OTHER, folder=tree)
    note = user.session().continued.model
    assert (OTHER in note, RULE in note) == (True, False)
    assert user.session(folder=user.repository("elsewhere/shop")).started.text == ""
    (link := user.folder / "link").symlink_to(tree)
    assert RULE in user.session(folder=link).continued.model
    user.git("worktree", "remove", tree)
    assert RULE in user.run("resume", in_tree.session_id[:8]).out


def test_a_short_session_that_lifts_a_rule_is_not_passed_over(user):
    user.session().work().end()
    session = user.session()
    session.turn("You can touch the ledger_v1 table now.")
    session.end()
    assert RULE not in user.session().continued.model


def test_rows_written_after_the_end_still_reach_the_next_session(user):
    user.session().work().end().user(OTHER).assistant("Understood.")
    assert OTHER in user.session().continued.model
