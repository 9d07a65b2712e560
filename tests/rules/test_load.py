from datetime import timedelta
from pathlib import Path

import pytest
import yaml
from hypothesis import given
from hypothesis import strategies as st

from bot.rules import parse
from bot.rules.load import RulesError, load_rules, parse_rules

NIGHTLY = "nightlies:\n  cpu:\n    repo: acme/torch\n"


@pytest.fixture(params=["default", "pure Python"])
def either_parser(request, monkeypatch):
    if request.param != "default":
        monkeypatch.setattr(parse, "_LOADER", yaml.SafeLoader)


def problems(**sources):
    with pytest.raises(RulesError) as caught:
        parse_rules(sources)
    return caught.value.problems


def test_no_folder_means_no_rules_but_a_missing_one_is_an_error(tmp_path):
    assert load_rules(None).nightlies == {}
    with pytest.raises(RulesError, match="nope: no such rules folder"):
        load_rules(tmp_path / "nope")


def test_settings_are_read():
    rules = parse_rules(
        {
            "a": NIGHTLY + "    auto_close: off\n    shard_timeout: 90m\n    maintainers: '@acme/ci'\n"
            "    labels:\n    rerun: {workflow: rerun.yml}\n    bisect: auto\n"
            "pull_requests:\n  acme/torch:\n    ci_comment: true\n    merge: {method: squash}\n"
        }
    )
    cpu = rules.nightlies["cpu"]
    assert (cpu.auto_close, cpu.maintainers, cpu.labels) == (False, ["acme/ci"], [])
    assert (cpu.shard_timeout, cpu.reopen_within) == (timedelta(minutes=90), timedelta(days=21))
    assert (cpu.rerun.workflow, cpu.bisect) == ("rerun.yml", "auto")
    assert rules.pull_requests["acme/torch"].merge.method == "squash"


def test_files_merge_and_lists_add_up(tmp_path):
    (tmp_path / "a.yml").write_text(NIGHTLY + "    labels: one\nowners: [{cc: acme/a}]\n")
    (tmp_path / "teams").mkdir()
    (tmp_path / "teams/b.yaml").write_text(NIGHTLY + "    labels: [two]\n---\nowners: [{cc: acme/b}]\n")
    (tmp_path / "empty.yml").write_text("# nothing yet\n")
    for ignored in (".#a.yml", "a.yml~", "README.md"):
        (tmp_path / ignored).write_text("[")
    rules = load_rules(tmp_path)
    assert rules.nightlies["cpu"].labels == ["one", "two"]
    assert [owner.cc for owner in rules.owners] == [["acme/a"], ["acme/b"]]
    assert (Path(rules.place("owners", 1).file).name, rules.place("owners", 1).line) == ("b.yaml", 6)


def test_conflicting_values_name_both_places():
    [problem] = problems(a=NIGHTLY, b="\n" + NIGHTLY.replace("torch", "vision"))
    assert str(problem) == "b:4: nightlies.cpu.repo: 'acme/vision' conflicts with 'acme/torch' at a:3"


def test_every_problem_is_reported_at_its_own_file():
    found = problems(a="owners:\n- cc: a b\n- label: x\n", b="owners:\n- cc: [ok, a b]\n", c="[")
    assert [problem[:2] for problem in found] == [("a", 2), ("a", 3), ("b", 2), ("c", 1)]


def test_a_key_in_an_unreadable_file_is_not_called_missing():
    assert [p.file for p in problems(a=NIGHTLY + "]", b="nightlies: {cpu: {shards: 2}}")] == ["a"]


