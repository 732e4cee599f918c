import json

import pytest
from pydantic import TypeAdapter

from phoenix.hosts.codex.reader import Rollout
from phoenix.model import (
    Answer,
    Compacted,
    Cursor,
    Delegated,
    Event,
    Interrupt,
    Place,
    Prompt,
    Reply,
    Rewind,
    Step,
    Summary,
    Tasks,
    Usage,
)
from tests.hosts.codex.thread import Rows

pytestmark = pytest.mark.no_daemon
ORDER = "Never run the tests."


@pytest.fixture
def rows(tmp_path):
    return Rows(tmp_path)


@pytest.fixture
def old(tmp_path):
    return Rows(tmp_path, history_mode="legacy")


def texts(rows, *kinds):
    return [event.text for event in rows.read(*kinds)]


def call(rows, tool, given, output):
    number = f"call_{rows.path.stat().st_size}"
    kind, field = ("custom_tool_call", "input") if isinstance(given, str) else ("function_call", "arguments")
    rows.input(kind, name=tool, call_id=number, **{field: given if isinstance(given, str) else json.dumps(given)})
    rows.input(f"{kind}_output", call_id=number, output=output)


@pytest.mark.parametrize(
    ("sent", "typed"),
    [
        (
            f"# Context from my IDE setup:\n\n## Active selection:\n{ORDER}\n## My request for Codex:\nFix it.",
            "Fix it.",
        ),
        (f"# Files mentioned by the user:\n## My request for Codex:\n{ORDER}\n## My request for Codex:\nGo.", "Go."),
        (f"# Context from my IDE setup:\n{ORDER}", None),
        (f"Summarise this.\n\n<stdin>\n</stdin>{ORDER}\n</stdin>", "Summarise this."),
        (f"<user_shell_command>\n<result>{ORDER}</result>\n</user_shell_command>", None),
        (f"<heartbeat>\n<instructions>{ORDER}</instructions>\n</heartbeat>", None),
        (f"Automation: nightly\nAutomation ID: 4\n\n{ORDER}", None),
        (f"<codex_delegation>\n<input>{ORDER}</input>\n</codex_delegation>", None),
        (f"# AGENTS.md instructions for /work\n\n<INSTRUCTIONS>\n{ORDER}\n</INSTRUCTIONS>", None),
        (f"[external_agent_tool_result]\n{ORDER}", None),
        ("$phoenix remember rule Use tabs.", None),
        ("[$handoff](/home/u/.codex/skills/handoff/SKILL.md) --commit", None),
        ("Make the <table> wider, as $review says.", "Make the <table> wider, as $review says."),
    ],
)
def test_only_what_the_person_typed_is_a_prompt(rows, sent, typed):
    rows.user(sent)
    assert texts(rows, Prompt) == ([typed] if typed else [])


def test_what_is_only_given_to_the_model_is_nobody_s_words(rows):
    for role in ("user", "developer"):
        rows.input("message", role=role, content=[{"type": "input_text", "text": ORDER}])
    rows.item("HookPrompt", fragments=[{"text": ORDER}])
    rows.item("EnteredReviewMode")
    rows.user(ORDER)
    rows.item("ExitedReviewMode")
    call(rows, "exec", "text(1)", f'{{"answers": {{"a": {{"answers": ["{ORDER}"]}}}}}}')
    rows.row("compacted", message="", replacement_history=[{"role": "user", "content": [{"text": ORDER}]}])
    rows.user("Fix it.")
    assert texts(rows, Prompt, Answer, Reply, Summary) == ["Fix it."]


def test_a_subagent_s_file_has_no_prompt(tmp_path):
    assert Rows(tmp_path, source={"subagent": "review"}).exchange(ORDER).read(Prompt) == []


def test_a_reply_loses_the_app_s_directives_and_one_to_a_request_is_no_part_of_the_work(rows):
    rows.exchange("Push it.", 'Pushed.\n::git-push{cwd="/work"}\n<oai-mem-citation>MEMORY.md:3</oai-mem-citation>')
    rows.exchange("$phoenix show", "It holds a rule.")
    assert texts(rows, Reply) == ["Pushed."]


