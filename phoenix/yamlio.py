"""YAML in and out: safe, bounded, and with errors that name the line."""

import re
from collections.abc import Iterator
from contextlib import contextmanager
from functools import cache, lru_cache
from typing import Any

import yaml

from phoenix.errors import UserError
from phoenix.paths import CONFIG

DEPTH_LIMIT = 32
NODE_LIMIT = 200_000  # counted with every alias expanded

_Loader = getattr(yaml, "CSafeLoader", yaml.SafeLoader)
# What may be written without quotes: nothing that YAML 1.1 would retype or take for syntax.
_BARE = re.compile(r"(?!(?i:y|n|yes|no|on|off|true|false|null)$)[A-Za-z_][\w./-]*(?: [\w./-]+)*", re.ASCII)
_ESCAPED = re.compile('["\\\\\x00-\x1f\x7f-\x9f\u2028\u2029\ufeff\ufffe\uffff]')
_NO_BLOCK = re.compile("[\x00-\x09\x0b-\x1f\x7f-\x9f\u2028\u2029\ufeff\ufffe\uffff]")
# Slips that cannot be seen, or that the parser's own message does not name.
_SLIPS = {
    "\t": "Use spaces in place of tabs.",
    "\xa0": "Replace the no-break space.",
    "```": "Remove the ``` lines.",
    "mapping values are not allowed": "Check the indentation, and put quotes around a text that holds a colon.",
}
_LINE_BREAK = re.compile("\r\n|[\n\r\x85\u2028\u2029]")
_COMMENT = re.compile(r"[ \t]+#.*")
_NESTED = (dict, list)
_SHORT_ESCAPES = {'"': '\\"', "\\": "\\\\", "\n": "\\n", "\t": "\\t"}


@cache
def table(name: str) -> Any:
    """One of Phoenix's own data files, `config/NAME.yaml`. The result is shared: do not change it."""
    return yaml.load((CONFIG / f"{name}.yaml").read_bytes(), _Loader)


class Document:
    """One document that somebody else wrote, as nodes: scalars are still text, and a key given twice is there twice.

    Raises `UserError`, naming `where` and the line.
    """

    def __init__(self, text: str, where: object) -> None:
        self.where = where
        self.lines = _LINE_BREAK.split(text.removeprefix("\ufeff"))
        with _explained(text, where):
            _check_size(text, where)
            self.root: yaml.Node | None = yaml.compose(text, _Loader)

    def place(self, node: yaml.Node) -> str:
        return f"{self.where}, line {node.start_mark.line + 1}"

    def refusal(self, node: yaml.Node, problem: str) -> UserError:
        return UserError(f"{self.place(node)}: {problem}")

    def comment_after(self, node: yaml.Node) -> str:
        """Return what YAML cut from an unquoted scalar as a comment, with the spaces before it."""
        if not is_bare(node) or node.end_mark.line >= len(self.lines):
            return ""
        found = _COMMENT.match(self.lines[node.end_mark.line], node.end_mark.column)
        return found[0].rstrip() if found else ""

    def nearest(self, path: tuple[int | str, ...]) -> yaml.Node:
        """Return the value at `path`, or the nearest value around it."""
        node = self.root
        for step in path:
            if isinstance(node, yaml.SequenceNode) and isinstance(step, int) and step < len(node.value):
                node = node.value[step]
            else:
                node = child(node, str(step)) or node
        assert node
        return node


def child(node: yaml.Node | None, name: str) -> yaml.Node | None:
    """Return the value of a mapping's key, in any letter case."""
    pairs = node.value if isinstance(node, yaml.MappingNode) else []
    return next((value for key, value in pairs if isinstance(key.value, str) and key.value.lower() == name), None)


def is_bare(node: yaml.Node) -> bool:
    """Whether a node is a scalar without quotes."""
    return isinstance(node, yaml.ScalarNode) and not node.style


def is_blank(node: yaml.Node) -> bool:
    return is_bare(node) and node.value.lower() in ("", "null")


def parse(text: str, where: object) -> Any:
    """Parse one document that somebody else wrote, with YAML's own types. Raises `UserError`, naming the line."""
    with _explained(text, where):
        _check_size(text, where)
        return yaml.load(text, _Loader)


