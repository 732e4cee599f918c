"""A checkpoint's data as it was typed. What YAML would drop, retype or take for something else is kept, or refused."""

import re
from contextlib import suppress
from dataclasses import dataclass
from functools import cache
from typing import Any, get_args

from yaml import MappingNode, Node, ScalarNode, SequenceNode

from phoenix import yamlio
from phoenix.model import Checkpoint, Entry, Part
from phoenix.redact import redact
from phoenix.text import one_line

# Where the entries of each kind stand.
SECTIONS = {
    "goal": ("goal",),
    "rule": ("rules",),
    "dead_end": ("paths_not_taken",),
    "decision": ("decisions",),
    "thread": ("open_threads",),
    "step": ("ready_to_implement",),
    "insight": ("key_insights",),
    "forming": ("momentum", "almost_formed"),
    "words": ("user_words",),
    "intention": ("intentions",),
    "idea": ("ideas",),
}
_PROSE = ("text", "about", "why")
_OUT_OF_PLACE = {*(path[-1] for path in SECTIONS.values()), "momentum", *_PROSE}  # wherever they are not known
_MOST_CHECKED = 500  # unknown keys: comparing one with the known keys takes time
_QUOTE_IT = "Put the text in quotes."

Shape = type[Part] | None


def read(document: yamlio.Document, *, by_hand: bool) -> Any:
    """Return a checkpoint's data, redacted. A file that Phoenix wrote is not searched for slips."""
    assert document.root
    return _Reader(document, by_hand).value(document.root, Checkpoint, is_prose=False)


@cache
def _shapes(part: type[Part]) -> dict[str, Shape]:
    """Return, for each key of a record, the record that it holds, if any."""
    return {name: _record_in(field.annotation) for name, field in part.model_fields.items()}


def _record_in(annotation: object) -> Shape:
    if isinstance(annotation, type) and issubclass(annotation, Part):
        return annotation
    return next(filter(None, map(_record_in, get_args(annotation))), None)


