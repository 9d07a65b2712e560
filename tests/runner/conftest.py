"""A real runner process, against a stand-in for the server whose every answer a test can choose."""

import gzip
import json
import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

import pytest

from tests.runner.repos import GitRepo
from tests.server.process import NIGHTLYBOT, Process

TOKEN = "runner-secret"


class Handler(BaseHTTPRequestHandler):
    def do_POST(self):
        body = self.rfile.read(int(self.headers.get("Content-Length", 0)))
        status, reply = self.server.lab.respond(self.path.rpartition("/")[2], self.headers, body)
        if status:
            self.send_response_only(status)
            self.end_headers()
            self.wfile.write(b"" if reply is None else json.dumps(reply).encode())


class Lab:
    def __init__(self, folder, url):
        self.folder, self.url, self.checkout = folder, url, folder / "runner-work/checkout"
        self.repo = GitRepo(folder / "source")
        self.head = self.repo.commit()
        self.jobs, self.answers, self.heartbeats, self.processes = [], [], [], []
        self.faults = {"lease": [], "heartbeat": [], "nightly": []}  # statuses; 0 drops the connection

    def respond(self, route, headers, body):
        if headers["Authorization"] != f"Bearer {TOKEN}":
            return 401, {"error": "wrong token"}
        if self.faults[route]:
            return self.faults[route].pop(0), {"error": "a fault"}
        if route == "lease":
            return (200, self.jobs.pop(0)) if self.jobs else (204, None)
        if route == "heartbeat":
            self.heartbeats.append(json.loads(body))
            return 200, {}
        self.answers.append(json.loads(gzip.decompress(body)))
        return 202, {"run": 1}

    def queue(self, *names, **fields):
        cases = [{"suite": "unit", "name": name, "config": {"dtype": "amp"}} for name in names or ["vit"]]
        head = {"job": "job-secret", "repo": "acme/torch", "nightly": "cpu", "branch": "", "pull": None}
        self.jobs.append(head | {"commit": self.head, "cases": cases, "lease_seconds": 0.2} | fields)

    def start(self, *options, environ=None, top=None, **recipe):
        nightly = {"source": "source", "run": "true", "env": {"LAB": str(self.folder)}} | recipe
        config = {"poll": "0.05s", "nightlies": {"cpu": nightly}} | (top or {})
        (self.folder / "runner.yml").write_text(json.dumps(config))
        command = [*NIGHTLYBOT, "runner", "--server", self.url, "--config", "runner.yml", *options]
        self.processes.append(
            Process(command, self.folder, {"NIGHTLYBOT_RUNNER_TOKEN": TOKEN} | (environ or {}))
        )
        return self.processes[-1]

    def answer(self, **recipe):
        """To the next job, or to a plain one."""
        if not self.jobs:
            self.queue()
        assert self.start("--once", **recipe).wait() == 0
        return self.answers.pop()


@pytest.fixture
def lab(tmp_path):
    with ThreadingHTTPServer(("127.0.0.1", 0), Handler) as server:
        server.lab = Lab(tmp_path, f"http://127.0.0.1:{server.server_port}")
        threading.Thread(target=server.serve_forever, args=(0.01,), daemon=True).start()
        yield server.lab
        for process in server.lab.processes:
            if process.running:
                process.stop()
        server.shutdown()
