"""Asks for a session to be read, from a hook that must not wait for it."""

from phoenix.paths import python_running
from phoenix.scribe import schedule
from phoenix.session import OpenSession
from phoenix.store.files import private_folder


def wake(opened: OpenSession, delay: float) -> None:
    """Have the session read in `delay` seconds, unless a later call names another delay. A delay of 0 stands.

    Only a hook can start a worker. From anywhere else this reaches one that is waiting, or else the next to start.
    """
    manager = opened.manager
    if opened.settings.scribe == "off" or opened.is_copy or opened.is_off or manager.is_stand_in:
        return
    private_folder(schedule.folder(manager.home))
    due = schedule.Schedule(manager.home, opened.session.id)
    if delay > 0:
        due.set("later", delay)
    else:
        due.set("now", 0)
        due.cancel("later")
    if not due.has_worker():
        command = python_running("phoenix.scribe.worker", "phoenix-scribe", manager.home.absolute(), opened.session.id)
        if command not in opened.workers:
            opened.workers.append(command)
