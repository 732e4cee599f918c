schema_version: 1
session_id: "6f1c2a90-5d3e-4b7a-9c41-0e8d7f6a5b34"
created: "2026-03-02T11:40:12Z"
updated: "2026-03-02T11:40:12Z"
operator: demo
domain: shop
trigger: session_end
cycle: 4
history:
  - {trigger: crystallization, at: "2026-03-02T11:40:12Z", tokens: 22017, cycle: 1}
  - {trigger: pressure, at: "2026-03-02T11:40:12Z", tokens: 161500, cycle: 1}
  - {trigger: compaction, at: "2026-03-02T11:40:12Z", tokens: 168000, cycle: 1}
  - {trigger: pressure, at: "2026-03-02T11:40:12Z", tokens: 162505, cycle: 2}
  - {trigger: compaction, at: "2026-03-02T11:40:12Z", tokens: 169000, cycle: 2}
  - {trigger: pressure, at: "2026-03-02T11:40:12Z", tokens: 163009, cycle: 3}
  - {trigger: compaction, at: "2026-03-02T11:40:12Z", tokens: 170000, cycle: 3}
  - {trigger: session_end, at: "2026-03-02T11:40:12Z", tokens: 23000, cycle: 4}
context: {tokens: 23000, window: 200000}
goal:
  id: gvvwts
  text: Parcel labels print twice when the carrier API times out. Find out why and fix it.
  source: {speaker: user, line: 1}
rules:
  - id: jmygva
    text: "Never change the signature of create_label(), the warehouse scanners call it."
    basis: stated
    source: {speaker: user, line: 1}
  - id: c5pv2h
    text: "Don't push, I always do the pushing on this repo."
    about: git push
    basis: stated
    marks: [refused]
    source: {speaker: user, line: 29}
    about_source: {speaker: assistant, line: 29}
gravity_wells:
  - name: tracking webhook
    strength: 0.4
    insight: The tracking webhook now ignores any event with an older sequence number.
momentum:
  rising: []
  almost_formed: []
open_threads:
  - id: pjg2kg
    text: "Customs forms for parcels abroad can wait, let's leave those for later."
    basis: stated
    status: deferred
    source: {speaker: user, line: 57}
paths_not_taken:
  - id: xdvjr5
    text: I tried a file lock around the retry loop.
    why: "It didn't work because the two print workers run on different hosts, so both got through."
    basis: stated
    source: {speaker: assistant, line: 12}
  - id: nqnmau
    text: "Polling the tracking endpoint won't work because the carrier limits it to 100 calls an hour."
    why: because the carrier limits it to 100 calls an hour.
    basis: stated
    source: {speaker: assistant, line: 32}
  - id: fxbbd8
    text: "Sorting by timestamp didn't work because the carrier's depots stamp events with their own clocks, which drift."
    why: "because the carrier's depots stamp events with their own clocks, which drift."
    basis: stated
    source: {speaker: assistant, line: 44}
decisions: []
key_insights:
  - id: yx00bq
    text: "The root cause is that the request id is generated inside the retry loop, so the carrier takes every retry for a new shipment."
    source: {speaker: assistant, line: 6}
  - id: vezw06
    text: The request id now commits together with the shipment.
    source: {speaker: assistant, line: 18}
  - id: ntm4gw
    text: Old shipments have no request id yet.
    source: {speaker: assistant, line: 18}
  - id: my5qvv
    text: Committed and not pushed. All 12 label tests pass.
    source: {speaker: assistant, line: 30}
  - id: v442fp
    text: "I can order the tracking webhook events by the carrier's timestamp."
    source: {speaker: assistant, line: 32}
  - id: b5er63
    text: The tracking webhook now sorts events by timestamp.
    source: {speaker: assistant, line: 36}
  - id: nyj3k9
    text: "I was comparing local time with UTC, and have corrected that."
    source: {speaker: assistant, line: 40}
  - id: wze4kf
    text: Each event also has a sequence number.
    source: {speaker: assistant, line: 44}
  - id: u2fmv6
    text: The tracking webhook now ignores any event with an older sequence number.
    source: {speaker: assistant, line: 50}
  - id: hgk465
    text: That explains the three duplicates on staging whose request id is not in our shipments table.
    source: {speaker: assistant, line: 56}
  - id: f0mqt2
    text: "The carrier's void endpoint takes the stored request id, and refunds the postage within a day."
    source: {speaker: assistant, line: 64}
  - id: sxq34x
    text: "Yes, as a credit line on the carrier's weekly invoice."
    source: {speaker: assistant, line: 66}
  - id: undq79
    text: "No, they stay filed, which belongs with the customs work that you put off."
    source: {speaker: assistant, line: 70}
  - id: vpxbp3
    text: "The void test fails as expected, and I haven't changed the handler yet."
    source: {speaker: assistant, line: 70}
  - id: fpbfdz
    text: "Next I'll make cancel_shipment call the carrier's void endpoint with the stored request id."
    source: {speaker: assistant, line: 70}
