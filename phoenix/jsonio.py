"""JSON that people may have edited, with errors that name the line and the slip."""

import json
from typing import Any

from phoenix.errors import UserError


def parse_object(text: str, where: object) -> dict[str, Any]:
    """Return the one object that the text holds. Raises `UserError`."""
    try:
        data = json.loads(text, strict=False)
    except json.JSONDecodeError as error:
        raise UserError(f"{where}, line {error.lineno}: this is not valid JSON ({_cause(error)}). Mend it.") from None
    except (RecursionError, ValueError):
        raise UserError(f"{where} is nested too deeply, or holds a number that is too long.") from None
    if not isinstance(data, dict):
        raise UserError(f"{where} should hold one JSON object. Mend it.")
    return data


def _cause(error: json.JSONDecodeError) -> str:
    """Name the usual slips, which the parser's own message does not."""
    before, rest = error.doc[: error.pos].rstrip(), error.doc[error.pos :]
    if rest.startswith(("//", "/*", "#")):
        return "JSON allows no comments"
    if rest.startswith("```"):
        return "the ``` lines are no part of JSON"
    if before.endswith(",") and rest.startswith(("}", "]")):  # Python 3.13 and later name this one themselves
        return f"JSON allows no trailing comma before `{rest[0]}`"
    return error.msg
