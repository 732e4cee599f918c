"""Odd values for property tests."""

from hypothesis import strategies as st

TEXT = st.text(st.characters(), max_size=20) | st.sampled_from(["\ud800", "\0", "\x1b]0;x\x07", "../..", "/", "1e999"])
JSON = st.recursive(
    st.none() | st.booleans() | st.integers() | st.floats() | TEXT,
    lambda inner: st.lists(inner, max_size=3) | st.dictionaries(TEXT, inner, max_size=3),
    max_leaves=5,
)


@st.composite
def mutated(draw, value):
    """The value, with one part at any depth removed or replaced."""
    if not (value and isinstance(value, dict | list)) or draw(st.integers(0, 9)) == 0:
        return draw(JSON)
    copy = value.copy()
    key = draw(st.sampled_from(list(value) if isinstance(value, dict) else range(len(value))))
    if draw(st.integers(0, 4)) == 0:
        del copy[key]
    else:
        copy[key] = draw(mutated(value[key]))
    return copy
