"""The bot's speed and size, each as a ratio to something plain that is measured in the same run.

usage: python -m benchmarks.speed [--only large|year|deliveries|replay] [--history FOLDER]

Run it from the checkout, on an idle Linux machine. Everything talks to the tests' fake GitHub on loopback.
`replay` needs pandas, and a folder of dated result folders.
"""

import argparse
import compileall
import contextlib
import hmac
import http.client
import importlib.util
import io
import json
import re
import socket
import sqlite3
import statistics
import subprocess
import sys
import tempfile
import time
import uuid
from collections.abc import Callable, Iterator
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import bot
from benchmarks.year import year
from tests.fake_github import FakeGitHub
from tests.nights import REPO, night
from tests.server.harness import Server, nightly_of

ERRORS = 5
BARE_APP = """
import sqlite3, threading, flask
app, local = flask.Flask("bare"), threading.local()
@app.post("/webhooks/github")
def insert():
    if not hasattr(local, "db"):
        local.db = sqlite3.connect("bare.db", timeout=30)
        local.db.execute("PRAGMA synchronous=FULL")
    with local.db:
        local.db.execute("INSERT INTO bodies VALUES (?)", (flask.request.get_data(),))
    return "", 202
"""


def report(text: str) -> None:
    print(text, file=sys.__stdout__, flush=True)


def timed(action: Callable[[], object]) -> float:
    start = time.perf_counter()
    action()
    return time.perf_counter() - start


def payload(number: int, cases: int, fails: Callable[[int], bool] = lambda case: False, **head: str) -> bytes:
    def result(case: int) -> dict[str, object]:
        config = {"dtype": f"type{case % 5}", "mode": "inference"}
        error = {"status": "fail", "message": f"KeyError: '{'abcde'[case // 100 % ERRORS]}_weight'"}
        passed = {
            "suite": f"suite{case % 7}",
            "name": f"model{case // 5}",
            "config": config,
            "status": "pass",
        }
        return passed | error if fails(case) else passed

    return json.dumps(night(number, *map(result, range(cases)), commit="", **head)).encode()


@contextlib.contextmanager
def real_server() -> Iterator[tuple[Server, FakeGitHub]]:
    with tempfile.TemporaryDirectory() as folder, FakeGitHub() as hub:
        hub.add_repo(REPO)
        with Server(Path(folder), hub.environ() | {"NIGHTLYBOT_WEBHOOK_SECRET": "secret"}) as server:
            server.list_repo(REPO)
            yield server.start(), hub


def post(server: Server, body: bytes) -> None:
    server.request("POST", "/webhooks/nightly", server.token("upload"), data=body).raise_for_status()


def large_nights(cases: int) -> tuple[bytes, bytes]:
    name = nightly_of(REPO)
    return payload(1, cases, nightly=name), payload(2, cases, lambda case: case % 100 == 0, nightly=name)


def upload_to_issues(cases: int) -> tuple[float, float]:
    """Seconds until the last issue is on GitHub, and the peak megabytes of all the server's processes."""
    good, bad = large_nights(cases)
    with real_server() as (server, hub):
        post(server, good)
        server.settle()
        start = time.perf_counter()
        post(server, bad)
        while len(hub.issues(REPO)) < ERRORS:
            if time.perf_counter() - start > 300:
                raise SystemExit("the issues did not appear")
            time.sleep(0.01)
        return time.perf_counter() - start, peak_megabytes(server.process.pid)


def peak_megabytes(pid: int) -> float:
    own = int(re.findall(r"VmHWM:\s+(\d+)", Path(f"/proc/{pid}/status").read_text())[0]) / 1000
    parents = {int(stat.parent.name): _parent(stat) for stat in Path("/proc").glob("[0-9]*/stat")}
    return own + sum(peak_megabytes(child) for child, parent in parents.items() if parent == pid)


def _parent(stat: Path) -> int:
    with contextlib.suppress(OSError):
        return int(stat.read_text().rpartition(")")[2].split()[1])
    return 0


def large() -> None:
    body = large_nights(100_000)[1]
    loads = statistics.median(timed(lambda: json.loads(body)) for _ in range(7))
    small, _ = sorted(upload_to_issues(10_000) for _ in range(3))[1]
    seconds, megabytes = sorted(upload_to_issues(100_000) for _ in range(3))[1]
    report(
        f"100,000 cases to issues: {seconds:.2f} s, {seconds / loads:.1f} x json.loads; {megabytes:.0f} MB"
    )
    report(f"ten times the results: {seconds / small:.1f} x the time")


