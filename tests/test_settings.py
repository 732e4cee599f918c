import pytest

from phoenix import settings, yamlio
from phoenix.paths import relay


def load(user, project_file=None, **env):
    if project_file:
        (user.project / ".phoenix.yaml").write_text(project_file)
    return settings.load(user.env | env, user.project)


def test_variables_beat_the_project_which_beats_the_user(user):
    user.configure("domain: mine\nwindow: 1000\noperator: ada")
    found = load(user, "domain: theirs\nwindow: 2000", PHOENIX_WINDOW="3000")
    assert (found.operator, found.domain, found.window, found.problems) == ("ada", "theirs", 3000, ())


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
def test_a_file_reads_the_same_however_it_was_saved(user, encoding):
    user.configure("").write_bytes(
        "\r\nProfile: Conservative\r\n\r\nON-STARTUP: off\r\ncheckpoint_at: 70%\r\n".encode(encoding)
    )
    found = load(user)
    assert (found.profile, found.on_startup, found.checkpoint_at, found.problems) == ("conservative", "off", 70, ())


@pytest.mark.parametrize(("typed", "tokens"), [("400k", 400_000), ("1M", 10**6), ("200,000", 200_000), ("1,5m", 0)])
def test_the_window_may_be_typed_as_the_client_shows_it(user, typed, tokens):
    found = load(user, f"window: {typed}")
    assert (found.window, bool(found.problems)) == (tokens, not tokens)


def test_a_bad_setting_is_named_and_the_rest_applies(user):
    user.configure("operator: ada\nprofil: conservative\nwindow: large")
    found = load(user)
    assert found.operator == "ada"
    assert "line 2: unknown setting `profil`; the nearest is `profile`" in found.problems[0]
    assert "line 3: `window`" in found.problems[1]


def test_a_project_can_name_no_path_and_only_tighten_privacy(user):
    user.configure("auto_recall: false\non_startup: pointer")
    found = load(
        user,
        "auto_recall: true\non_startup: full\nwisdom: auto\nmodel_dir: /x\nkeep_days: 1\npods: false\non_clear: off",
    )
    assert (found.auto_recall, found.on_startup, found.wisdom, found.model_dir, found.keep_days) == (
        False,
        "pointer",
        "ask",
        "",
        365,
    )
    assert (found.pods, found.on_clear, len(found.problems)) == (False, "off", 5)


@pytest.mark.posix
def test_exclusion_goes_by_real_folders(user):
    (user.home / "link").symlink_to(user.project)
    user.configure("exclude: [~/link]")
    assert load(user).excludes(user.project / "deep")
    assert not load(user).excludes(f"{user.project}-2")


@pytest.mark.parametrize("text", ["exclude: [/a\nprofile: standard", "exclude: {a: b}", "excludes: [/a]"])
def test_an_exclusion_that_cannot_be_read_excludes_everything(user, text):
    user.configure(text)
    assert load(user).excludes(user.project)
    assert "reads no session" in load(user).problems[0]


def test_hooks_pass_on_every_setting_and_no_other_program_s_variable():
    own = {f"PHOENIX_{name.upper()}": "x" for name in yamlio.table("default")}
    assert relay.passed_on(own | {"PHOENIX_POSTGRES_PASSWORD": "x", "ANTHROPIC_API_KEY": "x"}) == own
