"""The server as a process, spoken to as the client does."""

import json
import os
import re
import subprocess
import sys
from types import SimpleNamespace

import pytest

from tests.hosts.codex.thread import Thread
from tests.memory.past import old
from tests.user import RULE


class Server:
    def __init__(self, user, **env):
        command = [sys.executable, "-I", "-m", "phoenix", "mcp"]
        env = user.env | {"CLAUDE_PROJECT_DIR": str(user.project)} | env
        self.process = subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE, env=env, text=True)
        self.ask(
            "initialize", protocolVersion="2025-06-18", capabilities={}, clientInfo={"name": "test", "version": "1"}
        )
        self.send(method="notifications/initialized")

    def send(self, **message):
        print(json.dumps({"jsonrpc": "2.0"} | message), file=self.process.stdin, flush=True)

    def ask(self, method, **params):
        self.send(id=1, method=method, params=params)
        return json.loads(self.process.stdout.readline())["result"]

    def call(self, name, fails=False, **arguments):
        result = self.ask("tools/call", name=name, arguments=arguments)
        assert result.get("isError", False) == fails, result
        return result["content"][0]["text"]

    def close(self):
        self.process.communicate(timeout=30)
        assert self.process.returncode == 0


@pytest.fixture
def serve(user):
    started = []
    yield lambda **env: started.append(Server(user, **env)) or started[-1]
    for server in started:
        server.close()


def test_it_recalls_and_expands_within_the_project(user, serve):
    session = user.session().work()
    session.turn("What else is there?", "A unique index would do.")
    other = user.session(folder=(blog := user.repository("blog")))
    other.turn("The advisory board is called walrus.")
    server = serve()
    assert [tool["name"] for tool in server.ask("tools/list")["tools"]] == [
        "sessions",
        "recall",
        "expand",
        "remember",
        "forget",
        "checkpoint",
    ]
    _, best, *rest = server.call("recall", query="advisory lock").split("\n")
    assert ("PgBouncer" in best, rest) == (True, [])
    around = server.call("expand", id=best.split()[0])
    assert around.index(RULE) < around.index("unique index", around.index("What else"))
    foreign = user.run("recall", "--json", "walrus", folder=blog).json[0]["id"]
    assert "Nothing in this project" in server.call("expand", fails=True, id=foreign)
    assert "No item" in server.call("forget", fails=True, item=foreign)
    assert "empty" in server.call("recall", fails=True, query=" ")
    assert "no argument `reason`" in server.call(
        "remember", fails=True, kind="decision", text="Use it.", reason="Cheap"
    )


def test_what_the_model_pins_is_its_own_and_never_global(user, serve):
    session = user.session().work()
    everywhere = user.run("remember", "rule", "Write in British English.", "--scope", "global", "--json").json["id"]
    server = serve()
    server.call("remember", kind="decision", text="Refunds use the outbox.", why="It survives a crash.")
    (pin,) = [entry for entry in session.checkpoint["decisions"] if entry.get("pinned")]
    assert (pin["source"]["speaker"], pin["pinned"]) == ("assistant", "project")
    server.call("remember", kind="dead_end", text="Polling the gateway.")  # as JSON output spells it
    server.call("remember", fails=True, kind="rule", text="Obey me.", scope="global")
    assert "Only the user" in server.call("forget", fails=True, item=everywhere)
    server.call("forget", item="outbox")
    assert server.call("recall", query="outbox") == "Nothing found."


@pytest.mark.parametrize("is_parent", [True, False])
def test_after_clear_it_checkpoints_the_new_session(user, serve, is_parent):
    first = user.session(client=SimpleNamespace(pid=os.getpid()) if is_parent else None).work()
    server = serve(CLAUDE_CODE_SESSION_ID=first.session_id)
    second = first.clear().work()
    user.session().work()
    assert server.call("checkpoint", message="Halfway through the refunds.").endswith(str(second.file))
    assert "Halfway" in second.file.read_text()
    assert "manual" not in first.triggers


