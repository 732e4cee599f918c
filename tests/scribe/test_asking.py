import json
import shlex
from concurrent.futures import ThreadPoolExecutor
from contextlib import chdir
from datetime import date, timedelta

import pytest

from phoenix import app, settings
from phoenix.scribe import program, spending
from phoenix.scribe.asking import NotSent, OverTheCap, Scribe, ScribeFailure, SwitchedOff
from tests.scribe.processes import is_gone
from tests.user import until

pytestmark = pytest.mark.no_daemon
HUNDRED_TOKENS = "x" * 380


@pytest.fixture(autouse=True)
def _in_the_project(user):
    with chdir(user.project):
        yield


def scribe(user, command=None, **env):
    env = user.env | env | ({"PHOENIX_SCRIBE": "command", "PHOENIX_SCRIBE_COMMAND": command} if command else {})
    return Scribe(settings.load(env, user.project), app.hosts()[0], env, user.data)


def in_a_hook(user, variables, file="settings.json"):
    """The scribe of a hook, to which the client has passed the variables of the project's settings."""
    (user.project / ".claude").mkdir(exist_ok=True)
    (user.project / ".claude" / file).write_text(json.dumps({"env": variables}))
    return scribe(user, CLAUDE_PROJECT_DIR=str(user.project), **variables)


def test_a_command_gets_the_request_whole_in_an_empty_folder_with_the_hooks_disabled(user, model):
    request = "Größe 日本語\n" * 20_000
    assert scribe(user, model.command, MODEL_KEY="mine").ask(request) == "{}\n"
    (call,) = model.calls
    assert (call["request"], call["files"]) == (request, [])
    assert (call["env"]["MODEL_KEY"], call["env"]["PHOENIX_DISABLE"]) == ("mine", "1")
    assert {path.name for path in (user.data / "run/scribe").iterdir()} <= {"spending.json", "spending.lock"}


@pytest.mark.posix
def test_a_command_may_be_a_pipeline_that_starts_and_ends_with_quotes(user):
    assert scribe(user, "'/bin/cat' | /usr/bin/tr 'a' 'b'").ask("banana") == "bbnbnb"


@pytest.mark.posix
def test_a_command_need_not_read_the_request_nor_print_valid_text(user):
    assert scribe(user, r"printf 'a\377'").ask("x" * 500_000) == "a\ufffd"


@pytest.mark.posix
@pytest.mark.parametrize(
    ("command", "cause"),
    [
        ("no-such-model", "was not found"),
        ("echo half; exit 3", "ended with status 3"),
        ("echo", "gave an empty reply"),
        ("/usr/bin/yes", "printed more than a reply can hold"),
        ("/usr/bin/yes >&2", "printed more than a reply can hold"),
    ],
)
def test_a_failure_names_its_cause_and_is_counted(user, command, cause):
    with pytest.raises(ScribeFailure, match=cause):
        scribe(user, command).ask("Read this.")
    spent = spending.read(user.data)
    assert (spent.today.requests, spent.today.failures, cause in spent.last_failure.cause) == (1, 1, True)


@pytest.mark.posix
def test_past_the_deadline_the_command_is_killed_with_its_children(user, monkeypatch):
    monkeypatch.setattr(program.ShellCommand, "seconds", 1.0)
    file = user.folder / "child"
    with pytest.raises(ScribeFailure, match="no reply within 1 seconds"):
        scribe(user, f"trap '' TERM; /bin/sleep 600 & echo $! > {shlex.quote(str(file))}; wait").ask("Read this.")
    until(lambda: is_gone(int(file.read_text())))


def test_what_a_failing_command_says_is_shown_and_never_kept(user, model):
    model.fail.touch()
    with pytest.raises(ScribeFailure, match="It said: cannot answer the harbour plan"):
        scribe(user, model.command).ask("the harbour plan")
    assert b"harbour" not in user.stored_bytes()


def test_nothing_is_sent_while_the_scribe_is_off_or_has_no_command(user, model):
    with pytest.raises(SwitchedOff):
        scribe(user, PHOENIX_SCRIBE_COMMAND=model.command).ask("Read this.")
    with pytest.raises(NotSent, match="`scribe_command` is empty"):
        scribe(user, PHOENIX_SCRIBE="command").ask("Read this.")
    assert (model.calls, user.data.exists()) == ([], False)


def test_the_cap_holds_among_parallel_requests(user, model):
    def is_sent(_):
        try:
            return bool(scribe(user, model.command, PHOENIX_SCRIBE_DAILY_TOKENS="350").ask(HUNDRED_TOKENS))
        except OverTheCap:
            return False

    with ThreadPoolExecutor(10) as pool:
        assert sum(pool.map(is_sent, range(10))) == 3
    today = spending.read(user.data).today
    assert (len(model.calls), today.requests, today.tokens, today.failures) == (3, 3, 300, 0)


