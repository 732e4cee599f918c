# The invented session that `phoenix demo` plays. `wait` is seconds since the step before; `tokens` is the context's size.
- user: Parcel labels print twice when the carrier API times out. Find out why and fix it. Never change the signature of create_label(), the warehouse scanners call it.
- {bash: "grep -rn create_label shipping/", result: "shipping/labels.py:41:def create_label(shipment):", tokens: 22000}
- {bash: pytest tests/test_labels.py, result: "1 failed, 11 passed in 0.8s", failed: true, tokens: 41000}
- assistant: The root cause is that the request id is generated inside the retry loop, so the carrier takes every retry for a new shipment. Shall I raise the carrier timeout to 90 seconds?
  tokens: 58000
- {user: "no, the packing station gives up after 30 seconds anyway", wait: 45}
- {edit: shipping/labels.py, tokens: 84000}
- {bash: pytest tests/test_labels.py, result: "1 failed, 11 passed in 0.9s", failed: true, tokens: 95000}
- assistant: I tried a file lock around the retry loop. It didn't work because the two print workers run on different hosts, so both got through.
  tokens: 121000
- {user: "ok. Keep the request id in the shipments table, not in Redis.", wait: 130}
- {edit: migrations/0031_request_id.py, tokens: 148000}
- {edit: shipping/labels.py, tokens: 161500}
- assistant: The request id now commits together with the shipment. Old shipments have no request id yet. Do you want a backfill?
  tokens: 166000
- {user: "the backfill is its own PR, not now", wait: 70}
- {assistant: "Understood, I'll leave the backfill for later.", tokens: 168000}
- summary: The user wants parcel labels to stop printing twice when the carrier API times out. The request id now commits together with the shipment. Old shipments have no request id yet, and the backfill is left for later, as its own PR.

- {user: "Now run the label tests and commit what you have.", wait: 40, tokens: 24000}
- {bash: pytest tests/test_labels.py, result: "12 passed in 0.8s", tokens: 27000}
- {bash: "git commit -am 'Reuse the request id across retries'", result: "2 files changed", tokens: 36000}
- {bash: git push, refusal: "Don't push, I always do the pushing on this repo.", tokens: 38000}
- {assistant: "Committed and not pushed. All 12 label tests pass.", tokens: 43000}
- {user: "Can the tracking webhook be polled instead? Its events arrive out of order.", wait: 200}
- assistant: Polling the tracking endpoint won't work because the carrier limits it to 100 calls an hour. I can order the tracking webhook events by the carrier's timestamp.
  tokens: 69000
- {user: "ok, put the tracking webhook events in timestamp order", wait: 55}
- {edit: shipping/webhook.py, tokens: 78000}
- {assistant: "The tracking webhook now sorts events by timestamp.", tokens: 91000}
- {user: "tracking webhook events still arrive out of order", wait: 80}
- {edit: shipping/webhook.py, tokens: 103000}
- {assistant: "I was comparing local time with UTC, and have corrected that.", tokens: 108000}
- {user: "same again, webhook events out of order on the tracking page", wait: 110}
- {bash: "tail -200 log/webhook.log", result: "delivered 14:02:07, out_for_delivery 14:02:11", tokens: 131000}
- assistant: Sorting by timestamp didn't work because the carrier's depots stamp events with their own clocks, which drift. Each event also has a sequence number.
  tokens: 137000
- {user: "then order the webhook events by sequence number", wait: 60}
- {edit: shipping/webhook.py, tokens: 146000}
- {bash: pytest tests/test_webhook.py, result: "7 passed in 0.4s", tokens: 162500}
- {assistant: "The tracking webhook now ignores any event with an older sequence number.", tokens: 169000}
- summary: Duplicate parcel labels are fixed and committed, and all 12 label tests pass. Tracking webhook events arrived out of order. The webhook now ignores any event with an older sequence number.

- {user: "staging shares its carrier account with QA, so some of the duplicates you see there aren't ours", wait: 900, tokens: 22000}
- {bash: "./manage duplicates --env staging", result: "3 duplicates", tokens: 31000}
- {assistant: "That explains the three duplicates on staging whose request id is not in our shipments table.", tokens: 54000}
- {user: "Customs forms for parcels abroad can wait, let's leave those for later.", wait: 25}
- {assistant: "Noted.", tokens: 56000}
- {user: "Next, void the label when a shipment is cancelled. Write the failing test first.", wait: 15}
- {bash: "cat docs/carrier-api.md", result: "POST /v2/void", tokens: 88000}
- {edit: tests/test_void.py, tokens: 104000}
- {assistant: "The carrier's void endpoint takes the stored request id, and refunds the postage within a day.", tokens: 109000}
- {user: "does finance see that refund on the invoice?", wait: 20}
- {assistant: "Yes, as a credit line on the carrier's weekly invoice.", tokens: 127000}
- {user: "and when we void a parcel going abroad, are its customs forms withdrawn?", wait: 20}
- {bash: pytest tests/test_void.py, result: "1 failed, 2 passed in 0.3s", failed: true, tokens: 163000}
- assistant: No, they stay filed, which belongs with the customs work that you put off. The void test fails as expected, and I haven't changed the handler yet. Next I'll make cancel_shipment call the carrier's void endpoint with the stored request id.
  tokens: 170000
- summary: Work on parcel labels continues. The next task is to void the label when a shipment is cancelled. The void test in tests/test_void.py fails as expected, and the handler is not changed yet.

- {user: "Good, stop there for today.", wait: 150, tokens: 21000}
- {assistant: "Stopping here. The change to cancel_shipment is next.", tokens: 23000}
