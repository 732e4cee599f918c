"""Scripted conversations: each turn is the seconds that the user takes, and their words."""

from phoenix.model import Prompt, Reply
from phoenix.rhythm import fold
from phoenix.rhythm.records import Rhythm
from phoenix.rhythm.signature import record

CIRCLING = [
    "The login test still fails with the expired token error.",
    "Login is failing again, same expired token error.",
    "Why does the token still count as expired in the login test?",
    "It's the same thing: login fails because the token is expired.",
    "No, the login test still says expired token.",
    "Still an expired token at login, try again.",
    "Again the login test fails on that expired token!",
    "The expired token error is still there when I run the login test.",
]
EXPLORING = [
    "Could the invoice export stream CSV rows instead of buffering them?",
    "What about a dark theme for the dashboard sidebar?",
    "How would we shard the orders table by region?",
    "Sketch a webhook signature scheme with rotating secrets.",
    "Is a bloom filter worth it for coupon lookups?",
    "Draft onboarding emails in French and Spanish.",
    "Which queue suits thumbnail resizing, SQS or RabbitMQ?",
    "Compare canary releases with blue-green deployment.",
    "Could warehouse scanners sync offline over Bluetooth?",
    "Estimate the storage that a year of audit trails takes.",
    "Would GraphQL simplify the mobile catalogue screens?",
    "Outline a loyalty scheme with tiers and birthday vouchers.",
]
# One subject, thought through: each turn shares a word or two with the others.
PONDERING = [
    "I have been thinking about how the cache should expire its entries.",
    "A fixed lifetime is simple, but popular products would stampede the database together.",
    "Jitter would spread those reloads, though the cache could then serve stale prices.",
    "How stale may a price be before customers notice at checkout?",
    "Finance says five minutes, so invalidation on write seems unavoidable.",
    "Then every writer must know about the cache, which couples the modules.",
    "An outbox of events would decouple them, at the cost of a consumer process.",
    "I lean towards the outbox, since search indexing needs those events too.",
    "Describe what happens when the consumer lags behind during a sale.",
    "Good, record that reasoning in the architecture document.",
]


def paced(seconds, prompts):
    return [(seconds, prompt) for prompt in prompts]


def events(talk, reply="I have looked into it and made the change that you asked for.", working=45):
    clock, found = 1_790_000_000.0, []
    for delay, text in talk:
        clock += delay
        found += [Prompt(len(found) + 1, clock, "", text), Reply(len(found) + 2, clock + working, "", reply)]
        clock += working
    return found


def folded(happened):
    state = Rhythm()
    fold.advance(state, happened)
    return state


def heard(talk, **how):
    return record(folded(events(talk, **how)), "s", "model", 0)


def play(session, talk):
    """The same through the hooks. Returns what each prompt's hook told the model."""
    told = []
    for delay, text in talk:
        told.append(session.wait(delay).ask(text).model)
        session.assistant("Done.").hook("Stop")
    return told
