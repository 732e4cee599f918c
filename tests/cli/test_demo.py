import tempfile
from pathlib import Path


def test_the_demo_plays_three_compactions_and_leaves_only_its_report(user, tmp_path, monkeypatch):
    monkeypatch.setattr(tempfile, "tempdir", str(tmp_path))
    result = user.run("demo")
    assert (result.code, result.err, result.out.count("-- compaction")) == (0, "", 3)
    assert "warning" not in result.out
    report = Path(result.out.splitlines()[-1].partition(": ")[2])
    assert [path for path in tmp_path.rglob("*") if path.is_file()] == [report]
    assert report.read_text().count("Phoenix put back") == 3
    assert not list(user.home.iterdir())


def test_the_last_note_holds_what_the_first_summary_dropped(user):
    data = user.run("demo", "--json", "-o", "demo.html").json
    assert data["report"] == str(user.project / "demo.html")
    assert "Never change the signature of create_label()" in data["note"]
    assert "different hosts" in data["note"]
    assert sum("parked earlier" in line for line in data["played"]) == 1
