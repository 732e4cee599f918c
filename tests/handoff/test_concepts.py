"""The concept map: the command, the check at each handoff, and the terms in the note."""

from copy import deepcopy

import pytest

from phoenix.handoff.buffer import MOST_CHECKS, Buffer
from phoenix.handoff.records import Check
from phoenix.handoff.validation import definition
from tests.user import reported

MAP = {
    "_meta": {"base_system": "attempt + ledger", "owner": "Ada"},
    "_notes": ["kept"],
    "money": {
        "_order": 1,
        "attempt": {"base": "one call to the gateway", "equiv": [], "collision": "a login try", "suggest": None},
        "hold": {"base": "money reserved on a card", "suggest": ["Stripe authorization"], "since": 2024},
        "sweep": {"collision": "garbage collection"},
        "payout": "money sent to a seller",
    },
    "version": 3,
}


@pytest.fixture
def mapped(ada, buffer):
    buffer({"concept_map": deepcopy(MAP), "other_tool": {"a": 1}})
    return ada.session().work()


def log(data):
    return [(entry["check"], entry["status"]) for entry in data["validation_log"]]


def test_define_list_and_confirm(user, buffer):
    assert "No term is defined" in user.run("concepts").out and not (user.project / ".claude").exists()
    user.run("concepts", "define", "hold", "money reserved on a card", "--group", "money", "--base-system")
    assert buffer()["concept_map"] == {
        "money": {"hold": {"base": "money reserved on a card", "equiv": [], "collision": [], "suggest": None}},
        "_meta": {"base_system": ["hold"]},
    }
    user.run("concepts", "define", "Hold", "--suggest", "Stripe authorization", "--suggest", "Adyen pre-auth")
    assert "Name one of these" in user.run("concepts", "confirm", "hold").err
    assert user.run("concepts", "confirm", "hold", "stripe", "--json").json["status"] == "PROMOTED"
    (term,) = user.run("concepts", "--json").json
    assert (term["equiv"], term["suggest"], term["base_system"]) == (["Stripe authorization"], ["Adyen pre-auth"], True)
    assert log(buffer()) == [("hold", "NEW"), ("hold", "CHANGED"), ("hold", "PROMOTED")]
    assert "hold (base system): money reserved" in user.run("concepts", "list").out
    assert user.session().started.text == ""  # a map alone is no handoff


@pytest.mark.parametrize(
    ("words", "cause"),
    [
        (["confirm", "hodl"], "nearest is `hold`"),
        (["confirm", "attempt"], "no suggested link"),
        (["define", "refund"], "needs a name and a definition"),
        (["define", "refund", "x" * 401], "limit of 400"),
        (["define", "refund", "money back", "--group", "version"], "is no group"),
        (["define", "_meta", "x"], "starts with `_`"),
    ],
)
def test_a_refusal_changes_nothing(user, buffer, words, cause):
    before = buffer({"concept_map": MAP})
    assert cause in user.run("concepts", *words).err and buffer() == before


def test_a_handoff_keeps_all_that_it_does_not_know(ada, mapped, buffer):
    ada.run("handoff")
    assert (buffer()["concept_map"], buffer()["other_tool"]) == (MAP, {"a": 1})


def test_a_handoff_logs_each_verdict_once(ada, mapped, buffer):
    mapped.turn('By "grace window" I mean the ten minutes in which a retry is free.')
    mapped.turn("From now on, payout means the weekly transfer to a bank account.")
    mapped.turn("Yes, a hold is the same as a Stripe authorization.")
    mapped.turn("Actually, attempt means a whole checkout with all of its retries.")
    mapped.turn("Go on.", reported("decision", "The sweep runs nightly.", "It is slow."))
    ada.run("handoff")
    first = buffer()
    assert log(first) == [
        *[("grace window", "NEW"), ("payout", "CHANGED"), ("hold", "PROMOTED")],
        *[("attempt", "NEEDS_USER_INPUT"), ("sweep", "PASS")],
    ]
    money, new = first["concept_map"]["money"], first["concept_map"]["terms"]["grace window"]
    assert (new["base"], new["suggest"]) == ("the ten minutes in which a retry is free", None)
    assert money["payout"] == {"base": "the weekly transfer to a bank account"}
    assert money["hold"] == MAP["money"]["hold"] | {"equiv": ["Stripe authorization"], "suggest": None}
    assert money["attempt"] == MAP["money"]["attempt"]
    ada.run("concepts", "define", "payout", "any transfer out")
    assert "NEEDS_USER_INPUT attempt" in ada.run("handoff").out
    assert log(buffer())[:-1] == log(first) and buffer()["concept_map"]["money"]["payout"]["base"] == "any transfer out"


