"""Runs a library's download in a process of its own, where it can be given a time limit."""

import subprocess
import sys

from phoenix.errors import UserError
from phoenix.paths import Env
from phoenix.redact import redact
from phoenix.text import one_line

# The libraries wrap what went wrong in general advice, so only the first exception is told.
_TELL_THE_CAUSE = """import sys
def tell(kind, error, trace):
    while cause := error.__cause__ or error.__context__:
        error = cause
    print(f"\\n{type(error).__name__}:", *str(error).split(), file=sys.stderr)
sys.excepthook = tell
"""


def fetch(what: str, code: str, env: Env, seconds: float) -> str:
    """Run Python code that imports nothing from the working folder, and return its output. Raises `UserError`."""
    command = [sys.executable, "-I", "-X", "utf8", "-c", _TELL_THE_CAUSE + code]
    try:
        done = subprocess.run(
            command, env=env, capture_output=True, encoding="utf-8", errors="replace", timeout=seconds
        )
    except subprocess.TimeoutExpired:
        raise UserError(f"{what} did not arrive within {seconds:g} seconds. {_cure('', env)}") from None
    if done.returncode:
        cause = done.stderr.strip().rpartition("\n")[2] or f"exit status {done.returncode}"
        raise UserError(f"{what} could not be fetched ({one_line(redact(cause), 200)}). {_cure(cause, env)}")
    return done.stdout


def _cure(cause: str, env: Env) -> str:
    proxies = {name: value for name, value in env.items() if value and name.lower() in ("https_proxy", "all_proxy")}
    socks = [name for name, value in proxies.items() if value.lower().startswith("socks")]
    if socks and "socks" in cause.lower():
        step = f"{socks[0]} names a SOCKS proxy: name an HTTP one, or add pysocks and socksio to {sys.prefix}"
    elif "CERTIFICATE_VERIFY_FAILED" in cause:
        step = "Name your network's certificates in SSL_CERT_FILE and REQUESTS_CA_BUNDLE"
    elif cause.startswith(("PermissionError", "NotADirectoryError", "FileExistsError")) or "No space" in cause:
        step = "Make the cache folder writable"
    elif proxies:
        step = f"Check the proxy in {' and '.join(proxies)}"
    else:
        step = "Check the network"
    return f"{step}, then run `phoenix download`."
