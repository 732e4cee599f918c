import json
import shutil
import subprocess
import sys

import pytest

from phoenix.hosts.claude import launcher, registration
from phoenix.paths import HOOKS

THEIRS = {
    "hooks": {"Stop": [{"matcher": "", "hooks": [{"type": "command", "command": "say done"}]}], "Future": []},
    "statusLine": {"type": "command", "command": "mine"},
    "permissions": {"allow": ["Bash(phoenix show *)"], "deny": ["Read(.env)"]},
    "unknown": {"größe": [1]},
}


@pytest.fixture
def settings(user):
    (path := user.home / ".claude/settings.json").parent.mkdir()
    return path


def install(user, *options, **env):
    return user.run("install", "--no-download", *options, **env)


def files(user):
    return {path: path.read_bytes() for path in user.folder.rglob("*") if path.is_file()}


def lose(user, part):
    script = launcher.path(user.env)
    script.write_text(script.read_text().replace(str(part), "/gone"))


@pytest.mark.posix
def test_install_merges_and_uninstall_takes_back_only_its_own(user, settings):
    real = user.folder / "dotfiles.json"
    real.write_text(json.dumps(THEIRS, indent=4))
    real.chmod(0o640)
    settings.symlink_to(real)
    assert install(user).code == 0
    merged = json.loads(real.read_text())
    assert dict(registration.registered(merged)).keys() == registration.SCRIPTS.keys()
    assert (merged["statusLine"], merged["hooks"]["Stop"][0]) == (THEIRS["statusLine"], THEIRS["hooks"]["Stop"][0])
    assert "Bash(phoenix *)" not in merged["permissions"]["allow"]
    once = files(user)
    assert "already" in install(user).out
    assert files(user) == once
    assert user.run("uninstall").code == 0
    assert json.loads(real.read_text()) == THEIRS
    assert (settings.is_symlink(), real.stat().st_mode & 0o777, real.read_text()[:6]) == (True, 0o640, "{\n    ")
    assert "phoenix" not in (user.home / ".claude.json").read_text()
    assert list(settings.parent.iterdir()) == [settings]


@pytest.mark.parametrize(
    "text", ['{"a": 1,}', "[]", '{"hooks": 3}', '{"hooks": {"Stop": {"a": 1}}}', '{"permissions": {"allow": "x"}}']
)
def test_invalid_settings_are_refused_untouched(user, settings, text):
    settings.write_text(text)
    before = files(user)
    result = install(user)
    assert (result.code, str(settings) in result.err, files(user)) == (1, True, before)


@pytest.mark.parametrize(
    ("text", "cause"), [('{"a": 1,\n}', "trailing comma"), ("// mine\n{}", "no comments"), ("```json\n{}\n```", "```")]
)
def test_a_common_slip_in_the_settings_is_named(user, settings, text, cause):
    settings.write_text(text)
    assert cause in install(user).err


def test_a_dry_run_changes_nothing(user):
    before = files(user)
    assert "Would write" in install(user, "--dry-run", "--project").out
    assert files(user) == before


@pytest.mark.posix
def test_the_client_s_config_folder_is_honoured_and_the_user_s_skill_stays(user):
    (skill := user.folder / "elsewhere/skills/phoenix/SKILL.md").parent.mkdir(parents=True)
    skill.write_text("Mine.")
    env = {"CLAUDE_CONFIG_DIR": str(user.folder / "elsewhere")}
    assert "of your own" in install(user, **env).out
    assert (user.folder / "elsewhere/hooks/phoenix-sessions").exists()
    assert user.run("doctor", **env).code == 0
    user.run("uninstall", **env)
    assert (skill.read_text(), (user.home / ".claude").exists()) == ("Mine.", False)


def test_a_project_install_keeps_checkpoints_there_and_out_of_commits(user):
    install(user, "--project")
    session = user.session().work().end()
    assert session.file.parent == user.project / "sessions"
    assert (user.git("status", "--porcelain"), (user.home / ".claude/settings.json").exists()) == ("", False)
    user.run("uninstall", folder=user.home)
    assert not (user.project / ".claude").exists()
    assert user.git("status", "--porcelain") == ""


@pytest.mark.posix
def test_install_and_doctor_name_the_oldest_client_when_they_meet_an_older_one(user, settings):
    (client := user.folder / "bin/claude").write_text("#!/bin/sh\necho '2.1.44 (Claude Code)'\n")
    client.chmod(0o755)
    refused, checked = user.run("install", "--no-download"), user.run("doctor")
    needed = f"needs Claude Code {registration.dotted(registration.OLDEST)} or later"
    assert (refused.code, needed in refused.err, settings.exists()) == (1, True, False)
    assert (checked.code, needed in checked.out) == (1, True)


@pytest.mark.posix
def test_hooks_that_were_registered_for_an_older_client_are_replaced(user, settings):
    handler = {"type": "command", "command": f"exec {launcher.path(user.env)} tick.py"}
    settings.parent.mkdir(exist_ok=True)
    settings.write_text(json.dumps({"hooks": {"PostToolUse": [{"hooks": [handler]}]}}))
    assert user.run("doctor").code == 1
    install(user)
    assert json.loads(settings.read_text())["hooks"].keys() == registration.SCRIPTS.keys()