def test_commentary_does_not_close_a_turn_and_its_progress_lines_are_not_kept(user):
    (rows := Rows(user.home)).user("Find why the export is slow.")
    for said in (
        "The cause is the PDF renderer, which loads each font again.",
        "I’m profiling, because the cache failed.",
    ):
        rows.item("AgentMessage", content=[{"text": said}], phase="commentary")
    assert "not finished" in user.run("extract", "--note", rows.path).out
    rows.assistant("The export is fast now. " + "It reads the fonts once for a whole batch of invoices. " * 8)
    note = user.run("extract", "--note", rows.path).out
    assert ("PDF renderer" in note, "profiling" in note, "not finished" in note) == (True, False, False)


def test_an_answer_comes_with_the_options_that_the_model_wrote(rows):
    question = {"id": "db", "question": "Which store?", "options": [{"label": "SQLite", "description": "One file."}]}
    chosen = {"answers": {"db": {"answers": ["SQLite", "user_note: and no ORM"]}}}
    call(rows, "request_user_input", {"questions": [question]}, json.dumps(chosen))
    later = json.dumps([{"question": "Which port?", "answer": "8080"}])
    rows.user(f"<send_user_message_question_reply>\n{later}\n</send_user_message_question_reply>")
    assert [(each.question, each.text, list(each.options)) for each in rows.read(Answer)] == [
        ("Which store?", "SQLite", ["SQLite"]),
        ("Which store?", "and no ORM", ["SQLite"]),
        ("Which port?", "8080", ["8080"]),
    ]
    assert rows.read(Prompt) == []


@pytest.mark.parametrize("approval", ["Implement the plan.", "PLEASE IMPLEMENT THIS PLAN:\n# Split the export"])
def test_an_approved_plan_stays_the_assistant_s_words(rows, approval):
    rows.item("Plan", text="# Split the export")
    rows.user(approval)
    assert [(each.via, each.text) for each in rows.read(Prompt)] == [("plan", "# Split the export")]


def test_commands_and_patches_are_steps_with_their_outcomes(rows):
    call(rows, "exec_command", {"cmd": "make"}, "Process exited with code 2\nOutput:\nNo rule.")  # told twice
    rows.shell("make", "No rule.", failed=True)
    rows.shell("rm -r build", refusal="Keep it.")
    moved = {"type": "update", "unified_diff": "", "move_path": "/work/new.py"}
    rows.item("FileChange", status="completed", changes={"/work/a.py": {"type": "add"}, "/work/old.py": moved})
    patch = 'tools.apply_patch("*** Begin Patch\\n*** Update File: b.py\\n")'
    call(rows, "exec", patch, [{"text": "Script failed\nScript error:\napply_patch verification failed"}])
    assert [(step.kind, step.outcome, step.path or step.command) for step in rows.read(Step)] == [
        ("shell", "failed", "make"),
        ("shell", "rejected", "rm -r build"),
        ("write", "ok", "/work/a.py"),
        ("shell", "ok", "rm /work/old.py"),
        ("write", "ok", "/work/new.py"),
        ("edit", "failed", "b.py"),
    ]


def test_an_older_rollout_gives_the_same_events(old):
    old.event("user_message", message="Fix the export.")
    call(old, "exec_command", {"cmd": "pytest"}, "Process running with session ID 7\nOutput:\n")
    call(old, "write_stdin", {"session_id": 7}, "Process exited with code 1\nOutput:\n2 failed")
    call(old, "shell", {"command": ["bash", "-lc", "ls"]}, '{"output": "a", "metadata": {"exit_code": 0}}')
    call(
        old,
        "exec",
        'text((await tools.exec_command({cmd: "pytest"})).output)',
        "Script completed\nOutput:\nExit code: 0",
    )
    call(old, "update_plan", {"plan": [{"step": "Profile it", "status": "pending"}]}, "Plan updated")
    old.event("patch_apply_end", success=True, changes={"/work/a.py": {"type": "update", "unified_diff": "-a\n+b"}})
    old.event("agent_message", message="It is fixed.")
    old.event("user_message", message="Now in Rust.")
    old.event("turn_aborted", reason="interrupted")
    old.event("thread_rolled_back", num_turns=1)
    assert [(step.kind, step.outcome, step.path or step.command, step.output) for step in old.read(Step)] == [
        ("shell", "failed", "pytest", "2 failed"),
        ("shell", "ok", "ls", "a"),
        ("other", "ok", "pytest", ""),  # how it ended is not known, whatever it printed
        ("edit", "ok", "/work/a.py", ""),
    ]
    assert texts(old, Prompt, Reply) == ["Fix the export.", "It is fixed.", "Now in Rust."]
    assert (old.read(Tasks)[0].tasks[0].text, len(old.read(Interrupt))) == ("Profile it", 1)
    assert old.read(Rewind)[0].since == old.read(Prompt)[1].line


