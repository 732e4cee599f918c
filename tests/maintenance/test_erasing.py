import io
import os
import shutil
import sys

import pytest

from tests.memory.past import old, recalled, wait
from tests.user import RULE, until

CANARY = "zebrafinch"


def traces(user, *more):
    user.settle()
    files = [path for path in user.data.rglob("*") if path.is_file()]
    signs = [sign.encode() for sign in (CANARY[:-2], *more)]
    return [path.name for path in files if any(sign in os.fsencode(path) + path.read_bytes().lower() for sign in signs)]


def secret_work(user):
    session = user.session()
    session.ask(f"Price the {CANARY} deal. Never mention {CANARY} in commits.")
    session.edit(f"{CANARY}.py").bash(f"pytest {CANARY}.py", "1 passed")
    session.assistant(f"I tried a {CANARY} discount. It didn't work because {CANARY} margins are thin.")
    session.ask(f"/phoenix remember decision The {CANARY} price is final.")
    session.ask(f"/phoenix checkpoint about {CANARY}")
    return session


def test_an_erased_session_leaves_no_byte_and_takes_nothing_else(user):
    user.session(folder=(blog := user.repository("blog"))).work().end()
    doomed = secret_work(user)
    heir = doomed.clear()
    heir.turn(f"Tidy the refunds. {RULE}")
    grandchild = heir.clear().work().end()
    user.manager().database.back_up()
    shutil.copy(user.data / "phoenix.db", user.data / "phoenix.db.damaged-1")
    shutil.copy(doomed.file, f"{doomed.file}.damaged-1")
    user.manager().errors.warn(f"Could not use {doomed.file}.")
    assert CANARY in grandchild.file.read_text()
    assert user.run("forget", "--session", doomed.session_id[:8], "--yes").code == 0
    assert traces(user, doomed.session_id[:8]) == []
    assert RULE in heir.file.read_text()
    assert RULE in user.session().continued.model
    assert recalled(user, "advisory", folder=blog)
    assert (user.data / "phoenix.db.backup").exists()


def test_no_import_rebuild_or_resume_undoes_it(user):
    doomed = secret_work(user).end()
    user.run("forget", "--session", "--yes")
    for path in user.data.glob("phoenix.db*"):
        path.unlink()
    assert user.run("import", "--json").json["erased"] == 1
    doomed.hook("SessionStart", source="resume")
    doomed.turn(f"More on {CANARY}.")
    doomed.end()
    assert traces(user) == []


@pytest.mark.parametrize("from_summary", [False, True])
@pytest.mark.parametrize("forked_first", [False, True])
def test_a_fork_of_an_erased_session_keeps_only_its_own_work(user, forked_first, from_summary):
    doomed = secret_work(user)
    doomed.compaction(f"The user said: never mention {CANARY} in commits.")
    doomed.turn(f"Now invoice {CANARY}.", f"The {CANARY} invoice is sent.")
    doomed.end()

    def forked():
        fork = doomed.fork(from_summary=from_summary)
        fork.turn(f"Tidy the refunds. {RULE}")
        fork.compaction(f"We decided to price {CANARY} high because its margins are thin.")
        return fork.end()

    fork = forked_first and forked()
    assert user.run("forget", "--session", doomed.session_id, "--yes").code == 0
    fork = fork or forked()
    assert (traces(user), RULE in fork.file.read_text(), bool(recalled(user, "refunds"))) == ([], True, True)
    for path in user.data.glob("phoenix.db*"):
        path.unlink()
    user.run("import")
    assert (traces(user), RULE in user.session().continued.model) == ([], True)


def test_erasing_a_fork_takes_nothing_from_its_original(user):
    original = user.session().work().end()
    doomed = original.fork()
    doomed.turn(f"Never mention {CANARY} in commits.")
    later = doomed.end().fork().end()
    user.run("forget", "--session", doomed.session_id, "--yes")
    for path in user.data.glob("phoenix.db*"):
        path.unlink()
    assert all(RULE in user.run("resume", each.session_id).out for each in (original, later))
    assert traces(user) == []


