import pytest

from phoenix.extract import asks_to_remember
from tests.extract.talk import section

RULES = [
    "Never touch the migrations folder.",
    "Use pnpm, not npm",
    "don't push",
    "dont add any new dependencies",
    "Please do not reformat files that you did not change.",
    "Always run the linter before committing.",
    "From now on, write commit messages in the imperative.",
    "Leave the signature of charge() alone, the mobile app calls it.",
    "No new dependencies.",
    "No force pushes on this repo.",
    "You must not edit anything under vendor/.",
    "Ask me before deleting anything.",
    "Use tabs instead of spaces.",
    "Stop adding docstrings to private functions.",
    "Keep the public API unchanged.",
    "We use uv here, never pip.",
    "IMPORTANT: the ledger table must never be truncated.",
    "Don't deploy yet.",
    "Never push, ok?",
    "Always squash before merging, got it?",
    "No toques las migraciones, ¿vale?",
    "Could you please not touch the CI config?",
    "We never deploy on Fridays.",
    "Run `ruff` before every commit.",
    "All new code must have type hints.",
    "Nunca toques la carpeta de migraciones.",
    "Não mexa na pasta de migrações.",
    "Ne touche pas au dossier des migrations.",
    "Ändere niemals den Migrationsordner.",
    "Не трогай папку с миграциями.",
    "不要修改迁移目录。",
    "マイグレーションのフォルダは変更しないでください。",
    "마이그레이션 폴더는 절대 수정하지 마세요.",
]


@pytest.mark.parametrize("rule", RULES)
def test_a_plain_rule_is_a_rule(begun, rule):
    item = begun.user(rule).only("rule")
    assert (item.text, item.source.speaker, item.source.line) == (rule, "user", begun.line)


@pytest.mark.parametrize("rule", RULES)
def test_a_rule_inside_the_first_prompt_is_told_from_the_goal(talk, rule):
    talk.say(f"Speed up the invoice export. {rule}", "I will start with a profile.")
    assert talk.texts("goal") == ["Speed up the invoice export."]
    assert talk.texts("rule") == [rule]


def test_one_sentence_can_be_both_the_goal_and_a_rule(talk):
    said = "Fix the flaky upload test, but never touch the fixtures."
    assert talk.user(said).texts("goal", "rule") == [said, said]


def test_what_stands_under_a_heading_of_rules_is_a_rule(talk):
    talk.user("Build the importer. A few ground rules:\n1. Python 3.11 only\n2. Amounts are integer cents")
    assert talk.texts("goal", "rule") == ["Build the importer.", "Python 3.11 only", "Amounts are integer cents"]


def test_rules_in_a_list_are_each_a_rule(talk):
    talk.user("Build the importer.\n\nAlso:\n- never log tokens\n- use pathlib, not os.path\n- always add a test")
    assert talk.texts("rule") == ["never log tokens", "use pathlib, not os.path", "always add a test"]


@pytest.mark.parametrize(
    "remark",
    [
        "3 retries is fine for now",
        "I don't know why it is slow.",
        "Never mind the colours.",
        "Don't worry about it.",
        "It hangs and never returns.",
        "I never saw that error before.",
        "We never tested that path.",
        'The button says "Never show this again" twice.',
        "Now look at the report, I want the totals to be right.",
        "The job always fails on Mondays.",
        "Should we always retry?",
        "Why don't we cache it?",
        "maybe we should use a queue",
        "No idea.",
        "Ne t'inquiète pas.",
    ],
)
def test_a_casual_remark_is_no_rule(begun, remark):
    assert begun.user(remark).texts("rule") == []


@pytest.mark.parametrize(
    "prompt",
    [
        "Why does this fail?\n```\nNever call close() twice. Always check the handle.\n```",
        "Here is the vendor's guide:\n\nNever store tokens.\n\nAlways rotate keys.\n\nWhat do you think?",
        "What does this mean?\n> Do not use this flag in production.",
        "npm ERR! code 1\nnpm ERR! path /app\nDo not run npm as root.\nnpm ERR! exit 1",
        'The readme says "Never run this against a live database." and I wonder why.',
        "I pasted this from their wiki:\nNever use tabs.\nAlways squash commits.",
    ],
)
def test_pasted_text_is_no_rule(begun, prompt):
    assert begun.user(prompt).texts("rule") == []
    assert section(begun.note(), "The user's rules") == ""


def test_pasted_text_is_marked_and_the_words_around_it_are_kept(begun):
    begun.user("Here is the log:\n```\nFATAL: too many connections for role billing\n```\nNever restart the database.")
    assert begun.texts("rule") == ["Never restart the database."]
    assert 'pasted: "FATAL: too many connections' in begun.note()


@pytest.mark.parametrize("start", ["[Image #1] ", "@src/theme.css: ", "IMPORTANT: "])
def test_typed_words_are_not_taken_for_pasted(begun, start):
    assert begun.user(f"{start}never change these colours").only("rule").text.endswith("never change these colours")


def test_neither_the_assistant_nor_a_tool_makes_a_rule(begun):
    begun.bash("cat NOTES", "Never use the staging database.").assistant("Never use floats for money.")
    assert begun.texts("rule") == []
    assert "staging" not in begun.note()


