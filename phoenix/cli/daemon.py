"""`phoenix daemon`: start, stop or inspect it. Hooks start it by themselves."""

import os
from argparse import ArgumentParser, Namespace

from phoenix.cli.output import add_json, emit
from phoenix.daemon import control
from phoenix.paths import relay
from phoenix.text import count


def arguments(parser: ArgumentParser) -> None:
    parser.add_argument("action", nargs="?", choices=("start", "stop", "status"), help="default: status")
    add_json(parser)


def run(args: Namespace) -> None:
    env = relay.passed_on(dict(os.environ))
    if args.action == "stop":
        facts, running = None, False
        said = "The daemon has stopped." if control.stop(env) else "No daemon was running."
    elif facts := control.start(env) if args.action == "start" else control.ask(env):
        held = f"{count(facts['sessions'], 'session')}, {count(facts['events'], 'event')}"
        running, said = True, f"The daemon is running: pid {facts['pid']}, {held}."
    elif running := control.is_running(env):
        said = "A daemon is running but does not answer. Hooks work without it."
    else:
        said = "No daemon is running. The next hook starts one."
    emit(args.json, {"running": running} | {key: (facts or {}).get(key) for key in ("pid", "version")}, said)
