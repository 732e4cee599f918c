# The numbers behind pulse, fatigue, labels and pods. docs/rhythm.md defines each measure.

vectors:
  everyday: 0.4     # the weight of a term that comes up in any session; others have 1
  enough: 3         # terms. A prompt with fewer is filled up from the turn before it, if it has a word of `again`.
  bare: 1           # Otherwise one with fewer than this is filled up from the reply that it answers.
  same: 0.5         # two turns with this cosine say the same thing: paraphrases share about half of their terms
  curve: 0.6        # closeness = (cosine / same) ^ curve. Below 1, since short texts on one subject share few terms.

# Words by which a short prompt says that its subject is the last one's.
again:
  spaced: [still, again, same, no change, no luck, sigue, todavía, otra vez, mismo, ainda, de novo, mesmo, encore, toujours,
    même, immer noch, wieder, опять, снова, ещё, еще, то же]
  unspaced: [还是, 還是, 仍然, 依然, 又, 一样, まだ, また, 同じ, 아직, 여전히, 다시]

pulse:
  weights: {pace: 0.6, novelty: 0.15, turning: 0.15, length: 0.1}
  half_pace: 60     # seconds of delay at which pace is 0.5
  steepness: 1.5    # pace = 1 / (1 + (delay / half_pace) ^ steepness)
  half_length: 150  # bytes at which length is 0.5
  absence: 1800     # seconds; after a longer delay the user was away, and the pace stays as it was
  smoothing: 0.5    # the newest turn's share

fatigue:
  weights: {DP: 0.35, SC: 0.35, CC: 0.30}
  soft: 0.68
  hard: 0.84

# Every threshold is multiplied by `base - slope * tau_h`.
scale: {base: 1.2, slope: 0.4}

pods:
  high: 0.35        # the cosine with a prompt at which a parked idea is unveiled
  soft: 0.2         # and at which it is ripening, or is unveiled when fatigue is hard
  enough: 5         # terms. A pod with fewer also has those of the words that it answers.
  least_age: 2      # turns between the one that parked it and the one that unveils it
  half_life: 3      # turns in which ripeness halves

events:
  pause: 600        # seconds of delay
  acceleration: 0.2 # the pulse's rise within two turns

labels:
  least_turns: 6    # fewer give `unknown`
  high_pulse: 0.58  # the median from which a session is exploratory
  burst: 0.25       # the peak's height over a low median
  lately: 3         # the last turns, which are compared with those before
  trend: 0.15       # the difference that counts as rising or falling
  tiring: 0.55      # rising fatigue gives the label only from here on
  recovery: 0.25    # the fall from the peak

project:
  least_sessions: 3 # fewer labelled ones give `unknown`
  trend: 0.08       # the difference in mean pulse between the later and the earlier half
  frequent: 0.5     # the share of sessions that went in circles
