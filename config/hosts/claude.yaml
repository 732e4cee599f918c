# Context windows, for when the client's payloads don't name one. Measured with client 2.1.358.
#
# A model takes the first row whose `match` is found in its name, which is its id without a provider's prefix, date or
# version. `[1m]` after the name makes its window 1,000,000.
# `auto` is the window that the client uses in place of a larger one unless told otherwise.
# `ahead: false` marks models that it compacts only once the API has refused a request as too long.
models:
  - {match: 'claude-3|(opus|sonnet|haiku)-4(-[015])?(\[|$)|(opus|sonnet)-4-6\[1m', window: 200000, ahead: false}
  - {match: '(opus|sonnet)-4-6', window: 200000}
  - {match: 'opus-4-[7-9]|(opus|sonnet|haiku|fable|mythos)-[5-9]', window: 1000000, auto: 400000}
  - {match: 'mythos-preview', window: 1000000}

# What each alias stands for, unless a variable such as ANTHROPIC_DEFAULT_OPUS_MODEL names another model.
aliases:
  opus: claude-opus-5-6
  sonnet: claude-sonnet-5-6
  haiku: claude-haiku-5-5
  fable: claude-fable-5-2
  best: claude-opus-5-6

# The client compacts this far below the window: a margin, and room for the reply (at most this much).
margin: 13000
reply: 20000
# The smallest window that the client accepts.
least: 100000