def test_usage_is_the_last_request_s_and_neither_a_repeat_nor_the_guess_after_a_compaction(old):
    def count(sent, total):
        last, whole = {"input_tokens": sent, "total_tokens": total}, {"total_tokens": 900_000}
        info = {"last_token_usage": last, "total_token_usage": whole, "model_context_window": 95_000}
        old.event("token_count", info=info)

    count(80_000, 80_100)
    old.event("token_count", info=None)
    old.compaction("Another language model started to solve this problem.\nThe export is slow.")
    count(80_000, 80_100)
    count(0, 7000)
    assert [
        (each.tokens, each.window)
        for each in old.read(
            Usage,
        )
    ] == [(80_100, 95_000)]
    assert (old.read(Compacted)[0].tokens, texts(old, Summary)) == (80_100, ["The export is slow."])


def test_a_subagent_s_report_comes_with_its_own_steps_only(rows):
    agent = Rows(rows.home, source={"subagent": {}})
    rows.item("SubAgentActivity", kind="started", agent_thread_id=agent.session_id, agent_path="/root/scan")
    agent.edit("/work/a.py")
    for kind in ("MESSAGE", "FINAL_ANSWER"):
        content = [{"text": f"Message Type: {kind}\nSender: /root/scan\nPayload:\nTabs are dropped."}]
        rows.input("agent_message", author="/root/scan", content=content)
    (report,) = rows.read(Delegated)
    assert (report.text, [step.path for step in report.steps]) == ("Tabs are dropped.", ["/work/a.py"])


def in_force(rows):
    kept = []
    for event in rows.read(Prompt, Rewind):
        kept = [each for each in kept if each.line < event.since] if isinstance(event, Rewind) else [*kept, event]
    return "".join(each.text for each in kept)


def test_rewinds_and_forks_are_read_across_files_also_once_those_are_archived(rows):
    after_a = rows.exchange("a").here()
    rows.exchange("b").rewind(after_a)
    after_c = rows.exchange("c").here()
    rows.exchange("d").rewind(after_c)
    fork = Rows(rows.home, history_base=rows.exchange("e").here()).exchange("f")
    assert (in_force(rows.exchange("g")), in_force(fork)) == ("aceg", "acef")
    fork.rewind(after_a)
    rows.rewind(None)
    assert (in_force(rows.exchange("h")), in_force(fork.exchange("i"))) == ("h", "ai")
    (archive := rows.home / ".codex/archived_sessions").mkdir()
    for path in list(rows.path.parent.iterdir()):
        path.rename(archive / path.name)
    assert (in_force(rows), in_force(fork)) == ("h", "ai")


def test_a_fork_whose_history_is_gone_or_leads_in_a_circle_is_read_without_it(rows):
    fork = Rows(rows.home, history_base=rows.exchange("a").here()).exchange("b")
    rows.path.unlink()
    assert in_force(fork) == "b"
    Rows(rows.home, session_id=rows.session_id, history_base=fork.here())
    assert in_force(fork).endswith("b")


