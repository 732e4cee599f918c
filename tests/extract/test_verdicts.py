"""Proposals, and what becomes of them, in everyday words. All of it is invented."""

import pytest

from tests.extract.talk import section

PROPOSALS = [
    "I could cache the totals in Redis. Want me to?",
    "I can cache the totals in Redis. Should I go ahead?",
    "We could cache the totals in Redis. What do you think?",
    "One option is to cache the totals in Redis. Shall I proceed?",
    "Caching the totals in Redis would halve the time. Want me to wire that up?",
    "The quickest fix is a Redis cache for the totals. Sound good?",
    "My plan is to cache the totals in Redis. OK?",
    "I'd put the totals in Redis. The change is about twenty lines. Would you like me to do that?",
    "The query runs on every page. A Redis cache would avoid that.\n\nDo you want me to implement it?",
    "How about caching the totals in Redis?",
    "I could cache the totals in Redis.",
    "I can cache the totals in Redis if you like.",
    "We could cache the totals in Redis. Let me know if you want that.",
    "I suggest caching the totals in Redis. Thoughts?",
    "I'm going to cache the totals in Redis. Any objections?",
]
REFUSALS = [
    "No, don't do that, because finance needs live numbers.",
    "Don't do that, finance needs live numbers.",
    "No. Don't do that. Finance needs live numbers.",
    "Please don't, finance needs live numbers.",
    "no don't, finance needs live numbers",
    "No, I don't want that: finance needs live numbers.",
    "Don't add it. Finance needs live numbers.",
    "Don't bother, finance needs live numbers.",
    "No, because finance needs live numbers.",
    "nah, finance needs live numbers",
    "No thanks. Finance needs live numbers.",
    "I'd rather not, finance needs live numbers.",
    "I'd rather you didn't, finance needs live numbers.",
    "Let's not. Finance needs live numbers.",
    "Better not, finance needs live numbers.",
    "Hmm, no. Finance needs live numbers.",
    "Absolutely not, finance needs live numbers.",
    "That won't work, finance needs live numbers.",
    "That won't work for us because finance needs live numbers every morning.",
    "Bad idea, finance needs live numbers.",
    "We can't, finance needs live numbers.",
    "We can't do that since finance needs live numbers.",
    "Skip that, finance needs live numbers.",
    "Not worth it, finance needs live numbers anyway.",
    "We tried that last year and finance got stale numbers.",
]


def turned_down(talk, proposal, refusal):
    talk.say("Any ideas?", proposal, refusal, "Understood.", "Fix the logo.", "Done.")
    item = talk.only("dead_end")
    assert talk.texts("rule") == []
    assert (item.source.speaker, item.source.line, item.about.source.line) == ("user", 5, 4)
    assert "Redis" in item.about.text
    assert "Redis" in section(talk.note(), "Dead ends")
    return item


@pytest.mark.parametrize("proposal", PROPOSALS)
@pytest.mark.parametrize("refusal", [REFUSALS[0], "nah, finance needs live numbers"])
def test_a_proposal_is_found_however_it_is_put(begun, proposal, refusal):
    assert "finance" in turned_down(begun, proposal, refusal).why.text


@pytest.mark.parametrize("refusal", REFUSALS)
@pytest.mark.parametrize("proposal", [PROPOSALS[0], "I could cache the totals in Redis."])
def test_a_refusal_is_a_dead_end_however_it_is_put(begun, proposal, refusal):
    assert "finance" in turned_down(begun, proposal, refusal).why.text.lower()


@pytest.mark.parametrize(
    ("proposal", "refusal"),
    [
        ("Podría guardar los totales en Redis. ¿Quieres que lo haga?", "No, no hagas eso, porque el ERP los lee."),
        ("Posso guardar os totais no Redis. Quer que eu faça?", "Não, não faça isso, porque o ERP os lê."),
        ("Je peux mettre les totaux dans Redis. Tu veux ?", "Non, ne fais pas ça, parce que l'ERP les lit."),
        ("Ich könnte die Summen in Redis halten. Soll ich?", "Nein, bitte nicht, weil das ERP sie liest."),
        ("Могу хранить итоги в Redis. Сделать?", "Нет, не надо, потому что их читает ERP."),
        ("我可以把总额缓存到 Redis。要我这样做吗？", "不要这样做，因为 ERP 需要实时数据。"),
        ("合計を Redis にキャッシュできます。やりましょうか？", "いいえ、やめてください。ERP が直接読むためです。"),
        ("합계를 Redis에 캐시할 수 있습니다. 진행할까요?", "아니요, 그러지 마세요. ERP 때문에 안 됩니다."),
    ],
)
def test_a_proposal_is_turned_down_in_other_languages(begun, proposal, refusal):
    assert "ERP" in turned_down(begun, proposal, refusal).why.text


@pytest.mark.parametrize("proposal", PROPOSALS)
def test_a_yes_is_kept_with_the_proposal_however_it_is_put(begun, proposal):
    assert "Redis" in begun.say("Any ideas?", proposal, "yes please", "It is in.").only("decision").about.text


@pytest.mark.parametrize(
    "said",
    ["No, never do that.", "Don't ever do that again.", "No, don't add Redis.", "Don't do that, never cache money."],
)
def test_a_ban_that_is_for_good_or_names_its_object_is_a_rule_with_the_proposal(begun, said):
    assert "Redis" in begun.say("Any ideas?", PROPOSALS[0], said).only("rule").about.text


@pytest.mark.parametrize("said", ["No, don't do that yet.", "Not now, maybe later.", "Don't do that for now."])
def test_what_is_only_put_off_is_no_dead_end(begun, said):
    begun.say("Any ideas?", PROPOSALS[0], said)
    assert begun.texts("dead_end") == []
    assert "Redis" in begun.only("thread").about.text


def test_a_question_that_names_its_subject_stands_alone(begun):
    begun.say("Any ideas?", "The footer lines up with the table. Shall I add docs?", "no, the wiki covers it")
    assert begun.only("dead_end").about.text == "Shall I add docs?"


@pytest.mark.parametrize(
    "said",
    [
        "I'm dropping the Redis cache, since the totals change on every request.",
        "Scrapping the Redis idea: the totals change on every request.",
        "I backed out the Redis cache because the totals change on every request.",
        "Redis turned out to be a poor fit, because the totals change on every request.",
        "I looked into Redis, but the totals change on every request, so it buys nothing.",
        "Redis doesn't help here, as the totals change on every request.",
        "The Redis cache didn't pan out: the totals change on every request.",
        "Redis is no good here because the totals change on every request.",
        "I had to remove the Redis cache again because the totals change on every request.",
        "We moved away from Redis because the totals change on every request.",
        "Redis wouldn't buy us anything, since the totals change on every request.",
    ],
)
@pytest.mark.parametrize("speaker", ["user", "assistant"])
def test_giving_up_is_a_dead_end_however_it_is_put(begun, speaker, said):
    item = getattr(begun, speaker)(said).only("dead_end")
    assert "Redis" in item.text
    assert "every request" in item.why.text
