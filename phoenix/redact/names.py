"""Finds secrets by the names that introduce them."""

import re
from collections.abc import Iterator
from functools import lru_cache

from phoenix.redact import prose, values
from phoenix.redact.hints import Hint, of_names
from phoenix.redact.values import PIECES, Look, Span, Value, look_of, words

_NAME_PART = re.compile(r"[A-Za-z0-9_À-ÿ-]{0,60}+")
# What may stand between a name and its value, in code and in files.
_LINK = re.compile(
    r"""
    # name: NAME, value: VALUE
      (?:\\?["'`])? (?:,\s{0,40}|(?:\ \{)?\s{1,40}) (?:-\ )?
      ["']? (?i:(?:parameter)?value|default|content) ["']? \ ?[:=]\ {0,9}
    # <key>NAME</key> <string>VALUE, and <NAME>VALUE</NAME>
    | </\w{1,20}> \s{0,40} <(?:value|string|td)>
    | (?:["']|\ [\w\ ="']{1,60}+)? > \s{0,40} (?:<value>|<!\[CDATA\[)? (?=[^<\n]{1,300}+(?:\s{0,40}</|(?<=[^<]{200})))
    # put("NAME", "VALUE"), and get("NAME") or "VALUE"
    | ["'] \)? (?:\ ?,|\ or|\ \|\||\ \?\?|\)\.\w{1,9}\(|\.\w{1,9}\() \ ? (?:default=)? (?P<argument>) (?=["'])
    | \ (?:\|\||\?\?)\  (?=["'])
    | \]? ["'] \)\.(?:type|fill|sendKeys|send_keys)\( (?=["'])
    # set "NAME" "VALUE", and setNAME("VALUE")
    | ["']\ (?=["']\S{1,200}+(?:\s|$)) (?P<word>)
    | \( (?=["'][^\n"']{1,200}+["']\)) (?P<call>)
    # NAME = VALUE or NAME: VALUE, with any remark or type before the sign, and any block or wrapper after it
    | (?:\\?["'`])? \]? \*{0,2} (?:\ ?[\[(][^\n\])]{0,30}[\])])? (?::\ ?&?[\w\[\]]{1,20}(?=\ =\ )|\ string(?=\ =\ ))?
      [ \t]{0,40} (?:=>|[:?]?={1,3}|:-(?=\w)|:(?!//|:)|：|<-) (?:\*\*(?=\ ))? (?:\ [|>][+-]?\n)? [ \t]{0,40}
      (?:(?:(?:\[\])?\w{1,20}[.:]{0,2}\w{0,20}\(|\[|\(?\n[ \t]{1,40})(?=b?["']))?
    # | NAME | VALUE |
    | [`*]{0,2} \ {1,40}[|│]\ {1,40} (?P<cell>)
    """,
    re.VERBOSE,
)
_MAY_BE_ASSIGNED = re.compile(r"""[\w-]{1,60}+(?:[\\"'`*\]]{0,3}+ {0,40}+[:=>|]|["'], ?["']| \S{12})|PIN""")
_HOLDS_PASSWORD = re.compile("passw|pwd$|(?:db|pg|ssh|store|key|user|admin|root|mail|smtp|ftp|sql)pass$")
_SPACES = re.compile(r"[ \t]{1,40}")
_SCHEME = re.compile(r"(?i:bearer|basic|token|digest|bot|api-?key|key|oauth|ssws|ntlm|negotiate) {1,3}|pass:")
_LINE_END = re.compile(r"[ \t]{0,40}(?:$|\n|#|//|\\n|<)")
_MESSAGE = re.compile(r"^[A-ZÀ-Я]\w* [^\W\d]\D*$|^[ ,+)]|\b(?:must|should|required|cannot|invalid|too|not) ")
_HEAD_END = re.compile(r"[*`]{0,2} {0,40}+(?:(?P<bar>[|,\t])[\w |,\t*`]{0,200}+)?\n")
_ROW = re.compile(r"[^\n]{1,400}+(?:\n|$)")
_COOKIE = re.compile(r"""["']?[:= ] ?["']?(?:[\w.-]{1,60}+=[^\s;"']*+(?:; ?)?)++""")
_PAIR = re.compile(r"""=([^\s;"']++)""")


def find_secrets(text: str, hints: list[Hint]) -> list[Span]:
    """Return the values that the names at the hints introduce, where they look enough like secrets."""
    spans: list[Span] = []
    names = of_names()
    done = 0
    for at, hint in hints:
        if at < done or hint not in names:
            continue
        if hint in prose.RARELY_SECRET and not _MAY_BE_ASSIGNED.match(text, at):
            continue
        start, done = _name_at(text, at, hint)
        least = _least_look(text[start:done])
        if least is None:
            continue
        if header := _cookie_header(text, start, done):
            spans += _cookies(text, header)
            done = header.end()
        elif found := list(_secrets_of(text, start, done, least)):
            spans += found
            done = max(done, found[0][1]) if found[0][0] - done < 10 else done  # a name inside a secret names nothing
    return spans


