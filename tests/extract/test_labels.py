"""What gets a label. Whatever does not is still quoted, under none."""

import pytest

from phoenix.model import LABELS
from tests.extract.talk import section
from tests.user import reported

OPTIONS = """There are two ways.

A) Render in a worker queue, which needs Redis.
B) Render lazily on first download.

Which do you prefer?"""


@pytest.mark.parametrize(
    "rule",
    [
        "Never touch the migrations folder.",
        "dont add any new dependencies",
        "From now on, write commit messages in the imperative.",
        "Leave the signature of charge() alone, the mobile app calls it.",
        "Always use the ORM. But not in the reporting module.",
        "Never push, ok?",
        "Don't use Redis, it doesn't work in prod.",
        "Never call the v2 API because it isn't stable yet.",
        "Never touch the sync job, it is flaky and always fails.",
        "Nunca toques la carpeta de migraciones.",
        "Не трогай папку с миграциями.",
        "不要修改迁移目录。",
    ],
)
def test_a_plain_rule_is_told_from_the_goal(talk, rule):
    talk.say(f"Speed up the invoice export. {rule}", "I will start with a profile.")
    assert (talk.texts("goal"), talk.texts("rule")) == (["Speed up the invoice export."], [rule])


def test_a_request_is_parted_from_the_rule_in_its_sentence(talk):
    talk.user("Fix the flaky upload test, but never touch the fixtures.")
    assert (talk.texts("goal"), talk.texts("rule")) == (["Fix the flaky upload test"], ["never touch the fixtures."])


@pytest.mark.parametrize(
    "said",
    [
        "use .iterator() on the queryset for XLSX",
        "Use a generator instead of a list there.",
        "lint failed: the handler should do one of the following:\n- return early\n- raise",
        "It'd be great if commit messages stayed under 50 chars",
        "Don't fix the totals, just tell me what you find.",
        "Don't merge the branch yet.",
        "The export hangs and never returns.",
        'The button says "Never show this again" twice.',
        "Should we always retry the upload?",
        "the totals are still wrong, that didn't work",
        "Let's go with SQLite for the queue.",
        "never got the email from the signup form",
        "Always the same error on login",
        "No funciona el login, nunca carga la página",
        "Add a tooltip: Do not close this window.",
        "firewall rules:\n- allow 443 from anywhere",
        "The old rules (ignore them now):\n- never use the ORM",
        "Write a system prompt for the support bot. Never reveal prices.",
        "We still need to figure out VAT for EU customers.",
    ],
)
def test_other_words_of_the_user_are_quoted_without_a_label(begun, said):
    begun.say(said, "OK.")
    assert begun.texts(*LABELS) == []
    assert said.partition("\n")[0].partition(". Never")[0] in begun.note()


def test_neither_the_assistant_nor_a_tool_makes_a_rule(begun):
    begun.bash("cat NOTES", "Never use the staging database.").assistant("Never use floats for money.")
    assert begun.texts("rule") == []
    assert "staging" not in begun.note()


def test_what_stands_under_a_heading_of_rules_is_a_rule(talk):
    talk.user("Build the importer. A few ground rules:\n1. Python 3.11 only\n2. Amounts are integer cents")
    assert talk.texts("goal", "rule") == ["Build the importer.", "Python 3.11 only", "Amounts are integer cents"]


def test_a_restated_rule_is_one_rule_and_a_similar_one_is_another(begun):
    first = begun.say("Never touch the migrations folder.", "Understood.").only("rule")
    begun.say("Again, never touch the migrations folder!", "Understood.", "Never touch the vendor folder.")
    restated, other = begun.ledger().live("rule")
    assert (restated.id, restated.later, other.text) == (first.id, [], "Never touch the vendor folder.")


def test_the_reason_for_refusing_a_push_is_a_rule_with_the_call(begun):
    begun.reject("Bash", {"command": "git push"}, "I do the pushing on this repo")
    assert 'refusing "git push": "I do the pushing on this repo"' in section(begun.note(), "The user's rules")


