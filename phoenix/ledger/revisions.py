"""Later words of the user that bear on a rule or a decision.

Code cannot tell whether "we moved to bun" ends "Use pnpm". So only a plain lifting ends a rule, and any other words
that may have changed it are kept beside it, for the reader to judge. A needless quotation there costs a few words,
and a missing one leaves a wrong rule standing, so the test is generous.
"""

import re
from collections.abc import Iterable
from functools import cache, lru_cache

from phoenix.attention import cues, everyday, term_set, terms
from phoenix.model import Item, Quote
from phoenix.text import is_question
from phoenix.yamlio import table

MOST_LATER = 2
_PLAIN = 8  # terms

_ALLOWING = frozenset({"lift", "permission", "tolerated"})
_LOOSENING = _ALLOWING | {"change"}
_CHANGING = _LOOSENING | {"standing", "directive", "revival"}
# Words that take something back without saying what.
_TAKING_BACK = term_set("forget ignore scratch nvm mind said earlier rule ban restriction longer applies lifted fine")
_REASON = re.compile(r" (?:because|since) |[,;:] (?!and |or |not |never )")
_REPLACING = re.compile(r"\binstead of\b|\brather than\b|\b(?:is|are) (?:fine|ok|okay|allowed)\b", re.IGNORECASE)
_AGAINST = re.compile(r"\b(?:not|never|instead of|rather than|avoid|no)\b|n't\b", re.IGNORECASE)


def later_words(item: Item, candidates: Iterable[Item]) -> list[Quote]:
    """The item's `later`, with those of the candidates added that touch it. Words that announce a change stay first."""
    found = list(item.later)
    for new in candidates:
        if touches(new, item):
            found += [*filter(None, [_accepted_question(new)]), Quote(text=new.text, source=new.source)]
    kept = sorted(range(len(found)), key=lambda n: bool(cues(found[n].text) & _CHANGING))[-MOST_LATER:]
    return [found[n] for n in sorted(kept)]


def touches(new: Item, old: Item) -> bool:
    """Whether the user's new words name what the old ones are about, or a rival to it, without just repeating them."""
    accepted = _accepted_question(new)
    if not new.is_typed or (accepted and "permission" in new.signals):
        return False
    said = term_set(new.text) | term_set(accepted.text) if accepted else term_set(new.text)
    shares_a_term = not said.isdisjoint(term_set(old.text))
    is_about_it = shares_a_term and _names_subject(said, new, old)
    return (is_about_it or _takes_back(said, new, old) or _names_rival(said, new, old)) and not _bans_the_same(new, old)


def changes_for_good(new: Item, old: Item) -> bool:
    """Whether words from other work announce a change to a rule. They will stand beside it in every session."""
    said = term_set(new.text)
    is_about_it = not said.isdisjoint(_named(old.text)) or any(each & _named(old.text) for each in _rivals_among(said))
    return (
        is_about_it and "permission" not in new.signals and announces_change(new.text, old.text) and touches(new, old)
    )


def announces_change(text: str, rule: str = "") -> bool:
    """Whether words say that something is different from now on, or forbid what a rule asks for."""
    shown = cues(text)
    reverses = bool(rule) and "ban" in shown and "ban" not in cues(rule)
    is_change = shown & {"lift", "change", "tolerated"} or _REPLACING.search(text) or reverses
    return bool(is_change) and "passing" not in shown and not is_question(text)


def plainly_changes(later: Quote, item: Item) -> bool:
    """Whether words do little else than announce a change. They stay beside an item even if a model overlooked them."""
    return len(term_set(later.text)) <= _PLAIN and announces_change(later.text, item.text)


def _names_subject(said: frozenset[str], new: Item, old: Item) -> bool:
    named, shown = _named(_main_clause(old.text)), cues(new.text)
    if (shared := said & named) and (len(shared) * 2 > len(named) or not all(map(str.isalpha, shared))):
        return True
    return bool(shown & _CHANGING and said & (term_set(old.text) - {"use"} if shown & _LOOSENING else _named(old.text)))


def _takes_back(said: frozenset[str], new: Item, old: Item) -> bool:
    ways = {"lift", "cancel", "change"} if new.turn - old.turn == 1 else {"lift"}
    return said <= _TAKING_BACK and not ways.isdisjoint(cues(new.text))


def _names_rival(said: frozenset[str], new: Item, old: Item) -> bool:
    named = _named(old.text)
    if families := [family for family in _rivals_among(said) if family & said - named]:
        return any(family & named for family in families)
    # A change of tools may replace any tool that a rule is for, since code knows only a few rivals.
    return "change" in cues(new.text) and "use" in term_set(_AGAINST.split(old.text, maxsplit=1)[0])


def lifts(new: Item, old: Item) -> bool:
    """Whether the user's new words plainly end a rule: "You can touch the schema now"."""
    shown = cues(new.text)
    if shown.isdisjoint(_ALLOWING):
        return False
    if not new.is_typed or shown & {"ban", "passing", "condition", "narrowing"} or is_question(new.text):
        return False
    clause, said = _main_clause(old.text), term_set(new.text)
    if said - term_set(old.text) - _TAKING_BACK or not _named(clause) <= said:  # it may allow something else
        return False
    if "lift" in shown and "permission" not in shown:
        return True
    return "nowadays" in shown and "negation" not in shown and set(terms(clause)[1:]) <= said


@lru_cache(maxsize=256)
def _main_clause(text: str) -> str:
    return _REASON.split(text, maxsplit=1)[0]


def _accepted_question(item: Item) -> Quote | None:
    return item.about if "assent" in cues(item.text) and "answer" in item.signals else None


def _bans_the_same(new: Item, old: Item) -> bool:
    if "ban" not in cues(new.text) or "ban" not in cues(old.text):
        return False
    (new_for, new_against), (old_for, old_against) = _sides(new.text), _sides(old.text)
    figures = [{term for term in term_set(item.text) if term.isdecimal()} for item in (new, old)]
    is_new_limit = new_against & old_against and figures[0] != figures[1]
    return not (new_against & old_for or new_for & old_against or is_new_limit)


@lru_cache(maxsize=256)
def _sides(text: str) -> tuple[frozenset[str], frozenset[str]]:
    """The terms that a rule is for, and those that it is against: from its first negation to the end of that clause."""
    before, *after = _AGAINST.split(text, maxsplit=1)
    against, *rest = _REASON.split("".join(after), maxsplit=1)
    return term_set(" ".join([before, *rest])) - everyday(), term_set(against) - everyday()


@lru_cache(maxsize=256)
def _named(text: str) -> frozenset[str]:
    """The terms that say what a rule is about. "Push" is an everyday word, but not in a rule against pushing."""
    found = term_set(text)
    return frozenset(term for term in found if term not in everyday() or term in _deeds()) or found - {"use"}


@cache
def _deeds() -> frozenset[str]:
    return term_set(table("cues/en")["deed"].partition("(")[0])


@cache
def _rivals() -> list[frozenset[str]]:
    return [term_set(family) for family in table("words")["rivals"]]


@lru_cache(maxsize=8)
def _rivals_among(terms: frozenset[str]) -> list[frozenset[str]]:
    return [family for family in _rivals() if family & terms]
