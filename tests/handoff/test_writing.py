"""`phoenix handoff` and `/handoff`: what is written, shared and committed."""

import re
import subprocess
import threading
import time

import pytest
import yaml

from phoenix.extract.verification import verified
from phoenix.handoff import codex, page
from phoenix.hosts import self_report
from phoenix.model.reading import Message, Reading
from phoenix.paths import CONFIG
from tests.user import RULE, block, reported


def shared(user, saved):
    return "\n".join([*saved["files"], *((user.project / name).read_text(encoding="utf-8") for name in saved["files"])])


def test_it_writes_the_page_in_its_form(ada, worked):
    result = ada.run("handoff")
    text = (ada.project / "HANDOFF.md").read_text()
    sections = dict(re.findall(r"## (.*)\n((?:.+\n)+)", text))
    assert tuple(sections) == page.HEADINGS
    assert sections["Current Work"] == "Stop the duplicate charges in the retry path.\n"
    assert sections["Stopping Point"] == "The key is now made once for each attempt. (Last test: 6 passed.)\n"
    assert f"- Rule: {RULE}" in sections["Key Outcomes"]
    assert re.search("- Dead end: I tried an advisory lock.*PgBouncer", sections["Key Outcomes"])
    assert sections["Open Questions"] == "- Settle: Whether a 409 from the gateway counts as paid.\n"
    assert re.fullmatch("1. Make handle_webhook.*\n2. Backfill.*\n", sections["Next Steps"])
    assert worked.triggers[-1] == "handoff"
    assert "Make handle_webhook" in result.out and "`phoenix handoff --commit`" in result.out
    assert ada.git("log", "--format=%s") == "Start"


def test_it_writes_the_buffer(ada, worked, buffer):
    ada.git("commit", "--allow-empty", "-m", "Make the key once", "--author", "Ada <ada@example.invalid>")
    ada.run("handoff")
    data = buffer()
    assert list(data) == [
        *("schema_version", "session_meta", "active_work", "decisions", "open_threads"),
        *("concept_map", "validation_log", "compact_summary", "codex"),
    ]
    meta = data["session_meta"]
    assert (meta["commit"], meta["branch"]) == (ada.git("rev-parse", "HEAD"), "main")
    assert (meta["files_modified"], meta["tests"]) == (["billing/charge.py"], "pytest tests/test_charge.py: 6 passed")
    assert data["active_work"]["completed_this_session"][0] == "Make the key once"
    assert [(each["chose"], each["why"]) for each in data["decisions"]] == [
        ("The key lives in a column on payment_attempts.", "It commits together with the attempt.")
    ]
    assert [set(each) for each in data["open_threads"]] == [{"thread", "status", "ref"}]
    summary = codex.decode(data["compact_summary"], data["codex"])
    assert f"Rule: {RULE}" in summary and "\n" not in summary


@pytest.mark.parametrize("words", ["cache layer number {n} under any load", "第{n}号缓存层在任何负载下都不能动" * 6])
def test_a_full_session_still_fits(ada, words):
    session = ada.session()
    for n in range(30):
        said = words.format(n=n)
        gone, step = f"{said} a{n}", f"b{n} c{n} d{n} {said}"
        reply = f"{gone}. {step}\n" + block(("dead_end", gone, "", (said * 3)[:400]), ("step", step))
        session.turn(f"Never touch t{n}, u{n} or {said}.", reply)
    text = ada.run("handoff", "--json").json["page"]
    assert 1500 < len(text.encode()) <= 2000 and not page.problems(text, len(text.encode()))
    assert all(part in text for part in ("Rule: ", "Dead end: ", "1. b29 "))


