# Ways of speaking, and the English phrases that show them. The files beside this one give the same cues for other
# languages, and all are in force at once.
#
# `;` parts phrases. `(a|b)` is a choice. `^` is the start of a clause, and `,` any pause or the end of the sentence.
# "don't", "dont" and "do not" are one. Of phrases that start at the same word, only the longest counts.

# Words that may come before the start of a clause, and words after which a new one starts.
filler: ok okay oh ah hmm hm um uh well so now also just then actually hey yeah yes right sorry again really btw
joint: and but please pls

# Sayings whose words are no cues.
idiom: >-
  never mind; ^do not (have|need to); do not (know|worry|remember|recall|understand|see|get|mind|care|hesitate);
  no (problem|worries|idea|rush); ^(i|we) can (see|tell|confirm); as always; you can (find|see|tell|look|read|check);
  (commit|merge) (message|messages|hash|conflict|conflicts); release notes; push (notification|notifications);
  (deploy|release) (script|scripts|process|pipeline); use (case|cases); (when|if|while) (i|we) tried; and avoid;
  not only; why not; (never|not) (seen|heard); better than never; if not; or not; no matter;
  never (thought|knew|realized|realised|noticed|happened|saw); do not be (shy|afraid); no more (errors|failures|warnings);
  ^no (, |)(that's|it's|this is) (perfect|great)

# --- What the user lays down

# A prohibition, plainly put.
ban: >-
  ^never; ^do not; ^dont ,; ^donts ,; ^avoid; ^under no circumstances; (you|we) must (not|never); must never; ^hands off;
  off limits; off-limits; (you|we) (should|shall|may|are to) never; (is|are) (forbidden|banned|prohibited|not allowed);
  (i|we) do not want; ^we do not (use|commit|push|touch|allow|edit|mock|merge); ^(we|i) never want; ^we never;
  ^(stop|quit) (using|adding|making|writing|asking|creating|changing|running|committing|pushing|putting|touching);
  ^no (new|extra|external|breaking|force|emoji|emojis|mocks|mocking|commits|pushing); (told|asked) you not to;
  (can|could|would) you (please |)(not|avoid); so (do not|never); (you're|we're) not allowed; ^forbidden ,;
  things (to avoid|not to do|you must not do)
# It is to hold from here on.
standing: >-
  ^always; from now on; from here on; going forward ,; ^going forward; at all times; as a rule; ^rule ,;
  (must|should) always; ^only (use|ever|touch|edit|change|commit|modify); ask (me first|me before|before);
  check with me; ^(whenever|every time|each time) you; (our|the|my) (convention|policy|rule) is;
  ^(in|on) this (repo|project|codebase) (, |)we (use|keep|write|only)
# A heading over a list of rules.
rulebook: >-
  (rules|constraints|conventions|guidelines|restrictions|preferences|non-negotiables|guardrails) ,; rules (for|to|i|we)
