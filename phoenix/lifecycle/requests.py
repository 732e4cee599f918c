"""What the user asks of Phoenix in a prompt. The hook serves it, since the client's shell may be sandboxed."""

import re
from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import cast

from phoenix.errors import UserError, explained
from phoenix.lifecycle import earlier, handing, starts, triggers
from phoenix.model import Scope
from phoenix.render.rules import listing
from phoenix.session import (
    OpenSession,
    SessionManager,
    edits,
    lookup,
    notes,
    pins,
    privacy,
    saving,
    standing,
    sync_transcript,
)
from phoenix.store.erased import is_erased

USAGE = (
    "/phoenix [checkpoint [MESSAGE] | show | rules | resume [FILE or SESSION] | "
    "remember [KIND] TEXT [--why W] [--scope session/project/global] | forget ID or WORDS | handoff | fresh | off | on]"
)


def serve(opened: OpenSession, action: str, words: str) -> str:
    """Carry out an action, tell the user, and return what the model is told."""
    actions = actions_of(opened.manager)
    try:
        if action not in actions:
            raise UserError(f"Usage: {USAGE}")
        sync_transcript(opened)
        if action not in ("on", "off"):
            opened.require_on()
        edits.absorb(opened)
        return actions[action](opened, words)
    except UserError as error:
        return _done(opened, str(error))
    except OSError as error:
        return _done(opened, explained(error))


def actions_of(manager: SessionManager) -> dict[str, Callable[[OpenSession, str], str]]:
    return _ACTIONS | {name: action for feature in manager.features for name, action in feature.requests.items()}


def _done(opened: OpenSession, outcome: str) -> str:
    opened.tell(f"Phoenix: {outcome}")
    return f"Phoenix's hook has handled this request, so no tool call is needed for it. The outcome: {outcome}"


def _checkpoint(opened: OpenSession, words: str) -> str:
    pins.add_message(opened, words.removeprefix("-m "))
    path = saving.write(opened, "manual")
    triggers.ask_for_report(opened)
    return _done(opened, f"checkpoint saved to {path}")


def _show(opened: OpenSession, words: str) -> str:
    text = notes.kept(opened, opened.view(), "same").text
    _done(opened, f"this is what it holds.\n{text}" if text else "it holds nothing yet.")
    return f"Phoenix's hook has shown the user what it holds for this session.\n{text}"


def _resume(opened: OpenSession, words: str) -> str:
    manager, session = opened.manager, opened.session
    if words:
        found = lookup.named(manager, opened.project, words.strip("\"'"), Path(session.folder))
    elif session.continuation == "undecided" and session.ancestors:
        found = session.ancestors[-1]
    elif latest := earlier.latest(opened):
        found = latest.id
    else:
        return starts.from_project(opened) or _done(opened, "there is no earlier session or handoff here.")
    if isinstance(found, Path):
        text = notes.of_file(manager.blank(opened.project, opened.env), found).text
        opened.tell(f"Phoenix: picked up {found}")
        return text
    if found in privacy.excluded_sessions(manager, opened.settings):
        raise UserError("That session's folder is excluded in your settings.")
    if found == session.id:
        return _show(opened, "")
    session.fresh = False
    if session.continuation == "undecided" and found not in session.ancestors:
        handing.drop(opened)
    text = handing.take_over(manager.peek(found), opened)
    sync_transcript(opened)
    return text


def _remember(opened: OpenSession, words: str) -> str:
    text, *options = re.split(r"(?:^|\s)--(why|scope)[ =]", words)
    given = {name: value.strip().strip("\"'") for name, value in zip(options[::2], options[1::2], strict=True)}
    first, _, rest = re.sub(r"(?i)^dead end\b", "dead-end", text.strip()).partition(" ")
    kind = pins.KINDS.get(first.lower().replace("_", "-").rstrip(":"))
    text = (rest if kind else text).strip()
    if (scope := given.get("scope", "project").lower()) not in ("session", "project", "global"):
        raise UserError("The scope is session, project or global.")
    session = opened.session
    text = text[1:-1] if text[:1] == text[-1:] == '"' else text
    entry = pins.remember(
        opened.manager, session.project, session.id, kind or "rule", text, given.get("why", ""), cast(Scope, scope)
    )
    pins.refresh(opened)
    return _done(opened, f"pinned as {entry.id} ({entry.kind.replace('_', ' ')}, {scope}): {entry.text}")


def _forget(opened: OpenSession, words: str) -> str:
    item = pins.find(pins.forgettable(opened, wanted := words.strip("\"'")), wanted)
    pins.forget(opened.manager, opened.session.project, item, words)
    pins.refresh(opened)
    opened.manager.after_reply(f"forget {item.id}", partial(pins.refresh_all, opened.manager, item, opened.session.id))
    return _done(opened, f"forgot {item.id}, which no longer holds: {item.text}")


def _fresh(opened: OpenSession, words: str) -> str:
    was_told = opened.session.continuation != "undecided"
    handing.drop(opened)
    opened.session.fresh = True
    sync_transcript(opened)
    pins.refresh(opened)
    void = " The earlier note no longer applies, but for the project's rules." if was_told else ""
    return _done(opened, f"dropped what this session inherited, and the next start is clean.{void}")


def _rules(opened: OpenSession, words: str) -> str:
    _done(opened, f"this project's rules and pins.\n{listing(standing.in_force(opened).live())}")
    return "Phoenix's hook has shown the user the project's rules, so no tool call is needed for it."


def _off(opened: OpenSession, words: str) -> str:
    opened.switch_off()
    kept = f" What was said before is still kept: `phoenix forget --session {opened.session.short}` erases it."
    return _done(opened, f"off in this client until `/phoenix on`.{kept if opened.session.ledger.turn else ''}")


def _on(opened: OpenSession, words: str) -> str:
    if is_erased(opened.manager.home, opened.session.id):
        raise UserError("This session was erased, and stays off. After /clear, `/phoenix on` works.")
    if privacy.is_excluded(opened.session, opened.settings) or opened.settings.excludes(opened.session.cwd):
        raise UserError("This folder is excluded in your settings, so Phoenix stays off.")
    if opened.is_off:
        opened.switch_on()
    return _done(opened, "on. Nothing that was said while it was off is kept.")


_ACTIONS: dict[str, Callable[[OpenSession, str], str]] = {
    "checkpoint": _checkpoint,
    "show": _show,
    "rules": _rules,
    "resume": _resume,
    "remember": _remember,
    "forget": _forget,
    "fresh": _fresh,
    "off": _off,
    "on": _on,
}
