"""`phoenix audit`: the token cost of what loads at every start, and what to trim."""

from argparse import ArgumentParser, Namespace
from collections.abc import Iterator
from dataclasses import asdict
from functools import partial

from phoenix.cli.common import here, host_here
from phoenix.cli.output import add_json, emit
from phoenix.handoff import audit, boot
from phoenix.lifecycle import continuing, starts
from phoenix.model import is_conversation
from phoenix.monitor import tokens
from phoenix.yamlio import table


def arguments(parser: ArgumentParser) -> None:
    what = "create a missing HANDOFF.md and MEMORY.md, and print context rules for AGENTS.md"
    parser.add_argument("--init", action="store_true", help=what)
    add_json(parser)


def run(args: Namespace) -> None:
    with here() as place:
        root, count = place.project.root, partial(tokens.count, env=place.env)
        created = audit.create_missing(root) if args.init else []
        reader = place.blank()
        note = f"{starts.startup(reader)}\n\n{continuing.on_prompt(reader, '')}".strip()  # as if it continues
        host, name = host_here(place.project), "the note of the next start"
        if is_conversation(place.project.key):
            opened = place.look(None)
            host, name = opened.host, "the note of every turn"
            note = opened.session.carried.text if opened.session.carried else ""
    files = boot.files(host, root, place.env)
    costs = [
        *audit.costs(files, root, count),
        audit.Cost(name, "note", len(note.encode()), count(note), []),
    ]
    rules, is_counted = audit.rules_to_offer(files) if args.init else "", tokens.has_vocabulary(place.env)
    total, advice = sum(cost.tokens for cost in costs), list(_advice(costs))
    lines = [*(f"Created {name}." for name in created), *_table(costs, total, is_counted), *advice]
    if rules:
        lines += ["", "AGENTS.md is left to you. These rules may help there:", "", rules]
    rows = [asdict(cost) | ({"path": None} if cost.kind == "note" else {}) for cost in costs]
    data = {"files": rows, "tokens": total, "estimated": not is_counted, "advice": advice}
    text = "\n".join(lines).replace(f" {root}/", " ")
    emit(args.json, data | {"created": created, "agents_rules": rules or None}, text)


def _advice(costs: list[audit.Cost]) -> Iterator[str]:
    if sum(cost.tokens for cost in costs) > (limit := table("handoff")["audit"]["total"]):
        yield f"That is over {limit:,} tokens in every request. Start with the largest file."
    if not any(cost.kind == "handoff" for cost in costs):
        yield "There is no HANDOFF.md. `phoenix handoff` writes one, and `phoenix audit --init` a blank one."


def _table(costs: list[audit.Cost], total: int, is_counted: bool) -> Iterator[str]:
    yield f"{'tokens':>7}  {'bytes':>7}  file"
    for cost in costs:
        yield f"{cost.tokens:>7,}  {cost.bytes:>7,}  {cost.path}"
        yield from (f"{'':18}- {each}" for each in cost.advice)
    method = "by cl100k_base" if is_counted else "estimated, until `phoenix download`"
    yield f"{total:>7,}  {'':7}  in all ({method}; the model counts 15-45% more)"
