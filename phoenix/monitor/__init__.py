"""Context pressure, and signs that a context is wearing out."""
