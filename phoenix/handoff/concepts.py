"""The concept map: the project's own vocabulary, in named groups. People and other tools write it too."""

import re
from collections.abc import Iterator
from functools import cached_property
from itertools import islice
from typing import Any

from phoenix.errors import UserError
from phoenix.handoff.records import Concept
from phoenix.model import TEXT_LIMIT
from phoenix.redact import redact
from phoenix.text import one_line

GROUP = "terms"  # for a term that is given none
MOST_TERMS = 2_000

_FIELDS = ("base", "equiv", "collision", "suggest")


def shown(value: object) -> str:
    """Any value of a foreign file as one safe line. What is nested more than once is left out."""
    if isinstance(value, dict):
        value = [f"{name}: {each}" for name, each in value.items() if each and not isinstance(each, dict | list)]
    if isinstance(value, list):
        value = ", ".join(str(each) for each in value[:50] if each and not isinstance(each, dict | list))
    return "" if value is None else one_line(redact(str(value)[:4000]), TEXT_LIMIT)


def spelt(text: str) -> str:
    """`Gravity_Well`, `gravity-well` and `gravity well` are one term."""
    return text.casefold().replace("_", " ").replace("-", " ")


def mentions(term: str, text: str) -> Iterator[tuple[int, int]]:
    """Where a `spelt` text has a `spelt` term or its plural, and not just a longer word."""
    start = text.find(term) if term.strip() else -1
    while start >= 0:
        end = start + len(term)
        end += 2 if text.startswith("es", end) and term[-1] in "sxh" else text.startswith("s", end)
        if not (_joins(text[start - 1 : start], term[0]) or _joins(term[-1], text[end : end + 1])):
            yield start, end
        start = text.find(term, end)


def _joins(left: str, right: str) -> bool:
    """Whether two characters are of one word. Scripts from Thai upwards put no space between words or endings."""
    return left.isalnum() and right.isalnum() and max(left, right) < "\u0e00"


def _listed(value: object) -> list[Any]:
    if isinstance(value, dict):
        return [{name: each} for name, each in value.items()]
    return list(value) if isinstance(value, list) else [value] if value else []


def _is_term(value: dict[str, Any]) -> bool:
    """Whether an object at the top of the map is a term outside any group. A group may have a term called `base`."""
    return isinstance(value.get("base"), str) and (len(value) == 1 or any(name in value for name in _FIELDS[1:]))


class ConceptMap:
    """A view of `data`, which its methods change in place. They touch nothing but the term that they are given."""

    def __init__(self, data: dict[str, Any]) -> None:
        self.data = data

    def _places(self) -> Iterator[tuple[str, str, dict[str, Any]]]:
        """Each term's group, its name, and the object that holds it."""
        for group, terms in self.data.items():
            if group.startswith("_") or not isinstance(terms, dict):
                continue
            if _is_term(terms):
                yield "", group, self.data
            else:
                yield from ((group, term, terms) for term in terms if not term.startswith("_"))

    @cached_property
    def _index(self) -> dict[str, tuple[Concept, dict[str, Any], str]]:
        founding = {spelt(name) for name in self._base_system()}
        index: dict[str, tuple[Concept, dict[str, Any], str]] = {}
        for group, term, holder in islice(self._places(), MOST_TERMS):
            entry = holder[term] if isinstance(holder[term], dict) else {"base": holder[term]}
            links = {name: list(filter(None, map(shown, _listed(entry.get(name))[:20]))) for name in _FIELDS[1:]}
            is_founding = bool({spelt(term), spelt(group)} & founding)
            concept = Concept(shown(term), shown(group), shown(entry.get("base")), **links, base_system=is_founding)
            index.setdefault(spelt(concept.term), (concept, holder, term))
        return index

    def _base_system(self) -> list[str]:
        """The names of terms, or of whole groups. A list, or one string such as `ledger + note`."""
        meta = self.data.get("_meta")
        named = meta.get("base_system") if isinstance(meta, dict) else None
        names = re.split("[+,;/]", named) if isinstance(named, str) else named if isinstance(named, list | dict) else []
        return [name.strip() for name in names if isinstance(name, str) and name.strip()]

    def all(self) -> list[Concept]:
        return [concept for concept, _, _ in self._index.values()]

    def get(self, term: str) -> Concept | None:
        found = self._index.get(spelt(term))
        return found[0] if found else None

    def used_in(self, text: str) -> list[Concept]:
        """The terms that a text uses, in the map's order."""
        text = spelt(text)
        return [concept for name, (concept, _, _) in self._index.items() if any(mentions(name, text))]

    def _entry(self, term: str, group: str = "") -> dict[str, Any]:
        """The entry to change, which is made if it is new and moved if another `group` is named."""
        known = self.get(term)
        _, holder, name = self._index[spelt(known.term)] if known else (None, None, term)
        if group or holder is None:
            target = self._group_for(name, group or GROUP)
            if target is not holder:
                target[name] = (
                    holder.pop(name) if holder else {"base": "", "equiv": [], "collision": [], "suggest": None}
                )
            holder = target
        if not isinstance(holder[name], dict):
            holder[name] = {"base": holder[name]}
        del self._index
        entry: dict[str, Any] = holder[name]
        return entry

    def _group_for(self, term: str, group: str) -> dict[str, Any]:
        if group.startswith("_") or term.startswith("_"):
            raise UserError("A name that starts with `_` is kept for notes in the map. Choose another.")
        if not isinstance(terms := self.data.setdefault(group, {}), dict) or _is_term(terms):
            raise UserError(f"`{group}` is in the concept map and is no group. Choose another name.")
        return terms

    def define(self, term: str, base: str = "", group: str = "", **links: list[str]) -> None:
        """Set the definition, if one is given, and add to `equiv`, `collision` or `suggest`."""
        entry = self._entry(term, group)
        if base:
            entry["base"] = base
        for name, new in links.items():
            if new:
                had = _listed(entry.get(name))
                entry[name] = had + [link for link in dict.fromkeys(new) if link not in had]

    def promote(self, term: str, link: str) -> None:
        """Make one of the term's suggestions an equivalent."""
        entry = self._entry(term)
        suggested = _listed(entry.get("suggest"))
        entry["equiv"] = _listed(entry.get("equiv")) + [each for each in suggested if shown(each) == link]
        entry["suggest"] = [each for each in suggested if shown(each) != link] or None

    def found_on(self, term: str) -> None:
        """Add a term to the base system."""
        if not isinstance(meta := self.data.setdefault("_meta", {}), dict):
            raise UserError("`_meta` in the concept map should be an object. Mend it.")
        named = meta.get("base_system")
        if isinstance(named, dict):
            named[term] = True
        else:
            meta["base_system"] = f"{named} + {term}" if named and isinstance(named, str) else [*_listed(named), term]
        self.__dict__.pop("_index", None)
