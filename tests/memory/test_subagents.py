"""A subagent's findings in recall and the retry guard, and forgetting what is no item of its own."""

from tests.user import DEAD_END


def test_a_subagent_s_dead_end_is_recalled_and_warned_of_as_its_own(user):
    user.configure("on_startup: off\n")
    first = user.session()
    first.ask("Stop the duplicate charges in the retry path.")
    first.agent("a1", DEAD_END).assistant("The agent is back.").hook("Stop")
    first.end()
    assert "dead end, subagent" in user.run("recall", "advisory lock").out
    assert "The subagent said" in user.session().ask("Let's use an advisory lock here.").model


def test_a_plan_s_step_and_a_job_can_be_forgotten_by_their_words(user):
    session = user.session()
    session.ask("The order export times out, plan a fix.")
    session.plan("# Paginate the export\n1. Add the cursor column\n2. Email the Lisbon office\n3. Stream rows")
    session.background("b1", "make tunnel", "Tunnel to the Porto host").assistant("Starting now.").hook("Stop")
    assert [user.run("forget", word).code for word in ("Lisbon", "Porto")] == [0, 0]
    text = session.compaction().model
    assert ("cursor column" in text, "Lisbon" in text, "Porto" in text) == (True, False, False)
