"""Pinning, for the command line, the prompt hook and the MCP server alike."""

import time

from phoenix.errors import UserError
from phoenix.ledger.curation import new_id
from phoenix.model import PIN_LIMIT, TEXT_LIMIT, Curation, Kind, Scope, Speaker
from phoenix.model.conversation import is_conversation
from phoenix.redact import redact
from phoenix.session.manager import SessionManager
from phoenix.session.opened import OpenSession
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
