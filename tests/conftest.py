import os
import shutil
import tempfile
from pathlib import Path

import pytest
from hypothesis import HealthCheck, settings

from phoenix.errors import UserError
from phoenix.memory import indexing, model
from tests.extract.talk import Talk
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
        if name.startswith(("CLAUDE", "CODEX", "OPENAI", "ANTHROPIC", "PHOENIX", "XDG_", "GIT_", "TIKTOKEN")):
            monkeypatch.delenv(name)
    monkeypatch.setenv("HOME", str(tmp_path / "home"))


@pytest.fixture
def user(request):
    """A new user with a repository called `shop`, whose hooks go through a real daemon.

    A test that is marked `no_daemon`, or has the parameter `daemon`, goes without until `user.use_daemon()`. That is
    for one that patches the clock or the code, which a daemon would not notice.
    """
    folder = Path(tempfile.mkdtemp(prefix="px")).resolve()
    chooses = request.node.get_closest_marker("no_daemon") or "daemon" in request.fixturenames
    made = User(folder, daemon=not chooses)
    yield made
    made.close()
    shutil.rmtree(folder, ignore_errors=True)


@pytest.fixture
def talk(tmp_path):
    return Talk(tmp_path / "talk.jsonl")


@pytest.fixture
def begun(talk):
    """A session whose first request has been answered."""
    return talk.say("Speed up the invoice export.", "The export spends its time in the PDF renderer.")


_NETWORK = ("HF_", "SSL_CERT", "REQUESTS_CA_BUNDLE", "HTTPS_PROXY", "https_proxy", "NO_PROXY", "no_proxy")


@pytest.fixture(scope="session")
def hub(request):
    """A Hugging Face cache with the real model, fetched the way `phoenix download` does."""
    folder = str(request.config.cache.mkdir("hub"))
    env = {"HOME": folder, "HF_HOME": folder} | {k: v for k, v in os.environ.items() if k.startswith(_NETWORK)}
    try:
        model.download(env)
    except UserError as error:
        pytest.skip(f"no embedding model: {error}")
    return {name: env[name] for name in ("HF_HOME", "HF_HUB_CACHE") if name in env}


@pytest.fixture
def semantic(user, hub):
    """A user who has the model."""
    user.env |= hub
    yield user
    indexing.embedding_client(user.data).close()
