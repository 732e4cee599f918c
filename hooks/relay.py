"""Carries one hook event to the daemon and its reply back. Without a daemon, it handles the event here.

This runs at every step of the model, so it imports only what costs nothing: `os`, `socket` and `json` would more
than double its time. Whatever happens, it exits 0.

The request is NUL-separated: the role, this folder, the variables in `passed_on`, an empty field, the payload.
Hosts' payloads look alike, so a hook names its host: `tick.py --host=NAME` has the role `tick@NAME`, and passes on
its parent's process id as PARENT. A hook that names none is the first host's.
The daemon answers at once with QUICK or SLOW, and then with the reply between BEGIN and END. The reply to a hook
starts with the workers that it is to start (see `with_workers`), since only the hook has the user's login.
"""

import sys

if sys.platform == "win32":
    import os as system
else:
    import posix as system

FOLDER = __file__[: -len("relay.py") - 1]
SOCKET = "daemon.sock"
MESSAGE_LIMIT = 16 << 20
QUICK, SLOW, BEGIN, END = b"q", b"s", b"\x02phoenix\x02", b"\x03"
PARENT = "PHOENIX_HOOK_PARENT"
_END_OF_WORKER, _END_OF_WORKERS = b"\x01", b"\x04"

# Seconds. A tick that gets no sign of life still has time to do its work here within one second.
_SIGN_OF_LIFE, _QUICK_REPLY, _SLOW_REPLY, _LAST_REPLY = 0.15, 0.7, 20.0, 5.0

# Hooks inherit API keys and tokens. Only these variables go any further.
_PASSED_ON = (
    " HOME PATH USER LOGNAME XDG_CONFIG_HOME XDG_DATA_HOME XDG_CACHE_HOME TIKTOKEN_CACHE_DIR HF_HOME HF_HUB_CACHE"
    " HUGGINGFACE_HUB_CACHE LANG LANGUAGE LC_ALL LC_CTYPE LC_MESSAGES TZ EMAIL SSH_AUTH_SOCK GNUPGHOME GPG_TTY"
    " GIT_AUTHOR_NAME GIT_AUTHOR_EMAIL GIT_COMMITTER_NAME GIT_COMMITTER_EMAIL"
    " GIT_CONFIG_GLOBAL GIT_CONFIG_SYSTEM GIT_CONFIG_NOSYSTEM"
    " USERPROFILE LOCALAPPDATA APPDATA SYSTEMROOT"
)
OF_HOSTS = (
    " CLAUDE_CONFIG_DIR CLAUDE_PROJECT_DIR CLAUDE_PID CLAUDE_CODE_ENTRYPOINT CLAUDE_CODE_SESSION_ATTENDED"
    " CLAUDE_CODE_AUTO_COMPACT_WINDOW CLAUDE_AUTOCOMPACT_PCT_OVERRIDE CLAUDE_CODE_DISABLE_1M_CONTEXT"
    " CLAUDE_CODE_MAX_OUTPUT_TOKENS DISABLE_AUTO_COMPACT DISABLE_COMPACT CLAUDE_CODE_SKIP_PROMPT_HISTORY"
    " ANTHROPIC_DEFAULT_OPUS_MODEL ANTHROPIC_DEFAULT_SONNET_MODEL ANTHROPIC_DEFAULT_HAIKU_MODEL"
    " ANTHROPIC_DEFAULT_FABLE_MODEL"
    " CODEX_HOME"
)
# And these, after PHOENIX_. Other programs keep passwords under the same prefix.
_OWN = (
    " HOME DISABLE OPERATOR DOMAIN PROFILE CHECKPOINT_AT WINDOW SELF_REPORT ON_STARTUP ON_CLEAR ON_COMPACT ON_RESUME"
    " ON_FORK HEADLESS_NOTES RHYTHM_NOTE AUTO_RECALL REMINDERS PODS WISDOM EXCLUDE KEEP_DAYS STORE_LIMIT_MB MODEL_DIR"
    " DAEMON IDLE_MINUTES SCRIBE SCRIBE_COMMAND SCRIBE_MODEL SCRIBE_DAILY_TOKENS"
)


