"""Starts the daemon without the modules that its libraries would load for nothing."""

import sys
from importlib.util import find_spec


def main() -> None:
    unwanted = ["rich", "_ssl"]  # it has no terminal and no network
    if find_spec("_sha1") and (find_spec("_sha2") or find_spec("_sha256")):  # some builds have only OpenSSL's digests
        unwanted.append("_hashlib")
    sys.modules.update(dict.fromkeys(unwanted))  # type: ignore[arg-type]  # 10 MB in all
    from phoenix.daemon import server

    server.main()