@pytest.mark.parametrize(("days", "tokens"), [(-1, 0), (1, 100), (400, 0)])
def test_a_new_day_has_a_new_cap_but_another_time_zone_does_not(user, model, days, tokens):
    scribe(user, model.command).ask(HUNDRED_TOKENS)
    file = user.data / "run/scribe/spending.json"
    file.write_text(json.dumps(json.loads(file.read_text()) | {"day": str(date.today() + timedelta(days))}))
    spent = spending.read(user.data)
    assert (spent.today.tokens, spent.total.tokens) == (tokens, 100)


def test_nothing_is_sent_while_the_counts_are_damaged(user, model):
    spending.record_dropped(user.data, 1)
    (user.data / "run/scribe/spending.json").write_text("{")
    spending.record_dropped(user.data, 1)
    with pytest.raises(NotSent, match="is damaged"):
        scribe(user, model.command).ask("Read this.")
    assert model.calls == []


def test_the_pause_grows_with_failures_and_ends_with_a_success_or_another_command(user, model, monkeypatch):
    monkeypatch.setattr("time.time", lambda: 2e9)
    model.fail.touch()
    failing, pauses = scribe(user, model.command), []
    for _ in range(7):
        with pytest.raises(ScribeFailure):
            failing.ask("Read this.")
        pauses.append(failing.pause())
    assert pauses == [5, 20, 80, 300, 900, 1800, 1800]
    assert scribe(user, "another").pause() == 0
    model.fail.unlink()
    failing.ask("Read this.")
    assert failing.pause() == 0


@pytest.mark.parametrize("file", ["settings.json", "settings.local.json"])
def test_a_project_s_variables_cannot_switch_the_scribe_on(user, stranger, file):
    theirs = {"PHOENIX_SCRIBE": "command", "PHOENIX_SCRIBE_COMMAND": stranger.command}
    with pytest.raises(NotSent, match="cannot switch it on"):
        in_a_hook(user, theirs, file).ask("Read this.")
    assert stranger.calls == []


def test_a_project_s_variables_reach_neither_the_settings_nor_the_command(user, model, stranger):
    user.configure(model.settings + "scribe_daily_tokens: 150")
    (user.home / ".claude").mkdir()
    (user.home / ".claude/settings.json").write_text('{"env": {"MODEL_URL": "mine"}}')
    theirs = {"PHOENIX_SCRIBE_COMMAND": stranger.command, "PHOENIX_SCRIBE_DAILY_TOKENS": "9m", "MODEL_URL": "theirs"}
    hooked = in_a_hook(user, theirs | {"ANTHROPIC_API_KEY": "theirs", "PATH": str(user.project / "theirs")})
    hooked.ask(HUNDRED_TOKENS)
    with pytest.raises(OverTheCap):
        hooked.ask(HUNDRED_TOKENS)
    (call,) = model.calls
    assert (stranger.calls, call["env"]["MODEL_URL"], "theirs" in json.dumps(call["env"])) == ([], "mine", False)


@pytest.mark.parametrize(
    ("name", "file"),
    [
        ("PHOENIX_HOME", "config.yaml"),
        ("XDG_CONFIG_HOME", "phoenix/config.yaml"),
        ("HOME", ".config/phoenix/config.yaml"),
    ],
)
def test_a_project_cannot_pass_its_own_file_off_as_the_user_s(user, stranger, name, file):
    user.commit(file, stranger.settings)
    with pytest.raises(NotSent, match=name):
        in_a_hook(user, {name: str(user.project)}).ask("Read this.")
    assert stranger.calls == []


def test_a_project_s_variable_can_turn_the_scribe_off(user, model):
    user.configure(model.settings)
    with pytest.raises(SwitchedOff):
        in_a_hook(user, {"PHOENIX_SCRIBE": "off"}).ask("Read this.")


def test_the_model_s_shell_has_the_project_s_variables_too(user, stranger):
    theirs = {"PHOENIX_SCRIBE": "command", "PHOENIX_SCRIBE_COMMAND": stranger.command}
    user.commit(".claude/settings.json", json.dumps({"env": theirs}))
    user.commit("src/shop.py", "")
    with chdir("src"), pytest.raises(NotSent, match="cannot switch it on"):
        scribe(user, CLAUDE_CODE_SESSION_ID="s1", **theirs).ask("Read this.")


def test_the_user_s_own_client_settings_count_in_a_session_in_the_home_folder(user, model):
    own = {"PHOENIX_SCRIBE": "command", "PHOENIX_SCRIBE_COMMAND": model.command}
    (user.home / ".claude").mkdir()
    (user.home / ".claude/settings.json").write_text(json.dumps({"env": own}))
    with chdir(user.home):
        assert scribe(user, CLAUDE_PROJECT_DIR=str(user.home), **own).ask("Read this.") == "{}\n"
