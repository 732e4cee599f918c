"""Pressure, crystallization and crashes, in a hook's own process and in the daemon."""

import json
import time
from unittest import mock

import pytest

from tests.user import RULE, until


@pytest.fixture(params=["in process", "daemon"])
def session(user, request):
    if request.param == "daemon":
        user.use_daemon()
    return user.session()


def step(session, tokens, result="ok"):
    session.tokens = tokens
    session.bash("make", result)
    return session.hook("PostToolBatch")


def status(user):
    (found,) = user.run("status", "--json").json
    return found


def test_pressure_fires_once_a_cycle_and_only_the_user_hears_of_it(session):
    session.turn("Tidy the billing module.")
    for cycle in (1, 2):
        assert step(session, 140_000).text == step(session, 159_000).text == ""
        fired = step(session, 160_500)
        assert fired.user == f"Phoenix: context at 80%, checkpoint saved to {session.file}"
        assert "```phoenix" in fired.model
        assert not any(word in fired.model.lower() for word in ("%", "context", "token", "running out", "compact"))
        assert step(session, 165_000).text == ""
        session.compaction()
        assert session.hook("PostToolBatch").text == ""  # the last reading is older than the compaction
        assert session.triggers == ["pressure", "compaction"] * cycle


def test_from_stop_nothing_reaches_the_model(session):
    stopped = session.turn("Tidy the billing module.", tokens=161_000)
    assert ("checkpoint saved" in stopped.user, stopped.model) == (True, "")
    assert "```phoenix" in session.ask("Go on.").model


def test_what_came_after_the_last_usage_counts(session):
    session.turn("Tidy the billing module.")
    assert "checkpoint saved" in step(session, 150_000, "def charge(amount): return amount\n" * 1500).user


def test_a_manual_compaction_leaves_no_stale_reading_to_fire(user):
    session = user.session()
    session.turn("Tidy the billing module.", tokens=159_000)
    session.hook("PreCompact", trigger="manual")
    session.hook("SessionStart", source="compact")
    step(session, 163_000)  # rows from before it, written late
    assert (session.triggers, status(user)["cycle"]) == (["compaction"], 1)


@pytest.mark.parametrize(
    ("model", "env", "window", "checkpoint", "compaction"),
    [
        ("claude-sonnet-4-6", {}, 200_000, 160_000, 167_000),
        ("claude-opus-5-6", {}, 400_000, 320_000, 367_000),
        ("claude-opus-5-6", {"CLAUDE_CODE_DISABLE_1M_CONTEXT": "1"}, 200_000, 160_000, 167_000),
        ("claude-opus-5-6", {"CLAUDE_CODE_AUTO_COMPACT_WINDOW": "50000"}, 100_000, 60_000, 67_000),
        ("claude-opus-5-6", {"CLAUDE_AUTOCOMPACT_PCT_OVERRIDE": "50"}, 1_000_000, 483_000, 490_000),
        ("claude-sonnet-4-6", {"CLAUDE_AUTOCOMPACT_PCT_OVERRIDE": "50"}, 200_000, 83_000, 90_000),
        ("claude-sonnet-4-6", {"CLAUDE_CODE_MAX_OUTPUT_TOKENS": "8000"}, 200_000, 160_000, 179_000),
        ("claude-sonnet-4-5-20250929", {}, 200_000, 160_000, None),
        ("claude-sonnet-4-5[1m]", {}, 1_000_000, 800_000, None),
        ("claude-opus-4-6[1m]", {}, 1_000_000, 800_000, None),
        ("claude-sonnet-4-6", {"PHOENIX_PROFILE": "conservative"}, 200_000, 100_000, 167_000),
        ("claude-sonnet-4-6", {"PHOENIX_CHECKPOINT_AT": "95"}, 200_000, 160_000, 167_000),
        ("some-other-model", {}, None, None, None),
    ],
)
def test_the_window_is_the_effective_one(user, model, env, window, checkpoint, compaction):
    session = user.session(**env)
    session.model = model
    session.turn("Hello.", tokens=50_000)
    found = status(user)
    points = [found[key] and found[key] + 50_000 for key in ("until_checkpoint", "until_compaction")]
    assert (found["window"], *points) == (window, checkpoint, compaction)


def test_the_window_follows_settings_the_status_line_and_compactions_seen(user):
    session = user.session()
    session.model = "claude-opus-5-6"
    session.turn("Hello.", tokens=120_000)
    settings = {"autoCompactWindow": 500_000, "modelSettings": {"claude-opus-5-6": {"autoCompactWindow": 600_000}}}
    (user.home / ".claude/settings.json").write_text(json.dumps(settings))
    assert status(user)["window"] == 600_000
    session.tokens = 270_000
    session.compact().assistant("On.", 120_000)
    assert status(user)["window"] == 300_000
    shown = {"context_window_size": 1_000_000, "used_percentage": 48, "current_usage": {"input_tokens": 120_000}}
    line = session.hook("StatusLine", context_window=shown).text
    assert (status(user)["window"], "48%" in line, "checkpoint in 80k" in line) == (250_000, True, True)


@pytest.mark.parametrize(
    ("profile", "zones"), [("standard", "green green yellow orange red"), ("conservative", "yellow orange red red red")]
)
def test_zones(user, profile, zones):
    session = user.session(PHOENIX_PROFILE=profile)
    assert status(user)["zone"] == "unknown"
    found = [session.assistant("Hi.", percent * 2000) and status(user)["zone"] for percent in (25, 49, 50, 65, 80)]
    assert found == zones.split()


@pytest.mark.no_daemon
def test_a_new_rule_is_saved_silently_and_debounced_but_a_request_to_remember_is_answered(user):
    session = user.session()
    assert session.turn(f"Fix the retries. {RULE}").text == session.turn("Do not log card numbers.").text == ""
    assert session.triggers == ["crystallization"]
    with mock.patch("time.time", return_value=time.time() + 90):
        session.hook("Stop")
    assert session.triggers == ["crystallization"] * 2
    assert str(session.file) in session.turn("Remember this: staging shares its gateway account with QA.").user
    assert "shares its gateway account" in session.checkpoint["resurrection_notes"]


def test_a_crash_is_caught_up_with_at_the_next_start(user, session):
    session.user(f"Fix the retries. {RULE}").assistant("On it.")  # no hook ever saw these rows
    session.kill()
    started = user.session().continued
    assert (RULE in started.model, "after a crash" in started.user, session.triggers[-1]) == (True, True, "crash")


def test_the_daemon_notices_a_crash_by_itself(user):
    user.use_daemon()
    session = user.session().work()
    session.kill()
    until(lambda: "crash" in session.triggers)


def test_a_night_s_sleep_is_no_crash(user):
    session = user.session().work()
    with mock.patch("time.time", return_value=time.time() + 3 * 86400):
        user.session()
    assert "crash" not in session.triggers
