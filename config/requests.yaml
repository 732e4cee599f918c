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
  Phoenix, the user's note-keeping hook, records a block like this if your next reply includes one. Add it, then carry on as usual. Use whole sentences that stand alone, only for what really happened; repeat or leave out any line.
  ```phoenix
  dead_end: <what was tried or proposed> | why: <why it was dropped>
  decision: <what was settled> | why: <the reason>
  almost_formed: <an idea or tension still being worked out>
  next: <the next step>
  ```
