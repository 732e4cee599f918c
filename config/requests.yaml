# A prompt asks for a checkpoint when one of its clauses is: any `lead` words, then a `verb`, any `filler` and a `noun`
# (or a `whole` phrase), and then ends or goes on with a `trail` word. Entries are lower-case regular expressions.
# Phoenix must be named: to most people a plain "checkpoint" is a commit or a model's weights.
checkpoint:
  lead: [please, pls, ok, okay, now, first, also, so, just, then, and, hey, claude, quickly, go ahead and, let's, lets,
         (?:can|could|would|will) (?:you|we), i(?:'d| would) like you to, i (?:want|need) you to, (?:it's )?time to]
  verb: [create, make, write, save, take, do, generate, run, trigger, drop, update, refresh, give, time for,
         (?:i|we) (?:want|need), i(?:'d| would) like, can i (?:get|have)]
  filler: [me, us, a, an, the, my, our, another, one, more, new, fresh, quick, manual, full, current]
  noun: ['phoenix[ -](?:state[ -])?(?:check[ -]?point|snapshot)', phoenix state, 'check[ -]?point (?:in|with|for|using|via) phoenix']
  whole: ['check[ -]?point (?:this |this session |the session |now )?(?:in|with|to|using|via) phoenix',
          'phoenix[,:]? (?:state )?check[ -]?point,? (?:now|please|this)', 'save (?:this|the|our) (?:session|state|progress) (?:in|with|to) phoenix']
  trail: [now, please, pls, here, first, again, right now, before, so, and, then, because, thanks, just in case, in case,
          for (?:me|us|this|later|now|today|tomorrow), of (?:this|the|our|where|what|everything), at this point]
# Prompts that ask for one when they say nothing else.
bare: [phoenix checkpoint, phoenix state checkpoint]

# What the model is asked at the threshold and on a manual request. It must not hint that the context is filling up.
self_report: |-
  Phoenix, the user's note-keeping hook, records a block like this if your next reply has one. Add it, then carry on as usual. `kind`: rule (the user's), dead_end, decision, open, forming or step. `quote`: exact words of a message in this conversation, that reply included; an entry without them is dropped.
  ```phoenix
  {"goal": "<the task now>", "state": "<where it stands, and the next step>", "add": [{"kind": "dead_end", "quote": "<exact words>", "says": "<one sentence>", "why": "<the reason>"}]}
  ```

# What the summariser is asked at a compaction. The client drops the analysis, so the block never reaches the context.
summariser: |-
  End your analysis, before the summary, with one fenced block for Phoenix, the user's note-keeping hook. Keep it out of the summary, and copy no earlier one. Write in the user's language.
  ```phoenix
  {"goal": "<the task now>", "state": "<where it stands, and the next step>", "add": [{"kind": "<kind>", "quote": "<exact words>", "says": "<one sentence that stands alone>", "why": "<the reason, if any>"}], "end": [{"id": "<from above>", "quote": "<exact words>"}], "wells": [{"name": "<a main subject>", "insight": "<the key fact about it>"}]}
  ```
  `add` what still holds and is in no Phoenix note: each `rule` (a lasting instruction or preference that the user typed, however casually; with "scope": "project" if it is for all work in the project), `dead_end` (proposed or tried, then dropped; with "retry": how somebody might propose it again in other words), `decision`, and `open` matter. `end` what is listed above and was lifted, reversed or settled. Each `quote` is at most 160 characters copied from a message of the user or your own prose, never from a tool; an entry without one is dropped.
