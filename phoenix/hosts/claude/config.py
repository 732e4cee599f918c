"""The client's own settings files."""

import json
import os
import re
from functools import lru_cache
from pathlib import Path
from typing import Any

from phoenix.errors import UserError
from phoenix.monitor.window import Limits
from phoenix.paths import Env, client_config, signature
from phoenix.settings import size
from phoenix.store.files import write_atomically
from phoenix.text import read_text

Json = dict[str, Any]


def read(path: Path) -> Json:
    """Empty if there is no file. Raises `UserError` if it is not a JSON object."""
    try:
        text = read_text(path, 256 << 20) if path.exists() else ""
        data = json.loads(text) if text.strip() else {}
    except json.JSONDecodeError as error:
        where = f"{path}, line {error.lineno}"
        raise UserError(f"{where}: {_cause(error)}. It was left untouched; mend it and try again.") from None
    except (RecursionError, ValueError):
        data = None
    if not isinstance(data, dict):
        raise UserError(f"{path} does not hold a JSON object. It was left untouched; mend it and try again.")
    return data


def _cause(error: json.JSONDecodeError) -> str:
    """The parser's own message does not name the usual slips."""
    before, rest = error.doc[: error.pos].rstrip(), error.doc[error.pos :]
    if rest.startswith(("//", "/*", "#")):
        return "JSON allows no comments"
    if rest.startswith("```"):
        return "the ``` lines are no part of JSON"
    if before.endswith(",") and rest.startswith(("}", "]")):  # Python 3.13 and later name this one themselves
        return f"JSON allows no trailing comma before `{rest[0]}`"
    return error.msg


def write(path: Path, data: Json) -> None:
    """Keeps a symbolic link, the file's mode and its indentation."""
    real = Path(os.path.realpath(path))
    indent = re.search(r'\n([ \t]+)"', read_text(real, 256 << 20)) if real.exists() else None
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
