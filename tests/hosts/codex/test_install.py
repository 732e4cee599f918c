import json
import sys
import tomllib

import pytest

from phoenix.hosts.changes import SERVER
from phoenix.hosts.codex import registration
from tests.hosts.codex.thread import Rows

pytestmark = [pytest.mark.no_daemon, pytest.mark.posix]
THEIRS = {"hooks": [{"type": "command", "command": "notify"}]}


@pytest.fixture
def home(user):
    (folder := user.home / ".codex").mkdir()
    return folder


def install(user, *options, **env):
    return user.run("install", "--host", "codex", "--no-download", *options, **env)


@pytest.mark.parametrize(
    "text",
    [
        '# Mine.\nmodel = "x"  # the best\n\n[mcp_servers.docs]\ncommand = "docs"\n\n[tui]\nanimations = false\n',
        'mcp_servers.docs.command = "docs"\nmodel = "x"\n\n[tui]\nanimations = false\n',
        '[mcp_servers.docs]\ncommand = "docs"\n\n[tui]\nanimations = false\n\n[mcp_servers.web]\ncommand = "web"\n',
    ],
)
def test_the_server_is_merged_into_settings_of_any_layout_and_taken_out_again(user, home, text):
    (config := home / "config.toml").write_text(text)
    install(user)
    merged = tomllib.loads(config.read_text())
    assert (merged["mcp_servers"].pop("phoenix")["args"], merged) == (SERVER, tomllib.loads(text))
    user.run("uninstall", "--host", "codex")
    assert config.read_text() == text
    assert [path.name for path in home.iterdir()] == ["config.toml"]


@pytest.mark.parametrize(
    ("text", "cause"), [("model = ", "not valid TOML"), ("mcp_servers = {}", "a table of its own")]
)
def test_bad_settings_are_refused_before_anything_is_written(user, home, text, cause):
    (home / "config.toml").write_text(text)
    result = install(user)
    assert (result.code, cause in result.err, len(list(home.iterdir()))) == (1, True, 1)


def test_an_upgrade_moves_the_server_s_command_and_keeps_what_was_added_in_and_after_its_table(user, home):
    install(user)
    after = "\n# Mine.\n[tui]\nanimations = false\n"
    text = (
        config := home / "config.toml"
    ).read_text() + f'\n[mcp_servers.phoenix.tools.remember]\napproval_mode = "approve"\n{after}'
    config.write_text(text.replace(sys.executable, "/an/older/python"))
    install(user)
    assert config.read_text() == text
    user.run("uninstall", "--host", "codex")
    assert config.read_text() == after


def test_no_other_hook_changes_its_place_since_its_trust_goes_by_that(user, home):
    (file := home / "hooks.json").write_text(json.dumps({"hooks": {"Stop": [THEIRS]}}))
    install(user)
    data = json.loads(file.read_text())
    data["hooks"]["Stop"].append(THEIRS)
    file.write_text(json.dumps(data))
    assert "already up to date" in install(user).out
    user.run("uninstall", "--host", "codex")
    assert json.loads(file.read_text()) == {"hooks": {"Stop": [THEIRS, {"hooks": []}, THEIRS]}}


def test_skills_are_spelt_as_they_are_typed_and_the_user_s_own_stays(user, home):
    (own := home / "skills/handoff/SKILL.md").parent.mkdir(parents=True)
    own.write_text("Mine.")
    assert "You have a $handoff of your own" in install(user).out
    assert "$phoenix" in (home / "skills/phoenix/SKILL.md").read_text()
    user.run("uninstall", "--host", "codex")
    assert [path for path in home.rglob("*") if path.is_file()] == [own]


def test_a_dry_run_and_an_install_for_one_project_write_nothing(user, home):
    assert ("Would write" in install(user, "--dry-run").out, install(user, "--project").code) == (True, 1)
    assert not list(home.iterdir())


def test_each_host_is_uninstalled_by_itself_or_with_all(user, home):
    install(user)
    user.run("install", "--no-download")
    assert "It stays installed in Codex" in user.run("uninstall").out
    user.run("install", "--no-download")
    user.run("uninstall", "--host", "all")
    assert (list(home.iterdir()), (user.home / ".claude/settings.json").exists()) == ([], False)


def test_doctor_checks_only_the_installed_host_and_sees_a_changed_hook_and_a_thread_that_ran_none(user, home):
    install(user)
    with (home / "config.toml").open("a") as config:
        for event in (
            "session_start",
            "user_prompt_submit",
            "post_tool_use",
            "stop",
            "subagent_start",
            "pre_compact",
            "session_end",
        ):
            config.write(f'[hooks.state."{registration.hooks_file(user.env)}:{event}:0:0"]\ntrusted_hash = "other"\n')
    unseen = Rows(user.home, user.project).exchange("Fix it.")
    details = {each["check"]: each["detail"] for each in user.run("doctor", "--json").json}
    assert ("hooks" in details, "changed since you trusted them" in details["codex trust"]) == (False, True)
    assert str(unseen.path) in details["codex sessions"]


def test_windows_line_endings_are_kept(user, home):
    files = {
        "config.toml": '# Mine.\nmodel = "x"\n',
        "hooks.json": json.dumps({"hooks": {"Stop": [THEIRS]}}, indent=2) + "\n",
    }
    for name, text in files.items():
        (home / name).write_text(text, newline="\r\n")
    before = [(home / name).read_bytes() for name in files]
    install(user)
    user.run("uninstall", "--host", "codex")
    assert [(home / name).read_bytes() for name in files] == before
