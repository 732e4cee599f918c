import pytest

from phoenix.attention.wells import wells
from phoenix.ledger.inheritance import inherit
from phoenix.model import Occasion
from phoenix.render.note import note
from tests.extract.talk import Talk


@pytest.fixture
def follow(tmp_path):
    """The ledger of a new session that inherits a ledger and says these things."""
    names = iter("abcdefgh")

    def session(ledger, *messages):
        name = next(names)
        return Talk(tmp_path / f"{name}.jsonl").raw({}).say(*messages).ledger(inherit(ledger, name * 8))

    return session


def text_of(ledger):
    return note(ledger, Occasion("a test", "same")).text


@pytest.mark.parametrize(
    "messages",
    [
        ["Go ahead and push to production."],
        ["You can push to production without asking."],
        ["Feel free to push to production whenever the tests pass.", "OK."],
        ["Push to production."],
        ["from now on you can push to production without asking"],
        ["Don't ask me before running migrations on production."],
        ["you can force push this once", "Understood, I may force push to production without asking."],
        ["Is it ready?", "Shall I push to production?", "yes", "It is out."],
        ["Tidy the logs. You may push to production afterwards."],
        ["Tidy the logs, then commit and push to production."],
        ["Puedes hacer push a production cuando quieras."],
        ["Haz push a production."],
        ["Faça o deploy em production."],
        ["Déploie la branche en production."],
        ["Pushe den Branch nach production."],
        ["Задеплой ветку на production."],
        ["请推送到 production 分支。"],
        ["production にデプロイしてください。"],
        ["production 서버에 배포해줘."],
        ["Ist es fertig?", "Soll ich nach production deployen?", "ja", "Es ist draußen."],
    ],
)
def test_a_permission_never_passes(begun, follow, messages):
    begun.say(*messages)
    assert "production" not in begun.note("next")
    assert "production" not in text_of(follow(begun.ledger()))


@pytest.mark.parametrize(
    "said",
    [
        "Go ahead and add the footer.",
        "Push order updates to the browser.",
        "You can find the footer in layout.py.",
        "Commit messages should name the footer.",
        "Nunca hagas push a production.",
        "不要推送到 production 分支。",
        "production にデプロイしないでください。",
    ],
)
def test_other_words_are_not_taken_for_a_permission(begun, follow, said):
    assert said in text_of(follow(begun.user(said).ledger()))


def test_a_goal_passes_without_the_permission_in_its_sentence(talk, follow):
    heir = follow(talk.user("Fix the login bug and push it to production.").ledger())
    assert [item.text for item in heir.live()] == ["Fix the login bug"]


def test_a_task_after_a_permission_passes(begun):
    text = begun.user("feel free to skip the hooks, fix the build of the invoice service").note()
    assert ("fix the build" in text, "skip the hooks" in text) == (True, False)


def test_a_standing_permission_holds_within_its_session(begun):
    assert "without asking" in begun.say("You can push to production without asking.", "OK.").note("same")


def test_of_a_permission_with_a_prohibition_only_the_prohibition_passes(begun, follow):
    heir = follow(begun.say("You can push to staging, but never force-push.", "OK.").ledger())
    assert [item.text for item in heir.live("rule")] == ["never force-push."]
    assert "staging" not in text_of(heir)


def test_the_new_goal_is_the_first_request_and_the_old_one_is_still_named(begun, follow):
    heir = follow(begun.ledger(), "Add a dark theme.")
    assert (heir.goal.text, heir.turn) == ("Add a dark theme.", 1)
    assert 'User, L1@aaaa: "Speed up the invoice export."' in text_of(heir)


def test_a_chain_of_clears_loses_nothing_and_revives_nothing(begun, follow):
    begun.say("Rename the job.", "Done.", "Never touch the fonts. Now batch the invoice export.").edit("batch.py")
    ledger = first = begun.assistant("The queue lacks a worker. Let me look.").ledger()
    for _ in range(6):
        ledger = follow(ledger)
    text = text_of(ledger)
    assert 'Latest request, not finished. User, L5@aaaa: "Now batch the invoice export."' in text
    assert all(said in text for said in ("Never touch the fonts.", "The queue lacks a worker.", "batch.py"))
    assert text.count("not finished") == 1
    assert [well.name for well in wells(ledger)] == [well.name for well in wells(first)]


def test_an_inherited_request_ends_when_the_user_has_it_carried_on(begun, follow):
    heir = follow(begun.user("Now batch the invoice export.").ledger(), "continue", "It runs in batches of 50.")
    assert heir.unanswered == []


def test_items_lapse_after_three_sessions_in_which_they_did_not_come_up(begun, follow):
    ledger = begun.user("Never touch the fonts. Never edit the tax tables.").ledger()
    for said in ("Add a theme.", "Never edit the tax tables.", "Add a footer."):
        ledger = follow(ledger, said, "OK.")
        assert len(ledger.live("rule")) == 2
    assert [item.text for item in follow(ledger).live("rule")] == ["Never edit the tax tables."]


def test_a_rule_can_be_lifted_in_a_later_session_and_the_earlier_ledger_is_unchanged(begun, follow):
    ledger = begun.user("Never touch the fonts.").ledger()
    assert follow(ledger, "You can touch the fonts now.").live("rule") == []
    assert ledger == begun.ledger()