def test_what_is_private_is_not_shared(ada, worked):
    ada.run("remember", "rule", "Always answer in Finnish.", "--scope", "global")
    ada.run("remember", "rule", "Amounts are integers of cents.")
    worked.turn("My manager Quentin was breathing down my neck all week, sigh.")
    worked.turn("Go ahead and push to the zebra remote.")
    worked.turn("Never log the xylophone field.")
    worked.turn(f"Never edit {ada.project}/billing/old.py or {ada.home}/.netrc, key sk-ant-api03-{'Ab3' * 20}.")
    worked.tool("Edit", {"file_path": f"{ada.home}/notes.txt", "old_string": "a", "new_string": "b"})
    assert ada.run("forget", "xylophone").code == 0
    saved = ada.run("handoff", "--json").json
    assert "Quentin" in worked.file.read_text()
    text = shared(ada, saved)
    for private in ("Finnish", "Quentin", "zebra", "xylophone", str(ada.folder), "Ab3Ab3", "notes.txt", "rhythm"):
        assert private not in text
    assert "Never edit billing/old.py or ~/.netrc" in text and "integers of cents" in text
    document = yaml.safe_load((ada.project / saved["files"][2]).read_text())
    assert (document["trigger"], document["user_words"], "origin" in document) == ("handoff", [], False)
    assert document["key_files"] == [{"path": "billing/charge.py", "role": "edited"}]


def test_words_stay_text_on_the_page(ada):
    ada.session().turn(
        "Fix the list.", block(("step", "Fix the list.", "## Key Outcomes <!-- <script> and `<b>` ![x](y)"))
    )
    text = ada.run("handoff", "--json").json["page"]
    assert r"1. Key Outcomes \<!-- \<script> and `<b>`" in text and "![" not in text
    assert not page.problems(text, len(text))


@pytest.mark.parametrize("edited", [False, True])
def test_somebody_else_s_page_is_replaced_only_by_force(ada, worked, edited):
    if edited:
        ada.run("handoff")
    path = ada.project / "HANDOFF.md"
    path.write_text(theirs := (path.read_text() if edited else "") + "- Ask Grace about refunds.\n")
    status = ada.git("status", "--porcelain")
    result = ada.run("handoff")
    assert (result.code, path.read_text(), ada.git("status", "--porcelain")) == (1, theirs, status)
    assert "--force" in result.err and ("was edited" if edited else "not written by Phoenix") in result.err
    assert ada.run("handoff", "--force").code == 0 and "Grace" not in path.read_text()


def test_its_own_page_is_replaced_however_git_checked_it_out(ada, worked):
    ada.run("handoff")
    path = ada.project / "HANDOFF.md"
    path.write_bytes(b"\xef\xbb\xbf" + path.read_bytes().replace(b"\n", b"\r\n"))
    assert ada.run("handoff").code == 0
    assert len(list(ada.project.glob("sessions/*"))) == 1


def test_a_broken_or_newer_buffer_is_never_lost(ada, worked, buffer):
    buffer({"schema_version": 2})
    assert "newer Phoenix" in ada.run("handoff", "--force").err and buffer() == {"schema_version": 2}
    (path := ada.project / ".claude/buffer/handoff.json").write_text('{"concept_map":\n<<<<<<< HEAD')
    assert "line 2" in ada.run("handoff").err and not (ada.project / "HANDOFF.md").exists()
    assert ada.run("handoff", "--force").code == 0
    assert "<<<" in path.with_name("handoff.json.damaged-1").read_text()


@pytest.mark.posix
@pytest.mark.parametrize("name", ["HANDOFF.md", ".claude", "sessions"])
def test_nothing_is_written_through_a_link_out_of_the_project(ada, worked, name):
    (outside := ada.folder / "outside").mkdir()
    (ada.project / name).symlink_to(outside / name if "." in name[1:] else outside)
    result = ada.run("handoff", "--force")
    assert (result.code, list(outside.iterdir())) == (1, []) and "a link takes it" in result.err


def test_a_session_without_work_replaces_no_handoff(ada):
    ada.session()
    assert "nothing to hand off" in ada.run("handoff").err


