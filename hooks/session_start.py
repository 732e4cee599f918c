"""SessionStart: hands the note back."""

import sys

sys.path.insert(0, __file__[: -len("session_start.py")])
from relay import run

run("session_start")
