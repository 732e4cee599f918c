"""`phoenix statusline`: one line for the client's status line, from the JSON that the client sends."""

import os
import sys
from argparse import ArgumentParser, Namespace

from phoenix.errors import UserError
from phoenix.paths import relay


def arguments(parser: ArgumentParser) -> None:
    parser.epilog = "Pipe the client's status line JSON into it, from your own status line script."


def run(args: Namespace) -> None:
    if sys.stdin.isatty():
        raise UserError("This reads the client's status line JSON on standard input. `phoenix status` is for people.")
    os.write(1, relay.reply_to("statusline") + b"\n")
