"""Phoenix reads the client's settings as the real client does."""

import json
import re
import subprocess
import sys

import pytest

from phoenix.hosts.claude.host import HOST
from phoenix.model import Gauge, Hook
from phoenix.paths import relay
from tests.client import rig
from tests.client.test_plugin import add_plugin, source  # noqa: F401

pytestmark = [pytest.mark.no_daemon, rig.needs(2, 1, 358)]

OPUS = "claude-opus-5-6"
USER, SHARED = "home/.claude/settings.json", "shop/.claude/settings.json"
LOCAL = ".claude/settings.local.json"


def general(size):
    return {"autoCompactWindow": size}


def special(model, size):
    return {"modelSettings": {model: general(size)}}


def case(size, files=None, *, model=OPUS, at="shop", args=(), **env):
    """`size` is the window that both must use. None: the client does not compact ahead of time."""
    return pytest.param(size, files or {}, model, at, args, env)


def variable(size, value):
    return case(size, {USER: general(700_000)}, CLAUDE_CODE_AUTO_COMPACT_WINDOW=value)


CASES = [
    case(200_000, {USER: special(OPUS, 700_000), SHARED: general(200_000)}),
    case(700_000, {USER: special(OPUS, 700_000) | general(200_000)}),
    case(400_000, {USER: general(700_000), SHARED: special(OPUS, "auto")}),
    case(700_000, {USER: general(700_000), SHARED: general("auto")}),
    case(700_000, {USER: general(700_000), SHARED: special(OPUS, 50_000)}),
    *(case(400_000, {USER: general(value)}) for value in ("300k", 50_000, "300000", 300_000.5)),
    case(1_000_000, {USER: general(2e6)}),
    case(400_000, {USER: general(300_000) | {"env": 3}}),
    case(700_000, {USER: special(OPUS, 700_000)}, model=f"us.anthropic.{OPUS}"),
    case(700_000, {USER: special(OPUS, 700_000)}, model=f"{OPUS}@20261001"),
    case(700_000, {USER: special(f"eu.anthropic.{OPUS}-v1:0", 700_000)}, model=f"{OPUS}[1m]"),
    case(700_000, {USER: special(OPUS, 700_000)}, model="opus"),
    *(case(700_000, {USER: special(alias, 700_000)}, model=alias) for alias in ("sonnet", "haiku", "fable")),
    *(case(700_000, {USER: special(alias, 700_000)}) for alias in ("opus", "opus[1m]", "best")),
    case(400_000, {USER: special("opus", 700_000)}, model="claude-opus-4-7"),
    case(
        700_000, {USER: special("opus", 700_000)}, model="claude-opus-5", ANTHROPIC_DEFAULT_OPUS_MODEL="claude-opus-5"
    ),
    case(600_000, {USER: {"modelSettings": {"opus": general(700_000), OPUS: general(600_000)}}}),
    case(150_000, {USER: special("claude-sonnet-4-5", 150_000)}, model="claude-sonnet-4-5-20250929"),
    case(400_000, model="claude-mythos-5"),
    case(1_000_000, model="claude-mythos-preview"),
    case(200_000, model="us.anthropic.claude-opus-4-6-v1"),
    case(None, model="us.anthropic.claude-opus-4-6-v1[1m]"),
    case(None, model="claude-sonnet-4-6[1m]"),
    *(variable(500_000, value) for value in ("500,000", "5e5", "500_000", "500 K", "0.5m", " 500000x")),
    *(variable(100_000, value) for value in ("500", "500.000", "50,0000")),
    *(variable(700_000, value) for value in ("auto", "-5")),
    case(300_000, {USER: general(700_000)}, args=("--autocompact", "300")),
    case(400_000, {USER: general(700_000)}, args=("--autocompact", "auto")),
    case(250_000, {USER: general(700_000)}, args=("--settings", json.dumps(general(250_000)))),
    case(250_000, {"shop/mine.json": special(OPUS, 250_000)}, args=("--settings", "mine.json")),
    *(case(300_000, {f"shop/{LOCAL}": general(300_000)}, at=at) for at in ("shop/api", "tree", "tree/api")),
    case(400_000, {SHARED: general(300_000)}, at="shop/api"),
    case(500_000, {f"shop/api/{LOCAL}": general(500_000)}, at="shop/api"),
    case(300_000, {f"shop/{LOCAL}": general(300_000), f"tree/{LOCAL}": general(500_000)}, at="tree"),
    case(400_000, {f"tree/{LOCAL}": general(500_000)}, at="tree/api"),
]


@pytest.fixture
def branched(user):
    """A user whose repository has the folder `api` and the worktree `tree`."""
    user.commit("api/app.py", "")
    user.git("worktree", "add", "-q", user.folder / "tree")
    return user


