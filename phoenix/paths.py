"""Where Phoenix's own files are, in a wheel or a checkout, and where the user's data goes."""

from pathlib import Path

PACKAGE = Path(__file__).resolve().parent


def _shipped(name: str) -> Path:
    packed = PACKAGE / f"_{name}"
    return packed if packed.is_dir() else PACKAGE.parent / name


CONFIG = _shipped("config")
HOOKS = _shipped("hooks")
