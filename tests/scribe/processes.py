"""Finds the scribe's processes of one data folder."""

from contextlib import suppress

import psutil


def workers_of(home, module="worker"):
    found = {}
    for process in psutil.process_iter():
        with suppress(psutil.Error, OSError):
            words = process.cmdline()
            if str(home) in words and any(f"phoenix.scribe.{module} " in word for word in words):
                found[process] = process.ppid()
    ids = {process.pid for process in found}  # on Windows each is the child of a launcher with the same words
    return [process for process, parent in found.items() if not (psutil.WINDOWS and parent in ids)]


def stop_workers(home):
    for process in (workers := workers_of(home)):
        with suppress(psutil.Error):
            process.terminate()
    psutil.wait_procs(workers, 0.2)


def is_gone(pid):
    try:
        return psutil.Process(pid).status() == psutil.STATUS_ZOMBIE
    except psutil.NoSuchProcess:
        return True