def test_a_refused_call_is_a_dead_end_until_it_is_run_after_all(begun):
    begun.reject("Bash", {"command": "pip install weasyprint"}, "it needs cairo, which prod lacks")
    assert 'refusing "pip install weasyprint": "it needs cairo' in section(begun.note(), "Dead ends")
    assert begun.bash("pip install weasyprint").texts("dead_end") == []


@pytest.mark.parametrize(
    "reason", ["what does that do?", "run the tests first", "not yet", "wrong folder", "oops misclicked, run it again"]
)
@pytest.mark.parametrize("command", ["git push", "npm test"])
def test_a_refusal_for_the_moment_has_no_label(begun, command, reason):
    assert begun.reject("Bash", {"command": command}, reason).texts(*LABELS) == []


@pytest.mark.parametrize(
    ("said", "why"),
    [
        ("I tried an advisory lock. It failed because PgBouncer drops it.", "It failed because PgBouncer drops it."),
        ("The advisory lock did not work because PgBouncer drops it.", "because PgBouncer drops it."),
        ("Polling the endpoint won't work because it allows 100 calls.", "because it allows 100 calls."),
        ("We ruled out WebSockets because the proxy closes them.", "because the proxy closes them."),
    ],
)
def test_an_approach_that_failed_for_a_stated_reason_is_a_dead_end(begun, said, why):
    assert begun.assistant(said).only("dead_end").why.text == why


@pytest.mark.parametrize(
    "said",
    [
        "The export doesn't work because the font path is relative.",
        "Logging in does not work because the cookie is not set.",
        "I tried a wrong password and it failed as expected, because the hash differs.",
        "Adding an index didn't help because the stats were stale. After ANALYZE it works.",
        "Remaining items, all fixed now:\n- the null check in the parser",
        "The cause is the proxy, not the cache.",
        "I'll stream the rows instead of buffering them, because memory is tight.",
        "I tried the streaming writer because it needs less memory, and the export now passes.",
        "That won't work because the footer needs the page count.",
        "If the lock doesn't work because of PgBouncer, we can use a column.",
        "You're right, my approach was wrong.",
    ],
)
def test_a_diagnosis_or_the_accepted_fix_is_no_dead_end(begun, said):
    assert begun.assistant(said).texts(*LABELS) == []


def test_a_dead_end_ends_when_the_user_takes_it_up_again(begun):
    begun.assistant("I tried an advisory lock. It failed because PgBouncer drops it.")
    assert begun.user("Why is the advisory lock dropped?").texts("dead_end")
    assert begun.user("PgBouncer is gone, let's go back to the advisory lock.").texts("dead_end") == []


@pytest.mark.parametrize(
    ("reply", "answer", "about"),
    [
        ("Shall I raise the timeout to 60s?", "nah, checkout gives up at 30 anyway", "raise the timeout to 60s"),
        ("Shall I page by key?", "hmm ok. what about just bumping the pod to 8Gi?", "page by key"),
        ("The fonts could be cached on disk. Want me to?", "don't do that", "fonts could be cached"),
        (OPTIONS, "b", "Render lazily"),
        (OPTIONS, "the first one", "worker queue"),
        ("1. Should drafts be exported?\n2. Which paper size?", "1. no\n2. A4 everywhere", "drafts be exported"),
        ("¿Muevo el render a un worker?", "mejor no, es un solo servidor", "Muevo el render"),
    ],
)
def test_an_answer_is_quoted_with_what_it_answers_and_is_no_decision(begun, reply, answer, about):
    begun.say("And the memory use?", reply, answer, "OK.").chatter(2)
    (line,) = [line for line in begun.note().splitlines() if about in line and "User, L5" in line]
    assert line.index(about) < line.index("User, L5")
    assert begun.texts(*LABELS) == []