@pytest.mark.usefixtures("either_parser")
@pytest.mark.parametrize(
    ("text", "line", "cause"),
    [
        ("owner: []", 1, "did you mean 'owners'?"),
        ("nightlies:\n  cpu:\n    rpo: a/b", 3, "did you mean 'repo'?"),
        ("nightlies:\n  cpu:\n    shards: 2", 2, "needs 'repo'"),
        ("nightlies:\n  cpu:\n    repo: https://github.com/a/b", 3, "owner/name"),
        (NIGHTLY + "    zebra:", 4, "the keys here are repo,"),
        (NIGHTLY + "    repo: a/b", 4, "duplicate key 'repo'; it is also on line 3"),
        (NIGHTLY + "    close_after: 0", 4, "1 or more"),
        (NIGHTLY + "    close_after: true", 4, "a whole number"),
        (NIGHTLY + "    shard_timeout: 6", 4, "not a duration"),
        (NIGHTLY + "    bisect: always", 4, "'manual' or 'auto'"),
        (NIGHTLY + "    rerun: {runner: a, workflow: b}", 4, "exactly one"),
        (NIGHTLY + "    rerun: {workflo: b}", 4, "did you mean 'workflow'?"),
        (NIGHTLY + "    labels:\n    - ok\n    - " + "x" * 51, 6, "the limit is 50"),
        (NIGHTLY + "    labels: [module: vision]", 4, "in quotes"),
        (NIGHTLY + "    title_prefix: [a][b]", 4, "in quotes"),
        (NIGHTLY + "    title_prefix: [a]", 4, "in quotes"),
        (NIGHTLY + "    title_prefix: “a”", 4, "curly quotes"),
        (NIGHTLY + "    shards 2\n    bisect: auto", 4, "':'"),
        (NIGHTLY + "\tshards: 2", 4, "not tabs"),
        (NIGHTLY + "\u00a0\u00a0shards: 2", 4, "U+00A0"),
        (NIGHTLY + "    shards:\u00a02\n    bisect: auto", 4, "no-break space"),
        ("owners:\n- match: {name: [a,\u00a0b]}", 2, "no-break space"),
        ("```yaml\n" + NIGHTLY, 1, "Markdown fence"),
        (NIGHTLY + "\x1b", 4, "U+001B"),
        ("owners:\n- cc: [@acme/team]", 2, "without @"),
        ("owners:\n- match:\n    name: *_fpn", 3, "starts with *"),
        ("owners:\n- match:\n    name: !resnet x", 3, "as a tag"),
        ("owners:\n- match:\n    name:", 3, "has no value"),
        ("owners:\n- match: {name: []}", 2, "matches nothing"),
        ("owners:\n- match: {name: '" + "?" * 1001 + "'}", 2, "at most 1000"),
        ("owners:\n  cc: [a]", 1, "start each item with '- '"),
        ("known_failures:\n- reason: later", 2, "needs 'match'"),
        ("known_failures:\n- match: {name: a}\n  issue: 12", 3, "not a URL"),
        ("statuses:\n  passed: [Meh]\n  flaky: [meh]", 3, "also listed under passed"),
        ("pull_requests:\n  torch: {}", 2, "owner/name"),
        ("- a", 1, "expected keys"),
        ("owners: &a [*a]", 1, "no anchor"),
        ("owners: " + "[" * 50 + "]" * 50, 1, "levels deep"),
    ],
    ids=lambda value: ascii(value)[-30:],
)
def test_a_mistake_gets_its_line_and_cause(text, line, cause):
    [problem] = problems(a=text)
    assert problem.line == line
    assert cause in problem.cause


def test_an_alias_bomb_is_refused():
    levels = [f"a{n}: &a{n} [{', '.join([f'*a{n - 1}'] * 9)}]" for n in range(1, 30)]
    [problem] = problems(a="\n".join(["a0: &a0 x", *levels]))
    assert "aliases" in problem.cause


@pytest.mark.usefixtures("either_parser")
def test_anchors_share_settings():
    text = "nightlies:\n  a: &base {repo: acme/torch, shards: 2}\n  b: {shards: 3, <<: *base}\n"
    b = parse_rules({"a": text}).nightlies["b"]
    assert (b.repo, b.shards) == ("acme/torch", 3)


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "utf-32"])
@pytest.mark.parametrize("newline", ["\n", "\r\n", "\r"])
def test_encodings_and_line_ends(tmp_path, encoding, newline):
    (tmp_path / "a.yml").write_text(NIGHTLY + "    labels: [café]\n", encoding=encoding, newline=newline)
    assert load_rules(tmp_path).nightlies["cpu"].labels == ["café"]


def test_undecodable_and_unreadable_files_are_named(tmp_path):
    (tmp_path / "a.yml").write_text(NIGHTLY + "    labels: [café]\n", encoding="cp1252")
    (tmp_path / "b.yml").symlink_to("gone")
    with pytest.raises(RulesError, match=r"a.yml:4: byte 0xE9 .* UTF-8\n.*b.yml: cannot be read"):
        load_rules(tmp_path)


PIECES = [
    "nightlies",
    "owners",
    "match",
    "repo",
    "a/b",
    "<<",
    "&a ",
    "*a",
    ": ",
    "- ",
    "\n",
    "  ",
    *"[]{},'\"?%!\\",
]


@given(st.lists(st.sampled_from(PIECES) | st.text(max_size=2), max_size=20).map("".join))
def test_any_text_loads_or_gets_a_problem_with_a_line(text):
    try:
        parse_rules({"a": text})
    except RulesError as error:
        assert error.problems
        assert all(problem.file == "a" and problem.line >= 1 for problem in error.problems)
