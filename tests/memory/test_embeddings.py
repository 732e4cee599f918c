"""With the real model."""

import os
import shutil
import signal
import sqlite3
import sys
from contextlib import closing, suppress
from pathlib import Path

import pytest

from phoenix.memory import indexing, model
from phoenix.memory.auto_recall import AutoRecall
from tests.memory.past import WARNED, old, recalled
from tests.user import block, until

CRON = "I tried a cron job on each web server. It didn't work because every server sent its own copy."
REWORDED = "Schedule the reminder script in each host's crontab."


@pytest.fixture
def past(semantic):
    old(semantic).user("Send the reminder emails on time.").assistant(CRON)
    script = old(semantic).user("Stop the duplicate charges when a payment is retried.").edit("charge.py")
    script.assistant("Each charge now carries an idempotency key.")
    old(semantic).user("Restyle the footer.").assistant("The footer has a darker background and larger links.")
    assert semantic.run("import", "--json").json["by_meaning"]
    return semantic


def workers(user):
    found = []
    for path in Path("/proc").glob("[0-9]*/cmdline"):
        with suppress(OSError):
            found += [int(path.parent.name)] * all(
                sign in path.read_bytes() for sign in (b"phoenix-worker", bytes(user.data))
            )
    return found


def query(user, statement):
    with closing(sqlite3.connect(user.data / "phoenix.db")) as db, db:
        return db.execute(statement).fetchall()


def test_a_question_in_other_words_finds_its_answer(past):
    assert "duplicate charges" in recalled(past, "why were customers billed twice")[0]["text"]
    assert recalled(past, "why were customers billed twice", HF_HOME="/nowhere", HF_HUB_CACHE="") == []
    assert recalled(past, "photosynthesis in ferns") == []


def test_recall_embeds_what_the_hooks_left(semantic):
    semantic.session().work().end()
    assert "duplicate charges" in recalled(semantic, "customers billed twice")[0]["text"]


def test_a_retry_that_only_a_model_could_foresee_is_caught_and_its_guess_is_never_shown(semantic):
    entry = {"kind": "dead_end", "quote": "Varnish was a bust", "says": "Varnish was dropped.", "why": "Prices vary."}
    entry["retry"] = "Put a caching proxy in front of the web servers."
    reply = f"Varnish was a bust, with a price for each customer.\n{block(add=[entry])}"
    script = old(semantic).user("The product listing is slow.").assistant(reply)
    semantic.run("import")
    manager = semantic.manager()
    search = indexing.memory_search(manager, semantic.env)
    guard = AutoRecall(search, manager.load(script.session_id).project, lambda _: True)
    assert guard.retried("Could a proxy cache the listing pages before our servers?").memory.why == "Prices vary."
    assert guard.retried("Sort the product listing by price.") is None
    search.embeddings.close()
    assert "proxy" not in semantic.run("recall", "Varnish").out + semantic.run("show", "--yaml").out


@pytest.mark.no_daemon
def test_reworded_prompts_are_recognised_without_waiting_for_the_model(past):
    past.use_daemon()
    session = past.session()
    assert WARNED in (session.ask(REWORDED).model or until(lambda: session.hook("PostToolBatch").model))
    assert "idempotency key" in until(lambda: session.ask("Prevent double charging on payment retries.").model)
    assert session.ask("Fix the typo in the reminder email's subject.").model == ""


@pytest.mark.linux
@pytest.mark.no_daemon
def test_the_model_lives_in_a_worker_that_has_no_socket_and_leaves_with_the_daemon(past):
    daemon = past.use_daemon()
    session = past.session()
    session.ask(REWORDED)
    (worker,) = until(lambda: workers(past))
    until(lambda: "onnxruntime" in Path(f"/proc/{worker}/maps").read_text())
    assert "numpy" not in Path(f"/proc/{daemon}/maps").read_text()
    assert not any("socket" in os.path.realpath(link) for link in Path(f"/proc/{worker}/fd").iterdir())
    os.kill(daemon, signal.SIGKILL)
    assert until(lambda: not workers(past))


@pytest.mark.linux
@pytest.mark.no_daemon
def test_an_idle_worker_leaves_and_a_stopped_one_holds_nothing_up(past):
    past.use_daemon()
    session = past.session(PHOENIX_IDLE_MINUTES="0.03")
    session.ask(REWORDED)
    (worker,) = until(lambda: workers(past))
    os.kill(worker, signal.SIGSTOP)
    try:
        assert WARNED in past.session().ask("Add a cron job on each web server.").model
    finally:
        os.kill(worker, signal.SIGCONT)
    assert until(lambda: worker not in workers(past))


def test_a_folder_of_one_s_own_serves_and_another_model_s_vectors_are_made_again(past):
    for path in model.files(past.env):
        shutil.copy(path, past.folder)
    query(past, "UPDATE vectors SET model = 'other', vector = zeroblob(12)")
    own = {"PHOENIX_MODEL_DIR": str(past.folder), "HF_HOME": "/nowhere"}
    assert "duplicate charges" in recalled(past, "customers billed twice", **own)[0]["text"]


def test_a_broken_model_is_named_and_keywords_go_on(user):
    pytest.importorskip("onnxruntime")
    user.session().work().end()
    for name in ("tokenizer.json", "model.onnx"):
        (user.folder / name).write_text("junk")
    result = user.run("recall", "advisory", PHOENIX_MODEL_DIR=str(user.folder))
    assert "PgBouncer" in result.out
    assert "could not be loaded" in result.err


def test_without_the_model_doctor_says_so(user):
    assert "keywords only" in user.run("doctor").out


def test_erasing_takes_the_vectors(past):
    ((vector,),) = query(past, "SELECT vector FROM vectors LIMIT 1")
    past.run("forget", "--project", "--yes")
    assert vector not in past.stored_bytes()


@pytest.mark.no_daemon
def test_nothing_reaches_for_the_network_even_with_a_key(past):
    """Python's audit hook sees this process; the worker's sockets are looked at above."""
    seen, watching = [], [True]
    sys.addaudithook(
        lambda event, given: (
            seen.append(given) if watching and event in ("socket.connect", "socket.getaddrinfo") else None
        )
    )
    past.env["ANTHROPIC_API_KEY"] = "dummy"
    past.session().work().end()
    assert past.run("import").code == 0
    assert recalled(past, "billed twice")
    watching.clear()
    assert seen == []


def test_a_question_on_what_one_said_finds_one_s_own_words(semantic):
    script = old(semantic).user("The export has too many columns for the finance team.")
    script.assistant("The finance export has too many columns because it joins every table.")
    semantic.run("import")
    asked = ("what did I say about the columns of the export", "why does the export have so many columns")
    assert [recalled(semantic, each)[0]["source"]["speaker"] for each in asked] == ["user", "assistant"]


def test_a_conclusion_comes_before_the_narration_that_led_to_it(semantic):
    script = old(semantic).user("The nightly job is late.").assistant("Let me check the scheduler's time zone.")
    script.bash("date").assistant("The root cause is that the scheduler counts in UTC, and the job in local time.")
    semantic.run("import")
    assert "root cause" in recalled(semantic, "cron timezone")[0]["text"]
