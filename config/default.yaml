# Your name in checkpoints. Empty: git's user.name, else the login.
operator: ""
# The field of work named in checkpoints. Empty: the project's name.
domain: ""

# standard: zones at 50, 65 and 80% of the window. conservative: at 25, 40 and 50%.
profile: standard
# The share of the window, in percent, at which the checkpoint is written. 0: where the profile's red zone starts.
checkpoint_at: 0
# The context window in tokens, such as 200000, 400k or 1m. 0: learn it from the client.
window: 0
# Ask the model, at that threshold and on a manual request, for a few lines on what only it knows.
self_report: true

# What each kind of start gets: the `full` note, a `pointer` to it, or nothing (`off`). These two may also be `auto`:
# the project's rules at once, and the earlier work with the first prompt, unless that plainly begins another task.
on_startup: auto
on_clear: auto
on_compact: full
# These two have their history, so they may also get only the `changes` to the repository.
on_resume: changes
on_fork: changes
# Whether headless runs (claude -p, the SDK) get notes.
headless_notes: true
# Describe the earlier session's rhythm in the note.
rhythm_note: true

# Let memory speak by itself: earlier work that a prompt resembles, a dead end taken up again, a known error.
auto_recall: true
# Remind the model when it repeats a failing command, or when you repeat a correction.
reminders: true
# Bring up a parked idea when the talk comes near it.
pods: true
# What holds across projects reaches other projects once you accept it (`ask`), at once (`auto`) or never (`off`).
wisdom: ask

# A model that reads the dialogue in the background: `off`, `client` (your own client, with its small model) or
# `command`. `phoenix scribe on` tries it first, and says what is sent to whom.
scribe: "off"
# For `command`: a command line that takes the request on standard input and prints the reply.
scribe_command: ""
# For `client`: the model. Empty: the client's small one.
scribe_model: ""
# The most tokens that are sent to the scribe in a day, by all sessions together.
scribe_daily_tokens: 500000

# Folders whose sessions are never read. Such as [~/clients, "~/work/*/private", "**/secret"].
exclude: []
# Days for which unpinned memory is kept.
keep_days: 365
# Past this size the oldest sessions leave the store.
store_limit_mb: 2000
# A folder that holds the embedding model. Empty: the Hugging Face cache.
model_dir: ""

# Without the daemon, each hook does the work itself, more slowly.
daemon: true
# The daemon leaves after this long without an event.
idle_minutes: 15
