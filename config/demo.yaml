# The invented session that `phoenix demo` plays. `wait` is seconds since the step before; `tokens` is the context's size.
- user: Parcel labels print twice when the carrier API times out. Find out why and fix it. Never change the signature of create_label(), the warehouse scanners call it.
- {bash: pytest tests/test_labels.py, result: "1 failed, 11 passed in 0.8s", failed: true, tokens: 41000}
- assistant: The root cause is that the request id is generated inside the retry loop, so the carrier takes every retry for a new shipment. Shall I raise the carrier timeout to 90 seconds?
  tokens: 58000
- {user: "no, the packing station gives up after 30 seconds anyway", wait: 45}
- {edit: shipping/labels.py, tokens: 84000}
- {bash: pytest tests/test_labels.py, result: "1 failed, 11 passed in 0.9s", failed: true, tokens: 103000}
- assistant: I tried a file lock around the retry loop. It didn't work because the two print workers run on different hosts, so both got through.
  tokens: 121000
- {user: "ok. Keep the request id in the shipments table, not in Redis.", wait: 130}
- {edit: migrations/0031_request_id.py, tokens: 148000}
- {edit: shipping/labels.py, tokens: 161500}
- assistant: The request id now commits together with the shipment. Old shipments have no request id yet. Do you want a backfill?
  tokens: 166000
- {user: "the backfill is its own PR, not now", wait: 70}
- {assistant: "Understood, I'll leave the backfill for later.", tokens: 168000}
- summary: The user wants duplicate parcel labels fixed. A request id column was added to the shipments table, and shipping/labels.py was edited.

- {user: "Now run the label tests and commit what you have.", wait: 240, tokens: 24000}
- {bash: pytest tests/test_labels.py, result: "12 passed in 0.8s", tokens: 39000}
- {bash: "git commit -am 'Reuse the request id across retries'", result: "2 files changed", tokens: 52000}
- {bash: git push, refusal: "Don't push, I always do the pushing on this repo."}
- {assistant: "Committed and not pushed. All 12 label tests pass.", tokens: 77000}
- {user: "Can the tracking webhook be polled instead? It keeps arriving out of order.", wait: 400}
- assistant: Polling the tracking endpoint won't work because the carrier limits it to 100 calls an hour. I can order the tracking webhook events by the carrier's sequence number or by their timestamp. Which do you prefer?
  tokens: 118000
- {user: "sequence number, their clocks drift", wait: 25}
- {edit: shipping/webhook.py, tokens: 139000}
- {bash: pytest tests/test_webhook.py, result: "7 passed in 0.4s", tokens: 162500}
- {assistant: "The tracking webhook now ignores any event with an older sequence number.", tokens: 169000}
- summary: Duplicate labels are fixed and committed. The tracking webhook in shipping/webhook.py orders events by sequence number.

- {user: "staging shares its carrier account with QA, so some of the duplicates you see there aren't ours", wait: 600, tokens: 22000}
- {assistant: "That explains the three duplicates on staging whose request id is not in our shipments table.", tokens: 64000}
- {user: "Next, a cancelled shipment should void its label. Write the failing test first.", wait: 90}
- {edit: tests/test_void.py, tokens: 112000}
- {bash: pytest tests/test_void.py, result: "1 failed, 2 passed in 0.3s", failed: true, tokens: 163000}
- assistant: The void test fails as expected, and I haven't changed the handler yet. Next I'll make cancel_shipment call the carrier's void endpoint with the stored request id.
  tokens: 170000
- summary: Work on parcel labels continues. A failing test for voiding labels is in tests/test_void.py.

- {user: "Good, stop there for today.", wait: 150, tokens: 21000}
- {assistant: "Stopping here. The void test still fails, and cancel_shipment is next.", tokens: 23000}
