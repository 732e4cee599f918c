import pytest

from tests.extract.talk import section

DEAD_ENDS = [
    ("I tried an advisory lock. It failed because PgBouncer drops it between statements.", "PgBouncer"),
    ("I tried an advisory lock. PgBouncer drops it between statements, so both workers got through.", "PgBouncer"),
    ("An advisory lock won't work because PgBouncer drops it between statements.", "PgBouncer"),
    ("We ruled out an advisory lock: PgBouncer drops it between statements.", "PgBouncer"),
    ("I tried an advisory lock, but PgBouncer drops it between statements.", "PgBouncer"),
    ("The advisory lock didn't work because PgBouncer drops it.", "PgBouncer"),
    ("The advisory lock approach failed because PgBouncer drops it.", "PgBouncer"),
    ("The advisory lock is a dead end. PgBouncer drops it between statements.", "PgBouncer"),
    ("We can't use an advisory lock because PgBouncer drops it.", "PgBouncer"),
    ("We already tried an advisory lock and it deadlocked under PgBouncer.", "PgBouncer"),
    ("Adding an advisory lock made no difference: PgBouncer drops it.", "PgBouncer"),
    ("Using an advisory lock failed: PgBouncer drops it.", "PgBouncer"),
    ("Probé un advisory lock, pero no funcionó porque PgBouncer lo descarta.", "PgBouncer"),
    ("Tentei um advisory lock. Não funcionou porque o PgBouncer o descarta.", "PgBouncer"),
    ("J'ai essayé un advisory lock. Ça ne marche pas parce que PgBouncer le perd.", "PgBouncer"),
    ("Ich habe einen advisory lock versucht. Das funktioniert nicht, weil PgBouncer ihn verwirft.", "PgBouncer"),
    ("Я попробовал advisory lock. Это не сработало, потому что PgBouncer его сбрасывает.", "PgBouncer"),
    ("我试过 advisory lock，但是行不通，因为 PgBouncer 会丢弃它。", "PgBouncer"),
    ("advisory lock を試しましたが、PgBouncer が破棄するため失敗しました。", "PgBouncer"),
    ("advisory lock을 시도했지만 PgBouncer 때문에 실패했습니다.", "PgBouncer"),
]


@pytest.mark.parametrize("speaker", ["user", "assistant"])
@pytest.mark.parametrize(("said", "reason"), DEAD_ENDS)
def test_a_plain_dead_end_is_one_with_its_reason(begun, speaker, said, reason):
    item = getattr(begun, speaker)(said).only("dead_end")
    assert (item.source.speaker, item.source.line) == (speaker, begun.line)
    assert "advisory lock" in item.text
    assert reason in item.why.text
    assert section(begun.note(), "Dead ends").count(reason) == 1


@pytest.mark.parametrize(("said", "reason"), DEAD_ENDS)
def test_a_dead_end_inside_the_first_prompt_is_told_from_the_goal(talk, said, reason):
    talk.user(f"Stop the double charges. {said} Never touch the gateway client.")
    assert talk.texts("goal", "rule") == ["Stop the double charges.", "Never touch the gateway client."]
    assert reason in talk.only("dead_end").why.text


@pytest.mark.parametrize(
    "said",
    [
        "I tried the new flag and the export finished in two seconds.",
        "If that doesn't work, we can add an index.",
        "Let me check whether the lock failed.",
        "Would an advisory lock not work here?",
        "The test failed because of a typo in the fixture name.",
    ],
)
def test_other_talk_of_trying_and_failing_is_no_dead_end(begun, said):
    assert begun.assistant(said).texts("dead_end") == []


def test_a_bug_report_is_the_goal_and_no_dead_end(talk):
    said = "The login page doesn't work because the cookie is missing. Please fix it."
    assert talk.user(said).texts("goal", "dead_end") == [said]


def test_a_failure_is_kept_with_what_was_tried_before_the_tool_ran(begun):
    begun.assistant("Let me try an advisory lock around the retry.").bash("pytest", "1 failed", error=True)
    item = begun.assistant("That didn't work because PgBouncer drops it between statements.").only("dead_end")
    assert (item.about.text, item.source.line) == ("Let me try an advisory lock around the retry.", begun.line)


