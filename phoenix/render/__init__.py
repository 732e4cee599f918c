"""Views of a ledger: the checkpoint and the note."""
