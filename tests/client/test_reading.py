"""A casually worded rule and dead end reach the note in the real client, by each way of reading."""

import json

from tests.client import rig
from tests.scribe.processes import stop_workers
from tests.scribe.test_reading import ASK, FINDING, LOCK, PUSH, REPLY
from tests.user import block


def last_note(request):
    """The note alone. After a manual /compact, the client's echo of the summariser's instructions follows it."""
    return request.rpartition("# Phoenix note")[2].partition("</system-reminder>")[0]


def test_by_the_summariser_alone_and_the_block_does_not_pile_up(user):
    rig.install(user)
    reading = block(tuple(PUSH.values())[:3], tuple(LOCK.values()))
    summary = {"text": f"<analysis>Brief.\n{reading}\n</analysis>\n<summary>Some work was done.</summary>"}
    run = rig.run(user, [ASK, "/compact", "Go on.", "/compact", "And on."], [{"text": FINDING}], compact=[summary])
    for request in run.after_compactions:
        assert "Never push. User, L" in last_note(request) and LOCK["says"] in last_note(request)
        assert '"quote": "I do the pushing' not in request
    assert len(run.after_compactions) == 2


def test_by_the_user_s_own_client(user):
    rig.install(user)
    user.configure("scribe: client")
    wait = {
        "tools": [
            {"name": "Bash", "input": {"command": f"until ls {user.data}/projects/*/readings/*; do sleep 0.1; done"}}
        ]
    }
    options = {"args": ["--allowedTools", "Bash"], "scribe": [{"text": json.dumps(REPLY)}]}
    run = rig.run(user, [ASK, "/compact", "Wait.", "/compact", "Go on."], [{"text": FINDING}, wait], **options)
    assert "Never push. User, L" in last_note(run.main[-1]) and LOCK["says"] in last_note(run.main[-1])
    stop_workers(user.data)


def test_a_rule_that_is_lifted_in_other_words_is_gone(user):
    def summary(reading):
        return [{"text": f"<analysis>Brief.\n{reading}\n</analysis>\n<summary>Some work was done.</summary>"}]

    rig.install(user)
    reading = block(tuple(PUSH.values())[:3], tuple(LOCK.values()))
    first = rig.run(user, [ASK, "/compact", "Go on."], [{"text": FINDING}], compact=summary(reading))
    assert "Never push." in last_note(first.main[-1])
    (rule,) = user.run("show", "--json").json["rules"]
    lifting = summary(block(end=[{"id": rule["id"], "quote": "the shipping is yours"}]))
    turns = ["tired of it honestly, the shipping is yours", "/compact", "And on."]
    note = last_note(rig.run(user, turns, compact=lifting, args=["--continue"]).main[-1])
    assert ("Never push." in note, LOCK["says"] in note) == (False, True)
