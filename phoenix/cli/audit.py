"""`phoenix audit`: the token cost of what loads at every start, and what to trim."""

from argparse import ArgumentParser, Namespace
from dataclasses import asdict
from functools import partial

from phoenix.cli.common import here
from phoenix.cli.output import add_json, emit
from phoenix.handoff import audit, boot
from phoenix.lifecycle import starts
from phoenix.lifecycle.keeper import OpenSession, new_session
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
        note = starts.startup(OpenSession(place.keeper, new_session("", place.project, place.env), saved=False))
    files = boot.files(root, place.env)
    costs = audit.costs(files, root, count)
    costs.append(audit.Cost("the note of the next start", "note", len(note.encode()), count(note), []))
    total, limit = sum(cost.tokens for cost in costs), table("handoff")["audit"]["total"]
    advice = [f"That is over {limit:,} tokens in every request. Start with the largest file."] if total > limit else []
    if not any(cost.kind == "handoff" for cost in costs):
        advice.append("There is no HANDOFF.md. `phoenix handoff` writes one, and `phoenix audit --init` a blank one.")
    rules, counted = audit.rules_to_offer(files) if args.init else "", tokens.has_vocabulary(place.env)
    lines = [f"Created {name}." for name in created] + [f"{'tokens':>7}  {'bytes':>7}  file"]
    for cost in costs:
        lines.append(f"{cost.tokens:>7,}  {cost.bytes:>7,}  {cost.path}")
        lines += [f"{'':18}- {each}" for each in cost.advice]
    method = "by cl100k_base" if counted else "estimated, until `phoenix download`"
    lines += [f"{total:>7,}  {'':7}  in all ({method}; Claude counts 15-45% more)", *advice]
    lines += ["", "AGENTS.md is left to you. These rules may help there:", "", rules] if rules else []
    rows = [asdict(cost) | ({"path": None} if cost.kind == "note" else {}) for cost in costs]
    data = {"files": rows, "tokens": total, "estimated": not counted, "advice": advice}
    text = "\n".join(lines).replace(f" {root}/", " ")
    emit(args.json, data | {"created": created, "agents_rules": rules or None}, text)
