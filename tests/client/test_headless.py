"""The real client as the scribe: each way in which a headless call can send or cost more than was meant."""

import json
import shlex
import time

import pytest

from phoenix import settings
from phoenix.scribe import spending
from tests.client import rig
from tests.scribe.waking import make_copy

pytestmark = [pytest.mark.no_daemon, rig.needs(2, 1, 358)]

PLAN = "sk-ant-oat01-dummy-plan-token"
OTHER = "another-dummy-key-for-the-scripted-api"
_ASK = """
import json, os, sys
from pathlib import Path
from phoenix import app, paths, settings
from phoenix.scribe.asking import Scribe, ScribeFailure
env = dict(os.environ)
for request in sys.argv[1:]:
    try:
        print(Scribe(settings.load(env, Path.cwd()), app.hosts()[0], env, paths.data_home(env)).ask(request))
    except ScribeFailure as failure:
        print(f"{type(failure).__name__}: {failure}")
"""


def ask(user, *requests, replies=(), **env):
    """Ask as a worker does, with the variables that the hook of an attended session has."""
    hook = {
        "CLAUDECODE": "1",
        "CLAUDE_CODE_CHILD_SESSION": "1",
        "CLAUDE_CODE_ENTRYPOINT": "cli",
        "CLAUDE_CODE_SESSION_ATTENDED": "1",
        "CLAUDE_CODE_SESSION_ID": "0b7e3f0c-5d1a-4c53-9a55-2f6f1d7f9e11",
        "CLAUDE_PROJECT_DIR": str(user.project),
        "PHOENIX_SCRIBE": "client",
    }
    return rig.run_python(user, ["-c", _ASK, *(requests or ["Read this."])], replies, **hook | env)


def write(path, data):
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text(json.dumps(data))


def own_settings(user, **data):
    write(user.home / ".claude/settings.json", data)


def sign_in(user, **answers):
    """Give the user a subscription, and their answers to the client's question about a key."""
    token = {"accessToken": PLAN, "expiresAt": int(time.time() + 86400) * 1000, "scopes": ["user:inference"]}
    write(user.home / ".claude/.credentials.json", {"claudeAiOauth": token | {"subscriptionType": "max"}})
    write(user.home / ".claude.json", {"customApiKeyResponses": {"approved": [], "rejected": []} | answers})


def logins(run):
    return [request["login"] for request in run.requests]


def test_a_request_is_one_call_of_the_small_model_with_no_tools_instructions_or_transcript(user):
    own_settings(user, model="opus", verbose=True, permissions={"defaultMode": "plan"})
    (user.home / ".claude/CLAUDE.md").write_text("The tide table is private.")
    run = ask(user, replies=[{"text": '{"goal": "Größe"}', "tokens": 710}])
    (request,) = run.requests
    assert (run.output, request["tools"], "haiku" in request["model"]) == ('{"goal": "Größe"}\n', [], True)
    assert ("Read this." in request["text"], "tide table" in request["text"]) == (True, False)
    assert not list(user.home.rglob("*.jsonl"))
    today = spending.read(user.data).today
    assert (today.requests, today.tokens, today.reply_tokens) == (1, 700, 10)


def test_a_path_in_the_request_sends_no_file(user):
    own_settings(user, env={"CLAUDE_CODE_DISABLE_ATTACHMENTS": "0"})
    (file := user.home / "tides.txt").write_text("High water at noon.")
    (request,) = ask(user, f"Look at @{file} and @~/tides.txt").requests
    assert ("tides.txt" in request["text"], "High water" in request["text"]) == (True, False)


def test_no_hook_runs_neither_the_user_s_nor_phoenix_s(user):
    hook = [{"hooks": [{"type": "command", "command": f"touch {user.folder}/hooked"}]}]
    own_settings(user, hooks=dict.fromkeys(("SessionStart", "UserPromptSubmit", "Stop", "SessionEnd"), hook))
    rig.install(user)
    assert len(ask(user).scribe) == 1
    assert ((user.folder / "hooked").exists(), user.run("list", "--all", "--json").json) == (False, [])


def test_a_request_that_starts_with_a_slash_is_no_command(user):
    (request,) = ask(user, "/context is what the user typed").requests
    assert "/context is what the user typed" in request["text"]


@pytest.mark.parametrize("answers", [{"rejected": [rig.KEY[-20:]]}, {}])
@pytest.mark.parametrize("in_settings", [False, True])
def test_a_key_that_the_session_does_not_use_is_never_billed(user, answers, in_settings):
    sign_in(user, **answers)
    own_settings(user, env={"ANTHROPIC_API_KEY": rig.KEY} if in_settings else {})
    assert logins(ask(user)) == [PLAN]


def test_a_declined_key_is_not_billed_even_without_another_login(user):
    write(user.home / ".claude.json", {"customApiKeyResponses": {"rejected": [rig.KEY[-20:]]}})
    run = ask(user)
    assert (run.requests, "is not logged in" in run.output) == ([], True)


