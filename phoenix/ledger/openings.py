"""What the start of a prompt shows by itself: what it names, and whether it leans on something said before."""

import re
from dataclasses import dataclass
from functools import cache, lru_cache

from phoenix.attention import cues, everyday, sentences, terms
from phoenix.attention.words import FAR_LETTER, words
from phoenix.yamlio import table

_HEAD = 600  # characters that are read of a prompt's start
_TAIL = 200  # and of its end, where a remark may follow a paste
_REMARK = 5  # more words than this before output are the user's own
_JOINT = re.compile(r"[_.-]+|(?<=[a-z])(?=[A-Z])")
_QUOTATION = re.compile(r'"[^"]{25,}(?:"|$)|“[^“”]{25,}”|```[^`]*(?:```|$)')
_OUTPUT = re.compile(r"[{}\[\]=<\\|$❯➜]|(?<!-)>|\d:\d|^\s\s")
_FILE = re.compile(r"[\w-]+\.[a-z]{1,4}")
_ISSUE = re.compile(r"(?:#|\b(?:issue|pr|task|ticket) |/(?:issues|pull)/)(\d{2,6})\b", re.IGNORECASE)
_COMMAND = re.compile(r"/[\w:.-]+\s+\S|# ")  # a slash command with arguments, or the title of a brief
_REACTING = frozenset({"assent", "refusal", "nudge", "failure", "undo", "dislike", "cancel", "concession", "order"})
_FLUENT = 0.3  # the share of a text's words that one language's lists must hold


@dataclass(frozen=True, slots=True)
class Opening:
    subject: frozenset[str]  # of the user's own words
    mentioned: frozenset[str]  # the same, with pastes and quotations
    files: frozenset[str]
    issues: frozenset[str]
    manner: dict[str, float]  # how it is put; empty in a language that there are no lists for


def read_opening(prompt: str) -> Opening:
    """Read both ends of a prompt. The time does not grow with its length."""
    head = prompt[:_HEAD]
    typed = "\n".join(map(_own_words, _QUOTATION.sub(" ", head).split("\n")))
    issues = frozenset(_ISSUE.findall(typed))
    subject = _without_numbers(subject_of(typed)) | issues
    return Opening(
        subject=subject,
        mentioned=subject | _without_numbers(subject_of(f"{head}\n{prompt[_HEAD:][-_TAIL:]}")),
        files=frozenset(filter(_FILE.fullmatch, subject)),
        issues=issues,
        manner=_manner(typed, len(prompt)),
    )


def _own_words(line: str) -> str:
    """Return a line up to where it starts to look like code or output, or nothing if that is almost at once."""
    output = _OUTPUT.search(line)
    if not output:
        return line
    before = line[: output.start()]
    return before if len(before.split()) > _REMARK else ""


def subject_of(text: str) -> frozenset[str]:
    """Return the terms of a text that can tell one task from another. An identifier gives itself and its parts."""
    return frozenset().union(*map(_subject_of_chunk, set(text.split())))


@lru_cache(maxsize=16384)
def _subject_of_chunk(chunk: str) -> tuple[str, ...]:
    found: list[str] = []
    for word in words(chunk):
        parts = _JOINT.split(word)
        found += terms(" ".join(parts))
        is_identifier = len(parts) > word.count("-") + 1  # hyphens alone also join plain words
        if is_identifier and len(word) > 4:
            found.append(word.lower())
    return tuple(term for term in found if term not in _routine())


def _without_numbers(subject: frozenset[str]) -> frozenset[str]:
    return frozenset(term for term in subject if not term.isdecimal())


def _manner(typed: str, length: int) -> dict[str, float]:
    """Return the signs of how a prompt is put, by their names in config/continuation.yaml."""
    said = words(typed.lower())
    if not said or FAR_LETTER.search(typed):
        return {}
    is_order = _has("orders", said[:4])
    is_command = bool(_COMMAND.match(typed))
    if not (is_order or is_command or _is_listed_language(said)):
        return {}
    shown = cues(sentences(typed.strip()[:300])[0])
    return {
        "command": is_command,
        "order": is_order,
        "request": "request" in shown,
        "study": _has("studying", said[:12]),
        "answer": _has("answering", said[:1]),
        "reaction": bool(shown & _REACTING),
        "addition": _has("adding", said[:15]),
        "resuming": _has("resuming", said[:25]),
        "pointer": _has("pointing", said[:4]),
        "question": "?" in typed[:200] and "request" not in shown,
        "you": _has("addressing", said[:25]) and "request" not in shown,
        "norm": "norm" in shown,
        "long": length > 100,
    }


def _is_listed_language(said: list[str]) -> bool:
    """Whether the words are of a language with word lists. In any other, even "go on" would look like a subject."""
    counts = (sum(word.partition("'")[0] in listed for word in said) for listed in _languages())
    return max(counts) >= max(2, _FLUENT * len(said))


def _has(name: str, said: list[str]) -> bool:
    return not _listed(name).isdisjoint(said)


@cache
def _listed(name: str) -> frozenset[str]:
    return frozenset(table("continuation")[name].split())


@cache
def _routine() -> frozenset[str]:
    listed = [*table("continuation")["routine"].values(), table("continuation")["orders"]]
    return everyday() | frozenset(terms(" ".join(listed)))


@cache
def _languages() -> list[frozenset[str]]:
    lists = (table("words")["stop"], table("words")["everyday"], table("continuation")["routine"])
    return [frozenset(" ".join(each[language] for each in lists).split()) for language in lists[0]]