def deliver(port: int, count: int) -> list[float]:
    """Each delivery's seconds. They are comments that address the bot, so each is stored and queued."""
    comment = {"id": 1, "body": "@bot thanks", "user": {"login": "maintainer", "type": "User"}}
    event = {
        "action": "created",
        "issue": {"number": 1},
        "comment": comment,
        "repository": {"full_name": REPO},
    }
    body = json.dumps(event | {"padding": "x" * 8000}).encode()
    signature = "sha256=" + hmac.new(b"secret", body, "sha256").hexdigest()

    def one() -> None:
        headers = {"X-GitHub-Event": "issue_comment", "X-Hub-Signature-256": signature}
        with contextlib.closing(http.client.HTTPConnection("127.0.0.1", port, timeout=60)) as connection:
            connection.request(
                "POST", "/webhooks/github", body, headers | {"X-GitHub-Delivery": str(uuid.uuid4())}
            )
            if connection.getresponse().status != 202:
                raise SystemExit("a delivery was not accepted")

    return [timed(one) for _ in range(count)]


def rate(port: int) -> float:
    deliver(port, 50)
    with ThreadPoolExecutor(4) as pool:
        return 1000 / timed(lambda: list(pool.map(lambda _: deliver(port, 250), range(4))))


def bare_rate() -> float:
    with tempfile.TemporaryDirectory() as folder, socket.create_server(("127.0.0.1", 0)) as listener:
        Path(folder, "bare.py").write_text(BARE_APP)
        with contextlib.closing(sqlite3.connect(Path(folder, "bare.db"))) as database:
            database.executescript("PRAGMA journal_mode=WAL; CREATE TABLE bodies (body)")
        options = ["--workers=2", "--threads=4", "--log-level=error", f"--bind=fd://{listener.fileno()}"]
        with subprocess.Popen(
            [sys.executable, "-m", "gunicorn", *options, "bare:app"], cwd=folder, pass_fds=[listener.fileno()]
        ) as app:
            try:
                return rate(listener.getsockname()[1])
            finally:
                app.terminate()


def deliveries() -> None:
    good, bad = large_nights(100_000)
    with real_server() as (server, hub), ThreadPoolExecutor(1) as pool:
        rates = []
        for _ in range(5):
            rates.append((bare_rate(), rate(int(server.port))))
            server.settle()
        bare, ours = map(statistics.median, zip(*rates, strict=True))
        uploads = pool.submit(lambda: (post(server, good), post(server, bad)))
        times: list[float] = []
        while len(hub.issues(REPO)) < ERRORS:
            if len(times) > 5000:
                raise SystemExit("the issues did not appear")
            times += deliver(int(server.port), 1)
            time.sleep(0.05)
        uploads.result()
    report(f"deliveries: {ours:.0f} a second, {ours / bare:.2f} x a bare route with one durable insert")
    report(f"the slowest of {len(times)} while two runs of 100,000 cases are triaged: {max(times):.2f} s")


def replay(history: Path | None) -> None:
    if history is None or importlib.util.find_spec("pandas") is None:
        return report("replay: skipped; it needs pandas and --history")

    def seconds(*arguments: str | Path) -> float:
        with tempfile.TemporaryDirectory() as empty:
            return timed(
                lambda: subprocess.run(
                    [sys.executable, *arguments], cwd=empty, check=True, capture_output=True
                )
            )

    compileall.compile_dir(Path(bot.__file__).parent, quiet=1)  # as an install does, and as pandas is
    nights = sorted(history.resolve().iterdir())[-2:]
    commands = [
        ("-c", "import pandas"),
        *(("-m", "bot", "replay", *more, *nights) for more in ((), ("--json",))),
    ]
    rounds = [[seconds(*command) for command in commands] for _ in range(11)]
    pandas, plain, with_bodies = map(statistics.median, zip(*rounds, strict=True))
    return report(
        f"replay of two nights: {plain:.2f} s, {plain / pandas:.2f} x importing pandas; "
        f"with --json, {with_bodies / pandas:.2f} x"
    )


def main() -> None:
    parts = {
        "large": large,
        "year": lambda: [report(year(with_latency)) for with_latency in (False, True)],
        "deliveries": deliveries,
        "replay": lambda: replay(arguments.history),
    }
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--only", choices=parts)
    parser.add_argument("--history", type=Path)
    arguments = parser.parse_args()
    with contextlib.redirect_stdout(io.StringIO()):  # the servers' logs
        for name, part in parts.items():
            if arguments.only in (None, name):
                part()


if __name__ == "__main__":
    main()
