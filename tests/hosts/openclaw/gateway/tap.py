"""Stands between the plugin and the relay. It notes each payload, with the rows that the database held then."""

import json
import sqlite3
import subprocess
import sys
from pathlib import Path

folder, database, *relay = sys.argv[1:]
payload, step = sys.stdin.read(), Path(folder, "step").read_text()
query = "SELECT session_id, max(seq) FROM transcript_events GROUP BY 1"
rows = dict(sqlite3.connect(f"file:{database}?mode=ro", uri=True).execute(query))
with open(Path(folder, "hooks.jsonl"), "a") as log:
    log.write(json.dumps({"step": step, "rows": rows, "payload": json.loads(payload)}) + "\n")
subprocess.run(relay, input=payload, text=True)
