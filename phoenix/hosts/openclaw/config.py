"""Phoenix's two entries in openclaw.json. The file may be JSON5, so they are put into its text, and taken out of it.

No change is made unless the new text parses to what was meant.
"""

import json
import os
import re
from collections.abc import Iterator
from contextlib import suppress
from copy import deepcopy
from pathlib import Path

import json5

from phoenix.errors import UserError
from phoenix.hosts.changes import MARK, Change, Json, editing, file_change, section
from phoenix.text import read_text

ENTRY = {"enabled": True, "hooks": {"allowConversationAccess": True}}
_OPEN, _CLOSE = f" /* {MARK} */ ", f" /* end of {MARK} */"
_OURS = re.compile(f"{re.escape(_OPEN)}.*?{re.escape(_CLOSE)}")
_BY_HAND = (
    f"Set plugins.entries.{MARK} to {json.dumps(ENTRY)} yourself, add {MARK} to plugins.allow if you have that list, "
    "and run this again."
)


def read(path: Path) -> Json:
    """Return the file's object, or an empty one if there is no file. Raises `UserError`."""
    try:
        found = _parsed(read_text(path) if path.exists() else "")
    except (ValueError, RecursionError) as error:
        raise UserError(f"{path} is not valid JSON5: {error}. It was left untouched; mend it and try again.") from None
    if not isinstance(found, dict):
        raise UserError(f"{path} holds no object. It was left untouched; mend it and try again.")
    return found


def _parsed(text: str) -> object:
    with suppress(ValueError):
        return json.loads(text.strip() or "{}")
    return json5.loads(text)


def _is_plain_json(path: Path) -> bool:
    with suppress(ValueError):
        return not path.exists() or json.loads(read_text(path).strip() or "{}") is not None
    return False


def is_enabled(data: Json) -> bool:
    wanted = deepcopy(data)
    with suppress(AttributeError, TypeError):
        _add(wanted)
        return wanted == data
    return False


def _add(data: Json) -> None:
    plugins = data.setdefault("plugins", {})
    entry = plugins.setdefault("entries", {}).setdefault(MARK, {})
    entry["enabled"] = True
    entry.setdefault("hooks", {})["allowConversationAccess"] = True
    if plugins.get("allow") and MARK not in plugins["allow"]:  # without a list, all are allowed
        plugins["allow"].append(MARK)


def _remove(data: Json, made: list[str]) -> None:
    plugins = section(data, "plugins")
    section(plugins, "entries").pop(MARK, None)
    if MARK in (allowed := plugins.get("allow") or []) and len(allowed) > 1:  # an empty list would allow all
        allowed.remove(MARK)
    for parent, key in ((plugins, "entries"), (data, "plugins")):
        if key in made and parent.get(key) == {}:
            del parent[key]


def missing_parts(path: Path) -> list[str]:
    """Return what enabling will have to make besides the entry, and so what disabling should take away."""
    data = read(path)
    present = {"file": path.exists(), "plugins": "plugins" in data, "entries": "entries" in section(data, "plugins")}
    return [name for name, is_there in present.items() if not is_there]


def enabling(path: Path) -> list[Change]:
    data, changes = read(path), list[Change]()
    if is_enabled(data):
        return changes
    if any("$include" in part for part in (data, section(data, "plugins"), section(data, "plugins", "entries"))):
        raise UserError(f"{path} takes settings from other files, so it was left untouched. {_BY_HAND}")
    if _is_plain_json(path):
        with editing(path, "the plugin's entry", changes) as edited:
            _add(edited)
        return changes
    text = next((each for each in _candidates(_text(path), data) if _means(each, data)), None)
    if text is None:
        raise UserError(f"{path} cannot be changed without rewriting it, so it was left untouched. {_BY_HAND}")
    return _rewriting(path, text)


def _candidates(text: str, data: Json) -> Iterator[str]:
    """Yield the text with the entries put in at each place where they might belong."""
    plugins, added = section(data, "plugins"), {MARK: ENTRY}
    if "entries" in plugins:
        texts = _inserted(text, "entries", "{", json.dumps(added)[1:-1])
    elif "plugins" in data:
        texts = _inserted(text, "plugins", "{", json.dumps({"entries": added})[1:-1])
    else:
        texts = _inserted(text, "", "{", json.dumps({"plugins": {"entries": added}})[1:-1])
    is_listed = not plugins.get("allow") or MARK in plugins["allow"]
    for each in [text] if MARK in section(plugins, "entries") else texts:
        yield from [each] if is_listed else _inserted(each, "allow", "[", json.dumps(MARK))


def _inserted(text: str, key: str, bracket: str, member: str) -> Iterator[str]:
    opening = (rf"""\b{key}["']?\s*:\s*""" if key else "") + re.escape(bracket)
    for found in re.finditer(opening, text):
        yield f"{text[: found.end()]}{_OPEN}{member},{_CLOSE}{text[found.end() :]}"


def _means(text: str, before: Json) -> bool:
    """Whether a text is the settings as they were, with the plugin enabled and nothing else changed."""
    with suppress(ValueError):
        after, before = _parsed(text), deepcopy(before)
        if isinstance(after, dict) and is_enabled(after):
            for data in (after, before):
                _remove(data, ["entries", "plugins"])
            return after == before
    return False


def disabling(path: Path, made: list[str]) -> list[Change]:
    """An entry that the user wrote into a JSON5 file stays. OpenClaw only warns of it."""
    changes: list[Change] = []
    if not _is_plain_json(path):
        read(path)
        text = _OURS.sub("", _text(path))
        with suppress(ValueError):
            _parsed(text)
            changes += _rewriting(path, text)
        return changes
    with editing(path, "the plugin's entry", changes) as edited:
        _remove(edited, made)
    return [Change("the plugin's entry", path, path.unlink)] if changes and not edited and "file" in made else changes


def _text(path: Path) -> str:
    """Return the text with its own line endings."""
    return path.read_bytes().decode("utf-8", "surrogateescape")


def _rewriting(path: Path, text: str) -> list[Change]:
    real = Path(os.path.realpath(path))
    return file_change("the plugin's entry", real, text, real.stat().st_mode & 0o777)
