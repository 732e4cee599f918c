"""The stored report quotes sessions, so it goes when something is forgotten or erased."""

from pathlib import Path

from phoenix.model import Curation
from phoenix.session import Feature, OpenSession, SessionManager


def stored_report(home: Path, project_key: str) -> Path:
    """Return where a report goes by default. There is one a project, so that erasing can find it."""
    return home / "projects" / project_key / "report.html"


class ReportFeature(Feature):
    name = "report"

    def on_forget(self, manager: SessionManager, project: str, entry: Curation) -> None:
        stored_report(manager.home, project).unlink(missing_ok=True)

    def on_erase(self, opened: OpenSession) -> None:
        stored_report(opened.manager.home, opened.session.project).unlink(missing_ok=True)


FEATURE = ReportFeature()
