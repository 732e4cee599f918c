import pytest

from tests.extract.talk import Talk


@pytest.fixture
def talk(tmp_path):
    return Talk(tmp_path / "talk.jsonl")


@pytest.fixture
def begun(talk):
    """A session whose first request has been answered."""
    return talk.say("Speed up the invoice export.", "The export spends its time in the PDF renderer.")
