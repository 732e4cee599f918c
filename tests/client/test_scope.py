"""What reaches which session, in the real client."""

from tests.client import rig
from tests.user import DEAD_END, PROJECT_RULE

EXPORT = f"Add a CSV export of the invoices. {PROJECT_RULE}"
ERRAND = "List the migration files."


def test_a_rule_typed_once_reaches_a_parallel_session_a_worktree_a_subagent_and_the_tenth_later_session(user):
    rig.install(user)
    parallel = user.session()
    parallel.turn("Rename the avatar uploader.")
    agent = {"description": "List", "prompt": ERRAND, "subagent_type": "Explore", "run_in_background": False}
    first = rig.run(
        user,
        [EXPORT],
        [{"tools": [{"name": "Agent", "input": agent}]}],
        args=["--permission-mode", "default"],
        **rig.ATTENDED,
    )
    assert [(PROJECT_RULE in request) for request in first.main if EXPORT not in request] == [True]
    assert PROJECT_RULE in parallel.ask("and its tests").model
    user.git("worktree", "add", "-q", tree := user.folder / "tree")
    assert PROJECT_RULE in rig.run(user, ["Hello."], folder=tree, **rig.ATTENDED).main[0]
    for number in range(9):
        session = user.session()
        session.turn(f"Add the widget{number} screen to the settings page of the mobile app.")
        session.end()
    assert PROJECT_RULE in rig.run(user, ["Apply the pending migrations."], **rig.ATTENDED).main[0]


def test_after_clear_another_task_gets_only_the_rules_and_a_continuation_the_rest(user):
    rig.install(user)
    other = "Add rate limiting to the login endpoint, with a token bucket in Redis."
    turns = [EXPORT, "/clear", other, "/clear", "Back to the CSV export of the invoices."]
    _, unrelated, continued = rig.run(user, turns, [{"text": DEAD_END}], **rig.ATTENDED).main
    assert (PROJECT_RULE in unrelated, "PgBouncer" in unrelated) == (True, False)
    assert (continued.count(PROJECT_RULE), "PgBouncer" in continued) == (1, True)
