"""`phoenix download`, without any network: the hub and the proxy are a port of the test's own that refuses."""

import socket
import subprocess
import sys
from pathlib import Path

import pytest

from phoenix.memory import model
from phoenix.monitor import tokens
from phoenix.paths import relay

pytestmark = pytest.mark.no_daemon
pytest.importorskip("huggingface_hub")


@pytest.fixture
def port(user, monkeypatch):
    monkeypatch.setattr(tokens, "_FETCH", "import queue, tiktoken")
    with socket.socket() as closed:
        closed.bind(("127.0.0.1", 0))
        address = f"127.0.0.1:{closed.getsockname()[1]}"
        user.env |= {"HF_ENDPOINT": f"https://{address}", "USERPROFILE": str(user.home)}
        yield address


@pytest.mark.parametrize("command", ["download", "install"])
def test_nothing_is_imported_from_the_working_folder(user, port, command):
    for name in ("queue", "tiktoken", "huggingface_hub", "sitecustomize"):
        (user.project / f"{name}.py").write_text("open('imported', 'w')")
    user.run(command, HF_HUB_OFFLINE="1", PYTHONPATH=".")
    assert not (user.project / "imported").exists()


@pytest.mark.parametrize(
    ("name", "value", "cause"),
    [
        ("HF_HUB_OFFLINE", "1", "HF_HUB_OFFLINE forbids"),
        ("TRANSFORMERS_OFFLINE", "true", "TRANSFORMERS_OFFLINE forbids"),
        ("ALL_PROXY", "socks5://ada:tulip-9@PORT", "ALL_PROXY names a SOCKS proxy"),
        ("https_proxy", "socks://ada:tulip-9@PORT", "https_proxy names a SOCKS proxy"),
    ],
)
def test_a_failed_download_names_its_cause(user, port, name, value, cause):
    result = user.run("download", **{name: value.replace("PORT", port)})
    is_named = cause.lower() in result.out.lower()  # Windows has the names of variables in capitals
    assert (result.code, is_named, "tulip-9" in result.out) == (1, True, False), result.out


@pytest.mark.parametrize(
    "variables",
    [
        {},
        {"HF_HOME": "~/models"},
        {"HF_HOME": "${HOME}/models"},
        {"XDG_CACHE_HOME": "~/cache"},
        {"HF_HOME": "/a", "HUGGINGFACE_HUB_CACHE": "~/b"},
        {"HUGGINGFACE_HUB_CACHE": "/b", "HF_HUB_CACHE": "$HOME/c"},
    ],
)
def test_the_model_is_sought_where_huggingface_hub_keeps_it(user, variables):
    asking = [sys.executable, "-I", "-c", "from huggingface_hub import constants; print(constants.HF_HUB_CACHE)"]
    said = subprocess.run(
        asking, env=user.env | {"USERPROFILE": str(user.home)} | variables, capture_output=True, text=True
    ).stdout
    assert model.hub_cache(relay.passed_on(user.env | variables)) == Path(said.strip())


def test_hooks_find_a_downloaded_model_without_the_variables_that_led_to_it(user, port):
    folder = user.folder / "disk/hub/models--Xenova--all-MiniLM-L6-v2/snapshots/one"
    folder.mkdir(parents=True)
    for name in ("tokenizer.json", "model.onnx"):
        (folder / name).touch()
    assert "model: ready" in user.run("download", HF_HOME="$SCRATCH/disk", SCRATCH=str(user.folder)).out
    assert model.files(user.env) == (folder / "model.onnx", folder / "tokenizer.json")
