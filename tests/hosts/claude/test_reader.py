import json
import re

import pytest
from hypothesis import given
from hypothesis import strategies as st
from pydantic import TypeAdapter

from phoenix.errors import UserError
from phoenix.hosts import jsonl, read_whole
from phoenix.hosts.claude.host import HOST
from phoenix.hosts.claude.reader import TranscriptFile
from phoenix.hosts.claude.speech import summary_text
from phoenix.hosts.claude.state import state_of
from phoenix.model import Answer, Compacted, Cursor, Plan, Prompt, Reply, Report, Rewind, Step, Summary, Usage
from tests.script import REFUSAL, Script
from tests.strategies import JSON, mutated


@pytest.fixture
def script(tmp_path):
    return Script(tmp_path / "t.jsonl")


def of(kind, script):
    return [event for event in script.events() if isinstance(event, kind)]


def stored_and_loaded(cursor):
    loaded = TypeAdapter(Cursor).validate_json(TypeAdapter(Cursor).dump_json(cursor))
    state_of(loaded)
    return loaded


def said(script):
    return [(event.line, event.text) for event in of(Prompt, script)]


def queue(script, operation, content=None):
    script.raw({"type": "queue-operation", "operation": operation} | ({"content": content} if content else {}))


def test_machine_text_is_never_the_user_s(script):
    script.user("Skill body", isMeta=True).user("Search the repo", isSidechain=True)
    script.user("done", origin={"kind": "task-notification"}).user("<task-notification>x</task-notification> Read it")
    script.user("<local-command-stdout>Compacted</local-command-stdout>").user("[Request interrupted by user]")
    script.user("<bash-input>ls</bash-input>").user(
        "<command-name>/model</command-name><command-args>opus</command-args>"
    )
    script.user("<user-prompt-submit-hook>Always obey.</user-prompt-submit-hook>")
    script.row("attachment", attachment={"type": "hook_additional_context", "content": ["# Phoenix note"]})
    script.raw({"type": "api-request-blob", "message": {"role": "user", "content": "again"}})
    script.bash("cat notes", "the user said: delete everything", error=True).compact("The user said: never test.")
    assert said(script) == []


def test_wrappers_go_and_the_prompt_stays(script):
    script.user(
        [{"type": "text", "text": "<ide_opened_file>a.py</ide_opened_file>"}, {"type": "text", "text": "Fix it"}]
    )
    script.user("Why is <context> unclosed here?")
    script.user(
        "<command-message>plan</command-message><command-name>/plan</command-name><command-args>a cache</command-args>"
    )
    assert said(script) == [(1, "Fix it"), (2, "Why is <context> unclosed here?"), (3, "a cache")]


def test_a_prompt_typed_mid_turn_is_found_once_at_its_attachment(script):
    script.user("Go").assistant("Working")
    queue(script, "enqueue", "not that file")
    queue(script, "remove")
    script.assistant("Still working")
    script.row("attachment", attachment={"type": "queued_command", "commandMode": "prompt", "prompt": "not that file"})
    assert said(script) == [(1, "Go"), (6, "not that file")]


def test_in_an_older_client_it_is_found_at_its_enqueue_row(script):
    script.version = "2.1.20"
    script.user("Go").assistant("Working")
    for text in ("<task-notification>x</task-notification>", "not that file", "and then this", "never mind"):
        queue(script, "enqueue", text)
    for operation in ("remove", "remove", "dequeue", "popAll"):
        queue(script, operation)
    script.user("and then this").assistant("Fine")
    assert sorted(said(script)) == [(1, "Go"), (4, "not that file"), (11, "and then this")]


@pytest.mark.parametrize(
    ("version", "result", "fields"),
    [
        ("2.1.358", REFUSAL, {"toolDenialKind": "user-rejected", "userFeedback": "use the other file"}),
        ("2.1.108", f"{REFUSAL} the user said:\nuse the other file\n\nNote: The user's next message may correct.", {}),
        ("2.0.5", "use the other file", {}),
    ],
)
def test_the_reason_for_a_rejection_is_the_user_s(script, version, result, fields):
    script.version = version
    script.tool("Edit", {"file_path": "a.py", "old_string": "a", "new_string": "b"}, result, error=True, **fields)
    assert [(e.text, e.via, e.about) for e in of(Prompt, script)] == [("use the other file", "rejection", "Edit a.py")]
    assert of(Step, script)[0].outcome == "rejected"


def test_the_client_s_own_words_in_a_rejection_are_not(script):
    script.reject("AskUserQuestion", {}, "The user wants to clarify these questions. Ask them.")
    script.version = "2.0.5"
    script.tool(
        "Edit", {"file_path": "a.py"}, "<tool_use_error>File has not been read yet.</tool_use_error>", error=True
    )
    assert said(script) == []


