"""The part of a ledger that teammates may read."""

import os
import re
from collections.abc import Callable, Iterable
from itertools import filterfalse
from pathlib import Path, PureWindowsPath
from typing import Any

from phoenix.attention import cues
from phoenix.extract.labels import takes_up
from phoenix.extract.signals import INSTRUCTING
from phoenix.ledger import revisions
from phoenix.ledger.inheritance import closing_exchange, without_permissions
from phoenix.model import Item, Ledger, Quote

CARRIED_SESSIONS = 3  # a rule or a dead end of somebody else's passes through so many handoffs

_WITHHELD = "[words that were not shared]"

Scrub = Callable[[str], str]

_START, _END = r"(?<![\w.~-])", r"(?![\w-]|\.\w)"
_ANY_HOME = r"(?:/(?:home|Users)/|[A-Za-z]:\\Users\\)[\w.-]{1,40}(?=[/\\])"


def scrubber(root: Path, home: Path, aliases: Iterable[str] = ()) -> Scrub:
    """What makes the paths in a text relative to the project, and a home folder `~`.

    `aliases` are folders by which the session may have known the project: through a link, or before it was moved.
    """
    names = {str(root)}
    for alias in map(Path, filter(os.path.isabs, aliases)):
        linked = {str(each) for each in (alias, *alias.parents) if os.path.realpath(each) == str(root)}
        names |= linked if linked or alias.exists() else {str(alias)}
    roots = "|".join(map(re.escape, sorted(names - {os.sep}, key=len, reverse=True))) or "(?!)"
    project = re.compile(rf"{_START}(?:{roots})(?:([/\\](?=[\w.]))|{_END})")
    homes = re.compile(rf"{_START}(?:{re.escape(str(home)) if home.name else '(?!)'}{_END}|{_ANY_HOME})")
    return lambda text: homes.sub("~", project.sub(lambda found: "" if found[1] else ".", text))


def shared(view: Ledger, scrub: Scrub) -> Ledger:
    """A copy without the user's other words, permissions, global pins, or anything of this machine's folders."""
    view = without_permissions(view)
    wanted = [*filter(None, [view.goal]), *(item for item in view.unanswered if "pasted" not in item.signals)]
    items = [item for item in view.live() if item in wanted or (is_shared(item) and item.kind != "goal")]
    items = [item.model_copy(update={"later": list(map(_shared_words, item.later))}) for item in items]
    part = view.model_copy(
        update={"items": items, "exchanges": [closing_exchange(view)], "earlier_cycles": view.cycle - 1}
    )
    ledger = Ledger.model_validate(
        _mapped(
            part.model_dump(include={"turn", "items", "exchanges", "files", "last_test", "branch", "earlier_cycles"}),
            scrub,
        )
    )
    ledger.files = {file.path: file for file in ledger.files.values() if _is_relative(file.path)}
    return ledger


def is_shared(item: Item) -> bool:
    """Whether teammates may read an item. Of the user's unlabelled words, only those on how the work should go."""
    if item.pinned == "global" or item.signals.keys() & {"permission", "pasted"}:
        return False
    leans_on_other_words = item.about and not item.answered and "bullet" not in item.signals
    return item.kind != "words" or (bool(item.signals.keys() & INSTRUCTING) and not leans_on_other_words)


def _shared_words(later: Quote) -> Quote:
    """Later words that only mention a rule's subject may be private. That there were some must still be told."""
    is_private = later.source.speaker == "user" and not cues(later.text) & (INSTRUCTING | {"assent"})
    return Quote(text=_WITHHELD, source=later.source) if is_private else later


def _is_relative(path: str) -> bool:
    return not (path.startswith(("/", "~", "..")) or PureWindowsPath(path).drive)


def _mapped(value: Any, scrub: Scrub) -> Any:
    if isinstance(value, dict):
        return {key: _mapped(each, scrub) for key, each in value.items()}
    if isinstance(value, list):
        return [_mapped(each, scrub) for each in value]
    return scrub(value) if isinstance(value, str) and ("/" in value or "\\" in value) else value


def carried(earlier: Ledger, author: str, own: Ledger, is_local: Callable[[str], bool]) -> list[Item]:
    """The rules and dead ends that the last handoff brought from elsewhere, which a new one would otherwise erase.

    `author` is the session that wrote it. Those that this session said again, lifted or revived are left behind.
    """
    items = []
    for item in earlier.live("rule", "dead_end"):
        item.source.session, item.pinned = item.source.session or author, None
        if not (_is_superseded(item, own) or is_local(item.source.session)):
            items.append(item)
        if item.kind == "rule":
            item.later = revisions.later_words(item, filter(is_shared, own.live()))
    sessions = dict.fromkeys([author, *(item.source.session for item in reversed(items))])
    latest = list(filterfalse(is_local, sessions))[:CARRIED_SESSIONS]
    return [item for item in items if item.source.session in latest]


def _is_superseded(item: Item, own: Ledger) -> bool:
    undoes = revisions.lifts if item.kind == "rule" else takes_up
    return any(new.text.casefold() == item.text.casefold() or undoes(new, item) for new in own.items)
