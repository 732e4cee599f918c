"""The agent clients that Phoenix works in."""