def test_an_heir_s_summary_keeps_no_erased_words(user):
    doomed = secret_work(user)
    heir = doomed.clear().work()
    heir.compaction(f"Never mention {CANARY} in commits.")
    heir.end()
    user.run("forget", "--session", doomed.session_id, "--yes")
    assert traces(user) == []


def test_a_running_session_under_the_daemon_stays_erased(user):
    user.use_daemon()
    doomed = secret_work(user)
    doomed.hook("Stop")
    until(lambda: recalled(user, CANARY))
    assert user.run("forget", "--session", doomed.session_id, "--yes").code == 0
    assert traces(user) == []
    doomed.turn(f"More on {CANARY}.")
    assert CANARY not in doomed.compaction().model
    doomed.end()
    user.run("daemon", "stop")
    assert traces(user) == []


def test_an_erased_project_leaves_only_global_pins(user):
    user.session(folder=(blog := user.repository("blog"))).work().end()
    user.session().work().end()
    secret_work(user).end()
    old(user).user(f"An old word on {CANARY}.").assistant("Fine.")
    user.run("import")
    user.run("remember", "rule", "Write in British English.", "--scope", "global")
    assert user.run("wisdom", "--json").json
    assert user.run("forget", "--project", "--yes", "--json").json == {"sessions": 3}
    assert traces(user, "shop") == []
    assert user.run("wisdom", "--json").json == []
    assert "British" in user.session(folder=blog).continued.model
    assert user.run("import", "--json").json["imported"] == 0


@pytest.mark.parametrize(("typed", "options", "code"), [("\n", (), 1), ("y\n", (), 0), ("", ("--yes",), 0)])
def test_on_a_terminal_it_asks_first(user, monkeypatch, typed, options, code):
    secret_work(user).end()
    terminal = io.StringIO(typed)
    terminal.isatty = lambda: True
    monkeypatch.setattr(sys, "stdin", terminal)
    assert user.run("forget", "--project", *options).code == code
    assert bool(traces(user)) == bool(code)


def test_it_never_guesses_what_to_erase(user):
    user.session().work()
    user.session().work()
    assert "Several sessions" in user.run("forget", "--session", "--yes").err
    assert user.run("forget", "--session", "").code == 1
    assert [user.run("forget", *words).code for words in ((), ("lock", "--project"))] == [2, 2]
    assert recalled(user, "advisory")


@pytest.mark.no_daemon
def test_unpinned_memory_lapses_after_keep_days(user, monkeypatch):
    user.configure("keep_days: 30")
    first = secret_work(user).end()
    wait(monkeypatch, days=31)
    old(user, 400).user("Explain the walrus.").assistant("Fine.")
    user.run("import", "--all")
    user.session(folder=user.repository("blog")).work().end()
    assert first.file is None
    assert f"The {CANARY} price is final." in [each["text"] for each in recalled(user, CANARY)]
    assert recalled(user, "discount margins") == []
    assert recalled(user, "walrus")  # its year starts at the import


@pytest.mark.no_daemon
def test_past_the_size_limit_the_oldest_sessions_leave(user):
    for days in range(12):
        script = old(user, days + 1).user(f"Explain walrus{days}.")
        for _ in range(6):
            script.assistant(" ".join(os.urandom(4).hex() for _ in range(1000)))
    user.run("import")
    assert (user.data / "phoenix.db").stat().st_size > 1_200_000
    user.configure("store_limit_mb: 1")
    user.session().work().end()
    assert (user.data / "phoenix.db").stat().st_size <= 1_000_000
    assert [bool(recalled(user, query)) for query in ("advisory", "walrus0", "walrus11")] == [True, True, False]


def test_from_inside_a_session_erasing_needs_a_yes(user):
    session = user.session().work()
    refused = user.run("forget", "--project", CLAUDE_CODE_SESSION_ID=session.session_id)
    assert (refused.code, "--yes" in refused.err, session.file.exists()) == (1, True, True)
