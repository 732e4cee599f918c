"""Events to a ledger. `fold` hands each event to the module of its speaker, and `labels` says what is beyond doubt."""

from phoenix.extract.fold import advance
from phoenix.extract.prompts import asks_to_remember
from phoenix.extract.work import test_result
