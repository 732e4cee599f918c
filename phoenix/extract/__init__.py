"""Events to a ledger."""

from phoenix.extract.fold import advance, asks_to_remember, dropped, inherit, test_result, wells

__all__ = ["advance", "asks_to_remember", "dropped", "inherit", "test_result", "wells"]
