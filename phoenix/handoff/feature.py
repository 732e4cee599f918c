"""The handoff's part in the cycle. Most projects have none, so the rest of this folder is imported only at need."""

from pathlib import Path
from types import MappingProxyType

from phoenix.handoff.places import BUFFER, PAGE
from phoenix.handoff.records import HandoffRequest
from phoenix.model import Ledger, Note, Sections, is_group
from phoenix.paths import signature
from phoenix.session import Feature, OpenSession


def _serve(opened: OpenSession, words: str) -> str:
    from phoenix.handoff import command

    return command.serve(opened, words)


class HandoffFeature(Feature):
    name = "handoff"
    requests = MappingProxyType({"handoff": _serve})

    def on_turn_end(self, opened: OpenSession) -> None:
        if pending := opened.take_pending(HandoffRequest):
            from phoenix.handoff import command

            command.finish(opened, pending)

    def sections(self, source: OpenSession, reader: OpenSession, ledger: Ledger) -> Sections:
        if is_group(reader.session.project) or not signature(Path(source.session.folder, BUFFER)):
            return {}
        from phoenix.handoff import resuming

        return resuming.sections(source, ledger)

    def outside_note(self, reader: OpenSession, path: Path | None) -> Note | None:
        if is_group(reader.session.project):  # the file may be of a direct chat
            return None
        if not (path or any(signature(reader.project.root / name) for name in (PAGE, BUFFER))):
            return None
        from phoenix.handoff import resuming

        return resuming.file_note(reader, path) if path else resuming.project_note(reader)


FEATURE = HandoffFeature()