def test_a_refusal_is_kept_with_its_proposal(begun):
    begun.say("What next?", "Shall I raise the timeout to 60s?", "nah, checkout gives up at 30 anyway")
    assert (
        'Assistant, L4: "Shall I raise the timeout to 60s?" User, L5: "nah, checkout gives up at 30 anyway"'
        in section(begun.note(), "Dead ends")
    )


def test_the_reason_for_a_refusal_may_come_in_the_reply(begun):
    begun.say("What next?", "Shall I cache the rendered pages?", "no", "Right, a cache would leak one tenant's totals.")
    item = begun.only("dead_end")
    assert (item.about.text, item.why.source.line) == ("Shall I cache the rendered pages?", begun.line)


def test_a_refused_edit_is_kept_with_the_reason(begun):
    begun.reject("Edit", {"file_path": "/home/u/shop/pdf.py"}, "threads make the renderer segfault")
    assert "pdf.py" in begun.only("dead_end").about.text


def test_an_edit_that_is_taken_back_is_a_dead_end(begun):
    begun.assistant("I'll try rendering the pages in a thread pool.").edit("pdf.py", "serial", "pooled")
    begun.assistant("The renderer is not thread-safe, so it segfaults.").edit("pdf.py", "pooled", "serial")
    item = begun.only("dead_end")
    assert item.text == "I'll try rendering the pages in a thread pool."
    assert "segfaults" in item.why.text


@pytest.mark.parametrize(
    ("speaker", "said"),
    [
        ("user", "We dropped PgBouncer, so let's go back to the advisory lock."),
        ("assistant", "The advisory lock does work after all, in session mode."),
    ],
)
def test_a_revived_dead_end_is_closed_and_the_revival_kept(begun, speaker, said):
    begun.assistant(DEAD_ENDS[0][0]).user("Hm.")
    assert getattr(begun, speaker)(said).texts("dead_end") == []
    assert said in begun.note()


def test_a_self_report_is_taken_at_its_word(begun):
    begun.assistant(
        "Noted.\n```phoenix\ndead_end: streaming the PDF | the footer needs the page count\nnext: batch it\n```"
    )
    item = begun.only("dead_end")
    assert (item.text, item.why.text) == ("streaming the PDF", "the footer needs the page count")
    assert begun.texts("step") == ["batch it"]


def test_what_was_plainly_stated_early_survives_any_amount_of_chatter(talk):
    talk.say("Stop the double charges. Never touch the migrations folder.", DEAD_ENDS[0][0]).chatter(400)
    text = talk.note(budget=5000)
    assert "Stop the double charges." in section(text, "Goal")
    assert "Never touch the migrations folder." in section(text, "The user's rules")
    assert DEAD_ENDS[0][0] in section(text, "Dead ends")


@pytest.mark.parametrize(
    "asked",
    [
        "Would a materialized view be overkill?",
        "Can the webhook be polled instead? Its events arrive out of order.",
        "Let's say we do not copy the rows but move them instead.",
        "Why are there docstrings everywhere? I hate those",
    ],
)
def test_a_question_rules_nothing_out(begun, asked):
    assert begun.say(asked, "That is possible.").texts("dead_end") == []


def test_a_complaint_before_a_question_still_counts(begun):
    said = "The nested tabs are confusing, can we have one page?"
    assert begun.user(said).texts("dead_end") == [said]


def test_a_question_is_kept_with_the_answer_that_rules_it_out(begun):
    begun.say("What about Elasticsearch instead?", "Elasticsearch isn't an option because the host has no JVM.")
    assert begun.only("dead_end").about.text == "What about Elasticsearch instead?"
    assert begun.say("Fix the logo.", "Done.").note().count("What about") == 1


def test_a_bare_no_after_a_fix_is_kept_with_the_fix(begun):
    begun.say("Fix the reconnect.", "I've raised the heartbeat to 60s.", "nope same thing")
    assert begun.only("dead_end").about.text == "I've raised the heartbeat to 60s."


def test_to_try_a_dead_end_again_revives_it(begun):
    assert begun.assistant("Mocking the clock didn't help: the flake comes from S3.").only("dead_end")
    assert begun.user("Let's try mocking the clock again, you patched the wrong module.").texts("dead_end") == []


