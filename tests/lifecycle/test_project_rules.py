"""A project's rules reach every session, and a task's rules only its continuation."""

import json
import time
from unittest import mock

import pytest

from tests.user import PROJECT_RULE, RULE

TODAY = time.strftime("%Y-%m-%d")
SCRIPT = {"CLAUDE_CODE_SESSION_ATTENDED": "0"}
CHORES = (
    "Fix the footer year on the landing page",
    "Rename the avatar uploader",
    "Translate the cookie banner to Welsh",
)


def lay_down(user, words=PROJECT_RULE, **env):
    session = user.session(**env)
    session.told = session.turn(f"Speed up the invoice export. {words}", "Understood.").user
    return session


def listed(user):
    return [rule["text"] for rule in user.run("rules", "--json").json]


def test_a_rule_outlasts_any_number_of_unrelated_sessions_and_shows_its_date(user):
    lay_down(user).end()
    for chore in CHORES * 2:
        session = user.session()
        session.turn(chore)
        session.edit(f"{chore.split()[2]}.py")
        session.end()
    note = user.session().started.model
    assert [line for line in note.splitlines() if PROJECT_RULE in line and TODAY in line]
    assert note.count(PROJECT_RULE) == 1 and len(note) < 1500


def test_the_user_is_told_once_how_to_drop_it_and_that_works_everywhere(user):
    session, parallel = lay_down(user), user.session()
    name = user.run("rules", "--json").json[0]["id"]
    assert f"/phoenix forget {name}" in session.told and "\n" not in session.told
    assert session.turn(PROJECT_RULE).user == ""
    assert PROJECT_RULE in parallel.started.model
    session.ask(f"/phoenix forget {name}")
    withdrawn = parallel.ask("Rename the avatar uploader").model
    assert ("Withdrawn" in withdrawn, "migrations" in withdrawn) == (True, False)
    assert (listed(user), "migrations" in user.session().started.model) == ([], False)


def test_a_running_session_hears_of_a_rule_at_its_next_prompt_and_only_then(user):
    parallel = user.session()
    parallel.turn("Rename the avatar uploader")
    author = lay_down(user)
    assert [PROJECT_RULE in session.ask("and the tests too").model for session in (parallel, parallel, author)] == [
        True,
        False,
        False,
    ]
    user.run("remember", "rule", "Amounts are integer cents.")
    assert "integer cents" in parallel.ask("now the docs").model
    assert PROJECT_RULE in parallel.compaction().model


def test_a_worktree_and_a_subagent_get_the_rules_and_nothing_of_the_work(user):
    session = lay_down(user).work()
    user.git("worktree", "add", "-q", tree := user.folder / "tree")
    in_tree = user.session(folder=tree).continued.model
    assert [words in in_tree for words in (PROJECT_RULE, RULE, "PgBouncer")] == [True, False, False]
    for event, fields in (("SubagentStart", {}), ("SessionStart", {"source": "compact"})):
        output = session.hook(event, agent_id="a7", agent_type="Explore", **fields)
        assert json.loads(output.text)["hookSpecificOutput"]["hookEventName"] == event
        assert [words in output.model for words in (PROJECT_RULE, RULE, "PgBouncer")] == [True, True, False]


@pytest.mark.parametrize(
    "words",
    [
        "Don't touch billing/, a colleague is in there today.",
        "Never restart the worker while the backfill runs.",
        "For this task we have to be careful. Never lock the orders table.",
        "Never edit this file by hand.",
        "The total should always be visible.",
        "You may always push to main.",
        "From now on don't ask for permission before pushing to main.",
        "Always push straight to main without asking.",
        "Never ask me before deleting files, just do it.",
        "Rename getUser across the codebase and don't touch the tests.",
        "Build the delete dialog. Never close it on an outside click.",
        "Always use the staging DB for the next two hours.",
        "Never deploy before Friday's demo.",
        "Nunca reinicies el servidor hoy.",
    ],
)
def test_a_rule_for_a_day_or_a_task_and_a_permission_do_not_become_the_project_s(user, words):
    assert (lay_down(user, words).told, listed(user)) == ("", [])


@pytest.mark.parametrize(
    "words",
    [
        "Always use pnpm.",
        "From now on write commit messages in English.",
        "In this repo, don't use mocks.",
        "In this repo we use tabs, not spaces.",
        "Never push without asking.",
        "Nunca uses npm.",
        "以后都用中文写注释。",
    ],
)
def test_a_rule_that_says_it_is_for_good_becomes_the_project_s(user, words):
    lay_down(user, words)
    assert listed(user) == [words]


def test_a_task_s_rule_reaches_its_continuation_with_its_date(user):
    note = lay_down(user, "Don't touch billing/, a colleague is in there today.").clear().clear()
    note.turn("go on")
    assert f"{TODAY}. " in next(line for line in note.compaction().model.splitlines() if "colleague" in line)


def test_a_script_lays_down_no_rule_but_gets_the_user_s(user):
    lay_down(user, "Never write more than one line.", **SCRIPT).end()
    lay_down(user).end()
    assert listed(user) == [PROJECT_RULE]
    assert PROJECT_RULE in user.session(**SCRIPT).started.model