def _name_at(text: str, at: int, hint: str) -> Span:
    if hint[0] > "\xff":
        return at, at + len(hint)
    before = _NAME_PART.match(text[max(at - 60, 0) : at][::-1])
    after = _NAME_PART.match(text, at)
    assert before and after
    return at - before.end(), after.end()


@lru_cache(maxsize=1024)
def _least_look(name: str) -> Look | None:
    """Return how much a value must look like a secret to go under this name; None if the name is of no secret."""
    parts = [part.lower() for part in PIECES.findall(name) if not part.isdigit()]
    parts = parts or [name.lower()]
    for index in reversed(range(len(parts))):
        least = _least_for_word(parts[index - 1] if index else "", parts[index])
        if least is not None:
            after = set(parts[index + 1 :]) - words("names", "neutral")
            if after & words("names", "about"):
                return None
            return Look(min(least + 1, Look.RANDOM)) if after else least
    return None


def _least_for_word(before: str, word: str) -> Look | None:
    if word in words("names", "password") or _HOLDS_PASSWORD.search(word):
        return Look.RANDOM if word == "passwords" else Look.WORD
    if word.endswith(("key", "schlüssel")):
        return _least_for_key(word.removesuffix("key").removesuffix("schlüssel") or before)
    if (before, word) == ("existing", "secret") or (before in words("names", "harmless") and "token" in word):
        return None
    if word in words("names", "key") or word.endswith(("secret", "token")):
        return Look.MIXED
    return Look.RANDOM if word in words("names", "vague") else None


def _least_for_key(qualifier: str) -> Look | None:
    if qualifier in words("names", "harmless"):
        return None
    return Look.MIXED if qualifier in words("names", "sure") else Look.RANDOM


def _secrets_of(text: str, start: int, end: int, least: Look) -> Iterator[Span]:
    name = text[start:end]
    before = text[max(start - 20, 0) : start]
    if _is_something_else(before, name, text[end : end + 2]):
        return
    link = _LINK.match(text, end) or (_SPACES.match(text, end) if _takes_an_argument(before, name) else None)
    if link and (span := _assigned(text, name, link, prose.qualify(before, name, least))):
        yield span
    elif not link or link[0].strip("*` \t") in (":", "：", ""):
        yield from prose.find_secrets(text, start, end, least)
    if least < Look.RANDOM or prose.qualify(before, name, least) == Look.MIXED:
        yield from _column(text, start, end)


def _is_something_else(before: str, name: str, after: str) -> bool:
    """Say whether a name is a variable that is read, the verdict of a test, or a flag that takes no value."""
    if before.endswith("$"):
        return not after.lstrip().startswith("=")
    if name.lower() == "pass":
        return before.endswith(("--- ", "tests ", "checks ", "all ")) or (name == "PASS" and after in (": ", "  "))
    return name.startswith(("--no-", "--ask-", "---")) or name.endswith("-stdin")


def _takes_an_argument(before: str, name: str) -> bool:
    """Say whether a space alone may join this name to a value, as with a flag or a Dockerfile's ENV."""
    return name.startswith(("-", "X-")) or name in ("requirepass", "masterauth") or before.endswith("ENV ")


def _assigned(text: str, name: str, link: re.Match[str], least: Look | None) -> Span | None:
    scheme = _SCHEME.match(text, link.end())
    value = values.read(text, (scheme or link).end())
    if value and value.is_quoted and (scheme := _SCHEME.match(value.text)):
        value = value._replace(text=value.text[scheme.end() :], start=value.start + scheme.end())
    if not value or least is None:
        return None
    if "phrase" in name.lower() and (phrase := prose.PHRASE.match(text, value.start)):
        value = Value(phrase[0], *phrase.span(), is_quoted=True)
    look = look_of(value.text)
    if look == Look.NOTHING or (not value.is_quoted and values.is_code(text[value.start : value.end + 1].rstrip())):
        return None
    if look == Look.WORD:
        is_secret = _is_plain_secret(text, name, link, value, least)
    else:
        is_secret = _is_mixed_secret(name, value, look, least)
    return values.whole_span(text, value) if is_secret else None


def _is_mixed_secret(name: str, value: Value, look: Look, least: Look) -> bool:
    if look == Look.MIXED and not value.is_quoted and values.is_code(value.text):
        return False
    if prose.is_identifier(value.text) and (least == Look.RANDOM or name == "pin"):
        return name.endswith("_KEY") or len(value.text) >= 40
    is_variable_for_key = name.isupper() and name.endswith("_KEY") and len(value.text) >= 12
    return look >= least or (is_variable_for_key and bool(re.search(r"\d\d|\d[a-zA-Z]", value.text)))


