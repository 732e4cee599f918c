"""The page that `show` prints."""

import yaml

from tests.user import RULE


def long_session(user):
    session = user.session().work()
    for number in range(150):
        subject = f"table_{number} and column_{number}"
        session.user(f"Look at {subject}, since report_{number} shows {'a wrong total ' * 20}there.")
        session.assistant(f"The cause is that {subject} are joined twice in view_{number}, {'and so on ' * 30}.")
    return session


def test_a_long_session_fits_what_a_client_passes_on_and_points_to_the_rest(user):
    long_session(user)
    page = user.run("show").out
    assert RULE in page and "PgBouncer" in page and len(page) < 9_100
    assert "more: `phoenix show --section user_words`" in page
    whole = yaml.safe_load(user.run("show", "--yaml").out)
    section = user.run("show", "--section", "user_words").out
    assert all(entry["id"] in section for entry in whole["user_words"]) and len(section) < 30_000


def test_a_section_is_named_by_its_key_or_its_heading(user):
    user.session().work()
    assert user.run("show", "--section", "Dead ends").out == user.run("show", "--section", "paths_not_taken").out
    assert [each["text"] for each in user.run("show", "--section", "rules", "--json").json["rules"]] == [RULE]
    result = user.run("show", "--section", "rulez")
    assert (result.code, "paths_not_taken" in result.err) == (2, True)
