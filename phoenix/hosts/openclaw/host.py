"""OpenClaw as a `Host`. Its modules are imported late, so that another host's hook does not wait for them."""

from collections.abc import Iterable
from dataclasses import replace
from pathlib import Path

from phoenix.errors import UserError
from phoenix.hosts.protocol import BootFile, Host, Installer, Sample, TextCall, Transcript
from phoenix.hosts.reading import boot_file
from phoenix.model import Gauge, Hook, Project, Response, Window
from phoenix.model.conversation import OUTSIDE, VARIABLE
from phoenix.paths import Env
from phoenix.text import units
from phoenix.yamlio import table


class OpenClaw:
    name = "openclaw"
    title = "OpenClaw"
    measure = staticmethod(units)

    def parse(self, role: str, payload: object, env: Env) -> Hook | None:
        from phoenix.hosts.openclaw.payload import parse

        return parse(payload, env)

    def reply(self, hook: Hook, response: Response) -> str:
        from phoenix.hosts.openclaw.payload import reply

        return reply(hook, response)

    def recognises(self, path: Path) -> bool:
        """No file is one session's. An exported copy does not say which conversation it belongs to."""
        return False

    def transcript(self, location: str) -> Transcript:
        from phoenix.hosts.openclaw.reader import Stretch

        return Stretch.at(location)

    def window(self, gauge: Gauge, env: Env, folder: Path, chosen: int) -> Window:
        facts, size = table("hosts/openclaw"), gauge.nominal or chosen
        return Window(chosen or size, size - min(facts["reserve"], int(size * facts["reserve_share"])))

    def learn(self, gauge: Gauge, hook: Hook, folder: Path) -> None:
        """Every payload after the model's first call names the window."""

    def surroundings(self, environ: Env) -> tuple[str, str]:
        """A shell of the agent that the plugin has not named belongs to no session, and is still not the user's."""
        return environ.get(VARIABLE) or (OUTSIDE if environ.get("OPENCLAW_SHELL") == "exec" else ""), ""

    def own_environment(self, environ: Env) -> Env:
        from phoenix.hosts.openclaw import places

        return places.own_environment(environ)

    def text_call(self, environ: Env, model: str) -> TextCall:
        raise UserError(
            "`scribe: client` does not work in OpenClaw. `phoenix scribe on --command COMMAND` works on every host."
        )

    def transcripts_in(self, folder: Path) -> list[Path]:
        return []

    def history(self, env: Env, excluded: Iterable[str]) -> list[Path]:
        return []

    def boot_files(self, root: Path, env: Env) -> list[BootFile]:
        wanted = {root / name: each for name, each in table("hosts/openclaw")["boot_files"].items()}
        found = [(boot_file(path, each["kind"]), each["most"]) for path, each in wanted.items() if path.exists()]
        return [replace(file, text=file.text[:most], unloaded=file.text[most:].count("\n")) for file, most in found]

    def sample(self, path: Path, session_id: str, folder: Path, clock: float) -> Sample:
        from phoenix.hosts.openclaw.sample import Writer

        return Writer(path, session_id, folder, clock)

    def installer(self, environ: Env, project: Project) -> Installer:
        from phoenix.hosts.openclaw.installer import OpenClawInstaller

        return OpenClawInstaller(environ)


HOST: Host = OpenClaw()