def client_s_window(user, words, folder, env):
    said = rig.run(user, args=["-p", "/autocompact", *words], folder=folder, **env).output
    line = re.search("Auto-compact window for .*?: (.*)", said)[1]
    sizes = re.findall(r"\b(\d+)([km])\b", line)  # the last is the model's cap, if that applies
    return int(sizes[-1][0]) * {"k": 1000, "m": 1_000_000}[sizes[-1][1]] if sizes else None


@pytest.mark.parametrize(("size", "files", "model", "at", "args", "env"), CASES)
def test_the_window_is_the_one_that_the_client_uses(branched, size, files, model, at, args, env):
    folder = branched.folder / at
    for name, settings in files.items():
        (branched.folder / name).parent.mkdir(exist_ok=True)
        (branched.folder / name).write_text(json.dumps(settings))
    passed, gauge = relay.passed_on(branched.env | env | {"CLAUDE_PROJECT_DIR": str(folder)}), Gauge(model=model)
    waiting = [sys.executable, "-I", "-S", "-c", "print(flush=True); open(0).read()", *args]
    with subprocess.Popen(waiting, stdin=subprocess.PIPE, stdout=subprocess.PIPE) as client:
        client.stdout.readline()
        HOST.learn(gauge, Hook(HOST.name, "start", "any", passed, client=client.pid), folder)
    window = HOST.window(gauge, passed, folder, 0)
    assert client_s_window(branched, ["--model", model, *args], folder, env) == size
    assert (window.size if window.compacts_at else None) == size


def opening(run):
    return next(row for row in map(json.loads, run.output.splitlines()) if row.get("subtype") == "init")


def recall_tools(run):
    return [tool for tool in opening(run)["tools"] if tool.endswith("__recall")]


def plugin_s_capabilities(user, plugin, folder):
    """Ask the plugin's server directly, since a headless client does not wait for it."""
    about = {"protocolVersion": "2025-06-18", "capabilities": {}, "clientInfo": {"name": "test", "version": "1"}}
    request = json.dumps({"jsonrpc": "2.0", "id": 1, "method": "initialize", "params": about})
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "text": True}
    with subprocess.Popen([plugin / "hooks/plugin", "mcp"], cwd=folder, env=rig.environment(user), **pipes) as server:
        print(request, file=server.stdin, flush=True)
        return json.loads(server.stdout.readline())["result"]["capabilities"]


def install_at(user, at):
    assert user.run("install", "--no-download", "--project", folder=user.folder / at).code == 0


@pytest.mark.parametrize(("installed", "started"), [("tree", "shop"), ("tree/api", "tree/api"), ("shop", "shop/api")])
def test_a_project_s_install_serves_all_its_folders_and_worktrees(branched, installed, started):
    install_at(branched, installed)
    run = rig.run(branched, ["Speed up the export."], folder=branched.folder / started)
    assert (recall_tools(run), "handoff" in opening(run)["slash_commands"]) == (["mcp__phoenix__recall"], True)
    assert len(branched.manager().sessions.find()) == 1
    assert branched.run("doctor", folder=branched.folder / started).code == 0


@pytest.mark.parametrize("at", ["shop", "shop/api", "tree"])
def test_the_plugin_adds_no_second_note_or_tool_to_a_project_s_install(branched, source, at):  # noqa: F811
    add_plugin(branched, source)
    folder = branched.folder / at
    assert "tools" in plugin_s_capabilities(branched, source, folder)
    install_at(branched, "shop")
    assert plugin_s_capabilities(branched, source, folder) == {}
    assert rig.run(branched, args=["mcp", "list"], folder=folder).output.count("Connected") == 2
    both = rig.run(branched, ["Speed up the import. Never drop the users table.", "/clear", "Go on."], folder=folder)
    assert (both.main[-1].count("# Phoenix note: earlier"), recall_tools(both)) == (1, ["mcp__phoenix__recall"])


@pytest.mark.parametrize(
    ("args", "env", "status"),
    [((), {}, "ok"), ((), {"PHOENIX_DISABLE": "1"}, "ok"), (("--setting-sources", "project"), {}, "warning")],
)
@pytest.mark.parametrize("as_plugin", [False, True])
def test_doctor_notices_a_session_in_which_the_client_ran_no_hook(user, source, as_plugin, args, env, status):  # noqa: F811
    add_plugin(user, source) if as_plugin else rig.install(user)
    rig.run(user, ["Speed up the export."], args=args, **env)
    assert {each["check"]: each["status"] for each in user.run("doctor", "--json").json}["sessions"] == status
