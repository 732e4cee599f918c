"""A rule that later words touch is ended, or never shown without them."""

import pytest

from phoenix.render.instructions import instructions
from tests.extract.talk import section


@pytest.mark.parametrize(
    ("rule", "later"),
    [
        ("Use pnpm, never npm.", "we moved to bun yesterday, so bun for everything"),
        ("Use pnpm, never npm.", "run it with yarn"),
        ("Always use Jinja for the emails.", "we switched to Mako last week"),
        ("Don't push to the remote.", "from now on push after each commit"),
        ("Never touch the ledger_v1 table.", "add a currency column to ledger_v1"),
        ("Never use tabs.", "Never use spaces, only tabs."),
        ("Never use more than 4 workers.", "Never use more than 16 workers."),
        ("Always answer in Spanish.", "english please"),
        ("Never use mocks.", "forget what i said earlier"),
        ("Don't add comments.", "these two comments are fine for now"),
    ],
)
def test_a_touched_rule_stands_with_the_later_words_in_every_view(begun, rule, later):
    begun.say(rule, "OK.").chatter(3).say(later, "OK.").chatter(90)
    for text in (begun.note(), begun.note("same", budget=3000), instructions(begun.ledger())):
        (line,) = [line for line in text.splitlines() if rule in line]
        assert later in line


@pytest.mark.parametrize(
    ("rule", "later"),
    [
        ("Never touch the migrations folder.", "You can touch the migrations folder now."),
        ("Never touch the migrations folder.", "Forget what I said about migrations."),
        ("Don't add comments.", "Actually, comments are fine."),
        ("Don't change any code yet, just investigate.", "ok go ahead and implement it"),
        ("Don't write any code. I want a plan.", "looks good, build it"),
    ],
)
def test_a_lifted_rule_is_no_longer_a_rule(begun, rule, later):
    begun.say(rule, "Understood.", later, "Understood.")
    assert (section(begun.note("same"), "The user's rules"), instructions(begun.ledger())) == ("", "")


@pytest.mark.parametrize("later", ["Add an index to the invoices table.", "Never touch the fonts.", "commit it"])
def test_words_on_another_subject_leave_a_rule_alone(begun, later):
    assert begun.say("Never touch the ledger_v1 table.", "OK.", later).ledger().live("rule")[0].later == []


def test_leave_for_one_occasion_stands_beside_a_rule_in_its_own_session_only(begun):
    begun.say("Never push to main.", "OK.", "Go ahead and push to main, just this once.", "Done.")
    assert "just this once" in section(begun.note("same"), "The user's rules")
    assert ("Never push to main." in begun.note(), "just this once" in begun.note()) == (True, False)


@pytest.mark.parametrize(
    ("rule", "later"),
    [
        ("Never push to main.", "you can push to the feature branch now, not main"),
        ("Never push to main.", "you can push your branch now"),
        ("Never delete the backups.", "you can delete the backups folder's tmp files now"),
        ("Never use mocks.", "scratch that"),
    ],
)
def test_words_that_may_or_may_not_lift_a_rule_do_not_end_it(begun, rule, later):
    assert [words.text for words in begun.say(rule, "OK.", later).only("rule").later] == [later]


def test_a_yes_touches_a_rule_with_its_question_unless_it_is_leave_for_one_deed(begun):
    begun.say("Never push to main. Use pnpm, never npm.", "Shall I push to main?", "yes go ahead")
    pushing, tools = begun.assistant("Shall I move the build to bun?").user("yes").ledger().live("rule")
    assert (pushing.later, [words.text for words in tools.later]) == ([], ["Shall I move the build to bun?", "yes"])


def test_a_handoff_tells_that_a_rule_was_touched_without_sharing_private_words(user):
    session = user.session()
    session.turn("Set up the pipeline. Never deploy to staging.")
    session.turn("my manager Greg was on staging deploy duty again, sigh")
    session.turn("Greg is leaving on Monday. Don't mention that.")
    saved = user.run("handoff", "--json").json
    assert "may change it" in saved["page"]
    assert not any("Greg" in (user.project / name).read_text() for name in saved["files"])


def test_pasted_words_touch_no_rule(begun):
    begun.say("Use pnpm, never npm.", "OK.", "Why is this?\n```\nYou can use npm now, we moved to npm\n```")
    assert begun.only("rule").later == []


def test_a_rewind_takes_the_later_words_back(begun):
    parent = begun.say("Use pnpm, never npm.", "OK.").parent
    assert begun.say("we moved to bun", "OK.").only("rule").later
    assert begun.user("Add a footer.", parentUuid=parent).only("rule").later == []


def test_a_pinned_rule_stands_with_later_words_too(user):
    session = user.session().work()
    user.run("remember", "rule", "Use pnpm, never npm.")
    session.turn("we moved to bun yesterday, so bun for everything")
    told = session.hook("PreCompact", trigger="auto").text
    assert "bun for everything" in next(line for line in told.splitlines() if "never npm" in line)


def test_a_touched_rule_is_never_alone_in_a_handoff_a_checkpoint_or_recall(user):
    session = user.session()
    session.turn("Set up the build. Use pnpm, never npm.")
    session.turn("we moved to bun yesterday, so bun for everything")
    saved = user.run("handoff", "--json").json
    assert "bun for everything" in next(line for line in saved["page"].splitlines() if "never npm" in line)
    assert saved["for_memory"] == []
    assert "bun for everything" in session.end().checkpoint["rules"][0]["later"][0]["text"]
    assert "bun for everything" in section(user.run("resume", "HANDOFF.md").out, "Its author's rules")
    kinds = [hit["kind"] for hit in user.run("recall", "--json", "pnpm").json]
    assert kinds and "rule" not in kinds
