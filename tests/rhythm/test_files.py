"""The rhythm file, the index, the note's line and `phoenix rhythm`."""

import json
import shutil
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import pytest

from phoenix.rhythm import files, project
from tests.rhythm.talks import CIRCLING, EXPLORING, paced, play
from tests.user import until

VERSION_1 = Path(__file__).parents[1] / "fixtures/v1/demo.rhythm.json"


def talked(user, prompts=(*CIRCLING, *EXPLORING[:5])):
    session = user.session()
    play(session, paced(30, prompts))
    return session


def index_of(session):
    return json.loads(session.file.with_name("rhythm_index.json").read_text())


@pytest.mark.posix
def test_the_rhythm_is_written_beside_the_checkpoint_without_a_word_of_the_talk(user):
    session = talked(user).end()
    path = session.file.with_name(session.file.name.replace(".phoenix.yaml", ".rhythm.json"))
    data = json.loads(path.read_text())
    assert data == user.run("rhythm", "--json").json
    assert (data["schema_version"], data["session_id"], data["model"]) == (1, session.session_id, session.model)
    assert (data["total_turns"], data["signature"]["dominant_rhythm"]) == (13, "recovered")
    assert [each["turn"] for each in data["samples"]] == list(range(1, 14))
    assert "invoice" not in path.read_text() + json.dumps(index_of(session))
    assert {each.stat().st_mode & 0o777 for each in path.parent.glob("*.json")} == {0o600}


def test_the_daemon_writes_it_too(user):
    user.use_daemon()
    session = talked(user, EXPLORING[:2]).end()
    until(lambda: session.file and session.file.with_name("rhythm_index.json").exists())
    assert json.loads(files.beside(session.file).read_text())["total_turns"] == 2


def test_the_index_tells_which_sessions_are_unresolved(user):
    first = talked(user, ["Speed up the product page.", "Let's leave the search autocomplete for later."]).end()
    second = talked(user, ["Rename the basket module."]).end()
    index = index_of(second)
    assert {each["session_id"]: each["unresolved"] for each in index["sessions"]} == {
        first.session_id: True,
        second.session_id: False,
    }
    assert index["cross_session_rhythm"]["session_count"] == 2
    assert index == user.run("rhythm", "--all", "--json").json
    assert f"{first.session_id[:8]}" in user.run("rhythm", "--all").out


def test_sessions_that_end_together_are_all_indexed(user):
    sessions = [talked(user, [prompt]) for prompt in EXPLORING[:6]]
    with ThreadPoolExecutor(6) as pool:
        list(pool.map(lambda session: session.end(), sessions))
    assert {each["session_id"] for each in index_of(sessions[0])["sessions"]} == {s.session_id for s in sessions}


@pytest.mark.no_daemon
def test_the_index_keeps_the_latest_sessions(user, monkeypatch):
    monkeypatch.setattr(project, "MOST_SESSIONS", 2)
    sessions = [user.session().wait(100 * n).work().end() for n in range(3)]
    assert [each["session_id"] for each in index_of(sessions[0])["sessions"]] == [s.session_id for s in sessions[1:]]


def test_an_erased_session_leaves_no_rhythm_and_no_report(user):
    kept, erased = (talked(user, [prompt]).end() for prompt in EXPLORING[:2])
    report = Path(user.run("report").out.strip())
    rhythm_file = files.beside(erased.file)
    user.run("forget", "--session", erased.session_id, "--yes")
    assert (rhythm_file.exists(), report.exists()) == (False, False)
    assert [each["session_id"] for each in index_of(kept)["sessions"]] == [kept.session_id]


@pytest.mark.parametrize("which", ["rhythm", "index"])
@pytest.mark.no_daemon
def test_a_newer_file_is_left_untouched_and_a_damaged_one_replaced(user, which):
    session = talked(user, EXPLORING[:1])
    session.hook("PreCompact")
    path = files.beside(session.file) if which == "rhythm" else session.file.with_name(files.INDEX)
    path.write_text(newer := '{"schema_version": 2, "shape": "another"}')
    result = user.run("checkpoint")
    assert (result.code, path.read_text()) == (0, newer)
    assert "newer Phoenix" in result.err
    path.write_text('{"schema_version": 1, "sessi')
    session.end()
    assert session.session_id in json.dumps(json.loads(path.read_text()))


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
def test_a_file_of_version_1_opens(user, encoding):
    (path := user.project / "old.rhythm.json").write_text(VERSION_1.read_text(), encoding=encoding, newline="\r\n")
    assert user.run("rhythm", path, "--json").json == json.loads(VERSION_1.read_text())
    assert "recovered" in user.run("rhythm", path).out


def test_a_checkpoint_from_elsewhere_names_the_rhythm_beside_it(user):
    shutil.copy(VERSION_1, user.project / "v1.2.rhythm.json")
    (user.project / "v1.2.phoenix.yaml").write_text("rules: []")
    assert "recovered" in user.run("rhythm", "v1.2.phoenix.yaml").out


@pytest.mark.parametrize(
    ("text", "problem"),
    [
        ("", "line 1"),
        ("[]", "one JSON object"),
        ("{}", "`session_id`"),
        ("[" * 200_000, "nested"),
        ('{"schema_version": 7}', "newer"),
    ],
    ids=range(5),
)
def test_a_file_that_cannot_be_drawn_is_refused_with_the_cause(user, text, problem):
    (user.project / "bad.json").write_text(text)
    result = user.run("rhythm", "bad.json")
    assert (result.code, result.out) == (1, "")
    assert problem in result.err


@pytest.mark.parametrize("turns", [1, 13, 300])
def test_the_drawing_fits_the_terminal(user, turns):
    session = user.session()
    for n in range(turns):
        session.wait(30).user((CIRCLING + EXPLORING)[n % 20]).assistant("Done.")
    out = user.run("rhythm", COLUMNS="50").out
    chart = [line for line in out.splitlines() if "│" in line or "└" in line]
    assert (len(chart), f"{turns} turn" in out) == (9, True)
    assert max(map(len, chart)) <= 50


def test_without_sessions_the_commands_say_so(user):
    assert "No session" in user.run("rhythm").err
    assert "No sessions" in user.run("rhythm", "--all").out
    user.session()
    assert "0 turns: unknown" in user.run("rhythm").out


def test_the_next_note_describes_the_rhythm_briefly(user):
    note = talked(user).clear().continued.model
    section = "## Rhythm" + note.partition("## Rhythm")[2].partition("\n\n")[0]
    assert "13 turns" in section
    assert "then moved on" in section
    assert len(section) <= 400


def test_the_note_says_nothing_of_a_short_session_or_when_told_not_to(user):
    assert "Rhythm" not in talked(user, EXPLORING[:3]).clear().end().continued.model
    user.configure("rhythm_note: false")
    note = talked(user).clear().continued.model
    assert note
    assert "Rhythm" not in note


def test_the_note_s_pace_is_that_of_the_turns_that_it_describes(user):
    session = user.session()
    for delay, text in paced(300, EXPLORING * 30)[:220] + paced(10, EXPLORING * 30)[:200]:
        session.wait(delay).user(text).assistant("Done.")
    assert "420 turns, user replying in ~12 s" in session.clear().continued.model