@dataclass
class _Reader:
    document: yamlio.Document
    by_hand: bool
    checked: int = 0

    def value(self, node: Node, shape: Shape, *, is_prose: bool) -> Any:
        if isinstance(node, SequenceNode):
            if self.by_hand and shape is Entry:
                self._check_commas(node)
            return [self.value(each, shape, is_prose=is_prose) for each in node.value]
        if isinstance(node, MappingNode):
            return self._record(node, shape) if shape else self._unknown(node)
        if self.by_hand and is_prose and yamlio.is_bare(node):
            return redact(self._prose(node)) or None
        return None if _is_null(node) else redact(node.value)

    def _record(self, node: MappingNode, shape: type[Part]) -> dict[str, Any]:
        known, data = _shapes(shape), dict[str, Any]()
        for key, value in node.value:
            name = self._name(key)
            name = name.lower() if name.lower() in known else name
            self._check_once(key, name, data)
            if name in known:
                data[name] = self.value(value, known[name], is_prose=name in _PROSE or known[name] is Entry)
                continue
            if self.by_hand:
                self._check_unknown(key, value, shape)
            data[name] = self._unknown(value)
        if shape is Entry and "text" not in data:
            raise self.document.refusal(node, "this entry has no `text`. Put quotes around a text that holds a colon.")
        return data

    def _unknown(self, node: Node) -> Any:
        """Return the value of a key that Phoenix only carries along."""
        if isinstance(node, SequenceNode):
            return list(map(self._unknown, node.value))
        if isinstance(node, ScalarNode):
            return _retyped(node) if yamlio.is_bare(node) else redact(node.value)
        data: dict[str, Any] = {}
        for key, value in node.value:
            self._check_once(key, name := self._name(key), data)
            data[name] = self._unknown(value)
        return data

    def _name(self, key: Node) -> str:
        if not isinstance(key, ScalarNode) or (key.value == "<<" and yamlio.is_bare(key)):
            raise self.document.refusal(
                key, "a key must be a plain name. Write the values out, or put a text in quotes."
            )
        return key.value if key.value in _every_key() else redact(key.value)

    def _prose(self, node: Node) -> str:
        """Return an unquoted text with whatever YAML took for a comment, as in `PR #482`."""
        lines = self.document.lines[node.start_mark.line : node.end_mark.line + 1]
        if node.value and lines[0].startswith(("!", "&"), node.start_mark.column):
            raise self.document.refusal(node, f"YAML drops a first word that starts with `!` or `&`. {_QUOTE_IT}")
        if any(re.match(r"\s*-(?!-)", line) for line in lines[1:]):
            raise self.document.refusal(
                node, "the next entry runs into this one. Line up their dashes, with a space after."
            )
        comment = self.document.comment_after(node)
        if re.match(r" #(?: |$)", comment) and node.value:
            raise self.document.refusal(node, f"what follows `#` may be text or a comment. {_QUOTE_IT}")
        if re.match(r"\s+#[^\s#]", comment):
            return f"{node.value}{comment}".strip()
        return "" if _is_null(node) else str(node.value)

    def _check_once(self, key: Node, name: str, data: dict[str, Any]) -> None:
        if name in data and self.by_hand:
            problem = f"`{one_line(name, 60)}` is given twice. Join the two, or start a new entry with `- `."
            raise self.document.refusal(key, problem)

    def _check_commas(self, node: SequenceNode) -> None:
        """Refuse `[Use pnpm, never npm]`, which YAML reads as two entries."""
        bare = [each for each in node.value if yamlio.is_bare(each)] if node.flow_style else []
        if any(not each.value[:1].isupper() and " " in bare[0].value for each in bare[1:]):
            raise self.document.refusal(node, f"a comma in brackets starts a new entry. {_QUOTE_IT}")

    def _check_unknown(self, key: Node, value: Node, shape: type[Part]) -> None:
        name = one_line(redact(key.value), 60)
        self.checked += 1
        if self.checked > _MOST_CHECKED:
            raise self.document.refusal(key, f"there are more than the limit of {_MOST_CHECKED} unknown keys.")
        if name.lower() in _OUT_OF_PLACE:
            raise self.document.refusal(key, f"`{name}` does not belong here. Check its indentation.")
        if meant := _mistyped(name.lower(), list(_shapes(shape))):
            raise self.document.refusal(
                key, f"`{name}` looks like a slip for `{meant}`. Correct it, or name it otherwise."
            )
        if name.startswith("-"):
            raise self.document.refusal(key, "an entry's dash needs a space after it.")
        if shape is Entry and value.value == "":
            raise self.document.refusal(key, f"`{name}` has no value, as if cut from the text by a comma. {_QUOTE_IT}")


@cache
def _every_key(part: type[Part] = Checkpoint) -> frozenset[str]:
    return frozenset(_shapes(part)).union(*map(_every_key, filter(None, _shapes(part).values())))


def _mistyped(name: str, known: list[str]) -> str:
    """Return the known key that differs from a name by a letter or two, if any."""
    from difflib import get_close_matches

    alike = [key for key in known if abs(len(key) - len(name)) <= 2]
    swapped = [key for key in alike if sorted(key) == sorted(name)]
    return next(iter(swapped or get_close_matches(name, alike, 1, 0.8)), "")


def _is_null(node: Node) -> bool:
    return yamlio.is_bare(node) and node.value in ("", "~", "null", "Null", "NULL")


def _retyped(node: Node) -> Any:
    """Return a number or a truth value only if it would be written back the same: `030` and `no` stay text."""
    if _is_null(node):
        return None
    if node.value in ("true", "false"):
        return node.value == "true"
    for number in (int, float):
        with suppress(ValueError):
            if str(number(node.value)) == node.value and node.value[-1].isdigit():
                return number(node.value)
    return redact(node.value)
