"""`export` on one machine, and `import` of its folder on another."""

import json
import shutil
import sqlite3
from contextlib import closing
from pathlib import Path
from unittest import mock

import pytest
import yaml

from phoenix.errors import Busy
from phoenix.maintenance.moving.folder import MANIFEST, sum_of
from phoenix.store.sessions import Sessions
from tests.user import DEAD_END, PROJECT_RULE, RULE, User, block

FIXTURE = Path(__file__).parent.parent / "fixtures/export-v1"
SECRET = "ghp_" + "a1B2c3D4e5" * 3 + "f6G7h8"
WALRUS = "The walrus gateway belongs to Quillfeather Holdings."


@pytest.fixture
def other(user):
    """The same person at another machine, with a clone at another path and under another name."""
    (folder := user.folder / "laptop").mkdir()
    made = User(folder)
    shutil.rmtree(made.project)
    made.project = folder / "code/store"
    user.git("clone", "-q", user.project, made.project)
    yield made
    made.close()


def exported(user, *flags):
    done = user.run("export", folder := user.folder / "out", *flags)
    assert (done.code, done.err) == (0, "")
    return folder


def move(source, target, *flags):
    return target.run("import", exported(source, *flags), "--json").json


def files(folder):
    return {path: path.read_bytes() for path in folder.rglob("*") if path.is_file()}


def words(folder):
    return "".join(f"{path.relative_to(folder)} {data.decode()}" for path, data in files(folder).items()).lower()


def rows(user, query):
    user.settle()
    with closing(sqlite3.connect(user.data / "phoenix.db")) as db:
        return sorted(db.execute(query))


def state(user):
    tables = [rows(user, f"SELECT * FROM {name}") for name in ("sessions", "checkpoints", "memories", "echoes")]
    kept = {path: data for path, data in files(user.data).items() if path.suffix in (".json", ".jsonl", ".yaml")}
    return tables, kept


def listed(user, **where):
    return [each["session_id"] for each in user.run("list", "--json", **where).json]


def rewrite(folder, name, change):
    """Change a file as somebody would who also mends the sums."""
    manifest, data = (json.loads((folder / each).read_text()) for each in (MANIFEST, name))
    change(manifest if name == MANIFEST else data)
    (folder / name).write_text(json.dumps(data))
    manifest["files"] |= {} if name == MANIFEST else {name: sum_of(data)}
    del manifest["sum"]
    (folder / MANIFEST).write_text(json.dumps(manifest | {"sum": sum_of(manifest)}))


def session_file(folder):
    return next(folder.glob("projects/*/sessions/*.json")).relative_to(folder).as_posix()


def history(user):
    session = user.session().work()
    session.edit("src/charge.py")
    session.turn(PROJECT_RULE)
    session.compaction(f"The work went on.\n{block(('dead_end', DEAD_END, 'An advisory lock fails.'))}")
    said = "Then the retry keeps its first idempotency key."
    session.turn("What now?", f"{said}\n{block(('decision', said, 'Retries reuse the key.'))}")
    user.run("remember", "rule", "Amounts are cents.")
    user.run("remember", "rule", "Write British English.", "--scope", "global")
    return session.end()


def test_all_that_was_stored_is_the_same_on_the_other_machine(user, other):
    session = history(user)
    session.file.write_text(session.file.read_text().replace("ledger_v1", "ledger_v2"))
    session.path.unlink()
    assert move(user, other)["imported"] == 1

    here, there = (each.run("show", "--json").json for each in (user, other))
    for key in ("goal", "rules", "paths_not_taken", "decisions", "history", "key_files", "gravity_wells", "work"):
        assert there[key] == here[key]
    assert {rule["text"] for rule in there["rules"]} == {
        RULE.replace("v1", "v2"),
        PROJECT_RULE,
        "Amounts are cents.",
        "Write British English.",
    }
    assert other.run("rules", "--json").json == user.run("rules", "--json").json
    assert other.run("diff", "--json").json == user.run("diff", "--json").json
    assert "PgBouncer" in other.run("recall", "advisory lock").out
    kept = "SELECT updated, cycle FROM checkpoints"
    assert set(rows(user, kept)) < set(rows(other, kept))
    for pattern in ("readings/*", "sessions/*.rhythm.json"):
        ours, theirs = (next(each.data.glob(f"projects/*/{pattern}")) for each in (user, other))
        assert (theirs.name, theirs.read_text().strip()) == (ours.name, ours.read_text().strip())
    assert yaml.safe_load(other.checkpoints()[0].read_text())["origin"]["folder"] == str(other.project)
    assert str(user.project).encode() not in other.stored_bytes()


