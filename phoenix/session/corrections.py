"""Forgetting, closing and undoing, for the command line, the prompt hook and the MCP server alike."""

import time
from operator import methodcaller
from typing import Literal

from phoenix.errors import UserError
from phoenix.extract import pasted
from phoenix.ledger.curation import new_id
from phoenix.ledger.forgetting import marks, path_mark, sentence_marks, word_marks
from phoenix.model import Curation, Item, Prompt, Scope
from phoenix.model.conversation import is_conversation
from phoenix.session.manager import SessionManager
from phoenix.session.opened import OpenSession


def forget(manager: SessionManager, project: str, items: list[Item], named_by: str = "") -> None:
    """Remove items, and their sentences wherever else they are quoted, from every session of the project."""
    entries = [_entry("forget", project, item) for item in items]
    for entry, item in zip(entries, items, strict=True):
        reason = item.why.text if item.why and item.kind == "dead_end" else ""
        entry.marks = marks(item.text) + marks(item.says) + marks(reason) + word_marks(item.text, named_by)
        if item.file and item.kind == "words":  # a changed file that recall found
            entry.marks.append(sorted(path_mark(item.file)))
    manager.curations.record(*entries)
    for entry in entries:
        manager.each_feature(methodcaller("on_forget", manager, project, entry))


def close(manager: SessionManager, project: str, items: list[Item]) -> None:
    """Take items out of every note of the project. Recall still finds them."""
    closed = manager.curated(project).done
    if again := [item for item in items if item.id in closed or item.closed]:
        raise UserError(f"{again[0].id} is closed already, so nothing was changed.")
    manager.curations.record(*(_entry("done", project, item) for item in items))


def _entry(action: Literal["forget", "done"], project: str, item: Item) -> Curation:
    scope: Scope = "global" if item.pinned == "global" else "project"
    where = project if scope == "project" else ""
    version = 2 if action == "done" else 1
    return Curation(version=version, action=action, id=item.id, at=time.time(), scope=scope, project=where)


def undo(manager: SessionManager, project: str) -> list[Curation]:
    """Take back the latest change that was made in the project, or to a global pin, and return its entries."""
    scopes = () if is_conversation(project) else ("global",)
    own = [each for each in manager.curations.read() if each.project == project or each.scope in scopes]
    if not (latest := next((each.change for each in reversed(own) if each.change), "")):
        raise UserError("There is no `remember`, `forget`, `done` or edit to undo here.")
    undone = [each for each in own if each.change == latest]
    manager.curations.withdraw(lambda each: each.change == latest)
    for entry in undone:
        manager.each_feature(methodcaller("on_undo", manager, project, entry))
    return undone


def told_of_undoing(entries: list[Curation]) -> str:
    """Return what an undoing has changed, in a line."""
    effects = {"remember": "unpinned", "add": "taken out", "edit": "as before", "done": "open again", "forget": "back"}
    return "; ".join(f"{each.id} is {effects[each.action]}" for each in entries)


def words_undone(entries: list[Curation]) -> str:
    """Return the words that an undoing has deleted, a line each, since nothing else can bring them back."""
    worded = (each for each in entries if each.text)
    return "".join(f"\n{each.id} was: {each.text}{f' Why: {each.why}' if each.why else ''}" for each in worded)


def hold_again(opened: OpenSession, prompt: Prompt) -> None:
    """Let the forgotten sentences and closed items that the user has just typed anew count once more."""
    if not opened.manager.curations.read():
        return
    session, typed = opened.session, pasted.typed_text(prompt)[:4000]
    _reopen(opened, typed)
    if said := opened.curated.said_again(typed):
        where = {"project": session.project, "session": session.id, "at": time.time()}
        entries = [{"action": "edit", "id": new_id("again", each, session.id), "text": each} | where for each in said]
        opened.manager.curations.append(*map(Curation.model_validate, entries))


def _reopen(opened: OpenSession, typed: str) -> None:
    if done := opened.curated.done:
        held = [*opened.session.ledger.items, *(rule.item for rule in opened.project_rules)]
        said = set(sentence_marks(typed))
        if ids := {item.id for item in held if item.id in done and said.issuperset(sentence_marks(item.text))}:
            opened.manager.curations.withdraw(lambda each: each.action == "done" and each.id in ids)
