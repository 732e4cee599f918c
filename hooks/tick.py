"""Every other event: keeps the ledger and the pressure current."""

import sys

sys.path.insert(0, __file__[: -len("tick.py")])
from relay import run

run("tick")