def test_the_next_session_there_continues_the_work_and_sees_no_change_that_was_none(user, other):
    user.commit("src/charge.py", "a\n")
    other.git("pull", "-q")
    history(user)
    move(user, other)
    note = other.session().continued.model
    assert all(each in note for each in (RULE, PROJECT_RULE, "Amounts are cents.", "advisory lock", "src/charge.py"))
    assert "since" not in note.lower()


@pytest.mark.posix
def test_the_files_are_private_and_hold_no_variable_of_the_session(user):
    user.session(PHOENIX_OPERATOR="Ada", XDG_CACHE_HOME="/kept/at/home").work().end()
    folder = exported(user)
    assert {path.stat().st_mode & 0o777 for path in (folder, *folder.rglob("*"))} == {0o600, 0o700}
    assert "/kept/at/home" not in words(folder)
    assert RULE in next(folder.rglob("*.phoenix.yaml")).read_text()


def test_importing_again_or_back_changes_nothing(user, other):
    history(user)
    move(user, other)
    before = state(other), state(user)
    assert other.run("import", user.folder / "out", "--json").json["unchanged"] == 1
    assert move(other, user)["unchanged"] == 1
    assert (state(other), state(user)) == before


def test_a_project_with_sessions_of_its_own_keeps_them(user, other):
    theirs, ours = history(user), other.session()
    ours.turn("Translate the receipts into Welsh. Always run the linter first.", "The templates are in locale/.")
    ours.end()
    other.run("remember", "rule", "Dates are ISO.")
    move(user, other)
    assert set(listed(other)) == {theirs.session_id, ours.session_id}
    assert all(each in other.run("rules").out for each in ("linter first", "Dates are ISO", PROJECT_RULE, "are cents"))


def test_a_live_session_arrives_as_ended_and_a_later_export_brings_the_rest(user, other):
    session = user.session().work()
    move(user, other)
    assert rows(other, "SELECT state, client FROM sessions") == [("ended", 0)]
    assert "advisory lock" in other.run("resume").out
    session.turn("Now see to the refunds.", "Refunds skip the outbox table.")
    assert move(user, other)["imported"] == 1
    assert "outbox" in other.run("recall", "outbox").out
    assert len(other.checkpoints()) == 1
    assert move(other, user)["unchanged"] == 1
    assert rows(user, "SELECT state FROM sessions") == [("live",)]


def test_a_rule_lifted_on_either_machine_stays_lifted(user, other):
    history(user)
    move(user, other)
    (lifting := other.session()).wait(600).turn("You can run migrations against the prod database now.")
    lifting.end()
    assert PROJECT_RULE not in other.run("rules").out
    move(user, other)
    move(other, user)
    assert PROJECT_RULE not in other.run("rules").out + user.run("rules").out


def test_what_was_closed_stays_closed_until_that_is_undone(user, other):
    history(user)
    assert user.run("done", "ledger_v1").code == 0
    move(user, other)
    assert RULE not in other.run("resume").out
    assert [user.run("undo").code for _ in range(2)] == [0, 0]
    move(other, user)
    move(user, other)
    for each in (user, other):
        note = each.run("resume").out
        assert RULE in note and "British" not in note


def with_walrus(user):
    session = user.session()
    session.turn(f"{WALRUS} Stop the duplicate charges.", f"Noted. {WALRUS} {DEAD_END}")
    session.compaction(f"The user said this. {WALRUS}")
    session.turn(f"Remember: {WALRUS}", f"{WALRUS}\n{block(('decision', WALRUS), goal='Fix the walrus gateway.')}")
    return session.end()


def test_forgotten_words_are_in_no_exported_file(user):
    with_walrus(user)
    user.run("remember", "rule", "Ask Zebediah before a release.")
    assert "quillfeather" in words(exported(user))
    assert [user.run("forget", each).code for each in (WALRUS, "Zebediah")] == [0, 0]
    text = words(exported(user))
    assert [word for word in ("walru", "quillfeather", "zebediah", "pgbouncer") if word in text] == ["pgbouncer"]


