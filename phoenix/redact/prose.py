"""Finds the secret that a sentence gives for a name."""

import re
from collections.abc import Iterator

from phoenix.redact import values
from phoenix.redact.values import MARK, Look, Span, Value, look_of, words

_REACH = 110  # characters between a name and its value
_SENTENCE = re.compile(r"(?:[^\n.?!。;]++|[.?!;](?!\s)){0,9}+(?:(?<=[:：])\s{1,20}+(?:```\w*+\s{1,20}+)?\S++)?")
# The start of whatever may be more than an ordinary word: quoted, with a digit or a sign, long, or with inner capitals.
_CANDIDATE = re.compile(
    r"""(?<![!-'+-9;-~])"""
    r"""(?:["'`“„‘«「『]|(?=[!-~]{4})[A-Za-z._/;-]*+[0-9!@#$%^&+~]|[A-Za-z-]{14}|[A-Za-z][a-z]++[A-Z])"""
)
_WORD_BEFORE = re.compile(r"(?:(?:--)?[A-Za-zÀ-я']++|\S)\Z")
_VALUE_BEFORE = re.compile(r"(?<!\S)(\S{6,100}+) (\w{1,5}) (?:[\w']{1,12} ){0,3}\Z")
_IDENTIFIER = re.compile(r"(?i)[0-9a-f]{7,12}|[0-9a-f]{40}|[0-9a-f]{64}|[0-9a-f]{8}(?:-[0-9a-f]{4}){3}-[0-9a-f]{12}")
_OF_AN_IDENTIFIER = re.compile(
    r"(?i)(?<![a-z])(?:commit|sha\d*|hash|id|uuid|fingerprint|digest|checksum|branch|version|name)\b"
)
# Names that are about something else in a sentence, unless they are assigned to.
RARELY_SECRET = frozenset(
    [
        "session",
        "sid",
        "login",
        "auth",
        "signature",
        "sig",
        "cookie",
        "tokens",
        "keys",
        "pin",
        "jsessionid",
        "sessionid",
    ]
)
_IN_CODE = re.compile(r"""[/(\[]|\.\w|["'][,})\]]""")
_LAST_WORD = re.compile(r"(?: (?:for|of|on) [\w ]{1,30}?)? is:? ([A-Za-z]{6,}+)(?:[.,!]?(?:\n|$)|\. )")
PHRASE = re.compile(
    r"(?![a-z ]{0,80}\b(?:the|not|for|and|with|when|from|only|too|this)\b)"
    r"[a-z]{3,12}(?: [a-z]{3,12}){3,11}(?=\.?(?:\n|$))"
)
_VARIABLE_OR_AMOUNT = re.compile(r"[a-z]++\d?(?:_[a-z]++\d?)++|[A-Z\d]++_[A-Z\d_]++|[\d,.~+-]++[A-Za-z%]{0,2}|@[\w/-]+")
_DESCRIBING = re.compile(r"(?:ed|ing|ble|ive|al|ly|ory|ary|less|ous|ful)$")


def is_identifier(value: str) -> bool:
    """Say whether a value has the form of a commit hash or a UUID."""
    return bool(_IDENTIFIER.fullmatch(value))


def qualify(before: str, name: str, least: Look) -> Look | None:
    """Return the least look of a value under a name, given the word before it: `API key`, or None for `public key`."""
    if least == Look.WORD or "_" in name:
        return least
    word = before.lower().rstrip(" .の의").rpartition(" ")[2][-20:].lstrip("*`\"'(")
    if before.endswith((" ", ".")) and word in words("names", "harmless"):
        return None
    is_sure = word in words("names", "sure") or word.endswith("api")
    return Look.MIXED if is_sure and name.lower() not in ("session", "login", "keys", "tokens", "auth") else least


def find_secrets(text: str, start: int, end: int, least: Look) -> Iterator[Span]:
    """Yield the secret that stands after or before the name between two offsets, in the same sentence."""
    name = text[start:end]
    if (name != "PIN" and name.lower() in RARELY_SECRET) or _IN_CODE.match(text, end):
        return
    if least == Look.RANDOM and not name.isalpha():
        return
    needed = qualify(text[max(start - 20, 0) : start], name, least)
    if needed is None:
        return
    if name.lower() in ("pass", "passe") and not text.endswith("de ", 0, start):
        needed = Look.MIXED
    if needed == Look.WORD and (word := _LAST_WORD.match(text, end)) and is_no_remark(word[1]):
        yield word.span(1)
    if "phrase" in name.lower() and text.startswith(" is ", end) and (phrase := PHRASE.match(text, end + 4)):
        yield phrase.span()
    if span := _value_after(text, name, end, needed) or _value_before(text, start, needed):
        yield span


