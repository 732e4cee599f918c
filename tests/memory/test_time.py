"""Questions about time, and the filters of `recall`."""

from datetime import date, datetime
from math import inf

import pytest

from phoenix import when
from phoenix.memory import periods, searching
from tests.memory.past import old, recalled, texts

WEDNESDAY = datetime(2026, 3, 11, 15).timestamp()


def on_day(user, days_ago):
    script = old(user)
    script.clock = when.midnight(date.fromordinal(date.today().toordinal() - days_ago)) + 1
    return script


@pytest.fixture
def week(user):
    older = on_day(user, 20).user("Deploy the webhook relay.").bash("fly deploy -a relay")
    older.assistant("The webhook relay is live, as we did last time.")
    newer = on_day(user, 1).user("Restyle the checkout footer.").edit("footer.css").assistant("The footer is darker.")
    newer.user("Explain the webhook retries.").assistant("The webhook is retried thrice.")
    newer.user("Deploy the storefront theme.").edit("theme.css").bash("fly deploy -a shop").assistant("It is live.")
    user.run("import")
    return older.session_id, newer.session_id


def requests(user, *words, **options):
    return [each["text"].split("\n")[0] for each in recalled(user, *words, **options)]


@pytest.mark.parametrize(
    ("text", "first", "after"),
    [
        ("what broke Yesterday?", "03-10", "03-11"),
        ("the day before yesterday", "03-09", "03-10"),
        ("this morning", "03-11", "03-12"),
        ("last week's deploy", "03-02", "03-09"),
        ("this week", "03-09", "03-12"),
        ("last month", "02-01", "03-01"),
        ("in the last 3 days", "03-08", "03-12"),
        ("the past week", "03-04", "03-12"),
        ("two days ago", "03-09", "03-10"),
        ("on Wednesday", "03-04", "03-05"),
        ("since Monday", "03-09", None),
        ("on 2026-01-05", "01-05", "01-06"),
    ],
)
def test_a_period_is_whole_local_days(text, first, after):
    period = periods.named_in(text, WEDNESDAY)
    start, end = (when.midnight(date.fromisoformat(f"2026-{day}")) if day else inf for day in (first, after))
    assert (period.since, period.until) == (start, end)


@pytest.mark.parametrize("text", ["date.today()", "last_week", "`yesterday`", "on 2026-13-45", "deploy on Fridays"])
def test_code_and_habits_name_no_period(text):
    assert periods.named_in(text, WEDNESDAY) is None


@pytest.mark.parametrize("query", ["what did we do last time?", "what happened last session", "where did we leave off"])
def test_the_last_session_is_told_in_order_with_its_outcomes(user, week, query):
    assert requests(user, query) == [
        "Restyle the checkout footer.",
        "Explain the webhook retries.",
        "Deploy the storefront theme.",
    ]
    assert "Outcome: The footer is darker." in texts(user, query)


def test_the_last_session_is_not_the_one_that_asks(user, week):
    asking = user.session()
    asking.turn("Translate the invoice template.")
    found = searching.search(user.manager(), user.env, "last session", asking_project(user), 5, asker=asking.session_id)
    assert {match.memory.session for match in found} == {week[1]}
    assert requests(user, "last session") == ["Translate the invoice template."]


def asking_project(user):
    return user.manager().project_at(str(user.project)).key


def test_the_prompt_that_asks_is_not_its_own_answer(user, week):
    asking = user.session()
    asking.ask(question := "How often is the webhook retried?")
    asking.assistant("One moment.")
    found = searching.search(user.manager(), user.env, question, asking_project(user), 5, asker=asking.session_id)
    assert "The webhook is retried thrice." in [match.memory.text for match in found]
    assert asking.session_id not in {match.memory.session for match in found}


def test_a_period_without_a_subject_gives_the_work_that_was_asked_about(user, week):
    assert requests(user, "what did we change yesterday") == [
        "Restyle the checkout footer.",
        "Deploy the storefront theme.",
    ]
    assert requests(user, "which commands did we run yesterday") == ["Ran: fly deploy -a shop"]
    assert recalled(user, "what did we do today") == []


def test_a_period_narrows_a_subject_but_last_time_only_means_before(user, week):
    assert {each["source"]["session_id"] for each in recalled(user, "yesterday's webhook")} == {week[1]}
    assert requests(user, "the deploy command 3 weeks ago")[0] == "Ran: fly deploy -a relay"
    assert recalled(user, "the relay yesterday") == []
    assert "relay is live" in texts(user, "how was the relay set up last time")


def test_a_time_that_is_part_of_the_subject_is_still_found(user):
    old(user, 30).user("Hello.").assistant("The report skips yesterday's orders, since it counts in UTC.")
    user.run("import")
    assert "UTC" in texts(user, "why does the report skip yesterday's orders")


@pytest.mark.parametrize("with_model", [False, True])
def test_filters_narrow_a_search(user, request, with_model, week):
    if with_model:
        request.getfixturevalue("semantic")

    def sessions(*words):
        return {each["source"]["session_id"] for each in recalled(user, *words, "webhook")}

    assert sessions() == set(week)
    assert sessions("--since", "3d") == {week[1]}
    assert sessions("--session", week[0][:8]) == {week[0]}
    assert sessions("--session", week[0][:8], "--since", "3d") == set()
    assert {each["kind"] for each in recalled(user, "--kind", "episodes", "webhook")} == {"episode"}
    assert requests(user, "--kind", "goal", "webhook") == ["Deploy the webhook relay."]
    assert recalled(user, "--kind", "dead-end", "webhook") == []
    assert requests(user, "--kind", "command") == ["Ran: fly deploy -a relay", "Ran: fly deploy -a shop"]


def test_a_bad_filter_is_explained(user, week):
    assert "dead-end" in user.run("recall", "--kind", "mistake", "lock").err
    assert "is not a time" in user.run("recall", "--since", "soon", "lock").err
    assert "phoenix list" in user.run("recall", "--session", "zzzz", "lock").err


def test_another_project_s_session_needs_all(user, week):
    elsewhere = user.repository("elsewhere")
    assert recalled(user, "--session", week[0], "webhook", folder=elsewhere) == []
    assert recalled(user, "--all", "--session", week[0], "webhook", folder=elsewhere)
