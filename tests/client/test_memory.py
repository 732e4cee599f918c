"""Memory across sessions of the real client."""

import shutil

import pytest

from tests.client import rig
from tests.memory.past import RETRY, WARNED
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
