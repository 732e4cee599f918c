"""The command line. Each command is a module with `arguments(parser)` and `run(args)`, imported only when it runs."""

import argparse
import io
import os
import sys
from importlib import import_module

from phoenix import __version__
from phoenix.errors import Refusal
from phoenix.text import clean

COMMANDS = {
    "install": "register the hooks, skills and MCP server with Claude Code",
    "uninstall": "take them back",
    "doctor": "check the installation end to end",
    "demo": "play a sample session through three compactions",
    "download": "fetch the token vocabulary and the embedding model",
    "status": "context pressure and health of live sessions",
    "statusline": "one line for the client's status line",
    "checkpoint": "write a checkpoint now",
    "list": "list this project's sessions",
    "show": "show a checkpoint, or explain one item",
    "resume": "print the note of a session, a checkpoint or a handoff",
    "diff": "what a compaction dropped and what came back",
    "extract": "print the checkpoint or the note of any transcript",
    "remember": "pin an item",
    "forget": "remove an item, or erase a session or a project",
    "edit": "edit a checkpoint",
    "handoff": "wrap up for a person, another machine or another agent",
    "concepts": "the project's own vocabulary",
    "audit": "the token cost of what loads at every start",
    "import": "index old transcripts",
    "recall": "search earlier sessions",
    "wisdom": "review what may cross projects",
    "mcp": "serve MCP on standard input and output",
    "rhythm": "draw a session's rhythm",
    "report": "write one HTML page on a project or a session",
    "daemon": "start, stop or inspect the daemon",
}


def parser(*wanted: str) -> argparse.ArgumentParser:
    """The parser, with the arguments of the `wanted` commands."""
    top = argparse.ArgumentParser(prog="phoenix", description="Keeps the thread of a Claude Code session.")
    top.add_argument("--version", action="version", version=f"phoenix {__version__}")
    commands = top.add_subparsers(dest="command", metavar="COMMAND")
    for name, purpose in COMMANDS.items():
        command = commands.add_parser(name, help=purpose, description=purpose, allow_abbrev=False)
        if name in wanted:
            module = import_module(f"phoenix.cli.{'import_' if name == 'import' else name}")
            module.arguments(command)
            command.set_defaults(run=module.run)
    return top


def main(argv: list[str] | None = None) -> int:
    """Exit 0 on success, 1 on a refusal, 2 on bad usage."""
    argv = sys.argv[1:] if argv is None else argv
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(encoding="utf-8", errors="replace")
    top = parser(*argv[:1])
    args = top.parse_args(argv)
    if not args.command:
        top.print_help()
        return 0
    try:
        code: int = args.run(args) or 0
        sys.stdout.flush()
        return code
    except BrokenPipeError:
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        return 0
    except KeyboardInterrupt:
        return 130
    except Refusal as error:
        problem = str(error)
    except OSError as error:
        problem = f"{error.filename}: {error.strerror}." if error.filename else f"{error}."
    print(f"phoenix: {clean(problem)}", file=sys.stderr)
    return 1