def passed_on(env: "dict[str, str]") -> "dict[str, str]":
    names = {PARENT, *_PASSED_ON.split(), *OF_HOSTS.split(), *_OWN.replace(" ", " PHOENIX_").split()}
    return {name: value for name, value in env.items() if name in names}


def user_home(env: "dict[str, str]") -> str:
    if home := env.get("HOME") or env.get("USERPROFILE"):
        return home
    import pwd

    return pwd.getpwuid(system.getuid()).pw_dir


def data_home(env: "dict[str, str]") -> str:
    """The folder of all data. A relative PHOENIX_HOME counts from the user's home: a hook's working folder moves."""
    if chosen := env.get("PHOENIX_HOME"):
        absolute = chosen.startswith(("/", "\\")) or chosen[1:2] == ":"
        return chosen if absolute else f"{user_home(env)}/{chosen.removeprefix('~/')}"
    if env.get("XDG_DATA_HOME", "").startswith("/"):
        return f"{env['XDG_DATA_HOME']}/phoenix"
    usual = {"darwin": "Library/Application Support", "win32": "AppData/Local"}.get(sys.platform, ".local/share")
    return f"{user_home(env)}/{usual}/phoenix"


def ask(role: str, env: "dict[str, str]", payload: bytes, timeout: float = _SIGN_OF_LIFE) -> "bytes | None":
    """The daemon's reply, or None if it is for the caller to do the work. Changes the working folder."""
    import _socket

    fields = [role, FOLDER, *[f"{name}={value}" for name, value in env.items()], "", ""]
    try:
        system.chdir(f"{data_home(env)}/run")  # a socket's address holds about 100 bytes; a relative one always fits
        line = _socket.socket(_socket.AF_UNIX)
    except (OSError, AttributeError):
        return None
    pace = b""
    try:
        line.settimeout(timeout)
        line.connect(SOCKET)
        line.sendall("\0".join(fields).encode("utf-8", "surrogateescape") + payload)
        line.shutdown(_socket.SHUT_WR)
        reply = line.recv(1 << 16)
        pace, reply = reply[:1], reply[1:]
        if pace not in (QUICK, SLOW):
            return None
        is_last = role.startswith("session_end")
        line.settimeout(_QUICK_REPLY if pace == QUICK else _LAST_REPLY if is_last else _SLOW_REPLY)
        while not reply.endswith(END) and BEGIN.startswith(reply[: len(BEGIN)]) and (more := line.recv(1 << 16)):
            reply += more
        return reply[len(BEGIN) : -1] if reply.startswith(BEGIN) and reply.endswith(END) else None
    except OSError as error:
        return b"" if pace == QUICK and isinstance(error, TimeoutError) else None  # it is at work: don't wait
    finally:
        line.close()


def with_workers(output: bytes, workers: "list[list[str]]") -> bytes:
    """Return the daemon's reply to a hook. The command lines come first, so that no output can pass for one."""
    lines = ["\0".join(command).encode("utf-8", "surrogateescape") + _END_OF_WORKER for command in workers]
    return b"".join(lines) + _END_OF_WORKERS + output


def _after_starting_workers(reply: bytes) -> bytes:
    """Start the workers that the daemon's reply names, and return the hook's output."""
    workers, _, output = reply.partition(_END_OF_WORKERS)
    for line in workers.split(_END_OF_WORKER)[:-1]:
        start_detached(line.decode("utf-8", "surrogateescape").split("\0"), environment())
    return output


def start_detached(command: "list[str]", env: "dict[str, str]") -> None:
    """Start a process that outlives the hook and the client, and holds none of their pipes. This never raises."""
    try:
        if sys.platform == "win32":
            from subprocess import CREATE_NEW_PROCESS_GROUP, CREATE_NO_WINDOW, DEVNULL, Popen

            flags = CREATE_NEW_PROCESS_GROUP | CREATE_NO_WINDOW
            Popen(command, env=env, cwd="/", stdin=DEVNULL, stdout=DEVNULL, stderr=DEVNULL, creationflags=flags)
        elif child := system.fork():
            system.waitpid(child, 0)
        else:
            _become_orphan(command, env)
    except OSError:
        pass  # its work stays due


