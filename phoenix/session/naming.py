"""Finds the items that somebody names, by their ids or by their words."""

import re
from collections.abc import Callable

from phoenix import settings
from phoenix.errors import UserError
from phoenix.ledger.curation import new_id
from phoenix.ledger.project_rules import with_rules
from phoenix.model import OUTLOOK, Item, Ledger, Source
from phoenix.paths import Env
from phoenix.session import privacy
from phoenix.session.manager import SessionManager
from phoenix.session.opened import OpenSession
from phoenix.session.sync import sync_transcript
from phoenix.text import one_line

_ID = re.compile("[a-z0-9]{6,11}")


def find(items: list[Item], wanted: str) -> Item:
    """Return the item with this id, or the one that has these words. Raises `UserError` unless there is just one."""
    wanted = one_line(wanted).casefold()
    if not wanted:
        raise UserError("Name the item by its id or by its words.")
    found = [item for item in items if item.id == wanted] or _with_words(items, wanted)
    if not found:
        raise UserError(f"No item has the id or the words `{one_line(wanted, 60)}`. `phoenix show` lists them.")
    shortest = min(found, key=lambda item: (not item.pinned, not item.says, len(item.text)))
    if all(shortest.text.casefold().rstrip(".") in item.text.casefold() for item in found):  # the others only quote it
        return shortest
    choices = "".join(f"\n  {item.id}  {one_line(item.gist, 90)}" for item in found[:8])
    raise UserError(f"{len(found)} items have those words. Name one by its id:{choices}")


def _with_words(items: list[Item], wanted: str) -> list[Item]:
    """Return the live items that are these words, or else hold them in a row, or else hold them all."""
    tests: list[Callable[[str], bool]] = [
        lambda text: wanted.rstrip(".") == text.rstrip("."),
        lambda text: wanted in text,
        lambda text: all(word in text for word in wanted.split()),
    ]
    live = [item for item in items if not item.closed]
    quoting = [item for item in live if item.kind not in OUTLOOK]
    matches = (
        [item for item in group if test(item.text.casefold()) or test(item.says.casefold())]
        for group in (quoting, live)
        for test in tests
    )
    return next(filter(None, matches), [])


def several(words: str, by_id: Callable[[str], Item | None], by_words: Callable[[str], Item]) -> list[Item]:
    """Return the items of several ids, or else the one that the words name. Raises `UserError` unless all are found."""
    names = list(dict.fromkeys(words.casefold().replace(",", " ").split()))
    found = {name: by_id(name) for name in names if _ID.fullmatch(name)}
    if len(names) == 1 and (item := found.get(names[0])):
        return [item]
    if not any(found.values()):
        return [by_words(words)]
    if unknown := [name for name in names if not found.get(name)]:
        raise UserError(f"No item has the id `{one_line(unknown[0], 40)}`, so nothing was changed.")
    return list(filter(None, found.values()))


def shown_copy(manager: SessionManager, env: Env, session_id: str) -> OpenSession | None:
    """Return an up-to-date copy of a session, unless there is none or its folder is excluded."""
    if not session_id or session_id in privacy.excluded_sessions(manager, settings.load(env)):
        return None
    sync_transcript(opened := manager.peek(session_id))
    return opened


def standing_items(manager: SessionManager, env: Env, project: str) -> list[Item]:
    """Return the project's pins and rules, which can be named without a session."""
    chosen = settings.load(env)
    rules = [rule for rule in manager.rules.read(project) if not chosen.excludes(rule.folder)]
    return manager.curated(project).view(with_rules(Ledger(), rules)).items


def forgettable(opened: OpenSession, wanted: str) -> list[Item]:
    """Return the session's items, and if none has the wanted words, its plan's steps, jobs and last test."""
    ledger = opened.view()
    if _with_words(ledger.items, one_line(wanted).casefold()):
        return ledger.items
    texts = [step.text for item in ledger.live() for step in item.steps] + [job.text for job in ledger.jobs.values()]
    texts += [ledger.last_test.command] if ledger.last_test else []
    source = Source(speaker="assistant")
    others = [Item(id=new_id("command", text, ""), kind="insight", text=text, source=source) for text in texts]
    return [*ledger.items, *others]
