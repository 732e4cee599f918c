"""`phoenix concepts`: list, define and confirm the project's own terms."""

import os
from argparse import SUPPRESS, ArgumentParser, Namespace
from dataclasses import asdict
from difflib import get_close_matches
from pathlib import Path

from phoenix import projects
from phoenix.cli.common import running_in
from phoenix.cli.output import add_json, emit
from phoenix.errors import UserError
from phoenix.handoff import places
from phoenix.handoff.buffer import Buffer
from phoenix.handoff.masking import mask
from phoenix.handoff.records import Check, Concept
from phoenix.model import TEXT_LIMIT
from phoenix.paths import data_home
from phoenix.redact import redact
from phoenix.text import one_line

_LINKS = {
    "equiv": "a confirmed equivalent elsewhere",
    "collision": "what the same word means elsewhere",
    "suggest": "a link that is not yet confirmed",
}
_SHOWN = {"equiv": "same as", "collision": "elsewhere", "suggest": "unconfirmed"}


def arguments(parser: ArgumentParser) -> None:
    add_json(parser)
    actions = parser.add_subparsers(dest="action", metavar="ACTION")
    listing = actions.add_parser("list", help="show every term; the default", allow_abbrev=False)
    define = actions.add_parser("define", help="add a term, or change one", allow_abbrev=False)
    define.add_argument("term", metavar="TERM")
    define.add_argument("base", nargs="?", default="", metavar="TEXT", help="what it means in this project")
    define.add_argument("--group", default="", metavar="NAME", help="default: its present group, else `terms`")
    for name, meaning in _LINKS.items():
        define.add_argument(f"--{name}", action="append", default=[], metavar="TEXT", help=meaning)
    define.add_argument("--base-system", action="store_true", help="make it a founding term, which only you change")
    confirm = actions.add_parser(
        "confirm", help="confirm a suggested link, or a definition that was questioned", allow_abbrev=False
    )
    confirm.add_argument("term", metavar="TERM")
    confirm.add_argument("link", nargs="?", default="", metavar="LINK", help="words of it, if the term has several")
    for action in (listing, define, confirm):
        action.add_argument("--json", action="store_true", default=SUPPRESS, help="print JSON")


def run(args: Namespace) -> None:
    path = places.inside(projects.project_at(Path.cwd()).root, places.BUFFER)
    if args.action in (None, "list"):
        _list(Buffer.load(path), args.json)
        return
    with places.lock(data_home(dict(os.environ))):
        buffer = Buffer.load(path)
        check = _define(buffer, args) if args.action == "define" else _confirm(buffer, args.term, args.link)
        buffer.log(check)
        buffer.save(path)
    emit(args.json, described(check), f"{check.status} {check.check}: {check.detail}")


def described(check: Check) -> dict[str, str]:
    return {"term": check.check, "status": check.status, "detail": check.detail}


def _list(buffer: Buffer, as_json: bool) -> None:
    asked = {check.check.casefold(): check.detail for check in buffer.questions()}
    concepts, lines, group = buffer.concepts.all(), [], None
    for concept in concepts:
        lines += [concept.group or "(no group)"] if concept.group != group else []
        group = concept.group
        lines += _term_lines(concept, asked.get(concept.term.casefold()))
    emit(
        as_json,
        [asdict(concept) | {"question": asked.get(concept.term.casefold())} for concept in concepts],
        "\n".join(lines) or "No term is defined. `phoenix concepts define TERM TEXT` adds one.",
    )


def _term_lines(concept: Concept, question: str | None) -> list[str]:
    return [
        f"  {concept.term}{' (base system)' if concept.base_system else ''}: {concept.base or '(no definition)'}",
        *(f"    {label}: {link}" for name, label in _SHOWN.items() for link in getattr(concept, name)),
        *([f"    needs your input (`define` or `confirm` it): {question}"] if question else []),
    ]


def _said(text: str, limit: int = TEXT_LIMIT) -> str:
    if len(text := one_line(mask(redact(text)))) > limit:
        raise UserError(f"`{one_line(text, 40)}` is longer than the limit of {limit} characters. Shorten it.")
    return text


def _define(buffer: Buffer, args: Namespace) -> Check:
    term, base, concepts = _said(args.term, 60), _said(args.base), buffer.concepts
    links = {name: [text for each in getattr(args, name) if (text := _said(each))] for name in _LINKS}
    before = concepts.get(term)
    if not term or not (before or base):
        raise UserError("A new term needs a name and a definition: phoenix concepts define TERM TEXT")
    speaker = "assistant" if running_in() else "user"
    if args.base_system or (before and before.base_system):
        _require_user("set or change a founding term")
    if speaker != "user":  # it may suggest a link, and not confirm one
        links["suggest"] += links.pop("equiv")
    concepts.define(term, base, _said(args.group, 60), **links)
    if args.base_system and not _known(buffer, term).base_system:
        concepts.found_on(_known(buffer, term).term)
    return _check_of_change(before, _known(buffer, term), speaker)


def _require_user(action: str) -> None:
    if running_in():
        raise UserError(f"Only the user can {action}, and this is the assistant's shell. Run it in a terminal.")


def _check_of_change(before: Concept | None, after: Concept, speaker: str) -> Check:
    if not before:
        return Check(after.term, "NEW", f"Defined by the {speaker}: {after.base}")
    changes = [name for name, value in asdict(after).items() if value != getattr(before, name)]
    if not changes:
        return Check(after.term, "PASS", f"The {speaker} left it as it was.")
    was = f" It was: {before.base}" if "base" in changes and before.base else ""
    return Check(after.term, "CHANGED", f"The {speaker} changed its {', '.join(changes)}.{was}")


def _confirm(buffer: Buffer, term: str, words: str) -> Check:
    _require_user("confirm a term")
    concept = _known(buffer, term)
    if not words and any(check.check.casefold() == concept.term.casefold() for check in buffer.questions()):
        return Check(concept.term, "PASS", f"The user confirmed the definition: {concept.base}")
    links = [link for link in concept.suggest if link.casefold() == words.casefold()]
    links = links or [link for link in concept.suggest if words.casefold() in link.casefold()]
    if len(links) != 1:
        raise UserError(
            f"Name one of these: {'; '.join(concept.suggest)}"
            if concept.suggest
            else f"`{concept.term}` has no suggested link and no open question."
        )
    buffer.concepts.promote(concept.term, links[0])
    return Check(concept.term, "PROMOTED", f"The user confirmed: {links[0]}")


def _known(buffer: Buffer, term: str) -> Concept:
    if concept := buffer.concepts.get(term):
        return concept
    near = get_close_matches(term[:60], [each.term for each in buffer.concepts.all()], 1)
    hint = f"The nearest is `{near[0]}`." if near else "`phoenix concepts` lists the terms."
    raise UserError(f"The concept map has no term `{one_line(term, 60)}`. {hint}")