def _become_orphan(command: "list[str]", env: "dict[str, str]") -> None:
    """Fork again and run the command. A client kills a timed-out hook's descendants, but cannot find an orphan."""
    try:
        system.setsid()
        if not system.fork():
            nothing = system.open("/dev/null", system.O_RDWR)
            for stream in (0, 1, 2):
                system.dup2(nothing, stream)
            system.closerange(3, 4096)
            system.chdir("/")
            system.execve(command[0], command, env)
    finally:
        system._exit(0)


def reach_package() -> None:
    """Make the package importable in an interpreter that was started with -I -S."""
    import os
    import site

    if sys.flags.no_site:
        site.main()
    above = os.path.dirname(FOLDER)
    root = os.path.dirname(above) if FOLDER.endswith("_hooks") else above
    sys.path[:] = [entry for entry in sys.path if entry != FOLDER]
    if root not in sys.path:
        sys.path.append(root)


def environment() -> "dict[str, str]":
    if sys.platform == "win32":
        return dict(system.environ)
    return {k.decode("utf-8", "replace"): v.decode("utf-8", "surrogateescape") for k, v in system.environ.items()}


def is_disabled(env: "dict[str, str]") -> bool:
    return env.get("PHOENIX_DISABLE", "").lower() not in ("", "0", "false", "no", "off")


def _content(path: str) -> str:
    """Return a file's text, or nothing if it cannot be read."""
    try:
        with open(path, "rb") as file:
            return file.read().decode("utf-8", "surrogateescape")
    except (OSError, ValueError):
        return ""


def repository_of(folder: str) -> str:
    """Return the main checkout, or the bare repository, that a folder belongs to. Outside git, the folder itself."""
    root = folder
    while root and not system.access(f"{root}/.git", system.F_OK):
        root = root.rpartition("/")[0]
    git, _, name = _content(f"{root}/.git").removeprefix("gitdir:").strip().rpartition("/worktrees/")
    if not (root and git) or "/" in name:  # no worktree
        return root or folder
    main = git.removesuffix("/.git")
    return f"{root}/{main}" if main.startswith(".") else main


def local_root(env: "dict[str, str]", folder: str) -> str:
    """Return where the client reads settings.local.json: the main checkout, unless there is none or it is the home."""
    main = repository_of(folder)
    is_checkout = system.access(f"{main}/.git", system.F_OK)
    return main if is_checkout and main != user_home(env).rstrip("/") else folder


def _also_installed(env: "dict[str, str]") -> bool:
    """Whether `phoenix install` has registered the hooks too. The plugin's then keep still."""
    user = env.get("CLAUDE_CONFIG_DIR") or f"{user_home(env)}/.claude"
    start = env.get("CLAUDE_PROJECT_DIR", "")
    local = [f"{folder}/.claude/settings.local.json" for folder in {start, local_root(env, start)}]
    settings = map(_content, [f"{user}/settings.json", *local])
    return any("tick.py" in text and "phoenix-sessions" in text for text in settings)


def reply_to(role: str) -> bytes:
    """The reply to the payload on standard input."""
    environ = environment()
    if sys.argv[-1].startswith("--host="):
        role, environ[PARENT] = f"{role}@{sys.argv[-1].removeprefix('--host=')}", str(system.getppid())
    env = passed_on(environ)
    payload = sys.stdin.buffer.read(MESSAGE_LIMIT)
    if is_disabled(env) or len(payload) == MESSAGE_LIMIT or (sys.argv[-1] == "plugin" and _also_installed(env)):
        while sys.stdin.buffer.read(1 << 20):
            pass
        return b""
    if (reply := ask(role, env, payload)) is not None:
        return _after_starting_workers(reply)
    import gc

    gc.disable()  # the process is short-lived, and collecting during imports costs a tenth of its time
    reach_package()
    from phoenix.daemon.fallback import handle_here

    return handle_here(role, environ, payload)


def run(role: str) -> None:
    reply = b""
    try:
        reply = reply_to(role)
    except BaseException:
        if role == "session_start":
            reply = b'{"systemMessage": "Phoenix could not run, so nothing is being kept. Run `phoenix doctor`."}'
    try:
        while reply:
            reply = reply[system.write(1, reply) :]
    finally:
        system._exit(0)
