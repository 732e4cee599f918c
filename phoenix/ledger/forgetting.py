"""Recognises forgotten sentences by digests of their words, and takes them out of quotations."""

import re
from functools import lru_cache
from itertools import compress
from typing import Any
from zlib import crc32

from phoenix.attention import cues, everyday, sentences, term_set, terms
from phoenix.ledger.index import ItemIndex
from phoenix.model import OUTLOOK, Exchange, Forget, Item, Ledger, Quote

Mark = frozenset[int]
_ECHO = 0.75  # a retelling that holds this share of a forgotten sentence's words is its paraphrase
_LEAST_TERMS = 2  # fewer ("No.") would match sentences that have nothing to do with it
_NOT = frozenset({0})  # in the mark of a sentence that negates: its opposite is another sentence
# A mark of one word starts with one of these. A sentence's never does.
_ANYWHERE, _IN_COMMANDS, _OF_A_PATH = 1, 2, 3
_TOKEN = re.compile(r"[^\W_]{4,}")
_LIKE_A_PASSWORD = re.compile(r"(?=.*\d)(?=.*[^\W\d]).{7,}")


@lru_cache(maxsize=1024)
def sentence_marks(text: str) -> tuple[Mark, ...]:
    return tuple(map(_mark, sentences(text)))


def _mark(sentence: str) -> Mark:
    words = frozenset(crc32(term.encode()) for term in terms(sentence))
    return words | _NOT if "negation" in cues(sentence) else words


def marks(text: str) -> list[list[int]]:
    """Return what recognises the sentences of a text later, without keeping them."""
    return [sorted(mark) for mark in sentence_marks(text) if len(mark - _NOT) >= _LEAST_TERMS]


def word_marks(text: str, named_by: str) -> list[list[int]]:
    """Return marks for the single words that go with a forgotten item, since the user named it by them.

    One that looks like a password goes from every quotation, and any other from the commands that a note shows.
    """
    named = set(_TOKEN.findall(named_by.lower()))
    passwords = set(filter(_LIKE_A_PASSWORD.match, _TOKEN.findall(text.lower())))
    telling = {word for word in named if word in text.lower() and term_set(word) - everyday()}
    reach = dict.fromkeys(telling | passwords, _IN_COMMANDS) | dict.fromkeys(passwords & named, _ANYWHERE)
    return [[where, crc32(word.encode())] for word, where in sorted(reach.items())]


def path_mark(path: str) -> Mark:
    """Return what recognises a file in any worktree: its name and its folder's."""
    end = "/".join(re.split(r"[/\\]", path)[-2:])
    return frozenset({_OF_A_PATH, crc32(end.encode())})


def all_marks(text: str) -> set[Mark]:
    return {*sentence_marks(text), *_word_marks(text, _ANYWHERE), *_word_marks(text, _IN_COMMANDS)}


def whole_sentences(stored: list[list[int]]) -> set[Mark]:
    return {frozenset(mark) for mark in stored if mark[0] not in (_ANYWHERE, _IN_COMMANDS, _OF_A_PATH)}


@lru_cache(maxsize=512)
def _word_marks(text: str, reach: int) -> frozenset[Mark]:
    words = _TOKEN.findall(text.lower())
    words = words if reach == _IN_COMMANDS else list(filter(_LIKE_A_PASSWORD.match, words))
    return frozenset(frozenset({reach, crc32(word.encode())}) for word in words)


def shows_forgotten(gone: set[Mark], command: str) -> bool:
    return not gone.isdisjoint(all_marks(command))


def without(gone: set[Mark], text: str, *, paraphrases: bool = False, exact: bool = False) -> str:
    """Return the text without the forgotten sentences.

    Unless `exact`, a sentence also goes if it holds a forgotten one: an item can be a clause of another.
    """
    if not gone:
        return text
    if "\n" in text:
        return _without_in_lines(gone, text, paraphrases)
    keeps = [mark not in gone and (exact or not _holds_any(mark, gone, paraphrases)) for mark in sentence_marks(text)]
    if not gone.isdisjoint(_word_marks(text, _ANYWHERE)):
        keeps = [
            keep and gone.isdisjoint(_word_marks(each, _ANYWHERE))
            for keep, each in zip(keeps, sentences(text), strict=True)
        ]
    return text if all(keeps) else " ".join(compress(sentences(text), keeps))


def _without_in_lines(gone: set[Mark], text: str, paraphrases: bool) -> str:
    lines = [(line, without(gone, line, paraphrases=paraphrases)) for line in text.split("\n")]
    return "\n".join(kept for line, kept in lines if kept or not line).strip()


def _holds_any(mark: Mark, gone: set[Mark], paraphrases: bool) -> bool:
    return any(
        len(words & mark) >= _ECHO * len(words) if paraphrases else each <= mark and each & _NOT == mark & _NOT
        for each in gone
        if len(words := each - _NOT) > _LEAST_TERMS
    )


def remove(ledger: Ledger, index: ItemIndex, forget: Forget) -> None:
    """Take the forgotten items and sentences out of a ledger."""

    def scrubbed(item: Item) -> Any:
        if item.id in forget.rewritten:
            return item.model_copy(update={"later": _scrubbed(item.later, forget.marks)})
        return _scrubbed(item, forget.marks)

    items = [item for item in ledger.items if item.id not in forget.ids]
    if forget.marks:
        items = list(filter(None, map(scrubbed, items)))
        ledger.exchanges = _scrubbed(ledger.exchanges, forget.marks)
        ledger.jobs = _scrubbed(ledger.jobs, forget.marks)
        ledger.files = {path: file for path, file in ledger.files.items() if path_mark(path) not in forget.marks}
    if ledger.last_test and shows_forgotten(forget.marks, ledger.last_test.command):
        ledger.last_test = None
    index.replace_items(items)


def _scrubbed(value: Any, gone: set[Mark]) -> Any:
    """Return a copy in which no quotation, at any depth, holds a forgotten sentence. An emptied quotation is None."""
    if isinstance(value, list):
        return [part for each in value if (part := _scrubbed(each, gone)) is not None]
    if isinstance(value, dict):
        return {key: part for key, each in value.items() if (part := _scrubbed(each, gone)) is not None}
    return _scrubbed_record(value, gone) if isinstance(value, Quote | Exchange) else value


def _scrubbed_record(record: Quote | Exchange, gone: set[Mark]) -> Quote | Exchange | None:
    parts = {name: _scrubbed(part, gone) for name, part in record if isinstance(part, Quote | list | dict)}
    if isinstance(record, Quote):
        speaker, kind = record.source.speaker, getattr(record, "kind", None)
        may_be_new_rule = (speaker, kind) == ("user", "rule")
        is_retelling = speaker in ("summary", "scribe") or (speaker, kind) == ("assistant", None)
        parts["text"] = without(gone, record.text, paraphrases=is_retelling, exact=may_be_new_rule)
    if isinstance(record, Item) and record.kind in OUTLOOK and names_any(f"{record.says} {record.text}", gone):
        return None
    if isinstance(record, Item) and record.says:
        is_whole = parts["text"] == record.text and without(gone, record.says, paraphrases=True) == record.says
        parts["text"] = record.text if is_whole else ""  # a part of a reading would mean something else
    return None if parts.get("text") == "" else record.model_copy(update=parts)


def names_any(text: str, gone: set[Mark]) -> bool:
    """Whether a model's account of the work has two telling words of one forgotten sentence."""
    telling = {crc32(term.encode()) for term in term_set(text) - everyday()}
    return any(len(telling & mark) >= _LEAST_TERMS for mark in gone)
