"""What a release stored opens in every later one. The files in tests/fixtures are never regenerated."""

import shutil
import sqlite3
from contextlib import closing
from pathlib import Path

import pytest

from phoenix.extract.upgrade import upgraded
from phoenix.health.records import Signs
from phoenix.hosts.claude.state import state_of
from phoenix.memory import indexing, memories
from phoenix.memory.auto_recall import AutoRecall
from phoenix.model import LABELS
from phoenix.rhythm.records import Rhythm
from phoenix.session import rules
from phoenix.session.standing import in_force
from phoenix.store import migrations
from tests.extract.talk import section

V1 = Path(__file__).parents[1] / "fixtures" / "v1"
SESSION = "11111111-1111-4111-8111-111111111111"
GUESSED = "22222222-2222-4222-8222-222222222222"  # version 1 gave wrong labels to much of it
FACTS = ("Never touch the ledger_v1 table.", "PgBouncer drops it between statements", "Amounts are integer cents.")


@pytest.fixture
def released(user):
    return stored(user, V1)


def assert_opens_whole(user):
    note = user.run("resume", SESSION).out
    assert [fact in note for fact in (*FACTS, "card numbers")] == [True, True, True, False]  # that one was forgotten
    shown = user.run("show", SESSION, "--json").json
    assert (shown["cycle"], [write["trigger"] for write in shown["history"]][-2:]) == (2, ["compaction", "session_end"])
    assert user.run("show", SESSION, "--cycle", 1, "--json").json["trigger"] == "compaction"
    assert user.run("diff", SESSION, "--json").json["restored"] > 0
    assert user.run("rhythm", SESSION, "--json").json["total_turns"] == 3
    assert user.run("recall", "--all", "--json", "advisory lock").json[0]["source"]["session_id"] == SESSION


def test_a_version_1_store_opens(released):
    assert_opens_whole(released)


def test_a_version_1_session_goes_on_where_its_reader_and_its_features_stood(released):
    opened = released.manager().peek(SESSION)
    with opened.manager.database.read() as db:
        cursors = [opened.session.cursor, memories.progress(db, SESSION).cursor]
    assert [len(state_of(cursor).prompts) for cursor in cursors] == [2, 2]
    assert (opened.fold(Rhythm).turns, opened.fold(Signs).answered > 0) == (3, True)


def test_a_version_1_dead_end_is_still_guarded(released):
    manager = released.manager()
    auto_recall = AutoRecall(indexing.memory_search(manager, {}, None), manager.load(SESSION).project, lambda _: True)
    assert "PgBouncer" in auto_recall.retried("Put an advisory lock around the refund.").memory.why
    manager.database.close()


def stored(user, folder):
    user.data.mkdir(parents=True)
    for name in ("phoenix.db", "curation.jsonl"):
        shutil.copyfile(folder / name, user.data / name)
    return user


def assert_only_what_is_beyond_doubt_has_a_label(note):
    labelled = note.partition("## What was said")[0]
    for guess in ("proxy", "iterator", "deferred flush", "page by key"):
        assert guess in note and guess not in labelled
    assert "Use mocks" in note and '"Use mocks' not in labelled
    assert "PgBouncer" in section(note, "Dead ends")
    assert "bun for everything" in next(line for line in labelled.splitlines() if "never npm" in line)
    assert ("integer cents" in labelled, "card numbers" in note) == (True, False)
    assert 'not finished. User, L13: "Now batch the exports by month."' in note.replace("Its author", "User")


@pytest.mark.parametrize("folder", [V1 / "guesses", V1.with_name("v2")], ids=["1", "2"])
def test_a_store_of_each_format_opens_whole_and_shows_no_guess_as_a_label(user, folder):
    note = stored(user, folder).run("resume", GUESSED).out
    assert_only_what_is_beyond_doubt_has_a_label(note)
    assert "Rows are streamed." in section(note, "Decisions") and 'User chose: "Column"' in note
    for words, labels in (("proxy cache", set()), ("iterator queryset", set()), ("advisory lock", {"dead_end"})):
        kinds = {hit["kind"] for hit in user.run("recall", "--all", "--json", words).json}
        assert kinds and kinds & LABELS == labels
    with closing(sqlite3.connect(user.data / "phoenix.db")) as db:
        db.execute("INSERT INTO keywords (keywords, rank) VALUES ('integrity-check', 1)")


def test_a_version_1_checkpoint_shows_no_guess_as_a_label(user):
    note = user.run("resume", V1 / "guesses/session.phoenix.yaml").out
    assert_only_what_is_beyond_doubt_has_a_label(note)