@pytest.mark.parametrize("forgotten_there", [False, True])
def test_what_either_machine_forgot_is_forgotten_on_both(user, other, forgotten_there):
    with_walrus(user)
    user.run("remember", "rule", "Ask Zebediah before a release.")
    move(user, other)
    one, two = (other, user) if forgotten_there else (user, other)
    assert [one.run("forget", each).code for each in (WALRUS, "Zebediah")] == [0, 0]
    move(two, one)
    move(one, two)
    for each in (one, two):
        shown = each.run("resume").out + each.run("recall", "gateway release").out + each.checkpoints()[0].read_text()
        assert [word for word in ("Quillfeather", "Zebediah", "PgBouncer") if word in shown] == ["PgBouncer"]


@pytest.mark.parametrize("erased_there", [False, True])
def test_what_either_machine_erased_is_erased_on_both(user, other, erased_there):
    first = user.session()
    first.turn(f"{WALRUS} Never deploy the walrus gateway on Fridays.", DEAD_END)
    user.run("remember", "rule", "Ask Zebediah before a release.", "--scope", "session")
    heir = first.clear()
    assert "walrus" in heir.continued.model
    heir.turn("Go on.", "The refunds skip the outbox table, which explains the gap.")
    heir.end()
    move(user, other)
    one, two = (other, user) if erased_there else (user, other)
    assert one.run("forget", "--session", first.session_id, "--yes").code == 0
    assert move(two, one)["erased"] == 1
    assert "Erased 1 session here" in two.run("import", exported(one)).err
    for each in (one, two):
        assert listed(each) == [heir.session_id]
        assert [word for word in (b"walrus", b"Zebediah", b"outbox") if word in each.stored_bytes()] == [b"outbox"]


def test_a_project_that_was_erased_stays_erased_with_its_pins(user, other):
    history(user)
    move(user, other)
    other.run("forget", "--project", "--yes")
    move(user, other)
    move(other, user)
    for each in (user, other):
        sought = (b"PgBouncer", b"are cents", b"prod database", b"British")
        assert [word for word in sought if word in each.stored_bytes()] == [b"British"]


def test_a_new_heir_of_a_session_erased_here_comes_without_its_words(user, other):
    first = with_walrus(user)
    move(user, other)
    other.run("forget", "--session", first.session_id, "--yes")
    heir = user.session()
    assert "walrus" in heir.continued.model
    heir.turn("Go on.", "The refunds skip the outbox table, which explains the gap.")
    heir.end()
    assert move(user, other)["imported"] == 1
    assert b"walrus" not in other.stored_bytes()


def test_excluded_folders_are_not_exported(user):
    (inner := user.project / "client").mkdir()
    for folder in (inner, user.repository("vault")):
        (session := user.session(folder=folder)).turn(f"{WALRUS} Never rename the walrus gateway.", DEAD_END)
        session.end()
    user.session().work().end()
    user.configure(f"exclude: [{inner}, {user.folder}/vault]")
    told = user.run("export", folder := user.folder / "out", "--all", "--json").json
    assert (told["sessions"], told["excluded"]) == (1, 2)
    assert [word for word in ("walrus", "vault") if word in words(folder)] == []


def test_a_folder_that_is_excluded_there_takes_nothing_in(user, other):
    history(user)
    other.configure(f"exclude: [{other.project}]")
    assert move(user, other)["excluded"] == 1
    assert [word for word in (b"PgBouncer", b"are cents", b"prod database") if word in other.stored_bytes()] == []


def test_a_project_that_is_cloned_later_finds_its_data_and_wisdom_keeps_its_standing(user, other):
    (blog := user.folder / "blog").mkdir()
    user.git("init", "-q", folder=blog)
    user.commit("post.md", "Hello\n", folder=blog)
    for folder in (blog, user.project):
        (session := user.session(folder=folder)).turn(f"Tidy the {folder.name}. Always run the linter first.")
        session.end()
    wise = user.run("wisdom", "--json").json
    assert user.run("wisdom", "accept", wise[0]["id"]).code == 0
    folder = exported(user, "--all")
    blog.rename(origin := user.folder / "origin")
    assert "No clone of blog is known here" in other.run("import", folder).err
    user.git("clone", "-q", origin, clone := other.folder / "journal")
    assert "Tidy the blog" in other.session(folder=clone).continued.model
    assert "Tidy the blog" not in other.run("list").out
    query = "SELECT key, standing, echoes.session FROM memories JOIN echoes ON id = memory"
    assert rows(other, query) == rows(user, query) != []
    assert other.run("import", folder, "--json").json["unchanged"] == 2


