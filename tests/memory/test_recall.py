import json
from dataclasses import replace

import pytest
from hypothesis import given
from hypothesis import strategies as st

from phoenix.memory import keywords, memories
from phoenix.memory.dialogue import passages
from phoenix.memory.records import PASSAGE_LIMIT
from phoenix.session import notes
from tests.memory.past import mend_an_import, old, recalled, texts
from tests.user import RULE


def test_what_was_said_outlives_its_transcript(user):
    session = user.session().work().end()
    session.path.unlink()
    best = recalled(user, "why was the advisory lock dropped")[0]
    assert "PgBouncer" in best["text"]
    assert (best["kind"], best["type"]) == ("dead_end", "failure")
    source = {"transcript": str(session.path), "session_id": session.session_id, "line": 2, "speaker": "assistant"}
    assert best["source"] == source


def test_a_running_session_and_pins_are_searched_too(user):
    session = user.session()
    session.turn("Why is the export slow?", "The export sorts by an unindexed column.")
    user.run("remember", "decision", "Invoices are numbered by tenant.", "--why", "Auditors ask for it.")
    assert "unindexed column" in texts(user, "export sorts")
    assert "Auditors" in texts(user, "invoice numbering")


def test_only_all_reaches_other_projects_and_worktrees_share(user):
    user.session().work().end()
    user.git("worktree", "add", "-q", tree := user.folder / "tree")
    namesake = user.repository("elsewhere/shop")
    assert "PgBouncer" in texts(user, "advisory", folder=tree)
    assert recalled(user, "advisory", folder=namesake) == []
    assert "PgBouncer" in texts(user, "--all", "advisory", folder=namesake)


def test_an_episode_tells_goal_struggle_breakthrough_outcome_and_files(user):
    script = mend_an_import(old(user).user("Get the billing suite running on a fresh laptop."))
    script.edit("docs/setup.md").assistant("The billing suite runs, and the setup guide names the extras.")
    user.run("import")
    (episode,) = [each for each in recalled(user, "fresh laptop") if each["kind"] == "episode"]
    for part in ("fresh laptop", "Struggle: ModuleNotFound", "Breakthrough: The issue is", "Outcome: The", "setup.md"):
        assert part in episode["text"]
    assert recalled(user, "stripe_mock")[0]["type"] == "bugfix"


@pytest.mark.parametrize(
    ("said", "query"),
    [
        ("The total is computed in billing/charge.py now.", "charge.py"),
        ("I renamed it to parseInvoiceTotal.", "invoice total"),
        ("I renamed it to parseInvoiceTotal.", "parseInvoiceTotal"),
        ("我们决定使用幂等键来防止重复扣款。", "幂等键"),
        ("결제 재시도에서 중복 청구가 발생합니다.", "중복 청구"),
        ("Мы отказались от блокировки.", "блокировки"),
        ("La caché está desactivada.", "caché"),
        ("Le café est fermé.", "cafe"),
        ("Le cafe est ferme.", "café"),
        ("Le cafe\u0301 est fermé.", "café"),
        ("Xuất hóa đơn điện tử.", "hoa don"),
        ("Xuất hóa đơn điện tử.", "dien tu"),
        ("Zespół jest w Łodzi.", "lodzi"),
        ("Die Straße fehlt.", "strasse"),
        ("Die Strasse fehlt.", "Straße"),
        ("To be or not to be.", "to be or not"),
    ],
)
def test_keywords_work_in_identifiers_and_any_script(user, said, query):
    old(user).user("Hello there.").assistant(said).user("Something else.").assistant("Unrelated words.")
    user.run("import")
    assert recalled(user, query)[0]["text"] == said


def test_what_was_stored_with_accents_earlier_is_found_without_them(user):
    old(user).user("Hello there.").assistant("Xuất hóa đơn điện tử.")
    user.run("import")
    with user.manager().database.write() as db:
        db.execute("UPDATE memories SET extra = ''")
        db.execute("INSERT INTO keywords (keywords) VALUES ('rebuild')")
        db.execute("DELETE FROM migrations WHERE name = 'accents do not matter'")
    assert texts(user, "dien") == "Xuất hóa đơn điện tử."


@pytest.mark.parametrize("with_model", [False, True])
@pytest.mark.parametrize("name", ["retry_after", "retryAfter", "--retry-after", "retry.after"])
def test_an_exact_identifier_comes_before_all_that_have_its_parts(user, request, name, with_model):
    if with_model:
        request.getfixturevalue("semantic")
    script = old(user, 200).user("Hello.")
    line = script.assistant(f"The garden is full of tulips, roses and ferns, and a sign there says {name}.").line
    script = old(user, 1).user("Hello.")
    for number in range(60):
        script.assistant(f"We retry after {number} seconds, and retry after that.")
    user.run("import")
    assert recalled(user, "--", name)[0]["text"].endswith(f"says {name}.")
    assert recalled(user, "--", name)[0]["source"]["line"] == line


