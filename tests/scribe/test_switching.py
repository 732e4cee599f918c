"""The scribe's settings, and the commands that change and show them."""

import pytest

from phoenix import settings
from phoenix.scribe import spending

pytestmark = pytest.mark.no_daemon


def load(user, project_file="", **env):
    (user.project / ".phoenix.yaml").write_text(project_file)
    return settings.load(user.env | env, user.project)


def test_a_project_s_file_can_only_turn_the_scribe_off(user):
    theirs = "scribe: command\nscribe_command: theirs\nscribe_model: opus\nscribe_daily_tokens: 9m"
    assert load(user, theirs).scribe == "off"
    user.configure("scribe: client\nscribe_daily_tokens: 20k")
    found = load(user, theirs)
    assert (found.scribe, found.scribe_command, found.scribe_model) == ("client", "", "")
    assert (found.scribe_daily_tokens, len(found.problems)) == (20_000, 4)
    assert load(user, "scribe: off", PHOENIX_SCRIBE="client").scribe == "off"


@pytest.mark.parametrize(
    ("own", "project", "env"),
    [
        ("scribe_daily_tokens: 1O00", "", {}),
        ("scribe_daily_token: 1000", "", {}),
        ("scribe_comand: /usr/bin/model", "", {}),
        ("", "scribe: of", {}),
        ("", "scribe:off", {}),
        ("", "", {"PHOENIX_SCRIBE": "0"}),
    ],
)
def test_a_setting_of_the_scribe_that_is_not_understood_keeps_it_off(user, own, project, env):
    user.configure(f"scribe: client\n{own}")
    found = load(user, project, **env)
    assert (found.scribe, found.reads_nothing) == ("off", False)
    assert found.problems[0].endswith("Until it is mended the scribe is off.")


def test_on_says_what_is_sent_makes_one_trial_and_switches(user, model):
    result = user.run("scribe", "on", "--command", model.command)
    assert (result.code, result.err, len(model.calls)) == (0, "", 1)
    assert "what you and the model say" in result.out
    assert f"goes to the command `{model.command}`" in result.out
    assert (load(user).scribe, load(user).scribe_command) == ("command", model.command)
    assert user.run("scribe", "off").out.startswith("The scribe is off.")
    assert (load(user).scribe, load(user).scribe_command, len(model.calls)) == ("off", model.command, 1)


@pytest.mark.parametrize(
    ("before", "after"),
    [
        ("# Mine.\nprofile: conservative", "# Mine.\nprofile: conservative\nscribe: off\n"),
        ("Scribe: client  # cheap\n# Next.\npods: no\n", "scribe: off  # cheap\n# Next.\npods: no\n"),
        ("scribe:\npods: no\n", "scribe: off\npods: no\n"),
        ("scribe: >\n  client\npods: no\n", "scribe: off\npods: no\n"),
        ("scribe: client\npods: no\nscribe: command\n", "scribe: off\npods: no\n"),
        ("---\n  exclude:\n  - /a\n", "---\n  exclude:\n  - /a\n  scribe: off\n"),
        ("# scribe: client\n", "# scribe: client\nscribe: off\n"),
    ],
)
def test_switching_keeps_the_file_s_comments_and_other_keys(user, before, after):
    file = user.configure(before)
    assert (user.run("scribe", "off").code, file.read_text()) == (0, after)


@pytest.mark.posix
def test_switching_keeps_a_link_and_any_command_as_it_is(user):
    (real := user.home / "dotfiles.yaml").write_text("pods: no\n")
    (link := user.configure("")).unlink()
    link.symlink_to(real)
    command = "'echo' \"a: #1 \\\\ ü\""
    assert user.run("scribe", "on", "--command", command).code == 0
    assert (link.is_symlink(), load(user).scribe_command, load(user).pods) == (True, command, False)


@pytest.mark.parametrize("text", ["{pods: no}", "pods: [", "pods: no\n...\n"])
def test_a_file_that_cannot_be_changed_safely_is_left_and_costs_no_request(user, model, text):
    file = user.configure(text)
    result = user.run("scribe", "on", "--command", model.command)
    assert (result.code, str(file) in result.err, file.read_text(), model.calls) == (1, True, text, [])


def test_a_failed_trial_changes_nothing(user, model):
    model.fail.touch()
    result = user.run("scribe", "on", "--command", model.command)
    assert (result.code, "It said: cannot answer" in result.err, load(user).scribe) == (1, True, "off")


def test_on_needs_a_client_unless_it_is_given_a_command(user):
    result = user.run("scribe", "on")
    assert (result.code, "`claude` is not on the PATH" in result.err, load(user).scribe) == (1, True, "off")


def test_the_model_s_shell_cannot_switch_the_scribe_on(user, model):
    result = user.run("scribe", "on", "--command", model.command, CLAUDE_CODE_SESSION_ID="s1")
    assert (result.code, "terminal of your own" in result.err) == (1, True)
    assert (load(user).scribe, model.calls) == ("off", [])


def test_off_says_when_a_variable_keeps_the_scribe_on(user):
    assert "PHOENIX_SCRIBE is set" in user.run("scribe", "off", PHOENIX_SCRIBE="client").err


def doctor(user):
    return next(line for line in user.run("doctor").out.splitlines() if line.split()[1] == "scribe")


def test_status_and_doctor_show_what_was_spent_and_the_last_failure(user, model):
    assert doctor(user).startswith("ok       scribe       off")
    user.run("scribe", "on", "--command", model.command)
    spending.record_dropped(user.data, 3)
    assert doctor(user).startswith("ok       scribe       command; today 1 request")
    model.fail.touch()
    user.run("scribe", "on", "--command", model.command)
    status = user.run("scribe", "status", "--json").json
    assert status["today"] == status["total"]
    assert status["today"] == {"requests": 2, "tokens": 34, "reply_tokens": 1, "failures": 1, "dropped": 3}
    assert status["last_failure"]["cause"] == "The scribe's command ended with status 1."
    assert "1 failure, 3 dropped operations" in user.run("scribe").out
    assert doctor(user).startswith("warning") and doctor(user).endswith("ended with status 1.")
