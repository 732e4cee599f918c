"""SessionEnd: writes the checkpoint."""

import sys

sys.path.insert(0, __file__[: -len("session_end.py")])
from relay import run

run("session_end")
