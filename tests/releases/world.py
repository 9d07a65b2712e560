"""The nights and commits of the story that each kept database tells. Add to it, but change nothing."""

from tests.nights import KEY_ERROR, REPO, TYPE_ERROR, night, result, sha

LAST_NIGHT = 17  # accepted, and not yet triaged
TRACEBACK = f'Traceback (most recent call last):\n  File "torch/conv.py", line 4, in f\n{TYPE_ERROR}'
RULES = f"""
nightlies:
  cpu:
    repo: {REPO}
    labels: [nightly]
    summary_issue: true
    rerun: {{workflow: rerun.yml}}
owners:
  - match: {{name: "resnet*"}}
    cc: [acme/vision]
pull_requests:
  {REPO}:
    ci_comment: true
    merge: {{method: squash}}
    disable: {{}}
"""


def add_commits(hub):
    hub.add_commits(
        REPO, [(sha(at), f"Change {at}", f"author{at}", {"torch/conv.py": "+x"}) for at in range(1, 30)]
    )


def run_of(number):
    """`bert` fails once, `resnet` from night 15 to the last, and `vgg` is slow over the same nights."""
    is_bad = 15 <= number <= LAST_NIGHT
    latency = (200 if is_bad else 100) + number % 3 / 10
    return night(
        number,
        result("bert", "fail", KEY_ERROR) if number == 3 else result("bert", "pass"),
        result("resnet", "fail", TYPE_ERROR, log=TRACEBACK, dtype="amp")
        if is_bad
        else result("resnet", "pass", dtype="amp"),
        result("vgg", "pass") | {"metrics": {"latency": {"value": latency, "unit": "ms"}}},
        id=f"build-{number}",
        shard="all",
        environment={"GCC": "11"},
    )


def issues_about(hub, name):
    word = {"bert": "KeyError", "resnet": "TypeError", "vgg": "vgg"}[name]
    return [issue for issue in hub.issues(REPO) if word in issue.title]
