"""A session in hand: open, lock, read up to date, checkpoint, save. The same in the daemon, a hook and a command."""

from phoenix.session.feature import Feature
from phoenix.session.gauging import read_pressure
from phoenix.session.manager import SessionManager
from phoenix.session.opened import OpenSession
from phoenix.session.runtime import Job, Runtime
from phoenix.session.sync import sync_transcript
