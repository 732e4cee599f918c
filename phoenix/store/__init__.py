"""SQLite, the curation file, and files that are written whole or not at all."""
