"""Takes the words of erased or excluded sessions out of the records that move without them."""

from collections.abc import Callable, Iterable

from phoenix.ledger.project_rules import without_lines
from phoenix.maintenance import erasing
from phoenix.maintenance.moving.records import ExportedSession
from phoenix.model import OUTLOOK
from phoenix.model.rules import ProjectRule
from phoenix.session.opened import ENDLESS

Barred = Callable[[str], bool]


def from_session(record: ExportedSession, is_barred: Barred) -> None:
    """Strip a session that continues or quotes a barred one. Its earlier checkpoints and accounts may retell that."""
    session = record.session
    quoted = (quote.source.session for item in session.ledger.items for quote in item.quotes)
    seen = (name for rule in session.rules_seen for name in rule.sessions)
    reminded = (key.rpartition(" ")[2] for key in session.gate.said)
    if names := _among([*session.ancestors, *session.lineage, *quoted, *seen, *reminded], is_barred):
        erasing.strip(session, names, {item.id for item in session.ledger.items if item.kind in OUTLOOK})
        record.checkpoints = []
        record.readings = [each.model_copy(update={"goal": "", "state": "", "wells": []}) for each in record.readings]


def from_rules(rules: list[ProjectRule], is_barred: Barred) -> list[ProjectRule]:
    """Return the rules without those sessions' words. What they lifted stays lifted."""
    rules = [rule.model_copy(deep=True) for rule in rules]
    for name in _among((quote.source.session for rule in rules for quote in rule.item.quotes), is_barred):
        rules = without_lines(rules, name, range(ENDLESS), revive=False)
    return rules


def _among(names: Iterable[str], is_barred: Barred) -> set[str]:
    return {name for name in set(names) if name and is_barred(name)}
