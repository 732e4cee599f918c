import pytest
import yaml
from hypothesis import given
from hypothesis import strategies as st

from phoenix import yamlio
from phoenix.errors import NewerData, UserError
from phoenix.model import Checkpoint, Entry, Well
from phoenix.store import checkpoints
from phoenix.text import clean
from tests.strategies import mutated

TRICKY = st.sampled_from(
    ["no", "1.10", "2026-03-02", "~", "a: b", "- x", "#", " x", "x\n", " a\n", "a\n\n", "\n", "0x1f", "a\n b\n"]
)
TEXT = TRICKY | st.text(max_size=70) | st.text("ab \n:#-'\"\\\t", max_size=12)
DATA = st.recursive(
    st.none() | st.booleans() | st.integers() | st.floats(allow_nan=False) | TEXT,
    lambda inner: st.lists(inner, max_size=3) | st.dictionaries(TEXT, inner, max_size=3),
    max_leaves=12,
)


@given(st.dictionaries(TEXT, DATA, min_size=1, max_size=4))
def test_pyyaml_reads_back_exactly_what_was_dumped(data):
    assert yaml.safe_load(yamlio.dump(data)) == yamlio.parse(yamlio.dump(data), "x") == data


@given(st.lists(TEXT.map(clean), min_size=4, max_size=4), st.floats(0, 1))
def test_a_checkpoint_survives_the_round_trip(texts, strength):
    made = Checkpoint(
        rules=[Entry(id="k1", text=texts[0], why=texts[1])],
        gravity_wells=[Well(name=texts[2], strength=strength)],
        resurrection_notes=texts[3],
        team={"unknown": [1, "two"]},
    )
    text = checkpoints.text_of(made)
    assert checkpoints.parse(text, "x").data() == made.data()
    assert checkpoints.is_untouched(text.encode())
    assert not checkpoints.is_untouched(text.encode() + b"# mine\n")


@given(mutated(Checkpoint(goal="Ship", rules=["No pushes"], gravity_wells=["cache"], key_files=["a.py"]).data()))
def test_a_damaged_checkpoint_loads_or_is_refused_by_name(data):
    try:
        loaded = checkpoints.parse(yaml.safe_dump(data), "the file")
    except UserError as error:
        assert str(error).startswith("the file")
    else:
        assert checkpoints.parse(checkpoints.text_of(loaded), "again").rules == loaded.rules


def test_one_written_by_hand_loads():
    found = checkpoints.parse(
        "Goal: Ship it\nRULES:\n  - No pushes\n  - {Text: 1.5, Status: Deferred}\ndecisions:\ngravity_wells: [cache]",
        "x",
    )
    assert (found.goal.text, [rule.text for rule in found.rules]) == ("Ship it", ["No pushes", "1.5"])
    assert found.gravity_wells[0].name == "cache"


BOMB = "a0: &a0 [x, x]\n" + "".join(f"a{n}: &a{n} [*a{n - 1}, *a{n - 1}]\n" for n in range(1, 60))


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("goal: x\nrules:\n  - text: ok\n  - text: [1]", "line 4: `rules.text`"),
        ("goal: x\nrules: [a\nwork: {}", "line 3"),
        ("goal: !!python/object/apply:os.getcwd []", "line 1"),
        ("goal: " + "[" * 40 + "]" * 40, "nested deeper"),
        ("goal: " + "[" * 100_000, "nest"),
        (BOMB, "counting aliases"),
        ("goal: &a [*a]", "counting aliases"),
        ("goal: x\nrules:\n\t- a", "line 3.*tabs"),
        ("name: my-app", "not a Phoenix checkpoint"),
    ],
    ids=range(9),
)
def test_a_refusal_names_the_cause(text, cause):
    with pytest.raises(UserError, match=cause):
        checkpoints.parse(text, "x")


def test_a_newer_one_is_refused():
    with pytest.raises(NewerData):
        checkpoints.parse("schema_version: 2\nrules: 7", "x")
