"""The real Codex CLI. A start of it is slow, so each test takes one through several things."""

import json
import subprocess
import sys
import time

import pytest

from tests.client import rig as claude
from tests.client.codex import rig
from tests.client.codex.api import OPAQUE
from tests.user import DEAD_END, PROJECT_RULE, RULE, until

pytestmark = pytest.mark.no_daemon  # the first hook starts one
TASK = f"Stop the duplicate charges in the retry path. {RULE}"
REASON = "PgBouncer drops it between statements"
MODEL = "gpt-6.2-astra"  # with a window of 272,000


@pytest.fixture
def codex(user):
    rig.set_up(user)
    rig.install(user)
    rig.trust(user)
    with rig.serving(user) as client:
        yield client
    assert {hook["status"] for hook in client.hooks} == {"completed"}
    assert "warning" not in told(client)


def told(codex):
    return "\n".join(entry["text"] for hook in codex.hooks for entry in hook["entries"] if entry["kind"] == "warning")


def shown(user, thread):
    return user.run("show", thread, "--json").json


def note_in(request):
    return request.rpartition("# Phoenix note")[2] if "# Phoenix note" in request else ""


def test_hooks_wait_for_the_user_s_trust_which_doctor_sees_and_an_upgrade_keeps(user):
    rig.set_up(user)
    before = (config := user.home / ".codex/config.toml").read_text()
    assert "trust" in rig.install(user).out
    assert "trusted_hash" not in config.read_text()
    untrusted = user.run("doctor")
    assert (untrusted.code, "Codex runs no hook that is untrusted: SessionStart" in untrusted.out) == (1, True)
    user.run("uninstall", "--host", "codex")
    assert config.read_text() == before

    rig.install(user)
    rig.trust(user)
    launcher = user.home / ".codex/hooks/phoenix-sessions"
    launcher.write_text(launcher.read_text().replace(sys.executable, "/an/older/python"))
    assert "trust" not in rig.install(user).out
    statuses = {each["check"]: each["status"] for each in user.run("doctor", "--json").json}
    assert {status for check, status in statuses.items() if check.startswith("codex")} == {"ok"}

    assert rig.run(user, rig.binary(), "exec", PROJECT_RULE)[0] == 0
    assert len(user.run("list", "--json").json) == 1
    assert PROJECT_RULE not in user.run("rules").out  # a script's prompt


@pytest.mark.parametrize("provider", ["openai", "local"])
def test_a_checkpoint_comes_at_80_percent_and_the_note_after_each_compaction(user, codex, provider):
    rig.script(user, compact=[{"text": "Charges were looked at."}] * 2)
    thread = codex.thread(model=MODEL, modelProvider=provider)
    failing = rig.shell("echo 'Never touch the harbour. 1 failed, 6 passed'; false pytest")
    codex.turn(thread, TASK, {"code": rig.patch("retry.py", "pass")}, {"code": failing}, {"text": DEAD_END})
    step = {"code": rig.shell("true")}
    _, asked, after = codex.turn(thread, "Go on.", step | {"tokens": 220_000}, step | {"tokens": 245_000})
    assert ("context at 81%, checkpoint saved" in told(codex), "```phoenix" in asked) == (True, True)
    assert (OPAQUE if provider == "openai" else "Charges were looked at.") in after
    for kept in (": this session, after compaction 1", RULE, REASON, "retry.py", "1 failed, 6 passed"):
        assert kept in note_in(after)
    assert "harbour" not in after

    codex.compact(thread)
    (after,) = codex.turn(thread, "$phoenix checkpoint", {"text": "Saved."})
    assert (after.count("# Phoenix note"), "after compaction 2" in after, REASON in after) == (1, True, True)
    triggers = [write["trigger"] for write in shown(user, thread)["history"] if write["trigger"] != "crystallization"]
    assert triggers == ["pressure", "compaction", "compaction", "manual"]


def test_forks_rewinds_and_subagents_are_followed_across_files_on_one_server(user, codex):
    thread, other = codex.thread(), codex.thread()
    codex.turn(thread, f"{TASK} {PROJECT_RULE}", {"text": DEAD_END})
    codex.turn(thread, "Now rewrite the invoices in Haskell. Do not use lenses.")
    (first,) = codex.turn(other, "Translate the onboarding emails into Finnish, without changing their layout.")
    assert (PROJECT_RULE in first, REASON in first) == (True, False)

    fork = codex.thread("fork", threadId=thread)
    second = codex.call("thread/read", threadId=thread, includeTurns=True)["thread"]["turns"][1]["id"]
    codex.call("thread/revert", threadId=thread, beforeTurnId=second)
    rig.script(user, sub=[{"code": rig.patch("found.py", "pass")}, {"text": "The webhook handler settles it twice."}])
    calls = [("spawn_agent", {"task_name": "scan", "message": "Scan.", "fork_turns": "none"}), ("wait_agent", {})]
    calls = [{"name": name, "namespace": "collaboration", "arguments": json.dumps(given)} for name, given in calls]
    codex.turn(thread, "Have an agent scan the handler.", *({"call": call} for call in calls))
    assert RULE in note_in(rig.requests(user, "sub")[0]["text"])

    codex.turn(fork, "Try it with a queue.")
    notes = {}
    for each in (thread, fork, other):
        codex.compact(each)
        notes[each] = note_in(codex.turn(each, "Go on.")[0])
    marks = (REASON, "lenses", "found.py", "settles it twice", "a queue", "Finnish")
    assert {each: [mark for mark in marks if mark in note] for each, note in notes.items()} == {
        thread: [REASON, "found.py", "settles it twice"],
        fork: [REASON, "lenses", "a queue"],
        other: ["Finnish"],
    }

    recall = 'text(await tools.mcp__phoenix__recall({query: "advisory lock"}))'
    until(lambda: REASON in user.run("recall", "advisory lock").out)
    before, answered = codex.turn(other, "What do we know of locks?", {"code": recall})
    assert answered.count(REASON) > before.count(REASON)


