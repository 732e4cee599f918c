"""The file of a project's standing rules. It is apart from SQLite, so that neither damage nor pruning costs a rule."""

import json
from collections.abc import Callable
from pathlib import Path

from phoenix.errors import NewerData, UserError
from phoenix.model.rules import VERSION, ProjectRule, ProjectRules
from phoenix.paths import signature
from phoenix.store.files import locked, set_aside, write_atomically
from phoenix.text import keep_latest

_NAME = "rules.json"


class RuleFiles:
    def __init__(self, home: Path) -> None:
        self._home = home
        self._cached: dict[str, tuple[str, list[ProjectRule]]] = {}

    def path(self, project: str) -> Path:
        return self._home / "projects" / project / _NAME

    def projects(self) -> list[str]:
        return [path.parent.name for path in self._home.glob(f"projects/*/{_NAME}")]

    def read(self, project: str) -> list[ProjectRule]:
        """Return the rules, lifted ones too. They are cached, so only read them. An invalid file is set aside."""
        if not (current := signature(self.path(project))):
            return []
        if not (cached := self._cached.get(project)) or cached[0] != current:
            cached = self._cached[project] = (current, self._load(self.path(project)))
            keep_latest(self._cached, 32)
        return cached[1]

    def change(self, project: str, changed: Callable[[list[ProjectRule]], list[ProjectRule]]) -> None:
        """Replace the rules by what `changed` makes of a copy of them. This returns once they are on the disk."""
        with locked(self._home / "run" / "rules.lock", 2):
            before = self.read(project)
            after = changed([rule.model_copy(deep=True) for rule in before])
            if after != before or not self.path(project).exists():
                write_atomically(self.path(project), ProjectRules(rules=after).model_dump_json(indent=1))

    @staticmethod
    def _load(path: Path) -> list[ProjectRule]:
        try:
            data = json.loads(path.read_bytes())
            if data.get("version", VERSION) > VERSION:
                raise NewerData(path)
            return ProjectRules.model_validate(data).rules
        except (ValueError, TypeError, AttributeError, RecursionError):
            kept = set_aside(path)
        raise UserError(f"{path} was invalid, and is kept as {kept.name}. The next start gathers the rules again.")
