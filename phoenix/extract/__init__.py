"""Events to a ledger. `fold` hands each event to the module of its speaker, and those ask the module of each kind."""

from phoenix.extract.fold import advance
from phoenix.extract.inheritance import inherit
from phoenix.extract.prompts import asks_to_remember
from phoenix.extract.subjects import rising, wells
from phoenix.extract.work import test_result

__all__ = ["advance", "asks_to_remember", "inherit", "rising", "test_result", "wells"]
