import pytest

from tests.extract.talk import section

OPTIONS = """There are two ways.

A) Render in a worker queue, which needs Redis.
B) Render lazily on first download.

Which do you prefer?"""


def test_a_prompt_with_no_reply_yet_is_pending(begun):
    assert begun.user("Now add a CSV export.").texts("request") == ["Now add a CSV export."]
    assert 'Latest request, in progress. User, L3: "Now add a CSV export."' in begun.note()


def test_a_request_is_pending_until_the_turn_ends(begun):
    begun.say("Now add a CSV export.", "The writer belongs in exports.py.").edit("exports.py")
    assert begun.texts("request") == ["Now add a CSV export."]
    assert begun.assistant("Let me run the tests.").texts("request") == ["Now add a CSV export."]
    assert begun.assistant("The CSV export is in place.").texts("request", "thread", "step") == []


def test_finished_requests_are_never_shown_as_pending(begun):
    begun.say("Delete the old exports.", "Done.", "Rename the job to nightly.", "Done.")
    text = begun.note("same")
    assert "in progress" not in text
    assert "Delete the old exports." not in text
    assert "2 finished requests" in text


def test_a_cancelled_request_is_gone(begun):
    begun.user("Rewrite the renderer in Rust so that it needs less memory.").bash("ls")
    begun.user("[Request interrupted by user]").say("Never mind, forget that.", "OK.")
    assert "Rust" not in begun.note("same")


def test_an_interrupted_request_says_so_and_goes_on_after_a_nudge(begun):
    begun.user("Now add a CSV export.").bash("ls").user("[Request interrupted by user]")
    assert "Latest request, interrupted by the user." in begun.note()
    assert begun.user("continue").bash("ls").texts("request") == ["Now add a CSV export."]


def test_the_words_of_a_command_are_kept_with_its_name(begun):
    begun.user("<command-name>/review</command-name><command-args>focus on security</command-args>")
    assert 'User, L3: "/review … focus on security"' in begun.note()


def test_a_greeting_is_not_the_goal(talk):
    assert talk.say("hi", "Hello.", "Speed up the invoice export.").texts("goal") == ["Speed up the invoice export."]


def test_a_plan_awaiting_approval_says_so_until_it_is_approved(begun):
    call = {"type": "tool_use", "id": "p1", "name": "ExitPlanMode", "input": {"plan": "# Batch the renderer\n1. Go"}}
    begun.user("Plan the change.").assistant([call])
    assert 'Plan awaiting the user\'s approval. Assistant, L4: "Batch the renderer"' in begun.note()
    begun.user([{"type": "tool_result", "tool_use_id": "p1", "content": "User has approved your plan."}])
    assert "awaiting" not in begun.note()
    assert "Approved plan." in begun.note()


def test_a_yes_is_kept_with_what_it_accepts(begun):
    begun.say("What next?", "Shall I move the renderer into a worker?", "yes", "The worker now renders.")
    assert begun.only("decision").about.text == "Shall I move the renderer into a worker?"


def test_a_picked_option_is_kept_with_those_passed_over(begun):
    item = begun.say("What next?", OPTIONS, "b", "It now renders lazily.").only("decision")
    assert item.about.text == "B) Render lazily on first download."
    assert [other.text for other in item.others] == ["A) Render in a worker queue, which needs Redis."]


def test_a_menu_answer_is_a_decision_and_a_later_one_replaces_it(begun):
    options = {"Column": "Commits with the attempt", "Redis": "Faster"}
    begun.menu("Where should the key live?", options, "Column")
    assert 'chose: "Column" Not chosen: "Redis"' in section(begun.note(), "Decisions")
    assert begun.menu("Where should the key live?", options, "Redis").texts("decision") == ["Redis"]


def test_numbered_answers_find_their_questions(begun):
    begun.say("Ask away.", "1. Should drafts be exported?\n2. Which paper size?", "1. no\n2. A4 everywhere")
    answers = {item.text: item.about.text for item in begun.ledger().live() if item.about}
    assert answers == {"no": "Should drafts be exported?", "A4 everywhere": "Which paper size?"}


def test_the_same_answer_to_two_questions_is_two_decisions(begun):
    begun.say("Ask away.", "1. Export drafts?\n2. Embed fonts?", "1. yes\n2. yes", "Done.")
    assert [item.about.text for item in begun.ledger().live("decision")] == ["Export drafts?", "Embed fonts?"]


def test_a_question_stays_open_until_it_is_answered(begun):
    begun.say("Go on with the totals.", "Should a refund count towards the quarterly total?")
    assert begun.only("thread").status == "needs-user-input"
    assert begun.say("Fix the logo alignment first.", "The logo is centred.").only("thread")
    assert begun.user("Refunds do count towards the quarterly total.").texts("thread") == []


def test_a_thread_is_open_until_it_is_reported_done(begun):
    begun.assistant("The backfill of old invoices is not implemented yet.")
    assert begun.only("thread").status == "noted"
    assert begun.say("Carry on.", "I implemented the backfill of old invoices.").texts("thread") == []


def test_a_deferral_is_kept_with_what_it_puts_off(begun):
    item = begun.say("And?", "Want me to backfill the old rows?", "not now, that is its own PR").only("thread")
    assert (item.status, item.about.text) == ("deferred", "Want me to backfill the old rows?")