def is_no_remark(word: str) -> bool:
    """Say whether the last word of `the password is WORD` gives the password, and does not describe it."""
    is_remark = word.lower() in words("values", "remarks") or _DESCRIBING.search(word)
    return not is_remark and look_of(word) > Look.NOTHING


def _value_after(text: str, name: str, end: int, least: Look) -> Span | None:
    sentence = _SENTENCE.match(text, end, end + _REACH + 20)
    assert sentence
    for count, candidate in enumerate(_CANDIDATE.finditer(text, end, sentence.end() + 1)):
        between = text[end : candidate.start()]
        if count == 4 or MARK in between:
            break
        value = values.read(text, candidate.start())
        if value and _is_secret(text, name, between, value, least):
            return values.whole_span(text, value)
    return None


def _is_secret(text: str, name: str, between: str, value: Value, least: Look) -> bool:
    look = look_of(value.text)
    if look == Look.NOTHING or values.is_code(value.text) or _OF_AN_IDENTIFIER.search(between):
        return False
    if re.search(r"[\w]:\Z", between[1:]) and " " in between:
        return False  # the rest of a URL, or of another pair
    link = re.sub(r"```\w*", "", between).rstrip(" \t\n*(")
    is_linked = _ends_with_link(link)
    if look == Look.RANDOM:
        if is_identifier(value.text) or least == Look.RANDOM:
            return _is_random_secret(link, is_linked, value.text, least)
        return is_linked or not link or (value.text.isalnum() and len(value.text) >= 20)
    if look == Look.MIXED:
        return (is_linked or not link) and _is_mixed_secret(link, value.text, least)
    return least == Look.WORD and _is_plain_password(text, name, link, is_linked, value)


def _ends_with_link(link: str) -> bool:
    word = _WORD_BEFORE.search(link[-12:])
    return bool(word and word[0].lower() in words("links", "after"))


def _is_random_secret(link: str, is_linked: bool, value: str, least: Look) -> bool:
    """Judge a random value that may be a hash or an id, or that follows a vague name."""
    if not is_identifier(value):
        return is_linked or not link
    if least == Look.RANDOM and ("-" in value or not link):
        return False
    return not link or (is_linked and not link.endswith((" to", " with", " as")))


def _is_mixed_secret(link: str, value: str, least: Look) -> bool:
    if least == Look.RANDOM or len(value) < 6 or "=" in value.rstrip("="):
        return False
    if _VARIABLE_OR_AMOUNT.fullmatch(value):
        return False
    if is_identifier(value) and len(link) > 4:
        return False
    return least == Look.WORD or (len(value) >= 10 and bool(re.search(r"\d.*\d|\d[A-Za-z].*[A-Z]|!", value)))


def _is_plain_password(text: str, name: str, link: str, is_linked: bool, value: Value) -> bool:
    """Say whether digits or words are a password: in quotes, or last in their clause and too odd to describe one."""
    if value.text.isdigit():
        is_number_of_things = re.match(r" (?!and|for|on)[a-z]", text[value.end : value.end + 4])
        return is_linked and not is_number_of_things and len(link) < 40
    if "_" in value.text or re.search("(?i)passw", value.text):
        return False
    if text[value.start - 1] == "`" and not link.endswith((" is", " ist", " es", " est")):
        return False
    if value.is_quoted:
        return (is_linked and len(link) < 50) or (not link and text[value.start - 1] in "'\"" and name.isascii())
    is_odd = re.fullmatch(r"[a-z]{17,}|[a-z]+(?:-[a-z]{3,}){3,}|[A-Za-z]?[a-z]+(?:[A-Z][a-z]*){2,}", value.text)
    return bool(is_linked and is_odd and re.match(r"[.,\n]|$", text[value.end : value.end + 1]))


def _value_before(text: str, start: int, least: Look) -> Span | None:
    """Return the secret of `use VALUE as the password`."""
    before = text[max(start - _REACH, 0) : start]
    links = words("links", "before")
    if least == Look.RANDOM or set(before[-50:].split()[-4:]).isdisjoint(links):
        return None
    match = _VALUE_BEFORE.search(before)
    if not match or match[2] not in links:
        return None
    value = values.read(text, start - len(before) + match.start())
    if not value or is_identifier(value.text) or values.is_code(value.text):
        return None
    look = look_of(value.text)
    is_secret = look == Look.RANDOM or (look == Look.MIXED and _is_mixed_secret("", value.text, least))
    return (value.start, value.end) if is_secret else None
