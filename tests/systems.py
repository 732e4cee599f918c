"""What the tests do differently on each operating system."""

import os
import shlex
import shutil
import subprocess
import sys

import pytest

from phoenix.paths import system_variables

IS_WINDOWS = sys.platform == "win32"
GIT = shutil.which("git")  # wine has none
_RUNS_HERE = {"linux": sys.platform == "linux", "posix": not IS_WINDOWS, "windows": IS_WINDOWS}


def skip_what_cannot_run(items):
    for item in items:
        for marker, runs in _RUNS_HERE.items():
            if not runs and item.get_closest_marker(marker):
                item.add_marker(pytest.mark.skip(reason=f"marked {marker}"))


def variables(tools):
    """Return what a user's programs need to start. The PATH has git, the folder `tools`, and no client."""
    if not IS_WINDOWS:
        (tools / "git").symlink_to(GIT)
        return {"PATH": str(tools)}
    folders = [str(tools), *([os.path.dirname(GIT)] if GIT else [])]
    libraries = os.path.join(sys.base_prefix, "Library", "bin")  # of a Python from conda-forge
    kept = {name: os.environ[name] for name in ("COMSPEC", "PATHEXT", "TEMP") if name in os.environ}
    return system_variables() | kept | {"PATH": os.pathsep.join([*folders, libraries])}


def command_line(words):
    """Return a command as a user of this system would type it."""
    return (subprocess.list2cmdline if IS_WINDOWS else shlex.join)(list(map(str, words)))


def git():
    """Return git's path, or skip the test."""
    return GIT or pytest.skip("there is no git")


def empty_repository(folder):
    """Make the least that Phoenix takes for a repository, without git."""
    (folder / ".git").mkdir()
    (folder / ".git/HEAD").write_text("ref: refs/heads/main\n")
    (folder / "README.md").write_text("# Shop\n")
    return folder
