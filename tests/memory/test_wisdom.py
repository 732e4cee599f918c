import pytest

from tests.memory.past import RETRY, old, recalled, wait
from tests.user import DEAD_END

HABIT = "Always run the linter before you commit."


def say(user, folder, text=HABIT):
    session = user.session(folder=folder)
    session.turn(f"Tidy the {folder.name} code. {text}")
    return session.end()


def confidence(user, query):
    return max(each["confidence"] for each in recalled(user, query) if each["kind"] not in ("dialogue", "episode"))


@pytest.fixture
def third(user):
    """A project that has not heard what two others have."""
    say(user, user.project)
    say(user, user.repository("blog"))
    return user.repository("wiki")


def test_confidence_fades_at_a_rate_by_type(user, monkeypatch):
    old(user, 0).user("Hello.").assistant("I added the walrus page.").assistant(
        "It turns out that the otter queue is full."
    )
    user.run("import")
    before = [recalled(user, name)[0]["confidence"] for name in ("walrus", "otter")]
    wait(monkeypatch, days=90)
    feature, discovery = (
        recalled(user, name)[0]["confidence"] / was for name, was in zip(("walrus", "otter"), before, strict=True)
    )
    assert feature < discovery < 1


def test_it_grows_when_the_user_restates_and_not_when_phoenix_does(user):
    user.session().work().end()
    rule, dead_end = confidence(user, "Never touch ledger_v1"), confidence(user, "advisory lock")
    for _ in range(5):
        (session := user.session()).turn(RETRY, DEAD_END)
        session.end()
    assert confidence(user, "advisory lock PgBouncer") == dead_end
    assert confidence(user, "Never touch ledger_v1") == rule
    say(user, user.project, "Never touch the ledger_v1 table.")
    assert confidence(user, "Never touch ledger_v1") > 0.8 > rule
    assert user.run("wisdom", "--json").json == []


def test_wisdom_crosses_only_once_it_is_accepted(user, third):
    (found,) = user.run("wisdom", "--json").json
    assert (found["text"], found["state"], len(found["projects"])) == (HABIT, "proposed", 2)
    assert HABIT not in user.session(folder=third).continued.model
    user.run("wisdom", "accept", found["id"])
    assert f'"{HABIT}"' in user.session(folder=third).continued.model
    assert user.session().continued.model.count(HABIT) == 1
    user.run("wisdom", "reject", found["id"])
    user.configure("wisdom: auto")
    assert HABIT not in user.session(folder=third).continued.model
    assert "No wisdom has the id" in user.run("wisdom", "accept", "nothing").err


def test_auto_needs_no_review_and_a_project_can_refuse(user, third):
    user.configure("wisdom: auto")
    assert HABIT in user.session(folder=third).continued.model
    (third / ".phoenix.yaml").write_text("wisdom: off")
    assert HABIT not in user.session(folder=third).continued.model


def test_the_user_hears_of_it_once(user, third):
    assert "phoenix wisdom" in user.session(folder=third).continued.user
    assert "phoenix wisdom" not in user.session(folder=third).continued.user


@pytest.mark.no_daemon
def test_wisdom_does_not_fade_and_outlasts_pruning(user, third, monkeypatch):
    (before,) = user.run("wisdom", "--json").json
    wait(monkeypatch, days=900)
    user.session(folder=third).work().end()
    assert recalled(user, "Tidy") == []
    assert user.run("wisdom", "--json").json == [before]


def test_a_dead_end_of_two_projects_guards_a_third_without_naming_them(user):
    first = user.session().work().end()
    user.session(folder=user.repository("blog")).work().end()
    wiki = user.repository("wiki")
    assert user.session(folder=wiki).ask(RETRY).model == ""
    user.configure("wisdom: auto")
    told = user.session(folder=wiki).ask(RETRY).model
    assert "in another project" in told
    assert first.session_id[:8] not in told


@pytest.mark.parametrize(
    ("one", "other"),
    [
        ("Always use tabs, never spaces.", "Always use spaces, never tabs."),
        ("Always squash feature branches.", "Never squash feature branches."),
        ("You can always push to main.", "You can always push to main."),
    ],
)
def test_opposites_and_permissions_make_no_wisdom(user, one, other):
    say(user, user.project, one)
    say(user, user.repository("blog"), other)
    assert user.run("wisdom", "--json").json == []


def test_an_intention_says_whether_work_has_served_it(user):
    user.run("remember", "intention", "Ship the CSV export for invoices.")
    session = user.session()
    assert "(project): no work since has served it" in session.continued.model
    session.turn("What would a CSV export of invoices need?", "A serializer, mostly, and a download route.")
    session = session.clear()
    assert "no work since" in session.continued.model
    session.ask("Build the CSV export for invoices.")
    session.edit("export.py").assistant("Invoices can be downloaded as CSV now.")
    assert "(project): work since has served it" in session.clear().continued.model
