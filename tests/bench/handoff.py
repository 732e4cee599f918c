"""Hands off each transcript of a folder, and measures the command and its files.

python -m tests.bench.handoff FOLDER [--show]
"""

import json
import os
import re
import subprocess
import sys
import tempfile
import time
from importlib.resources import files
from pathlib import Path
from statistics import median

from phoenix.attention import terms
from phoenix.handoff import codex, page
from phoenix.hosts import read_whole
from phoenix.hosts.claude.host import HOST
from phoenix.model import Cursor, Place
from phoenix.monitor import tokens
from tests.user import User


def measure(source, user):
    """The transcript is played as if it had been made in the user's repository."""
    folder = next(event.folder for event in read_whole(HOST, source, Cursor()) if isinstance(event, Place))
    user.git("config", "user.name", "Tester")
    user.git("config", "user.email", "tester@example.invalid")
    session = user.session()
    session.path.write_bytes(source.read_bytes().replace(folder.encode(), bytes(user.project)))
    session.end()
    began, used = time.perf_counter(), sum(os.times()[2:4])
    command = [sys.executable, "-m", "phoenix", "handoff", "--commit", "--json"]
    done = subprocess.run(command, cwd=user.project, env=user.env, stdout=subprocess.PIPE, check=True)
    seconds, saved = (time.perf_counter() - began, sum(os.times()[2:4]) - used), json.loads(done.stdout)
    assert saved["commit"], saved["commit_problem"]
    texts = [(user.project / name).read_text(encoding="utf-8") for name in saved["files"]]
    return seconds, saved, texts


def picked_up(user, text):
    """For each rule, dead end and next step on the page: whether the first note in a fresh clone has its words."""
    (folder := user.folder / "other").mkdir()
    other = User(folder)
    try:
        other.git("clone", "-q", user.project, folder / "clone")
        note = set(terms(other.session(folder=folder / "clone").started.model))
    finally:
        other.close()
    lines = re.findall(r"(?m)^(?:- Rule: |- Dead end: |\d\. (?!Find out why)(?:Finish this request: )?)(.*)", text)
    return {line: len(note & set(terms(line))) >= 0.8 * len(set(terms(line))) for line in lines}


def main(folder, *options):
    coder = tokens.encoding(Path(str(files("tiktoken_ext") / "data/cl100k_base.tiktoken")))
    times, sizes, faults, leaks, savings = [], [], 0, 0, []
    arrived = {}
    for source in sorted(Path(folder).glob("*.jsonl")):
        with tempfile.TemporaryDirectory() as place:
            user = User(Path(place).resolve())
            try:
                seconds, saved, texts = measure(source, user)
                arrived |= picked_up(user, texts[0])
            finally:
                user.close()
        data, size = json.loads(texts[1]), len(texts[0].encode())
        problems = page.problems(texts[0], size)
        short, plain = data["compact_summary"], codex.decode(data["compact_summary"], data["codex"])
        encoding = data["codex"]["encoding"]
        cost = len(coder.encode(json.dumps(encoding, ensure_ascii=False))) - 1
        savings += [len(coder.encode(plain)) - len(coder.encode(short)) - cost] if encoding else []
        times, sizes, faults = [*times, seconds], [*sizes, size], faults + bool(problems)
        leaks += sum(text.count(place) + text.count("/home/") + text.count("/Users/") for text in texts)
        print(f"{source.stem:32} {seconds[0]:.2f} s  {size} bytes", *problems, *saved["concepts"], sep="  ")
        if "--show" in options:
            print(texts[0], *saved["for_memory"], sep="\n")
    for name, each in zip(("elapsed", "processor"), zip(*times, strict=True), strict=True):
        print(f"{len(each)} runs of `handoff --commit`, {name}: median {median(each):.2f} s, most {max(each):.2f} s")
    print(f"HANDOFF.md: {min(sizes)}-{max(sizes)} bytes, {faults} out of form; {leaks} paths of the machine shared")
    print(f"rules, dead ends and next steps of the pages in a clone's note: {sum(arrived.values())} of {len(arrived)}")
    print("".join(f"  missing: {line}\n" for line, found in arrived.items() if not found), end="")
    print(f"tokens that a codex saved, net of its entries, where it has any: {savings}")


if __name__ == "__main__":
    main(*sys.argv[1:])
