"""Checks a session's decisions and definitions against the concept map. Only the user's words change the map."""

import re
from collections import Counter
from collections.abc import Iterator
from functools import cache

from phoenix.attention import sentences, terms
from phoenix.handoff.buffer import Buffer
from phoenix.handoff.concepts import ConceptMap, mentions, spelt
from phoenix.handoff.records import Check, Concept, Verdict
from phoenix.handoff.sharing import Scrub
from phoenix.model import Item, Ledger
from phoenix.text import count, is_question, one_line
from phoenix.yamlio import table

_Judgement = tuple[str, Verdict, str]  # the term, the verdict, and what the log says after the quotation

_SAME = 0.8  # a definition says nothing new if the old one has this share of its terms
_QUOTED = 160
_QUOTE = re.compile(rf'"(.{{1,{_QUOTED}}})"(?: |$)')


@cache
def _patterns(name: str) -> list[re.Pattern[str]]:
    parts = table("handoff")["concepts"]
    return [re.compile(pattern.format(**parts["parts"]), re.IGNORECASE) for pattern in parts[name]]


def _says(name: str, text: str) -> bool:
    return any(pattern.search(text) for pattern in _patterns(name))


def definition(sentence: str) -> tuple[str, str] | None:
    """The term that a sentence defines, and its meaning."""
    for pattern in _patterns("defines") if not is_question(sentence) else ():
        if found := pattern.search(sentence):
            term, base = found["term"].strip(), found["base"].strip(" .。")
            bare = term.strip("\"'“”‘’`*「」")
            if terms(base) and not _says("no_meaning", base) and (bare != term or not _says("no_term", term)):
                return bare, base
    return None


def validate(buffer: Buffer, view: Ledger, session: str, scrub: Scrub) -> list[Check]:
    """Change the map as the user's words say, log what was checked, and return this session's part of the log.

    Words that the log already answers are not applied again: the user may have corrected the map since.
    """
    passed: Counter[str] = Counter()
    for item in filter(_is_checked, view.items):
        for sentence in sentences(scrub(item.text)):
            quote = f'"{one_line(sentence, _QUOTED)}"'
            if any(check.detail.startswith(quote) for check in buffer.checks):
                continue
            for term, status, detail in _judged(buffer.concepts, item, sentence):
                if status == "PASS":
                    passed[term] += not item.source.session
                else:
                    buffer.log(Check(term, status, quote + detail, session))
    _log_passes(buffer, passed, session)
    return [check for check in buffer.checks if check.session == session]


def _log_passes(buffer: Buffer, passed: Counter[str], session: str) -> None:
    # A PASS would hide an open question, or repeat what this session's log has.
    logged = {check.check for check in [*buffer.questions(), *(c for c in buffer.checks if c.session == session)]}
    for term, uses in passed.items():
        if uses and term not in logged:
            buffer.log(Check(term, "PASS", f"In {count(uses, 'decision')} or definition, without conflict.", session))


def erase_forgotten(buffer: Buffer, without_forgotten: Scrub) -> None:
    """Take out of the log what it quoted of words that the user has since forgotten."""
    for entry in buffer.data["validation_log"]:
        quote = _QUOTE.match(str(entry.get("detail"))) if isinstance(entry, dict) else None
        if quote and not without_forgotten(quote[1]):
            entry["detail"] = "The words have been forgotten."


def _is_checked(item: Item) -> bool:
    if item.closed or item.pinned == "global" or {"pasted", "permission"} & item.signals.keys():
        return False
    return item.source.speaker == "user" or item.kind == "decision"


def _judged(concepts: ConceptMap, item: Item, sentence: str) -> Iterator[_Judgement]:
    by_user = item.source.speaker == "user"
    used = concepts.used_in(f"{item.about.text} {sentence}" if item.about else sentence)
    confirmed = [
        (each.term, link) for each in used for link in each.suggest if by_user and _confirms(item, sentence, link)
    ]
    if confirmed:
        for term, link in confirmed:
            concepts.promote(term, link)
            yield term, "PROMOTED", f" confirms: {link}"
    elif defined := definition(sentence):
        yield from _apply_definition(concepts, *defined, by_user=by_user)
    else:
        yield from _judged_uses(used, item, sentence)


def _apply_definition(concepts: ConceptMap, term: str, base: str, *, by_user: bool) -> Iterator[_Judgement]:
    known = concepts.get(term) or concepts.get(term.removesuffix("s"))
    if known and _agree(known.base, base):
        yield known.term, "PASS", ""
    elif known and known.base_system:
        yield known.term, "NEEDS_USER_INPUT", " would change a founding term, which was left as it is."
    elif by_user:
        concepts.define(known.term if known else term, base)
        yield (known.term, "CHANGED", f" replaces: {known.base or 'nothing'}") if known else (term, "NEW", "")


def _judged_uses(used: list[Concept], item: Item, sentence: str) -> Iterator[_Judgement]:
    for concept in used:
        if (questioned := _questions(concept, sentence)) and concept.base_system:
            yield concept.term, "NEEDS_USER_INPUT", " questions a founding term, which was left as it is."
        elif not questioned and item.kind == "decision":
            yield concept.term, "PASS", ""


def _agree(old: str, new: str) -> bool:
    said = set(terms(new))
    return len(said & set(terms(old))) >= _SAME * len(said) and _says("negates", old) == _says("negates", new)


def _confirms(item: Item, sentence: str, link: str) -> bool:
    """Whether the user says that a term and its link are one, or agrees when asked whether they are."""
    wanted, asked = set(terms(link.partition("(")[0] or link)), item.about.text if item.about else ""

    def equates(text: str) -> bool:
        return len(wanted & set(terms(text))) * 2 > len(wanted) and _says("equates", text)

    if is_question(sentence) or _says("negates", sentence) or _says("hedges", sentence):
        return False
    return equates(sentence) or (equates(asked) and not _says("negates", asked) and _says("agrees", sentence))


def _questions(concept: Concept, sentence: str) -> bool:
    text = re.sub("[\"“”`*]|(?<!\\w)'|'(?!\\w)", "", spelt(sentence.replace("’", "'")))
    return any(
        _says("questions", f"{text[:start]}TERM{text[end:]}") for start, end in mentions(spelt(concept.term), text)
    )
