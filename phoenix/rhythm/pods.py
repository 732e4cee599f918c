"""Pods: ideas parked for later. One is latent, ripens as the talk nears it, and is unveiled once."""

from collections.abc import Mapping

from phoenix.attention import everyday, fade
from phoenix.model import Item, Prompt
from phoenix.rhythm import measures
from phoenix.rhythm.fold import next_beat
from phoenix.rhythm.records import Pod, Rhythm, Vector
from phoenix.rhythm.vectors import cosine, vector
from phoenix.yamlio import table

_MOST_PODS = 100


def is_pod(item: Item) -> bool:
    return not item.closed and (item.kind == "idea" or (item.kind == "thread" and item.status == "deferred"))


def subject(item: Item) -> Vector:
    """What was parked. "Not now, separate ticket" does not say, so the words that it answers count too."""
    own = vector(item.text)
    thin = len(own) < table("rhythm")["pods"]["enough"]
    return vector(f"{item.about.text} {item.text}") if item.about and thin else own


def similarity(pod: Vector, talk: Vector) -> float:
    """Return the cosine of the two vectors, or 0 if they share only everyday terms."""
    return 0 if pod.keys() & talk.keys() <= everyday() else cosine(pod, talk)


def ripeness(rhythm: Rhythm, pod: Pod) -> float:
    return fade(pod.ripeness, rhythm.turns - pod.turn, table("rhythm")["pods"]["half_life"])


def state(rhythm: Rhythm, item: Item) -> str:
    """Return the state of an item's pod: latent, ripening or unveiled."""
    pod = rhythm.pods.get(item.id)
    if pod and pod.state == "unveiled":
        return pod.state
    return "ripening" if pod and ripeness(rhythm, pod) >= table("rhythm")["pods"]["soft"] else "latent"


def ripen(rhythm: Rhythm, items: list[Item], prompt: Prompt, pinned_at: Mapping[str, float]) -> list[Item]:
    """Note how near the prompt comes to each pod, and return those that are due, nearest first."""
    beat, _ = next_beat(rhythm, prompt)
    limits, talk = measures.thresholds(beat), vector(prompt.text)
    # When the talk goes in circles, a looser likeness may be the way out.
    needed = limits.pod_soft if measures.status(measures.fatigue(beat), limits) == "hard" else limits.pod_high
    shown, due = _unveiled_subjects(rhythm, items), []
    for item in items[-_MOST_PODS:]:
        pod, parked = rhythm.pods.get(item.id, Pod()), subject(item)
        near = similarity(parked, talk)
        # One idea is often parked twice, by the user and again in the reply.
        if not near or pod.state == "unveiled" or any(similarity(parked, other) >= limits.pod_high for other in shown):
            continue
        if _was_left(rhythm, item, parked, pinned_at.get(item.id, 0), limits.pod_soft):
            if near >= min(ripeness(rhythm, pod), needed):
                rhythm.pods[item.id] = Pod(ripeness=round(near, 3), turn=rhythm.turns + 1)
            if near >= needed:
                due.append(item)
    by_need = sorted(rhythm.pods.items(), key=lambda each: (each[1].state == "unveiled", each[1].turn))
    rhythm.pods = dict(by_need[-2 * _MOST_PODS :])
    return sorted(due, key=lambda item: -rhythm.pods[item.id].ripeness)


def _unveiled_subjects(rhythm: Rhythm, items: list[Item]) -> list[Vector]:
    return [subject(item) for item in items if state(rhythm, item) == "unveiled"]


def _was_left(rhythm: Rhythm, item: Item, parked: Vector, pinned_at: float, near: float) -> bool:
    """Whether the talk has been elsewhere since the idea was parked. Staying near it is not coming near it."""
    line = item.source.line
    beats = rhythm.beats[len(rhythm.beats) - len(rhythm.recent) :]
    since = sum(beat.line > line if line else beat.at > pinned_at for beat in beats)
    if item.source.session or since == len(beats):
        return True
    if line and since < table("rhythm")["pods"]["least_age"]:
        return False
    # A pin has no turn of its own: the one before it tells where the talk then was.
    return any(similarity(parked, heard.vector) < near for heard in rhythm.recent[-(since if line else since + 1) :])
