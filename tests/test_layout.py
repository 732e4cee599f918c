"""What import-linter cannot see of the layout."""

import ast
import re
import shutil
import subprocess
import sys

import pytest

from phoenix import app
from phoenix.paths import CONFIG, HOOKS, PACKAGE
from tests.user import RULE

SOURCES = {path.relative_to(PACKAGE).as_posix(): path.read_text(encoding="utf-8") for path in PACKAGE.rglob("*.py")}
# A released file's place, a released part of a project's key, and the line of registration.
RELEASED = r"""\.claude/buffer/handoff\.json|"\.claude/"|"\.claude\.json"|ignore \.claude/|HOSTS = \(.*\)"""
# The concept map has a "codex" of its own.
NAMES = {"claude": r"(?i:claude)", "codex": r"\bCodex\b|CODEX_|\.codex\b(?! import)", "openclaw": r"(?i:openclaw)"}
EVENTS = r"PreCompact|SessionStart|SessionEnd|PostToolBatch|UserPromptSubmit|\bBash\b"


def folders_naming(words):
    return {name.rpartition("/")[0] for name, text in SOURCES.items() if re.search(words, re.sub(RELEASED, "", text))}


@pytest.mark.parametrize("host", app.HOSTS)
def test_no_host_is_named_outside_its_own_folder(host):
    assert folders_naming(NAMES[host]) == {f"hosts/{host}"}


def test_no_host_s_event_is_named_outside_the_hosts():
    assert folders_naming(EVENTS) <= {f"hosts/{host}" for host in app.HOSTS}


def assigns_to_a_session(text):
    stored = (node for node in ast.walk(ast.parse(text)) if isinstance(getattr(node, "ctx", None), ast.Store))
    return any(re.search(r"\bsession\.\w", ast.unparse(node)) for node in stored)


def test_only_the_core_changes_a_session():
    changing = {name.partition("/")[0] for name, text in SOURCES.items() if assigns_to_a_session(text)}
    assert changing == {"session", "lifecycle", "maintenance"}


@pytest.mark.no_daemon
@pytest.mark.parametrize("feature", app.FEATURES)
def test_the_rest_works_once_a_feature_s_folder_and_its_line_are_deleted(user, feature):
    copy = user.folder / "copy"
    for folder in (PACKAGE, HOOKS, CONFIG):
        shutil.copytree(folder, copy / folder.name)
    shutil.rmtree(copy / "phoenix" / feature)
    (copy / "phoenix/app.py").write_text(SOURCES["app.py"].replace(f'    "{feature}",\n', ""))
    code = f"""
import sys
from pathlib import Path
sys.path[:0] = [{str(copy)!r}, {str(PACKAGE.parent)!r}]
from tests.user import User
(folder := Path({str(user.folder)!r}, "other")).mkdir()
session = (user := User(folder)).session().work()
outputs = [session.compaction(), session.clear().continued]
commands = ["status", "list", "show", "resume", *["report"] * ({feature!r} != "report")]
codes = {{user.run(command).code for command in commands}}
print([{RULE!r} in each.model and "warning" not in each.user for each in outputs], codes)
print(user.run("forget", "--project", "--yes").code, "phoenix.{feature}" in sys.modules)
user.close()
"""
    done = subprocess.run([sys.executable, "-I", "-c", code], env=user.env, capture_output=True, text=True)
    assert (done.stdout, done.stderr) == ("[True, True] {0}\n0 False\n", "")
