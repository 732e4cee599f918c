"""The client's side: its payloads and replies, its settings and process, and installing into it."""
