"""Where an install writes, a home that two machines share, and what `doctor` notices."""

import json
import shutil
import subprocess
import sys
import time

import pytest

from phoenix.hosts import launching
from phoenix.hosts.claude import config, launcher, registration
from phoenix.hosts.claude.sample import Writer
from phoenix.paths import HOOKS
from phoenix.store.erased import mark_erased
from tests.hosts.claude.test_install import files, install, lose

pytestmark = pytest.mark.no_daemon


def write(path, data):
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text(json.dumps(data))
    return path


def checked(user, name, **options):
    found = next(each for each in json.loads(user.run("doctor", "--json", **options).out) if each["check"] == name)
    return found["status"], found["detail"]


@pytest.mark.posix
@pytest.mark.parametrize(
    "name", [".claude", ".claude/settings.local.json", ".claude/skills", ".claude/skills/handoff", "sessions"]
)
@pytest.mark.parametrize("to", ["outside", "shop/.git/hooks/new"])
def test_a_link_out_of_the_project_is_refused(user, name, to):
    (link := user.project / name).parent.mkdir(parents=True, exist_ok=True)
    link.symlink_to(user.folder / to)
    before, result = files(user), install(user, "--project")
    assert (result.code, f"{link} is a link out of the project" in result.err, files(user)) == (1, True, before)


@pytest.mark.posix
def test_a_link_within_the_project_is_followed(user):
    (user.project / "skills").mkdir()
    (user.project / ".claude").mkdir()
    (user.project / ".claude/skills").symlink_to("../skills")
    assert (install(user, "--project").code, (user.project / "skills/handoff/SKILL.md").exists()) == (0, True)


@pytest.mark.posix
def test_uninstalling_from_a_project_follows_no_link_to_the_user_s_own_files(user):
    install(user)
    (user.project / ".claude").mkdir()
    (user.project / ".claude/settings.local.json").symlink_to(user.home / ".claude/settings.json")
    (user.project / ".claude/skills").symlink_to(user.home / ".claude/skills")
    before = files(user)
    user.run("uninstall", "--project")
    assert files(user) == before


def test_an_install_from_a_worktree_with_its_own_skills_is_taken_back_from_the_main_checkout(user):
    user.commit(".claude/skills/deploy/SKILL.md", "Deploy.")
    user.git("worktree", "add", "-q", tree := user.folder / "tree")
    install(user, "--project", folder=tree)
    assert [(root / ".claude/skills/handoff").exists() for root in (user.project, tree)] == [True, True]
    user.run("uninstall", "--project")
    assert not [
        path
        for root in (user.project, tree)
        for path in root.glob(".claude/**/*")
        if "deploy" not in str(path) and path.is_file()
    ]
    assert "phoenix" not in (user.home / ".claude.json").read_text()


@pytest.mark.posix
def test_an_install_renews_the_hooks_of_other_projects_so_that_none_runs_twice(user):
    install(user, "--project")
    earlier = {"type": "command", "command": str(launcher.path(user.env)), "args": ["tick.py"]}
    local = write(user.project / ".claude/settings.local.json", {"hooks": {"Stop": [{"hooks": [earlier]}]}})
    install(user, folder=user.home)
    assert dict(registration.registered(json.loads(local.read_text()))) == registration.hooks()


def outputs(user, home):
    """Return the exit status, output and errors of each hook and the status line, on the machine with this home."""
    settings = json.loads((home / ".claude/settings.json").read_text())
    handlers = [*dict(registration.registered(settings)).values(), settings["statusLine"]]
    env = user.env | {"HOME": str(home)}
    runs = [subprocess.run(registration.words(each), input=b"{}", env=env, capture_output=True) for each in handlers]
    return {(done.returncode, done.stdout, done.stderr) for done in runs}