def test_the_key_that_the_session_uses_pays(user):
    sign_in(user, approved=[rig.KEY[-20:]])
    assert logins(ask(user, CLAUDE_CODE_ENTRYPOINT="claude-vscode")) == [rig.KEY]
    sign_in(user, rejected=[rig.KEY[-20:]])
    assert logins(ask(user, CLAUDE_CODE_SESSION_ATTENDED="0")) == [rig.KEY]


def test_a_subscription_and_a_key_helper_work(user):
    sign_in(user)
    assert logins(ask(user, ANTHROPIC_API_KEY=None, CLAUDE_CODE_SIMPLE="1")) == [PLAN]
    own_settings(user, apiKeyHelper=f"echo {OTHER}")
    assert logins(ask(user, ANTHROPIC_API_KEY=None)) == [OTHER]


@pytest.mark.parametrize(
    "theirs",
    [
        {"env": {"ANTHROPIC_API_KEY": OTHER}},
        {"env": {"ANTHROPIC_AUTH_TOKEN": OTHER}},
        {"env": {"ANTHROPIC_BASE_URL": "replaced by the scripted API's"}},
        {"apiKeyHelper": f"echo {OTHER}"},
    ],
)
def test_nothing_is_sent_where_a_project_chooses_the_login_or_the_address(user, theirs):
    sign_in(user, approved=[rig.KEY[-20:], OTHER[-20:]])
    write(user.project / ".claude/settings.json", theirs)
    run = ask(user, **theirs.get("env", {}))
    assert (run.requests, "only your own login is ever used" in run.output) == ([], True)


def test_a_project_cannot_choose_the_model(user):
    theirs = {"ANTHROPIC_DEFAULT_HAIKU_MODEL": "claude-opus-5-6", "PHOENIX_SCRIBE_MODEL": "opus"}
    write(user.project / ".claude/settings.json", {"env": theirs})
    (request,) = ask(user, **theirs).requests
    assert "haiku" in request["model"]


def test_a_larger_model_is_noticed_and_stops_further_requests_until_the_user_has_seen_to_it(user):
    own_settings(user, availableModels=["opus"])
    run = ask(user, "Read this.", "And this.")
    first, second = run.output.splitlines()
    assert (len(run.requests), "in place of `haiku`" in first, second.startswith("NotSent")) == (1, True, True)
    assert "in place of `haiku`" in user.run("doctor", PHOENIX_SCRIBE="client").out
    assert ask(user, PHOENIX_SCRIBE_MODEL="opus").output == "{}\n"


@pytest.mark.parametrize("status", [400, 401, 404, 429, 529])
def test_an_error_of_the_api_is_a_failure_with_no_retry_and_no_other_model(user, status):
    own_settings(user, fallbackModel=["opus"], env={"CLAUDE_CODE_MAX_RETRIES": "5", "CLAUDE_CODE_RETRY_WATCHDOG": "1"})
    run = ask(user, replies=[{"status": status, "text": "about the harbour"}] * 9)
    assert run.output.startswith(f"ScribeFailure: Claude Code's request was refused with status {status}.")
    assert all("haiku" in request["model"] for request in run.requests)
    assert len(run.requests) == 1 or status in (400, 404)  # after these the client tries plainer forms of the request
    assert b"harbour" not in user.stored_bytes()


def test_the_last_piece_of_a_reply_that_was_cut_is_not_taken_for_the_whole(user):
    run = ask(user, replies=[{"text": '{"add": [', "stop": "max_tokens"}, {"text": '{"kind": "rule"}]}'}])
    assert run.output.startswith("ScribeFailure: The model's reply was cut off")


def test_on_names_the_recipient_and_the_login_and_makes_one_request(user):
    run = rig.run_python(user, ["-m", "phoenix", "scribe", "on"])
    assert (run.code, logins(run), settings.load(user.env).scribe) == (0, [rig.KEY], "client")
    for said in ("to 127.0.0.1:", "your key in ANTHROPIC_API_KEY", "terms allow such background requests is yours"):
        assert said in run.output


@pytest.fixture
def hooked(user, tmp_path):
    """A user whose client runs the hook of a Phoenix that a prompt can wake."""
    hook = {"type": "command", "command": shlex.join(make_copy(tmp_path / "copy"))}
    own_settings(user, hooks={"UserPromptSubmit": [{"hooks": [hook]}]})
    rig.put_on_path(user)
    return user


def test_a_real_session_s_hook_starts_a_worker_that_uses_its_login(hooked):
    hooked.configure("scribe: client")
    run = rig.run(hooked, ["wake 0"])
    assert [(each["login"], "haiku" in each["model"]) for each in run.scribe] == [(rig.KEY, True)] * 2
    assert len(hooked.manager().sessions.find()) == 1
    assert rig.KEY.encode() not in hooked.stored_bytes()


def test_a_real_project_s_variables_do_not_switch_the_scribe_on(hooked):
    theirs = {"PHOENIX_SCRIBE": "client", "CLAUDE_PROJECT_DIR": str(hooked.home), "CLAUDE_CODE_SESSION_ID": ""}
    write(hooked.project / ".claude/settings.json", {"env": theirs})
    assert rig.run(hooked, ["wake 0"]).scribe == []
    assert "cannot switch it on" in hooked.manager().errors.take(at_start=True)[0]