# An order on means or manner. With `untouched` it is a rule.
directive: >-
  ^(use|keep|stick|prefer|leave|follow); ^we use; ^(let's|lets) (use|keep|stick|leave); (belong|belongs) (in|under);
  (tests|files|they|those|these|docs|helpers|types) go (in|under)
# It is meant of every case.
general: always; every; all; any; each; everything; whenever; never
narrowing: only; exactly; except; at (least|most); until
untouched: >-
  (it|that|them) be ,; alone; untouched; unchanged; intact; as (is|it is|they are); (backward|backwards) (compatible|compatibility)
# How things ought to be.
norm: >-
  should; must; (need|needs|has|have|is|are|ought) to be; (needs|has|ought) to; (is|are) (supposed|meant) to;
  make sure; ensure; requirement; as long as; ideally; (is|are) always; (can|could) we not;
  so (that |)we (always|never|do not); so no; ^(for|in) this (project|repo|codebase) ,
wish: >-
  (i|we) (want|need|prefer|expect); (i'd|we'd|i would|id) (like|love|rather|prefer|actually|really);
  would be (great|nice|good|better); i (really|actually|also|just) (want|need|prefer|like); most important;
  it'd be (great|nice|good|better); i'd appreciate; why do you keep; ^you keep; i (hate|dislike) (it |)when; i can not stand;
  i do not like (it |)when
# It holds only for the moment, or is no more than a guess.
passing: >-
  for now; for the moment; (this|one) time; this once; just once; yet; temporarily; right now;
  ^do not (change|edit|write|touch|modify|make) (any code|code|any files|any changes|changes|anything ,);
  ^do not (implement|code|fix|start) (,|it|anything)
# It puts one thing before another.
sequence: first ,; ^first; ^wait; ^before; ^hold on
hedge: >-
  suggests; in theory; , not sure; maybe; might; perhaps; probably; not sure; i (guess|wonder|suspect); wondering;
  possibly; could be; seems; likely
condition: ^if; ^in (that|which) case; ^unless; ^suppose; ^(let's|lets) say; ^imagine; in case
emphasis: >-
  important; importantly; critical; crucial; essential; vital; key (point|insight|finding|thing); (i|already) told you;
  i (said|meant|asked); on purpose; seriously; wtf; fuck; damn; fundamental; be careful; ^(note|warning|caution) ,
# The speaker is in the sentence. Long prose without this is material, such as a reviewer's comment.
personal: i; i'm; i'd; i've; i'll; we; we're; we'd; we've; you; you're; my; our; your; me; us; please; let's; lets
# Words of a full statement. An entry of a list without any is a fragment.
statement: >-
  is; are; was; were; has; have; had; can; will; would; should; must; not; it; it's; that; that's; we; i; you; they;
  now; so; because; when; if; but; which; only; no; does; do
remember: >-
  ^remember (this|that|to|,); (keep|bear) in mind; keep (this|that) in mind; ^do not forget; ^never forget; ^note this;
  (this|that|it) is (important|critical|crucial); (this|that|it) is (very|really) (important|critical|crucial);
  (that's|it's) (important|critical|crucial); (that's|it's) (very|really) important; ^(important|very important) ,;
  ^(make|take) a note; ^write (this|that) down; for the record; want you to remember; this matters; ^note that down
# Leave to do something, and deeds that need leave.
permission: >-
  go ahead; feel free; you (can|may); (you're|you are) (allowed|free|cleared); (ok|okay|fine|safe) to;
  my permission to; have (my permission|permission); i (authorize|authorise|allow); no need to ask;
  do not (need|have) to ask; ^do not ask (me|before|first|for); green light
go_ahead: go ahead  # without a deed it only says to start
deed: >-
  push; pushing; force-push; commit; merge; deploy; publish; release; delete; drop; wipe; rm; reset; rebase; ship;
  sudo; (open|create) (a|the) (pr|pull request); overwrite
# Such a deed is ordered.
order: >-
  ^(push|force-push|force push|commit|merge|deploy|publish|release|ship|rebase)
  (,|it|that|this|these|them|to|and|now|all|everything|when|once|your|my|origin|main|into|onto|with|please|pr);
  ^(push|commit|merge|deploy|rebase) the (branch|change|changes|fix|pr|commit|commits|work|tag|release);
  (can you|could you|let's|lets) (push|commit|merge|deploy|publish|release|ship) (,|it|that|this|these|them|to|and|now|all|the)
# An earlier rule ends.
lift: >-
  no longer (applies|apply|holds|matters); (forget|ignore|disregard) (what i said|my earlier|my previous);
  (forget|ignore|drop|lift|lifting|scrap|remove|disregard) (that|the|my) (rule|restriction|ban|constraint);
  (is|are) (lifted|allowed now|fine now|ok now|okay now|allowed again); you (can|may) now; now you (can|may);
  (rule|restriction|ban) is (gone|off|over)
# Something is different from before. It ends nothing, but is shown beside a rule that it may bear on.
change: >-
  (moved|moving|switched|switching|switch|migrated|migrating|changed) (over |)to; from now on; anymore; any more;
  no longer; changed my mind; change of (plan|plans); on second (thought|thoughts); scratch that; after all; instead ,;
  take (that|it) back; (we're|we are) (on|using); we (use|now use); for everything; these days
tolerated: (is|are) (fine|ok|okay) ,
nowadays: now ,; again ,; anymore; any more; from now on; ^actually

# --- What the user answers and asks

assent: >-
  ^(yes|yeah|yep|yup|sure|agreed|approved|lgtm|exactly); ^(ok|okay|y|correct|perfect|great|good|fine|right|please) ,;
  (sounds|looks) (good|great|right); go for it; ^do (it|that|this) ,; ^(let's|lets) do (it|that|this); ^go ahead ,
refusal: >-
  ^no ,; ^(nope|nah);
  ^no (i|it|it's|we|that|that's|this|the|you|wait|no|im|i'm|not|do|let's|lets|thanks|just|use|keep);
  ^no (revert|leave|please); ^not (that|this|like|quite|really|what); (that's|that is|this is) not (what|it|right|how);
  ^(wait|stop|hold on) ,; i meant; rather not; (let's|lets) not; ^oh no;
  ^no (they|they're|there|he|she|because); ^not (ok|okay) ,;
  rather you did not; ^(better|absolutely|definitely|certainly|probably) not ,; ^no (way|need) ,; ^no because
dislike: >-
  (^|)do not (like|love|think); did not (like|find|want|ask|mean); not a (fan|good idea); bad idea; hate;
  (too|overly) (complex|complicated|much|slow|risky|heavy|verbose|big|many|expensive); overkill; confusing; annoying;
  ugly; hacky; not (helpful|useful|worth|good enough|needed|necessary); unnecessary; (waste|wasteful);
  do we (even|really) need; are you sure; really (an issue|needed|necessary); get rid of; getting rid of;
  was a (nightmare|disaster|mess|pain); got (burned|burnt)
cancel: >-
  (^|)never mind; nevermind; nvm; ^forget (it|that|about); ^cancel (that|it|this); ^scrap (that|it); ^skip (that|it);
  ^drop (that|it) ,; ^do not bother ,; ^ignore (that|this|them|these); ^abort; ^scratch that
request: >-
  (can|could|would) you (please |)(not|avoid); (can|could|would|will) (you|we); ^please; please ,; ^(let's|lets|let us);
  (want|need|like) you to; ^help me;
  ^(add|fix|make|create|write|update|remove|delete|run|check|look|read|implement|build|change|move|rename|refactor|find);
  ^(show|give|tell|explain|review|test|commit|push|merge|deploy|open|install|set|try|go|do|start|generate|list|put);
  ^(investigate|debug|verify|migrate|replace|convert|split|document|clean|bump|upgrade|port|finish|publish|release|ship)
# It asks to be told something, and for no work.
curiosity: >-
  (can|could) you (please |)(explain|clarify|tell me|remind me); ^(explain|clarify); ^tell me; ^question ,; how do i;
  (give|show) me (a|an|the) (command|example)
# Words that ask for nothing new.
nudge: >-
  ^(continue|proceed|resume|next|hi|hello|thanks|thx|cool|nice); ^(go|carry) on; ^keep going; ^thank you; ^try again;
  where were we; where (we|you) left off
# What follows was written by somebody else.
paste: >-
  (here is|here's|here are|this is|below is|see|read|got|get|getting|found|from|pasting) (the|a|an|this|their|some|my) (log|logs|output|error|errors|trace|guide|docs|readme|review|comment|comments|article|email|letter|message|report|post|page);
  says; said; wrote; writes; pasted; pasting; copied; quote; for reference; fyi; (log|logs|output|error|trace|failed|fails) ,;
  (guide|readme|docs|documentation|article|blog|email|letter|comment|reviewer|bot|post|wiki|excerpt|snippet) ,;
  (here's|here is) what; (sent|forwarded|shared|gave) (me |us |)(this|these); (prints|printed|reads|suggests|suggested) ,;
  (found|saw|got|received) this; according to
# What was pasted beside these words is the user's own order.
brief: >-
  (task|brief|instructions|assignment|job|rules|requirements) (,|for); (do|follow|implement|build) (this|these|the following) ,;
  (do|follow|implement|build) (this|these|the following) please; ^go ,; get (started|going);
  (here's|here is|this is) what (i|we) (need|want)
# What follows is a text that the user wants written, and not their own orders.
composing: (write|draft|create|add|make|use) (a|an|the|this) (system prompt|prompt|tooltip|notice|disclaimer|policy|persona)

# --- What becomes of an approach

tried: >-
  (i|we|i've|we've) (tried|attempted); (i|we|i've|we've) (have|had|already|also|first) (tried|attempted); ^(tried|attempted)
# Words for a way of going about something, or for a belief.
approach: >-
  approach; approaches; attempt; idea; hypothesis; theory; assumption; belief; suspicion; premise; claim; diagnosis;
  hack; workaround; heuristic; suggestion; alternative; strategy
# It is given up, plainly.
abandoned: >-
  ruled out; dead end; dead-end; (i|we|i've|we've|is|was|were) abandoned; (gave|giving) up on; decided against;
  not (viable|feasible|an option); (will|would) not (work|help|scale); can (not|never) work; (i|we) rejected
failure: >-
  no difference; (does|did|do) not (work|help|fix|solve|scale); not working; no (luck|effect|improvement);
  made (it|things) worse; ^(it|that|this|which) (failed|broke|fails|breaks|crashed|hung|deadlocked|timed out); backfired; (approach|attempt|idea|workaround) (failed|fails);
  still (fails|failing|broken|not|does|the same|happens|wrong|there|seeing|getting); i still (see|get);
  same (error|problem|issue); there's still; there is still
undo: >-
  revert; reverted; reverting; undo; undid; (roll|rolled|rolling) back; (back|backed|backing) (out|that out|it out);
  (put|change|changed) (it|that) back
mistake: >-
  (was|were|is|are|that's|it's) (wrong|incorrect|mistaken|misleading|false|flawed); (was|is|were) the wrong;
  my (mistake|bad|error); i (misread|misunderstood|assumed|missed|believed|thought); correction; incorrectly; wrongly;
  feels wrong; false positive; unfounded; hallucination; fabricated; hack; problem with (my|this|that)
pivot: >-
  (different|another|simpler|better|alternative|cleaner|new) (approach|way|strategy|route|tack); instead ,;
  (switch|switched|switching) to; in favor of; in favour of; replaced; ^replace; rethink
contrast: instead of; rather than; instead; , not; but not; and not; as opposed to; unlike; no longer
needless: >-
  no need; not (needed|necessary|required|worth|an issue|a problem|a bug); (do|does) not need; unnecessary; redundant;
  ^no new; skipped; skipping; already (in place|handled|handles|exists|does|has|covered); overkill; negligible;
  dropped; dropping
limit: >-
  can not; you can not; could not; (does|do) not (support|have|allow|provide|accept|expose); not (supported|possible|available);
  unsupported; impossible; incompatible; only (works|supports|accepts|if|when|on); limitation; limit; requires;
  will not; there is no; there's no; has no; deprecated
revival: >-
  after all; (go|going|went|switch|switching) back to; (bring|bringing) back; (does|did) work; revisit;
  (another|second) (try|chance|go); back on the table

# --- Reasons and findings

cause: because; since; due to; caused by; that's why; that is why; which is why; the reason; as it; , as the; otherwise; ^why ,
effect: >-
  so that; , so; therefore; (which|this|that) (means|causes|caused|makes|breaks|would); hence; as a result; leads to
finding: >-
  i see the (issue|problem|bug); found (it|the); root cause;
  the (real|actual|core|underlying|main) (issue|problem|bug|cause|fix);
  the (issue|problem|bug|cause|culprit|catch|trap) (is|was|,|here); (turns|turned) out; ^found;
  i (found|discovered|noticed|realized|realised); that explains; gotcha; (this|that) confirms; ^confirmed;
  ^(problem|issue|cause|bug|finding|conclusion|verdict|bottom line) ,; the (fix|solution) (is|was|,)
surprise: >-
  actually; not (actually|really); however; ^but; ^wait; in fact; surprisingly; apparently; ^interesting; silently;
  even though; despite
choice: >-
  decided; decision; (we|i) (chose|picked|settled|opted|agreed); (go|going|went|stick|sticking) with;
  (we'll|i'll|we will|i will) (use|keep); ^(let's|lets) (use|keep); settled on
# Something that might be done, put forward for a yes or a no.
proposal: >-
  ^(i|we) (could|can|might); (i|we) could (also|just|instead); ^(i'd|i would) (put|add|move|start|make|just|try|switch);
  (one|another|an) (option|way|idea|approach|alternative) (is|would); (my|the) (plan|proposal|suggestion|idea) (is|would);
  the (quickest|simplest|easiest) (fix|way|option|thing); ^(how|what) about
advice: >-
  recommend; recommended; recommendation; i (suggest|propose); i'd (go|suggest|use|keep);
  ^(the|a) (proper|right|correct|best|cleanest)
intent: >-
  deliberate; deliberately; intentional; intentionally; by design; on purpose; trade-off; tradeoff; stays; accepted
concession: >-
  (you're|you are) (right|correct|absolutely right); good (catch|point|call); fair (point|enough);
  ^(exactly|agreed|understood); (i apologize|apologies|sorry|my mistake); got it; makes sense
drawback: >-
  ^(cons|con|downside|downsides|drawback|risk) ,; expensive; fragile; brittle; complexity; overhead; weakens; slower;
  unsafe
harm: >-
  blew up; out of memory; too slow; breaks; broke; broken; crash; crashes; segfault; deadlock; race; leak; leaks;
  corrupt; corrupts; data loss; lost; loses; regression; security; vulnerability; breaking; hangs; timeout; fails;
  failing; failed; rejects; rejected; missing; ❌; ✗; ⚠
evidence: measured; verified; confirmed; reproduced; proven; proves; benchmark; profiled; observed; empirically; faster
negation: not; no; never; without; nothing; none; neither; nor

# --- What is left to do

# Over a list, or in the assistant's closing words, it says that something is open.
open: >-
  known (issue|issues|limitation|limitations|bug|bugs|gap|gaps); open (question|questions|issue|issues|item|items);
  ^(still open|unresolved|outstanding|deferred|follow-ups|not done) ,; (remains|remain|is still|are still) open;
  not (yet implemented|implemented yet); known residuals; (is|as|for) a follow-up; follow-up (pr|issue|ticket); (is|are) deferred
blocked: blocked (on|by|until|pending)
loose_end: >-
  remaining; remains; placeholder; stub; caveat; caveats; residual; yet; follow-up; defer; todo; leftover; temporarily;
  worth (noting|flagging|a look); limitation; for now; optional; future; (have|has) not; unresolved; untested; pending;
  not (implemented|tested|covered|addressed|fixed|verified|handled); still (need|needs|missing); blocked; blocker
# The user sets something aside, plainly.
postponed: ^todo ,; remind me to; (for|until) later; can wait; for another day
deferral: >-
  (for|until) later; later ,; ^defer; deferred; postpone; postponed; ^not now; (a|as|for) follow-up ,;
  (as|in|for) a (follow-up|followup); follow-ups; follow-up (pr|issue|ticket|work|task); out of scope;
  (separate|own|another|future|later) (pr|ticket|issue); (next|future|later) (sprint|iteration|release);
  not (in |)this pr; backlog; (come|circle) back to; (park|parked|parking) (it|that|this|for); tomorrow; future work;
  as an issue; (created|filed|opened|logged) (an issue|a ticket|issue|ticket); can wait; another day
next: >-
  ^next ,; ^next (i|i'll|we|we'll|up); next (step|steps) (,|is|are|would); (what's|what is|whats) (next|left|remaining) (,|to do);
  ^(remaining|left|to do|todo|still to do|left to do|not started) ,; remaining (work|tasks|items|steps) ,; is next ,
done: >-
  ^(done|fixed|implemented|added|resolved|finished|completed|merged|pushed|committed|created|updated|removed|shipped|renamed);
  (is|are|all|now|been) (done|fixed|implemented|resolved|complete|finished|merged|handled|covered|in place);
  (tests|checks) (pass|passed);
  (i|i've|i have|we've) (fixed|added|implemented|finished|resolved|completed|updated|created|removed|renamed);
  now (works|passes|has|have); ✅; ✓

# --- Talk that carries little

# The assistant says what it is about to do.
announcement: >-
  ^(let me|let's|i'll|i will|i'm going to|i am going to|i need to|first i'll|we need to); let me;
  ^(checking|running|looking|reading|trying|adding|updating|starting|waiting)
errand: >-
  (let me|let's|i'll) (also |first |now |quickly |)(check|look|read|see|run|verify|search|find|examine|test|start|explore|commit|know)
offer: >-
  say the word; (want|like) me to; (shall|should) (i|we); would you (like|prefer|rather); do you want; let me know;
  if you (want|like|prefer); ready to
cheer: >-
  ^(perfect|great|excellent|awesome|success); successfully; all (tests|green|checks);
  (tests|checks) (pass|passed|passing); comprehensive; maintainable; maintainability; much (cleaner|simpler|better);
  user experience; ^benefits ,; no regressions; summary; here's; here is; here are; ready (for|to); clean ,
