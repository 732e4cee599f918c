"""The cost of whole processes: `python -m tests.bench.speed [hooks|codex|crowd|alone|reading|daemon|store]…`. Linux.

Each hook's run is paired with one of the bare interpreter, and the figure is the ratio of their medians.
"""

import importlib.util
import json
import os
import shutil
import statistics
import subprocess
import sys
import tempfile
import time
from contextlib import chdir, contextmanager
from functools import partial
from pathlib import Path

from phoenix.hosts.claude import registration
from phoenix.monitor import tokens
from phoenix.paths import relay
from tests.bench.bulk import Bulk
from tests.hosts.codex.thread import Thread
from tests.user import User

BARE = [sys.executable, "-I", "-S", "-c", "pass"]
PAUSE = 0.15  # seconds between events, in which the daemon does its deferred work; a model's step takes longer
WINDOW = {"model": "claude-sonnet-4-6", "context_window": {"context_window_size": 200_000}}


@contextmanager
def new_user():
    with tempfile.TemporaryDirectory() as folder:
        user = User(Path(folder))
        user.env["TIKTOKEN_CACHE_DIR"] = folder
        package = Path(next(iter(importlib.util.find_spec("tiktoken_ext").submodule_search_locations)))
        shutil.copy(package / "data/cl100k_base.tiktoken", tokens.vocabulary(user.env))
        assert user.run("install", "--no-download").code == 0
        try:
            yield user
        finally:
            user.close()


def timed(command, given=b"", env=None):
    start = time.perf_counter()
    subprocess.run(command, input=given, env=env or {}, stdout=subprocess.PIPE, check=True)
    return time.perf_counter() - start


def registered(user, event):
    """The command in the client's settings, as the client starts it."""
    settings = json.loads((user.home / ".claude/settings.json").read_text())
    handler = settings["statusLine"] if event == "StatusLine" else dict(registration.registered(settings))[event]
    return [handler["command"], *handler["args"]] if "args" in handler else ["/bin/sh", "-c", handler["command"]]


def registered_in_codex(user, event):
    """Codex starts a hook in the user's own shell, which is slower to start than sh."""
    hooks = json.loads((user.home / ".codex/hooks.json").read_text())["hooks"]
    return ["/bin/bash", "-c", hooks[event][0]["hooks"][0]["command"]]


def hook_time(session, event, **fields):
    command = (registered_in_codex if isinstance(session, Thread) else registered)(session.owner, event)
    return timed(command, json.dumps(session.payload(event, **fields)).encode(), session.owner.env | session.env)


def ratio(name, runs, prepare):
    """`prepare` sets the scene, and returns the session, the event and its fields."""
    pairs = []
    for _ in range(runs):
        session, event, fields = prepare()
        time.sleep(PAUSE)
        bare = timed(BARE)
        time.sleep(PAUSE)
        pairs.append((bare, hook_time(session, event, **fields)))
    bare, own = statistics.median(pair[0] for pair in pairs), sorted(pair[1] for pair in pairs)
    median = statistics.median(own)
    print(f"{name:44}{median / bare:5.2f}x  p95 {own[runs * 95 // 100] / bare:5.2f}x  ({median * 1000:.1f} ms)")
    return median


def hooks_on(megabytes, others=0):
    with new_user() as user:
        user.use_daemon()
        for seed in range(others):
            Bulk(other := user.session(), seed).grow(0.2)
            other.hook("Stop")
        session = user.session()
        bulk = Bulk(session).grow(megabytes)
        while session.hook("PreCompact").text == "":
            time.sleep(1)
        wait_until_quiet(user)

        def after_a_step(event, **fields):
            def prepare():
                session.tokens = 60_000
                bulk.step()
                return session, event, WINDOW | fields

            return prepare

        def after_an_end(source):
            def prepare():
                if started:
                    started.pop().end()
                session.hook("Stop")
                session.end("clear")
                started.append(type(session)(user, user.project, session.client, {}))
                return started[-1], "SessionStart", {"source": source}

            return prepare

        started = []
        size = f"{others} open" if others else f"{megabytes} MB"
        ratio(f"{size}: PostToolBatch", 100, after_a_step("PostToolBatch"))
        ratio(f"{size}: Stop", 40, after_a_step("Stop"))
        ratio(f"{size}: UserPromptSubmit", 40, lambda: (session, "UserPromptSubmit", {"prompt": bulk.prompt()}))
        ratio(f"{size}: status line", 40, after_a_step("StatusLine"))
        ratio(f"{size}: PreCompact", 20, after_a_step("PreCompact"))

        def after_a_summary():
            session.hook("PreCompact")
            session.hook("SubagentStop", last_assistant_message=f"<summary>{bulk.prose(130)}</summary>")
            return session, "SessionStart", {"source": "compact"}

        ratio(f"{size}: SessionStart, compact", 20, after_a_summary)
        ratio(f"{size}: SessionEnd", 20, lambda: session.hook("Stop") and after_a_step("SessionEnd", reason="other")())
        ratio(f"{size}: SessionStart, clear", 20, after_an_end("clear"))
        ratio(f"{size}: SessionStart, startup", 20, after_an_end("startup"))


def hooks():
    hooks_on(2)
    hooks_on(200)