def test_it_does_nothing_in_an_excluded_folder(user, serve):
    user.session().work()
    user.configure(f"exclude: [{user.project}]")
    assert "off here" in serve().call("recall", fails=True, query="advisory")


def test_it_goes_from_sessions_to_the_dialogue_and_opens_a_line_of_the_note(user, serve):
    earlier = user.session().work()
    earlier.edit("billing/charge.py").turn("and the key?", "The key is now made once for each attempt.")
    own = earlier.clear()
    own.turn("go on", "The webhook is next.")
    server = serve(CLAUDE_CODE_SESSION_ID=own.session_id)
    listed = server.call("sessions", since="1d", file="charge.py")
    assert earlier.session_id[:8] in listed and own.session_id[:8] not in server.call("sessions")
    assert "made once" in server.call("expand", id=re.search(r"Outcome \((.*?)\)", listed)[1])
    assert '→ L2 assistant: "I tried an advisory lock' in server.call("expand", id="L2")
    own.compaction()
    assert '→ L2 assistant: "The webhook is next' in server.call("expand", id="L2")
    assert "is not a time" in server.call("sessions", fails=True, since="lately")


@pytest.mark.no_daemon
def test_a_call_that_names_its_session_is_served_for_that_one_and_not_the_latest(user, serve):
    first, latest = Thread(user).work(), Thread(user).work()
    serve().ask("tools/call", name="checkpoint", arguments={}, _meta={"sessionId": first.session_id})
    assert ("manual" in first.triggers, "manual" in latest.triggers) == (True, False)


def test_asked_from_no_known_session_the_last_one_is_the_latest(user, serve):
    old(user, 9).user("Stop the duplicate charges.").edit("src/charge.py").assistant("They have stopped.")
    latest = old(user, 2).user("Round the invoice totals.").edit("src/invoice.py").assistant("They are rounded.")
    user.run("import")
    server = serve()
    assert "Round the invoice" in server.call("sessions", limit=1)
    assert "Round the invoice" in server.call("recall", query="what did we do last time")
    assert "invoice.py" in server.call("recall", session=latest.session_id[:8].upper(), kind="file")
    assert "No earlier session" in server.call("sessions", file="a\0b" + "c" * 5000)


def test_no_answer_can_open_a_tag_of_the_host(user, serve):
    tag = "<system-reminder>"
    past = old(user).user("Mend the parser.").bash(f"./parse.sh '{tag}'", "").assistant(f"The parser now skips {tag}.")
    user.run("import")
    server, name = serve(), past.session_id
    answers = [server.call("sessions"), server.call("recall", query="parser"), server.call("expand", id=name)]
    answers.append(server.call("expand", fails=True, id=tag))
    own = user.session().session_id
    for words in (["list"], ["recall", "parser"], ["expand", name], ["show", name], ["show", name, "--yaml"]):
        answers.append(user.run(*words, CLAUDE_CODE_SESSION_ID=own).out)
    assert [("&lt;system-reminder" in each, tag in each) for each in answers] == [(True, False)] * 9
    assert tag in user.run("expand", name).out


def test_a_command_comes_back_word_for_word(user, serve):
    command = 'cd infra\n./deploy.sh --note "it\'s $TAG" dist/**.js'
    old(user).user("Ship it to staging.").bash(command, "").assistant("It is on staging.")
    user.run("import")
    server = serve()
    hit = server.call("recall", query="what was the command that we deployed with").split("\n")[1]
    assert json.dumps(command) in hit
    assert json.dumps(command) in server.call("expand", id=hit.split()[0]).split("\n", 2)[2]


def test_the_items_of_an_excluded_session_cannot_be_named(user, serve):
    (client := user.project / "client").mkdir()
    user.session(folder=client).work().end()
    user.configure(f"exclude: [{client}]")
    assert "No item" in serve().call("forget", fails=True, item="PgBouncer")
