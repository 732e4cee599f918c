"""The types of arguments that several commands take."""

import time
from argparse import ArgumentTypeError

from phoenix import when
from phoenix.errors import UserError


def positive(given: str) -> int:
    if not (given.isascii() and given.isdecimal() and len(given) < 19 and int(given)):
        raise ArgumentTypeError("should be a whole number above 0")
    return int(given)


def name(given: str) -> str:
    """An empty one, such as an unset variable in a script, must not pass for the default."""
    if not given.strip():
        raise ArgumentTypeError("should not be empty")
    return given


def since(given: str) -> float:
    try:
        return when.start_of(given, time.time())
    except UserError as error:
        raise ArgumentTypeError(str(error)) from None