def codex():
    with new_user() as user:
        assert user.run("install", "--host", "codex", "--no-download").code == 0
        user.use_daemon()
        thread, bulk = Thread(user).work(), Bulk(user.session())

        def after_a_step(event):
            output = bulk.prose(10)
            thread.assistant(bulk.prose(1))
            thread.shell("make test", output)
            thread.input("custom_tool_call_output", call_id="call_1", output=output)
            return thread, event, {}

        while thread.path.stat().st_size < 2e6:
            thread.user(bulk.prompt())
            for _ in range(20):
                after_a_step("")
        thread.hook("PreCompact")
        wait_until_quiet(user)
        ratio("Codex, 2 MB: PostToolUse", 100, partial(after_a_step, "PostToolUse"))
        ratio("Codex, 2 MB: Stop", 40, partial(after_a_step, "Stop"))


def crowd():
    hooks_on(2, others=60)


def alone():
    for event, fields in (
        ("PostToolBatch", {}),
        ("PreCompact", {}),
        ("SessionStart", {"source": "compact"}),
        ("SessionEnd", {}),
    ):
        times = []
        for _ in range(5):
            with new_user() as user:
                Bulk(session := user.session()).grow(5)
                times.append(hook_time(session, event, **fields))
        print(f"{f'no daemon, 5 MB unread: {event}':44}{statistics.median(times):5.2f} s")


def reading():
    loop = "import json, sys\nfor line in open(sys.argv[1], 'rb'): json.loads(line)"
    for megabytes in (20, 200):
        with new_user() as user:
            Bulk(session := user.session()).grow(megabytes)
            bare = min(timed([sys.executable, "-I", "-S", "-c", loop, session.path]) for _ in range(3))
            start = time.perf_counter()
            pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.DEVNULL}
            with subprocess.Popen(registered(user, "PreCompact"), env=user.env, **pipes) as hook:
                hook.stdin.write(json.dumps(session.payload("PreCompact")).encode())
                hook.stdin.close()
                peak = 0
                while hook.poll() is None:
                    children = Path(f"/proc/{hook.pid}/task/{hook.pid}/children").read_text().split()
                    peak = max(peak, sum(memory(pid, "VmHWM") for pid in [hook.pid, *children]))
                    time.sleep(0.02)
            took = time.perf_counter() - start
            print(f"{f'first read of {megabytes} MB':44}{took / bare:5.2f}x json.loads  ({took:.2f} s, {peak:.0f} MB)")


def memory(pid, field="VmRSS"):
    try:
        rows = Path(f"/proc/{pid}/status").read_text().splitlines()
    except OSError:  # it has just gone
        return 0
    return next((int(row.split()[1]) * 1024 / 1e6 for row in rows if row.startswith(field)), 0)


def cpu_seconds(pid):
    return sum(int(path.read_text().split()[0]) for path in Path(f"/proc/{pid}/task").glob("*/schedstat")) / 1e9


def wait_until_quiet(user):
    pid, before = user.run("daemon", "status", "--json").json["pid"], -1
    while abs((now := cpu_seconds(pid)) - before) > 0.05:
        before = now
        time.sleep(6)


def daemon():
    with new_user() as user:
        pid = user.use_daemon()
        bulks = [Bulk(user.session(), seed).grow(2) for seed in range(20)]
        for done in range(32_001):
            session = (bulk := bulks[done % 20]).script
            session.tokens = 60_000
            bulk.step()
            with chdir(user.folder):
                relay.ask("tick", user.env | session.env, json.dumps(session.payload("PostToolBatch")).encode(), 5)
            if done % 5000 == 2000:
                wait_until_quiet(user)
                held = f"{memory(pid):5.0f} MB, {len(os.listdir(f'/proc/{pid}/fd'))} descriptors"
                print(f"{f'daemon, 20 sessions, {done:,} events':44}{held}")
        time.sleep(30)
        before = cpu_seconds(pid)
        time.sleep(60)
        print(f"{'daemon, CPU in an idle minute':44}{(cpu_seconds(pid) - before) * 1000:5.1f} ms")


def store():
    medians = []
    for others in (0, 5000):
        with new_user() as user:
            Bulk(last := user.session()).grow(2)
            manager = user.manager()
            stored = manager.load(last.end().session_id)
            for number in range(others):
                manager.sessions.save(
                    stored.model_copy(update={"id": f"old-{number}", "active": stored.active - 3600 * (number + 1)})
                )
            with manager.database.write() as db:  # memory has read them, as it has any session that ended
                db.execute("INSERT OR IGNORE INTO progress SELECT id, project, '', 0, active, '{}' FROM sessions")
            manager.database.close()
            user.use_daemon()
            client = user.client()

            def prepare(user=user, last=last, client=client):
                return type(last)(user, user.project, client, {}), "SessionStart", {"source": "startup"}

            medians.append(ratio(f"SessionStart with {others:,} other sessions", 60, prepare))

            def first_prompt(prompt, user=user, client=client):
                session = user.session(client=client)
                time.sleep(0.5)  # the user types
                return session, "UserPromptSubmit", {"prompt": prompt}

            for name, prompt in (("continues", "go on"), ("begins another task", "Add a Welsh cookie banner.")):
                ratio(f"  a first prompt that {name}", 20, partial(first_prompt, prompt))
    print(f"{'with 5,000 over with none':44}{medians[1] / medians[0]:5.2f}x")


if __name__ == "__main__":
    parts = {part.__name__: part for part in (hooks, codex, crowd, alone, reading, daemon, store)}
    for name in sys.argv[1:] or parts:
        parts[name]()
