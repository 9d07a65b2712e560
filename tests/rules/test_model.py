import pytest

from bot.rules.load import RulesError, parse_rules


def nightly(text):
    return parse_rules({"r.yml": f"nightlies:\n  n:\n    repo: a/b\n    {text}"}).nightlies["n"]


def test_every_matching_files_entry_applies_and_the_later_wins():
    rules = nightly(
        "files: [{path: '*.xml', config: {os: linux, py: 3.10}}, {path: win/*, config: {os: win}}]"
    )
    assert rules.config_for("win/junit.xml") == {"os": "win", "py": "3.10"}
    assert rules.config_for("darwin/junit.xml") == {"os": "linux", "py": "3.10"}
    assert rules.config_for("notes.txt") == {}


@pytest.mark.parametrize("glob", ["win/*", "./win/*.xml", "**/win/**/*.xml", "win/", "junit.xml"])
@pytest.mark.parametrize("path", ["win/junit.xml", "/ci/out/win/junit.xml", "C:\\out\\win\\junit.xml"])
def test_a_path_matches_wherever_the_job_checked_out(glob, path):
    assert nightly(f"files: [{{path: '{glob}', config: {{os: win}}}}]").config_for(path) == {"os": "win"}


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("files: [{path: a}]", "needs 'config'"),
        ("files: [{paths: a, config: {a: b}}]", "did you mean 'path'"),
        ("files: [{path: a, config: {os: }}]", "config.os: has no value"),
        ("workflow: [a, b]", "expected text"),
    ],
)
def test_a_wrong_nightly_key_is_placed(text, cause):
    with pytest.raises(RulesError, match=f"r.yml:4: .*{cause}"):
        nightly(text)


def test_log_patterns_add_up_across_files():
    rules = parse_rules({"a.yml": "log_patterns: '^GPU \\d+ hang'", "b.yml": "log_patterns: [melted]"})
    assert rules.log_patterns == [r"^GPU \d+ hang", "melted"]


@pytest.mark.parametrize(
    ("pattern", "cause"), [("a(", "missing \\)"), ("(?<!a)b", "no look-around"), ("a|", "even an empty line")]
)
def test_a_wrong_log_pattern_is_placed(pattern, cause):
    with pytest.raises(RulesError, match=f"r.yml:3: log_patterns: .*{cause}"):
        parse_rules({"r.yml": f"log_patterns:\n- fine\n- '{pattern}'"})
