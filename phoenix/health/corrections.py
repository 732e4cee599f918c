"""Notices that the user has to say the same thing again."""

import re
from functools import cache, lru_cache

from phoenix.attention import cues, sentences, subject, term_set, terms
from phoenix.extract import pasted
from phoenix.health.records import Signs, Streak
from phoenix.model import Prompt
from phoenix.text import digest, is_question, one_line
from phoenix.yamlio import table

MOST = 24

_LONGEST_PROMPT, _LONGEST = 1500, 240  # characters; more is a brief, and no correction
_OBJECTION = 3  # sentences for which an opening "No" holds
_NOT_MEANT = frozenset({"lift", "cancel", "hedge", "condition"})
_ORDERS = frozenset({"directive", "request", "norm", "contrast", "wish"})


@cache
def _pattern(name: str) -> re.Pattern[str]:
    return re.compile(table("signs")["correction"][name])


def hear(signs: Signs, prompt: Prompt, line: int) -> None:
    for sentence, admitted in corrections(prompt):
        known = next((each for each in reversed(signs.corrections) if same(each.subject, sentence, admitted)), None)
        if not known:
            signs.corrections.append(
                Streak(subject=sentence, first=line, line=line, times=2 if admitted else 1, mark=digest(sentence))
            )
        elif known.line < signs.answered:  # or it was only sent twice
            known.subject, known.line, known.times = sentence, line, known.times + 1
    if len(signs.corrections) > MOST:
        signs.corrections = sorted(signs.corrections, key=lambda each: each.line)[-MOST:]


def corrections(prompt: Prompt) -> list[tuple[str, bool]]:
    """The sentences that correct, each with whether the user says that they have said it before."""
    if len(prompt.text) > _LONGEST_PROMPT:
        return []
    said, found, admitted = sentences(pasted.typed_text(prompt)), [], False
    objects = bool(said) and not cues(said[0][:_LONGEST]).isdisjoint(table("signs")["correction"]["openings"])
    for number, sentence in enumerate(said):
        admitted = admitted or bool(_pattern("again").search(sentence))
        if _corrects(sentence, objects and number < _OBJECTION, admitted):
            found += [(one_line(sentence), admitted)] if _about(sentence) else []
            admitted = False
    return found


def _corrects(sentence: str, objects: bool, admitted: bool) -> bool:
    if len(sentence) > _LONGEST or (is_question(sentence) and not admitted) or (shown := cues(sentence)) & _NOT_MEANT:
        return False
    plain = not shown.isdisjoint(table("signs")["correction"]["cues"]) or {"directive", "contrast"} <= shown
    return plain or ((objects or admitted) and bool(shown & _ORDERS or _pattern("against").search(sentence)))


def same(first: str, second: str, admitted: bool = False) -> bool:
    """Whether two sentences ask for one thing. "A, not B" and "B, not A" do not."""
    ours, theirs = _about(first), _about(second)
    shared, fewer = len(ours & theirs), min(len(ours), len(theirs))
    if not shared or shared < table("signs")["correction"]["overlap"] * fewer * (0.5 if admitted else 1):
        return False
    if shared == 1 and not admitted and ours != theirs:
        return False
    against = _against(first), _against(second)
    if all(against):
        return bool(against[0] & against[1])
    return not (against[0] | against[1]) >= ours & theirs


@lru_cache(maxsize=512)
def _about(sentence: str) -> frozenset[str]:
    return subject(_pattern("against").sub(" ", _pattern("again").sub(" ", sentence.replace("n't", " not"))))


@lru_cache(maxsize=512)
def _against(sentence: str) -> frozenset[str]:
    found = _pattern("against").search(sentence)
    clause = re.split(r"[,;:]| - ", sentence[found.end() :], maxsplit=1)[0] if found else ""
    return frozenset(terms(clause)) & _about(sentence) or term_set(clause)


def repeated(signs: Signs) -> list[Streak]:
    return [each for each in signs.corrections if each.times > 1]
