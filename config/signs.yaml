# When the monitor speaks of a sign. Patterns are regular expressions.

loop:
  # The same command with the same error: so many times with nothing changed between them, or so many in spite of edits.
  in_a_row: 3
  in_all: 4
  # It is over once so many steps have passed without it.
  lapse: 25
  # Asking again is what these are for.
  polling: \b(?:sleep|wait|until|watch|checks|ping)\b
  # The line of an error that is worth quoting.
  telling: (?i)error|fail|fatal|denied|not found|no such|cannot|panic|exception

# Reads of one unchanged range of a file, within one context.
reread: 3

# Characters of one tool result. About 7,000 tokens.
heavy: 25000

# Files that are part of the cached start of every request.
boot_file: (?:^|[/\\])(?:CLAUDE(?:\.local)?|AGENTS|MEMORY|HANDOFF)\.md$|[/\\]\.claude[/\\]rules[/\\]
boot_command: (?:>|\btee (?:-a )?|\b(?:sed|perl) -\w{0,3}i[^|;&\n]{0,300} )\s{0,3}["']?((?:[\w.~/-]{0,200}/)?(?:CLAUDE(?:\.local)?|AGENTS|MEMORY|HANDOFF)\.md)\b

correction:
  # A sentence corrects if it has one of these cues (config/cues/), or tells what to use in place of what.
  cues: [ban, standing]
  # A prompt that opens with one of these corrects in its orders, too.
  openings: [refusal]
  # The user says outright that this is not the first time.
  again: >-
    (?i)\b(?:i(?:'ve| have)? (?:already|just) (?:told you|said|asked)|i(?:'ve| have)? told you|(?:as|like) i (?:said|told you)|i said,? (?:no|not|never|don|do not|to|use)|how many times|(?:second|third|last) time,? (?:i|now|don|do not|never|use|stop)|you (?:keep|did it again|are still|'re still))|^again[,:]|说过|言ったよ|言いました|я (?:же|уже) (?:говорил|сказал|просил)|ya te (?:dije|he dicho)|(?:schon|bereits) gesagt|déjà dit|já (?:te )?disse
  # What follows this word is what the user is against.
  against: (?i)\b(?:not|never|instead of|rather than|avoid|stop|no)\b(?![,.!])|n['’]t\b
  # Two sentences are one correction if they share this part of the shorter one's terms.
  overlap: 0.6
