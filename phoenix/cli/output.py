"""Printing. Nothing that a session said can act on the terminal."""

import json
import re
import shutil
import sys
import textwrap
from argparse import ArgumentParser
from collections.abc import Iterable, Sequence
from functools import partial
from typing import TYPE_CHECKING

from phoenix.text import clean, without_system_tags

if TYPE_CHECKING:
    from phoenix.model import Quote


def add_json(parser: ArgumentParser) -> None:
    parser.add_argument("--json", action="store_true", help="print JSON")


def emit(as_json: bool, data: object, text: str) -> None:
    """Print the data, or the text for people."""
    if shown := json.dumps(data, ensure_ascii=False, indent=2) if as_json else text.rstrip("\n"):
        print(_for_its_reader(clean(shown)))


def _for_its_reader(text: str) -> str:
    """In the client's shell the model reads the output, and must not take a quoted tag for its host's."""
    from phoenix.cli.common import running_in  # which imports this module

    escaped = without_system_tags(text)
    return escaped if escaped != text and running_in() else text


def wrapped(text: str) -> str:
    """Return the text with its long lines broken at the terminal's width, each under a hanging indent."""
    if not sys.stdout.isatty():
        return text
    width = min(shutil.get_terminal_size().columns, 120)
    fill = partial(textwrap.fill, width=width, subsequent_indent="      ", break_on_hyphens=False)
    return "\n".join(map(fill, text.split("\n")))


def quote(said: "Quote") -> dict[str, object]:
    """For JSON. Its source is as in a checkpoint: it names a session only if that is another."""
    return {"text": said.text, "source": said.source.model_dump(exclude=None if said.source.session else {"session"})}


def warn(message: str) -> None:
    brief = re.sub(r"\S{300,}", lambda name: f"{name[0][:140]}…{name[0][-140:]}", clean(message))
    print(f"phoenix: {_for_its_reader(brief)}", file=sys.stderr)


def print_table(headings: Sequence[str], rows: Iterable[Sequence[object]]) -> None:
    """Only the last column gives way on a narrow screen."""
    from rich.console import Console
    from rich.table import Table
    from rich.text import Text

    table = Table(box=None, pad_edge=False, header_style="dim")
    for heading in headings:
        table.add_column(heading, no_wrap=heading != headings[-1])
    for row in rows:
        table.add_row(*(Text(clean(str(cell))) for cell in row))
    Console(width=None if sys.stdout.isatty() else 160).print(table)
