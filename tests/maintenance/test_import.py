import json
import shutil
from contextlib import closing
from unittest import mock

import pytest

from phoenix.cli import import_
from phoenix.hosts.claude import rows
from phoenix.memory import indexing, memories
from phoenix.session import sync
from phoenix.store.database import Database
from tests.memory.past import old, recalled, texts
from tests.script import Script
from tests.user import DEAD_END


def imported(user, *words):
    return {key: value for key, value in user.run("import", "--json", *words).json.items() if value}


def test_it_takes_this_project_s_history_unless_told_all(user):
    old(user).user("Speed up the walrus report.").assistant("Done.")
    old(user, folder=user.project / ".claude/worktrees/gone").user("Speed up the otter report.").assistant("Done.")
    old(user, folder=user.repository("blog")).user("Speed up the heron report.").assistant("Done.")
    assert imported(user) == {"imported": 2}
    assert "otter" in texts(user, "report")
    assert recalled(user, "--all", "heron") == []
    assert imported(user, "--all") == {"imported": 1, "unchanged": 2}
    assert recalled(user, "--all", "heron")


def test_again_or_from_a_copy_it_adds_only_what_is_new(user):
    script = old(user).user("Stop the duplicate charges.").assistant(DEAD_END)
    user.run("import")
    before = recalled(user, "advisory charges")
    assert imported(user) == {"unchanged": 1}
    assert recalled(user, "advisory charges") == before
    script.user("Now the refunds.").assistant("Refunds are idempotent.")
    assert imported(user, shutil.copy(script.path, user.folder / "copy.jsonl")) == {"imported": 1}
    assert len(recalled(user, "advisory")) == 1
    assert recalled(user, "idempotent")[0]["source"]["line"] == 4


def in_short_stretches(monkeypatch):
    monkeypatch.setattr(sync, "_SLICE", 1000)
    monkeypatch.setattr(sync, "_BULK", 2000)


@pytest.mark.no_daemon
def test_each_row_is_parsed_once_and_memory_holds_what_the_hooks_would_give_it(user, monkeypatch):
    session = user.session().work()
    for number in range(30):
        session.turn(f"Speed up shard{number} of the walrus report.", f"The index of shard{number} is rebuilt.")

    def remembered():
        with closing(Database(user.data)) as database, database.read() as db:
            return {(each.key, each.line, each.turn, each.text) for each in memories.select(db, "1")}

    session.end()
    by_hooks = remembered()
    shutil.rmtree(user.data)
    in_short_stretches(monkeypatch)
    with mock.patch.object(rows, "events", wraps=rows.events) as parse:
        assert imported(user, session.path) == {"imported": 1}
    assert (remembered(), [call.args[1] for call in parse.call_args_list].count(40)) == (by_hooks, 1)


def test_an_interrupted_import_goes_on(user, monkeypatch):
    script = old(user)
    for number in range(30):
        script.user(f"Look at shard{number}.").assistant("Fine.")
    saved, calls = indexing.memories.save_progress, []

    def interrupted(*given, **named):
        calls.append(given)
        if len(calls) == 3:
            raise KeyboardInterrupt
        saved(*given, **named)

    in_short_stretches(monkeypatch)
    monkeypatch.setattr(indexing.memories, "save_progress", interrupted)
    assert user.run("import").code == 130
    assert imported(user) == {"imported": 1}
    assert [len(recalled(user, f"shard{number}")) for number in (0, 15, 29)] == [1, 1, 1]


def test_files_with_one_masked_id_are_separate_sessions(user):
    for name, session_id in (
        ("t0", "REDACTED"),
        ("t1", "REDACTED"),
        ("t2", same := "0" * 8 + "-0000" * 3 + "-" + "0" * 12),
        ("t3", same),
    ):
        script = Script(user.folder / f"{name}.jsonl", "/no/such/folder", session_id).wait(int(name[1]))
        script.user(f"Explain walrus{name}.").assistant("Fine.")
    files = sorted(user.folder.glob("t?.jsonl"))
    assert imported(user, *files) == {"imported": 4}
    assert imported(user, *files) == {"unchanged": 4}
    assert [recalled(user, "--all", f"walrus{path.stem}")[0]["source"]["transcript"] for path in files] == list(
        map(str, files)
    )


def test_it_neither_replaces_a_kept_session_nor_is_handed_on(user):
    kept = user.session().work().end()
    old(user, days_ago=0).user("Never deploy the walrus on Fridays.").assistant("Understood.").edit("a.py")
    assert imported(user) == {"imported": 1, "unchanged": 1}
    note = user.session().continued.model
    assert kept.session_id[:8] in note
    assert "walrus" not in note


def test_excluded_folders_and_sessions_turned_off_are_left_out(user):
    secret = user.repository("secret")
    user.configure(f"exclude: [{secret}]")
    old(user, folder=secret).user("The bluebird deal.").assistant("Fine.")
    wandering = old(user).user("Hello.").assistant("Hello.")
    wandering.folder = str(secret / "notes")
    wandering.user("The bluebird price.").assistant("Fine.")
    off = old(user).user("<command-name>/phoenix</command-name>\n<command-args>off</command-args>")
    off.user("The bluebird date.").assistant("Fine.")
    assert imported(user, "--all") == {"excluded": 3}
    assert b"bluebird" not in user.stored_bytes()


@pytest.mark.parametrize("encoding", ["utf-16", "utf-8-sig"])
def test_a_transcript_saved_by_an_editor_gives_the_same(user, encoding):
    path = old(user).user("Stop the duplicate charges.").assistant(DEAD_END).path
    path.write_bytes(path.read_text().strip().replace("\n", "\r\n").encode(encoding))
    assert imported(user, path) == {"imported": 1}
    assert imported(user, path) == {"unchanged": 1}
    source = recalled(user, "advisory")[0]["source"]
    assert (source["transcript"], source["line"]) == (str(path), 2)


def test_a_half_written_line_waits(user):
    path = old(user).user("Stop the duplicate charges.").assistant(DEAD_END).path
    whole = path.read_bytes()
    path.write_bytes(whole[: whole.index(b"PgBouncer")])
    user.run("import")
    path.write_bytes(whole)
    user.run("import")
    assert recalled(user, "PgBouncer")


def test_what_is_no_transcript_is_named_and_the_rest_is_imported(user):
    (junk := user.folder / "junk.jsonl").write_text(json.dumps({"hello": 1}))
    result = user.run("import", junk, old(user).user("Explain the walrus.").path)
    assert (result.code, "junk.jsonl holds no Claude Code conversation" in result.err) == (1, True)
    assert recalled(user, "walrus")
    assert "no file or folder" in user.run("import", "missing").err
    assert "no .jsonl transcript" in user.run("import", user.project).err
    assert user.run("import", "--all", junk).code == 2


def test_many_files_are_read_side_by_side(user, monkeypatch):
    monkeypatch.setattr(import_, "_WORTH_SHARING", 0)
    for number in range(6):
        old(user).user(f"Explain walrus{number}.").assistant("Fine.")
    assert imported(user) == {"imported": 6}
    assert all(recalled(user, f"walrus{number}") for number in range(6))


def test_a_session_turned_off_after_an_import_leaves_memory_at_the_next(user):
    script = old(user).user("Stop the duplicate charges.").assistant(DEAD_END)
    user.run("import")
    script.user("<command-name>/phoenix</command-name>\n<command-args>off</command-args>")
    script.user("The bluebird date.").assistant("Fine.")
    assert imported(user) == {"excluded": 1}
    assert (recalled(user, "advisory"), b"bluebird" in user.stored_bytes()) == ([], False)