@pytest.mark.parametrize(
    ("rule", "lifting"),
    [
        ("Never touch the migrations folder.", "You can touch the migrations folder now."),
        ("Never touch the migrations folder.", "Forget what I said about migrations."),
        ("Don't add dependencies.", "The ban on dependencies no longer applies."),
        ("Don't push yet.", "OK, go ahead and push."),
        ("Use pnpm, not npm.", "Use yarn, not pnpm."),
        ("Use pnpm, not npm.", "Use npm, not pnpm."),
        ("Always use tabs.", "Actually, use spaces instead of tabs."),
        ("Nunca toques las migraciones.", "Ya puedes tocar las migraciones."),
    ],
)
def test_a_lifted_rule_is_retired(begun, rule, lifting):
    begun.say(rule, "Understood.", lifting, "Understood.")
    assert rule not in begun.texts()
    assert rule not in begun.note("same")
    assert "1 lifted rule" in begun.note()


@pytest.mark.parametrize(
    "later",
    [
        "Go ahead and push, just this once.",
        "Can you push now?",
        "You can delete the old logs now.",
        "Never push tags to the mirror.",
        "Why did the push fail?",
    ],
)
def test_a_rule_outlasts_other_words_on_its_subject(begun, later):
    assert "Never push to main." in begun.say("Never push to main.", "Understood.", later).texts("rule")


def test_a_restated_rule_is_one_rule_and_a_similar_one_is_another(begun):
    first = begun.say("Never touch the migrations folder.", "Understood.").only("rule")
    begun.say("Again, never touch the migrations folder!", "Understood.", "Never touch the vendor folder.")
    restated, other = begun.ledger().live("rule")
    assert (restated.id, other.text) == (first.id, "Never touch the vendor folder.")
    assert restated.mentions > first.mentions


def test_the_reason_for_refusing_a_push_is_a_rule_with_the_call(begun):
    begun.reject("Bash", {"command": "git push"}, "I do the pushing on this repo")
    assert 'refusing "git push": "I do the pushing on this repo"' in section(begun.note(), "The user's rules")


def test_a_rule_keeps_its_limiting_words(begun):
    rule = begun.user("Always use the ORM. But not in the reporting module.").only("rule")
    assert rule.text == "Always use the ORM. But not in the reporting module."


@pytest.mark.parametrize(
    ("text", "asks"),
    [
        ("Remember this: the cache is per tenant.", True),
        ("This is important, the ids are not sequential.", True),
        ("Keep in mind that staging is shared.", True),
        ("记住：缓存按租户隔离。", True),
        ("Do you remember the flag?", False),
        ("I don't remember the flag.", False),
        ("Sort by the most important column.", False),
        ("Look:\n```\nRemember this device for 30 days\n```", False),
    ],
)
def test_asking_to_remember(text, asks):
    assert asks_to_remember(text) is asks


@pytest.mark.parametrize(
    "said",
    [
        "we're stuck on Python 3.8 in prod so no match statements",
        "It'd be great if commit messages stayed under 50 chars",
        "please stop apologising",
        "You're not allowed to run migrations against staging.",
        "Nothing goes to prod without my sign-off.",
        "Can you avoid inline imports?",
        "I don't like it when you add try/except everywhere",
        "For this project, every endpoint needs an integration test.",
        "I want you to answer in short bullet points.",
        "quit using print for logging",
        "tests go in tests/, not next to the source",
        "以后提交信息都用英文写。",
    ],
)
def test_a_rule_may_be_an_aside_or_a_wish(begun, said):
    assert begun.user(said).texts("rule", "dead_end") == begun.texts("rule") == [said]


@pytest.mark.parametrize(
    "said",
    [
        "Keine Eile.",
        "Please don't.",
        "Nunca he visto ese error.",
        "Never thought of that.",
        "My colleague sent me this:\n\nNever use sudo in scripts. Always quote variables.\n\nwhat do you think?",
    ],
)
def test_sayings_and_forwarded_advice_are_no_rules(begun, said):
    assert begun.user(said).texts("rule") == []


@pytest.mark.parametrize(
    ("rule", "later", "ends"),
    [
        ("No new dependencies.", "fine, add authlib, forget the dependency thing", True),
        ("don't commit yet, I want to look first", "looks good, commit it", True),
        ("Never commit without asking.", "looks good, commit it", False),
        ("Use tabs for indentation, not spaces.", "hm, switch to spaces, the linter complains about tabs", True),
        ("Don't add comments.", "Actually, comments are fine.", True),
        ("Don't add comments.", "these two comments are fine for now", False),
        ("Never push to main.", "switch to main", False),
        ("既存のAPIは変更しないでください。", "APIは変更してもいいです。さっきの制限は撤回します。", True),
    ],
)
def test_a_rule_ends_in_the_words_that_people_use(begun, rule, later, ends):
    assert (rule not in begun.say(rule, "OK.", later, "OK.").texts("rule")) == ends


def test_a_request_right_under_pasted_output_is_the_users(begun):
    assert begun.user("warning: never use backticks\nerror: do not use cd\nfix those").texts("request") == ["fix those"]


@pytest.mark.parametrize("said", ["you can't rebuild the lockfile like that", "it's not safe to delete the cache"])
def test_a_denied_permission_is_none(begun, said):
    assert said in begun.say(said, "Sorry.").note()


def test_a_rule_that_names_nothing_is_kept_with_the_sentence_before(begun):
    said = "The legacy folder belongs to another team. Leave it be."
    assert '"The legacy folder belongs to another team. … Leave it be."' in begun.say(said, "OK.").note()
    assert begun.texts("rule") == ["Leave it be."]
