"""The whole cycle in the real client, judged by what reaches the model."""

import json

import pytest
import yaml

from tests.client import rig
from tests.user import DEAD_END, RULE, reported, until

GOAL = f"Stop the duplicate charges in the retry path. {RULE}"
NEXT = "Next I'll make handle_webhook skip attempts that are already settled."


def step(tokens):
    return {"tools": [{"name": "Bash", "input": {"command": "true"}}], "tokens": tokens}


def compactions(number, tokens=170_000):
    """The turns and replies of a session that states a rule and a dead end, then compacts so many times."""
    turns = [GOAL, *(f"Go on with part {n}." for n in range(number))]
    return turns, [
        {"text": f"{DEAD_END} {NEXT}"},
        *[step(tokens), {"text": "That part is done.", "tokens": 9000}] * number,
    ]


def carries_the_thread(request):
    note = request.rpartition("# Phoenix note")[2] if "# Phoenix note" in request else ""
    return RULE in note and "advisory lock" in note and "PgBouncer drops it" in note


def checkpoint(user):
    (path,) = user.checkpoints()
    return yaml.safe_load(path.read_text(encoding="utf-8"))


def triggers(user):
    return [(w["trigger"], w["cycle"]) for w in checkpoint(user)["history"] if w["trigger"] != "crystallization"]


@pytest.mark.parametrize("daemon", ["true", "false"])
def test_a_rule_a_dead_end_and_the_next_step_survive_three_compactions_a_clear_and_a_new_session(user, daemon):
    rig.install(user)
    turns, replies = compactions(3)
    first = rig.run(user, [*turns, "/clear", "Where were we?"], replies, PHOENIX_DAEMON=daemon)
    assert [carries_the_thread(request) for request in first.after_compactions] == [True] * 3
    assert all(NEXT in each.rpartition("# Phoenix note")[2] for each in (*first.after_compactions, first.main[-1]))
    assert all(request.count("# Phoenix note") == 1 for request in first.after_compactions)
    assert all(RULE in each["text"][-3000:] for each in first.requests if each["lane"] == "compact")
    assert "Go on with part 2" not in first.main[-1].partition("# Phoenix note")[0]
    assert carries_the_thread(first.main[-1])
    assert carries_the_thread(rig.run(user, ["Good morning."], PHOENIX_DAEMON=daemon).main[0])
    assert "Phoenix warning" not in first.output


@pytest.mark.parametrize("prompt", ["Create a Phoenix checkpoint", "Create a Phoenix State checkpoint.", "/phoenix"])
def test_a_manual_request_is_served_by_the_hook(user, prompt):
    rig.install(user)
    run = rig.run(user, [GOAL, prompt], [{"text": DEAD_END}])
    assert ("manual", 1) in triggers(user)
    assert f"checkpoint saved to {user.checkpoints()[0]}" in run.main[-1]
    assert all(json.loads(line).get("permission_denials", []) == [] for line in run.output.splitlines())


OVERRIDE = {"CLAUDE_CODE_AUTO_COMPACT_WINDOW": "300000"}
WINDOWS = [
    pytest.param("claude-sonnet-4-6", {}, 200_000, 167_000, id="200K"),
    pytest.param("claude-opus-5-6", {}, 400_000, 367_000, id="default 1M", marks=rig.needs(2, 1, 358)),
    pytest.param("claude-opus-5-6", OVERRIDE, 300_000, 267_000, id="overridden", marks=rig.needs(2, 1, 358)),
]


@pytest.mark.parametrize(("model", "env", "window", "compacts_at"), WINDOWS)
def test_the_pressure_checkpoint_comes_once_a_cycle_before_the_compaction(user, model, env, window, compacts_at):
    rig.install(user)
    under = window * 70 // 100
    rig.run(user, [GOAL], [step(9000), step(under), {"tokens": under}], model=model, **env)
    assert triggers(user) == [("session_end", 1)]
    over = window * 81 // 100
    cycle = [step(over), step(over + 500), {"tokens": over + 900}, step(compacts_at + 2000), {"tokens": 9000}]
    run = rig.run(user, ["One.", "Two.", "Three.", "Four."], cycle * 2, model=model, args=["--continue"], **env)
    assert len(run.after_compactions) == 2
    assert triggers(user)[1:-1] == [("pressure", 1), ("compaction", 1), ("pressure", 2), ("compaction", 2)]
    pressures = [write["tokens"] for write in checkpoint(user)["history"] if write["trigger"] == "pressure"]
    assert all(over <= tokens < compacts_at for tokens in pressures)
    assert checkpoint(user)["context"]["window"] == window
    assert not any("%" in request.rpartition("Three.")[2] for request in run.main[5:8])


