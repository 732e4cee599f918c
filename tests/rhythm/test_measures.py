import pytest
from hypothesis import given
from hypothesis import strategies as st

from phoenix.model import Prompt, Reply, Rewind
from phoenix.rhythm import fold, project
from phoenix.rhythm.fold import MOST_BEATS
from phoenix.rhythm.records import Rhythm
from phoenix.rhythm.signature import record
from tests.rhythm.talks import CIRCLING, EXPLORING, PONDERING, events, folded, heard, paced

TALKS = {
    "fatiguing": paced(40, EXPLORING[:3] + CIRCLING),
    "exploratory": paced(20, EXPLORING),
    "reflective": paced(240, PONDERING),
    "reflective_with_burst": paced(300, PONDERING[:6]) + paced(8, EXPLORING[:3]) + paced(300, PONDERING[6:]),
    "recovered": paced(40, CIRCLING + EXPLORING[:6]),
    "unknown": paced(40, CIRCLING[:5]),
}


@pytest.mark.parametrize("label", TALKS)
def test_a_scripted_conversation_gets_its_label(label):
    assert heard(TALKS[label]).signature.dominant_rhythm == label


@pytest.mark.parametrize("delay", [3, 60, 900])
def test_circling_from_the_start_is_fatiguing_at_any_pace(delay):
    assert heard(paced(delay, CIRCLING * 3)).signature.dominant_rhythm == "fatiguing"


def test_the_trend_says_where_fatigue_is_heading():
    trends = [heard(TALKS[label]).signature.fatigue_trend for label in ("fatiguing", "exploratory", "recovered")]
    assert trends == ["rising", "stable", "falling"]


def test_repetition_is_fatigue_and_unrelated_messages_are_not():
    same, apart = heard(paced(30, CIRCLING[:1] * 5)).samples[-1], heard(paced(30, EXPLORING[:5])).samples[-1]
    assert (same.fatigue, same.fatigue_status, set(same.components.model_dump().values())) == (1, "hard", {1})
    assert (apart.fatigue, apart.fatigue_status, set(apart.components.model_dump().values())) == (0, "fresh", {0})


def test_repetition_counts_even_without_a_content_word():
    assert heard(paced(30, ["No!"] * 5), reply="Okay.").samples[-1].fatigue == 1


def test_going_back_and_forth_keeps_no_direction_but_turns_nowhere_new():
    parts = heard(paced(30, EXPLORING[:2] * 4)).samples[-1].components
    assert parts.DP < 0.5 < 0.7 < min(parts.SC, parts.CC)


@pytest.mark.parametrize(
    "prompts",
    [
        ["登录测试还是失败，令牌过期", "令牌过期，登录测试又失败了", "为什么登录测试说令牌过期"],
        ["Тест входа снова падает: токен истёк", "Опять токен истёк, тест входа падает", "Почему истёк токен входа?"],
    ],
)
def test_circling_is_seen_in_other_scripts(prompts):
    assert heard(paced(30, prompts * 2)).samples[-1].fatigue_status != "fresh"


def test_complaints_that_name_no_subject_are_about_the_last_one():
    complaints = ["it fails again", "same error", "no, it still doesn't work", "try again", "no luck"]
    found = heard(paced(30, [EXPLORING[0], *complaints]), reply="Done.")
    assert found.signature.dominant_rhythm == "fatiguing"


def test_short_questions_on_new_subjects_are_fresh_even_if_each_reply_is_the_same():
    subjects = ["logging", "billing", "layout", "email", "quotas", "ranking"]
    assert heard(paced(15, [f"What about {each}?" for each in subjects])).signature.peak_fatigue == 0


def test_yes_takes_its_subject_from_what_it_answers():
    def agreeing(offers):
        said = [
            (Reply(2 * n + 1, n, "", text), Prompt(2 * n + 2, n, "", "yes, continue")) for n, text in enumerate(offers)
        ]
        return record(folded(event for pair in said for event in pair), "s", "", 0).samples[-1].fatigue

    assert agreeing(EXPLORING) < 0.4
    assert agreeing(CIRCLING) > 0.8


def test_the_formulas_are_the_documented_ones():
    for sample in heard(TALKS["recovered"]).samples:
        parts, limits, scale = sample.components, sample.thresholds, 1.2 - 0.4 * sample.tau_h
        assert sample.fatigue == pytest.approx(0.35 * parts.DP + 0.35 * parts.SC + 0.3 * parts.CC, abs=1e-3)
        assert (limits.soft, limits.hard) == pytest.approx((0.68 * scale, 0.84 * scale), abs=1e-3)


