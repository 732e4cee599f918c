"""OpenAI's Codex: the CLI, and the editors and the app that run it."""
