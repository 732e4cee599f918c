"""The embedding model's files. Only `download` uses the network."""

import os
from functools import cache
from importlib.util import find_spec
from pathlib import Path
from string import Template

from phoenix import settings
from phoenix.errors import UserError
from phoenix.monitor.fetching import fetch
from phoenix.paths import Env, data_home, user_home
from phoenix.store.files import write_atomically

NAME = "Xenova/all-MiniLM-L6-v2"
_WEIGHTS = ("onnx/model_quantized.onnx", "model_quantized.onnx", "onnx/model.onnx", "model.onnx")
_TOKENIZER = "tokenizer.json"
_FETCH = f"""import huggingface_hub as hub
hub.hf_hub_download({NAME!r}, {_WEIGHTS[0]!r})
print(hub.hf_hub_download({NAME!r}, {_TOKENIZER!r}))"""
_OFFLINE = ("HF_HUB_OFFLINE", "TRANSFORMERS_OFFLINE")


@cache
def _installed() -> bool:
    return all(map(find_spec, ("numpy", "onnxruntime", "tokenizers")))


def hub_cache(env: Env) -> Path:
    """Return huggingface_hub's cache folder by its own rules, which a test holds this to. It is too slow to import."""
    home = env.get("HF_HOME") or Path(env.get("XDG_CACHE_HOME") or "~/.cache", "huggingface")
    hub = Path(env.get("HF_HUB_CACHE") or env.get("HUGGINGFACE_HUB_CACHE") or Path(home, "hub"))
    expanded = user_home(env).joinpath(*hub.parts[1:]) if hub.parts[:1] == ("~",) else os.path.expanduser(hub)
    return Path(Template(str(expanded)).safe_substitute(env))


def _pointer(env: Env) -> Path:
    """Return the file that names the folder where `download` found the model. Hooks may lack its variables."""
    return data_home(env) / "run" / "model-folder"


def files(env: Env) -> tuple[Path, Path] | None:
    """The weights and the tokenizer, if they and the packages that run them are there."""
    if chosen := settings.load(env).model_dir:
        folders = [Path(chosen)]
    else:
        folders = sorted(hub_cache(env).glob(f"models--{NAME.replace('/', '--')}/snapshots/*"))
        if os.path.isfile(pointer := _pointer(env)):
            folders.append(Path(os.fsdecode(pointer.read_bytes())))
    found = ((folder / name, folder / _TOKENIZER) for folder in folders for name in _WEIGHTS)
    return next((pair for pair in found if all(map(Path.is_file, pair)) and _installed()), None)


def download(env: Env, seconds: float = 180) -> None:
    """Fetch the model unless it is there, within a time limit. `env` is the user's whole environment."""
    tokenizer = found[1] if (found := files(env)) else _fetch(env, seconds)
    if not settings.load(env).model_dir:
        write_atomically(_pointer(env), os.fsencode(tokenizer.absolute().parent))


def _fetch(env: Env, seconds: float) -> Path:
    """Have huggingface_hub fetch the model, and return where it put the tokenizer."""
    if not _installed() or settings.load(env).model_dir:
        raise UserError(problem(env))
    try:
        said = fetch(NAME, _FETCH, env | {"HF_HUB_DISABLE_TELEMETRY": "1"}, seconds)
    except UserError:
        if offline := [name for name in _OFFLINE if env.get(name, "").lower() in ("1", "true", "yes", "on")]:
            raise UserError(f"{offline[0]} forbids fetching {NAME}. Unset it, then run `phoenix download`.") from None
        raise
    return Path(said.strip().rpartition("\n")[2])


def problem(env: Env) -> str:
    """Why recall by meaning is not available, and how to get it; empty if it is."""
    if files(env):
        return ""
    if not _installed():
        cure = "This Python has no onnxruntime. docs/platforms.md lists those that get it when Phoenix is installed."
    elif chosen := settings.load(env).model_dir:
        cure = f"`model_dir` is {chosen}, which should hold {_TOKENIZER} and {_WEIGHTS[0]} of {NAME}."
    else:
        cure = "`phoenix download` fetches the model (23 MB)."
    return f"recall works on keywords only. {cure}"
