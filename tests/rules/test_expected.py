import pytest

from bot.results.model import CaseKey
from bot.rules.explain import explanation
from bot.rules.load import RulesError, load_rules
from bot.rules.match import Facts
from bot.rules.watch import RulesWatcher

LINK = "https://github.com/acme/torch/issues/12"
XPU = f"""name,float32,bfloat16
alexnet,pass,pass_due_to_skip
# See https://ci.example/1 and ({LINK}).
yolov3,pass,fail_accuracy
vgg16,fail_to_run,
"""
PYTORCH = "name,accuracy,graph_breaks\n\n\n\nbeit,pass,0\n\n\n\nlevit,fail_accuracy,7\n"
FILE = "inductor_torchbench_inference.csv"


def write(folder, tables, glob="expected/*.csv", more=""):
    (folder / "expected").mkdir(exist_ok=True)
    for name, text in tables.items():
        (folder / "expected" / name).write_bytes(text if isinstance(text, bytes) else text.encode())
    (folder / "r.yml").write_text(f"nightlies:\n  n:\n    repo: a/b\n    expected: ['{glob}']\n{more}")
    return folder


def facts(name, status="fail_accuracy", suite="torchbench", nightly="n", **config):
    return Facts("a/b", nightly, "", CaseKey(suite, name, tuple(sorted(config.items()))), status, "")


@pytest.mark.parametrize(
    "text",
    [
        XPU,
        XPU.replace(",", ";").replace("\n", "\r\n").encode("utf-16"),
        XPU.replace("\n", "\n,,\n"),
        f"```csv\n{XPU}```",
    ],
)
def test_a_failing_cell_is_known_for_its_status_and_dtype(tmp_path, text):
    rules = load_rules(write(tmp_path, {FILE: text}))
    assert len(rules.known_failures) == 2
    assert (
        rules.known_failure(facts("yolov3", dtype="bfloat16", mode="inference", device="xpu")).issue == LINK
    )
    assert rules.known_failure(facts("vgg16", "fail_to_run", dtype="float32")).issue == ""


@pytest.mark.parametrize(
    "other",
    [
        {"status": "fail_to_run"},
        {"dtype": "float32"},
        {"mode": "training"},
        {"scenario": "performance"},
        {"suite": "huggingface"},
        {"nightly": "other"},
    ],
)
def test_anything_else_is_news(tmp_path, other):
    rules = load_rules(write(tmp_path, {FILE: XPU}))
    assert rules.known_failure(facts("yolov3", **{"dtype": "bfloat16"} | other)) is None


def test_results_must_state_what_tells_the_tables_apart(tmp_path):
    tables = {"dynamic_inductor_timm_training.csv": PYTORCH, "inductor_timm_training.csv": "name,accuracy\n"}
    rules = load_rules(write(tmp_path, tables))
    assert rules.known_failure(facts("levit", suite="timm_models", variant="dynamic", dtype="amp"))
    assert not rules.known_failure(facts("levit", suite="timm_models", dtype="amp"))


def test_a_table_that_is_not_named_is_not_read(tmp_path):
    rules = load_rules(write(tmp_path, {FILE: XPU, "a.csv": PYTORCH}, glob="expected/a.csv"))
    assert [known.match["name"] for known in rules.known_failures] == [["levit"]]


def test_the_rules_own_status_words_count(tmp_path):
    rules = load_rules(write(tmp_path, {FILE: PYTORCH}, more="statuses: {skipped: fail_accuracy}"))
    assert rules.known_failures == []


def test_the_issue_of_a_case_is_known_whatever_its_status(tmp_path):
    more = "known_failures: [{match: {message: '*OOM*'}, issue: 'https://ci.example/2'}]"
    rules = load_rules(write(tmp_path, {FILE: XPU}, more=more))
    assert rules.known_issue(facts("yolov3", "timeout", dtype="bfloat16")) == LINK
    assert rules.known_issue(facts("yolov3", "timeout", dtype="float32")) == ""


def test_explain_shows_the_row(tmp_path):
    rules = load_rules(write(tmp_path, {FILE: XPU}))
    assert f"{FILE}:4" in dict(explanation(rules, facts("yolov3", dtype="bfloat16")))["Known failure"]


@pytest.mark.parametrize(
    ("text", "glob", "error"),
    [
        (XPU, "expcted/*.csv", "r.yml:4: .* matches no file"),
        (XPU, "/*.csv", "r.yml:4: .* matches no file"),
        ("a,b\n1,2\n", "expected/*", "csv: not a table of expected results"),
        (XPU + "x,pass,pass,fail\n", "expected/*", "csv:6: 'x' has more cells"),
        (PYTORCH + "x,3\n", "expected/*", "csv:10: 'x' has the number 3"),
    ],
)
def test_a_problem_is_placed(tmp_path, text, glob, error):
    with pytest.raises(RulesError, match=error):
        load_rules(write(tmp_path, {FILE: text}, glob))


def test_edits_take_effect_and_a_broken_one_falls_back_across_a_restart(tmp_path, monkeypatch):
    monkeypatch.setattr("bot.rules.watch._SETTLE_NS", 0)
    table, saved = tmp_path / "expected" / FILE, tmp_path / "saved.json"
    watcher = RulesWatcher(write(tmp_path, {FILE: PYTORCH}), saved)
    assert len(watcher.current().known_failures) == 1
    table.write_text(XPU)
    assert len(watcher.current().known_failures) == 2
    table.write_text("oops")
    for each in (watcher, RulesWatcher(tmp_path, saved)):
        assert len(each.current().known_failures) == 2
        assert "not a table" in each.error
    table.write_text(PYTORCH)
    (table.parent / "more.csv").write_text(XPU)
    assert (len(watcher.current().known_failures), watcher.error) == (3, None)
