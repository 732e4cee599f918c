import os

import pytest

from phoenix.errors import Refusal
from phoenix.lifecycle import indexing
from phoenix.memory import model

_NETWORK = ("HF_", "SSL_CERT", "REQUESTS_CA_BUNDLE", "HTTPS_PROXY", "https_proxy", "NO_PROXY", "no_proxy")


@pytest.fixture(scope="session")
def hub(request):
    """A Hugging Face cache with the real model, fetched the way `phoenix download` does."""
    folder = str(request.config.cache.mkdir("hub"))
    env = {"HOME": folder, "HF_HOME": folder} | {k: v for k, v in os.environ.items() if k.startswith(_NETWORK)}
    try:
        model.download(env)
    except Refusal as error:
        pytest.skip(f"no embedding model: {error}")
    return {name: env[name] for name in ("HF_HOME", "HF_HUB_CACHE") if name in env}


@pytest.fixture
def semantic(user, hub):
    """A user who has the model."""
    user.env |= hub
    yield user
    indexing.meaning(user.data).close()
