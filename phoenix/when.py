"""Times as people name them."""

import re
from datetime import date, datetime, timedelta

from phoenix.errors import UserError
from phoenix.text import one_line

FORMS = "a date such as 2026-03-02, `today`, `yesterday`, or a span such as `12h`, `3d` or `2w`"
_SPAN = re.compile(r"([0-9]{1,4}) ?(h|d|w|hours?|days?|weeks?)(?: ago)?")
_SECONDS = {"h": 3600, "d": 86400, "w": 7 * 86400}
_DAYS_BACK = {"today": 0, "yesterday": 1}


def start_of(when: str, now: float) -> float:
    """Return the moment that `--since` names. A day starts at local midnight. Raises `UserError`."""
    words = " ".join(when.lower().split())
    if span := _SPAN.fullmatch(words):
        return now - int(span[1]) * _SECONDS[span[2][0]]
    if words in _DAYS_BACK:
        return midnight(local(now).date() - timedelta(_DAYS_BACK[words]))
    try:
        return datetime.fromisoformat(words.upper()).timestamp()
    except (ValueError, OverflowError, OSError):
        raise UserError(f"`{one_line(when, 40)}` is not a time. Give {FORMS}.") from None


def local(moment: float) -> datetime:
    return datetime.fromtimestamp(moment).astimezone()


def midnight(day: date) -> float:
    return datetime(day.year, day.month, day.day).astimezone().timestamp()
