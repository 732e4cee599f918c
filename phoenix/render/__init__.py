"""Views of a ledger: the checkpoint, the note and the report."""
