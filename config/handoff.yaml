# What a section of a HANDOFF.md, a key of a handoff.json or a checkpoint, or the label of a line holds, and the names
# that it goes by, parted by `;`. Letter case, digits and punctuation do not count.
sections:
  group: session meta; active work; momentum; work; meta; metadata; session; state; handoff; phoenix state
  goal: current work; goal; goals; current phase; current task; task; objective; working on; current focus; focus
  stop: >-
    stopping point; stopped; stopped at; in progress; where we left off; where i left off; where we stopped;
    current state; current status; status; current progress
  rule: rule; rules; constraint; constraints; ground rules; conventions; the users rules; do not
  dead_end: >-
    dead end; dead ends; paths not taken; path not taken; failed approaches; what didnt work; what did not work;
    rejected; rejected approaches; ruled out; tried and failed
  decision: decision; decisions; key decisions; decisions made; decided
  insight: key outcomes; outcomes; key insights; insights; findings; found; said; learnings; what worked; resurrection notes; notes
  done: done; completed; completed this session; finished; accomplished; what was done
  thread: open questions; open threads; threads; questions; open issues; known issues; unresolved; resolve
  question: answer; needs user input
  blocked: blocked; blocked by; blocker; blockers; unblock
  deferred: deferred; schedule; later
  step: next steps; next step; next; next actions; ready to implement; todo; todos; to do; action items; remaining work
  forming: almost formed; settle
  intention: intentions
  idea: ideas
  words: user words
  well: gravity wells; wells
  rising: rising
  file: key files; files; files modified; files changed; modified files; changed files
  branch: branch; git branch
  commit: commit; last commit
  operator: operator; author
  updated: updated; date; timestamp; written; last updated
  test: tests; last test
# Keys that say nothing to the next reader, or that are read elsewhere.
passed_over: [schema version, version, session id, id, created, domain, trigger, cycle, history, context, origin,
              concept map, validation log, codex, compact summary, checkpoint]
# The keys that may hold each part of an entry. The first that is there counts.
fields:
  text: [text, thread, what, question, decision, rule, step, task, approach, tried, insight, description, summary, note]
  name: [name, path, file, concept, title, topic]
  chose: [chose, chosen, choice]
  about: [about]
  why: [why, reason, why not, because, rationale, why rejected, why abandoned]
  status: [status, state]
  role: [role]
# With such a status, an entry is no longer open.
finished: [done, resolved, closed, completed, finished]
# Entries that stand for an empty section.
nothing: ["", none, none recorded, none yet, nothing, nothing yet, n/a, tbd, "null"]

# What `phoenix audit` holds against a line of HANDOFF.md. Regular expressions, in any letter case.
form:
  # An outcome that starts so tells what was done, not what is now known.
  activity: (?:(?:we|i) )?(?:worked|working|looked|looking|discussed|talked|explored|investigated|reviewed|read|spent|researched)\b(?!.{0,300}[:;])
  # An open question needs one of these.
  actionable: >-
    [?？]|^\W{0,3}(?:answer|approve|ask|check|choose|confirm|decide|find|measure|pick|resolve|schedule|settle|test|try|unblock|verify)\b|\b(?:needs?|waiting (?:for|on)|whether)\b

# How the user's sentences bear on the concept map. Regular expressions, in any letter case; {name} is one of `parts`.
concepts:
  parts:
    lead: '(?:^|[,:;—] ?)(?:(?:ok|so|and|also|now|here|no|actually|from now on|in (?:this|our) \w{1,12}|for us|the (?:term|word)|an?|the),? ){0,4}'
    term: '(?P<term>["“‘''`*「]{1,2}[^"“”`*「」]{1,40}?["”’''`*」]{1,2}|[^\W\d][\w-]{0,30}(?: [\w-]{1,30}){0,2}?)'
    quoted: '(?P<term>["“‘''`][^"“”`]{1,40}["”’''`])'
    base: (?P<base>.{3,400})
    word: (?:word|term|name|concept|model|idea|abstraction|definition|metaphor|framing)
  defines:
    - '{lead}(?:by|when (?:i|we) say) (?:an? |the )?{term},? (?:i|we) mean {base}'
    - '\b(?:re)?define (?:an? |the (?:term |word )?)?{term} (?:as|to mean) {base}'
    - '\b(?:we|i|let''s|let us|we''ll) call (?P<base>[^"“”`]{{3,200}}?) (?:an? |the )?{quoted}\W{{0,2}}$'
    - '^(?:definition|glossary|term): (?:an? |the )?{term}(?: is| means| =|:| —| -) {base}'
    - '{lead}{term} (?:now |here |always |just |should |will )?(?:means|(?<=should )mean|(?<=will )mean|stands for|refers to|is defined as|is (?:our|the) (?:word|term|name) for|is what we call) {base}'
    - '^{term}(?:的意思是|指的是|とは、?){base}'
  # Without quotation marks these are no term, as in "That means…".
  no_term:
    - '\b(?:this|that|these|those|it|which|what|i|we|you|they|he|she|is|are|was|by|if|not|no|all|any|do|does|did|would|could|can|may|might|error|failure|warning)\b|n''t|\d|\w{{3}}ing\b'
  # A consequence is no meaning, as in "A timeout means we retry".
  no_meaning:
    - '^(?:that|we|you|i|it|they|there|this|no|nothing|to|more|less)\b'
    - '^(?:the|our|your|my) (?:\S{{1,30}} ){{1,2}}(?:is|are|was|has|will|can|must|should|needs)\b'
  equates:
    - '\b(?:same (?:thing |idea |concept )?as|the same|equivalent|equals|corresponds? to|maps? (?:on)?to|confirm(?:ed)?|what \w{{1,20}} calls?|is (?:just|exactly|indeed|really))\b'
    - '^(?:yes|yep|right|correct)\b'
  agrees: ['^(?:yes|yeah|yep|right|correct|exactly|confirmed|agreed|it is|they are)\b']
  negates: ['\b(?:not|no|never|nope|different|unlike)\b|n[''’]t\b']
  hedges: ['\b(?:maybe|might|perhaps|probably|if|whether|wonder|guess)\b']
  # TERM stands where the sentence names the term.
  questions:
    - '\b(?:rename|redefine|rethink|reconsider|replace|drop|retire|abandon|question|get rid of|stop (?:using|saying)) (?:the )?(?:whole )?(?:{word} (?:of )?TERM|TERM(?: (?:{word}|to|as|with|entirely|altogether)\b|\W{{0,2}}$))'
    - '\bTERM (?:{word} )?(?:is|was|seems|feels|might be|may be|isn''t|is not)(?: \w{{1,12}}){{0,2}} (?:wrong|bad|misleading|confusing|right|good) {word}'
    - '(?:{word} (?:of )?TERM|TERM {word}) (?:is|was|seems|feels) (?:wrong|misleading|confusing|outdated|flawed)'
    - '\bTERM (?:no longer|doesn''t|does not|shouldn''t|should not)(?: really)? (?:means?|makes? sense|fits?|holds? up)\b'
    - '\bis (?:an? |the )?TERM (?:really|even|still|actually) (?:an?|the)\b'
    - '\b(?:not sure|doubt|don''t think|not convinced|wonder)\b.{{0,30}}TERM.{{0,40}}\b(?:right|correct|makes? sense|{word})\b'
    - '\bdo we (?:even|really|still) need (?:an? |the )?(?:{word} (?:of )?)?TERM(?: {word}| at all|\W{{0,2}}$)'

# `phoenix audit` suggests a trim past so many tokens.
audit:
  file: 2000
  code_block: 300
  total: 10000