@contextmanager
def _explained(text: str, where: object) -> Iterator[None]:
    try:
        yield
    except yaml.MarkedYAMLError as error:
        began = error.context_mark
        context = f" ({error.context}, from line {began.line + 1})" if began and error.context else ""
        number = error.problem_mark.line if error.problem_mark else 0
        near = "".join(text.split("\n", number + 1)[max(number - 1, 0) : number + 1]) + str(error.problem)
        cause = next((f" {advice}" for sign, advice in _SLIPS.items() if sign in near), "")
        raise UserError(f"{where}, line {number + 1}: {error.problem}{context}.{cause}") from None
    except (yaml.YAMLError, ValueError, TypeError, LookupError, AttributeError, OverflowError) as error:
        raise UserError(f"{where} is not valid YAML: {str(error).partition(chr(10))[0][:200]}.") from None


def _check_size(text: str, where: object) -> None:
    nodes, sizes = 0, {}
    open_: list[tuple[str | None, int]] = []
    for event in yaml.parse(text, _Loader):
        if isinstance(event, yaml.CollectionStartEvent):
            open_.append((event.anchor, nodes))
            sizes[event.anchor] = NODE_LIMIT  # an alias to a value that is still open has no end
            nodes += 1
        elif isinstance(event, yaml.CollectionEndEvent):
            anchor, before = open_.pop()
            sizes[anchor] = nodes - before
        elif isinstance(event, yaml.ScalarEvent):
            sizes[event.anchor] = 1 + len(event.value) // 100
            nodes += sizes[event.anchor]
        elif isinstance(event, yaml.AliasEvent):
            nodes += sizes.get(event.anchor, 1)
        if len(open_) > DEPTH_LIMIT:
            raise UserError(f"{where} is nested deeper than the limit of {DEPTH_LIMIT} levels.")
        if nodes > NODE_LIMIT:
            raise UserError(f"{where} holds more than the limit of {NODE_LIMIT:,} values, counting aliases.")


def dump(data: dict[str, Any]) -> str:
    """Write JSON-like data as YAML for people to read and edit: one quotation a line, `source` inline.

    PyYAML's dumper builds a node for every value in Python, which alone would spend the time that a hook has.
    """
    return "\n".join([*_block(data, ""), ""])


def _block(data: dict[str, Any], indent: str) -> list[str]:
    lines = []
    for key, value in data.items():
        head = f"{indent}{_string(key)}:"
        if isinstance(value, str):
            if value.endswith("\n") and _fits_a_block(value):
                lines += [f"{head} |", *(line and f"{indent}  {line}" for line in value[:-1].split("\n"))]
            else:
                lines.append(f"{head} {_string(value)}")
        elif isinstance(value, dict) and not _is_brief(value):
            lines += [head, *_block(value, indent + "  ")]
        elif isinstance(value, list) and any(isinstance(each, dict) for each in value):
            lines.append(head)
            for each in value:
                if isinstance(each, dict) and not _is_brief(each):
                    first, *rest = _block(each, indent + "    ")
                    lines += [f"{indent}  - {first.lstrip(' ')}", *rest]
                else:
                    lines.append(f"{indent}  - {_flow(each)}")
        else:
            lines.append(f"{head} {_flow(value)}")
    return lines


def _fits_a_block(text: str) -> bool:
    return not (text[0].isspace() or text[-2].isspace() or _NO_BLOCK.search(text))


def _is_brief(data: dict[str, Any]) -> bool:
    return not [v for v in data.values() if (len(v) > 60 if isinstance(v, str) else isinstance(v, _NESTED))]


@lru_cache(maxsize=1024)  # most of a checkpoint is as it was the last time
def _string(text: str) -> str:
    if _BARE.fullmatch(text):
        return text
    return '"' + _ESCAPED.sub(lambda m: _SHORT_ESCAPES.get(m[0]) or f"\\u{ord(m[0]):04x}", text) + '"'


def _flow(value: Any) -> str:
    if isinstance(value, str):
        return _string(value)
    if isinstance(value, dict):
        return "{" + ", ".join([f"{_string(key)}: {_flow(each)}" for key, each in value.items()]) + "}"
    if isinstance(value, list):
        return "[" + ", ".join(map(_flow, value)) + "]"
    if isinstance(value, float):
        return str(yaml.representer.SafeRepresenter().represent_float(value).value)
    return "null" if value is None else str(value).lower()
