"""Phoenix keeps the thread of a coding agent's session. Programs use its commands and files, not its modules."""

__version__ = "2.0.0"
__all__ = ["__version__"]