def test_an_instruction_that_was_given_up_points_to_its_dead_end(begun):
    begun.say("ok, put the webhook events in timestamp order", "Done.", "the webhook page is still jumbled")
    begun.assistant("Sorting by timestamp doesn't work because the depots' clocks drift.")
    marked = [line for line in begun.say("Fix the logo.", "Done.").note().splitlines() if "But see" in line]
    assert marked == ['- User, L3: "ok, put the webhook events in timestamp order" But see L6.']


def test_a_self_reports_reason_is_set_apart(begun):
    begun.assistant("Noted.\n```phoenix\ndead_end: thread-loader | why: startup is slow\n```")
    assert '"thread-loader" Why: "startup is slow"' in begun.note()


def test_a_refused_call_without_words_is_not_quoted(begun):
    assert 'refusing a call: "the gateway does that"' in begun.reject("Bash", {}, "the gateway does that").note()


def test_an_answer_that_names_nothing_is_kept_with_the_question(begun):
    begun.say("what about partitioning?", "That won't help, because every query scans all dates.")
    assert begun.only("dead_end").about.text == "what about partitioning?"
    assert begun.ledger().exchange.offer is None


@pytest.mark.parametrize(
    "said",
    [
        ("add a report of abandoned carts", "Added the abandoned carts report."),
        ("Fix the rounding.", "It rounds half up.", "no that's perfect, thanks"),
        ("Tidy up.", "Is there any reason to keep the legacy flag?", "no"),
    ],
)
def test_not_every_no_is_a_dead_end(begun, said):
    assert begun.say(*said).texts("dead_end") == []


@pytest.mark.parametrize(
    ("speaker", "said", "reason"),
    [
        ("user", "Let's not use gRPC streaming. Our load balancer kills long connections.", "load balancer"),
        ("assistant", "I gave gzip a shot. It made latency worse because the payloads are tiny.", "payloads"),
        ("assistant", "The prefetch approach fails under load: it doubles the traffic.", "doubles"),
    ],
)
def test_a_dead_end_in_everyday_words_has_its_reason(begun, speaker, said, reason):
    assert reason in getattr(begun, speaker)(said).only("dead_end").why.text


@pytest.mark.parametrize(
    "said",
    [
        "The root cause is the proxy's idle timeout, not the connection pool.",
        "I profiled the export: the time goes to the serializer rather than the query.",
        "I'll stream the rows through a cursor instead of loading the whole table.",
    ],
)
def test_the_rival_of_a_finding_or_a_plan_is_a_dead_end(begun, said):
    assert begun.assistant(said).texts("dead_end") == [said]


@pytest.mark.parametrize(
    "said",
    [
        "In that case an advisory lock won't work and we need a queue.",
        "I'll chart the memory of the old exporter versus the new one.",
    ],
)
def test_a_supposition_or_a_comparison_is_no_dead_end(begun, said):
    assert begun.assistant(said).texts("dead_end") == []


def test_a_word_in_a_long_introduction_says_nothing_of_the_list_under_it(begun):
    entry = "- The `retry_budget` setting is now read once at the start of the worker."
    assert (
        begun.assistant(f"I skipped nothing that the review asked for, and changed these:\n{entry}").texts("dead_end")
        == []
    )
    assert begun.assistant("Skipped:\n- The `pool_size` bump is only a guess at the load.").texts("dead_end")


def test_asking_to_be_told_something_rules_nothing_out(begun):
    begun.user("Can you explain why the ledger is not locked, it is confusing")
    assert begun.assistant("Good point, the ledger has only one writer.").texts("dead_end") == []


def test_the_reason_after_a_bare_no_is_not_looked_for_in_the_next_sentence(begun):
    begun.say("What next?", "Shall I raise the timeout to 60s?")
    item = begun.user("nah, checkout gives up at 30 anyway. The invoices page is on the staging host.").only("dead_end")
    assert item.why.text == "checkout gives up at 30 anyway."


def test_an_announcement_is_no_reason_for_a_refusal(begun):
    begun.say("What next?", "Shall I cache the rendered pages?", "no", "I'll not go near the renderer module today.")
    assert begun.only("dead_end").why is None


def test_a_complaint_with_a_subject_of_its_own_is_no_verdict_on_the_last_offer(begun):
    begun.say("What next?", "Shall I raise the timeout to 60s?", "the invoice footer layout is ugly")
    assert begun.only("dead_end").about is None