@pytest.mark.parametrize("what", [[V1 / "guesses/session.phoenix.yaml"], [GUESSED, "--cycle", 1], [GUESSED]])
def test_show_moves_the_guesses_of_version_1_among_the_excerpts(user, what):
    shown = stored(user, V1 / "guesses").run("show", *what, "--json").json
    assert [each["text"] for each in shown["paths_not_taken"]] == ["I tried an advisory lock."]
    assert "The cause is the proxy, not the cache." in [each["text"] for each in shown["key_insights"]]
    assert "bun" in next(each for each in shown["rules"] if "pnpm" in each["text"])["later"][0]["text"]


@pytest.mark.parametrize(
    ("call", "reason", "stored_as", "kind"),
    [
        ("npm test", "wrong folder", "dead_end", "words"),
        ("rm -rf build", "oops misclicked, run it again", "rule", "words"),
        ("git push", "I do the pushing on this repo", "rule", "rule"),
        ("pip install weasyprint", "it needs cairo, which prod lacks", "dead_end", "dead_end"),
    ],
)
def test_a_refusal_of_version_1_gets_the_label_that_it_would_get_today(call, reason, stored_as, kind):
    item = {
        "id": "a",
        "kind": stored_as,
        "text": reason,
        "source": {"speaker": "user", "line": 3},
        "about": {"text": call, "source": {"speaker": "assistant", "line": 3}},
        "signals": {"refused": 1, "rejection": 1},
    }
    assert [(each.kind, each.text) for each in upgraded({"items": [item]}).items] == [(kind, reason)]


def test_an_entry_that_version_1_took_from_a_list_says_that_its_lead_in_is_lost(user):
    note = stored(user, V1 / "guesses").run("resume", GUESSED).out
    assert "in a list whose lead-in was not kept" in next(line for line in note.splitlines() if "Use mocks" in line)


def test_a_later_migration_is_applied_once_and_keeps_the_data(released, monkeypatch):
    monkeypatch.setitem(migrations.MIGRATIONS, "later", ("CREATE TABLE later (n)",))
    assert_opens_whole(released)
    with closing(sqlite3.connect(released.data / "phoenix.db")) as db:
        assert db.execute("SELECT count(*) FROM later").fetchone() == (0,)


def test_a_version_1_checkpoint_opens(user):
    note = user.run("resume", V1 / "session.phoenix.yaml").out
    assert all(fact in note for fact in FACTS)


def test_a_version_1_handoff_is_picked_up_and_carried_on(user):
    shutil.copytree(V1 / "handoff", user.project, dirs_exist_ok=True)
    session = user.session()
    assert all(fact in session.continued.model for fact in (*FACTS[:2], "one call to the gateway"))
    session.turn("Add a currency column to the invoices table, with a migration.")
    assert FACTS[0] in user.run("handoff", "--json").json["page"]  # without --force: the page is still Phoenix's own


def test_what_version_1_erased_stays_out_of_a_fork(user):
    shutil.copytree(V1 / "erased", user.data / "erased")
    user.run("import", V1 / "fork.jsonl")
    assert (b"walrus" in user.stored_bytes(), b"bluebird" in user.stored_bytes()) == (True, False)


def test_a_newer_store_is_refused_untouched(released):
    with closing(sqlite3.connect(store := released.data / "phoenix.db")) as db, db:
        db.execute("INSERT INTO migrations VALUES ('from the future')")
    before = store.read_bytes()
    session = released.session()
    session.work().end()
    refused = released.run("list")
    assert ("newer Phoenix" in session.continued.user, refused.code, "newer Phoenix" in refused.err) == (True, 1, True)
    assert (store.read_bytes(), released.checkpoints()) == (before, [])


def test_a_newer_checkpoint_is_not_overwritten(user):
    session = user.session().work()
    path = session.file
    path.write_text(newer := path.read_text().replace("schema_version: 1", "schema_version: 2"))
    session.end()
    assert (path.read_text(), "newer Phoenix" in user.session().continued.user) == (newer, True)


def test_a_newer_curation_file_is_not_appended_to(user):
    user.run("remember", "rule", "One.")
    (path := user.data / "curation.jsonl").write_text(newer := '{"version": 3, "action": "other"}\n')
    assert ("newer Phoenix" in user.run("remember", "rule", "Two.").err, path.read_text()) == (True, newer)


def test_the_rules_that_version_1_passed_from_session_to_session_become_the_project_s(user):
    with closing(stored(user, V1).manager()) as manager:
        rules.gather(manager, manager.load(SESSION).project)
        standing = in_force(manager.peek(SESSION)).live()
    assert [(item.text, item.pinned) for item in standing] == [(FACTS[2], "project"), (FACTS[0], None)]
    assert standing[1].source.session == SESSION and standing[1].at


def test_a_version_1_file_of_rules_opens(user):
    key = user.manager().project_at(user.project).key
    (folder := user.data / "projects" / key).mkdir(parents=True)
    shutil.copy(V1 / "rules.json", folder)
    found = [(rule["text"], [words["text"] for words in rule["later"]]) for rule in user.run("rules", "--json").json]
    assert found == [("Always use pnpm.", ["We moved to bun."])]  # the other one was lifted
