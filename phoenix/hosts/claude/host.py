"""Claude Code as a `Host`. What a hook does not need is imported late."""

from collections.abc import Iterable
from pathlib import Path

from phoenix.hosts import Sample
from phoenix.hosts.claude import config, limits, payload, window
from phoenix.hosts.claude.reader import TranscriptFile
from phoenix.hosts.claude.sample import Writer
from phoenix.hosts.protocol import BootFile, Host, Installer, TextCall, Transcript
from phoenix.model import Gauge, Hook, Project, Window
from phoenix.paths import Env
from phoenix.text import units


class ClaudeCode:
    name = payload.NAME
    title = "Claude Code"
    parse = staticmethod(payload.parse)
    reply = staticmethod(payload.reply)
    measure = staticmethod(units)

    def recognises(self, path: Path) -> bool:
        return "sessionId" in TranscriptFile(path).first_row()

    def transcript(self, location: str) -> Transcript:
        return TranscriptFile(location)

    def window(self, gauge: Gauge, env: Env, folder: Path, chosen: int) -> Window:
        return window.window(gauge, limits.limits(env, folder, gauge), chosen)

    def learn(self, gauge: Gauge, hook: Hook, folder: Path) -> None:
        if hook.event == "status_line":
            window.learn(gauge, limits.limits(hook.env, folder, gauge), hook.tokens, hook.percent)
        elif hook.client:
            gauge.flag = limits.flag(hook.client, hook.env, folder, hook.model or gauge.model)

    def surroundings(self, environ: Env) -> tuple[str, str]:
        return environ.get("CLAUDE_CODE_SESSION_ID", ""), environ.get("CLAUDE_PROJECT_DIR", "")

    def own_environment(self, environ: Env) -> Env:
        from phoenix.hosts.claude import environment

        return environment.own(environ)

    def text_call(self, environ: Env, model: str) -> TextCall:
        from phoenix.hosts.claude.headless import Headless

        return Headless(environ, model)

    def transcripts_in(self, folder: Path) -> list[Path]:
        """A subagent's own file is left out: what it found is in its parent's."""
        found = (path for path in folder.rglob("*") if path.suffix.lower() == ".jsonl" and path.is_file())
        return sorted(path for path in found if path.parent.name != "subagents" and not path.name.startswith("agent-"))

    def history(self, env: Env, excluded: Iterable[str]) -> list[Path]:
        hidden = {config.project_folder(env, folder) for folder in excluded}
        return [
            path for path in self.transcripts_in(config.client_config(env) / "projects") if path.parent not in hidden
        ]

    def boot_files(self, root: Path, env: Env) -> list[BootFile]:
        from phoenix.hosts.claude import boot

        return boot.files(root, env)

    def sample(self, path: Path, session_id: str, folder: Path, clock: float) -> Sample:
        return Writer(path, session_id, folder, clock)

    def installer(self, environ: Env, project: Project) -> Installer:
        from phoenix.hosts.claude.installer import ClaudeInstaller

        return ClaudeInstaller(environ, project)


HOST: Host = ClaudeCode()
