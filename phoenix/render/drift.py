"""All that a resumed or forked session is told."""

from phoenix.model import Drift
from phoenix.render.facts import drift_lines


def drift_note(drift: Drift) -> str:
    lines = [f"- {line.removeprefix('- ')}" for line in drift_lines(drift)]
    return "\n".join(["# Phoenix note: the repository since this session was last active", *lines])
