import pytest

from tests import surface

pytestmark = pytest.mark.posix


def test_no_released_name_disappears_and_none_is_added_unawares(user):
    now, before = (
        {(place, name) for place, names in each.items() for name in ("", *names)}
        for each in (surface.present(user), surface.released())
    )
    assert not before - now, "scripts rely on these"
    assert not now - before, "`python -m tests.surface` adds these, which then must stay for good"
