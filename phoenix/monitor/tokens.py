"""Counts tokens with tiktoken's vocabulary, or estimates that count. Only `download` ever uses the network."""

import os
from functools import cache
from hashlib import sha1, sha256
from importlib.util import find_spec
from itertools import islice
from pathlib import Path
from typing import TYPE_CHECKING

from phoenix.errors import UserError
from phoenix.monitor.fetching import fetch
from phoenix.paths import Env, data_home

if TYPE_CHECKING:
    from tiktoken import Encoding

# The daemon loads only the commonest tokens, for an eighth of the memory. It counts a little more, which is calibrated.
IN_DAEMON = 12_500

_URL = "https://openaipublic.blob.core.windows.net/encodings/cl100k_base.tiktoken"
_SHA256 = "223921b76ee99bde995b7ff738513eef100fb51d18c93597a113bcffe865b2a7"
_FETCH = "import os, tiktoken; os.umask(0o077); tiktoken.get_encoding('cl100k_base')"
_CHUNK = 4096  # the tokenizer's time is quadratic in a run without a break, and a very long one makes it panic
_SAMPLE = 256 << 10


def vocabulary(env: Env) -> Path:
    """Where tiktoken caches the file."""
    folder = env.get("TIKTOKEN_CACHE_DIR") or data_home(env) / "vocabulary"
    return Path(folder, sha1(_URL.encode()).hexdigest())


def has_vocabulary(env: Env) -> bool:
    path = vocabulary(env)
    return path.is_file() and sha256(path.read_bytes()).hexdigest() == _SHA256


@cache
def encoding(path: Path, size: int | None = None) -> "Encoding | None":
    """Takes a few tenths of a second, once. Built from the file, since tiktoken would download a missing one."""
    from base64 import b64decode

    try:
        from tiktoken import Encoding
    except ImportError:  # it has no wheel for Windows on Arm
        return None
    if sha256(path.read_bytes()).hexdigest() != _SHA256:
        return None
    with path.open("rb") as file:
        ranks = {b64decode(token): int(rank) for token, rank in map(bytes.split, islice(file, size))}
    pieces = r"'(?i:[sdmt]|ll|ve|re)|[^\r\n\p{L}\p{N}]?+\p{L}++|\p{N}{1,3}+"  # cl100k_base's own
    pieces += r"| ?[^\s\p{L}\p{N}]++[\r\n]*+|\s++$|\s*[\r\n]|\s+(?!\S)|\s"
    built = Encoding("cl100k_base", pat_str=pieces, mergeable_ranks=ranks, special_tokens={})
    ranks.clear()  # the tokenizer has its own copy, which is all that counting needs
    return built


def estimate(text: str) -> int:
    """About what `count` gives, at no cost: 3.8 ASCII characters a token, and 2.6 bytes of anything else."""
    plain = len(text.encode("ascii", "ignore"))
    return round(plain / 3.8 + (len(text.encode("utf-8", "replace")) - plain) / 2.6)


def count(text: str, env: Env, size: int | None = None) -> int:
    """Tokens by the vocabulary if it has been downloaded, else the estimate. A model counts 15-45% more."""
    path = vocabulary(env)
    if not text or not path.is_file() or not (coder := encoding(path, size)):
        return estimate(text)
    sample = text[:_SAMPLE]
    counted = sum(len(coder.encode_ordinary(sample[n : n + _CHUNK])) for n in range(0, len(sample), _CHUNK))
    return round(counted * len(text) / len(sample))


def download(env: Env, seconds: float = 30) -> None:
    """Fetch the vocabulary unless it is there. In a process of its own, because tiktoken's download has no timeout."""
    if has_vocabulary(env):
        return
    if not find_spec("tiktoken"):
        raise UserError("tiktoken has no build for this system, so tokens are estimated.")
    fetch("the vocabulary", _FETCH, env | {"TIKTOKEN_CACHE_DIR": os.fspath(vocabulary(env).parent)}, seconds)
    if not has_vocabulary(env):
        raise UserError(f"it could not be saved in {vocabulary(env).parent}. Mend that, then run `phoenix download`.")
