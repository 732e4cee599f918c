"""An approved plan: its file, its steps, and which of them are done."""

import pytest

from phoenix.extract import advance
from phoenix.extract.plan_steps import steps_in
from phoenix.extract.plans import PATIENCE
from phoenix.model import STARTUP_NOTE, Checkpoint, Ledger, Occasion
from phoenix.render.checkpoint import checkpoint, ledger_of
from phoenix.render.note import note
from tests.script import Script

PATH = "/home/u/.claude/plans/calm-otter.md"
STEPS = [
    "Add the cursor column to orders",
    "Stream rows in batches",
    "Drop the offset parameter",
    "Update the API docs",
]
PLAN = "# Paginate the export\n\n## Steps\n" + "".join(f"{n}. {step}\n" for n, step in enumerate(STEPS, 1))


@pytest.fixture
def script(tmp_path):
    return Script(tmp_path / "t.jsonl").user("The order export times out, plan a fix.").plan(PLAN)


def ledger_for(script):
    advance(ledger := Ledger(), script.events())
    return ledger


def note_for(script):
    return note(ledger_for(script), Occasion("a test", "next", STARTUP_NOTE)).text


def done(script):
    (plan,) = ledger_for(script).live("decision")
    return [int(step.label) for step in plan.steps if step.done]


@pytest.mark.parametrize(
    ("plan", "steps"),
    [
        ("# T\n1. Mix\n   1. Stir\n2. Bake\n## Verification\n1. Taste\n2. Smell", ["1 Mix", "2 Bake"]),
        ("# T\n## Context\n1. Flat\n2. Dry\n## Changes\n### 1. Mix\n1. a\n2. b\n### 2. Bake", ["1 Mix", "2 Bake"]),
        ("# T\n## Phase 1: Mix\n1. a\n2. b\n## Phase 2 — Bake", ["Phase 1 Mix", "Phase 2 Bake"]),
        ("# T\n## Tasks\n- [ ] Mix\n- [x] Bake", [" Mix", " Bake"]),
        ("# T\n## Context\n1. Flat\n2. Dry\n## Verification\n1. Taste\n2. Smell", []),
        ("# T\n## Steps\n1. Mix\n2. Bake\n## Changes\n1. Bowl\n2. Oven", []),
        ("# T\n## Steps\n```\n1. Mix\n2. Bake\n```", []),
    ],
)
def test_only_a_list_that_is_plainly_the_steps_is_taken_for_them(plan, steps):
    assert [f"{entry.label} {entry.text}" for entry in steps_in(plan)] == steps


@pytest.mark.parametrize(
    ("words", "steps"),
    [
        ("Step 1 is done. Next is step 2.", [1]),
        ("**Step 2 complete:** rows now stream.", [2]),
        ("I've finished steps 1-3.", [1, 2, 3]),
        ("Steps 1 and 3 are done, and step 2 is under way.", [1, 3]),
        ("Once step 1 is done, I will stream the rows.", []),
        ("Step 1 is done, except for the backfill.", []),
        ("Step 1 is done by a migration.", []),
        ("Half of step 1 is done.", []),
        ("So step 1 is done?", []),
        ("Phase 1 is done.", []),
        ("Step 4 is done. On to step 5.", []),
        ("Merge when:\n- Step 1 is done\n- CI is green", []),
        ("The log has:\n```\nStep 1 done\n```", []),
    ],
)
def test_a_step_is_done_only_if_plain_words_say_so(script, words, steps):
    assert done(script.assistant(words)) == steps


def test_the_user_can_tick_a_step_and_take_a_tick_back(script):
    assert done(script.assistant("Step 1 is done.").user("step 2 is done, I did it myself")) == [1, 2]
    assert done(script.user("Step 1 isn't really done.")) == [2]


def test_a_completed_task_ticks_the_step_with_its_words(script):
    script.tool("TaskCreate", {"subject": f"Step 2: {STEPS[1]}"}, "Task #1 created")
    script.tool("TaskCreate", {"subject": "Update the changelog"}, "Task #2 created")
    assert done(script) == []
    for task in "12":
        script.tool("TaskUpdate", {"taskId": task, "status": "completed"})
    assert done(script) == [2]


def test_a_box_ticked_in_the_plan_s_file_and_no_other_ticks_its_step(script):
    script.edit("TODO.md", new=f"- [x] {STEPS[0]}")
    script.tool("Edit", {"file_path": PATH, "old_string": "3.", "new_string": f"3. [x] {STEPS[2]}"})
    assert done(script) == [3]