@pytest.mark.parametrize(
    ("reply", "answer", "promoted"),
    [
        ("Is a hold the same as a Stripe authorization?", "yes", True),
        ("Is a hold the same as a Stripe authorization?", "no, not really", False),
        ("A hold is the same as a Stripe authorization.", "Now fix the typo in the footer.", False),
        ("Done.", "Maybe a hold is the same as a Stripe authorization.", False),
        ("Done.", "Log the Stripe authorization of each hold.", False),
    ],
)
def test_only_the_user_s_confirmation_promotes(ada, mapped, buffer, reply, answer, promoted):
    mapped.turn("Explain the money flow.", reply)
    mapped.turn(answer)
    ada.run("handoff")
    assert (("hold", "PROMOTED") in log(buffer())) == promoted


@pytest.mark.parametrize(
    ("words", "questioned"),
    [
        ("Let's rename attempt to charge try.", True),
        ('I think "attempt" is the wrong word for this.', True),
        ("Is an attempt really a single call?", True),
        ("Drop the attempt counter from the page.", False),
        ("Each attempt is logged twice, which is wrong.", False),
    ],
)
def test_a_question_on_a_founding_term_warns_until_it_is_answered(ada, mapped, words, questioned):
    mapped.turn(words)
    ada.run("handoff")
    assert ("Concept warnings" in ada.run("resume", "HANDOFF.md").out) == questioned
    assert ("redefine the term “attempt”" in (ada.project / "HANDOFF.md").read_text()) == questioned
    assert ada.run("concepts", "confirm", "attempt").code == (0 if questioned else 1)
    ada.run("handoff")
    assert "Concept warnings" not in ada.run("resume", "HANDOFF.md").out


@pytest.mark.parametrize(
    ("sentence", "term"),
    [
        ("A tombstone means a row that is deleted but kept.", "tombstone"),
        ("In this project, `lease` refers to a lock with a deadline.", "lease"),
        ("Let's define cold start as the first request after a deploy.", "cold start"),
        ('We call a payment with no order an "orphan".', "orphan"),
        ("TTL stands for time to live.", "TTL"),
        ("「租约」指的是有期限的锁。", "租约"),
        ("That means the cache is stale.", None),
        ("A timeout means we retry.", None),
        ("The tests are not runnable which means a failure.", None),
        ("I mean the other file.", None),
        ("Does lease mean a lock?", None),
    ],
)
def test_what_counts_as_a_definition(sentence, term):
    assert (definition(sentence) or [None])[0] == term


def test_forgotten_words_leave_the_log(ada, mapped, buffer):
    mapped.turn("Let's rename attempt to zebra crossing.")
    ada.run("handoff")
    assert "zebra" in str(buffer())
    ada.run("forget", "zebra crossing")
    ada.run("handoff")
    assert "zebra" not in str(buffer())


def test_the_note_has_the_terms_that_the_session_used(ada, mapped):
    mapped.turn("Never release holds twice, and never change the threshold.")
    note = mapped.compaction().model
    assert '"hold": "money reserved on a card". Unconfirmed link: "Stripe authorization".' in note
    assert "sent to a seller" not in note


def test_the_log_is_bounded_and_neither_loses_nor_reopens_a_question():
    buffer = Buffer({})
    buffer.log(Check("a", "NEEDS_USER_INPUT", ""), Check("b", "NEEDS_USER_INPUT", ""), Check("a", "PASS", ""))
    buffer.log(*(Check(f"t{n}", "PASS", "") for n in range(500)))
    assert len(buffer.checks) <= MOST_CHECKS and [check.check for check in buffer.questions()] == ["b"]


def test_a_term_is_not_taken_for_the_plural_of_another(user):
    user.run("concepts", "define", "http", "the plain port")
    assert user.run("concepts", "define", "https", "the public port", "--json").json["status"] == "NEW"
    assert [each["base"] for each in user.run("concepts", "--json").json] == ["the plain port", "the public port"]


def test_a_term_outside_any_group_is_never_taken_for_a_group(user, buffer):
    buffer({"concept_map": {"attempt": {"base": "one call", "equiv": [], "owner": "Grace"}}})
    assert [each["term"] for each in user.run("concepts", "--json").json] == ["attempt"]
    assert "is no group" in user.run("concepts", "define", "retry", "a second call", "--group", "attempt").err


@pytest.mark.parametrize("status", ["NEEDS_USER_INPUT", "needs-user-input", "Needs user input"])
def test_an_open_question_outlasts_a_long_log_however_it_is_spelt(user, buffer, status):
    log = [{"check": "attempt", "status": status, "detail": "two meanings"}]
    log += [{"check": f"term{number}", "status": "PASS"} for number in range(250)]
    buffer({"concept_map": {"money": {"attempt": "one call"}}, "validation_log": log})
    assert "two meanings" in user.run("concepts").out
    user.run("concepts", "define", "retry", "a second call")
    assert "two meanings" in user.run("concepts").out and len(buffer()["validation_log"]) == 200
