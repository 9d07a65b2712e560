from hypothesis import given, settings
from hypothesis import strategies as st

from bot.results.model import Result, Run
from bot.rules.baseline import baseline_yaml
from bot.rules.load import parse_rules
from bot.rules.match import Facts
from bot.rules.ruleset import Rules

RESULTS = st.builds(
    Result,
    suite=st.sampled_from(["", "timm"]),
    name=st.sampled_from(["a", "ab", "a*", "a?", "a\\", "t[x, y]", "null", "“a”", "a "])
    | st.text(min_size=1),
    config=st.dictionaries(st.sampled_from(["dtype", "name", "config.x"]), st.sampled_from(["on", "3.10"])),
    status=st.sampled_from(["pass", "skip", "fail", "fail_accuracy"]),
)


@settings(deadline=None)
@given(st.lists(RESULTS, max_size=15))
def test_exactly_the_failures_become_known(results):
    run = Run(repo="acme/torch", nightly="cpu", config={"device": "cpu"}, results=results)
    rules = parse_rules({"baseline": baseline_yaml(run, Rules())})
    failures = {(r.key(run.config), r.status) for r in results if r.status.startswith("fail")}
    for result in results:
        for status in ("fail", "fail_accuracy"):
            facts = Facts(run.repo, run.nightly, "", result.key(run.config), status, "")
            assert bool(rules.known_failure(facts)) == ((facts.key, status) in failures)
            assert not rules.known_failure(facts._replace(nightly="xpu"))
            assert not rules.known_failure(facts._replace(branch="release"))


def test_a_grid_of_failures_is_one_entry():
    results = [Result(name=name, config={"dtype": dtype}, status="fail") for name in "abc" for dtype in "xy"]
    [entry] = parse_rules({"baseline": baseline_yaml(Run(results=results), Rules())}).known_failures
    assert (entry.match["name"], entry.match["dtype"]) == (["a", "b", "c"], ["x", "y"])
