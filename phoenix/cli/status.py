"""`phoenix status`: each live session's pressure and health."""

import time
from argparse import ArgumentParser, Namespace
from collections.abc import Iterator
from contextlib import suppress
from typing import Any

from rich.console import Console, Group, RenderableType
from rich.live import Live
from rich.text import Text

from phoenix.cli.common import Here, here
from phoenix.cli.output import add_json, emit
from phoenix.lifecycle import endings, reminders
from phoenix.lifecycle.follow import follow, reading
from phoenix.lifecycle.keeper import OpenSession
from phoenix.lifecycle.notes import ago
from phoenix.monitor.pressure import Reading
from phoenix.render.gauge import bar, thousands
from phoenix.text import clean


def arguments(parser: ArgumentParser) -> None:
    parser.add_argument("--watch", action="store_true", help="keep it up to date until Ctrl-C")
    add_json(parser)


def run(args: Namespace) -> None:
    if args.watch and args.json:
        args.error("--json prints once, so it does not go with --watch")
    with here() as place:
        if args.json:
            emit(True, [_facts(visit, found) for visit, found in _live(place)], "")
        elif not args.watch:
            Console(width=None if Console().is_terminal else 160).print(_screen(place))
        else:
            with suppress(KeyboardInterrupt), Live(_screen(place), auto_refresh=False) as live:
                while True:
                    time.sleep(1)
                    live.update(_screen(place), refresh=True)


def _live(place: Here) -> list[tuple[OpenSession, Reading]]:
    listed = [each for each in place.keeper.sessions.find(state="live") if not endings.has_died(each)]
    visits = [visit for each in listed if not (visit := place.keeper.peek(each.id)).session.off]
    for visit in visits:
        follow(visit)
    return [(visit, reading(visit)) for visit in visits]


def _left(found: Reading, point: int | None) -> int | None:
    return max(point - found.tokens, 0) if point and found.tokens else None


def _facts(visit: OpenSession, found: Reading) -> dict[str, Any]:
    session = visit.session
    last = session.history[-1].model_dump(mode="json") | {"path": session.file} if session.history else None
    return {
        "session_id": session.id,
        "project": session.project,
        "folder": session.folder,
        "model": session.gauge.model or None,
        "cycle": session.ledger.cycle,
        "tokens": found.tokens,
        "window": found.window,
        "percent": found.percent,
        "zone": found.zone,
        "until_checkpoint": _left(found, found.checkpoint_at),
        "until_compaction": _left(found, found.compacts_at),
        "last_checkpoint": last,
        "signs": reminders.health(visit),
    }


def _screen(place: Here) -> RenderableType:
    lines = [line for visit, found in _live(place) for line in _lines(visit, found)]
    return Group(*lines) if lines else Text("No session is running.")


def _lines(visit: OpenSession, found: Reading) -> Iterator[Text]:
    session = visit.session
    size = f" {thousands(found.tokens)}/{thousands(found.window)}" if found.tokens and found.window else ""
    yield Text.from_ansi(f"{session.short}  {bar(found)}{size}, {found.zone}  {clean(visit.project.name)}")
    points = {"checkpoint": found.checkpoint_at, "compaction": found.compacts_at}
    facts = [f"{name} in {thousands(left)}" for name, point in points.items() if (left := _left(found, point))]
    last = session.history[-1] if session.history else None
    facts.append(f"saved {ago(last.at.timestamp())} ({last.trigger})" if last else "not saved yet")
    yield Text(f"  {' · '.join(facts)}")
    yield from (Text(clean(f"  {sign['text']}"), "yellow") for sign in reminders.health(visit))
