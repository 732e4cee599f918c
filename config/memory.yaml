# How memory weighs what it holds. docs/memory.md says how the numbers were chosen.

# Days in which the confidence of each type halves, unless it is said again.
half_life: {correction: 540, decision: 270, failure: 270, discovery: 180, bugfix: 120, feature: 90, refactor: 60}
confidence:
  start: {pin: 0.9, user: 0.7, assistant: 0.6, subagent: 0.5, dialogue: 0.5}
  gain: 0.55   # the share of the remaining doubt that a restatement removes
  wisdom: 0.8  # above this, what arose in two projects is proposed as wisdom
  same: 0.75   # two items with this share of their terms in common say the same

# The type of each kind of item. Other text has the first of `types` that is in it, which only sets its half-life.
kinds: {rule: correction, decision: decision, dead_end: failure, intention: decision}
types:
  bugfix: "fix|bug|regression|crash|broken|arregl|corrig|behob|исправ"
  refactor: "refactor|renam|clean(?:ed|ing)? ?up|simplif|extract|reorgani|dedup"
  discovery: "root cause|turns out|found|discover|because|the (?:issue|problem) (?:is|was)"
  feature: "add|implement|creat|build|support|feature"

# A result's score is a sum. The first four weigh how near in meaning its passage, message, exchange and session are.
rank:
  passage: 0.2
  message: 0.3
  exchange: 0.5
  session: 0.2
  keywords: 0.3    # times the square of the share of the query that it holds: one stray word counts for little
  identifier: 0.2  # for holding the query's identifiers whole
  brevity: 0.05    # lost for each factor of e by which a message is shorter than `full` characters
  full: 300
  noted: 0.1       # for a message from which the ledger took an item
  own: 0.1         # for the user's words, if the query asks what they said
  confidence: 0.02
  recency: 0.01    # halves in `recent` days
  recent: 30
  closed: 0.05     # lost by what was lifted or superseded
  failed: 0.3      # the share of its score that a command loses for having failed
# A result comes so near in meaning, or has this share of the query's words: in a store of 100 rows, and from 10,000 on.
# The bar for meaning rises by `unknown` times the share of the query's words that nobody has ever said.
least: {meaning: [0.2, 0.3], unknown: [0, 0.2], words: [0.1, 0.7]}

# When a prompt takes up a dead end. Either it has this share of the approach's `words`, and its cosine with the dead
# end and its task is at least `topic`. Or that cosine plus its `pointing` comes to `reworded`. The pointing is the cosine
# between its remaining words and the approach, plus `own` times its share of the approach's words that the task lacks.
# If a model foresaw the retry, the cosine with that, plus the share of its words, must come to `foreseen` instead.
guard: {words: 0.5, topic: 0.25, pointing: 0.26, own: 0.4, reworded: 0.73, foreseen: 0.75}
# The same for a step of the model.
step: {words: 0.7, topic: 0.3, reworded: 0.95, foreseen: 1.1}
# When a prompt resembles an earlier request: their cosine, plus `bonus` times the share of words in common, comes to
# `meaning`. Without the model, that share must come to `words`.
recognition: {meaning: 0.7, bonus: 0.15, words: 0.55}

