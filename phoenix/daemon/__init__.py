"""One process a user that keeps sessions in memory, so that hooks cost next to nothing. Optional."""