@pytest.mark.parametrize("daemon", ["true", "false"])
def test_after_sigkill_the_next_session_gets_the_note(user, daemon):
    rig.install(user)
    rig.run(user, [GOAL], [{"text": DEAD_END}], kill=True, PHOENIX_DAEMON=daemon)
    if daemon == "true":
        until(lambda: user.checkpoints() and checkpoint(user)["trigger"] == "crash")
    request = rig.run(user, ["Hello again."], PHOENIX_DAEMON=daemon).main[0]
    assert carries_the_thread(request)
    assert "crashed" in request


def test_a_self_report_reaches_the_checkpoint_and_the_note_marks_what_the_summary_dropped(user):
    rig.install(user)
    report = "Saved. " + reported("dead_end", "Sharding by customer is out.", "refunds span two customers")
    summary = {"text": f"<summary>The user wants duplicate charges stopped, and said: {RULE}</summary>"}
    replies = [{"text": DEAD_END}, {"text": report}, {"text": "Fine."}, step(170_000), {"tokens": 9000}]
    run = rig.run(user, [GOAL, "Create a Phoenix checkpoint", "Thanks.", "Go on."], replies, compact=[summary])
    assert "```phoenix" not in run.main[1]  # nobody attends a headless run
    assert any(each.get("why") == "refunds span two customers" for each in checkpoint(user)["paths_not_taken"])
    lines = run.after_compactions[0].rpartition("# Phoenix note")[2].splitlines()
    assert any("†" in line and "Sharding by customer" in line for line in lines)
    assert not any("†" in line and RULE in line for line in lines)
    dropped = user.run("diff", "--json").json["dropped"]
    assert any("Sharding by customer" in each["text"] and each["restored"] for each in dropped)


def test_a_pinned_rule_is_intact_after_ten_compactions(user):
    rig.install(user)
    pin = 'Amounts are integer cents; "1.10" is never a float.'
    assert user.run("remember", "rule", pin).code == 0
    turns, replies = compactions(10)
    # The client gives up after three refills in a row, so each compaction gets a few calm turns after it.
    calm_turns = [turns[0], *(each for turn in turns[1:] for each in (turn, "Fine.", "Good.", "Yes."))]
    calm_replies = [replies[0], *[*replies[1:3], *[{"tokens": 9000}] * 3] * 10]
    run = rig.run(user, calm_turns, calm_replies)
    assert [pin in request.rpartition("# Phoenix note")[2] for request in run.after_compactions] == [True] * 10


def test_a_resumed_session_is_told_only_what_changed_in_the_repository(user):
    rig.install(user)
    rig.run(user, [GOAL], [{"text": DEAD_END}])
    assert "# Phoenix note" not in rig.run(user, ["Back again."], args=["--continue"]).main[0]
    user.commit("billing.py", "RETRIES = 3\n", "Lower the retries")
    request = rig.run(user, ["And again."], args=["--continue"]).main[0]
    assert request.count("# Phoenix note") == 1
    assert "Lower the retries" in request


def test_installed_for_the_user_and_for_the_project_nothing_fires_twice(user):
    rig.install(user)
    rig.install(user, "--project")
    run = rig.run(user, *compactions(1))
    assert run.after_compactions[0].count("# Phoenix note") == 1
    (path,) = user.project.glob("sessions/*.phoenix.yaml")
    assert [write["trigger"] for write in yaml.safe_load(path.read_text())["history"]].count("compaction") == 1
    assert user.git("status", "--porcelain") == ""


def test_a_fork_keeps_what_its_original_inherited_and_hears_what_changed(user):
    rig.install(user)
    user.configure("on_startup: full")
    rig.run(user, [GOAL], [{"text": DEAD_END}])
    rig.run(user, ["Add an export of the refunds as CSV, with totals."])
    user.commit("billing.py", "RETRIES = 3\n", "Lower the retries")
    fork = rig.run(user, ["Try it as JSON instead.", "Go on."], args=["--continue", "--fork-session"])
    assert "Lower the retries" in fork.main[-1].rpartition("# Phoenix note")[2]
    assert carries_the_thread(rig.run(user, ["Good morning."]).main[0])


def test_a_fork_of_a_compacted_session_keeps_what_was_said_before_the_summary(user):
    rig.install(user)
    rig.run(user, *compactions(1))
    rig.run(user, ["Try it as JSON instead, with a total for each currency."], args=["--continue", "--fork-session"])
    assert carries_the_thread(rig.run(user, ["Good morning."]).main[0])