def test_the_work_of_a_worktree_arrives_in_the_main_checkout(user, other):
    user.git("worktree", "add", "-q", "-b", "retry", tree := user.folder / "retry")
    user.session(folder=tree).work().edit("src/charge.py").end()
    move(user, other)
    assert rows(other, "SELECT folder, branch FROM sessions") == [(str(other.project), "retry")]
    assert [each["path"] for each in other.run("show", "--json").json["key_files"]] == ["src/charge.py"]


def test_another_repository_takes_nothing_of_the_export(user, other):
    history(user)
    folder = exported(user)
    shutil.rmtree(user.project)
    (stranger := other.folder / "shop").mkdir()
    other.git("init", "-q", folder=stranger)
    other.commit("notes.md", "Other\n", folder=stranger)
    assert "No clone of shop" in other.run("import", folder, folder=stranger).err
    assert (listed(other, folder=stranger), len(listed(other))) == ([], 1)


def test_a_transcript_that_was_copied_too_adds_nothing_twice(user, other):
    session = history(user)
    move(user, other)
    before = rows(other, "SELECT key FROM memories")
    assert other.run("import", session.path, "--json").json["unchanged"] == 1
    assert rows(other, "SELECT key FROM memories") == before


@pytest.mark.no_daemon
def test_an_interrupted_import_is_finished_by_the_next(user, other):
    history(user)
    with mock.patch.object(Sessions, "save", side_effect=Busy("Held.")):
        assert other.run("import", exported(user)).code == 1
    assert move(user, other)["imported"] == 1
    assert len(other.checkpoints()) == 1
    assert rows(other, "SELECT key FROM memories") == rows(user, "SELECT key FROM memories")


def test_a_folder_outside_git_is_known_by_its_name(user, other):
    (notes := user.folder / "notes").mkdir()
    user.session(folder=notes).work().end()
    user.run("export", folder := user.folder / "out", folder=notes)
    shutil.rmtree(notes)
    assert "Run this in a folder called notes" in other.run("import", folder).err
    (notes := other.folder / "notes").mkdir()
    other.run("import", folder, folder=notes)
    assert RULE in other.run("resume", folder=notes).out


def test_vectors_are_made_again(semantic, other, hub):
    history(semantic)
    other.env |= hub
    assert move(semantic, other)["by_meaning"]
    semantic.run("import")
    query = "SELECT key FROM memories JOIN vectors ON id = memory"
    assert rows(other, query) == rows(semantic, query) != []


RESAVED = {
    "BOM and CRLF": lambda text: text.replace("\n", "\r\n").encode("utf-8-sig"),
    "UTF-16": lambda text: text.encode("utf-16"),
    "formatted": lambda text: json.dumps(json.loads(text), sort_keys=True).replace(".0,", ",").encode(),
}
DAMAGED = {
    "is missing": lambda path: path.unlink(),
    "not valid JSON": lambda path: path.write_bytes(path.read_bytes()[:-20]),
    "changed or damaged": lambda path: path.write_text(path.read_text().replace('"key"', '"kez"', 1)),
}


@pytest.fixture
def released(user):
    """The export of format 1, whose project is a folder called `shop` outside git."""
    shutil.rmtree(user.project / ".git")
    user.configure("keep_days: 100000")
    return shutil.copytree(FIXTURE, user.folder / "out")


@pytest.mark.no_daemon
@pytest.mark.parametrize("how", ["as released", *RESAVED])
def test_format_1_opens_whole_however_it_was_saved(user, released, how):
    for path in released.rglob("*.json") if how in RESAVED else ():
        path.write_bytes(RESAVED[how](path.read_text()))
    assert user.run("import", released, "--json").json["imported"] == 1
    shown = user.run("show", "--json").json
    assert {rule["text"] for rule in shown["rules"]} == {
        RULE,
        PROJECT_RULE,
        "Amounts are cents.",
        "Write British English.",
    }
    assert [each["says"] for each in shown["decisions"]] == ["Retries reuse the key."]
    assert [each["path"] for each in shown["key_files"]] == ["src/charge.py"]
    assert "PgBouncer" in user.run("recall", "advisory lock").out
    assert rows(user, "SELECT DISTINCT cycle FROM checkpoints") == [(1,), (2,)]
    assert len(list(user.data.glob("erased/*"))) == 2


