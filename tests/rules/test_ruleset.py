import pytest

from bot.results.model import CaseKey
from bot.results.status import Verdict
from bot.rules.globs import Globs
from bot.rules.load import parse_rules
from bot.rules.match import Facts
from bot.rules.ruleset import PULLS_OFF, Rules

CPU = "nightlies: {cpu: {repo: Acme/Torch, default_branch: trunk, components: {audio: acme/audio}}}\n"


def facts(name="resnet50", message="", config=None):
    key = CaseKey("torchbench", name, tuple(sorted((config or {}).items())))
    return Facts("acme/torch", "cpu", "", key, "fail_to_run", message)


@pytest.mark.parametrize(
    ("match", "case", "expected"),
    [
        ("{}", facts(), True),
        ("{name: resnet}", facts(), False),
        ("{name: 'res*', suite: timm}", facts(), False),
        ("{name: [vgg, 'resnet??']}", facts(), True),
        ("{name: RESNET50}", facts(), False),
        ("{repo: ACME/torch, status: 'FAIL_*'}", facts(), True),
        ("{branch: trunk}", facts(), True),
        ("{name: 'test[a-c]*'}", facts("test[a-c]"), True),
        ("{name: 'test[a-c]*'}", facts("testb"), False),
        (r"{name: 'a\*'}", facts("a*"), True),
        (r"{name: 'a\*'}", facts("ab"), False),
        ("{name: 'caf?'}", facts("café"), True),
        ("{message: '*KeyError*'}", facts(message="first\nKeyError: \udc80\nlast"), True),
        ("{message: '" + "*a" * 100 + "b'}", facts(message="a" * 100_000), False),
        (
            "{a: on, b: 3.10, c: 010, d: null}",
            facts(config={"a": "on", "b": "3.10", "c": "010", "d": "null"}),
            True,
        ),
        ("{python: 3.10}", facts(config={"python": "3.1"}), False),
        ("{dtype: '*'}", facts(), False),
        ("{dtype: ''}", facts(), True),
        ("{dtype: ''}", facts(config={"dtype": "amp"}), False),
        ("{name: resnet50, config.name: big, config.x: y}", facts(config={"name": "big", "x": "y"}), True),
    ],
)
def test_matching(match, case, expected):
    rules = parse_rules({"a": f"{CPU}owners: [{{match: {match}}}]\nknown_failures: [{{match: {match}}}]"})
    assert bool(rules.owners_of(case)) is expected
    assert (rules.known_failure(case) is not None) is expected


def test_all_owners_apply_in_file_order():
    text = "owners: [{match: {name: resnet50}, cc: a}, {cc: b}, "
    text += "{match: {name: vgg}, cc: c}, {match: {suite: torchbench}, cc: d}]"
    assert [owner.cc for owner in parse_rules({"a": text}).owners_of(facts())] == [["a"], ["b"], ["d"]]


def test_a_look_up_does_not_try_every_known_failure(monkeypatch):
    entries = "".join(f"- {{match: {{nightly: cpu, name: m{n}}}, reason: r{n}}}\n" for n in range(3000))
    rules = parse_rules({"a": f"known_failures:\n{entries}"})
    tried = []
    matches = Globs.matches
    monkeypatch.setattr(Globs, "matches", lambda self, text: tried.append(text) or matches(self, text))
    assert rules.known_failure(facts("m2999")).reason == "r2999"
    assert tried == ["cpu", "m2999"]


def test_which_runs_are_refused():
    rules = parse_rules({"a": CPU})
    assert rules.refusal("acme/TORCH", "cpu", any_repo=False) is None
    assert rules.refusal("acme/torch", "unnamed", any_repo=False) is None
    assert rules.refusal("acme/audio", "unnamed", any_repo=True) is None
    assert "do not list 'acme/audio'" in rules.refusal("acme/audio", "unnamed", any_repo=False)
    assert "for Acme/Torch" in rules.refusal("acme/audio", "cpu", any_repo=True)


def test_an_unnamed_nightly_gets_the_defaults():
    rules = parse_rules({"a": CPU})
    assert rules.nightly("acme/torch", "cpu").default_branch == "trunk"
    assert rules.nightly("acme/audio", "cpu").default_branch == "main"
    default = Rules().nightly("acme/torch", "gpu")
    assert (default.repo, default.close_after, default.max_new_issues) == ("acme/torch", 1, 10)


def test_status_words_win_over_ours():
    rules = parse_rules({"a": "statuses: {passed: [Yes], failed: xfail}"})
    assert [rules.verdict(word) for word in ("YES", "pass", "xfail")] == [Verdict.PASSED] * 2 + [
        Verdict.FAILED
    ]


def test_a_repositorys_pull_request_rules_are_found_in_any_letter_case():
    rules = parse_rules({"a": "pull_requests: {Acme/Torch: {ci_comment: true}, acme/audio: {}}"})
    assert rules.pulls("acme/TORCH").ci_comment
    assert [rules.pulls(repo) is PULLS_OFF for repo in ("acme/audio", "acme/other")] == [False, True]