# Regular expressions, matched whatever the case.
wording:
  # Words with which any past work is asked about. They name no subject.
  asking: >-
    (?<![\w./-])(?:work(?:ed|ing)?|happen(?:ed|s)?|chang(?:e[ds]?|ing)|(?:edit|touch|finish|accomplish|discuss|talk)(?:ed)?
    |modif(?:y|ied)|(?:updat|creat|delet|achiev|execut|decid|us)ed?|decisions?|commands?|run|ran|files?|sessions?|last|latest
    |recent(?:ly)?|time|stop(?:ped)?|summar(?:y|i[sz]e)|recap|remind|tell|show|list|made?|make|things?|stuff|exact(?:ly)?
    |what['’]?s|hicimos|fizemos|haben|gemacht|делали|сделали)(?![\w/-]|\.\w)
  # How a question starts.
  question: (?:what|which|when|where|who|why|how|did|do you)\b
  # A query that asks for the work itself, a command, files, a change, a decision, and what the user said.
  work: ^what (?:did|have|were) (?:we|i|you)\b
  command: >-
    \b(?:what|which)(?:'s| was| is| were| are)?(?: the| that| our)?(?: \w+)? commands?\b|^(?:\S+ ){0,2}commands?\??$
    |\bcommands? (?:that )?(?:we|i|you|to|for|used)\b|\bwhat did (?:we|i|you) run\b
    |\bhow (?:did|do) (?:we|i|you) (?:run|test|deploy|build|install|start|launch|release|publish|migrate)\b
  file: \b(?:what|which) files?\b
  change: \b(?:chang|edit|modif|touch|updat|creat|delet)\w*
  decision: \bdeci(?:de|sion)\w*
  # A query that asks for a dead end, and does not say which.
  dead_end: >-
    ^(?:why|what|which)(?: approach(?:es)?)? did (?:we|i|you) (?:drop|abandon|give up on)
    (?: (?:it|that|this|the))?(?: approach| idea)?\W*$
  own: \b(?:(?<!\bdo )(?<!\bcan )(?<!should )i|my|me|(?:did|does|has) the user|user's)\b
  # From here to the end of its clause, a sentence says what is not wanted.
  denial: >-
    \b(?:not|never|no|without|avoid\w*|instead of|rather than|stop using|get rid of|don'?t|won'?t|can'?t|cannot
    |nunca|sin|sem|não|pas|jamais|sans|nicht|nie|kein\w*|ohne|не|без)\b|n't\b|不要|别|不用
  # And here what is to be taken out, which is no retry.
  removal: \b(?:remov(?:e|ing)|revert\w*|undo|rip out|delete the|replace the|away from)\b
  # A sentence that starts so asks to see something, and changes no approach.
  looking: (?:please |c(?:an|ould) you )?(?:show|print|log|plot|graph|list|count|display|explain|report|track|how m\w+)\s
  # Where the reason or the verdict starts, after the approach.
  verdict: >-
    \b(?:because|since|due to|but|porque|pero|mas|mais|parce|weil|aber|но|потому)\b|[;—–]|但是|因为
    |\b(?:(?:did|does|wo|will|ca|can|is|are|was) ?(?:n't|not)|failed|fails|broke|breaks|backfired|bought|buys)\b
    |(?<!-)\b(?:is|are|was|were|would|should|had|has|(?<=\s)made|makes|only|turned out|came|look(?:s|ed)?)\b
    |:\s|'s a\b|, (?:and|so|which|as|with)\b|\sand (?:it|the|have|decided|rejected)\b
  # After this comes an approach that was dropped.
  dropping: >-
    \b(?:tried|attempt(?:ed| used)|(?:i|we|i've) (?:considered|rejected|dropped|scrapped|reverted|suspected)|ruled out
    |decided against|g[ai]v(?:e|en|ing) up on|abandoned|fatal flaw of|wrong about|no luck with|so much for|backing out
    |i thought|(?:not|n't) (?:use|go with|add|pursue)|probé|intenté|tentei|essayé|пробовал[аи]?)\b|试过|试了|尝试了?
  # What leads up to the telling of an approach, and a verb with which one starts.
  speaker: ^\s*(?:(?:well|ah|so|sorry|ok),? )?(?:i(?:'ve| have|'m)? )?
  doing: (?:\w+(?:ed|ing)|put|set|add|keep|move|run|ran|turn|make|made|use|switch|replace)\s\w
  # A part of a command line that only shows something, or only joins others.
  shows: >-
    (?:(?:do|then|else|if|time|sudo|xargs|!|\w+=\S*)(?:\s+|$))*(?:$|\d?[<>]|(?:ls|cat|[ef]?grep|rg|fd|head|tail|less|echo|printf
    |which|type|command -v|pwd|cd|wc|tree|stat|file|du|df|ps|lsof|pgrep|date|sleep|sort|uniq|cut|tr|nl|awk|jq|diff|true|test
    |basename|dirname|realpath|readlink|whoami|uname|for|while|read|done|fi|\[\[?|find(?!.* -(?:delete|exec))
    |sed(?!.* -(?:[a-z]?i|-in-place))|phoenix (?:recall|expand|list|show|status)
    |git(?: -C \S+| --no-pager)* (?:status|diff|log|show|blame|grep|ls-\w+|rev-\w+|merge-base|stash list|worktree list
    |(?:branch|remote)(?=(?: -[arv]+| --show-current| --list| 2>\S+)*$))
    |gh \w+ (?:view|list|status|diff|checks))(?:\s|$))
  # A line of output that names an error.
  error: >-
    \w(?:Error|Exception)\b ?[:(\[]|\b(?:error|fatal|panic)(?:\[\w{1,8}\]| \w{1,8}\d)?:|^error\b|ERR!|^E {2,}\w
    |not found|no such|denied|refused|undefined|cannot |could not |unable to|failed to|timed out|already in use
  # Such lines say only that something failed, or that the client refused a call.
  no_error: >-
    tool_use_error|^exit (?:code|status)|^make.{0,40}\*\*\*|task failed|command failed|^\s*(?:raise|except|return|if)\b
    |assert|hook error|permission to use|command timed out
