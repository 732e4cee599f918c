"""`phoenix mcp`: serve MCP on standard input and output."""

import os
from argparse import ArgumentParser, Namespace
from pathlib import Path

from phoenix import app
from phoenix.hosts import process
from phoenix.paths import relay


def arguments(parser: ArgumentParser) -> None:
    """It takes none: the client tells it all in the environment."""


def run(args: Namespace) -> None:
    from phoenix.mcp.server import server  # the SDK takes most of a second to import
    from phoenix.mcp.tools import Tools

    started_in, folder = app.hosts()[0].surroundings(dict(os.environ))
    server(Tools(relay.passed_on(dict(os.environ)), Path(folder or Path.cwd()), started_in, process.parent())).run()
