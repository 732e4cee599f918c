import tempfile
from itertools import pairwise
from pathlib import Path
from unittest import mock

import pytest
from hypothesis import given
from hypothesis import strategies as st

from phoenix.attention.wells import wells
from phoenix.extract import advance
from phoenix.extract.passages import passages
from phoenix.ledger import limits
from phoenix.ledger.operations import apply
from phoenix.model import TEXT_LIMIT, Ledger, Prompt, Reply, Rewind, Summary
from tests.extract.talk import Talk

DEAD_END = "I tried an advisory lock. It failed because PgBouncer drops it between statements."
PROMPTS = [
    *("Fix the retry path.", "Never touch the schema.", "You can touch the schema now.", "yes", "nah, too slow", "b"),
    *("never mind", "Let's go back to the advisory lock.", "不要修改迁移目录。", "[Request interrupted by user]"),
]
REPLIES = [
    *(DEAD_END, "Shall I raise the timeout?", "A) A queue\nB) A cron job\nWhich one?", "Let me try a thread pool."),
    *("The backfill is not implemented yet.", "I implemented the backfill.", "You're right, the cache is not shared."),
]
MOVES = st.one_of(
    st.sampled_from(PROMPTS).map(lambda text: lambda talk: talk.user(text)),
    st.sampled_from(REPLIES).map(lambda text: lambda talk: talk.assistant(text)),
    st.text(max_size=60).map(lambda text: lambda talk: talk.say(text, text)),
    st.sampled_from(
        [
            lambda talk: talk.edit("a.py", "x", "y"),
            lambda talk: talk.edit("a.py", "y", "x"),
            lambda talk: talk.bash("pytest", "1 failed", error=True),
            lambda talk: talk.reject("Bash", {"command": "git push"}, "I push"),
            lambda talk: talk.menu("Where?", {"Here": "near", "There": "far"}, "Here"),
            lambda talk: talk.compact("- The user said never to vendor the parser library."),
            lambda talk: talk.chatter(3),
            lambda talk: talk.user("Start over with the parser.", parentUuid="one-parent"),
        ]
    ),
)


@given(moves=st.lists(MOVES, min_size=1, max_size=30), cuts=st.sets(st.integers(0, 150), max_size=25))
def test_reading_in_pieces_gives_the_same_ledger_as_reading_whole(moves, cuts):
    with tempfile.TemporaryDirectory() as folder, pytest.MonkeyPatch.context() as patch:
        patch.setattr(limits, "MOST_ITEMS", 12)
        patch.setattr(limits, "_KEPT", 9)
        talk = Talk(Path(folder, "talk.jsonl"))
        for move in moves:
            move(talk)
        events, pieces = talk.events(), Ledger()
        for start, end in pairwise([0, *sorted(cuts), None]):
            advance(pieces, events[start:end])
            pieces = Ledger.model_validate_json(pieces.model_dump_json())
        assert pieces == talk.ledger()
        assert len({item.id for item in pieces.items}) == len(pieces.items)


@given(moves=st.lists(MOVES, min_size=1, max_size=30))
def test_nothing_but_an_operation_changes_the_items(moves):
    ledger, after_the_last = Ledger(), [[]]

    def items():
        return [item.model_dump() for item in ledger.items]

    def watched(*given):
        assert items() == after_the_last[0]
        result = apply(*given)
        after_the_last[0] = items()
        return result

    with tempfile.TemporaryDirectory() as folder, mock.patch("phoenix.ledger.writer.apply", watched):
        talk = Talk(Path(folder, "talk.jsonl"))
        for move in moves:
            move(talk)
        advance(ledger, talk.events())
    assert items() == after_the_last[0]


def test_a_rewind_gives_back_the_label_that_the_abandoned_turn_took_off(talk):
    talk.say("Speed up the invoice export.", "The index is in. Next step: batch the PDF renderer.")
    before, (step,) = talk.parent, talk.texts("step")
    assert talk.say("Drop that, do the footer first.", "The footer is fixed.").texts("step") == []
    assert talk.user("What does the index cover?", parentUuid=before).texts("step") == [step]


def test_the_ledger_stays_bounded(talk):
    for _ in range(6):
        talk.chatter(100).compact()
    ledger = talk.ledger()
    assert len(ledger.items) <= limits.MOST_ITEMS
    assert len(ledger.model_dump_json()) < 200_000
    assert (ledger.turn, ledger.cycle) == (600, 7)


@pytest.mark.parametrize(
    "piece", ["a", ".", ". ", "`", "(", "*", "- ", "\n", "|", '"', "不", "never ", "1. ", "[", " "]
)
def test_a_huge_message_of_one_character_gives_a_few_short_items(piece):
    ledger, text = Ledger(), f"Fix it {piece * (100_000 // len(piece))} now"
    advance(ledger, [Prompt(1, 0, "a", text), Reply(2, 0, "b", text), Summary(3, 0, "c", text)])
    assert 0 < len(ledger.items) < 100
    assert all(len(item.text) <= TEXT_LIMIT for item in ledger.items)