def test_commit_takes_those_files_only(ada, worked):
    (ada.project / "README.md").write_text("staged\n")
    ada.git("add", "README.md")
    (ada.project / "README.md").write_text("staged, then changed\n")
    (ada.project / "billing").mkdir()
    (ada.project / "billing/charge.py").write_text("new\n")
    before = ada.git("status", "--porcelain"), ada.git("diff", "--cached")
    saved = ada.run("handoff", "--commit", "--json").json
    assert ada.git("show", "--name-only", "--format=").split() == sorted(saved["files"])
    assert (ada.git("status", "--porcelain"), ada.git("diff", "--cached")) == before
    assert (saved["commit"], saved["uncommitted"]) == (ada.git("rev-parse", "HEAD"), ["billing/charge.py"])


def test_with_checkpoints_kept_in_the_project_only_the_shared_one_is_committed(ada):
    ada.run("install", "--project", "--no-download")
    session = ada.session().work()
    saved = ada.run("handoff", "--commit", "--json").json
    assert len(list(ada.project.glob("sessions/*.phoenix.yaml"))) == 2
    assert ada.git("ls-files", "sessions") == saved["files"][2] and saved["checkpoint"] not in shared(ada, saved)
    assert session.session_id in (ada.project / saved["files"][2]).read_text()
    assert ada.git("status", "--porcelain") == ""


def test_mid_merge_it_writes_and_says_why_it_did_not_commit(ada, worked):
    ada.git("checkout", "-qb", "side")
    ada.commit("README.md", "side\n")
    ada.git("checkout", "-q", "main")
    ada.commit("README.md", "main\n")
    subprocess.run(["git", "merge", "side"], cwd=ada.project, env=ada.env, capture_output=True)
    result = ada.run("handoff", "--commit")
    assert result.code == 1 and "Not committed: a merge is in progress" in result.out
    assert "?? HANDOFF.md" in ada.git("status", "--porcelain")


def test_a_repository_with_no_commit_gets_its_first(ada):
    ada.git("init", "-q", folder := ada.folder / "new")
    ada.session(folder=folder).work()
    assert ada.run("handoff", "--commit", "--json", folder=folder).json["commit"]
    assert len(ada.git("ls-files", folder=folder).split()) == 3


def test_outside_git_it_writes_and_says_why_it_did_not_commit(ada):
    (folder := ada.folder / "plain").mkdir()
    ada.session(folder=folder).work()
    assert "not in a git repository" in ada.run("handoff", "--commit", folder=folder).out
    assert RULE in (folder / "HANDOFF.md").read_text()


@pytest.mark.posix
def test_a_refusing_hook_of_git_leaves_the_index_as_it_was(ada, worked):
    (hook := ada.project / ".git/hooks/pre-commit").parent.mkdir(exist_ok=True)
    hook.write_text("#!/bin/sh\necho no commits on Fridays >&2\nexit 1\n")
    hook.chmod(0o755)
    assert "no commits on Fridays" in ada.run("handoff", "--commit").out
    assert ada.git("ls-files") == "README.md"


def test_it_names_what_belongs_in_memory_and_leaves_the_file_alone(ada, worked):
    (memory := ada.project / "MEMORY.md").write_text(f"- {RULE}\n")
    lasting = ada.run("handoff", "--json").json["for_memory"]
    assert any("advisory lock" in line for line in lasting) and not any("ledger_v1" in line for line in lasting)
    assert memory.read_text() == f"- {RULE}\n"


def typed(session, words=""):
    output = session.hook("UserPromptSubmit", prompt=f"/handoff {words}".strip())
    session.user(f"<command-name>/handoff</command-name>\n<command-args>{words}</command-args>")
    return output


