"""OpenClaw: its plugin, its conversations and their rows, and installing."""