@pytest.mark.no_daemon
@pytest.mark.parametrize("name", [MANIFEST, "memory.json"])
@pytest.mark.parametrize("problem", DAMAGED)
def test_a_damaged_export_is_refused_whole(user, released, name, problem):
    user.run("list")
    before = state(user)
    DAMAGED[problem](path := next(released.rglob(name)))
    done = user.run("import", released)
    assert (done.code, state(user)) == (1, before)
    assert str(path) in done.err and "Nothing was imported" in done.err


@pytest.mark.no_daemon
def test_a_store_of_the_first_release_is_exported_whole(user, other):
    user.data.mkdir(parents=True)
    other.project = other.project.rename(other.project.with_name("shop"))
    for name in ("phoenix.db", "curation.jsonl"):
        shutil.copy(FIXTURE.parent / "v1" / name, user.data)
    assert move(user, other, "--all")["imported"] == len(rows(user, "SELECT id FROM sessions")) > 0
    query = "SELECT key, text FROM memories WHERE kind = 'dead_end'"
    assert rows(other, query) == rows(user, query) != []


@pytest.mark.no_daemon
def test_a_newer_export_is_refused(user, released):
    rewrite(released, MANIFEST, lambda manifest: manifest.update(version=2))
    assert "written by a newer Phoenix" in user.run("import", released).err


@pytest.mark.no_daemon
def test_an_invalid_record_is_named_and_nothing_is_stored(user, released):
    rewrite(released, "curation.json", lambda data: data["entries"][0].update(scope="galaxy"))
    assert "curation.json: `entries.0.scope`" in user.run("import", released).err
    assert listed(user) == []


@pytest.mark.no_daemon
def test_imported_text_is_redacted(user, released):
    for path in (each for each in released.rglob("*.json") if each.name != MANIFEST):
        changed = json.loads(path.read_text().replace("PgBouncer", SECRET).replace("are cents", f"are {SECRET}"))
        rewrite(released, path.relative_to(released).as_posix(), lambda data, new=changed: data.update(new))
    assert user.run("import", released).code == 0
    assert "Amounts are [redacted]" in user.run("rules").out
    assert SECRET[4:].lower().encode() not in user.stored_bytes().lower()


@pytest.mark.no_daemon
def test_an_export_names_no_file_to_write_or_read_and_no_setting(user, released):
    (victim := user.folder / "victim.txt").write_text("mine")
    given = {"file": str(victim), "transcript": str(victim), "folder": "/", "project": "../..", "state": "live"}
    variables = {"env": {"PHOENIX_SCRIBE": "command"}, "client": 1}
    rewrite(released, session_file(released), lambda data: data["session"].update(given | variables))
    before = files(user.folder)
    assert user.run("import", released).code == 0
    assert {path: data for path, data in files(user.folder).items() if not path.is_relative_to(user.data)} == before
    with closing(user.manager()) as manager:
        session = manager.load(listed(user)[0])
    assert (session.transcript, session.folder, session.state, session.client) == ("", str(user.project), "ended", 0)
    assert "PHOENIX_SCRIBE" not in session.env


@pytest.mark.no_daemon
@pytest.mark.parametrize(
    "change",
    [lambda data: data["files"].update({"../x.json": "0"}), lambda data: data["projects"][0].update(key="../../x")],
)
def test_a_name_that_leads_out_of_the_folder_is_refused(user, released, change):
    rewrite(released, MANIFEST, change)
    assert "should match pattern" in user.run("import", released).err


@pytest.mark.no_daemon
def test_the_model_cannot_import_rules_in_the_user_s_voice(user, released):
    assert "Only you can" in user.run("import", released, CLAUDE_CODE_SESSION_ID="abc").err


@pytest.mark.no_daemon
def test_sessions_that_pruning_would_take_are_warned_of(user, released):
    rewrite(released, session_file(released), lambda data: data["session"].update(active=1e9))
    user.configure("keep_days: 30")
    assert "1 session will be pruned" in user.run("import", released).err


@pytest.mark.no_daemon
def test_an_export_replaces_only_an_earlier_export(user):
    first = with_walrus(user)
    assert "neither an empty folder nor an earlier export" in user.run("export", ".").err
    (exported(user) / "mine.txt").write_text("Keep this.")
    user.run("forget", "--session", first.session_id, "--yes")
    text = words(exported(user))
    assert "keep this" in text and "walrus" not in text