@pytest.mark.parametrize("daemon", [False, True])
def test_typed_in_the_client_the_model_adds_its_part_and_then_it_commits(ada, worked, daemon):
    if daemon:
        ada.use_daemon()
    assert "has written HANDOFF.md" in typed(worked, "--commit Ask finance about the retry count.").model
    assert RULE in (ada.project / "HANDOFF.md").read_text() and ada.git("log", "--format=%s") == "Start"
    worked.assistant(reported("dead_end", "Keeping keys in Redis.", "It loses them on failover.") + "\nAll written.")
    worked.hook("Stop")
    text = ada.git("show", "HEAD:HANDOFF.md")
    assert "Keeping keys in Redis. Why: It loses them on failover." in text
    assert "1. Ask finance about the retry count.\n2. Make handle_webhook" in text
    assert "The key is now made once" in text and "All written" not in text
    assert worked.triggers.count("handoff") == 1


def test_typed_in_the_client_it_shows_what_it_saved_and_offers_to_commit(ada, worked):
    typed(worked)
    told = worked.assistant("Written.").hook("Stop").user
    assert RULE in told and "`/handoff --commit`" in told
    assert "Handoff saved" not in worked.turn("Thanks, one more thing.").user


def test_rows_that_the_client_writes_late_are_not_missed(ada, worked):
    worked.ask("Try caching the keys.")
    worked.hook("UserPromptSubmit", prompt="/handoff")
    worked.clock, now = time.time() - 60, worked.clock
    worked.assistant("I tried an LRU cache. It didn't work because workers share no memory.")
    worked.clock = now
    worked.user("<command-name>/handoff</command-name>")
    (late := threading.Timer(0.1, worked.assistant, [reported("step", "Ask Grace about refunds.")])).start()
    told = worked.hook("Stop").user
    late.join()
    assert "Dead end: I tried an LRU cache" in told and "1. Ask Grace" in told


def test_an_interrupted_handoff_commits_nothing_later(ada, worked):
    typed(worked, "--commit")
    worked.user("[Request interrupted by user]")
    assert "interrupted" in worked.turn("Wait, rename the column first.").user
    assert ada.git("log", "--format=%s") == "Start"


def test_a_wrong_flag_gets_the_usage(ada, worked):
    assert "Usage: /handoff [--commit]" in typed(worked, "--comit").user
    assert not (ada.project / "HANDOFF.md").exists()


@pytest.mark.parametrize("own", ["home/.claude/commands/handoff.md", "shop/.claude/skills/handoff/SKILL.md"])
def test_a_user_s_own_command_is_left_to_itself(ada, worked, own):
    (path := ada.folder / own).parent.mkdir(parents=True)
    path.write_text("Write my kind of handoff.")
    assert typed(worked).text == "" and not (ada.project / "HANDOFF.md").exists()


def test_the_skill_asks_for_a_block_that_is_understood():
    skill = (CONFIG / "skills/handoff/SKILL.md").read_text()
    block = self_report.split(skill)[1].replace("<kind>", "step").replace("<exact words>", "backfill the keys")
    said = Message(1, 0, "", "assistant", "", own="Next I'll backfill the keys.")
    reading = verified(re.sub("<(.*?)>", r"\1", block), [said], Reading(by="session", since=0, until=1))
    assert ([claim.kind for claim in reading.add], reading.goal, reading.dropped) == (["step"], "the task", 0)


def test_an_edit_to_the_shared_checkpoint_is_not_undone_unasked(ada, worked):
    path = ada.project / ada.run("handoff", "--json").json["files"][2]
    path.write_bytes(path.read_bytes().replace(b"\n", b"\r\n"))  # as git may check it out
    assert ada.run("handoff").code == 0
    path.write_text(edited := path.read_text().replace("PgBouncer", "the pooler"))
    refused = ada.run("handoff", "--commit")
    assert (refused.code, f"{path.name} was edited" in refused.err, path.read_text()) == (1, True, edited)
    assert ada.run("handoff", "--force").code == 0 and "the pooler" not in path.read_text()
