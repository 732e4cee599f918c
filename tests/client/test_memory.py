"""Memory across sessions of the real client."""

import shutil

import pytest

from tests.client import rig
from tests.memory.past import RETRY, WARNED, old
from tests.user import DEAD_END

# Or the scripted model may call the tool before its server is up.
LONG_TIMEOUT = {
    "MCP_CONNECTION_NONBLOCKING": "0",
    "MCP_CONNECT_TIMEOUT_MS": "30000",
    "CLAUDE_CODE_MCP_STARTUP_WAIT_MS": "30000",
}


def test_two_sessions_later_it_is_warned_of_a_dead_end_and_recalls_through_mcp(user):
    rig.install(user)
    rig.run(
        user, ["Stop the duplicate charges in the retry path."], [{"text": f"{DEAD_END}\n\nThe pool has 17 slots."}]
    )
    rig.run(user, ["Restyle the footer of the invoice page, in a darker colour."], [{"text": "It is darker now."}])
    call = {"name": "mcp__phoenix__recall", "input": {"query": "how many slots has the pool"}}
    third = rig.run(user, [RETRY], [{"tools": [call]}, {"text": "Then I will not."}], **LONG_TIMEOUT)
    asked, answered = third.main
    assert "PgBouncer" in asked.partition(WARNED)[2]
    assert "17 slots" in answered.partition("Quotations from this project's sessions")[2]


@pytest.mark.skipif(not shutil.which("tmux"), reason="needs tmux")
def test_an_action_that_is_only_for_the_user_costs_no_request(user):
    rig.install(user)
    keys = [("Stop the duplicate charges.", "PgBouncer"), ("/phoenix status", "It holds")]
    keys += [("/phoenix recall advisory lock", "opens one"), ("Go on.", "Going on")]
    run = rig.run_in_terminal(user, keys, [{"text": DEAD_END}, {"text": "Going on."}])
    screens = run.output.split("\f")
    assert "dead end, assistant" in screens[3]
    assert len(run.main) == 2 and "It holds" not in run.main[1]


def test_the_model_answers_what_was_done_when_and_why_from_its_tools(user):
    rig.install(user)
    script = old(user, 2).user("Stop the duplicate charges in the retry path.").assistant(DEAD_END)
    script.user("make the idempotency key once for each attempt").edit("billing/charge.py")
    script.bash("fly deploy --app shop-eu", "v41 is live").assistant("The fix is live in Europe since this morning.")
    user.run("import")
    script.path.unlink()
    asked = [
        ("sessions", {}, "The fix is live"),
        ("sessions", {"file": "charge.py"}, "once for each attempt"),
        ("recall", {"query": "what was the command that we deployed with"}, "fly deploy --app shop-eu"),
        ("recall", {"kind": "dead-end", "since": "3d", "session": script.session_id[:8]}, "PgBouncer"),
        ("expand", {"id": f"{script.session_id[:8]}:3"}, "changed"),
    ]
    calls = [{"tools": [{"name": f"mcp__phoenix__{name}", "input": given}]} for name, given, _ in asked]
    run = rig.run(user, ["Tell me about the project's past."], [*calls, {"text": "That is all."}], **LONG_TIMEOUT)
    for request, (*_, expected) in zip(run.main[1:], asked, strict=True):
        assert expected in request.rpartition("Quotations from this project's sessions")[2]
