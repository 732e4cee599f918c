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
from phoenix.handoff.masking import mask
from phoenix.handoff.voice import lower_standing
from phoenix.ledger import revisions
from phoenix.ledger.inheritance import closing_exchange, without_permissions
from phoenix.model import Exchange, Item, Ledger, Note, Quote
from phoenix.render.checkpoint import MOST_FILES
from phoenix.render.facts import key_files
from phoenix.render.quoting import without_markup

CARRIED_SESSIONS = 3  # a rule or a dead end of somebody else's passes through so many handoffs

_WITHHELD = "[words that were not shared]"
_SHARED_FIELDS = {"turn", "items", "exchanges", "files", "last_test", "branch", "earlier_cycles", "last_line"}
_IDS = ("session_id", "session")

Scrub = Callable[[str], str]

_START, _END = r"(?<![\w.~-])", r"(?![\w-]|\.\w)"
_ANY_HOME = r"(?:/(?:home|Users)/|[A-Za-z]:\\Users\\)[\w.-]{1,40}(?=[/\\])"


def scrubber(root: Path, home: Path, aliases: Iterable[str] = ()) -> Scrub:
    """What makes the paths in a text relative to the project, and a home folder `~`, and masks personal data.

    `aliases` are folders by which the session may have known the project: through a link, or before it was moved.
    """
    names = {str(root)}
    for alias in map(Path, filter(os.path.isabs, aliases)):
        linked = {str(each) for each in (alias, *alias.parents) if os.path.realpath(each) == str(root)}
        names |= linked if linked or alias.exists() else {str(alias)}
    roots = "|".join(map(re.escape, sorted(names - {os.sep}, key=len, reverse=True))) or "(?!)"
    project = re.compile(rf"{_START}(?:{roots})(?:([/\\](?=[\w.]))|{_END})")
    homes = re.compile(rf"{_START}(?:{re.escape(str(home)) if home.name else '(?!)'}{_END}|{_ANY_HOME})")
    return lambda text: mask(homes.sub("~", project.sub(lambda found: "" if found[1] else ".", text)))


def shared(view: Ledger, added: list[Item], scrub: Scrub) -> Ledger:
    """Return a copy without the user's other words, permissions, global pins, or anything of this machine's folders.

    `added` are items to share that are not the session's own.
    """
    view = without_permissions(view)
    wanted = [*filter(None, [view.goal]), *(item for item in view.unanswered if "pasted" not in item.signals)]
    items = [item for item in view.live() if item in wanted or (is_shared(item) and item.kind != "goal")]
    items = [item.model_copy(update={"later": list(map(_shared_words, item.later))}) for item in items]
    part = view.model_copy(
        update={"items": items + added, "exchanges": [closing_exchange(view)], "earlier_cycles": view.cycle - 1}
    )
    ledger = Ledger.model_validate(mapped(part.model_dump(include=_SHARED_FIELDS), scrub))
    ledger.files = {file.path: file for file in ledger.files.values() if _is_relative(file.path)}
    for item in ledger.items:
        lower_standing(item)
    return ledger


def shown_in(note: Note, ledger: Ledger) -> Ledger:
    """Return the part of a ledger that its note shows: those items, and the last reply as it was cut there."""
    letters = _letters(note.text)

    def is_shown(*quotes: Quote | None) -> bool:
        return all(_letters(quote.text) in letters for quote in quotes if quote)

    end = Exchange(lead=ledger.exchange.lead, state=ledger.exchange.state)
    if replies := ledger.last_replies:
        block = "\n".join(line[2:] for line in note.text.split("\n") if line.startswith("> "))
        end.full_reply = Quote(text=block, source=replies[0].source) if block else None
        end.short_reply = next(filter(is_shown, replies[1:]), None)
    items = [_without_unshown_quotation(item) for item in ledger.items if item.id in note.shown]
    items = [item for item in items if is_shown(item, item.why)]
    files = {file.path: file for file in key_files(ledger)[:MOST_FILES]}
    return ledger.model_copy(update={"items": items, "exchanges": [end], "files": files})


def _without_unshown_quotation(item: Item) -> Item:
    """A note shows a model's reading in place of the quotation, except for a rule. So only that reading is shared."""
    if not item.says or item.kind == "rule":
        return item
    source = item.source.model_copy(update={"speaker": "scribe"})
    return item.model_copy(update={"text": item.says, "source": source, "about": None, "others": []})


def _letters(text: str) -> str:
    return "".join(filter(str.isalnum, without_markup(text)))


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


def mapped(value: Any, scrub: Scrub) -> Any:
    """Return JSON data with every text in it scrubbed, but for the ids."""
    if isinstance(value, dict):
        return {key: each if key in _IDS and _is_id(each) else mapped(each, scrub) for key, each in value.items()}
    if isinstance(value, list):
        return [mapped(each, scrub) for each in value]
    return scrub(value) if isinstance(value, str) else value


def _is_id(value: object) -> bool:
    return isinstance(value, str) and bool(re.fullmatch("[0-9a-f-]*", value))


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
