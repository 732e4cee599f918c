"""The client's own settings files."""

import json
import os
import re
from functools import lru_cache
from pathlib import Path
from typing import Any

from phoenix import jsonio
from phoenix.errors import UserError
from phoenix.hosts.claude.window import Limits
from phoenix.paths import Env, signature, user_home
from phoenix.settings import size
from phoenix.store.files import write_atomically
from phoenix.text import read_text

_LIMIT = 256 << 20  # bytes
Json = dict[str, Any]


def read(path: Path) -> Json:
    """Return a settings file's object, or an empty one if there is no file. Raises `UserError`."""
    text = read_text(path, _LIMIT) if path.exists() else ""
    return jsonio.parse_object(text, path) if text.strip() else {}


def client_config(env: Env) -> Path:
    return Path(env.get("CLAUDE_CONFIG_DIR") or user_home(env) / ".claude")


def write(path: Path, data: Json) -> None:
    """Keeps a symbolic link, the file's mode and its indentation."""
    real = Path(os.path.realpath(path))
    indent = re.search(r'\n([ \t]+)"', read_text(real, _LIMIT)) if real.exists() else None
    text = json.dumps(data, indent=indent[1] if indent else 2, ensure_ascii=False) + "\n"
    write_atomically(
        real, text.encode("utf-8", "backslashreplace"), real.stat().st_mode & 0o777 if real.exists() else 0o600
    )


def files(env: Env, root: Path) -> list[Path]:
    """The settings that apply in a project, weakest first."""
    folder = Path(env.get("CLAUDE_PROJECT_DIR") or root) / ".claude"
    return [client_config(env) / "settings.json", folder / "settings.json", folder / "settings.local.json"]


def enables_plugin(settings: Json) -> bool:
    plugins = settings.get("enabledPlugins")
    return isinstance(plugins, dict) and any(on and name.startswith("phoenix@") for name, on in plugins.items())


def limits(env: Env, root: Path, model: str, flag: int) -> Limits:
    """What the client has been told about compaction: its environment beats its flag, which beats its settings."""
    window, compacts = _configured(tuple((file, signature(file)) for file in files(env, root)), model)

    def is_set(name: str) -> bool:
        return env.get(name, "").lower() in ("1", "true", "yes", "on")

    return Limits(
        window=size(env.get("CLAUDE_CODE_AUTO_COMPACT_WINDOW")) or flag or window,
        percent=percent if (percent := size(env.get("CLAUDE_AUTOCOMPACT_PCT_OVERRIDE"))) <= 100 else 0,
        reply=size(env.get("CLAUDE_CODE_MAX_OUTPUT_TOKENS")),
        no_large=is_set("CLAUDE_CODE_DISABLE_1M_CONTEXT"),
        compacts=compacts and not is_set("DISABLE_AUTO_COMPACT") and not is_set("DISABLE_COMPACT"),
    )


@lru_cache(maxsize=64)
def _configured(signed: tuple[tuple[Path, str], ...], model: str) -> tuple[int, bool]:
    general, special, compacts = None, None, True
    for file, _ in signed:
        try:
            data = read(file)
            general, compacts = data.get("autoCompactWindow", general), data.get("autoCompactEnabled", compacts)
            for name in (model.partition("[")[0], model):
                special = data.get("modelSettings", {}).get(name, {}).get("autoCompactWindow", special)
        except (UserError, OSError, AttributeError):
            continue
    return size(general if special is None else special), compacts is not False


def project_folder(env: Env, folder: Path | str) -> Path:
    """Return where the client keeps the transcripts and the memory of a working folder."""
    return client_config(env) / "projects" / re.sub("[^a-zA-Z0-9]", "-", str(folder))
