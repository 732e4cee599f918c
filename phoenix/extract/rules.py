"""The user's rules and permissions: what counts as one, and what ends one."""

import re
from functools import lru_cache

from phoenix.attention.cues import cues
from phoenix.attention.words import subject, term_set
from phoenix.extract.book import Book, Near
from phoenix.extract.passages import Passage
from phoenix.model.item import Item

_NOT_LASTING = frozenset({"passing", "hedge", "lift", "permission", "order", "failure", "momentary", "revival"})
_ENDING = frozenset({"lift", "permission", "directive", "order", "pivot", "tolerated"})
_DESCRIBES = re.compile(
    r"\b(?:and|but|we) (?:never|always) (?:\w{2,20}(?:[^s]s|[^e]ed)|had|got|saw|did|ran|made)\b", re.IGNORECASE
)  # "and never returns"
_AGAINST = re.compile(r"\b(?:not|never|instead of|rather than|over|avoid|stop using|no more|no)\b|n't\b", re.IGNORECASE)
_PRONOUN = re.compile(r"\b(?:it|them|that|this|those|there)(?: be| alone| again)?\W*$")
_CLAUSE = re.compile(r"[,;]|\bbut\b")
_BUT = re.compile(r"[,;] (?:but |just |and )?|\b(?:but|and) ")


def is_plain(said: Passage) -> bool:
    """Whether it is a rule on its face: a prohibition, a standing order, or one means in place of another."""
    shown = said.cues
    if said.shape == "bullet" and "rulebook" in cues(said.lead):
        return not is_permission(said.text)
    if "lift" in shown or "cancel" in shown or _DESCRIBES.search(said.text) or (said.asks and "request" not in shown):
        return False
    if "ban" in shown:
        return True
    ordered = "standing" in shown or ("directive" in shown and bool(shown & {"contrast", "untouched"}))
    return ordered and "hedge" not in shown and not said.asks


def is_heading(said: Passage) -> bool:
    """Whether it only announces a list of rules."""
    return said.shape == "intro" and "rulebook" in said.cues and len(said.text) < 60


def names_nothing(text: str) -> bool:
    """Whether a rule, like "Leave it alone", leaves its subject to the sentence before."""
    size = len(term_set(text))
    return not size or (size < 3 and bool(_PRONOUN.search(text)))


def is_implied(said: Passage) -> bool:
    """Whether it says how things ought to be, and not just for the moment or for the task in hand."""
    shown = said.cues
    if shown & _NOT_LASTING or ("deed" in shown and "negation" not in shown) or len(term_set(said.text)) < 2:
        return False
    if ("request" in shown or said.asks) and not shown & {"general", "negation", "surprise"}:
        return False
    return bool(shown & {"norm", "wish", "remember"}) or (
        "directive" in shown and not said.asks and "request" not in shown
    )


def is_permission(text: str, about: str = "") -> bool:
    """Whether the words give leave for something, outright or by ordering or accepting a deed that needs it."""
    shown = cues(text)
    if "ban" in shown:
        return False
    if "permission" in shown and ("deed" in shown or not ("go_ahead" in shown or text.endswith("?"))):
        return True
    return ("order" in shown and "norm" not in shown) or ("assent" in shown and "deed" in cues(about))


def clauses(said: Passage) -> list[Passage]:
    """Parts a permission from the prohibition or the task in its sentence, since only those pass to another session."""
    for joint in _BUT.finditer(said.text) if said.cues & {"permission", "order"} else ():
        halves = said.text[: joint.start()].strip(), said.text[joint.end() :]
        rest = [half for half in halves if not is_permission(half)]
        if len(rest) == 1 and all(halves) and _stands_alone(rest[0], first=rest[0] == halves[0]):
            return [Passage(half, cues(half), said.start, said.start, "clause") for half in halves]
    return [said]


def _stands_alone(clause: str, *, first: bool) -> bool:
    """After a permission, anything but a prohibition may be more of it."""
    shown = cues(clause)
    return "ban" in shown or (first and "request" in shown and "permission" not in shown and len(term_set(clause)) > 1)


def retire(book: Book, new: Item, near: Near, *, lifting: bool) -> None:
    """Close the rules and decisions that the user's new words lift or reverse. `lifting`: their prompt lifts one."""
    shown = cues(new.text)
    if not (shown & _ENDING or "sure" in new.signals or new.kind == "decision"):
        return
    earlier = [
        item for item, _ in near if item.kind in ("rule", "decision") and not (item.closed or book.is_current(item))
    ]
    favoured, refused = _sides(new.text)
    allows = bool(shown & {"permission", "tolerated"}) and "ban" not in shown and not new.text.endswith("?")
    for old in earlier:
        was_for, was_against = _sides(old.text)
        for_good = allows and (lifting or "nowadays" in shown)
        waited_for = (allows or ("order" in shown and "ban" not in shown)) and "passing" in cues(old.text)
        if old.kind == "decision" and shown >= {"choice", "rethink"}:
            ended = "choice" in cues(old.text) and _covers(favoured | refused, was_for)
        elif "lift" in shown or ((for_good or waited_for) and "passing" not in shown):
            named = was_against or was_for
            ended = old.kind == "rule" and _covers(term_set(new.text), named) and not _covers(refused, was_against)
        elif "sure" in new.signals or new.kind == "decision" or "directive" in shown:
            reversal = _covers(favoured, was_against) and "directive" in shown
            ended = reversal or (_covers(refused, was_for) and not _covers(favoured, was_for))
        else:  # "Switch to spaces, the linter hates tabs" names both sides of the rule that it turns round.
            ended = "pivot" in shown and _covers(favoured, was_against) and bool(was_for & subject(new.text) - favoured)
        if ended:
            book.close([old])


@lru_cache(maxsize=512)
def _sides(text: str) -> tuple[frozenset[str], frozenset[str]]:
    """The subjects that a rule is for, and those that it is against. Its reason is neither."""
    favoured, refused = set[str](), set[str]()
    for clause in _CLAUSE.split(text):
        if (
            (favoured or refused)
            and not cues(clause) & {"ban", "directive", "standing"}
            and not _AGAINST.match(clause.strip())
        ):
            continue
        before, *after = _AGAINST.split(clause.partition(" because ")[0], maxsplit=1)
        favoured |= (
            subject(before.removesuffix("don").removesuffix("Don")) if len(before.split()) > 1 or not after else set()
        )
        refused |= subject("".join(after))
    return frozenset(favoured), frozenset(refused)


def _covers(terms: frozenset[str], named: frozenset[str]) -> bool:
    return bool(named) and len(terms & named) * 2 >= len(named) + (len(named) > 2)
