"""`nightlybot publish`, with its database kept, lost and out of date."""

import base64
import hashlib
import json
import os
import re
import shutil
import subprocess
import sys
import time
import zlib
from functools import partial

import pytest
from click.testing import CliRunner

from bot.cli.main import main
from bot.github.ledger import Ledger
from bot.jobs import one_shot
from bot.publish.saved_state import MOST_CHARACTERS, unpack_state
from bot.render.markers import find_state
from bot.store.database import open_database
from bot.store.ledger import StoredShelf
from tests.fake_github import FakeGitHub
from tests.nights import KEY_ERROR, REPO, TYPE_ERROR, day, night, result, story


class Project:
    def __init__(self, folder, hub):
        self.folder, self.hub, self.data = folder, hub, folder / "data"

    def arguments(self, run):
        (self.folder / "run.json").write_text(json.dumps(run))
        return ["publish", "run.json", "--data", "data", "--timeout", "0"]

    def publish(self, *runs, status=0):
        for run in runs:
            done = CliRunner(env=self.hub.environ()).invoke(main, self.arguments(run), catch_exceptions=False)
            assert done.exit_code == status, done.output
        return done

    def lose_database(self):
        shutil.rmtree(self.data)

    @property
    def states(self):
        return [issue.state for issue in self.hub.issues(REPO)]

    def saved(self, number=1):
        return unpack_state(find_state(self.hub.issue(REPO, number).body)[1], REPO)

    def since(self, number=1):
        return {row.key.name: str(row.since) for row in self.saved(number).rows if not row.fixed}


