import json

import json5
import pytest

pytestmark = pytest.mark.no_daemon
NAME, ENTRY = "phoenix-sessions", {"enabled": True, "hooks": {"allowConversationAccess": True}}


@pytest.fixture
def config(user):
    (user.home / ".openclaw").mkdir()
    return user.home / ".openclaw/openclaw.json"


def install(user, *more, **env):
    return user.run("install", "--host", "openclaw", "--no-download", *more, **env)


def uninstall(user):
    return user.run("uninstall", "--host", "openclaw")


def doctor(user):
    checks = [each for each in json.loads(user.run("doctor", "--json").out) if "openclaw" in each["check"]]
    return {each["check"].removeprefix("openclaw "): f"{each['status']}: {each['detail']}" for each in checks}


@pytest.mark.parametrize(
    "text",
    [
        '{\n    "gateway": {\n        "port": 1\n    }\n}\n',
        '{\n  "plugins": {\n    "allow": [\n      "mine"\n    ],\n    "entries": {}\n  }\n}\n',
        "// plugins: { entries: { none } }\r\n{ agents: { entries: { main: {} } }, }\r\n",
        "\ufeff{ tools: { allow: ['read'] }, agents: { entries: {} }, plugins: { allow: ['mine'] } } // é",
        "{ agents: { entries: {} }, 'plugins': { entries: { mine: { enabled: false } /* off */ }, allow: [] } }",
    ],
)
def test_install_merges_into_json_and_json5_and_uninstall_restores_every_byte(user, config, text):
    (real := user.folder / "dotfile").write_bytes(text.encode())
    config.symlink_to(real)
    assert install(user).code == 0
    once, before = real.read_bytes(), json5.loads(text.lstrip("\ufeff"))
    after = json5.loads(once.decode("utf-8-sig"))
    plugins, allowed = after.pop("plugins"), before.pop("plugins", {}).get("allow")
    assert (plugins["entries"][NAME], after) == (ENTRY, before)
    assert set(plugins.get("allow", ())) == ({*allowed, NAME} if allowed else set())
    assert ("already up to date" in install(user).out, real.read_bytes()) == (True, once)
    uninstall(user)
    assert (real.read_bytes(), [path.name for path in config.parent.iterdir()]) == (text.encode(), [config.name])


@pytest.mark.parametrize("text", ['{"plugins": ', "[]", '{"plugins": 3}', '{"plugins": {"$include": "./p.json5"}}'])
def test_settings_that_cannot_be_merged_into_stay_untouched(user, config, text):
    config.write_text(text)
    refused = install(user)
    assert (refused.code, "left untouched" in refused.err, config.read_text()) == (1, True, text)
    assert list(config.parent.iterdir()) == [config]


def test_a_dry_run_and_a_round_trip_leave_an_empty_home_without_a_file(user):
    assert "Would write" in install(user, "--dry-run").out
    assert list(user.home.iterdir()) == []
    install(user)
    uninstall(user)
    assert [path for path in user.home.rglob("*") if path.is_file()] == []


def test_a_profile_is_followed_and_the_gateway_is_told_where_the_data_is(user):
    install(user, OPENCLAW_PROFILE="work", PHOENIX_HOME="/data")
    record = json.loads((user.home / ".openclaw-work/extensions" / NAME / "relay.json").read_text())
    assert record["env"] == {"PHOENIX_HOME": "/data"}


def test_doctor_makes_a_round_trip_and_names_what_stops_the_plugin(user, config):
    install(user)
    assert doctor(user)["round trip"].startswith("ok")
    record = config.parent / "extensions" / NAME / "relay.json"
    record.write_text(json.dumps({"command": ["/gone", "-I", "-S", "tick.py"]}))
    config.write_text(json.dumps({"plugins": {"entries": {NAME: {"enabled": True}}}}))
    found = doctor(user)
    assert found["plugin"].startswith("failed: The plugin names /gone, which is gone. Run `phoenix install")
    assert "access to conversations" in found["settings"]
    config.write_text(json.dumps({"plugins": {"deny": [NAME]}}))
    assert "plugins.deny lists" in install(user).out
