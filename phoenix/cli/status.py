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
from phoenix.monitor.pressure import Reading
from phoenix.render.gauge import fill, outlook, tokens_left
from phoenix.session import OpenSession, endings, read_pressure, sync_transcript
from phoenix.text import clean


def arguments(parser: ArgumentParser) -> None:
    parser.add_argument("--watch", action="store_true", help="keep it up to date until Ctrl-C")
    add_json(parser)


def run(args: Namespace) -> None:
    if args.watch and args.json:
        args.error("--json prints once, so it does not go with --watch")
    with here() as place:
        if args.json:
            emit(True, [_facts(opened, found) for opened, found in _live(place)], "")
        elif not args.watch:
            Console(width=None if Console().is_terminal else 160).print(_screen(place))
        else:
            with suppress(KeyboardInterrupt), Live(_screen(place), auto_refresh=False) as live:
                while True:
                    time.sleep(1)
                    live.update(_screen(place), refresh=True)


def _live(place: Here) -> list[tuple[OpenSession, Reading]]:
    listed = [each for each in place.manager.sessions.find(state="live") if not endings.has_died(each)]
    sessions = [opened for each in listed if not (opened := place.manager.peek(each.id)).is_off]
    for opened in sessions:
        sync_transcript(opened)
    return [(opened, read_pressure(opened)) for opened in sessions]


def _facts(opened: OpenSession, found: Reading) -> dict[str, Any]:
    session = opened.session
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
        "until_checkpoint": tokens_left(found, found.checkpoint_at),
        "until_compaction": tokens_left(found, found.compacts_at),
        "last_checkpoint": last,
        "signs": _signs(opened),
    }


def _screen(place: Here) -> RenderableType:
    lines = [line for opened, found in _live(place) for line in _lines(opened, found)]
    return Group(*lines) if lines else Text("No session is running.")


def _lines(opened: OpenSession, found: Reading) -> Iterator[Text]:
    session = opened.session
    yield Text.from_ansi(f"{session.short}  {fill(found)}  {clean(opened.project.name)}")
    yield Text(f"  {outlook(found, session.history)}")
    yield from (Text(clean(f"  {sign['text']}"), "yellow") for sign in _signs(opened))


def _signs(opened: OpenSession) -> list[dict[str, object]]:
    return opened.manager.each_feature(lambda feature: feature.signs(opened))