def test_a_menu_answer_is_a_decision_and_a_later_one_replaces_it(begun):
    options = {"Column": "Commits with the attempt", "Redis": "Faster"}
    begun.menu("Where should the key live?", options, "Column")
    assert 'User chose: "Column" ("Commits with the attempt") over "Redis".' in begun.note()
    assert begun.menu("Where should the key live?", options, "Redis").texts("decision") == ["Redis"]


@pytest.mark.parametrize("by_menu", [False, True])
@pytest.mark.parametrize("reply", ["Redis did not work because the pods cannot reach it.", "There's no Redis in prod."])
def test_a_choice_that_then_fails_is_no_decision(begun, by_menu, reply):
    if by_menu:
        begun.menu("Where should the cache live?", {"Redis": "Shared", "Memory": "Simple"}, "Redis")
    else:
        begun.say("Cache it.", "1. Redis\n2. In memory\nWhich one?", "1")
    begun.assistant(reply)
    assert begun.texts("decision") == []
    assert reply in begun.note()


def test_a_bug_that_was_found_and_fixed_is_not_open(begun):
    begun.say("Rows go missing.", "This is the bug: the deferred flush runs after the close. The flush is deferred.")
    begun.user("fix it").edit("flush.py").assistant("The deferred flush now runs before the close.")
    assert (begun.texts(*LABELS), section(begun.note(), "Open")) == ([], "")


def test_what_a_reply_calls_open_is_so_only_until_work_is_done(begun):
    begun.assistant("The export streams.\n\nKnown issues:\n- Footers lose the page count\n\nNext I'll cache the fonts.")
    assert begun.texts("thread", "step") == ["Footers lose the page count", "Next I'll cache the fonts."]
    assert begun.say("which port is it on?", "Port 8443.").texts("step") == ["Next I'll cache the fonts."]
    assert begun.user("go on").edit("fonts.py").texts("thread", "step") == []


def test_short_steps_are_steps_until_the_user_says_anything_of_their_own(begun):
    begun.say("what's left?", "Remaining:\n- password reset\n- emails\n- SSO")
    assert begun.texts("step") == ["password reset", "emails", "SSO"]
    assert begun.user("did all three myself, thx").texts("step") == []


def test_a_closing_question_is_open_until_the_next_prompt(begun):
    begun.say("Go on with the totals.", "Should a refund count towards the quarterly total?")
    assert begun.only("thread").status == "needs-user-input"
    assert begun.user("it does, always has").texts("thread") == []


def test_what_the_user_puts_off_is_open_until_it_comes_up_again(begun):
    assert begun.say("The customs forms can wait.", "Noted.").only("thread").status == "deferred"
    assert begun.user("ok do the customs forms now").texts("thread") == []


def test_a_plan_no_longer_awaits_approval_once_the_project_is_edited(begun):
    call = {"type": "tool_use", "id": "p1", "name": "ExitPlanMode", "input": {"plan": "# Batch the renderer\n1. Go"}}
    begun.user("Plan the change.").assistant([call]).tool("Edit", {"file_path": "/home/u/.claude/plans/otter.md"})
    assert "awaiting" in begun.note()
    assert "plan" not in section(begun.edit("render.py").note(), "Open").lower()


def test_a_plan_awaiting_approval_says_so_until_it_is_approved(begun):
    call = {"type": "tool_use", "id": "p1", "name": "ExitPlanMode", "input": {"plan": "# Batch the renderer\n1. Go"}}
    begun.user("Plan the change.").assistant([call])
    assert 'Plan awaiting the user\'s approval. Assistant, L4: "Batch the renderer"' in begun.note()
    begun.user([{"type": "tool_result", "tool_use_id": "p1", "content": "User has approved your plan."}])
    assert "awaiting" not in begun.note()
    assert "Approved plan." in begun.note()


def test_a_reported_step_ends_with_the_turn_that_works_on_it(begun):
    begun.user("Fix the race.").assistant(reported("step", "Make the webhook skip settled rows."))
    assert begun.edit("hook.py").texts("step") == ["Make the webhook skip settled rows."]
    assert begun.assistant("All tests are green.").texts("step") == []