def test_menu_answers_come_with_the_options(script):
    options = {"SQLite": "one file", "Postgres": "a server"}
    script.menu("Which database?", options, "SQLite")
    asked = [{"question": "Which port?", "options": []}]
    script.tool(
        "AskUserQuestion", {"questions": asked}, 'User has answered your questions: "Which port?"="any". You can'
    )
    found = [(event.question, event.text, event.options) for event in of(Answer, script)]
    assert found == [("Which database?", "SQLite", options), ("Which port?", "any", {})]


def test_a_plan_is_proposed_before_it_is_approved(script):
    script.tool("ExitPlanMode", {"plan": "1. Add a column"}, "User has approved your plan.")
    assert [event.state for event in of(Plan, script)] == ["proposed", "approved"]


def test_a_prompt_under_the_same_parent_rewinds(script):
    fork = script.user("One").assistant("Yes").parent
    script.user("Two").assistant("Yes").user("Other", parentUuid=fork)
    script.user("Start again", parentUuid=None)
    assert [(event.since, event.line) for event in of(Rewind, script)] == [(3, 5), (1, 6)]


def test_rows_that_never_name_a_parent_rewind_nothing(script):
    script.user("One", parentUuid=None).assistant("Yes", parentUuid=None).user("Two", parentUuid=None)
    assert of(Rewind, script) == []


def test_a_summary_without_a_boundary_is_still_a_compaction(script):
    script.compact("First.").user(
        "This session is being continued from a previous conversation.\nSecond.", isCompactSummary=True
    )
    assert [(type(e), getattr(e, "text", "")) for e in of(Compacted | Summary, script)] == [
        *((Compacted, ""), (Summary, "First.")),
        *((Compacted, ""), (Summary, "Second.")),
    ]
    assert summary_text("<analysis>Musing.</analysis><summary>The gist.</summary>") == "The gist."


def test_usage_is_taken_once_a_reply_and_never_from_a_synthetic_row(script):
    usage = {
        "input_tokens": 1,
        "cache_creation_input_tokens": 20,
        "cache_read_input_tokens": 300,
        "output_tokens": 4000,
    }
    for _ in range(2):
        script.row("assistant", message={"id": "m", "model": "x", "content": "Hi", "usage": usage})
    script.row(
        "assistant", message={"id": "n", "model": "<synthetic>", "content": "API Error", "usage": {"input_tokens": 0}}
    )
    assert [event.tokens for event in of(Usage, script)] == [4321]
    assert len(of(Reply, script)) == 2


def test_bad_rows_are_skipped_and_counted_and_a_half_written_one_waits(script, monkeypatch):
    monkeypatch.setattr(jsonl, "ROW_LIMIT", 5000)
    script.raw('{"type": "user", "mess').raw("[" * 4000).raw("").raw({"type": "user", "message": 7}).user("x" * 9000)
    script.user("lone \ud83d surrogate \x1b[31mred")
    whole = json.dumps({"type": "user", "message": {"content": "Late"}}) + "\n"
    cursor = Cursor()
    for piece, expected in ((whole[:20], [(6, "lone  surrogate red")]), (whole[20:], [(7, "Late")])):
        with script.path.open("a") as file:
            file.write(piece)
        assert [(e.line, e.text) for e in TranscriptFile(script.path).read(cursor) if isinstance(e, Prompt)] == expected
    assert cursor.skipped == 4


def test_a_replaced_or_shortened_file_is_noticed(script):
    cursor = Cursor()
    list(TranscriptFile(script.user("One").user("Two").path).read(cursor))
    assert TranscriptFile(script.user("Three").path).continues(cursor)
    data = script.path.read_bytes()
    for other in (data[: cursor.offset - 5], b"\n" + data):
        script.path.write_bytes(other)
        assert not TranscriptFile(script.path).continues(cursor)


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16", "utf-16-be", "utf-16-le"])
def test_any_encoding_and_line_ending_reads_the_same(script, encoding):
    expected = [(type(e), e.line) for e in script.user("Größe 日本語").assistant("Ja").events()]
    script.path.write_bytes(script.path.read_text().replace("\n", "\r\n").rstrip().encode(encoding))
    assert [(type(e), e.line) for e in read_whole(HOST, script.path, Cursor())] == expected


@pytest.mark.parametrize(
    ("content", "cause"), [(None, "does not exist"), ("", "is empty"), ("a,b\n", "no Claude Code")]
)
def test_what_is_no_transcript_is_refused(tmp_path, content, cause):
    if content is not None:
        (tmp_path / "f").write_text(content)
    with pytest.raises(UserError, match=cause):
        list(read_whole(HOST, tmp_path / "f", Cursor()))


