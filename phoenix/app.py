"""Puts Phoenix together: the features and the hosts that are registered here are handed to the core."""

from importlib import import_module

from phoenix.hosts import Host
from phoenix.paths import Env, data_home
from phoenix.session import Runtime, SessionManager

# Each is a folder whose feature.py has a FEATURE. Where several have a remark, the first is heard.
FEATURES = (
    "health",
    "memory",
    "rhythm",
    "handoff",
    "report",
    "scribe",
)
# Each is a folder under hosts/ whose host.py has a HOST. The first is the default.
HOSTS = ("claude", "codex", "openclaw")


def hosts() -> list[Host]:
    return [import_module(f"phoenix.hosts.{name}.host").HOST for name in HOSTS]


def host(name: str = "") -> Host:
    """Return the registered host of this name, by default the first."""
    return hosts()[HOSTS.index(name) if name else 0]


def session_manager(env: Env, runtime: Runtime | None = None) -> SessionManager:
    """Return the manager of the user's data folder. Without a `runtime`, it works in this process alone."""
    features = [import_module(f"phoenix.{name}.feature").FEATURE for name in FEATURES]
    return SessionManager(data_home(env), hosts(), features, runtime or Runtime())
