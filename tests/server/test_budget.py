"""Two worker processes, each busy with a repository of its own, and one budget."""

import os
import re
import signal
import threading
from itertools import pairwise

from tests.nights import REPO
from tests.server.process import PATIENCE, wait_for
from tests.server.stories import nights, outline

OTHER = "acme/audio"


def start_worker(server):
    worker = server.start_worker()
    wait_for(lambda: " is ready" in worker.output, "a worker")
    return worker


def occupy(hub, server, repo):
    """Keeps a worker at this repository's first issue until the event is set."""
    arrived, release = threading.Event(), threading.Event()
    hub.on("GET", f"{repo}/issues/1$", lambda: (arrived.set(), release.wait(PATIENCE)))
    server.upload(nights(repo, resnet50="FP")[1])
    wait_for(arrived.is_set, f"the job in {repo}")
    return release


def test_writes_of_two_workers_keep_their_distance(hub, server):
    server.environ["NIGHTLYBOT_WRITE_INTERVAL"] = "0.5"
    hub.add_repo(OTHER)
    server.list_repo(OTHER)
    server.start("--no-worker")
    first = start_worker(server)
    server.send(*(nights(repo, resnet50="F")[0] for repo in (REPO, OTHER)))
    releases = [occupy(hub, server, REPO)]
    second = start_worker(server)
    os.kill(first.pid, signal.SIGTERM)  # it finishes its job, and takes no other
    releases.append(occupy(hub, server, OTHER))
    for release in releases:
        release.set()
    server.settle()

    assert first.wait() == 0
    assert (f"sync 1 of {REPO} is done" in first.output, f"sync 1 of {OTHER} is done" in second.output) == (
        True,
        True,
    )
    assert outline(hub, REPO) == outline(hub, OTHER) == [("closed", 1)]
    assert min(later.at - earlier.at for earlier, later in pairwise(hub.writes)) >= 0.5


def test_a_retry_after_that_one_worker_heard_holds_another(hub, server):
    hub.add_repo(OTHER)
    server.list_repo(OTHER)
    hub.fail("POST", "/issues$", 403, headers={"retry-after": "3000"})
    server.start("--no-worker")
    first = start_worker(server)
    server.upload(nights(REPO, resnet50="F")[0])
    wait_for(lambda: "waits 3000 s" in first.output, "the limit")
    second = start_worker(server)
    assert first.stop() == 0
    sent = len(hub.requests)

    server.upload(nights(OTHER, resnet50="F")[0])
    wait_for(lambda: re.search(f"of {OTHER} waits .*: not sent", second.output), "the other worker's try")
    assert (len(hub.requests), hub.writes, server.status()) == (sent, [], {"pending": 2, "failed": 0})
    assert second.stop() == 0


def test_of_two_workers_one_asks_for_a_missed_delivery(hub, server):
    server.environ["NIGHTLYBOT_WEBHOOK_SECRET"] = "hook-secret"
    hook = hub.add_hook(REPO, "https://bot.example/webhooks/github")
    hub.advance(3600)  # so that it fails after the first start
    hook.record(hub.state, "push", {}, 502)
    server.start()
    worker = start_worker(server)
    wait_for(lambda: "asked for delivery" in server.process.output + worker.output, "the redelivery")
    assert server.status() == {"pending": 0, "failed": 0}
    assert (worker.stop(), server.process.stop(), len(hook.attempts)) == (0, 0, 2)