@pytest.fixture
def project(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    for name in list(os.environ):
        if name.startswith(("GITHUB_", "NIGHTLYBOT_GITHUB", "NIGHTLYBOT_DATABASE")):
            monkeypatch.delenv(name)
    with FakeGitHub(login="github-actions[bot]") as hub:
        hub.add_repo(REPO)
        yield Project(tmp_path, hub)


def test_opens_and_closes_with_no_rules_and_leaves_one_file(project):
    nights = story(KEY_ERROR, a="PFFP")
    assert "opened #1" in project.publish(*nights[:2]).stdout
    body = project.hub.issue(REPO, 1).body
    assert "Commands:" not in body
    project.publish(nights[2])
    assert find_state(project.hub.issue(REPO, 1).body) == find_state(body)
    assert "closed #1" in project.publish(nights[3]).stdout
    assert "already there\nNo issue changed" in project.publish(nights[3]).stdout
    assert [path.name for path in project.data.iterdir()] == ["nightlybot.db"]


def test_previews_without_credentials_and_imports_no_server(project):
    script = (
        "import sys; from bot.cli.main import main; main(standalone_mode=False);"
        "print(sorted({'dbos', 'flask'} & set(sys.modules)))"
    )
    command = [sys.executable, "-c", script, *project.arguments(night(1, result("a")))]
    done = subprocess.run(command, capture_output=True, text=True, check=True)
    assert re.fullmatch(r"opened #1 .*\n\[\]\n", done.stdout)
    assert "preview mode" in done.stderr


@pytest.mark.parametrize(("method", "status"), [("GET", 502), ("POST", 403), ("POST", 401)])
def test_the_next_run_finishes_what_is_left(project, method, status):
    first, second = story(KEY_ERROR, a="FF")
    project.hub.fail(method, "/issues$", status, times=None)
    assert str(status) in project.publish(first, status=1).stderr
    project.hub.heal()
    assert "opened #1" in project.publish(second).stdout
    assert (project.states, project.since()) == (["open"], {"a": day(1)})


@pytest.mark.parametrize("message", [KEY_ERROR, ""])
@pytest.mark.parametrize("cases", [{"a": "PFFFP", "b": "PF-FP"}, {"a": "FFFFP", "b": "FFFPP"}])
def test_a_lost_database_files_no_duplicate(project, cases, message):
    nights = story(message, **cases)
    project.publish(*nights[:2])
    before = [project.since(issue.number) for issue in project.hub.issues(REPO)]
    project.lose_database()
    assert "caught up from #1" in project.publish(nights[2]).stderr
    assert [project.since(issue.number) for issue in project.hub.issues(REPO)] == before
    assert not project.hub.issue(REPO, 1).comments
    project.publish(nights[3])
    project.lose_database()
    project.publish(nights[4])
    assert project.states == ["closed"] * len(before)


def test_an_older_copy_catches_up(project):
    def run(number, *failing):
        errors = {"a": KEY_ERROR, "b": KEY_ERROR, "c": TYPE_ERROR}
        rows = (result(n, "fail", e) if n in failing else result(n, "pass") for n, e in errors.items())
        return night(number, *rows)

    project.publish(run(1), run(2, "a"))
    shutil.copytree("data", "copy")
    project.publish(run(3, "a", "b", "c"))
    comments = len(project.hub.issue(REPO, 1).comments)
    project.lose_database()
    shutil.copytree("copy", "data")
    project.publish(run(4, "a", "b", "c"))
    assert (project.since(1), project.since(2)) == ({"a": day(2), "b": day(3)}, {"c": day(3)})
    assert len(project.hub.issue(REPO, 1).comments) == comments
    project.publish(run(5))
    assert project.states == ["closed", "closed"]


def test_more_cases_than_the_state_can_name(project):
    names = [hashlib.sha256(bytes(str(n), "ascii")).hexdigest() for n in range(700)]
    nights = story(KEY_ERROR, **dict.fromkeys(names, "FFP"))
    project.publish(nights[0])
    assert project.saved().unnamed
    assert len(find_state(project.hub.issue(REPO, 1).body)[1]) <= MOST_CHARACTERS
    project.lose_database()
    project.publish(nights[1])
    saved = project.saved()
    assert {str(part.since) for part in [*saved.rows, *saved.unnamed]} == {day(1)}
    assert len(saved.rows) + sum(group.count for group in saved.unnamed) == 700
    project.publish(nights[2])
    assert project.states == ["closed"]


def test_a_slowdown_keeps_its_baseline(project, tmp_path):
    def run(number, value):
        metrics = {"latency": {"value": value, "unit": "ms", "better": "lower"}}
        return night(number, result("a", "pass") | {"metrics": metrics})

    (tmp_path / "rules").mkdir()
    rules = f"nightlies: {{cpu: {{repo: {REPO}, performance: {{threshold: 10%}}}}}}"
    (tmp_path / "rules/rules.yml").write_text(rules)
    project.publish(run(1, 10), run(2, 15))
    project.lose_database()
    project.publish(run(3, 15))
    assert (project.states, project.since()) == (["open"], {"a": day(2)})
    project.publish(run(4, 10))
    assert project.states == ["closed"]


def test_a_slowdown_that_was_found_by_its_noise_closes_too(project):
    def run(number, level):
        metrics = {"latency": {"value": level + number % 3 / 50, "unit": "ms", "better": "lower"}}
        return night(number, result("a", "pass") | {"metrics": metrics})

    project.publish(*(run(number, 10 if number < 13 else 15) for number in range(1, 16)))
    state = find_state(project.hub.issue(REPO, 1).body)
    project.lose_database()
    project.publish(run(16, 15))
    assert (project.states, find_state(project.hub.issue(REPO, 1).body)) == (["open"], state)
    project.publish(*(run(number, 10) for number in range(17, 21)))
    assert project.states == ["closed"]


def test_a_person_s_copy_of_our_issue_is_not_ours(project):
    first, second = story(KEY_ERROR, a="FP")
    project.publish(first)
    project.hub.issue(REPO, 1).author = "visitor"
    project.lose_database()
    project.publish(second)
    assert project.states == ["open"]


def test_the_state_holds_no_secret_and_refuses_damage(project):
    secret = "ghp_" + "a1B2" * 9
    project.publish(night(1, result("a", log=f"token {secret}"), url=f"https://ci.example/?t={secret}"))
    text = find_state(project.hub.issue(REPO, 1).body)[1]
    content = zlib.decompress(base64.b64decode(text))
    assert secret.encode() not in content

    def packed(raw):
        return base64.b64encode(zlib.compress(raw)).decode()

    changes = [{"cc": ["a @b"]}, {"rows": []}, {"opened": "9999-12-31"}, {"basis": "silence"}]
    damaged = [packed(json.dumps(json.loads(content) | change).encode()) for change in changes]
    for bad in [*damaged, "!", text[:40], packed(b" " * 5_000_000), packed(b"[" * 9999)]:
        with pytest.raises(ValueError, match=r"\w"):
            unpack_state(bad, REPO)
    with pytest.raises(ValueError, match="another repository"):
        unpack_state(text, "acme/other")


def two_new_failures(project):
    project.publish(*story(a="P", b="P"))
    return night(2, result("a", message=KEY_ERROR), result("b", message=TYPE_ERROR))


def test_a_spent_rate_limit_is_named_and_its_work_is_done_by_a_later_run(project, monkeypatch):
    run = two_new_failures(project)
    project.hub.on("POST", "/issues$", lambda: project.hub.limit_requests(1))
    told = project.publish(run, status=1).stderr
    assert re.search(r"left for the next `publish`.*\n.*the rate limit is used up; it can go at .* UTC", told)
    sent = len(project.hub.requests)
    assert "The run is stored" in project.publish(run, status=1).stderr
    assert (project.states, len(project.hub.requests)) == (["open"], sent)

    project.hub.heal()
    monkeypatch.setattr(one_shot, "_Queue", partial(one_shot._Queue, clock=lambda: time.time() + 3700))
    assert "opened #2" in project.publish(run).stdout
    assert project.states == ["open", "open"]


def test_the_whole_hourly_budget_is_used_and_then_named(project):
    engine = open_database(project.data)
    Ledger(StoredShelf(engine)).consult("", lambda standing, now: standing.writes.extend([now - 100] * 499))
    engine.dispose()
    run = two_new_failures(project)
    environ = project.hub.environ() | {"NIGHTLYBOT_WRITE_INTERVAL": "0.01"}
    done = CliRunner(env=environ).invoke(main, project.arguments(run))
    assert (done.exit_code, project.states) == (1, ["open"])
    assert "the budget of 500 writes an hour is used up" in done.stderr