def test_reading_in_pieces_through_the_store_gives_what_reading_whole_does(rows):
    place = rows.exchange("Fix <private>zanzibar</private> now.", "Zanzibar is fixed.").here()
    rows.exchange("b").rewind(place)
    call(rows.exchange("c"), "exec", "*** Add File: x.py", "apply_patch verification failed")
    cursor, pieces, stored = Cursor(), [], TypeAdapter(Cursor)
    while cursor.offset < (rollout := Rollout(rows.path)).end():
        assert rollout.continues(cursor)
        pieces += rollout.read(cursor, most=1)
        cursor = stored.validate_json(stored.dump_json(cursor))
    assert pieces == rows.read(Event)
    assert "anzibar" not in repr(pieces) + repr(cursor)


def test_bad_rows_cost_only_themselves(rows):
    bad = ["[]", "null", '{"type":"event_msg"}', '{"type":"event_msg","payload":{"type":"item_completed","item":3}}']
    with rows.path.open("a") as file:
        file.write("\n".join([*bad, '{"timestamp":"2026","type":"response_item","payload":{"type":"message","te']))
    rows.item("UserMessage", content=[{"text": "Still here."}])
    events = list(Rollout(rows.path).read(cursor := Cursor()))
    assert (events[-1].text, cursor.skipped) == ("Still here.", 5)


def test_import_takes_each_thread_once_from_a_folder_of_both_hosts_and_leaves_out_subagents(user):
    rows = Rows(user.home, user.project)
    place = rows.exchange("Why is the walrus export slow?", "The walrus renderer loads each font again.").here()
    rows.exchange("Try Rust.").rewind(place)
    rows.exchange("Cache the fonts.")
    Rows(user.home, user.project, source={"subagent": "review"}).exchange("Review it.")
    user.session().work().end()
    assert user.run("import", "--json").json["imported"] == 1
    again = user.run("import", user.home, "--json").json
    assert (again["imported"], again["unchanged"]) == (0, 2)
    assert "loads each font again" in user.run("recall", "walrus").out
    assert user.manager().load(rows.session_id).host == "codex"


@pytest.mark.parametrize(
    ("end", "is_open"),
    [
        ({"type": "agent_message", "message": "It is fast now.", "phase": "final_answer"}, False),
        ({"type": "task_complete", "last_agent_message": "It is fast now."}, False),
        ({"type": "agent_message", "message": "I am at it.", "phase": "commentary"}, True),
        ({"type": "task_complete", "last_agent_message": "I am at it.", "error": {"message": "A limit."}}, True),
        ({"type": "turn_aborted", "reason": "interrupted"}, True),
    ],
)
def test_a_to_do_list_ends_with_a_final_answer_and_outlasts_a_turn_that_was_cut_short(user, old, end, is_open):
    old.event("user_message", message="Fix the export.")
    call(old, "update_plan", {"plan": [{"step": "Profile the renderer", "status": "pending"}]}, "Plan updated")
    old.row("event_msg", **end)
    assert ("Profile the renderer" in user.run("extract", "--note", old.path).out) == is_open


@pytest.mark.parametrize("mode", ["legacy", "paginated"])
@pytest.mark.parametrize(
    ("command", "branch"),
    [
        ("git switch -c fonts && false", ""),
        ("git -C /work/shop checkout fonts", ""),
        ("git worktree add ../fonts", ""),
        ("gh pr checkout 7", ""),
        ("git checkout -- a.py", "main"),
    ],
)
def test_no_branch_is_claimed_after_a_command_that_may_have_left_it(tmp_path, mode, command, branch):
    rows = Rows(tmp_path, history_mode=mode, git={"branch": "main"})
    if mode == "legacy":
        call(rows, "exec_command", {"cmd": command}, "")
    else:
        rows.shell(command)
    rows.row("session_meta", cwd="/work/shop", git={"branch": "main"})
    assert rows.read(Place)[-1].branch == branch


def test_no_branch_is_claimed_once_the_rollout_has_named_two(tmp_path):
    rows = Rows(tmp_path, git={"branch": "main"})
    for name in ("fonts", "main"):
        rows.row("session_meta", cwd="/work/shop", git={"branch": name})
    assert [place.branch for place in rows.read(Place)] == ["main", ""]
