"""The time that a question names, such as "yesterday" or "last session". Days and weeks are local, from Monday on."""

import re
from dataclasses import dataclass
from datetime import date, timedelta
from math import inf

from phoenix import when

_WEEKDAYS = ("monday", "tuesday", "wednesday", "thursday", "friday", "saturday", "sunday")
_NUMBERS = {"a": 1, "one": 1, "two": 2, "three": 3, "four": 4, "five": 5, "six": 6, "seven": 7, "ten": 10, "few": 5}
_DAYS = {"day": 1, "week": 7, "month": 30}
_NUMBER = rf"[0-9]{{1,3}}|{'|'.join(_NUMBERS)}"
_NAMED = re.compile(
    rf"""(?<![\w./`"-]) (?P<since>since\ )? (?:
        (?P<session>(?:last|previous|latest)\ (?:session|conversation))
      | (?P<time>last\ time|leave\ off|left\ off)
      | (?P<today>today|this\ (?:morning|afternoon|evening)|hoy|hoje|heute|aujourd'hui|сегодня)
      | (?P<before>the\ day\ before\ )? (?P<yesterday>yesterday|ayer|ontem|gestern|вчера)
      | (?:past|the\ last|last(?=\ (?:{_NUMBER})\ ))\ (?:(?P<many>{_NUMBER})\ )? (?P<span>day|week|month)s?
      | (?P<back>{_NUMBER})\ (?P<step>day|week)s?\ ago
      | (?P<which>this|last|previous)\ (?P<unit>week|month)
      | (?:on\ |last\ |(?<=since\ )) (?P<weekday>{"|".join(_WEEKDAYS)})
      | (?:on\ |(?<=since\ )) (?P<date>[0-9]{{4}}-[0-9]{{2}}-[0-9]{{2}})
    ) (?:['’]s)? (?![\w(/-]|\.\w)""",
    re.IGNORECASE | re.VERBOSE,
)


@dataclass(frozen=True, slots=True)
class Period:
    words: str  # that name it
    since: float = 0
    until: float = inf
    is_last_session: bool = False
    is_vague: bool = False  # beside a subject it only means "before": "how did we deploy last time"


def named_in(text: str, now: float) -> Period | None:
    if not (found := _NAMED.search(text)):
        return None
    if found["session"] or found["time"]:
        return Period(found[0], is_last_session=True, is_vague=bool(found["time"]))
    try:
        first, after = _days(found, when.local(now).date())
        return Period(found[0], when.midnight(first), inf if found["since"] else when.midnight(after))
    except (ValueError, OverflowError, OSError):  # no such date
        return None


def _days(found: re.Match[str], today: date) -> tuple[date, date]:
    """Return the period's first day, and the day after its last."""
    if found["span"]:
        return today - timedelta(_number(found["many"] or "a") * _DAYS[found["span"].lower()]), today + timedelta(1)
    if found["unit"]:
        return _calendar(today, found["unit"].lower(), is_current=found["which"].lower() == "this")
    if not found["back"]:
        return (day := _day(found, today)), day + timedelta(1)
    step = _DAYS[found["step"].lower()]
    day = today - timedelta(_number(found["back"]) * step)
    margin = timedelta(step * 3 if found["back"].lower() == "few" else step // 2)
    return day - margin, day + margin + timedelta(1)


def _day(found: re.Match[str], today: date) -> date:
    if found["date"]:
        return date.fromisoformat(found["date"])
    if found["weekday"]:
        return today - timedelta((today.weekday() - _WEEKDAYS.index(found["weekday"].lower())) % 7 or 7)
    return today - timedelta(0 if found["today"] else 2 if found["before"] else 1)


def _calendar(today: date, unit: str, *, is_current: bool) -> tuple[date, date]:
    def start(day: date) -> date:
        return day - timedelta(day.weekday()) if unit == "week" else day.replace(day=1)

    current = start(today)
    return (current, today + timedelta(1)) if is_current else (start(current - timedelta(1)), current)


def _number(word: str) -> int:
    return _NUMBERS.get(word.lower()) or int(word)
