import json
import re
from importlib.resources import files
from pathlib import Path

from hypothesis import given
from hypothesis import strategies as st

from phoenix.handoff import codex
from phoenix.monitor import tokens

PHRASES = ["src/billing/gateway/retry_policy.py", "the key of each payment attempt row", "implementation", "α", "12.5"]
TEXTS = st.lists(st.sampled_from([*PHRASES, " ", ", ", " | ", "/"]) | st.text(max_size=4), max_size=40).map("".join)


def count(text):
    return len(tokens.encoding(Path(str(files("tiktoken_ext") / "data/cl100k_base.tiktoken"))).encode_ordinary(text))


@given(TEXTS)
def test_the_codex_alone_decodes_the_summary(text):
    summary, table = json.loads(json.dumps(codex.encode(text)))
    by_its_rules = "".join(table["encoding"].get(character, character) for character in summary)
    assert by_its_rules == codex.decode(summary, table) == text


@given(st.lists(st.sampled_from([*PHRASES, "and", "Rule:", "|"]), max_size=40).map(" ".join))
def test_each_abbreviation_saves_more_tokens_than_its_entry_costs(text):
    summary, table = codex.encode(text)
    for sign, phrase in table["encoding"].items():
        assert count(summary.replace(sign, phrase)) - count(summary) > count(f' "{sign}": "{phrase}",')


def test_a_long_repeated_path_is_abbreviated_and_a_repeated_word_is_not():
    summary, table = codex.encode(" ".join(f"implementation {n} {PHRASES[0]} {n}" for n in range(5)))
    assert [PHRASES[0] in phrase for phrase in table["encoding"].values()] == [True]
    assert len(re.findall("implementation", summary)) == 5
