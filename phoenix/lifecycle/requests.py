"""What the user asks of Phoenix in a prompt. The hook serves it, since the client's shell may be sandboxed."""

import re
from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import cast

from phoenix.errors import UserError, explained
from phoenix.lifecycle import earlier, handing, starts, triggers
from phoenix.model import Item, Scope, is_conversation, is_group
from phoenix.render.gauge import fill, outlook
from phoenix.render.rules import listing
from phoenix.session import (
    OpenSession,
    SessionManager,
    corrections,
    edits,
    lookup,
    naming,
    notes,
    pins,
    privacy,
    read_pressure,
    refreshing,
    saving,
    standing,
    sync_transcript,
)
from phoenix.store.erased import is_erased
from phoenix.text import count, one_line

USAGE = (
    "/phoenix [checkpoint [MESSAGE] | show | status | rules | list | recall WORDS | expand ID | "
    "resume [FILE or SESSION] | remember [KIND] TEXT [--why W] [--scope session/project/global] | done IDS | "
    "forget IDS or WORDS | undo | handoff | fresh | off | on]"
)


def serve(opened: OpenSession, action: str, words: str) -> str:
    """Carry out an action, tell the user, and return what the model is told."""
    actions = actions_of(opened.manager)
    try:
        if action not in actions:
            return opened.answer(f"Usage: {USAGE}")
        sync_transcript(opened)
        if action not in ("on", "off", "status"):
            opened.require_on()
        edits.absorb(opened)
        return actions[action](opened, words)
    except UserError as error:
        return _done(opened, str(error))
    except OSError as error:
        return _done(opened, explained(error))


def actions_of(manager: SessionManager) -> dict[str, Callable[[OpenSession, str], str]]:
    return _ACTIONS | {name: action for feature in manager.features for name, action in feature.requests.items()}


def _done(opened: OpenSession, outcome: str, to_model: str = "") -> str:
    opened.tell(f"Phoenix: {outcome}")
    told = to_model or outcome
    return f"Phoenix's hook has handled this request, so no tool call is needed for it. The outcome: {told}"


def _checkpoint(opened: OpenSession, words: str) -> str:
    pins.add_message(opened, words.removeprefix("-m "))
    path = saving.write(opened, "manual")
    triggers.ask_for_report(opened)
    return _done(opened, f"checkpoint saved to {path}")


def _show(opened: OpenSession, words: str) -> str:
    text = notes.kept(opened, opened.view(), "same").text
    return opened.answer(f"this is what it holds.\n{text}" if text else "it holds nothing yet.")


def _status(opened: OpenSession, words: str) -> str:
    if opened.is_off:
        return opened.answer("off for this session. `/phoenix on` switches it on.")
    session, found = opened.session, read_pressure(opened)
    signs = opened.manager.each_feature(lambda feature: feature.signs(opened))
    scribe = "" if opened.settings.scribe == "off" else f" The scribe has read up to line {session.ledger.read_until}."
    lines = [
        f"session {session.short}, cycle {session.ledger.cycle}. Context: {fill(found, colour=False)}",
        outlook(found, session.history),
        f"It holds {count(len(opened.view().live()), 'item')}.{scribe}",
        *(str(sign["text"]) for sign in signs),
    ]
    return opened.answer("\n".join(lines))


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
    if is_group(session.project) and not manager.sessions.find(1, id=found, project=session.project):
        raise UserError("That session is not this group's, and nothing from elsewhere is brought into a group.")
    if found == session.id:
        return _done(opened, "that is this session.")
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
    refreshing.refresh(opened)
    return _done(opened, f"pinned as {entry.id} ({entry.kind.replace('_', ' ')}, {scope}): {entry.text}")


def _named(opened: OpenSession, words: str) -> list[Item]:
    items = naming.forgettable(opened, wanted := words.strip("\"'"))

    def by_id(name: str) -> Item | None:
        found = [item for item in items if item.id == name]
        found = found or opened.manager.each_feature(lambda feature: feature.items_with_id(opened, name))
        return next(iter(found), None)

    return naming.several(wanted, by_id, partial(naming.find, items))


def _refresh(opened: OpenSession, ids: list[str]) -> None:
    refreshing.refresh(opened)
    others = partial(refreshing.refresh_all, opened.manager, ids, opened.session.id)
    opened.manager.after_reply(f"refresh {ids}", others)


def _forget(opened: OpenSession, words: str) -> str:
    items, held = _named(opened, words), opened.view().items
    corrections.forget(opened.manager, opened.session.project, items, words)
    return _ended(opened, "forgot", {item.id: item.text for item in items}, held)


def _close(opened: OpenSession, words: str) -> str:
    items, held = _named(opened, words), opened.view().items
    corrections.close(opened.manager, opened.session.project, items)
    return _ended(opened, "closed", {item.id: item.gist for item in items}, held)


def _ended(opened: OpenSession, verb: str, texts: dict[str, str], held: list[Item]) -> str:
    """Tell the user of all that has ended, and the model only the words of what this session held."""
    _refresh(opened, list(texts))
    lines = {name: f"{verb} {name}, which no longer holds: {one_line(text)}" for name, text in texts.items()}
    known = {item.id for item in held}
    to_model = " ".join(line if name in known else f"{verb} {name}." for name, line in lines.items())
    return _done(opened, " ".join(lines.values()), to_model)


def _undo(opened: OpenSession, words: str) -> str:
    undone = corrections.undo(opened.manager, opened.session.project)
    _refresh(opened, [entry.id for entry in undone])
    outcome = f"undone: {corrections.told_of_undoing(undone)}."
    return _done(opened, f"{outcome}{corrections.words_undone(undone)}", outcome)


def _fresh(opened: OpenSession, words: str) -> str:
    was_told = opened.session.continuation != "undecided"
    handing.drop(opened)
    opened.session.fresh = True
    sync_transcript(opened)
    refreshing.refresh(opened)
    void = " The earlier note no longer applies, but for the project's rules." if was_told else ""
    return _done(opened, f"dropped what this session inherited, and the next start is clean.{void}")


def _rules(opened: OpenSession, words: str) -> str:
    return opened.answer(f"this project's rules and pins.\n{listing(standing.in_force(opened).live())}")


def _off(opened: OpenSession, words: str) -> str:
    opened.switch_off()
    kept = f" What was said before is still kept: `phoenix forget --session {opened.session.short}` erases it."
    return _done(opened, f"off in this client until `/phoenix on`.{kept if opened.session.ledger.turn else ''}")


def _on(opened: OpenSession, words: str) -> str:
    if is_erased(opened.manager.home, opened.session.id):
        anew = "/new" if is_conversation(opened.session.project) else "/clear"
        raise UserError(f"This session was erased, and stays off. After {anew}, `/phoenix on` works.")
    if privacy.is_excluded(opened.session, opened.settings) or opened.settings.excludes(opened.session.cwd):
        raise UserError("This folder is excluded in your settings, so Phoenix stays off.")
    if opened.is_off:
        opened.switch_on()
    return _done(opened, "on. Nothing that was said while it was off is kept.")


_ACTIONS: dict[str, Callable[[OpenSession, str], str]] = {
    "checkpoint": _checkpoint,
    "show": _show,
    "status": _status,
    "rules": _rules,
    "resume": _resume,
    "remember": _remember,
    "forget": _forget,
    "done": _close,
    "undo": _undo,
    "fresh": _fresh,
    "off": _off,
    "on": _on,
}
