"""The client's status line."""

import sys

sys.path.insert(0, __file__[: -len("statusline.py")])
from relay import run

run("statusline")
