"""Failures that the user can act on."""


class UserError(Exception):
    """An expected failure. Its message says what was wrong, where, and what to do next."""


class NewerData(UserError):
    """Data that a later Phoenix wrote. It must be left untouched."""

    def __init__(self, where: object) -> None:
        super().__init__(f"{where} was written by a newer Phoenix and was left untouched. Upgrade Phoenix to open it.")


class Busy(UserError):
    """Another process or thread holds what is needed."""


class Shortfall(Exception):
    """A check of `phoenix doctor` found something missing, without which Phoenix still works."""


def explained(error: OSError) -> str:
    """Return the cause of a failure of the system, with the file if there is one."""
    cause = error.strerror or error
    return f"Could not use {error.filename}: {cause}." if error.filename else f"{cause}."