def test_the_pulse_uses_its_range():
    assert heard(paced(3, EXPLORING)).samples[-1].tau_h > 0.85
    assert 0 < heard(paced(1500, ["no"] * 12)).samples[-1].tau_h < 0.05


def test_the_model_s_working_time_is_not_the_user_s_delay():
    quick, slow = (heard(paced(20, EXPLORING), working=seconds).samples for seconds in (1, 3000))
    assert [each.tau_h for each in quick] == [each.tau_h for each in slow]


def test_an_absence_is_a_pause_and_leaves_the_pulse_alone():
    talk = paced(20, EXPLORING)
    away = heard([*talk[:5], (36_000, EXPLORING[5]), *talk[6:]])
    assert [each.tau_h for each in away.samples] == [each.tau_h for each in heard(talk).samples]
    assert [tuple(each.model_dump().values()) for each in away.signature.breathing_events] == [("pause", 6, 36_000)]


def test_a_burst_and_an_onset_are_each_one_event():
    for label, kind, turn in (("reflective_with_burst", "acceleration", 7), ("recovered", "fatigue_onset", 4)):
        found = heard(TALKS[label])
        assert [each.turn for each in found.signature.breathing_events if each.type == kind] == [turn]
        assert kind in found.samples[turn - 1].events


def test_a_plan_is_no_turn_and_words_typed_mid_turn_have_no_delay():
    state = folded([Prompt(1, 5, "", "Do it.", "plan"), Reply(2, 9, "", "Yes."), Prompt(3, 10, "", "Wait.", "queued")])
    assert [(beat.line, beat.delay) for beat in state.beats] == [(3, None)]


def test_a_rewind_takes_its_turns_back():
    kept, abandoned = events(paced(30, EXPLORING[:5])), events(paced(30, EXPLORING[:5] + CIRCLING[:5]))
    after = Prompt(30, 0, "", EXPLORING[0])
    rewound, straight = folded([*abandoned, Rewind(30, 0, "", since=11), after]), folded([*kept, after])
    assert (rewound.turns, rewound.beats) == (6, straight.beats)


def test_the_state_is_bounded():
    found = heard(paced(30, [f"word{n} " * 50 for n in range(MOST_BEATS + 50)]))
    assert (found.total_turns, len(found.samples), found.samples[0].turn) == (MOST_BEATS + 50, MOST_BEATS, 51)
    for prompts in ([" ".join(map(str, range(50_000)))] * 20, [f"word{n} again" for n in range(300)]):
        assert len(folded(events(paced(30, prompts))).model_dump_json()) < 40_000


_texts = st.sampled_from(CIRCLING + EXPLORING) | st.text(max_size=30)
_times = st.floats(0, 4e9)
_steps = st.tuples(st.sampled_from([Prompt, Prompt, Reply]), _times, _texts) | st.tuples(
    st.just(Rewind), _times, st.integers(1, 30)
)


@given(st.lists(_steps, max_size=40))
def test_any_events_stay_in_range_and_fold_alike_one_at_a_time_through_the_store(steps):
    happened = [kind(line, at, "", value) for line, (kind, at, value) in enumerate(steps, 1)]
    state = Rhythm()
    for event in happened:
        fold.advance(state, [event])
        state = Rhythm.model_validate_json(state.model_dump_json())
    assert state == folded(happened)
    for sample in record(state, "s", "", 0).samples:
        assert 0 < sample.tau_h <= 1
        assert all(0 <= part <= 1 for part in sample.components.model_dump().values())


@pytest.mark.parametrize(
    ("labels", "trend", "pattern"),
    [
        (["reflective", "reflective", "exploratory", "exploratory"], "rising", "none"),
        (["exploratory", "exploratory", "recovered", "reflective"], "falling", "occasional"),
        (["fatiguing"] * 3, "stable", "frequent"),
        (["fatiguing", "unknown", "unknown", "recovered"], "unknown", "unknown"),
    ],
)
def test_a_project_s_pattern(labels, trend, pattern):
    entries = [project.entry(heard(TALKS[label]), "", unresolved=False) for label in labels]
    entries = [each.model_copy(update={"started": None}) for each in entries]
    across = project.index(entries).cross_session_rhythm
    assert (across.overall_trend, across.fatigue_pattern, across.session_count) == (trend, pattern, len(labels))
    assert 0 < across.avg_curvature <= 1
