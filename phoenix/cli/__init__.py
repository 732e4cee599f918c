"""The command line. Each command is a module with `arguments(parser)` and `run(args)`, imported only when it runs."""

import argparse
import io
import os
import sys
from importlib import import_module

from phoenix import __version__
from phoenix.cli.output import warn
from phoenix.errors import UserError
from phoenix.text import one_line

_GROUPS = {
    "setting up": {
        "install": "register the hooks, skills and MCP server with your coding agent",
        "uninstall": "take back what `install` added",
        "doctor": "check the installation end to end",
        "demo": "play a sample session through three compactions",
        "download": "fetch the token vocabulary and the embedding model",
        "scribe": "let a model read the dialogue, and see what that costs",
    },
    "looking": {
        "status": "show the context pressure and health of live sessions",
        "list": "list this project's sessions, with what came of each",
        "rules": "list the rules and pins that every session of this project gets",
        "show": "show a checkpoint, or explain one item",
        "resume": "print the note of a session, a checkpoint or a handoff",
        "diff": "show what a compaction dropped and what came back",
        "extract": "print the checkpoint or the note of any transcript",
        "rhythm": "draw a session's pulse and fatigue",
        "report": "write one HTML page on a project or a session",
        "audit": "count the tokens of what loads at every start",
    },
    "keeping and correcting": {
        "checkpoint": "write a checkpoint now",
        "remember": "pin an item, so that it leads every note",
        "done": "close items, which leave the notes and stay in recall",
        "forget": "remove an item, or erase a session or a project",
        "edit": "edit a checkpoint",
        "undo": "take back the last remember, forget, done or edit",
        "handoff": "wrap up for a person, another machine or another agent",
        "concepts": "list and define the project's own terms",
    },
    "across sessions": {
        "import": "make old transcripts searchable, or take in an export",
        "export": "write what is stored as plain files, for another machine",
        "recall": "search earlier sessions",
        "expand": "show the dialogue around a hit, an item or a line",
        "wisdom": "review what may reach your other projects",
    },
    "started for you": {
        "statusline": "print one line for the client's status line",
        "mcp": "serve MCP on standard input and output",
        "daemon": "start, stop or inspect the daemon",
    },
}
COMMANDS = {name: purpose for group in _GROUPS.values() for name, purpose in group.items()}


def parser(name: str) -> argparse.ArgumentParser:
    """The parser of one command. A command reports bad usage with `args.error`."""
    made = argparse.ArgumentParser(prog=f"phoenix {name}", description=COMMANDS[name], allow_abbrev=False)
    module = import_module(f"phoenix.cli.{'import_' if name == 'import' else name}")
    module.arguments(made)
    made.set_defaults(run=module.run, error=made.error)
    return made


def main() -> int:
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(encoding="utf-8", errors="replace")
    try:
        return run(sys.argv[1:])
    except Exception as error:
        from traceback import extract_tb

        frames = extract_tb(error.__traceback__)[-4:]
        where = " > ".join(f"{os.path.basename(frame.filename)}:{frame.lineno}" for frame in frames)
        warn(f"unexpected {type(error).__name__}: {one_line(str(error), 200)} ({where}). Try `phoenix doctor`.")
        return 1


def run(argv: list[str]) -> int:
    """Exit 0 on success, 1 on a refusal, 2 on bad usage."""
    name = argv[0] if argv else "--help"
    try:
        if name in COMMANDS:
            args = parser(name).parse_args(argv[1:])
            code: int = args.run(args) or 0
        else:
            code = _without_a_command(name)
        sys.stdout.flush()
        return code
    except BrokenPipeError:
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        return 0
    except KeyboardInterrupt:
        return 130
    except UserError as error:
        warn(str(error))
    except OSError as error:
        warn(_explained(error))
    return 1


def _without_a_command(word: str) -> int:
    if word == "--version":
        print(f"phoenix {__version__}")
    elif word in ("-h", "--help", "help"):
        print(
            "usage: phoenix COMMAND [--help]\n       phoenix --version\n\nKeeps the thread of a coding agent's session."
        )
        for title, group in _GROUPS.items():
            print(f"\n{title}:", *(f"  {name:12}{purpose}" for name, purpose in group.items()), sep="\n")
    else:
        from difflib import get_close_matches

        near = "".join(f"; the nearest is `{each}`" for each in get_close_matches(word[:40].lower(), COMMANDS, 1))
        hint = "; options go after the command" if word.startswith("-") else near
        warn(f"`{one_line(word, 40)}` is not a command{hint}. `phoenix --help` lists them.")
        return 2
    return 0


def _explained(error: OSError) -> str:
    if error.filename:
        return f"{one_line(str(error.filename), 300)}: {error.strerror}."
    try:
        os.getcwd()
    except OSError:
        return "The working folder no longer exists. Change to another."
    return f"{error.strerror or error}."
