"""An attended session, in the client's terminal interface."""

import shutil

import pytest

from phoenix.hosts.claude import launcher
from tests.client import rig
from tests.client.test_sawtooth import GOAL, carries_the_thread, step
from tests.user import DEAD_END, reported


@pytest.mark.skipif(not shutil.which("tmux"), reason="needs tmux")
def test_the_user_sees_the_gauge_and_one_line_a_step_and_the_model_is_asked_for_its_report(user):
    rig.install(user)
    report = "Part one is done. " + reported("dead_end", "Sharding by customer is out.", "refunds span two customers")
    replies = [{"text": DEAD_END}, {"text": "Looked.", "tokens": 161_000}, {"text": report, "tokens": 163_000}]
    replies += [step(170_000), {"text": "Part two is done.", "tokens": 9000}, {"text": "Here we are."}]
    keys = [(GOAL, "PgBouncer"), ("Look around.", "Looked."), ("Do part one.", "Part one is done")]
    keys += [("Do part two.", "Part two is done"), ("/compact", "PostCompact")]
    keys += [("/clear", "is at hand"), ("Where were we?", "Here we are")]
    run = rig.run_in_terminal(user, keys, replies)
    screens = run.output.split("\f")
    assert screens[3].count("Phoenix: context at 80%, checkpoint saved to") == 1  # a reply's row may trail its Stop
    assert "% of 200k" in screens[3]
    assert "that the summary dropped" in screens[4]
    assert f"PreCompact [{launcher.command('pre_compact')}] completed" in screens[5]
    assert "Phoenix: picked up session" in screens[7]
    assert ["```phoenix" in request for request in run.main[:3]] == [False, False, True]
    assert carries_the_thread(run.main[-1])
    assert "refunds span two customers" in run.main[-1]
    assert not any("hook error" in screen or "warning" in screen for screen in screens)
