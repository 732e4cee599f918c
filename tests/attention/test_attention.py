import pytest

from phoenix.attention import cues, fade, heard, place, sentences, terms
from phoenix.attention.budget import Bid, Said
from phoenix.model import Item, Ledger, Source
from phoenix.paths import CONFIG
from phoenix.yamlio import table


def item(kind="insight", speaker="assistant", **fields):
    return Item(id="a", kind=kind, text="x", source=Source(speaker=speaker), **fields)


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("The retries were cached in billing/charge.py", ["retry", "cach", "bill", "charge.py"]),
        ("It doesn't cache retry_count", ["cach", "retry_count"]),
        ("迁移目录", ["迁移", "移目", "目录"]),
        ("用Redis缓存", ["redis", "缓存"]),
        ("папку и папками", ["папк", "папк"]),
        ("किताब पढ़ो", ["किताब", "पढ़ो"]),
    ],
)
def test_terms(text, expected):
    assert terms(text) == expected


@pytest.mark.parametrize(
    "parts",
    [
        ["Use v1.2, e.g. in a.py.", "then stop!", "Why?"],
        ["Call `a. b` (it fails. Always) first.", "**Done.**", "Next"],
        ["1. Wait... for it."],
        ["不要修改。", "为什么？"],
    ],
)
def test_sentences(parts):
    assert sentences(" ".join(parts)) == parts


def test_a_cue_can_need_the_start_of_a_clause_and_is_not_read_in_code_or_idioms():
    assert all("ban" in cues(text) for text in ("ok, please don't", "Fine, but never that", "Dont do it"))
    assert not any("ban" in cues(text) for text in ("I never did", "`never` is a type", "Don't worry"))


def test_every_language_uses_only_cues_that_english_explains():
    known = table("cues/en").keys()
    assert {name for path in (CONFIG / "cues").glob("*.yaml") for name in table(f"cues/{path.stem}")} == set(known)


def test_every_fitted_weight_belongs_to_a_voice():
    assert {name for weights in table("weights").values() for name in weights} - heard() == {"bias"}


def test_fading_halves_and_never_grows():
    assert [fade(8, elapsed, 10) for elapsed in (-5, 0, 10, 30)] == [8, 8, 4, 1]


def test_an_item_falls_through_the_tiers_as_turns_pass():
    finding = item(signals={"finding": 1, "cause": 1, "contrast": 1, "substance": 2.5, "length": 5, "acted_on": 1})
    tiers = [place(finding, Ledger(turn=turn)).tier for turn in range(0, 1500, 20)]
    assert list(dict.fromkeys(tiers)) == ["HOT", "WARM", "COOL", "COLD"]


def test_pins_the_goal_and_rules_are_always_core_and_a_plain_dead_end_stays_hot():
    late = Ledger(turn=10_000)
    always = [item("idea", pinned="global"), item("goal", "user"), item("rule", "user", basis="stated")]
    assert {place(each, late).tier for each in always} == {"CORE"}
    assert place(item("dead_end", basis="stated"), late).tier == "HOT"


def test_each_voice_says_why():
    voices = place(item(signals={"cause": 1, "errand": 1}, mentions=4), Ledger()).voices
    assert list(voices) == ["salience", "judgement", "memory", "risk", "novelty", "witness"]
    assert voices["judgement"][0] > 0.5 > voices["witness"][0]
    assert "gives a cause" in voices["judgement"][1]
    assert "came up again" in voices["memory"][1]


def test_the_budget_goes_to_worth_for_each_unit_and_not_to_repeats():
    bids = [Bid(0.5, 500, frozenset("ab")), Bid(0.4, 100, frozenset("cd")), Bid(0.3, 100, frozenset("cd"))]
    said, taken = Said(), []
    for n in said.best_first(bids):
        said.add(bids[n].terms)
        taken.append(n)
    assert taken == [1, 0]


@pytest.mark.parametrize(
    "said",
    ["Let me check it", "Primero voy a revisar", "Vou ler", "Je vais lire", "Ich prüfe", "Проверю", "现在让我检查"],
)
def test_an_errand_is_an_announcement_too(said):
    assert cues(said) >= {"errand", "announcement"}
