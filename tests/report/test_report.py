"""The report as a file. test_browser.py uses it in Chromium."""

import re
from pathlib import Path

import pytest

from phoenix.report import gathering
from tests.script import Script
from tests.user import PROJECT_RULE, RULE


def written(user, *words):
    return Path(user.run("report", "--json", *words).json["path"])


@pytest.mark.posix
def test_the_page_goes_to_the_data_folder_for_its_owner_alone(user):
    user.session().work()
    path = Path(user.run("report").out.strip())
    assert (path.is_relative_to(user.data), path.stat().st_mode & 0o777) == (True, 0o600)
    assert not user.git("status", "--porcelain")
    assert "default-src 'none'" in path.read_text()
    assert not re.search(r"src=|unsafe-|url\(|https?:|href=\"[^#]", path.read_text())


def test_a_named_session_is_alone_on_its_page(user):
    first, second = user.session(), user.session()
    first.turn("Rename the basket module.")
    second.turn("Speed up the product page.")
    text = written(user, first.session_id[:8], "-o", "one.html").read_text()
    assert ("basket" in text, "product page" in text) == (True, False)


def test_every_session_has_a_row_and_the_page_says_what_it_lacks(user, monkeypatch):
    for name, most in {"IN_FULL": 1, "WITH_ITEMS": 2, "MOST_ITEMS": 2}.items():
        monkeypatch.setattr(gathering, name, most)
    sessions = []
    for number, part in enumerate(("basket", "invoice", "parcel")):
        sessions.append(script := Script(user.folder / "old" / f"{part}.jsonl", user.project).wait(1000 * number))
        script.user(f"Speed up the {part} page. Do not touch the {part}_v1 table.")
        script.assistant("Done.")
        script.user(f"The {part} page is slowest for customers in Lisbon.")
        script.assistant("Done.")
    user.run("import", user.folder / "old")
    user.session().end()
    text = written(user).read_text()
    assert re.findall(r"<h3[^>]*>Speed up the (\w+)", text) == ["parcel", "invoice", "basket"]
    assert re.findall(r">Do not touch the (\w+)_v1", text) == ["parcel", "invoice"]
    assert re.findall(r"<blockquote[^>]*>The (\w+) page is slowest", text) == ["parcel"]
    assert "lesser items of 1 older session; all items of the oldest 1 session; 1 session with nothing to show." in text
    assert re.findall(r"phoenix report (\w+)", text) == [each.session_id[:8] for each in sessions[1::-1]]


def test_private_words_and_an_excluded_folder_are_nowhere_on_the_page(user):
    session = user.session()
    session.turn("Rename the basket module <private>for the Okapi takeover</private>.")
    session.end()
    (folder := user.project / "client").mkdir()
    hidden = user.session(folder=folder)
    hidden.turn(f"Draft the Wombat contract export. {PROJECT_RULE}", "The Wombat export is drafted.")
    hidden.end()
    heir = user.session()
    heir.ask("/phoenix resume " + hidden.session_id)
    heir.turn("Go on.")
    heir.end()
    assert "Wombat" in written(user).read_text()
    user.configure(f"exclude: [{folder}]")
    text = written(user).read_text()
    assert re.findall("Okapi|Wombat|migrations", text) == []
    assert "basket" in text
    assert "1 session of excluded folders" in text
    assert "Wombat" not in written(user, heir.session_id).read_text()


def test_a_rule_that_a_later_session_lifted_is_marked(user):
    later = user.session().work().clear()
    later.turn("Go on with the duplicate charges.")
    assert "ended in a later session" not in written(user).read_text()
    later.turn("You can touch the ledger_v1 table now.")
    marked = [line for line in written(user).read_text().split("<li") if "ended in a later session" in line]
    assert [RULE in line for line in marked] == [True]


def test_sessions_whose_ids_start_alike_are_named_in_full(user):
    ids = [f"0199aaaa-000{n}-7000-8000-000000000000" for n in range(2)]
    for name in ids:
        script = Script(user.folder / f"{name}.jsonl", user.project, name)
        script.user(f"Rename basket {name[12]} in the checkout module.")
        script.assistant("The basket is renamed everywhere.")
        assert user.run("import", script.path).code == 0
    references = set(re.findall(r'class="ref">([^<]+:1)<', written(user).read_text()))
    assert references == {f"{name}:1" for name in ids}
    assert "Rename basket 1" in user.run("expand", max(references)).out


def test_a_compaction_s_figures_are_those_of_diff(user):
    user.session().work().compaction("Duplicate charges in the retry path are to stop.")
    diff, text = user.run("diff", "--json").json, written(user).read_text()
    assert diff["restored"]
    assert f"kept {diff['kept']} and dropped {len(diff['dropped'])}." in text
    assert f"Phoenix put back {diff['restored']}." in text


def test_a_compaction_too_old_to_be_itemised_is_drawn_but_given_no_figures(user):
    session = user.session().work()
    for _ in range(30):
        session.assistant("Going on.", 150_000).compact()
    text = written(user).read_text()
    assert text.count('class="fall"') == 30
    assert 0 < text.count("The summary kept") < 30
    assert "kept 0 and dropped 0" not in text


@pytest.mark.parametrize(("words", "trace"), [(RULE, "ledger_v1"), ("duplicate charges", "duplicate")])
def test_forgotten_words_are_nowhere_on_the_page(user, words, trace):
    session = user.session().work()
    session.compaction()
    session.clear().turn("Rename the basket module.")
    assert trace in written(user).read_text()
    assert user.run("forget", words).code == 0
    assert trace not in written(user).read_text()


def test_a_forgotten_file_is_not_listed(user):
    session = user.session()
    session.ask("Write down the two plans.")
    session.edit("docs/okapi_takeover.md").edit("docs/basket.md").assistant("Done.")
    session.end()
    user.run("remember", "idea", "docs/okapi_takeover.md")
    assert user.run("forget", "docs/okapi_takeover.md").code == 0
    text = written(user).read_text()
    assert ("okapi" in text, "docs/basket.md" in text) == (False, True)


def test_a_session_in_which_nothing_was_said_has_a_page(user):
    assert "No session" in user.run("report").err
    session = user.session()
    assert "1 session with nothing to show" in written(user).read_text()
    assert "gives no sizes" in written(user, session.session_id).read_text()


@pytest.mark.parametrize(("name", "problem"), [(".", "not a regular file"), ("README.md/page.html", "Could not write")])
def test_a_place_that_takes_no_page_is_refused(user, name, problem):
    user.session().work()
    result = user.run("report", "-o", name)
    assert result.code == 1
    assert problem in result.err
