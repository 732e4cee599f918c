import os
import shutil
import tempfile
from pathlib import Path

import pytest
from hypothesis import HealthCheck, settings

from tests.user import STRESS, User

settings.register_profile(
    "tests",
    deadline=None,
    derandomize=not STRESS,
    database=None,
    max_examples=2000 if STRESS else 60,
    suppress_health_check=list(HealthCheck),
)
settings.load_profile("tests")


@pytest.fixture(autouse=True)
def _nobody_s_home(monkeypatch, tmp_path):
    """No test can reach the real home, a real client's configuration, or a key."""
    for name in list(os.environ):
        if name.startswith(("CLAUDE", "ANTHROPIC", "PHOENIX", "XDG_", "GIT_", "TIKTOKEN")):
            monkeypatch.delenv(name)
    monkeypatch.setenv("HOME", str(tmp_path / "home"))


@pytest.fixture
def user():
    """A new user with a repository called `shop`. Hooks run without the daemon until `user.use_daemon()`."""
    folder = Path(tempfile.mkdtemp(prefix="px")).resolve()
    made = User(folder)
    yield made
    made.close()
    shutil.rmtree(folder, ignore_errors=True)
