import pytest

from bot.rules.lint import slips
from bot.rules.load import parse_rules

HEAD = "nightlies: {inductor-cpu: {repo: acme/torch}}\nowners:\n- cc: acme/all\n"


@pytest.mark.parametrize(
    ("rule", "cause"),
    [
        ("- {match: {suit: a}, cc: a}", "did you mean 'suite'?"),
        ("- {match: {nmae: a}, cc: a}", "did you mean 'name'?"),
        ("- {match: {model: a}, cc: a}", "did you mean 'name'?"),
        ("- {match: {labels: a}, cc: a}", "beside match"),
        ("- {match: {nightly: inductor_cpu}, cc: a}", "did you mean 'inductor-cpu'?"),
        ("- {match: {repo: acme/troch}, cc: a}", "no nightly has the repo"),
        ("- {match: {name: '^hf_.*'}, cc: a}", "regular expression"),
        ("- {match: {name: a}}", "neither cc nor labels"),
        ("known_failures: [{match: {}}]", "every failure"),
    ],
)
def test_slips(rule, cause):
    [slip] = slips(parse_rules({"a": HEAD + rule}))
    assert slip.line == 4
    assert cause in slip.cause


def test_ordinary_config_keys_are_not_slips():
    rule = "- {match: {mode: a, shape: b, config.model: c, nightly: 'inductor-*'}, cc: a}"
    assert slips(parse_rules({"a": HEAD + rule})) == []


def test_a_nightly_without_owners():
    text = "nightlies:\n  a: {repo: o/r}\n  b: {repo: o/r}\nowners: [{match: {nightly: a}, cc: o/t}]"
    assert list(map(str, slips(parse_rules({"f": text})))) == ["f:3: no owner rule can match nightly 'b'"]
