"""Each hook goes to the host that it names."""

import json
import subprocess
import sys

import pytest

from phoenix.hosts.capping import capped, utf8_bytes
from phoenix.paths import HOOKS
from phoenix.text import units


@pytest.mark.posix
@pytest.mark.parametrize(("name", "is_served"), [("claude", True), ("unheard-of", False)])
def test_a_hook_is_served_by_the_host_that_it_names_whatever_its_payload_looks_like(user, name, is_served):
    session = user.session().work()
    command = [sys.executable, "-I", "-S", HOOKS / "tick.py", f"--host={name}"]
    payload = json.dumps(session.payload("UserPromptSubmit", prompt="/phoenix checkpoint"))
    done = subprocess.run(command, input=payload, env=user.env | session.env, capture_output=True, text=True)
    assert (done.returncode, "checkpoint saved" in done.stdout) == (0, is_served)


@pytest.mark.parametrize(("measure", "kept"), [(units, 4750), (utf8_bytes, 2375)])
def test_a_text_is_cut_at_a_whole_character_in_the_host_s_unit(measure, kept):
    assert capped("🔥" * 6000, measure) == "🔥" * kept + "…"
