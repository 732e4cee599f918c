"""Links a fork to its original. The client does not say which that is, but the two share their first row."""

from pathlib import Path

from phoenix import extract, transcript
from phoenix.lifecycle.keeper import Visit
from phoenix.model.cursor import Cursor
from phoenix.model.repo import RepoState

_CANDIDATES = 20


def link(visit: Visit, *, by_client: bool = False) -> RepoState | None:
    """Give a fork what its original inherited and pinned, and return what that one last saw of the repository.

    Call it before the fork's transcript is read. While that is not yet on the disk, `session.forking` stays set.
    `by_client` also takes the last session of the same client for the original, as it is after /branch.
    """
    session, keeper, cursor = visit.session, visit.keeper, Cursor()
    if Path(session.transcript).is_file():
        list(transcript.read(Path(session.transcript), cursor, most=1 << 20))
    session.forking = not cursor.rows
    if not (cursor.first or by_client):
        return None
    for listing in keeper.sessions.find(_CANDIDATES, project=session.project):
        if listing.id == session.id:
            continue
        original = keeper.peek(listing.id).session
        if (cursor.first and original.cursor.first == cursor.first) or (
            by_client and original.client == session.client != 0
        ):
            session.lineage, session.ancestors = [*original.lineage[-50:], original.id], original.ancestors
            session.forking = False
            if original.ancestors and keeper.sessions.revision(parent := original.ancestors[-1]):
                session.ledger = extract.inherit(keeper.peek(parent).corrected(), parent)
            return original.repo
    return None