def test_ids_are_the_same_in_a_fork(talk, tmp_path):
    talk.say("Fix the retry path. Never touch the schema.", DEAD_END)
    fork = Talk(tmp_path / "fork.jsonl").raw({"type": "mode"})
    for row in talk.path.read_text().splitlines():
        fork.raw(row)
    assert [item.id for item in fork.ledger().items] == [item.id for item in talk.ledger().items]
    assert [len(item.id) for item in talk.ledger().items] == [6, 6, 6]


def test_a_rewind_takes_back_all_that_the_abandoned_lines_caused(talk):
    talk.say("Fix the retry path. Never touch the schema.", DEAD_END)
    before = talk.ledger()
    talk.say("You can touch the schema now. Let's go back to the advisory lock. Never use Redis.", "On it.")
    ledger = talk.edit("schema.sql").assistant("The schema has a new column.").ledger()
    assert [item.text for item in ledger.live("rule", "dead_end")] == ["Never use Redis."]
    advance(ledger, [Rewind(9, 0, "", since=3)])
    assert (ledger.items, ledger.last_replies) == (before.items, before.last_replies)
    assert list(ledger.files) == ["/home/u/shop/schema.sql"]


def test_rewinding_the_first_prompt_replaces_the_goal(talk):
    talk.say("Fix the retry path.", "It is in charge.py.").user("Fix the webhook race.", parentUuid=None)
    assert talk.texts() == ["Fix the webhook race."]


def test_a_compaction_records_what_its_summary_kept_and_dropped(talk):
    talk.say("Fix the retry path. Never touch the schema.", DEAD_END)
    ledger = talk.compact("The task is to fix the retry path. An advisory lock was tried.").ledger()
    goal, rule, dead_end = ledger.items
    assert (ledger.compactions[0].kept, ledger.compactions[0].dropped) == ([goal.id], [rule.id, dead_end.id])
    assert talk.assistant("Going on.").ledger().summary == ""


def test_the_prose_of_a_summary_makes_no_item(begun):
    before = len(begun.ledger().items)
    begun.compact("Errors and fixes:\n- Streaming the PDF was ruled out because the footer needs the page count.")
    assert len(begun.ledger().items) == before


def test_a_summary_does_not_bring_back_a_lifted_rule(begun):
    begun.say("Never touch the migrations folder.", "OK.", "You can touch the migrations folder now.", "OK.")
    assert begun.compact("- The user said to never touch the migrations folder in this project.").texts("rule") == []


@pytest.mark.parametrize("reply", ["", "OK."])
def test_twenty_compactions_that_repeat_the_note_change_no_item(talk, reply):
    talk.say("Fix the retry path. Never touch the schema.", DEAD_END).chatter(5).bash("pytest", "1 failed, 6 passed")
    talk.assistant("One test still fails.")
    items = talk.ledger().items
    for _ in range(20):
        talk.compact(talk.note("same"))
        if reply:
            talk.assistant(reply)
    assert talk.ledger().items == items


def test_wells_are_the_subjects_that_the_work_returns_to(talk):
    for n in range(6):
        talk.user(f"Please check the idempotency key again, for tenant{n}.").edit("billing/idempotency_key.py")
        talk.assistant(
            f"The issue is that `charge_card` makes a new idempotency key in branch{n}, so the file is wrong."
        )
    (well,) = wells(talk.ledger())
    assert (well.name, well.file) == ("idempotency key", "/home/u/shop/billing/idempotency_key.py")
    assert well.insight.startswith("The issue is that `charge_card` makes a new idempotency key")
    assert 0.3 < well.strength < 0.9


def test_words_of_any_session_are_no_wells(talk):
    for n in range(8):
        talk.user(f"Check the app again, the file use in step{n} is off.")
        talk.assistant(f"The app reads the config file twice in case{n}, because the server starts the script again.")
    assert wells(talk.ledger()) == []


def test_a_language_without_cues_still_keeps_its_words(talk):
    asked, ruled = "Napraw eksport faktur do PDF.", "Katalogu migracji nigdy nie ruszaj, korzysta z niego inna usługa."
    found = "Eksport jest wolny, ponieważ `render_page` za każdym razem wczytuje czcionki z dysku."
    text = talk.say(asked, found, ruled, "Rozumiem.", "ห้ามแก้ไขโฟลเดอร์การย้ายข้อมูล", "เข้าใจแล้ว").note()
    assert all(said in text for said in (asked, ruled, found, "ห้ามแก้ไขโฟลเดอร์การย้ายข้อมูล"))


def test_a_table_loses_its_header_and_no_row_to_one_without_words():
    table = "| Engine | Result |\n|---|---|\n| cairo | leaks fonts |\n| ✅ | ✅ |\n| skia | too slow |"
    assert [each.text for each in passages(table)] == ["cairo | leaks fonts", "skia | too slow"]