def _is_plain_secret(text: str, name: str, link: re.Match[str], value: Value, least: Look) -> bool:
    """Say whether words or a number are a secret, and not a variable, a label or the start of a sentence."""
    if _is_variable_of_environment(name, link, value, least):
        return True
    if least == Look.RANDOM or link.lastgroup in ("argument", "cell", "call", "word") or _is_a_name(value):
        is_set = name.isupper() if link.lastgroup == "argument" else name.startswith(("set", "with"))
        return is_set and least == Look.WORD and not _is_a_name(value)
    if name.lower() in ("pass", "pin", "clave") and not _stands_alone(text, link.start() - len(name), value):
        return False
    if least == Look.MIXED and not _is_long_enough(name, value.text):
        return False
    if value.is_quoted:
        return not _MESSAGE.search(value.text) and value.text.isascii()
    return _is_bare_secret(text, name, link, value)


def _is_bare_secret(text: str, name: str, link: re.Match[str], value: Value) -> bool:
    """Say whether words without quotes are data, as in a command or a settings file, and not code."""
    if link[0] in ("=", " ") or name.startswith("-"):
        return not (name[0].islower() and text.startswith((", ", ",\n", ")"), value.end)) and not values.is_code(
            value.text
        )
    is_variable = "_" in value.text or values.is_code(value.text)
    is_remark = name.istitle() and not prose.is_no_remark(value.text)
    return not is_variable and not is_remark and bool(_LINE_END.match(text, value.end))


def _is_variable_of_environment(name: str, link: re.Match[str], value: Value, least: Look) -> bool:
    """Say whether this is `DB_PASSWORD=words`, where the words can be no variable, even if they sound like one."""
    if link[0] != "=" or not name.isupper() or value.text.isupper() or least == Look.RANDOM:
        return False
    return _is_long_enough(name, value.text) and " " not in value.text and not values.is_code(value.text)


def _is_a_name(value: Value) -> bool:
    """Say whether a value is itself the name of a secret, such as `db_password` or `SecretStr`."""
    if re.fullmatch(r"[A-Z]+(?:_[A-Z0-9]+)+", value.text):
        return True
    parts = {part.lower() for part in PIECES.findall(value.text)}
    if value.is_quoted and len(parts) > 1 and "-" in value.text:
        return False
    return bool(parts & {"password", "passwd", "pwd", "pass", "token", "key", "credentials"} or _is_type(parts, value))


def _is_type(parts: set[str], value: Value) -> bool:
    is_one_name = len(parts) == 1 and parts <= words("names", "password")
    return is_one_name or (not value.is_quoted and value.text.isalpha() and bool(parts & {"secret", "string", "str"}))


def _is_long_enough(name: str, value: str) -> bool:
    """Say whether plain words may be a key or a token. A parser's tokens and the names of stored secrets are not."""
    if value.isdigit():
        return len(value) >= 10
    is_sure = re.search("(?:SECRET|TOKEN|PASS|PASSWORD)$|(?i:.secret|.key|(?:api|auth|access).?token)$", name)
    return len(value) >= 8 if is_sure else len(value) >= 12 and value.isalpha()


def _stands_alone(text: str, start: int, value: Value) -> bool:
    """Say whether a name with other meanings, such as `pass`, is a key in a file, or has a number as a PIN does."""
    before = text[max(start - 2, 0) : start]
    return value.is_quoted or value.text.isdigit() or (before in ("  ", "") and len(value.text) >= 8)


def _cookie_header(text: str, start: int, end: int) -> re.Match[str] | None:
    is_cookie = text[start:end].lower().endswith(("cookie", "cookies"))
    return _COOKIE.match(text, end) if is_cookie else None


def _cookies(text: str, header: re.Match[str]) -> Iterator[Span]:
    for pair in _PAIR.finditer(text, *header.span()):
        if look_of(pair[1][:300]) >= (Look.MIXED if len(pair[1]) >= 12 else Look.RANDOM):
            yield pair.span(1)


def _is_head(cell: str) -> bool:
    return _least_look(cell[:60]) is not None and look_of(cell) < Look.MIXED


def _column(text: str, start: int, end: int) -> Iterator[Span]:
    """Yield the secrets in the cells under a name in the head of a table."""
    head = _HEAD_END.match(text, end)
    if not head:
        return
    line_start = text.rfind("\n", max(start - 200, 0), start) + 1
    if start - line_start > 200:
        return
    bar = head["bar"] or next((each for each in "|,\t" if each in text[line_start:start]), "")
    if not bar or (bar == "," and ", " in text[line_start : head.end()]):
        return
    index = text.count(bar, line_start, start)
    if not _is_head(text[line_start : head.end()].split(bar)[index].strip(' \n`"')):
        return
    width = text.count(bar, line_start, head.end())
    at = head.end()
    while (row := _ROW.match(text, at)) and row[0].count(bar) == width:
        cells = row[0].split(bar)
        cell = cells[index].strip(' \n`"')
        if _is_head(cell):
            return
        if look_of(cell) >= Look.MIXED and not values.is_code(cell):
            cell_start = text.index(cell, at + len(bar.join(cells[:index])))
            yield cell_start, cell_start + len(cell)
        at = row.end()
