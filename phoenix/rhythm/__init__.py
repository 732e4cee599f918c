"""A session's rhythm: events to samples to a signature. These are heuristics, not measurements of a person."""
