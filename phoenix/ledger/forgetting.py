"""Recognises forgotten sentences by digests of their words, and takes them out of quotations."""

from functools import lru_cache
from itertools import compress
from typing import Any
from zlib import crc32

from phoenix.attention import cues, sentences, terms
from phoenix.ledger.index import ItemIndex
from phoenix.model import Exchange, Forget, Item, Ledger, Quote

Mark = frozenset[int]
_ECHO = 0.75  # a retelling that holds this share of a forgotten sentence's words is its paraphrase
_LEAST_TERMS = 2  # fewer ("No.") would match sentences that have nothing to do with it
_NOT = frozenset({0})  # in the mark of a sentence that negates: its opposite is another sentence


@lru_cache(maxsize=1024)
def sentence_marks(text: str) -> tuple[Mark, ...]:
    return tuple(map(_mark, sentences(text)))


def _mark(sentence: str) -> Mark:
    words = frozenset(crc32(term.encode()) for term in terms(sentence))
    return words | _NOT if "negation" in cues(sentence) else words


def marks(text: str) -> list[list[int]]:
    """Return what recognises the sentences of a text later, without keeping them."""
    return [sorted(mark) for mark in sentence_marks(text) if len(mark - _NOT) >= _LEAST_TERMS]


def without(gone: set[Mark], text: str, *, paraphrases: bool = False, exact: bool = False) -> str:
    """Return the text without the forgotten sentences.

    Unless `exact`, a sentence also goes if it holds a forgotten one: an item can be a clause of another.
    """
    if not gone:
        return text
    if "\n" in text:
        return _without_in_lines(gone, text, paraphrases)
    keeps = [mark not in gone and (exact or not _holds_any(mark, gone, paraphrases)) for mark in sentence_marks(text)]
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
        is_retelling = speaker == "summary" or (speaker, kind) == ("assistant", None)
        parts["text"] = without(gone, record.text, paraphrases=is_retelling, exact=may_be_new_rule)
    return None if parts.get("text") == "" else record.model_copy(update=parts)
