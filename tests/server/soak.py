"""Play one story twice, quietly and amid faults, and compare what each leaves on GitHub.

python -m tests.server.soak --operations 1000 --seed 1
"""

import argparse
import difflib
import hmac
import json
import random
import sys
import tempfile
import threading
import time
from collections import Counter
from concurrent.futures import ThreadPoolExecutor
from contextlib import redirect_stdout, suppress
from pathlib import Path

import psycopg
import requests

from tests.fake_github import FakeGitHub
from tests.fake_github.faults import Trigger
from tests.fake_github.messages import Reply
from tests.nights import sha
from tests.postgres import PROGRAMS, Postgres
from tests.server.harness import Server
from tests.server.soak_story import MOST_NIGHTS, Command, in_order, outcome, write_story

WORKERS = 3
OPERATIONS_A_KILL = 60
FAILING_SHARE = 0.2
SECRET = "hook-secret"


class UnreliableGitHub(FakeGitHub):
    """Fails a share of calls with a 502 or no answer, before or after their effect."""

    def __init__(self, share, seed):
        super().__init__()
        self.failed = 0
        self._share, self._chance = share, random.Random(seed)
        self._faults.failure_for = self._failure

    def _failure(self, request):
        if self._chance.random() >= self._share:
            return None
        self.failed += 1
        reply = self._chance.choice([Reply(502, {"message": "Bad Gateway"}), None])
        return Trigger("*", "", 1, self._chance.random() < 0.5, reply)


class Performance:
    """One playing of the story, by a sender for each repository."""

    def __init__(self, server, hub, seconds):
        self._server, self._hub = server, hub
        self._deadline = time.monotonic() + seconds
        self._is_serving = threading.Event()  # a dead server's port may become somebody else's
        self._sent = []
        self._comments = {}

    def play(self, story, faults, postgres):
        """`faults` pairs a number of operations sent with what to kill or restart then."""
        workers = [self._server.start_worker() for _ in range(WORKERS)]
        self._serve()
        self._until(lambda: all(" is ready" in worker.output for worker in workers), "the workers")
        with ThreadPoolExecutor(len(story)) as pool:
            try:
                senders = [pool.submit(self._send_all, repo, bursts) for repo, bursts in story.items()]
                for count, victim in faults:
                    self._until(lambda n=count: len(self._sent) >= n or _is_over(senders), "the senders")
                    self._strike(victim, workers, postgres)
                for sender in senders:
                    sender.result()
            except BaseException:
                self._deadline = 0  # ends the other senders
                raise
        assert self._server.status() == {"pending": 0, "failed": 0}
        assert all(worker.running for worker in workers), "a worker ended by itself"

    def _strike(self, victim, workers, postgres):
        if victim == "postgres":
            postgres.stop()
            time.sleep(2)
            postgres.start()
        elif victim == "server":
            self._is_serving.clear()
            self._server.process.kill()
            self._serve()
        else:
            assert workers[victim].running, "a worker ended by itself"
            workers[victim].kill()
            workers[victim] = worker = self._server.start_worker()
            # One that cannot reach the database as it starts exits, and leaves the rest to a supervisor.
            self._until(lambda: " is ready" in worker.output, "a new worker")

    def _serve(self):
        self._server.start("--no-worker")
        self._is_serving.set()

    def _send_all(self, repo, bursts):
        for burst in bursts:
            issues = in_order(self._hub, repo)
            for step in burst:
                request = self._comment(repo, issues, step) if isinstance(step, Command) else self._run(step)
                self._until(lambda request=request: self._is_accepted(*request), f"{repo} to be heard")
                self._sent.append(step)
            self._until(lambda: self._is_settled(repo), f"the work of {repo}")

    def _run(self, run):
        headers = {"Authorization": f"Bearer {self._server.token('upload')}"}
        return "nightly", json.dumps(run).encode(), headers | {"Content-Type": "application/json"}

    def _comment(self, repo, issues, command):
        """A repeat is the same delivery again."""
        guid = f"{repo}-{command.serial}"
        if guid not in self._comments:
            number = issues[command.target % len(issues)].number
            said = self._hub.person_comments(repo, number, command.text, "maintainer")
            self._comments[guid] = {
                "action": "created",
                "repository": {"full_name": repo, "default_branch": "main"},
                "issue": {"number": number},
                "comment": {"id": said.id, "body": said.body, "user": {"login": "maintainer"}},
            }
        body = json.dumps(self._comments[guid]).encode()
        signature = "sha256=" + hmac.new(SECRET.encode(), body, "sha256").hexdigest()
        headers = {"X-GitHub-Event": "issue_comment", "X-GitHub-Delivery": guid}
        return "github", body, headers | {"X-Hub-Signature-256": signature}

    def _is_accepted(self, hook, body, headers):
        with requests.Session() as session, suppress(requests.RequestException):
            session.trust_env = False
            if self._is_serving.is_set():
                url = f"{self._server.url}/webhooks/{hook}"
                response = session.post(url, data=body, headers=headers, timeout=60)
                assert response.status_code in (200, 202, 503), f"{response.status_code} {response.text}"
                return response.ok
        return False

    def _is_settled(self, repo):
        url = self._server.environ["NIGHTLYBOT_DATABASE_URL"]
        with suppress(psycopg.OperationalError), psycopg.connect(url, autocommit=True) as connection:
            query = "SELECT 1 FROM jobs WHERE repo = %s AND state = 'pending'"
            return connection.execute(query, [repo]).fetchone() is None
        return False

    def _until(self, condition, what):
        pause = 0.1
        while not condition():
            assert time.monotonic() < self._deadline, f"gave up waiting for {what}"
            time.sleep(pause := min(pause * 1.3, 2))