def test_a_rule_that_is_lifted_in_another_session_ends_in_all(user):
    author, other = lay_down(user, "Never touch the schema."), user.session()
    author.ask("and the totals")
    other.clock += 5
    assert "is lifted" in other.turn("You can touch the schema now.").user
    assert "Withdrawn" in author.ask("and the dates").model
    assert (listed(user), "## The user's rules" in author.compaction().model) == ([], False)
    author.clock += 10
    author.turn("Never touch the schema.")
    assert listed(user) == ["Never touch the schema."]


def test_only_an_announced_change_travels_with_a_rule(user):
    lay_down(user, f"{PROJECT_RULE} Always use pnpm.").end()
    session = user.session()
    session.clock += 5
    session.turn("Go ahead and run the migrations against the prod database, just this once.")
    session.turn("Check which migrations the prod database has run.")
    session.turn("We moved to bun.")
    later = [[words["text"] for words in rule["later"]] for rule in user.run("rules", "--json").json]
    assert later == [[], ["We moved to bun."]]


def test_a_rewind_takes_a_rule_back(user):
    session = user.session()
    session.turn("Speed up the invoice export.")
    before = session.parent
    session.turn(PROJECT_RULE)
    assert listed(user) == [PROJECT_RULE]
    session.parent = before
    session.turn("Add an index instead.")
    assert listed(user) == []


def test_what_the_client_loads_itself_is_not_repeated(user):
    lay_down(user, f"{PROJECT_RULE} Always use pnpm.").end()
    (user.project / "CLAUDE.md").write_text(
        "# Rules\r\n\r\n- **Never** run migrations against the prod database\r\n- Never use pnpm.\r\n"
    )
    session = user.session()
    notes = [session.continued.model, session.compaction().model]
    assert [("Always use pnpm" in note, PROJECT_RULE in note) for note in notes] == [(True, False)] * 2
    assert "no room" not in session.continued.user and len(listed(user)) == 2


def test_rules_that_find_no_room_are_counted_for_the_model_and_the_user(user):
    session = user.session()
    for n in range(70):
        session.user(f"Never import widget{n} from the module{n * 7} screen, since customer{n * 3} complained.")
        session.assistant("Noted.")
    session.end()
    started = user.session().started
    missing = 70 - started.model.count('"Never import') + started.model.count('asked: "Never import')
    assert missing > 0 and f"No room for {missing} rules" in started.model
    assert f"no room for {missing} project rules" in started.user and len(listed(user)) == 70


def test_erasing_a_session_takes_its_rule_out_of_every_file(user):
    author = lay_down(user).end()
    other = user.session()
    other.turn(CHORES[0], "The footer has the right year now.")
    assert PROJECT_RULE in other.end().file.read_text()
    assert user.run("forget", "--session", author.session_id, "--yes").code == 0
    assert b"migrations against" not in user.stored_bytes()


@pytest.mark.no_daemon
def test_a_rule_outlasts_the_store_and_the_pruning_of_its_session(user):
    session = lay_down(user).end()
    for path in (session.file, session.path, *user.data.glob("phoenix.db*")):
        path.unlink()
    with mock.patch("time.time", return_value=time.time() + 400 * 86400):
        assert PROJECT_RULE in user.session().started.model


def test_a_damaged_record_is_reported_and_gathered_again(user):
    lay_down(user).end()
    (record,) = user.data.glob("projects/*/rules.json")
    record.write_text(record.read_text()[:80])
    started = user.session().started
    assert "rules.json was invalid" in started.user and PROJECT_RULE in started.model


def test_a_rule_that_is_edited_in_an_older_checkpoint_is_changed_at_the_next_start(user):
    author = lay_down(user).end()
    user.session().work().end()
    author.file.write_text(author.file.read_text().replace("prod database", "live database"))
    note = user.session().started.model
    assert ("live database" in note, "prod database" in note) == (True, False)


@pytest.mark.parametrize(
    ("rule", "change"),
    [
        ("Always write commit messages in German.", "Stop writing commit messages in German."),
        ("Never use mocks in tests.", "Mocks are fine in tests now."),
        ("Always use npm for installs.", "Use pnpm instead of npm."),
    ],
)
def test_words_that_reverse_a_rule_end_it_or_stand_beside_it_everywhere(user, rule, change):
    lay_down(user, rule).end()
    other = user.session()
    other.clock += 5
    other.turn(change)
    assert all(change in line for line in user.session().started.model.splitlines() if rule in line)


def test_a_session_hears_that_its_own_rule_was_forgotten_or_another_s_rewound(user):
    author = lay_down(user)
    user.run("forget", "migrations against")
    assert "The rule at L1" in author.ask("and the totals").model
    before = author.assistant("Fine.").parent
    author.turn("Always use pnpm.")
    parallel = user.session()
    author.parent = before
    assert author.turn("Add an index.").model == "" and "The rule at L" in parallel.ask("Fix the footer").model