def test_a_command_that_only_looks_costs_no_request_and_loses_no_note(user, codex):
    user.run("remember", "rule", PROJECT_RULE)
    thread = codex.thread()
    assert codex.turn(thread, "$phoenix rules") == []
    assert PROJECT_RULE in codex.hooks[-1]["entries"][0]["text"]
    codex.events.clear()
    assert PROJECT_RULE in note_in(codex.turn(thread, "Hello.")[0])


def test_the_prompts_of_a_program_that_drives_the_server_make_no_project_rule(user):
    rig.set_up(user)
    rig.install(user)
    rig.trust(user)
    for name, prompt in (("codex_python_sdk", "Never write to the audit bucket."), ("codex_vscode", PROJECT_RULE)):
        with rig.serving(user, name) as codex:
            codex.turn(codex.thread(), prompt)
    until(lambda: PROJECT_RULE in user.run("rules").out)
    assert sorted(each["attended"] for each in user.run("list", "--json").json) == [False, True]
    assert "audit bucket" not in user.run("rules").out


_CLAUDE_CODE = """
import json, os, subprocess, sys
from tests.client import api, rig
if os.environ["ISOLATED"]:
    rig._raise_loopback()
server = api.Api(json.loads(sys.argv[1]))
pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "text": True}
client = subprocess.Popen(sys.argv[3:], cwd=sys.argv[2], env=os.environ | {"ANTHROPIC_BASE_URL": server.url}, **pipes)
for prompt in sys.stdin:
    print(json.dumps({"type": "user", "message": {"role": "user", "content": prompt}}), file=client.stdin, flush=True)
    next(line for line in client.stdout if json.loads(line)["type"] == "result")
    print(json.dumps([each["text"] for each in server.requests if each["lane"] == "main"][-1]), flush=True)
client.communicate()
"""


@pytest.fixture
def claude_code(user):
    """Sends a prompt to a Claude Code that stays open, and returns its last request. The second one meets a limit."""
    claude.install(user)
    replies = {"main": [{"text": DEAD_END}, {"status": 429, "text": "You have reached your usage limit."}]}
    stream = ["-p", "--input-format", "stream-json", "--output-format", "stream-json", "--verbose"]
    command = [sys.executable, "-c", _CLAUDE_CODE, json.dumps(replies), user.project, claude.binary(), *stream]
    env = claude.environment(user) | claude.ATTENDED | {"CLAUDE_CODE_MAX_RETRIES": "0"}
    env["ISOLATED"] = "yes" if claude._isolation() else ""
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "text": True}
    with subprocess.Popen([*claude._isolation(), *command], cwd=claude.ROOT, env=env, **pipes) as process:

        def send(prompt):
            print(prompt, file=process.stdin, flush=True)
            return json.loads(process.stdout.readline())

        yield send


def test_work_that_a_limit_stops_in_claude_code_goes_on_in_codex_survives_a_compaction_and_returns(
    user, codex, claude_code
):
    claude_code(TASK)
    claude_code("Now make handle_webhook skip settled attempts.")
    until(lambda: any("isApiErrorMessage" in path.read_text() for path in user.home.glob(".claude/projects/*/*.jsonl")))

    thread = codex.thread(model=MODEL)
    patch = {"code": rig.patch("webhook.py", "pass"), "tokens": 250_000}
    found = "handle_webhook now skips settled attempts. The race test still fails because the clock is not frozen."
    first, compacted = codex.turn(thread, "carry on", patch, {"text": found})
    assert "in Claude Code, which stopped on a usage limit" in first
    for request in (first, compacted):
        assert [words in note_in(request) for words in (RULE, REASON, "skip settled attempts")] == [True] * 3
    assert OPAQUE in compacted

    limit = {"status": 429, "error": {"type": "usage_limit_reached", "resets_at": int(time.time()) + 3600}}
    codex.turn(thread, "Freeze the clock. Do not add a dependency for it.", limit)
    back = note_in(claude_code("carry on"))
    for words in (
        "in Codex, which stopped on a usage limit",
        "the clock is not frozen",
        "Do not add a dependency",
        "webhook.py",
    ):
        assert words in back
    assert REASON not in back  # which it still has in its context