def test_uninstall_stops_the_daemon_and_keeps_data_unless_told(user):
    install(user)
    (memory := user.home / ".claude/projects/shop/memory/MEMORY.md").parent.mkdir(parents=True)
    memory.write_text("Mine.")
    user.use_daemon()
    user.session().work().end()
    user.run("uninstall")
    assert user.run("daemon", "status", "--json").json == {"running": False, "pid": None, "version": None}
    assert len(user.checkpoints()) == 1
    user.run("uninstall", "--purge", "--yes")
    assert (user.data.exists(), memory.read_text()) == (False, "Mine.")


def test_purging_a_shared_folder_leaves_what_is_not_phoenix_s(user):
    user.env["PHOENIX_HOME"] = str(user.home)
    (mine := user.home / "projects/my-frontend/a.txt").parent.mkdir(parents=True)
    mine.write_text("Mine.")
    user.session().work().end()
    user.run("uninstall", "--purge", "--yes")
    assert (mine.exists(), user.checkpoints(), (user.home / "phoenix.db").exists()) == (True, [], False)


@pytest.mark.posix
def test_doctor_passes_after_an_install_and_says_how_to_mend_a_vanished_interpreter(user):
    assert "phoenix install" in user.run("doctor").out
    install(user)
    statuses = {each["check"]: each["status"] for each in user.run("doctor", "--json").json}
    assert (statuses["client"], statuses["round trip"], statuses["vocabulary"]) == ("warning", "ok", "warning")
    lose(user, sys.executable)
    result = user.run("doctor")
    assert (result.code, "/gone, which is gone. Run `phoenix install`" in result.out) == (1, True)
    install(user)
    assert user.run("doctor").code == 0


@pytest.mark.posix
@pytest.mark.parametrize("part", [sys.executable, HOOKS], ids=["interpreter", "package"])
def test_without_the_environment_the_hooks_are_silent_but_for_one_line_at_a_start(user, settings, part):
    install(user)
    lose(user, part)
    for event, handler in registration.registered(json.loads(settings.read_text())):
        done = subprocess.run(registration.words(handler), input=b"{}", env=user.env, capture_output=True)
        assert (done.returncode, done.stderr) == (0, b"")
        assert "is gone" in json.loads(done.stdout)["systemMessage"] if event == "SessionStart" else not done.stdout


def test_the_hooks_work_from_a_folder_with_an_awkward_name_and_are_found_again(user):
    user.env["CLAUDE_CONFIG_DIR"] = str(folder := user.folder / "Ada's 設定 $x")
    install(user)
    assert (user.run("doctor").code, "already" in install(user).out) == (0, True)
    user.run("uninstall")
    assert [path.name for path in folder.iterdir()] == [".claude.json"]


@pytest.mark.posix
def test_the_launcher_is_mended_by_an_install_and_stays_while_any_settings_name_it(user):
    other, script = user.repository("other"), launcher.path(user.env)
    install(user, "--project")
    script.chmod(0o600)
    install(user, "--project", folder=other)
    assert "for this project" in user.run("uninstall", "--project").out
    assert user.run("doctor", folder=other).code == 0
    user.run("uninstall", "--project", folder=other)
    assert not script.exists()


def test_install_says_when_the_user_s_status_line_stays(user, settings):
    assert "status line" not in install(user).out
    settings.write_text(json.dumps(THEIRS))
    assert "Your status line stays" in install(user).out


def test_a_repository_s_broken_settings_do_not_stop_a_purge(user):
    install(user)
    user.commit(".claude/settings.json", "{")
    assert (user.run("uninstall", "--purge", "--yes").code, user.data.exists()) == (0, False)


def test_uninstall_says_what_goes_on_running(user, settings):
    settings.write_text('{"enabledPlugins": {"phoenix@phoenix": true}}')
    said = user.run("uninstall").out
    assert ("was not installed" in said, "claude plugin uninstall" in said) == (True, True)
    install(user)
    assert "still runs here" in user.run("uninstall", "--project").out


@pytest.mark.parametrize("script", sorted(set(registration.SCRIPTS.values())))
@pytest.mark.parametrize("hooks_left", [False, True])
def test_a_hook_whose_package_was_deleted_blocks_nothing(user, script, hooks_left):
    """With only the relays left, an interpreter without the package stands in for a half-deleted environment."""
    copy = user.folder / "gone" / "hooks"
    if hooks_left:
        shutil.copytree(HOOKS, copy)
        (user.folder / "gone/phoenix.py").write_text("raise ImportError")
        (copy / "site.py").write_text("def main(): pass")
    command = [word.replace(str(HOOKS), str(copy)) for word in registration.command(script)]
    command[command.index("-S") : command.index("-S")] = ["-X", "frozen_modules=off"]
    done = subprocess.run(command, input=b"{}", env=user.env, capture_output=True)
    assert (done.returncode, done.stderr) == (0, b"")
    assert (b"phoenix doctor" in done.stdout) == (hooks_left and script == "session_start")
