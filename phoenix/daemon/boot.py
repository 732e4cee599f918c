"""Starts the daemon without the modules that its libraries would load for nothing."""

import os
import sys
from contextlib import suppress
from importlib.util import find_spec


def main() -> None:
    # A client kills a timed-out hook's descendants, but cannot find an orphan.
    if sys.platform != "win32" and os.fork():
        os._exit(0)
    unwanted = ["rich", "_ssl"]  # it has no terminal and no network
    if find_spec("_sha1") and (find_spec("_sha2") or find_spec("_sha256")):  # some builds have only OpenSSL's digests
        unwanted.append("_hashlib")
    sys.modules.update(dict.fromkeys(unwanted))  # type: ignore[arg-type]  # 10 MB in all
    from phoenix.daemon import control

    with suppress(TimeoutError), control.lock(dict(os.environ)).acquire(0.1):  # a look at it takes the lock too
        with suppress(OSError):
            os.write(1, b"\n")  # whoever launched it may go on
        os.dup2(os.open(os.devnull, os.O_WRONLY), 1)
        from phoenix.daemon import server

        server.main()