@pytest.mark.parametrize("with_model", [False, True])
def test_an_unrelated_question_finds_nothing_in_a_large_store(user, request, monkeypatch, with_model):
    if with_model:
        request.getfixturevalue("semantic")
    script = old(user).user("Draw the logo.").assistant('<path d="M12 2c-5.5 0-10 4.5-10 10s4.5 10 10 10z"/>')
    script.assistant("The build recipe now caches its layers.").assistant("我们决定使用幂等键来防止重复扣款。")
    user.run("import")
    monkeypatch.setattr(keywords, "size", lambda db: 20_000)
    assert [recalled(user, query) for query in ("chocolate cake recipe", "红烧肉好吃吗")] == [[], []]
    assert "caches" in texts(user, "build recipe")


@pytest.mark.parametrize(
    "query", ['"', "lock AND", "NEAR(a b)", "text: lock*", "'; DELETE FROM memories; --", "0p", "\x1b[2J?"]
)
def test_a_query_is_only_ever_text(user, query):
    user.session().work().end()
    assert all("lock" in each["text"] for each in recalled(user, "--", query))
    assert recalled(user, "advisory")


def test_bad_usage_is_explained(user):
    assert "empty" in user.run("recall", " ").err
    assert user.run("recall", "--limit", "0", "lock").code == 2
    assert "phoenix import" in user.run("recall", "lock").out


def test_of_equally_relevant_results_the_recent_comes_first(user):
    for days, name in ((300, "alpha"), (2, "omega"), (100, "gamma")):
        old(user, days).user("Hello.").assistant(f"The webhook secret rotates under {name}.")
    user.run("import")
    assert [each["text"].split()[-1] for each in recalled(user, "webhook rotates")] == ["omega.", "gamma.", "alpha."]
    assert len(recalled(user, "--limit", 2, "webhook rotates")) == 2


def test_what_is_forgotten_stays_gone_after_another_import(user):
    script = old(user).user(f"Stop the duplicate charges. {RULE}").assistant("I will look at the charges.")
    user.run("import")
    assert user.run("forget", "ledger_v1").code == 0
    for path in user.data.glob("phoenix.db*"):
        path.unlink()
    assert user.run("import", script.path, "--json").json["imported"] == 1
    assert recalled(user, "ledger_v1") == []
    assert "duplicate charges" in texts(user, "duplicate charges")
    assert "ledger_v1" not in texts(user, "duplicate charges")


def test_any_result_can_be_forgotten_by_its_id(user):
    old(user).user("Hello.").assistant("The staging host is called walrus.")
    user.run("import")
    user.session().work()
    assert user.run("forget", recalled(user, "walrus")[0]["id"]).code == 0
    assert recalled(user, "walrus") == []


def test_secrets_and_escapes_are_neither_stored_nor_shown(user):
    key = "sk-ant-api03-" + "Zq9x" * 20
    script = old(user).user(f"Deploy with {key} please \x1b[31mnow").assistant(f"Deployed with {key}.")
    script.bash("deploy", f"error: the key {key} was refused by the gateway", error=True).edit("a.py").bash("deploy")
    user.run("import")
    shown = user.run("recall", "deploy gateway").out
    assert "[redacted]" in shown
    assert "\x1b" not in shown
    assert b"zq9xzq9x" not in user.stored_bytes().lower()


def test_nothing_after_off_is_remembered(user):
    session = user.session().work()
    session.ask("/phoenix off")
    session.turn("The acquisition is called bluebird.", "Noted bluebird.")
    session.end()
    user.run("import", session.path)
    assert recalled(user, "bluebird") == []
    assert b"bluebird" not in user.stored_bytes()


def test_a_deleted_store_gets_its_memory_back(user):
    user.session().work().end().path.unlink()
    for path in user.data.glob("phoenix.db*"):
        path.unlink()
    assert "PgBouncer" in json.dumps(recalled(user, "advisory lock"))


@given(st.lists(st.sampled_from(["word", " ", ". ", "\n", "## ", "x" * 700, "字" * 290, "- item\n" * 40])).map("".join))
def test_passages_fit_and_lose_nothing(text):
    cut = list(passages(text))
    assert all(0 < len(passage) <= PASSAGE_LIMIT for passage in cut)
    assert "".join("".join(cut).split()) == "".join(text.split())


def test_a_start_does_no_more_work_in_a_full_store(user):
    """Counted in SQLite's own steps, which no busy machine changes."""
    last = user.session().work().end()
    manager = user.manager()

    def steps():
        counted = []
        with manager.database.read() as db:
            db.set_progress_handler(lambda: counted.append(1), 1)
        notes.sections(opened := manager.peek(last.session_id), opened, opened.view())
        return len(counted)

    empty = steps()
    with manager.database.write() as db:
        rows = memories.select(db, "1")
        memories.put(db, [replace(row, key=f"{row.key}{n}", session=str(n)) for n in range(5000) for row in rows[:2]])
    assert 0 < steps() <= empty * 1.2
