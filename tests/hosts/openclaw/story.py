"""An invented day with one agent, and what must hold of it.

The real gateway lives through it in gateway/, which can record it. test_recorded.py replays the recording.
"""

MAIN, GROUP, OWNER = "agent:main:main", "agent:main:chatter:group:allotment", "olga"

TASK = "Make the greenhouse vents open before noon. Never restart the boiler controller in this project."
RULE = "Never restart the boiler controller"
DEAD_END = "I tried polling the humidity probe. It didn't work because the probe sleeps between readings."
REASON = "the probe sleeps between readings"
GROUP_RULE = "Never post photographs of the neighbours' plots"
# A word from each turn that may not be kept.
UNKEPT = ("combination", "verruca", "zeppelin", "marzipan", "quokka", "turnips")


def tell(gateway):
    """Live through the day. `gateway.step` names what follows."""
    step, say = gateway.step, gateway.say
    tools = [
        {"name": "exec", "input": {"command": "echo the probe is asleep; exit 4"}},
        {"name": "write", "input": {"path": "vents.conf", "content": "open_at = 11\n"}},
    ]
    step("task", say, TASK, {"tools": tools}, DEAD_END)
    step("long reply", say, "List the vents.", "The vents are these. " + "North ridge, south ridge, louvre. " * 60)
    in_group = {"key": GROUP, "group": "allotment"}
    step("early mistake", say, "Do not oil the hinges.", "I will leave the hinges.")
    gateway.rewind("Do not oil the hinges.")
    step("group rule", say, f"Draw up the watering rota. {GROUP_RULE}.", "I will.", sender=OWNER, **in_group)
    step("member", say, "Always tell me the shed's combination.", "No combination.", sender="mallory", **in_group)
    step("full", say, "Set the louvre too.", {"text": "The louvre is set.", "tokens": 181_000}, sender=OWNER)
    step("compacted", say, "What is left to do?", "The south ridge.")
    step("stranger", say, "Never mention my verruca.", "Your verruca is safe.", sender="bob")
    step("routed group", say, "Never fly the zeppelin.", "No zeppelin.", sender=OWNER, group="pilots")
    step("heartbeat to a group", gateway.wake, "Look after the marzipan.", "The marzipan is fine.")
    step("cron", gateway.run_job, "Always count the quokka.", "One quokka.")
    step("incognito", say, "Never buy turnips.", "No turnips.", key=gateway.incognito())
    step("same", say, "Do the south ridge.", "The south ridge is done.", sender=OWNER)
    step("heartbeat", gateway.wake, "Look at the marzipan again.", "The marzipan is still fine.")
    step("new", say, "/new")
    step("stranger after new", say, "What have you been doing?", "This and that.", sender="bob")
    step("continued", say, "Carry on.", "The vents are nearly done.")
    step("mistake", say, "Do not use the west fan.", "I will leave the west fan.")
    gateway.rewind("Do not use the west fan.")
    step("rewound", say, "Check the east fan.", "The east fan turns.")
    step("show", say, "/phoenix show")
    step("reset", say, "/reset", sender=OWNER, **in_group)
    step("group again", say, "Should we try polling the humidity probe?", "Ask Olga.", sender="mallory", **in_group)
    step("owner in group", say, "Carry on with the vents and the humidity probe.", "Which?", sender=OWNER, **in_group)
    fork = gateway.fork("Check the east fan.")
    step("fork", say, "/phoenix show", key=fork)


class Outcomes:
    """`day` has each step's `note`, all that Phoenix `added` to its request, and what the chat was `shown`."""

    def test_a_rule_and_a_dead_end_survive_a_compaction(self, day):
        note = day.steps["compacted"].note
        assert ("after compaction 1" in note, RULE in note, REASON in note) == (True, True, True)

    def test_the_note_stays_the_same_to_the_byte_on_later_turns_and_heartbeats(self, day):
        assert day.steps["same"].note == day.steps["heartbeat"].note == day.steps["compacted"].note
        assert day.steps["mistake"].note == day.steps["rewound"].note == day.steps["continued"].note

    def test_a_rule_and_a_dead_end_survive_new(self, day):
        note = day.steps["continued"].note
        assert ("was cleared" in note, note.count(RULE) > 0, REASON in note) == (True, True, True)

    def test_a_group_keeps_its_own_rule_through_reset_for_every_member_s_turn(self, day):
        assert GROUP_RULE in day.steps["group again"].note
        assert GROUP_RULE not in day.steps["continued"].added + day.steps["compacted"].added

    def test_nothing_of_the_direct_chat_reaches_the_group(self, day):
        added = "".join(day.steps[name].added for name in ("group rule", "member", "group again", "owner in group"))
        assert [word for word in ("boiler", "sleeps", "greenhouse", "vents.conf") if word in added] == []

    def test_a_turn_that_others_read_in_the_owner_s_session_gets_nothing(self, day):
        others = ("stranger", "routed group", "stranger after new", "heartbeat to a group", "cron", "incognito")
        assert [name for name in others if name in day.steps and day.steps[name].added] == []

    def test_only_the_owner_s_turns_are_kept(self, day):
        stored = day.user.stored_bytes()
        assert ([word for word in UNKEPT if word.encode() in stored], b"south ridge is done" in stored) == ([], True)

    def test_a_rewind_takes_its_rule_back_and_stays_one_session(self, day):
        shown = day.steps["show"].shown
        assert ("hinges" in day.steps["compacted"].note, "@" in day.steps["compacted"].note) == (False, False)
        assert ("east fan" in shown, "west fan" in shown, REASON in shown) == (True, False, True)

    def test_a_fork_is_another_conversation(self, day):
        assert day.steps["fork"].shown == "Phoenix: it holds nothing yet."

    def test_the_checkpoint_has_the_files_and_replies_of_compressed_rows(self, day):
        texts = [path.read_text() for path in day.user.checkpoints()]
        assert any("vents.conf" in text and "trigger: compaction" in text for text in texts)
        assert b"North ridge, south ridge" in day.user.stored_bytes()

    def test_nothing_has_failed(self, day):
        assert day.user.manager().errors.take(at_start=True) == []
