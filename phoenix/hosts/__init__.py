"""The agent clients that Phoenix works in. Each has a folder here, and other code knows it only as a `Host`."""

from phoenix.hosts.protocol import BootFile, Host, Installer, Sample, Transcript
from phoenix.hosts.reading import boot_file, host_of, no_conversation, opening, pause_of, read_whole, transcripts_in
