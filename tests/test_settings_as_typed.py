"""Settings in the forms in which people type them."""

import time

import pytest

from phoenix import settings
from phoenix.maintenance import pruning
from phoenix.paths import relay
from phoenix.settings import folders


def load(user, text, **env):
    user.configure(text)
    return settings.load(user.env | env, user.project)


@pytest.mark.parametrize(
    "typed",
    [
        "[$HOME/law/a, $HOME/bank]",
        '\n  - ${HOME}/law/a\n  - "%USERPROFILE%\\\\bank"',
        "\n  - $env:USERPROFILE\\law\\a\n  - ~/bank/",
        "[~/law/*/, ~/ban?]",
        "[~/law/**, ~/b*]",
        '\n  - "**/law/a"\n  - ~/**/bank',
        "~/law/a, ~/bank",
        "~/law/a,~/bank,",
        "~/law/a; ~/bank",
        "~/law/a:~/bank",
        "~/law/a ~/bank",
        "\n  -~/law/a\n  -~/bank",
        "\n  - ~/law/a\n    - ~/bank",
        "\n  \u2013 ~/law/a\n  \u2013 ~/bank",
        "[\u201c~/law/a\u201d, \u2018~/bank\u2019]",
        "\u201c~/law/a\u201d, \u201c~/bank\u201d",
        "|\n  ~/law/a\n  ~/bank",
        "[~/law/a]\nExclude: [~/bank]\nexclude: []",
        "\n  - ~/law/a # under NDA\n  - ~/bank #old\n  -",
    ],
)
def test_exclude_is_understood_and_covers_folders_made_later(user, typed):
    found = load(user, f"exclude: {typed}")
    (user.home / "law/a/src").mkdir(parents=True)
    assert (found.problems, found.reads_nothing) == ((), False)
    assert [found.excludes(user.home / name) for name in ("law/a/src", "bank", "lawn", "")] == [
        True,
        True,
        False,
        False,
    ]


@pytest.mark.parametrize(
    "text",
    [
        "exclude: [$WORK/law]",
        "exclude: [$PWD]",
        "exclude: $XDG_DATA_HOME/law",
        "exclude:\n  - %WORK%\\law",
        "exclude: '%WORK%/law'",
        "exclude: $(pwd)",
        "exclude: [law]",
        "exclude: ./law",
        "exclude: ~law_and_order",
        "exclude: ~/law, bank",
        "exclude: ~/law and ~/bank",
        "exclude: ~/law // under NDA",
        "exclude: ~/law#NDA",
        "exclude: ~/{law,bank}",
        "exclude: yes",
        "exclude:\n-~/law",
        "exclude:~/law",
        "exclude = ~/law",
        "exclude:\n  - */law",
        "exclude:\n  - path: ~/law",
        "exlude: [~/law]",
        "exclude_folders: [law]",
        "ignore:\n  - ~/law\n",
        "privacy:\n  exclude: [law]",
        "operator: ada\n  exclude:~/law",
        "pods: false\n---\nexclude: [~/law]",
    ],
)
def test_an_exclusion_in_doubt_stops_all_reading_and_says_where(user, text):
    found = load(user, text, WORK="/srv", PWD="/srv")
    assert (found.reads_nothing, found.excludes(user.project)) == (True, True)
    assert ", line " in found.problems[0] and "reads no session" in found.problems[0]


@pytest.mark.parametrize("text", ["", "exclude:", "exclude: []", "profil: x\nexclude: []", "model_dir: $WORK/m"])
def test_other_slips_exclude_nothing(user, text):
    found = load(user, text)
    assert (found.exclude, found.reads_nothing) == ((), False)


@pytest.mark.parametrize("name", ["My Clients", "Case #2", "Case # 2", "[old]", "Smith, Jones", "it's"])
def test_a_folder_with_an_odd_name_is_excluded(user, name):
    (user.home / name).mkdir()
    found = load(user, f"exclude:\n  - ~/{name}")
    assert (found.excludes(user.home / name / "src"), found.problems) == (True, ())


@pytest.mark.posix
def test_a_glob_follows_a_link_that_is_made_later(user):
    found = load(user, "exclude: [~/law/*-nda]")
    assert not found.excludes(user.project)
    (user.home / "law").mkdir()
    (user.home / "law/shop-nda").symlink_to(user.project)
    assert found.excludes(user.project)


def test_hooks_see_every_variable_that_exclude_may_use():
    variables = dict.fromkeys(folders.VARIABLES, "x")
    assert relay.passed_on(variables) == variables


def test_a_variable_that_hooks_do_not_see_keeps_a_session_out_and_doctor_says_so(user):
    user.configure("exclude: [$WORK/shop]")
    session = user.session(WORK=str(user.folder)).work().end()
    assert ("$WORK" in session.continued.user, b"ledger_v1" in user.stored_bytes()) == (True, False)
    assert "$WORK" in user.run("doctor", WORK=str(user.folder)).out


def test_exclude_in_a_project_s_file_stops_the_reading_there(user):
    (user.project / ".phoenix.yaml").write_text("exclude: [.]")
    assert (load(user, "").reads_nothing, settings.load(user.env).reads_nothing) == (True, False)


@pytest.mark.parametrize(
    "text",
    [
        *("keep_days: yes", "keep_days: 030", "keep_days: 0x10", "keep_days: 1:30", "keep_days: 1.000"),
        *("keep_days: 2 years", "keep_days: 7\nkeep-days: 700", "keep_days: [7]", "store_limit_mb: on"),
        *("store_limit_mb: 2 GB", "window: 200.000", "window: 200", "idle_minutes: 1:30", "checkpoint_at: true"),
    ],
)
def test_a_value_that_could_be_misread_is_named_and_does_not_apply(user, text):
    usual, found = load(user, ""), load(user, text)
    assert "line 1" in found.problems[0]
    assert found.model_copy(update={"problems": ()}) == usual


@pytest.mark.parametrize("typed", ["no", "007", "1.10", "2026-03-02", "12:30", "Squad #4"])
def test_a_text_is_kept_as_typed(user, typed):
    assert load(user, f"domain: {typed}").domain == typed


@pytest.mark.parametrize(
    ("text", "left"), [("keep_days: yes", 1), ("keep_days: 900\nkeep_days: 9", 1), ("keep_days: 9", 0)]
)
def test_only_a_clear_limit_prunes(user, monkeypatch, text, left):
    user.session().work().end()
    user.configure(text)
    manager, later = user.manager(), time.time() + 400 * pruning.DAY
    with monkeypatch.context() as patch:
        patch.setattr(time, "time", lambda: later)
        pruning.prune(manager, user.env)
    assert len(manager.sessions.find()) == left


@pytest.mark.parametrize("keys", [90, 5_000, 9_000, 90_000])
def test_a_project_s_file_of_many_keys_is_refused_quickly_and_briefly(user, keys):
    (user.project / ".phoenix.yaml").write_text("".join(f"k{n}: 1\n" for n in range(keys)))
    began = time.process_time()
    found = load(user, "")
    assert time.process_time() - began < 0.5
    assert (1 <= len(found.problems) < 10, found.reads_nothing) == (True, False)
