"""Where Phoenix's own files are, in a wheel or a checkout, and where the user's data goes."""

import os
import sys
from importlib.util import module_from_spec, spec_from_file_location
from pathlib import Path
from typing import Any

PACKAGE = Path(__file__).resolve().parent


def _shipped(name: str) -> Path:
    packed = PACKAGE / f"_{name}"
    return packed if packed.is_dir() else PACKAGE.parent / name


CONFIG = _shipped("config")
HOOKS = _shipped("hooks")

Env = dict[str, str]

NO_WINDOW = 0x08000000 if sys.platform == "win32" else 0  # `creationflags` for a child of a hook, which has no console
_RUNNABLE = (".exe", ".com", ".cmd", ".bat")


def _load_hook_module(name: str) -> Any:
    # The relay cannot afford to import this package, so what both must agree on is defined there.
    spec = spec_from_file_location(name, HOOKS / f"{name}.py")
    assert spec and spec.loader
    module = module_from_spec(spec)
    spec.loader.exec_module(module)
    return module


relay = _load_hook_module("relay")
if sys.platform == "win32":
    sys.modules["named_pipe"] = _load_hook_module("named_pipe")


def user_home(env: Env) -> Path:
    return Path(relay.user_home(env))


def data_home(env: Env) -> Path:
    return Path(relay.data_home(env))


def user_config(env: Env) -> Path:
    """The user's settings file. One in PHOENIX_HOME takes its place."""
    if env.get("PHOENIX_HOME") and (moved := data_home(env) / "config.yaml").exists():
        return moved
    return Path(env.get("XDG_CONFIG_HOME") or user_home(env) / ".config") / "phoenix" / "config.yaml"


def signature(path: Path | str) -> str:
    """Changes whenever the file does. Empty if there is no file."""
    try:
        facts = os.stat(path)
    except (OSError, ValueError):
        return ""
    return f"{facts.st_size}:{facts.st_mtime_ns}:{facts.st_ino}"


def find_program(name: str, path: str) -> str | None:
    """Return where a program is on a PATH. Never in the working folder, where Windows would look first."""
    endings: tuple[str, ...] = ("",)
    if sys.platform == "win32" and not name.lower().endswith(_RUNNABLE):
        endings = _RUNNABLE
    folders = filter(os.path.isabs, (folder.strip('"') for folder in path.split(os.pathsep)))
    files = (os.path.join(folder, name + ending) for folder in folders for ending in endings)
    return next((file for file in files if os.path.isfile(file) and os.access(file, os.X_OK)), None)


def system_variables() -> Env:
    """Return the variables without which no program starts: none, except on Windows."""
    return {"SYSTEMROOT": os.environ["SYSTEMROOT"]} if sys.platform == "win32" and "SYSTEMROOT" in os.environ else {}


def interpreter(*, has_console: bool = True) -> str:
    """Return this environment's Python. Windows has two, and opens a window for the usual one unless told not to."""
    twin = Path(sys.executable).with_name("python.exe" if has_console else "pythonw.exe")
    return str(twin) if sys.platform == "win32" and twin.exists() else sys.executable


def python_running(module: str, *arguments: object) -> list[str]:
    """Return the command line that calls a module's `main` in a new interpreter, untouched by the user's own paths."""
    code = f"import sys; sys.path.insert(0, sys.argv.pop(1)); import relay; relay.reach_package(); import {module} as m"
    return [interpreter(), "-I", "-S", "-X", "utf8", "-c", f"{code}; m.main()", *map(str, (HOOKS, *arguments))]
