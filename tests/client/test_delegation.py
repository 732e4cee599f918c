"""Plans, subagents and background jobs in the real client, judged by what reaches the model."""

import json
import shutil

import pytest

from tests.client import rig
from tests.user import DEAD_END

pytestmark = rig.needs(2, 1, 358)
WAIT = "while [ -e serving ]; do sleep 0.2; done"


def call(name, **given):
    return {"tools": [{"name": name, "input": given}]}


def note_in(request):
    return request.rpartition("# Phoenix note")[2]


def test_a_subagent_s_dead_end_and_file_come_through_a_compaction(user):
    rig.install(user)
    replies = [  # the subagent's requests take the second and the third
        call("Agent", description="Try a lock", prompt="Never use mocks.", run_in_background=False),
        call("Write", file_path=str(user.project / "lock.py"), content="pass\n"),
        {"text": DEAD_END},
        {"text": "The agent is back."},
    ]
    turns = ["Stop the duplicate charges.", "/compact", "Go on."]
    note = note_in(rig.run(user, turns, replies, args=["--allowedTools", "Agent,Write"]).main[-1])
    assert f'"{DEAD_END}"' in note.partition("## Dead ends\n- † Subagent, L")[2]
    assert "Changed by a subagent, uncommitted: lock.py." in note
    assert "mocks" not in note


def test_a_running_command_is_in_the_note_after_a_compaction_and_in_no_other(user):
    rig.install(user)
    replies = [
        call("Bash", command=WAIT, description="Serve the shop", run_in_background=True),
        {"text": "The server is starting."},
    ]
    turns = ["Start the dev server.", "/compact", "Go on."]
    (user.project / "serving").touch()
    try:
        first = rig.run(user, turns, replies, args=["--allowedTools", "Bash"], kill=True)
    finally:
        (user.project / "serving").unlink()
    assert '"Serve the shop"' in note_in(first.main[-1]).partition("Running in the background")[2]
    resumed = rig.run(user, ["And now?", "/compact", "Go on."], args=["--continue"])
    assert "Start the dev server." in note_in(resumed.main[-1])
    assert "Running in the background" not in note_in(resumed.main[-1])


# Only the transcript says what the client will call the plan's file, so a hook writes it in the model's place.
WRITE_PLAN = r"""
until file=$(grep -rhoE '/[^" ]*/plans/[a-z-]+\.md' ~/.claude/projects | head -1); [ "$file" ]; do sleep 0.1; done
mkdir -p ~/.claude/plans
printf '# Paginate the export\n1. Add the cursor column\n2. Stream rows in batches\n' > "$file"
"""


@pytest.mark.skipif(not shutil.which("tmux"), reason="needs tmux")
@pytest.mark.parametrize("clears_context", [False, True])
def test_next_step_after_a_clear_gets_the_plan(user, clears_context):
    rig.install(user)
    settings = {
        "permissions": {"defaultMode": "plan"},
        "showClearContextOnPlanAccept": clears_context,
        "hooks": {"PostToolUse": [{"matcher": "Read", "hooks": [{"type": "command", "command": WRITE_PLAN}]}]},
    }
    user.commit("export.py", "pass\n")
    (user.project / ".claude").mkdir(exist_ok=True)
    (user.project / ".claude/settings.json").write_text(json.dumps(settings))
    look = call("Read", file_path=str(user.project / "export.py"))
    replies = [look, call("ExitPlanMode"), {"text": "Step 1 is done."}, {"text": "Going on."}]
    keys = [("Plan a fix for the export.", "proceed?"), ("1", "Step 1 is done"), ("/clear", "❯")]
    note = note_in(rig.run_in_terminal(user, [*keys, ("next step", "Going on")], replies).main[-1])
    assert '1 "Add the cursor column" (done); 2 "Stream rows in batches"' in note
    assert f'Its file: "{user.home}/.claude/plans/' in note
