"""Remembering, closing, forgetting and undoing, for the command line, the prompt hook and the MCP server alike."""

import re
import time
from collections.abc import Callable, Iterable
from operator import methodcaller
from typing import Literal

from phoenix.errors import UserError
from phoenix.extract import pasted
from phoenix.ledger.curation import new_id
from phoenix.ledger.forgetting import marks, sentence_marks, word_marks
from phoenix.model import OUTLOOK, PIN_LIMIT, TEXT_LIMIT, Curation, Item, Kind, Prompt, Scope, Source, Speaker
from phoenix.model.conversation import is_conversation
from phoenix.redact import redact
from phoenix.session import edits, saving
from phoenix.session.manager import SessionManager
from phoenix.session.opened import OpenSession
from phoenix.session.sync import sync_transcript
from phoenix.store import purge
from phoenix.store.files import locked
from phoenix.text import one_line, units

KINDS: dict[str, Kind] = {
    "rule": "rule",
    "decision": "decision",
    "dead-end": "dead_end",
    "thread": "thread",
    "intention": "intention",
    "idea": "idea",
}
_ID = re.compile("[a-z0-9]{6,11}")


def remember(
    manager: SessionManager,
    project: str,
    session: str,
    kind: Kind,
    text: str,
    why: str = "",
    scope: Scope = "project",
    speaker: Speaker = "user",
) -> Curation:
    """Pin an item. `session` may be empty unless it is the scope."""
    text, why = one_line(redact(text)), one_line(redact(why))
    if not text:
        raise UserError("There is nothing to remember: the text is empty.")
    if max(len(text), len(why)) > TEXT_LIMIT:
        raise UserError(
            f"A pin is kept word for word, so text and reason may each have {TEXT_LIMIT} characters. Shorten it."
        )
    if scope == "global" and is_conversation(project):
        raise UserError("Nothing leaves a conversation, so a pin here cannot be global. Leave out the scope.")
    place = {"global": "", "project": project, "session": session}[scope]
    entry = Curation(
        action="remember",
        id=new_id(kind, text, place if speaker == "user" else f"{place} {speaker}"),
        at=time.time(),
        scope=scope,
        project=project if scope != "global" else "",  # erasing a project or a session must not take a global pin
        session=session if scope != "global" else "",
        kind=kind,
        speaker=speaker,
        text=text,
        why=why,
        status="noted" if kind == "thread" else None,
    )
    with locked(manager.home / "run" / "pins.lock", 10):  # so that two pins cannot both take the last room
        _check_room(manager, entry, project, session)
        manager.curations.record(entry)
    return entry


def _check_room(manager: SessionManager, new: Curation, *made_in: str) -> None:
    """Every note that the pin will be in must have room for it."""
    places = {made_in} | {
        (each.project, each.session if each.scope == "session" else "")
        for each in manager.curations.read()
        if new.scope == "global" or (new.scope == "project" and each.project == new.project)
    }
    for project, session in places:
        pins = [pin for pin in _remembered(manager, project, session) if pin.id != new.id]
        if (total := sum(units(pin.text) + units(pin.why) for pin in [*pins, new])) > PIN_LIMIT:
            raise UserError(
                f"Pins lead every note and may total {PIN_LIMIT:,} characters; with this one, those of {project} "
                f"would have {total:,}. `phoenix show` lists them and `phoenix forget ID` makes room."
            )


def _remembered(manager: SessionManager, project: str, session: str) -> list[Curation]:
    stored = manager.load(session)
    curated = manager.curated(project, session, *(stored.lineage if stored else ()))
    standing = [each for each in curated.added.values() if each.id not in curated.done]
    return [curated.edits[each.id] for each in standing if each.action == "remember"]


def add_message(opened: OpenSession, text: str, speaker: Speaker = "user") -> None:
    """Keep the words that go with a manual checkpoint."""
    session = opened.session
    if text := one_line(redact(text), TEXT_LIMIT):
        where = {"project": session.project, "session": session.id, "at": time.time(), "speaker": speaker}
        entry = {"action": "add", "id": new_id("words", text, session.id), "scope": "session", "text": text}
        opened.manager.curations.append(Curation.model_validate(entry | where))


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
    if len(names) < 2 or not any(found.values()):
        return [by_words(words)]
    if unknown := [name for name in names if not found.get(name)]:
        raise UserError(f"No item has the id `{one_line(unknown[0], 40)}`, so nothing was changed.")
    return list(filter(None, found.values()))


def forget(manager: SessionManager, project: str, items: list[Item], named_by: str = "") -> None:
    """Remove items, and their sentences wherever else they are quoted, from every session of the project."""
    entries = [_entry("forget", project, item) for item in items]
    for entry, item in zip(entries, items, strict=True):
        reason = item.why.text if item.why and item.kind == "dead_end" else ""
        entry.marks = marks(item.text) + marks(item.says) + marks(reason) + word_marks(item.text, named_by)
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


def refresh_all(manager: SessionManager, ids: Iterable[str], but: str = "") -> None:
    """Show a change to these items in the files of the sessions that hold them."""
    with manager.database.read() as db:
        holding = {session_id for name in ids for session_id in purge.mentioning(db, f'"id":"{name}"')}
    for session_id in holding - {but}:
        refresh_file(manager, session_id)


def refresh(opened: OpenSession) -> None:
    """Show a change of curation in the session's file, if it has one."""
    edits.absorb(opened)
    if opened.session.file:
        saving.write(opened, None)


def refresh_file(manager: SessionManager, session_id: str) -> None:
    """The same for a session that is not in hand, if there is one. The change itself is safe whatever happens here."""
    if session_id:
        with manager.errors.catch("checkpoint"), manager.open(session_id) as opened:
            sync_transcript(opened)
            refresh(opened)
