"""Keeping a ledger: entering and pruning items, later words that revise them, curation and inheritance."""
