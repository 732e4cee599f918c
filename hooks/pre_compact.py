"""PreCompact: writes the checkpoint, and tells the summariser what to keep."""

import sys

sys.path.insert(0, __file__[: -len("pre_compact.py")])
from relay import run

run("pre_compact")
