"""A task's state reaches only the session that continues it."""

import pytest

from tests.user import DEAD_END, PROJECT_RULE, RULE

EXPORT = "Add a CSV export of the invoices, with one row for each invoice line."
STATE = "The CSV writer streams its rows. Next I'll add the byte order mark for Excel."
LIMITING = "Add rate limiting to the login endpoint, with a token bucket in Redis."


def export(user, **where):
    session = user.session(**where)
    session.turn(f"{EXPORT} {RULE} {PROJECT_RULE}", DEAD_END)
    session.edit("export.py")
    session.turn("stream the rows", STATE)
    return session


def limiting(session):
    output = session.ask(LIMITING)
    session.edit("limits.py")
    session.assistant("The bucket refills once a second. Next I'll answer with Retry-After.")
    session.hook("Stop")
    return output


@pytest.mark.parametrize("prompt", ["go on", "morning", "where were we", "now give the CSV export a header row"])
def test_a_start_gets_the_rules_and_a_prompt_that_continues_gets_the_rest(user, prompt):
    session = export(user).clear()
    assert [words in session.started.model for words in (PROJECT_RULE, RULE, "PgBouncer", "byte order")] == [
        True,
        False,
        False,
        False,
    ]
    first = session.ask(prompt)
    assert [words in first.model for words in (PROJECT_RULE, RULE, "PgBouncer", "byte order")] == [
        False,
        True,
        True,
        True,
    ]
    assert "picked up" in first.user and session.ask("thanks, go on").model == ""


def test_another_task_carries_nothing_of_the_old_one_into_its_checkpoint_or_handoff(user):
    earlier = export(user)
    earlier.ask("/phoenix checkpoint the Excel people are waiting")
    session = earlier.clear()
    first = limiting(session)
    assert first.model == "" and f"/phoenix resume {earlier.session_id[:8]}" in first.user
    session.ask("/handoff")
    files = [
        session.file,
        user.project / "HANDOFF.md",
        *user.project.glob("sessions/*"),
        *user.project.glob(".claude/*/*.json"),
    ]
    text = "".join(path.read_text() for path in files) + session.compaction().model
    assert [words for words in ("CSV", "Excel", "PgBouncer", "ledger_v1", "export.py") if words in text] == []
    assert PROJECT_RULE in session.file.read_text() and "Retry-After" in text


def test_a_prompt_that_takes_up_older_work_gets_that_and_not_the_newest(user):
    limiting(session := export(user).clear())
    session = session.clear()
    note = session.ask("Back to the CSV export of the invoices: add a header row.").model
    assert ("byte order" in note, "Retry-After" in note + session.compaction().model) == (True, False)


def test_a_later_prompt_can_still_ask_for_the_earlier_work(user):
    limiting(session := export(user).clear())
    assert session.ask("go on").model == ""
    assert "byte order" in session.ask("ok, back to the CSV export of the invoices, where were we?").model
    note = session.compaction().model
    assert ("PgBouncer" in note, "token bucket" in note) == (True, True)


def test_fresh_as_the_first_prompt_keeps_the_earlier_work_from_the_model(user):
    session = export(user).clear()
    told = session.started.model + session.ask("/phoenix fresh").model + session.ask("go on").model
    assert [words for words in (RULE, "PgBouncer", "byte order", "earlier note") if words in told] == []


def test_the_note_comes_with_the_first_step_if_no_hook_saw_the_prompt(user):
    session = export(user).clear()
    session.user("Implement it.")
    session.edit("export.py")
    assert ["byte order" in session.hook("PostToolBatch").model for _ in range(2)] == [True, False]


def test_a_handoff_straight_after_clear_has_the_earlier_work(user):
    export(user).clear().ask("/handoff")
    assert "advisory lock" in (user.project / "HANDOFF.md").read_text()


def test_a_worktree_that_is_reused_on_a_fresh_branch_is_handed_no_old_task(user):
    user.git("worktree", "add", "-qb", "export", tree := user.folder / "tree")
    export(user, folder=tree).end()
    user.git("checkout", "-qb", "limits", "main", folder=tree)
    note = user.session(folder=tree).continued.model
    assert [words in note for words in (PROJECT_RULE, RULE, "byte order")] == [True, False, False]
    assert "byte order" in user.session(folder=tree).ask("Finish the CSV export of the invoices.").model


def test_a_passing_question_between_two_clears_does_not_hide_the_work(user):
    session = export(user).clear()
    assert session.ask("Write a haiku about Kubernetes").model == ""
    assert "byte order" in session.clear().continued.model


def test_a_branch_s_changed_files_stay_with_that_branch(user):
    user.git("checkout", "-qb", "export")
    session = export(user)
    user.commit("export.py", "rows = []\n")
    session.end()
    user.git("checkout", "-q", "main")
    for _ in range(2):
        session = user.session()
        assert "PgBouncer" in session.continued.model
        session.turn("go on", "I have read the notes on the CSV export of the invoices.")
        session.bash("ls")
        assert "export.py" not in session.continued.model + session.end().file.read_text()
    user.git("checkout", "-q", "export")
    assert "Changed: export.py" in user.session().continued.model


@pytest.mark.parametrize(("command", "is_listed"), [("git switch old", False), ("git switch -c old", True)])
def test_within_a_session_files_follow_only_a_new_branch(user, command, is_listed):
    session = export(user)
    user.commit("export.py", "rows = []\n")
    user.git("checkout", "-qb", "old")
    session.bash(command)
    session.branch = "old"
    session.turn("go on")
    assert ("export.py" in session.end().file.read_text()) == is_listed


def test_the_note_comes_again_after_the_first_prompt_is_rewound(user):
    session = export(user).clear()
    before = session.assistant("Ready.").parent
    assert "byte order" in session.ask("go on").model
    session.assistant("Going on.").hook("Stop")
    session.parent = before
    session.ask("go on, but carefully")
    assert ["byte order" in session.edit("export.py").hook("PostToolBatch").model for _ in range(2)] == [True, False]


def test_private_words_stay_private_in_the_continuation(user):
    first = export(user)
    first.turn("The host is <private>walrus77</private>.")
    session = first.clear()
    session.turn("go on", "The export now goes to walrus77, because the old host is full.")
    kept = session.end().file.read_text()
    assert "walrus77" not in kept
    assert "goes to [private], because the old host is full" in kept
