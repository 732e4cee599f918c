import time
from datetime import datetime

import pytest

from phoenix import when
from phoenix.errors import UserError

NOW = time.mktime((2026, 3, 10, 15, 30, 0, 0, 0, -1))


@pytest.mark.parametrize(
    ("given", "start"),
    [
        ("2026-03-02", "2026-03-02 00:00"),
        ("2026-03-02 14:05", "2026-03-02 14:05"),
        (" Yesterday", "2026-03-09 00:00"),
        ("today", "2026-03-10 00:00"),
        ("12h", "2026-03-10 03:30"),
        ("1d", "2026-03-09 15:30"),
        ("1 day ago", "2026-03-09 15:30"),
    ],
)
def test_a_time_is_understood_in_the_local_zone(given, start):
    assert when.start_of(given, NOW) == datetime.fromisoformat(start).timestamp()


@pytest.mark.parametrize("given", ["", "3", "3m", "02/03/2026", "2026-13-01", "-3d", "0000-01-01"])
def test_a_doubtful_time_is_refused_with_the_forms_that_work(given):
    with pytest.raises(UserError, match=r"is not a time\. Give a date"):
        when.start_of(given, NOW)
