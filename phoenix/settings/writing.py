"""Changes settings in the user's file, and leaves its comments and other keys as they are."""

import json
import os
from pathlib import Path

from yaml import MappingNode

from phoenix import yamlio
from phoenix.errors import UserError
from phoenix.paths import Env, user_config
from phoenix.settings.loading import FILE_LIMIT, key_name, pairs_of
from phoenix.text import read_text


def changed_file(env: Env, values: dict[str, str]) -> tuple[Path, str]:
    """Return the user's file, behind any link, and its text with these settings. Raises `UserError`."""
    file = Path(os.path.realpath(user_config(env)))
    text = read_text(file, FILE_LIMIT) if file.exists() else ""
    for name, value in values.items():
        text = _with_setting(yamlio.Document(text, file), name, value)
        if not _holds(text, file, name, value):
            raise UserError(f"{file} is laid out in a way that cannot be changed safely. Set `{name}` there yourself.")
    return file, text


def _with_setting(document: yamlio.Document, name: str, value: str) -> str:
    """Return the text with one line for the setting: in the place of the first that it has, or else at the end."""
    pairs = pairs_of(document)
    lines = list(document.lines)
    indent = " " * pairs[0][0].start_mark.column if pairs else ""
    entry = (
        f"{indent}{name}: {value if value in ('off', 'client', 'command') else json.dumps(value, ensure_ascii=False)}"
    )
    given = [(key, node) for key, node in pairs if key_name(key) == name]
    if isinstance(document.root, MappingNode) and document.root.flow_style:
        return "\n".join(lines)
    for key, node in reversed(given):
        end = node.end_mark
        comment = lines[end.line][end.column :] if end.column else ""
        kept = [entry + comment] if key is given[0][0] else [comment.strip()] * bool(comment.strip())
        lines[key.start_mark.line : end.line + bool(end.column)] = kept
    text = "\n".join(lines)
    if given:
        return text
    return f"{text}{entry}\n" if not lines[-1] else f"{text}\n{entry}\n"


def _holds(text: str, file: Path, name: str, value: str) -> bool:
    try:
        return [node.value for key, node in pairs_of(yamlio.Document(text, file)) if key_name(key) == name] == [value]
    except UserError:
        return False
