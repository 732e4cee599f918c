"""A copy of Phoenix in which only a prompt such as `wake 0` wakes the scribe, and a reading is two requests."""

import shutil
import sys

from phoenix.paths import CONFIG, HOOKS, PACKAGE

_FEATURE = """
from phoenix.scribe.launching import wake
from phoenix.session import Feature
class Waking(Feature):
    name = "scribe"
    def on_prompt(self, opened, prompt):
        if prompt.text.startswith("wake "):
            wake(opened, float(prompt.text.split()[1]))
        return ()
FEATURE = Waking()
"""
_READING = """
def catch_up(manager, session_id, ask):
    ask(f"first of {session_id}")
    ask(f"second of {session_id}")
"""


def make_copy(root):
    """Make the copy, and return the command line of its tick."""
    for folder in (PACKAGE, HOOKS, CONFIG):
        shutil.copytree(folder, root / folder.name)
    (root / "phoenix/scribe/feature.py").write_text(_FEATURE)
    (root / "phoenix/scribe/reading.py").write_text(_READING)
    with open(root / "phoenix/app.py", "a") as app:
        app.write('\nFEATURES = ("scribe",)\n')
    with open(root / "phoenix/scribe/spending.py", "a") as module:
        module.write("\n_PAUSES = (0.1,)\n")
    with open(root / "hooks/relay.py", "a") as relay:  # or the installed package would come first
        relay.write("\nsys.path.insert(0, FOLDER[:-6])\n_SIGN_OF_LIFE = _QUICK_REPLY = 20\n")
    return [sys.executable, "-I", "-S", str(root / "hooks/tick.py")]