def _is_over(senders):
    return any(sender.done() and sender.exception() for sender in senders)


def plan_faults(operations, seed):
    chance = random.Random(seed)
    kills = max(1, operations // OPERATIONS_A_KILL)
    victims = [chance.randrange(WORKERS) for _ in range(kills)] + ["server"] * (1 + kills // 8) + ["postgres"]
    chance.shuffle(victims)
    return list(zip(sorted(chance.randrange(1, operations) for _ in victims), victims, strict=True))


def perform(folder, story, faults, seed, seconds):
    """What is on GitHub in the end, and some counts."""
    folder.mkdir()
    with Postgres() as postgres, UnreliableGitHub(FAILING_SHARE if faults else 0, seed) as hub:
        environ = {"NIGHTLYBOT_DATABASE_URL": postgres.new_database(), "NIGHTLYBOT_WEBHOOK_SECRET": SECRET}
        with Server(folder, hub.environ() | environ) as server:
            for repo in story:
                hub.add_repo(repo)
                hub.add_commits(repo, [(sha(at), f"Change {at}", "author") for at in range(1, MOST_NIGHTS)])
                hub.set_permission(repo, "maintainer", "write")
                server.list_repo(repo)
            Performance(server, hub, seconds).play(story, faults, postgres)
    left = {repo: outcome(hub, repo) for repo in story}
    (folder / "outcome.json").write_text(json.dumps(left, indent=1))
    issues = [issue for issues in left.values() for issue in issues]
    counts = Counter(f"{victim if isinstance(victim, str) else 'worker'} stops" for _, victim in faults)
    counts.update(issues=len(issues), comments=sum(len(issue["comments"]) for issue in issues))
    counts.update({"GitHub calls": len(hub.requests), "failed calls": hub.failed})
    return json.dumps(left, indent=1).splitlines(), counts


def soak(folder, operations, seed):
    """The differences, and the counts of the quiet and of the faulty run."""
    story, seconds = write_story(operations, seed), 240 + operations
    with ThreadPoolExecutor(2) as pool:
        plays = [
            pool.submit(perform, folder / name, story, faults, seed, seconds)
            for name, faults in (("quiet", []), ("faulty", plan_faults(operations, seed)))
        ]
        (wanted, quiet), (got, faulty) = (play.result() for play in plays)
    return list(difflib.unified_diff(wanted, got, "quiet", "faulty", lineterm="")), quiet, faulty


def main():
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("--operations", type=int, default=1000, help="uploads and comments, with repeats")
    parser.add_argument("--seed", type=int, default=1)
    options = parser.parse_args()
    if not PROGRAMS or options.operations < 8:
        parser.error("needs NIGHTLYBOT_TEST_POSTGRES, and at least 8 operations")
    folder, start = Path(tempfile.mkdtemp(prefix="nightlybot-soak-")), time.monotonic()
    print(f"the processes' log and both outcomes are in {folder}", flush=True)
    with (folder / "log").open("w", buffering=1) as log, redirect_stdout(log):
        differences, quiet, faulty = soak(folder, options.operations, options.seed)
    print(*differences, f"quiet: {dict(quiet)}", f"faulty: {dict(faulty)}", sep="\n")
    print("DIFFERENT" if differences else "the same", f"after {time.monotonic() - start:.0f} s")
    return bool(differences)


if __name__ == "__main__":
    sys.exit(main())
