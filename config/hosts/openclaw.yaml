# What OpenClaw does, as of the version below. Phoenix's tests run against that one.
tested_with: 2026.9.6

# It compacts this far below the window, or by this share of a small one.
reserve: 20000
reserve_share: 0.25

# A session's key is agent:AGENT:REST. A key that `unrecorded` is found in is never read, and gets no note.
unrecorded: 'incognito-|^(agent:[^:]*:)?(cron|subagent|hook|acp|node|internal-session-effects)[:-]|:heartbeat$'
# Several people read these. Any other is a direct chat.
group: '(?<!^agent):(group|channel|room):'

# The kinds of its tools. Any other is `other`.
tools: {read: read, write: write, edit: edit, apply_patch: edit, exec: shell, bash: shell, sessions_spawn: agent}

# The workspace's files that it puts in the prompt, with the characters that it takes of each unless told otherwise.
boot_files:
  AGENTS.md: {kind: agents, most: 20000}
  SOUL.md: {kind: instructions, most: 20000}
  IDENTITY.md: {kind: instructions, most: 20000}
  USER.md: {kind: memory, most: 4000}
  BOOTSTRAP.md: {kind: instructions, most: 20000}
  MEMORY.md: {kind: memory, most: 20000}
