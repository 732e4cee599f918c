"""What the client has been told about compaction, read as the client reads it. tests/client compares the two."""

import re
from contextlib import suppress
from functools import lru_cache
from pathlib import Path

from phoenix import jsonio
from phoenix.errors import UserError
from phoenix.hosts import process
from phoenix.hosts.claude import config
from phoenix.hosts.claude.config import Json, is_set
from phoenix.hosts.claude.window import Limits, model_name
from phoenix.model import Gauge
from phoenix.paths import Env, signature
from phoenix.yamlio import table

AUTO = -1  # the model's own window, whatever a weaker source says

_NUMBER = re.compile(r"\+?(\d{1,12}(\.\d*)?|\.\d+)(e[+-]?\d{1,2})?")
_GROUPED = re.compile(r"\+?\d{1,3}([,_\s]\d{3}){1,3}")
_WHOLE = re.compile(r"\+?\d{1,12}")
_SCALES = {"k": 1000, "m": 1_000_000}
# The client passes over a whole file in which one of these has another type.
_TYPES = {"autoCompactEnabled": bool, "env": dict, "model": str, "permissions": dict}

Aliases = tuple[tuple[str, str], ...]


def limits(env: Env, root: Path, gauge: Gauge) -> Limits:
    """Return the limits in force: the client's environment beats its flags, which beat its settings."""
    signed = tuple((file, signature(file)) for file in config.files(env, root))
    configured, compacts = _configured(signed, gauge.model, _aliases(env))
    percent = _leading(_NUMBER, env.get("CLAUDE_AUTOCOMPACT_PCT_OVERRIDE", ""))
    return Limits(
        window=max(_size(env.get("CLAUDE_CODE_AUTO_COMPACT_WINDOW", "")) or gauge.flag or configured, 0),
        percent=percent if percent <= 100 else 0,
        reply=_integer(env.get("CLAUDE_CODE_MAX_OUTPUT_TOKENS", "")),
        no_large=is_set(env, "CLAUDE_CODE_DISABLE_1M_CONTEXT"),
        compacts=compacts and not is_set(env, "DISABLE_AUTO_COMPACT") and not is_set(env, "DISABLE_COMPACT"),
    )


def flag(client: int, env: Env, root: Path, model: str) -> int:
    """Return the window that a client's command line sets, by `--autocompact` or else `--settings`. 0: none."""
    chosen = process.option(client, "--autocompact").strip().lower()
    if chosen == "auto":
        return AUTO
    if size := _size(chosen):
        return size * 1000 if size <= 1000 else size
    if given := process.option(client, "--settings").strip():
        with suppress(UserError, OSError):
            file = config.start_folder(env, root) / given
            settings = jsonio.parse_object(given, "--settings") if given.startswith("{") else config.read(file)
            return _window(settings, model, _aliases(env))
    return 0


def _leading(number: re.Pattern[str], text: str) -> float:
    """Return the number that a text starts with, or 0."""
    match = number.match(text.strip().lower())
    return float(match[0]) if match else 0


def _integer(text: str) -> int:
    """Read `500000`, `500,000` or `5e5`, and of anything else the leading digits."""
    text = text.strip().lower()
    if _GROUPED.fullmatch(text):
        return int(re.sub(r"\D", "", text))
    return int(_leading(_NUMBER if _NUMBER.fullmatch(text) else _WHOLE, text))


def _size(text: str) -> int:
    """Read an integer, `500k` or `0.5m`."""
    scale = _SCALES.get(text.strip().lower()[-1:])
    return round(_leading(_NUMBER, text) * scale) if scale else _integer(text)


def _aliases(env: Env) -> Aliases:
    """Return the model that each alias stands for."""
    usual: dict[str, str] = table("hosts/claude")["aliases"]
    return tuple((alias, env.get(f"ANTHROPIC_DEFAULT_{alias.upper()}_MODEL") or usual[alias]) for alias in usual)


@lru_cache(maxsize=64)
def _configured(signed: tuple[tuple[Path, str], ...], model: str, aliases: Aliases) -> tuple[int, bool]:
    """Return the window of the strongest file that has one, and whether the client compacts by itself."""
    window, compacts = 0, True
    for file, _ in signed:
        with suppress(UserError, OSError):
            settings = config.read(file)
            if all(isinstance(settings[key], kind) for key, kind in _TYPES.items() if key in settings):
                window = _window(settings, model, aliases) or window
                compacts = settings.get("autoCompactEnabled", compacts)
    return window, compacts


def _window(settings: Json, model: str, aliases: Aliases) -> int:
    """Return one file's window: under the model's plain name, else under another name for it, else for all models."""
    name = model_name(model, dict(aliases))
    entries = config.section(settings, "modelSettings")
    others = [key for key in entries if model_name(key, dict(aliases)) == name]
    for key in (name, *others):
        value = config.section(entries, key).get("autoCompactWindow")
        if window := AUTO if value == "auto" else _accepted(value):
            return window
    return _accepted(settings.get("autoCompactWindow"))


def _accepted(value: object) -> int:
    """Return a setting's window if it is a whole JSON number that is large enough, or else 0."""
    if isinstance(value, int | float) and value % 1 == 0 and value >= table("hosts/claude")["least"]:
        return int(value)
    return 0
