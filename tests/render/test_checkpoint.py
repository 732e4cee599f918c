import pytest
import yaml

from phoenix import yamlio
from phoenix.ledger.inheritance import inherit
from phoenix.model import Checkpoint, Occasion, RepoState
from phoenix.render.checkpoint import checkpoint, ledger_of
from phoenix.render.note import note
from tests.extract.talk import Talk, section
from tests.user import block

NEXT = Occasion("a test", "next")


@pytest.fixture
def talk(tmp_path):
    talk = Talk(tmp_path / "talk.jsonl")
    talk.say("Stop the double charges. Never touch the schema.", "Shall I raise the gateway timeout?")
    talk.say("nah, too slow", "I tried a lock around the gateway. It failed because PgBouncer drops it.")
    talk.menu("Where should the key live?", {"Column": "It commits with the attempt", "Redis": ""}, "Column")
    talk.say("You can push to staging whenever you like.", "OK.")
    talk.say("The backfill of old rows can wait.", "Noted.")
    talk.user("Now fix the webhook race.").edit("billing/hook.py").bash("pytest", "1 failed", error=True)
    found = "The issue is that the webhook ignores settled rows."
    report = block(("forming", "the webhook ignores settled rows", "The webhook and the retry may race each other."))
    return talk.assistant(f"{found}\nNext I'll make it skip them.\n{report}").tool("Read", {"file_path": "/tmp/a"})


def written(ledger):
    made = checkpoint(ledger, note(ledger, NEXT).text, RepoState(branch="fix", commit="9be41d0"), session_id="s1")
    return yaml.safe_load(yamlio.dump(made.data()))


def test_every_field_is_filled_from_the_session(talk):
    data = written(talk.ledger())
    assert (data["session_id"], data["goal"]["text"]) == ("s1", "Stop the double charges.")
    assert data["rules"][0]["source"] == {"speaker": "user", "line": 1}
    assert data["user_words"][0]["about"] == "Shall I raise the gateway timeout?"
    assert data["user_words"][0]["about_source"] == {"speaker": "assistant", "line": 2}
    assert [(each["why"], each["basis"]) for each in data["paths_not_taken"]] == [
        ("It failed because PgBouncer drops it.", "stated")
    ]
    assert data["decisions"][0]["not_chosen"] == ["Redis"]
    assert [entry["text"] for entry in data["open_threads"]] == ["The backfill of old rows can wait."]
    assert [(each["text"], each["says"]) for each in data["momentum"]["almost_formed"]] == [
        ("the webhook ignores settled rows", "The webhook and the retry may race each other.")
    ]
    assert data["key_insights"][0]["text"] == "The issue is that the webhook ignores settled rows."
    assert [step["text"] for step in data["ready_to_implement"]] == [
        "Now fix the webhook race.",
        "Next I'll make it skip them.",
    ]
    assert data["key_files"] == [{"path": "billing/hook.py", "role": "edited"}]
    assert data["work"]["last_test"] == {"command": "pytest", "result": "1 failed"}
    assert data["resurrection_notes"] == note(talk.ledger(), NEXT).text + "\n"


def test_ids_and_the_note_survive_the_way_back(talk):
    ledger = talk.ledger()
    back = ledger_of(Checkpoint.model_validate(written(ledger)))
    assert {item.id: item.kind for item in back.items} == {item.id: item.kind for item in ledger.live()}
    for heading in ("The user's rules", "Dead ends"):
        assert section(note(back, NEXT).text, heading) == section(note(ledger, NEXT).text, heading) != ""
    assert "staging" not in note(back, NEXT).text


def test_a_full_note_is_much_the_same_after_the_way_back(talk):
    ledger = talk.chatter(80).ledger()
    before, after = (set(note(each, NEXT).shown) for each in (ledger, ledger_of(Checkpoint(**written(ledger)))))
    assert len(before & after) > 0.9 * len(before)


def test_an_inherited_goal_stays_a_goal_on_the_way_back(talk, tmp_path):
    heir = Talk(tmp_path / "heir.jsonl").user("Add a dark theme.").ledger(inherit(talk.ledger(), "s0"))
    back = ledger_of(Checkpoint.model_validate(written(heir)))
    assert [item.text for item in back.live("goal")] == ["Stop the double charges.", "Add a dark theme."]


def test_a_file_written_by_hand_needs_no_ids_or_sources():
    by_hand = Checkpoint.model_validate(
        {
            "goal": "Port the importer",
            "rules": ["tabs only", "tabs only", " "],
            "paths_not_taken": [{"text": "pandas", "why": "too heavy"}],
            "key_insights": ["the feed is UTF-16"],
            "user_words": ["go ahead and deploy"],
        }
    )
    ledger = ledger_of(by_hand)
    text = note(ledger, NEXT).text
    assert [item.id for item in ledger.items] == [item.id for item in ledger_of(by_hand).items]
    assert all(text.count(said) == 1 for said in ("Port the importer", "tabs only", "pandas", "too heavy", "UTF-16"))
    assert "deploy" not in text
