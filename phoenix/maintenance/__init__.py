"""Work on the store as a whole: import, erase, prune, back up and rebuild."""