user_words:
  - id: rk65bz
    text: "no, the packing station gives up after 30 seconds anyway"
    about: "Shall I raise the carrier timeout to 90 seconds?"
    source: {speaker: user, line: 7}
    about_source: {speaker: assistant, line: 6}
  - id: dhedpm
    text: "Keep the request id in the shipments table, not in Redis."
    source: {speaker: user, line: 13}
  - id: xe2w3w
    text: "the backfill is its own PR, not now"
    about: "Do you want a backfill?"
    source: {speaker: user, line: 19}
    about_source: {speaker: assistant, line: 18}
  - id: j8u7zz
    text: Now run the label tests and commit what you have.
    source: {speaker: user, line: 23}
  - id: wfbbhe
    text: "Can the tracking webhook be polled instead? Its events arrive out of order."
    source: {speaker: user, line: 31}
  - id: xshz79
    text: "ok, put the tracking webhook events in timestamp order"
    about: "I can order the tracking webhook events by the carrier's timestamp."
    source: {speaker: user, line: 33}
    about_source: {speaker: assistant, line: 32}
  - id: z3jyyp
    text: tracking webhook events still arrive out of order
    source: {speaker: user, line: 37}
  - id: jdqvje
    text: "same again, webhook events out of order on the tracking page"
    source: {speaker: user, line: 41}
  - id: awrb25
    text: then order the webhook events by sequence number
    source: {speaker: user, line: 45}
  - id: pzb47t
    text: "staging shares its carrier account with QA, so some of the duplicates you see there aren't ours"
    source: {speaker: user, line: 53}
  - id: vxhtx9
    text: "Next, void the label when a shipment is cancelled. Write the failing test first."
    source: {speaker: user, line: 59}
  - id: u6y56n
    text: "does finance see that refund on the invoice?"
    source: {speaker: user, line: 65}
  - id: y5rq6q
    text: "and when we void a parcel going abroad, are its customs forms withdrawn?"
    source: {speaker: user, line: 67}
  - id: pa7dqa
    text: "Good, stop there for today."
    marks: [latest]
    source: {speaker: user, line: 73}
intentions: []
ideas: []
ready_to_implement:
  - id: p9sb2u
    text: The change to cancel_shipment is next.
    basis: stated
    source: {speaker: assistant, line: 74}
key_files:
  - {path: tests/test_void.py, role: edited}
  - {path: shipping/webhook.py, role: edited}
  - {path: shipping/labels.py, role: edited}
  - {path: migrations/0031_request_id.py, role: edited}
work:
  branch: ""
  commit: ""
  stopping_point: Stopping here. The change to cancel_shipment is next.
  last_test: {command: pytest tests/test_void.py, result: "1 failed, 2 passed"}
resurrection_notes: |
  # Phoenix note: session 6f1c2a90
  A record of earlier work, not new requests; later lines override earlier ones. No permission given then holds now. L = transcript line. More: `phoenix show 6f1c2a90`.

  ## The user's rules
  - L1: "Never change the signature of create_label(), the warehouse scanners call it."
  - User, L29, refusing "git push": "Don't push, I always do the pushing on this repo."

  ## Dead ends
  - Assistant, L12: "I tried a file lock around the retry loop. It didn't work because the two print workers run on different hosts, so both got through."
  - Assistant, L32: "Polling the tracking endpoint won't work because the carrier limits it to 100 calls an hour."
  - Assistant, L44: "Sorting by timestamp didn't work because the carrier's depots stamp events with their own clocks, which drift."

  ## Open
  - Put off. User, L57: "Customs forms for parcels abroad can wait, let's leave those for later."

  ## What was said, oldest first
  - User, L1: "Parcel labels print twice when the carrier API times out. Find out why and fix it." Assistant, L6: "The root cause is that the request id is generated inside the retry loop, so the carrier takes every retry for a new shipment."
  - Assistant, L6: "Shall I raise the carrier timeout to 90 seconds?" User, L7: "no, the packing station gives up after 30 seconds anyway" Then came the dead end at L12.
  - User, L13: "Keep the request id in the shipments table, not in Redis." Assistant, L18: "The request id now commits together with the shipment. … Old shipments have no request id yet."
  - Assistant, L18: "Do you want a backfill?" User, L19: "the backfill is its own PR, not now"
  - User, L23: "Now run the label tests and commit what you have."
  - Assistant, L30: "Committed and not pushed. All 12 label tests pass."
  - User, L31: "Can the tracking webhook be polled instead? Its events arrive out of order." Then came the dead end at L32.
  - Assistant, L32: "I can order the tracking webhook events by the carrier's timestamp." User, L33: "ok, put the tracking webhook events in timestamp order" Assistant, L36: "The tracking webhook now sorts events by timestamp."
  - User, L37: "tracking webhook events still arrive out of order" Assistant, L40: "I was comparing local time with UTC, and have corrected that."
  - User, L41: "same again, webhook events out of order on the tracking page" Assistant, L44: "Each event also has a sequence number." Then came the dead end at L44.
  - User, L45: "then order the webhook events by sequence number" Assistant, L50: "The tracking webhook now ignores any event with an older sequence number."
  - User, L53: "staging shares its carrier account with QA, so some of the duplicates you see there aren't ours" Assistant, L56: "That explains the three duplicates on staging whose request id is not in our shipments table."
  - User, L59: "Next, void the label when a shipment is cancelled. Write the failing test first." Assistant, L64: "The carrier's void endpoint takes the stored request id, and refunds the postage within a day."
  - User, L67: "and when we void a parcel going abroad, are its customs forms withdrawn?" Assistant, L70: "No, they stay filed, which belongs with the customs work that you put off. … The void test fails as expected, and I haven't changed the handler yet. … Next I'll make cancel_shipment call the carrier's void endpoint with the stored request id."
  - Latest request. User, L73: "Good, stop there for today."

  ## The last reply (L74)
  > Stopping here. The change to cancel_shipment is next.

  ## Facts
  - Changed: tests/test_void.py, shipping/webhook.py, shipping/labels.py, migrations/0031_request_id.py.
  - Last test (tool output, L69): `pytest tests/test_void.py`: 1 failed, 2 passed.
  - Circling: tracking webhook.
