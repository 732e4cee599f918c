import pytest

from phoenix.model import REMARK_LIMIT, Item, Quote, Remark, Source
from phoenix.rhythm.render import unveiling
from phoenix.session import gate
from tests.rhythm.talks import CIRCLING, EXPLORING, paced, play

PARKING = "Let's leave the search autocomplete for later."
NEAR = "How fast would autocomplete be in the search box?"
IDEA = "Rank search autocomplete by popularity"


def say(session, *prompts):
    return play(session, paced(30, prompts))


@pytest.fixture
def parked(user):
    session = user.session()
    say(session, "Speed up the product page.", PARKING)
    return session


def unveilings(user):
    events = user.run("rhythm", "--json").json["signature"]["breathing_events"]
    return [each["turn"] for each in events if each["type"] == "pod_unveiled"]


def test_a_deferred_thread_is_unveiled_once_when_the_talk_comes_near(user, parked):
    *elsewhere, near = say(parked, *EXPLORING[:3], NEAR)
    assert not any(elsewhere)
    assert f'User, L3: "{PARKING}"' in near
    assert "not a request" in near
    user.configure("on_compact: off")
    parked.compaction()
    assert not any(say(parked, *EXPLORING[3:6], NEAR))
    assert unveilings(user) == [6]


def test_an_idea_that_was_parked_twice_is_unveiled_once(user, parked):
    user.run("remember", "idea", IDEA)
    assert sum(map(bool, say(parked, *EXPLORING[:3], NEAR, NEAR, NEAR))) == 1


def test_staying_near_what_was_just_parked_unveils_nothing(parked):
    assert not any(say(parked, NEAR, "Is search autocomplete hard?", "Who asked for search autocomplete?", NEAR))
    assert PARKING in say(parked, EXPLORING[0], NEAR)[-1]


def test_a_bare_deferral_parks_what_it_answers(user):
    session = user.session()
    session.turn("Speed up the product page.", "It is fast now. Should I add autocomplete to the search box?")
    told = say(session, "not now, later", *EXPLORING[:3], NEAR)[-1]
    assert ("add autocomplete" in told, "not now, later" in told) == (True, True)


def test_a_remembered_idea_is_a_pod(user):
    session = user.session()
    say(session, EXPLORING[0])
    assert user.run("remember", "idea", IDEA).code == 0
    assert IDEA in say(session, NEAR)[0]


def test_an_idea_remembered_before_the_session_speaks_once(user):
    user.run("remember", "idea", IDEA)
    assert [IDEA in told for told in say(user.session(), *EXPLORING[:2], NEAR, NEAR)] == [False, False, True, False]


def test_a_deferred_thread_that_the_note_holds_is_not_repeated(user, parked):
    session = parked.clear()
    assert PARKING in session.continued.model
    assert not any(say(session, *EXPLORING[:3], NEAR))
    assert unveilings(user) == []


def test_a_loose_likeness_is_enough_only_when_fatigue_is_hard(user):
    idea = "Mock the system clock wherever a token or a coupon has a lifetime"
    fresh = user.session()
    user.run("remember", "idea", idea, "--scope", "session")
    assert not any(say(fresh, *EXPLORING[:4], CIRCLING[0]))
    tired = fresh.end().owner.session(PHOENIX_ON_STARTUP="full")
    user.run("remember", "idea", idea, "--scope", "session")
    told = say(tired, *CIRCLING)
    (turn,) = [n for n, text in enumerate(told) if idea in text]
    assert user.run("rhythm", "--json").json["samples"][turn]["fatigue_status"] == "hard"


def test_a_pod_that_another_remark_displaces_keeps_its_chance(user, parked):
    say(parked, *EXPLORING[:3])
    manager = user.manager()
    with manager.open(parked.session_id) as opened:
        gate.offer(opened.session, Remark(key="other", text="Something else."))
    manager.database.close()
    first, second = say(parked, NEAR, NEAR)
    assert (first, PARKING in second, unveilings(user)) == ("Something else.", True, [7])


def test_a_forgotten_pod_is_silent(user, parked):
    assert user.run("forget", "search autocomplete").code == 0
    assert not any(say(parked, *EXPLORING[:3], NEAR))


def test_pods_can_be_switched_off(user, parked):
    user.configure("pods: false")
    assert not any(say(parked, *EXPLORING[:3], NEAR))


def test_a_long_remark_keeps_its_quotation_closed():
    about = Quote(text="offer " * 66, source=Source(speaker="assistant", line=1))
    item = Item(id="a", kind="idea", text="word " * 300, source=Source(speaker="user", line=2), about=about)
    text = unveiling(item, REMARK_LIMIT)
    assert len(text) <= REMARK_LIMIT
    assert text.endswith('…"')
