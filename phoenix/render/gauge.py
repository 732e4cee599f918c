"""Context pressure in a few characters."""

from phoenix.model import Write
from phoenix.monitor.pressure import Reading
from phoenix.text import ago

_COLOURS = {"green": "32", "yellow": "33", "orange": "38;5;208", "red": "31", "unknown": "2"}


def thousands(tokens: int) -> str:
    return f"{tokens / 1e6:g}M" if tokens >= 1e6 and not tokens % 100_000 else f"{round(tokens / 1000)}k"


def bar(reading: Reading, width: int = 10, *, colour: bool = True) -> str:
    filled = min(round((reading.percent or 0) * width / 100), width)
    text = f"{'█' * filled}{'░' * (width - filled)} {'?' if reading.percent is None else round(reading.percent)}%"
    return f"\x1b[{_COLOURS[reading.zone]}m{text}\x1b[0m" if colour else text


def fill(found: Reading, *, colour: bool = True) -> str:
    size = f" {thousands(found.tokens)}/{thousands(found.window)}" if found.tokens and found.window else ""
    return f"{bar(found, colour=colour)}{size}, {found.zone}"


def tokens_left(found: Reading, point: int | None) -> int | None:
    return max(point - found.tokens, 0) if point and found.tokens else None


def outlook(found: Reading, history: list[Write]) -> str:
    """Return how far off the next checkpoint and compaction are, and when the last checkpoint was."""
    points = {"checkpoint": found.checkpoint_at, "compaction": found.compacts_at}
    facts = [f"{name} in {thousands(left)}" for name, point in points.items() if (left := tokens_left(found, point))]
    last = history[-1] if history else None
    return " · ".join([*facts, f"saved {ago(last.at.timestamp())} ({last.trigger})" if last else "not saved yet"])


def status_line(reading: Reading, saved: bool) -> str:
    """`saved`: whether this cycle has its checkpoint."""
    if not (reading.tokens and reading.window and reading.checkpoint_at):
        return "Phoenix"
    parts = [f"Phoenix {bar(reading)} of {thousands(reading.window)}"]
    if not reading.due:
        parts.append(f"checkpoint in {thousands(reading.checkpoint_at - reading.tokens)}")
    else:
        parts += ["checkpoint saved"] * saved
        if reading.compacts_at:
            parts.append(f"compaction in {thousands(max(reading.compacts_at - reading.tokens, 0))}")
    return " · ".join(parts)
