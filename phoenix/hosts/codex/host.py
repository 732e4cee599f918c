"""Codex as a `Host`. Its modules are imported late, so that another host's hook does not wait for them."""

from collections.abc import Iterable
from pathlib import Path

from phoenix.errors import UserError
from phoenix.hosts.capping import utf8_bytes
from phoenix.hosts.jsonl import JsonLines
from phoenix.hosts.protocol import BootFile, Host, Installer, Sample, TextCall, Transcript
from phoenix.model import Gauge, Hook, Project, Response, Window
from phoenix.paths import Env

_RECORDED, _COMPACTED_AT = 95, 90  # per cent of the model's window: the size that a rollout gives, and the trigger


class Codex:
    name = "codex"
    title = "Codex"
    measure = staticmethod(utf8_bytes)

    def parse(self, role: str, payload: object, env: Env) -> Hook | None:
        from phoenix.hosts.codex.payload import parse

        return parse(role, payload, env)

    def reply(self, hook: Hook, response: Response) -> str:
        from phoenix.hosts.codex.payload import reply

        return reply(hook, response)

    def recognises(self, path: Path) -> bool:
        first = JsonLines(path).first_row()
        return first.get("type") == "session_meta" or (path.name.startswith("rollout-") and not first)

    def transcript(self, location: str) -> Transcript:
        from phoenix.hosts.codex.reader import Rollout

        return Rollout(location)

    def window(self, gauge: Gauge, env: Env, folder: Path, chosen: int) -> Window:
        from phoenix.hosts.codex import config

        size = round(gauge.nominal * 100 / _RECORDED) or chosen
        limit = config.number("model_auto_compact_token_limit", env, folder)  # which can only lower the trigger
        return Window(chosen or size, min(filter(None, (size * _COMPACTED_AT // 100, limit)), default=0))

    def learn(self, gauge: Gauge, hook: Hook, folder: Path) -> None:
        """No payload names the window. The rollout does."""

    def surroundings(self, environ: Env) -> tuple[str, str]:
        return environ.get("CODEX_SESSION_ID") or environ.get("CODEX_THREAD_ID", ""), ""

    def own_environment(self, environ: Env) -> Env:
        """A project's settings add no variable to a hook's environment."""
        return environ

    def text_call(self, environ: Env, model: str) -> TextCall:
        raise UserError(
            "`scribe: client` cannot work in Codex, whose headless mode always gives the model tools and starts your "
            "MCP servers. `phoenix scribe on --command COMMAND` works on every host."
        )

    def transcripts_in(self, folder: Path) -> list[Path]:
        """Only a thread's last file is named, since reading it takes in the others. A subagent's is left out."""
        from phoenix.hosts.codex import files

        found = sorted((path for path in folder.rglob("*.jsonl") if path.is_file()), key=files.ids_of)
        last = {files.ids_of(path)[0]: path for path in found}
        return sorted(path for path in last.values() if (header := files.header(path)) and not header.is_subagent)

    def history(self, env: Env, excluded: Iterable[str]) -> list[Path]:
        """Rollouts are not filed by folder, so only their first rows tell which are excluded."""
        from phoenix.hosts.codex import config

        return [
            path for name in ("sessions", "archived_sessions") for path in self.transcripts_in(config.home(env) / name)
        ]

    def boot_files(self, root: Path, env: Env) -> list[BootFile]:
        from phoenix.hosts.codex import boot

        return boot.files(root, env)

    def sample(self, path: Path, session_id: str, folder: Path, clock: float) -> Sample:
        from phoenix.hosts.codex.sample import Writer

        return Writer(path, session_id, folder, clock)

    def installer(self, environ: Env, project: Project) -> Installer:
        from phoenix.hosts.codex.installer import CodexInstaller

        return CodexInstaller(environ)


HOST: Host = Codex()