def test_a_rewind_takes_a_tick_back(script):
    parent = script.assistant("Step 1 is done.").parent
    script.user("Go on.").assistant("Step 2 is done.")
    assert done(script.user("Wait, first explain the cursor.", parentUuid=parent)) == [1]


def test_a_finished_plan_is_said_to_be_done_and_shows_no_steps(script):
    text = note_for(script.assistant("Steps 1 through 4 are complete."))
    assert "All its steps are done." in text
    assert STEPS[1] not in text


def test_steps_that_the_work_has_passed_are_left_out_and_not_called_done(script):
    for number in range(PATIENCE):
        assert STEPS[1] in note_for(script)
        script.user(f"Rename helper number {number}.").assistant("Renamed.")
    text = note_for(script)
    assert (PATH in text, STEPS[1] in text, "done" in text) == (True, False, False)


def test_a_reply_that_calls_the_implementation_complete_ends_the_showing_of_steps(script):
    assert STEPS[1] not in note_for(script.assistant("The implementation is complete. All tests pass."))


def test_a_replaced_or_scrapped_plan_is_gone(script):
    text = note_for(script.plan("# Cache the export\n1. Add a cache table\n2. Fill it nightly", "/p/plans/b.md"))
    assert ("Fill it nightly" in text, STEPS[1] in text, PATH in text) == (True, False, False)
    assert "Approved plan" not in note_for(script.user("Scrap the plan, exports are being retired."))


def test_a_long_plan_fits_a_small_note_from_where_the_work_stands(script):
    steps = "".join(f"{n}. Move table number {n} {'and its many indexes ' * 9}\n" for n in range(1, 26))
    text = note_for(script.plan(f"# Move the tables\n{steps}").assistant("Steps 1-10 are done."))
    assert '9 done before these; 10 "Move table number 10' in text
    assert "; 8 more." in text


def test_a_checkpoint_gives_the_plan_back(script):
    written = checkpoint(ledger_for(script.assistant("Step 1 is done.")), "").data()
    assert written["decisions"][0]["plan"]["steps"][0] == {"label": "1", "text": STEPS[0], "done": True}
    (plan,) = ledger_of(Checkpoint.model_validate(written)).live("decision")
    assert (plan.file, [step.done for step in plan.steps]) == (PATH, [True, False, False, False])


def test_a_plan_sent_as_the_first_prompt_has_its_steps_and_its_file(tmp_path):
    (tmp_path / "plans").mkdir()
    (tmp_path / "plans/calm-otter.md").write_text(PLAN)
    script = Script(tmp_path / "projects/shop/t.jsonl")
    marks = {"origin": {"kind": "auto-continuation"}, "planContent": PLAN, "slug": "calm-otter"}
    script.user(f"Implement the following plan:\n\n{PLAN}", **marks)
    assert done(script.assistant("Step 1 is done.")) == [1]
    assert ledger_for(script).live("decision")[0].file == str(tmp_path / "plans/calm-otter.md")


def test_the_plan_comes_through_a_compaction_and_two_clears(user):
    user.configure("on_clear: full\n")
    session = user.session()
    session.ask("The order export times out, plan a fix.")
    session.plan(PLAN).assistant("Step 1 is done.")
    expected = f'"{PATH}". Its steps (more may be done than are marked): 1 "{STEPS[0]}" (done); 2 "{STEPS[1]}"'
    assert f"{expected}; 3" in session.compaction().model
    second = session.clear()
    assert f"{expected}; 3" in second.started.model
    second.turn("next step", "Step 2 is done.")
    assert f"{expected} (done); 3" in second.clear().started.model


def test_forgetting_a_plan_takes_its_steps_and_its_path_along(user):
    session = user.session()
    session.ask("The order export times out, plan a fix.")
    session.plan(PLAN).assistant("Starting now.").hook("Stop")
    assert user.run("forget", "Paginate the export").code == 0
    text = session.compaction().model
    assert ("times out" in text, STEPS[1] in text, PATH in text) == (True, False, False)


def test_erasing_a_session_takes_its_plan_out_of_the_next(user):
    user.configure("on_clear: full\n")
    first = user.session()
    first.ask("The order export times out, plan a fix.")
    first.plan(PLAN).assistant("Starting now.").hook("Stop")
    first.clear().turn("next step", "Step 1 is done.")
    assert user.run("forget", "--session", first.session_id, "--yes").code == 0
    assert STEPS[1].encode() not in user.stored_bytes()
