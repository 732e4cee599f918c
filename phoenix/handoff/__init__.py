"""HANDOFF.md, handoff.json and the concept map, out and in."""