@pytest.mark.posix
def test_on_a_machine_that_shares_the_settings_the_hooks_keep_still_until_phoenix_is_installed_there(user):
    install(user)
    lose(user, sys.executable)
    (other := user.folder / "Ada's other home").mkdir()
    shutil.move(user.home / ".claude", other)
    settings = (other / ".claude/settings.json").read_text()
    assert outputs(user, other) == {(0, b"", b"")}
    assert "no Python environment for this home" in checked(user, "hooks", HOME=str(other))[1]
    install(user, HOME=str(other))
    assert checked(user, "round trip", HOME=str(other))[0] == "ok"
    assert (other / ".claude/settings.json").read_text() == settings
    assert str(launching.needs(other / ".claude/hooks/phoenix-sessions", user.env)[0]) == "/gone"


@pytest.mark.posix
def test_where_only_the_settings_file_is_shared_the_hooks_keep_still(user):
    install(user)
    launcher.path(user.env).unlink()
    assert outputs(user, user.home) == {(0, b"", b"")}


def test_a_hook_s_command_is_short():
    assert max(len(handler["command"]) for handler in registration.hooks().values()) <= 100


@pytest.mark.posix
def test_without_arguments_the_launchers_say_nothing(user):
    install(user)
    for script in (launcher.path(user.env), HOOKS / "plugin"):
        done = subprocess.run([script], env=user.env, input=b"", capture_output=True)
        assert (done.returncode, done.stdout, done.stderr) == (0, b"", b"")


def unhooked(user, name="quiet", folder=None, ago=0):
    """Write the transcript of a session that ran no hook."""
    (place := config.project_folder(user.env, folder or user.project)).mkdir(parents=True, exist_ok=True)
    writer = Writer(place / f"{name}.jsonl", name, folder or user.project, time.time() + 1 - ago)
    writer.user("Speed up the export.")
    writer.assistant("The renderer is slow.")
    return writer.path


def test_doctor_names_a_session_that_no_hook_saw_until_one_is_seen_there(user):
    install(user)
    path = unhooked(user)
    status, detail = checked(user, "sessions")
    assert (status, str(path) in detail) == ("warning", True)
    seen = user.session().work().end()
    shutil.copy(seen.path, path.parent)
    assert checked(user, "sessions")[0] == "ok"


@pytest.mark.parametrize("reason", ["earlier", "excluded", "erased", "disabled", "other project"])
def test_doctor_passes_over_a_session_that_no_hook_was_meant_to_see(user, reason):
    install(user, "--project")
    other = user.repository("other")
    unhooked(user, folder=other if reason == "other project" else None, ago=3600 if reason == "earlier" else 0)
    if reason == "excluded":
        user.configure(f"exclude: [{user.folder}]")
    if reason == "erased":
        mark_erased(user.data, "quiet")
    if reason == "disabled":
        write(user.project / ".claude/settings.json", {"env": {"PHOENIX_DISABLE": "1"}})
    assert checked(user, "sessions")[0] == "ok"


@pytest.mark.parametrize("name", ["managed-settings.json", "managed-settings.d/10-hooks.json"])
@pytest.mark.parametrize(
    "policy", [{"allowManagedHooksOnly": True}, {"disableAllHooks": True}, {"strictPluginOnlyCustomization": ["hooks"]}]
)
def test_doctor_names_a_managed_policy_that_keeps_the_hooks_from_running(user, monkeypatch, name, policy):
    monkeypatch.setattr(config, "MANAGED", user.folder / "managed")
    install(user)
    file = write(config.MANAGED / name, policy)
    status, detail = checked(user, "hooks")
    assert (status, str(file) in detail, next(iter(policy)) in detail) == ("failed", True, True)


def test_doctor_names_the_variable_that_keeps_the_client_from_writing_transcripts(user):
    variable = {"CLAUDE_CODE_SKIP_PROMPT_HISTORY": "1"}
    assert checked(user, "transcripts")[0] == "ok"
    assert "CLAUDE_CODE_SKIP_PROMPT_HISTORY is set" in checked(user, "transcripts", **variable)[1]
    write(user.home / ".claude/settings.json", {"env": variable})
    assert checked(user, "transcripts")[0] == "failed"
