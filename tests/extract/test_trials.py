"""Dead ends that no single phrase announces. All of it is invented."""

import pytest

TASK = "The report page is slow."
CHANGE = "I've moved the totals into a materialized view. The page loads in 90 ms."


@pytest.mark.parametrize(
    "reply",
    [
        "I moved the totals into a materialized view. The refresh locks the table for a minute. Backed out.",
        "Moving the totals into a materialized view saves 20 ms. The refresh locks the table. I've undone it.",
        "Moved the totals into a materialized view. Same problem as before, because the refresh locks the table.",
        "I put the totals in a materialized view, but it still takes 9 s because the refresh locks the table.",
        "The materialized view backfired. The refresh locks the table.",
    ],
)
def test_a_trial_is_kept_with_what_was_tried_and_why_it_ended(talk, reply):
    dead_end = talk.say(TASK, reply).only("dead_end")
    assert "materialized view" in dead_end.text
    assert "refresh locks" in dead_end.why.text


@pytest.mark.parametrize(
    "reply",
    [
        "The import of `decimal` was unused. Removed it.",
        "The test deleted the fixture. I've restored it.",
        "I moved the totals into a view, but the tests still pass without changes.",
        "I moved the totals into a view and kept the same columns.",
        "I moved the totals into a view.\n\nThe old index was dropped last week. Removed it.",
        "I moved the totals into a view. If it locks the table, I can take it out.",
        "Version 2.4 is out, and this release changes nothing for existing reports.",
    ],
)
def test_ordinary_reports_are_no_trials(talk, reply):
    assert talk.say(TASK, reply).texts("dead_end") == []


@pytest.mark.parametrize(
    ("reply", "answer"),
    [
        (CHANGE, "The numbers are an hour old now, and finance needs them live. Take it out."),
        (CHANGE, "Looks good, but finance needs live numbers."),
        (CHANGE, "yeah and finance sees stale numbers. undo that, use an index"),
        ("A materialized view would halve the time.", "We had that in the old app. Finance needs live numbers."),
        ("A materialized view would halve the time.", "A materialized view can't give finance live numbers."),
        ("I'd keep the totals in a materialized view.", "No, finance has to have live numbers."),
        ("I'd keep the totals in a materialized view.", "Finance got stale numbers from one. Never again."),
    ],
)
def test_a_rebuff_is_kept_with_what_it_turns_down_and_its_reason(talk, reply, answer):
    dead_end = talk.say(TASK, reply, answer).only("dead_end")
    assert "materialized view" in dead_end.about.text
    assert "inance" in f"{dead_end.text} {dead_end.why and dead_end.why.text}"


@pytest.mark.parametrize(
    ("reply", "answer"),
    [
        (CHANGE, "Thanks. The footer doesn't show the date."),
        (CHANGE, "The view has no index on the month."),
        ("A materialized view would halve the time.", "Yes, and don't forget to refresh the materialized view."),
        ("A materialized view would halve the time.", "Why can't a materialized view be live?"),
        ("A materialized view would halve the time.", "Add the materialized view without the archived rows."),
        ("A materialized view would halve the time.", "Good idea, but the materialized view can wait."),
    ],
)
def test_other_answers_turn_nothing_down(talk, reply, answer):
    assert talk.say(TASK, reply, answer).texts("dead_end") == []
