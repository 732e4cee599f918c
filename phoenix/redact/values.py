"""Reads a value, and judges how much it looks like a secret."""

import re
from enum import IntEnum
from functools import cache
from typing import NamedTuple

from phoenix.yamlio import table

MARK = "[redacted]"
Span = tuple[int, int]


class Look(IntEnum):
    """How much a value looks like a secret."""

    NOTHING = 0  # a reference, a placeholder, a path, a type
    WORD = 1  # words or a number
    MIXED = 2  # letters with digits or signs, as people make passwords
    RANDOM = 3  # as machines make keys


class Value(NamedTuple):
    """A value without its quotes."""

    text: str
    start: int
    end: int
    is_quoted: bool


_LONGEST = 300  # of what is judged. A longer secret goes whole all the same
_CLOSERS = {"“": "”", "„": "“", "‘": "’", "«": "»", "「": "」", "『": "』"}
_OPENER = re.compile(r"""(?:[bruN@](?=["']))?(\"\"\"|'''|\\?["']|[`“„‘«「『])""")
# A value without quotes ends at a space, a quote, a tag, another script, or the next pair of a list.
_BARE = re.compile(
    r"""(?:[^\s"'`<“”»\u2010-\uffff&;,\\*]++"""
    r"""|<(?![/!]|\w{1,9}+ ?/?>)|[&;,](?![\w. -]{1,30}+=)|\\(?![nr"])|\*(?!\*\W|\*$))++"""
)

PIECES = re.compile(r"[A-Z]?[a-zß-ÿ]+|[A-Z]+(?![a-z])|\d+")
_NO_SECRET = re.compile(
    r"""
    # A variable, a template or a placeholder
      \$(?:[{(]|[A-Z_][A-Z0-9_]*+(?![a-z])|[a-z_][A-Za-z_]*+\d?(?![\w!@#$%])|\d$) | %[\w(]{1,60}[%)] | [#%]?\{ | [<(\[]
    | (?i:(?:your|the|some|insert|enter|replace|change|put|paste)[ _-][a-z _-]+$|your[a-z]+$)
    # A path, an address or a file
    | (?:[~.]{0,2}/|[A-Z]:\\)(?>[\w.-]*?[a-z])[\w.-]*+(?:[/\\][\w .-]*+)*+$(?<![A-Za-z0-9]{24})
    | @?[a-z]+(?:/[a-z_.-]+\d?)+$ | (?:[a-z][\w+]{1,20}:)?// | \d+/[a-z] | arn:
    | [\w./@-]+\.(?:(?!pass)[a-z]{2,4}|p12|p8|c|h|local|invalid|example)(?::[\d-]+)?$
    # A version or a date
    | v?\d+\.\d[\w.-]*$ | \d{4}-\d\d-\d\d
    # A setting that is read, a flag, a tag or a type
    | process\.env | os\.environ | import\.meta | env[.:] | (?:vars?|secrets|settings|config|self|this|args)\.[A-Za-z_]
    | --[a-z] | (?:id|type|src)= | !! | [!*&][A-Za-z_]+$ | \w+<[A-Za-z&]+[>,<]?$
    | (?:[A-Z][a-z]+\d{0,5})+(?:Array|Key|Token|String|Type|Error|Hasher|Encoder)$
    """,
    re.VERBOSE | re.ASCII,
)
_BLANKED = re.compile(r"\[redacted|\.\.\.|…|\*\*\*|•|(?i:(?<![a-z0-9])x{4,}(?![a-z0-9])|[_-]here$)|\$\{|\{\{")
_CODE = re.compile(r"[A-Za-z_$][\w$]*+(?:(?:[?!]?\.|::|->)[A-Za-z_]\w*+)*+(?:!?[(\[][^()\[\]]*+[()\[\]]*+(?:\..*)?)?!?")


@cache
def words(group: str, name: str) -> frozenset[str]:
    """Return one of the lists of words in config/secrets.yaml."""
    return frozenset(table("secrets")[group][name].split())


def read(text: str, at: int) -> Value | None:
    """Return the value that starts at an offset. Quotes that are never closed hold the rest of the line."""
    if opener := _OPENER.match(text, at):
        closer = _CLOSERS.get(opener[1], opener[1])
        match = _quoted(closer).match(text, opener.end(), opener.end() + _LONGEST)
        return Value(match[0], *match.span(), True) if match else None
    if match := _BARE.match(text, at, at + _LONGEST):
        value = match[0] if len(match[0]) == _LONGEST else match[0].rstrip(".,;:)]}>|\\")
        return Value(value, at, at + len(value), False)
    return None


def whole_span(text: str, value: Value) -> Span:
    """Return the span of a value, with what `read` left unread of a long one."""
    if len(value.text) < _LONGEST:
        return value.start, value.end
    rest = _BARE.match(text, value.end)
    return value.start, rest.end() if rest else value.end


@cache
def _quoted(closer: str) -> re.Pattern[str]:
    return re.compile(rf"(?:[^\n\\{closer[-1]}]++|(?!{re.escape(closer)})(?:\\.|.))++")


def look_of(value: str) -> Look:
    """Judge a value by itself."""
    if len(value) < 4 or value.lower() in words("values", "plain") or len(set(value)) == 1:
        return Look.NOTHING
    if _BLANKED.search(value) or _NO_SECRET.match(value) or not any(map(str.isalnum, value)):
        return Look.NOTHING
    if " " in value:
        return Look.WORD
    if is_random(value):
        return Look.RANDOM
    is_mixed = re.search(r"\d|[!@#$%^&*+~](?!$)", value) and re.search(r"[^\W\d]", value)
    return Look.MIXED if is_mixed and not _term().fullmatch(value) else Look.WORD


def is_random(value: str) -> bool:
    """Say whether a value has a long stretch of letters and digits, or changes case more often than words do."""
    for run in re.findall("[A-Za-z0-9]{16,}", value):
        if not run.isdigit() and sum(map(str.isdigit, run)) >= 4:
            return True
    pieces = PIECES.findall(value)
    length = sum(map(len, pieces))
    changes = len(pieces) - len(re.findall("[A-Za-z0-9]+", value))
    return length >= 12 and changes * 4 > length


def is_code(value: str) -> bool:
    """Say whether a value without quotes is a call, an index, an attribute or a numbered variable."""
    if re.fullmatch(r"[a-z]+(?:_[a-z]+)+\d", value):
        return True
    if re.match(r"\w*[a-z]\d[a-z]+\d", value):
        return False  # digits in place of letters
    return bool(re.search(r"[(\[]|(?:\.|::|->)[A-Za-z_]{2}", value) and _CODE.fullmatch(value) and not is_random(value))


@cache
def _term() -> re.Pattern[str]:
    """Match `sha256-hashed` or `30-minute`: words, and technical terms, with no number of their own at the end."""
    terms = "|".join(sorted(words("values", "terms")))
    part = rf"(?>(?:(?:{terms})(?:-\d{{1,4}})?|[a-z]+|\d{{1,4}}(?=-[a-z]))(?![a-z0-9]))"
    return re.compile(rf"(?i:{part}(?:[-_/+]{part})*+)|[A-Z]{{2,6}}-\d{{1,5}}|#\d+")
