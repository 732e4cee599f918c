"""What the user asks of Phoenix in a prompt. The hook serves it, since the client's Bash may be sandboxed."""

import re
from collections.abc import Callable
from pathlib import Path
from typing import cast

from phoenix.errors import UserError
from phoenix.lifecycle import edits, handoff, lookup, notes, pins, saving, starts, triggers, wrapup
from phoenix.lifecycle.follow import follow, start_over
from phoenix.lifecycle.keeper import OpenSession
from phoenix.model import Ledger, Scope

USAGE = (
    "/phoenix [checkpoint [MESSAGE] | show | resume [FILE or SESSION] | "
    "remember [KIND] TEXT [--why W] [--scope session/project/global] | forget ID or WORDS | handoff | fresh | off]"
)


def serve(visit: OpenSession, action: str, words: str) -> str:
    """Do it, tell the user, and return what the model is told."""
    try:
        if action not in _ACTIONS:
            raise UserError(f"Usage: {USAGE}")
        if visit.session.off:
            raise UserError("It is off for this session.")
        follow(visit)
        edits.absorb(visit)
        return _ACTIONS[action](visit, words)
    except UserError as error:
        return _done(visit, str(error))
    except OSError as error:
        return _done(visit, f"could not use {error.filename}: {error.strerror}.")


def _done(visit: OpenSession, outcome: str) -> str:
    visit.tell(f"Phoenix: {outcome}")
    return f"Phoenix's hook has handled this request, so no tool call is needed for it. The outcome: {outcome}"


def _checkpoint(visit: OpenSession, words: str) -> str:
    pins.add_message(visit, words.removeprefix("-m "))
    path = saving.write(visit, "manual")
    triggers.ask_for_report(visit)
    return _done(visit, f"checkpoint saved to {path}")


def _show(visit: OpenSession, words: str) -> str:
    text = notes.kept(visit, visit.view(), "same").text
    _done(visit, f"this is what it holds.\n{text}" if text else "it holds nothing yet.")
    return f"Phoenix's hook has shown the user what it holds for this session.\n{text}"


def _resume(visit: OpenSession, words: str) -> str:
    keeper, session = visit.keeper, visit.session
    if words:
        found = lookup.named(keeper, visit.project, words.strip("\"'"), Path(session.folder))
    elif latest := starts.latest(visit):
        found = latest.id
    else:
        return handoff.offer(visit) or _done(visit, "there is no earlier session or handoff here.")
    if isinstance(found, Path):
        text = handoff.resume(visit.keeper, visit.project, visit.env, found)
        visit.tell(f"Phoenix: picked up {found}")
        return text
    if found == session.id:
        return _show(visit, "")
    session.fresh = False
    text = starts.take_over(keeper.peek(found), visit)
    follow(visit)
    return text


def _remember(visit: OpenSession, words: str) -> str:
    text, *options = re.split(r"(?:^|\s)--(why|scope)[ =]", words)
    given = {name: value.strip().strip("\"'") for name, value in zip(options[::2], options[1::2], strict=True)}
    first, _, rest = re.sub(r"(?i)^dead end\b", "dead-end", text.strip()).partition(" ")
    kind = pins.KINDS.get(first.lower().replace("_", "-").rstrip(":"))
    text = (rest if kind else text).strip()
    if (scope := given.get("scope", "project").lower()) not in ("session", "project", "global"):
        raise UserError("The scope is session, project or global.")
    session = visit.session
    text = text[1:-1] if text[:1] == text[-1:] == '"' else text
    entry = pins.remember(
        visit.keeper, session.project, session.id, kind or "rule", text, given.get("why", ""), cast(Scope, scope)
    )
    pins.refresh(visit)
    return _done(visit, f"pinned as {entry.id} ({entry.kind.replace('_', ' ')}, {scope}): {entry.text}")


def _forget(visit: OpenSession, words: str) -> str:
    item = pins.find(visit.view().items, words.strip("\"'"))
    pins.forget(visit.keeper, visit.session.project, item)
    pins.refresh(visit)
    return _done(visit, f"forgot {item.id}, which no longer holds: {item.text}")


def _fresh(visit: OpenSession, words: str) -> str:
    session = visit.session
    start_over(session, Ledger())
    session.ancestors, session.lineage, session.fresh = [], [], True
    follow(visit)
    pins.refresh(visit)
    return _done(
        visit, "dropped what this session inherited; the earlier note no longer applies, and the next start is clean."
    )


def _off(visit: OpenSession, words: str) -> str:
    visit.session.off = True
    return _done(visit, "off for the rest of this session.")


_ACTIONS: dict[str, Callable[[OpenSession, str], str]] = {
    "checkpoint": _checkpoint,
    "show": _show,
    "resume": _resume,
    "remember": _remember,
    "forget": _forget,
    "fresh": _fresh,
    "off": _off,
    "handoff": wrapup.serve,
}
