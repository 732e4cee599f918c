"""Configuration: config/default.yaml, then the user's file, the project's `.phoenix.yaml`, and PHOENIX_* variables."""

from phoenix.settings.loading import PROJECT_FILE, load
from phoenix.settings.records import Settings
from phoenix.settings.values import size

__all__ = ["PROJECT_FILE", "Settings", "load", "size"]
