"""A hook event in, a reply out: the same code in the daemon and in a hook's own process."""

from phoenix.lifecycle.dispatch import handle

__all__ = ["handle"]
