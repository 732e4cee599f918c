"""The embedding model's files. Only `download` uses the network."""

import subprocess
import sys
from functools import cache
from importlib.util import find_spec
from pathlib import Path

from phoenix import settings
from phoenix.errors import UserError
from phoenix.paths import Env, user_home

NAME = "Xenova/all-MiniLM-L6-v2"
_WEIGHTS = ("onnx/model_quantized.onnx", "model_quantized.onnx", "onnx/model.onnx", "model.onnx")
_TOKENIZER = "tokenizer.json"
_FETCH = "import sys, huggingface_hub as hub; [hub.hf_hub_download(sys.argv[1], name) for name in sys.argv[2:]]"


@cache
def _installed() -> bool:
    return all(map(find_spec, ("numpy", "onnxruntime", "tokenizers")))


def files(env: Env) -> tuple[Path, Path] | None:
    """The weights and the tokenizer, if they and the packages that run them are there."""
    if chosen := settings.load(env).model_dir:
        folders = [Path(chosen)]
    else:
        home = env.get("HF_HOME") or Path(env.get("XDG_CACHE_HOME") or user_home(env) / ".cache", "huggingface")
        hub = Path(env.get("HF_HUB_CACHE") or Path(home, "hub"))
        folders = sorted(hub.glob(f"models--{NAME.replace('/', '--')}/snapshots/*"))
    found = ((folder / name, folder / _TOKENIZER) for folder in folders for name in _WEIGHTS)
    return next((pair for pair in found if all(map(Path.is_file, pair)) and _installed()), None)


def download(env: Env, seconds: float = 180) -> None:
    """Fetch the model unless it is there, within a time limit. `env` is the user's whole environment."""
    if files(env):
        return
    if not _installed() or settings.load(env).model_dir:
        raise UserError(problem(env))
    command = [sys.executable, "-I", "-c", _FETCH, NAME, _TOKENIZER, _WEIGHTS[0]]
    try:
        subprocess.run(command, env=env | {"HF_HUB_DISABLE_TELEMETRY": "1"}, capture_output=True, timeout=seconds)
    except subprocess.TimeoutExpired:
        raise UserError(f"it did not arrive within {seconds:g} seconds. Run `phoenix download` again.") from None
    if not files(env):
        raise UserError(f"{NAME} could not be fetched. Check the network, then run `phoenix download`.")


def problem(env: Env) -> str:
    """Why recall by meaning is not available, and how to get it; empty if it is."""
    if files(env):
        return ""
    if not _installed():
        cure = "Install the extra `phoenix-sessions[semantic]`, then run `phoenix download`."
    elif chosen := settings.load(env).model_dir:
        cure = f"`model_dir` is {chosen}, which should hold {_TOKENIZER} and {_WEIGHTS[0]} of {NAME}."
    else:
        cure = "`phoenix download` fetches the model (23 MB)."
    return f"recall works on keywords only. {cure}"