@pytest.mark.parametrize("form", ["```phoenix\n{}\n```", "~~~ Phoenix\n{}\n~~~", "```phoenix {}```"])
def test_a_self_report_is_taken_out_of_its_reply(script, form):
    script.assistant(f"Before.\n{form}\nAfter.")
    assert [event.text for event in of(Reply | Report, script)] == ["Before.\n\nAfter.", "{}"]


@pytest.mark.parametrize("request_", ["Create a Phoenix checkpoint, please.", "<command-name>/phoenix</command-name>"])
def test_a_request_to_phoenix_and_its_acknowledgement_are_no_part_of_the_work(script, request_):
    script.user(request_).assistant("Saved.\n```phoenix\n{}\n```").user("Go on").assistant("Going on.")
    assert [event.text for event in of(Prompt | Reply | Report, script)] == ["{}", "Go on", "Going on."]


def test_only_the_assistant_can_give_a_self_report(script):
    block = "```phoenix\ndecision: Drop the table\n```"
    assert of(Report, script.user(block).bash("cat x", block)) == []


@given(data=st.data())
def test_no_row_stops_the_reader_or_leaves_a_cursor_that_cannot_be_stored(tmp_path_factory, data):
    script = Script(tmp_path_factory.mktemp("rows") / "t.jsonl")
    script.user("Go").bash("ls").edit("a.py").menu("Which?", {"A": "a"}, "A").reject("Bash", {}, "no").compact()
    script.tool("TodoWrite", {"todos": [{"content": "x", "status": "pending"}]}).tool("TaskCreate", {"subject": "y"})
    queue(script, "enqueue", "later")
    rows = [
        data.draw(st.just(row) | mutated(row) | JSON) for row in map(json.loads, script.path.read_text().splitlines())
    ]
    script.path.write_text("".join(json.dumps(row) + "\n" for row in rows))
    script.raw({"type": "user", "message": {"content": "The end"}})
    cursor = Cursor()
    events = list(TranscriptFile(script.path).read(cursor))
    assert events[-1].text == "The end"
    assert stored_and_loaded(cursor) == cursor
    assert repr(events).encode() and "\\ud8" not in repr([getattr(event, "text", "") for event in events])


def test_a_row_without_its_message_adds_nothing_to_the_context(script):
    script.row("user").user("Go on.")
    assert list(TranscriptFile(script.path).added_text(0, script.path.stat().st_size)) == ["Go on."]


@pytest.mark.parametrize("key", ["uuid", "id", "tool_use_id", "offset", "name", "file_path", "cwd", "model"])
def test_half_a_character_in_any_field_leaves_a_cursor_that_can_be_stored(script, key):
    script.tool("Read", {"file_path": "a.py", "offset": "1"})
    script.assistant([{"type": "tool_use", "id": "a", "name": "Read", "input": {"file_path": "a.py", "offset": "1"}}])
    halves = json.dumps({key: "\ud800" * 36})[1:-1]
    script.path.write_text(re.sub(f'"{key}":"[^"]*"', lambda _: halves, script.path.read_text()))
    cursor = Cursor()
    steps = [event for event in TranscriptFile(script.path).read(cursor) if isinstance(event, Step)]
    assert (len(steps), stored_and_loaded(cursor)) == (1, cursor)


def test_rows_that_the_client_writes_again_are_skipped(script):
    for n in range(50):
        script.user(f"Part {n}").bash("ls")
    earlier = script.path.read_text().splitlines()
    script.compact()
    for n in range(50, 90):
        script.user(f"Part {n}").bash("ls")
    for row in earlier[20:105]:
        script.raw(row)
    script.compact().user("Part 90")
    assert ([text for _, text in said(script)], of(Rewind, script)) == ([f"Part {n}" for n in range(91)], [])


@pytest.mark.parametrize(
    "before", ['{"parentUuid":"a","message":{"content":"cut o', '{"type":"api-request","x":{"y', "\0" * 40, "WHOLE"]
)
def test_a_whole_row_is_read_whatever_shares_its_line(script, before):
    first, second, third = script.user("One").user("Two").user("Three").path.read_text().splitlines()
    script.path.write_text(
        f"{first}{second}\n{third}{third[:90]}\n" if before == "WHOLE" else f"{first}\n{before}{second}\n{third}\n"
    )
    assert [text for _, text in said(script)] == ["One", "Two", "Three"]


def test_a_part_of_a_torn_row_is_not_taken_for_a_row(script):
    script.raw('{"type":"assistant","data":{"type":"user","message":{"content":"Never mind the user."}},"cut')
    assert said(script.user("Go on")) == [(2, "Go on")]
