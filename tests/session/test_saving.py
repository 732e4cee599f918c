"""No update of a stored session is lost, and none that is invalid passes unnoticed."""

import sqlite3
from contextlib import closing

import pytest

from phoenix.errors import Busy
from phoenix.session import saving, sync_transcript
from phoenix.store.files import locked
from tests.user import RULE

pytestmark = pytest.mark.no_daemon


def test_two_processes_that_both_went_on_without_the_lock_keep_both_their_updates(user):
    session = user.session().work()
    with user.manager().open(session.session_id) as slow:
        session.user("Do not log card numbers.").assistant("Fine.")
        with user.manager().open(session.session_id) as quick:
            sync_transcript(quick)
            saving.write(quick, "pressure")
            quick.session.triggers.pressure = 1
            quick.tell("From the quick one.")
        saving.write(slow, "manual")
        slow.session.operator = "The slow one"
        slow.tell("From the slow one.")
    stored = user.manager().load(session.session_id)
    assert [write.trigger for write in stored.history] == ["crystallization", "pressure", "manual"]
    assert (stored.triggers.pressure, stored.operator) == (1, "The slow one")
    assert stored.messages == ["From the quick one.", "From the slow one."]
    assert [item.text for item in stored.ledger.live("rule")] == [RULE, "Do not log card numbers."]


@pytest.mark.parametrize("request_", ["/phoenix off", "/phoenix fresh"])
def test_a_stalled_process_does_not_undo_what_the_user_asked_meanwhile(user, request_):
    session = user.session().work().clear()
    with user.manager().open(session.session_id) as slow:
        session.ask(request_)
        session.user("Tidy the blog.").assistant("Fine.")
        sync_transcript(slow)
    assert RULE not in session.compaction().model


def test_a_stalled_process_does_not_bring_back_an_erased_session(user):
    session = user.session().work()
    with user.manager().open(session.session_id):
        assert user.run("forget", "--session", session.session_id, "--yes").code == 0
    assert b"ledger_v1" not in user.stored_bytes()


@pytest.mark.parametrize("body", ["'torn {'", "json_set(body, '$.ledger.items[0].kind', 'unheard of')"])
def test_an_invalid_stored_session_is_reported_and_loses_nothing(user, body):
    session = user.session(PHOENIX_ON_CLEAR="full").work().clear()
    session.turn("Add a refund export. Do not log card numbers.")
    with closing(sqlite3.connect(user.data / "phoenix.db")) as db, db:
        db.execute(f"UPDATE sessions SET body = {body} WHERE id = ?", (session.session_id,))
    assert f"session {session.session_id[:8]} is invalid" in session.ask("Go on.").user
    note = session.compaction().model
    assert (RULE in note, "card numbers" in note) == (True, True)


def test_a_pin_is_not_lost_to_an_erasure_that_could_not_get_the_lock(user):
    user.run("remember", "rule", "Amounts are cents.")
    manager = user.manager()
    with locked(user.data / "run/curation.lock", 1), pytest.raises(Busy):
        manager.curations.erase(lambda entry: True)
    assert [entry.text for entry in manager.curations.read()] == ["Amounts are cents."]
