"""The HTML report on a project or a session."""
