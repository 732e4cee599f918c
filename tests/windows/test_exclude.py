"""`exclude` holds however a folder is spelled, where the disk ignores the spelling."""

import json
from pathlib import Path
from unicodedata import normalize

import pytest

from phoenix import settings
from phoenix.settings import folders
from tests.user import RULE

pytestmark = pytest.mark.no_daemon
COMPOSED, DECOMPOSED = (normalize(form, "Café") for form in ("NFC", "NFD"))
SPELLINGS = [
    ("~/work/client", "Work/Client"),
    ("~/WORK/CLI*", "Work/Client/src"),
    ("**/client", "Work/Client/src"),
    (f"~/{COMPOSED}", DECOMPOSED),
    (f"~/{DECOMPOSED.upper()}", COMPOSED),
    (f"~/{COMPOSED}/*/secret", f"{DECOMPOSED}/a/Secret"),
    ("~/caf?", DECOMPOSED),
    ("~/ΟΔΟΣ", "οδοσ"),
]


def excludes(user, pattern, folder):
    user.configure(f"exclude: [{json.dumps(pattern)}]")
    chosen = settings.load(user.env)
    assert not chosen.problems
    return chosen.excludes(folder)


@pytest.mark.parametrize(("pattern", "folder"), SPELLINGS)
def test_on_macos_and_windows_neither_case_nor_normal_form_counts(user, monkeypatch, pattern, folder):
    monkeypatch.setattr(folders, "_USUALLY_IGNORES_SPELLING", True)
    assert excludes(user, pattern, user.home / folder)
    assert not excludes(user, pattern, user.home / "Work/Other")


@pytest.mark.linux
@pytest.mark.parametrize(("pattern", "folder"), SPELLINGS)
def test_on_linux_the_disk_decides(user, monkeypatch, pattern, folder):
    (user.home / folder).mkdir(parents=True)
    assert not excludes(user, pattern, user.home / folder)
    lstat = Path.lstat  # as on a disk that ignores case, where the home answers to another spelling
    monkeypatch.setattr(Path, "lstat", lambda path: lstat(user.home if path == user.folder / "HOME" else path))
    assert excludes(user, pattern, user.home / folder)


@pytest.mark.windows
@pytest.mark.parametrize(
    ("pattern", "folder"),
    [
        (r"C:\Work\Client", "c:/work/client/src"),
        ("c:/work/client/", r"C:\WORK\CLIENT"),
        ("/c/work/client", r"C:\Work\Client"),
        ("/mnt/c/work/*", r"C:\Work\Client"),
        (r"C:\Work\Client", "/c/Work/Client"),
        (r"C:\Work\Client", r"\\?\C:\Work\Client"),
        (r"\\?\C:\Work\Client", r"C:\Work\Client"),
        (r"C:\Work\(old)", r"C:\Work\(old)\src"),
        ("**/client", r"Q:\Work\Client"),
        (r"\work\client", r"Q:\Work\Client"),
        (r"Q:\a;C:\Work\Client", r"C:\Work\Client"),
    ],
)
def test_on_windows_every_way_to_write_a_path_counts(user, pattern, folder):
    assert excludes(user, pattern, folder)
    assert not excludes(user, pattern, r"C:\Play\Clients")


@pytest.mark.windows
def test_nothing_is_kept_of_a_folder_that_is_excluded_in_another_case(user):
    folder = user.repository("home/Work/Client")
    user.configure("exclude:\n  - '%USERPROFILE%\\work\\client'")
    user.session(folder=str(folder).upper()).work().end()
    assert RULE.encode() not in user.stored_bytes()
    user.session().work().end()
    assert RULE.encode() in user.stored_bytes()
