import pytest

from phoenix import extract
from phoenix.model import Step


@pytest.mark.parametrize(
    ("command", "output", "result"),
    [
        ("uv run pytest -q", "=== 1 failed, 6 passed, 2 skipped in 0.3s ===", "1 failed, 6 passed, 2 skipped"),
        (
            "cd web && npm test",
            "Test Suites: 1 passed, 1 total\nTests: 2 failed, 9 passed, 11 total",
            "2 failed, 9 passed",
        ),
        ("cargo test", "test result: ok. 3 passed; 0 failed\ntest result: ok. 4 passed; 0 failed", "7 passed"),
        ("pytest | tail", "=== 2 errors in 0.12s ===", "2 errors"),
        ("pytest | tail", "3 passed, 1 error in 0.12s", "1 error, 3 passed"),
        ("npx mocha", "  8 passing (20ms)\n  1 failing", "1 failed, 8 passed"),
        ("dotnet test", "Failed: 1, Passed: 5, Skipped: 0", "1 failed, 5 passed"),
        ("bundle exec rspec", "12 examples, 2 failures", "2 failed"),
        ("go test ./... | tail", "--- FAIL: TestRetry\nFAIL", "failed"),
        ("go test ./... | tail", "ok  \tshop/billing\t0.2s", "passed"),
        ("make test | head -1", "building", ""),
        ("grep -r pytest .", "3 passed", ""),
        ("pip install pytest", "done", ""),
        ("git commit -m 'make test pass'", "1 file changed", ""),
    ],
)
def test_the_result_of_a_test_run(command, output, result):
    assert extract.test_result(Step(1, 0, "", "Bash", "shell", "ok", command=command, output=output)) == result


@pytest.mark.parametrize(
    ("command", "files"),
    [
        ("sed -i 's/a.b/c/' src/a.py src/b.py", {"src/a.py": "edited", "src/b.py": "edited"}),
        ("cat > notes.md <<'EOF'\nrm secret.txt\nEOF", {"notes.md": "edited"}),
        ("cd web && echo x | tee -a .env.local", {"web/.env.local": "edited"}),
        ("git mv old.py new.py", {"new.py": "created", "old.py": "deleted"}),
        ("rm -f a.log; touch Makefile", {"a.log": "deleted", "Makefile": "created"}),
        ("sed -n 1,5p a.py > /dev/null 2>&1", {}),
        ("pytest > /tmp/out.txt", {}),
        ('python -c "print(a > b.c)"', {}),
        ("rm *.pyc $OUT.txt", {}),
    ],
)
def test_files_changed_through_the_shell_are_key_files(talk, command, files):
    found = talk.bash(command).ledger().files
    assert {path.removeprefix("/home/u/shop/"): file.role for path, file in found.items()} == files


def test_a_failed_or_refused_call_changes_no_file(talk):
    talk.bash("rm a.py", error=True).reject("Edit", {"file_path": "/home/u/shop/b.py"})
    assert talk.ledger().files == {}


def test_the_last_test_knows_of_edits_since(begun):
    begun.bash("pytest tests/test_pdf.py 2>&1 | tail", "1 failed, 6 passed").edit("pdf.py")
    assert "Last test (tool output, L4): `pytest tests/test_pdf.py`: 1 failed, 6 passed. 1 edit since." in begun.note()
