"""Phoenix as a plugin from its own marketplace."""

import json
import shutil
import sys
from pathlib import Path

import pytest

from phoenix import __version__
from tests.client import rig
from tests.client.test_sawtooth import GOAL, carries_the_thread, compactions, triggers


@pytest.fixture
def source(user):
    """The files of a checkout that the plugin consists of."""
    folder = user.folder / "phoenix source"
    for name in (".claude-plugin", "hooks", "config"):
        shutil.copytree(rig.ROOT / name, folder / name)
    return folder


def add_plugin(user, source, environment=True):
    for words in (["marketplace", "add", str(source)], ["install", "phoenix@phoenix"]):
        run = rig.run(user, args=["plugin", *words])
        assert run.code == 0, run.output
    user.env.pop("PHOENIX_DAEMON", None)
    if environment:
        (user.folder / "bin/phoenix-sessions").symlink_to(Path(sys.executable).with_name("phoenix-sessions"))


def test_the_plugin_and_its_marketplace_are_valid(user, source):
    for manifest in ("plugin.json", "marketplace.json"):
        run = rig.run(user, args=["plugin", "validate", str(source / ".claude-plugin" / manifest)])
        assert (run.code, run.output.strip().endswith("Validation passed")) == (0, True), run.output
    assert json.loads((source / ".claude-plugin/plugin.json").read_text())["version"] == __version__


def test_the_plugin_goes_through_the_whole_sawtooth(user, source):
    add_plugin(user, source)
    turns, replies = compactions(2)
    run = rig.run(user, [*turns, "/phoenix:phoenix checkpoint", "/clear", "Where were we?"], replies)
    assert [carries_the_thread(request) for request in run.after_compactions] == [True, True]
    assert "checkpoint saved to" in run.main[-2]
    assert carries_the_thread(run.main[-1])
    assert carries_the_thread(rig.run(user, ["Good morning."]).main[0])
    assert {each["check"]: each["status"] for each in user.run("doctor", "--json").json}["hooks"] == "ok"


def test_beside_an_installation_the_plugin_fires_nothing_twice(user, source):
    add_plugin(user, source)
    rig.install(user)
    run = rig.run(user, *compactions(1))
    assert run.after_compactions[0].count("# Phoenix note") == 1
    assert triggers(user) == [("pressure", 1), ("compaction", 1), ("session_end", 2)]


def test_without_its_environment_the_plugin_says_once_how_to_get_it(user, source):
    add_plugin(user, source, environment=False)
    first, second = rig.run(user, [GOAL]), rig.run(user, [GOAL])
    assert ("pipx install" in first.output, "pipx install" in second.output) == (True, False)
    assert len(first.main) == len(second.main) == 1