def test_a_next_step_lapses_when_the_work_has_gone_past_it(begun):
    begun.user("Fix the race.").bash("ls").assistant(
        "The race test fails. Next I'll make the webhook skip settled rows."
    )
    assert begun.texts("request", "step") == ["Fix the race.", "Next I'll make the webhook skip settled rows."]
    assert begun.user("ok").edit("hook.py").assistant("All green.").texts("request", "step") == []


def test_the_task_list_gives_the_steps_that_are_not_done(begun):
    def todos(*states):
        names = ("Profile the renderer", "Batch the queries")
        return {"todos": [{"content": name, "status": state} for name, state in zip(names, states, strict=True)]}

    begun.tool("TodoWrite", todos("in_progress", "pending")).tool("TodoWrite", todos("completed", "in_progress"))
    assert begun.texts("step") == ["Batch the queries"]


def test_a_question_in_passing_leaves_the_unfinished_request_pending(begun):
    begun.user("Add a status light.").edit("bar.py").assistant("It is drawn. Next I'll wire it to the socket.")
    begun.say("which port does the proxy use?", "Port 8443.")
    assert begun.texts("request") == ["Add a status light."]
    assert begun.user("go on").edit("bar.py").assistant("It is wired.").texts("request") == []


def test_an_answer_that_promises_more_work_is_busy_with_the_request_before(begun):
    begun.say("Void the label when an order is cancelled.", "The carrier refunds voided postage.")
    begun.say("does finance see the refund?", "Yes, weekly. Next I'll call the void endpoint.")
    assert begun.texts("request") == ["Void the label when an order is cancelled."]


def test_a_reply_is_not_called_an_answer(talk):
    talk.say("Add rate limiting.", "I couldn't get it working: nginx lacks the module.")
    assert 'First request, replied to. User, L1: "Add rate limiting."' in talk.note()


def test_a_deferral_is_listed_once_and_ends_when_the_user_asks_for_it(begun):
    begun.say("Docs can wait until next week.", "Sure, I'll leave the docs for later.")
    assert begun.texts("thread") == ["Docs can wait until next week."]
    assert begun.user("ok do the docs now").texts("thread") == []


def test_the_stopping_point_is_not_repeated_as_a_thread(begun):
    assert begun.assistant("I haven't changed the refund handler yet.").note().count("refund handler") == 1


def test_a_second_thought_replaces_the_choice_on_its_subject_only(begun):
    again = "On second thought let's go with Postgres for the queue."
    begun.say("Let's go with SQLite for the queue.", "OK.", "Let's go with Jinja for the emails.", "OK.", again, "OK.")
    assert begun.texts("decision") == ["Let's go with Jinja for the emails.", again]


def test_an_option_may_be_picked_by_its_place(begun):
    item = begun.say("What next?", OPTIONS, "the second one", "Done.").only("decision")
    assert item.about.text == "B) Render lazily on first download."


def test_a_question_stays_open_while_the_user_is_undecided(begun):
    begun.say("Add themes.", "Should I persist the theme in localStorage?", "not sure, let me ask design", "OK.")
    assert (begun.only("thread").status, begun.texts("decision")) == ("needs-user-input", [])


@pytest.mark.parametrize(("reply", "left"), [("here they are: bg 111, fg eee", 0), ("Fix the logo meanwhile.", 1)])
def test_work_that_waits_for_the_user_is_blocked_until_they_supply_it(begun, reply, left):
    assert len(begun.say("Add dark mode.", "I need your colour tokens.", reply).texts("thread")) == left


@pytest.mark.parametrize(
    ("noted", "later"),
    [
        ("We still need to figure out VAT for EU customers.", ("We don't need VAT after all, we sell in the US.",)),
        ("Remind me to send the confirmation email.", ("Forget the confirmation email, marketing sends it.",)),
        ("TODO: the payment step", ("go on", "The payment step is implemented.")),
    ],
)
def test_what_the_user_notes_is_open_until_it_is_done_or_called_off(begun, noted, later):
    item = begun.say(noted, "Noted.").only("thread")
    assert (item.text, item.status) == (noted, "noted")
    assert begun.say(*later).texts("thread") == []


def test_a_request_that_gives_the_reason_for_an_objection_is_still_a_request(begun):
    begun.say(
        "Go on.", "The fonts are embedded now.", "no change. please look at the footer, the glyphs are missing there"
    )
    assert begun.texts("request") == ["please look at the footer, the glyphs are missing there"]


def test_numbered_verdicts_on_a_list_of_points_stay_apart_each_with_its_point(begun):
    begun.say("Any risks?", "1. Old drafts lose their footer.\n2. The archive has no lock.\n3. Fonts load twice.")
    begun.user("1. yes, that is acceptable\n2. windows hosts come next year\n3. the loader belongs to another team")
    said = {
        item.text: item.about and item.about.text for item in begun.ledger().live() if item.source.line == begun.line
    }
    assert said == {
        "yes, that is acceptable": "Old drafts lose their footer.",
        "windows hosts come next year": None,
        "the loader belongs to another team": None,
    }


def test_what_the_assistant_is_about_to_finish_is_no_open_thread(begun):
    assert begun.assistant("Now update the remaining tasks of the invoice plan.").texts("thread") == []