def test_an_exclamation_is_not_quoted_with_what_follows_it(begun):
    found = "The issue is that `charge.py` makes the key inside the retry loop."
    assert begun.assistant(f"**Interesting!** {found}").texts("insight")[-1] == found


def test_several_edits_taken_back_for_one_reason_are_one_dead_end(begun):
    begun.assistant("I'll try rendering the pages in a thread pool.").edit("pdf.py", "serial", "pooled")
    begun.assistant("Let me give each thread a font cache.").edit("fonts.py", "shared", "own")
    begun.assistant("The renderer is not thread-safe, so it segfaults.")
    assert (
        "segfaults"
        in begun.edit("pdf.py", "pooled", "serial").edit("fonts.py", "own", "shared").only("dead_end").why.text
    )


def test_words_that_are_a_dead_end_already_are_not_entered_again_when_their_edit_is_undone(begun):
    said = "I'll render the pages in a thread pool instead of one by one."
    begun.assistant(said).edit("pdf.py", "serial", "pooled")
    begun.assistant("The renderer is not thread-safe, so it segfaults.").edit("pdf.py", "pooled", "serial")
    assert (begun.only("dead_end").text, "segfaults" in begun.only("dead_end").why.text) == (said, True)


def test_the_reason_for_a_refusal_may_come_well_into_the_reply(begun):
    begun.say("What next?", "Shall I cache the rendered pages?", "no")
    points = [f"- The exporter{n} writes its header{n} into the archive{n}." for n in range(5)]
    reason = "A cache of rendered pages would leak totals, because tenants share a host."
    assert begun.assistant("\n".join([*points, f"- {reason}"])).only("dead_end").why.text == reason


def test_what_speaks_against_an_option_outweighs_its_description(begun):
    begun.assistant("### Option A: a thread pool\nThe pool holds eight renderer objects.\nCons: fragile font caches.")
    plain, against = begun.ledger().live("insight")[-2:]
    assert ("weighed" in plain.signals, "weighed" in against.signals) == (False, True)
    assert against.about.text == "Option A: a thread pool"


@pytest.mark.parametrize(("order", "left"), [("Use a streaming cursor.", 1), ("Use the offset pages.", 0)])
def test_of_two_rivals_only_the_one_passed_over_can_be_revived(begun, order, left):
    begun.assistant("I'll use a streaming cursor instead of offset pages.")
    assert len(begun.user(order).texts("dead_end")) == left


@pytest.mark.parametrize(
    "said",
    [
        "Si el advisory lock no funciona porque PgBouncer lo descarta, añadimos una cola.",
        "Se o advisory lock não funciona porque o PgBouncer o descarta, usamos uma fila.",
        "Si le advisory lock ne marche pas parce que PgBouncer le perd, on ajoute une file.",
        "Wenn der advisory lock scheitert, weil PgBouncer ihn verwirft, nehmen wir eine Queue.",
        "Если advisory lock не работает, потому что PgBouncer его сбрасывает, добавим очередь.",
        "如果 advisory lock 不起作用，因为 PgBouncer 会丢弃它，就加一个队列。",
        "もし PgBouncer が原因で advisory lock がうまくいかないなら、キューを追加します。",
        "만약 PgBouncer 때문에 advisory lock이 작동하지 않으면 큐를 추가합니다.",
    ],
)
def test_a_supposed_failure_is_no_dead_end_in_any_language(begun, said):
    assert begun.assistant(said).texts("dead_end") == []


@pytest.mark.parametrize(
    ("doubt", "reply"),
    [
        ("El renderer nunca usa hilos.", "Tienes razón."),
        ("O renderer não tem threads.", "Você tem razão."),
        ("Le renderer n'a pas de threads.", "Tu as raison."),
        ("Der Renderer hat keine Threads.", "Du hast recht."),
        ("У рендерера нет потоков.", "Ты прав."),
        ("渲染器没有线程。", "你说得对。"),
        ("レンダラーにスレッドはありません。", "おっしゃる通りです。"),
        ("렌더러에는 스레드가 없어요.", "말씀이 맞습니다."),
    ],
)
def test_a_conceded_correction_is_a_dead_end_in_any_language(begun, doubt, reply):
    assert begun.say(doubt, reply).texts("dead_end") == [doubt]
