"""Tokens and request limits on the real server."""

import hmac
import json
import socket
from contextlib import ExitStack

from bot.web.connections import THREADS
from tests.issuer import AUDIENCE, LocalIssuer
from tests.nights import REPO, night, result
from tests.server.harness import nightly_of
from tests.server.process import PATIENCE

RUN = night(1, result("a"), nightly=nightly_of(REPO))
UPLOAD = b"POST /webhooks/nightly HTTP/1.1\r\nHost: x\r\n"
TRUSTED = UPLOAD + b"Authorization: Bearer upload-secret\r\n"
DELIVERY = b"POST /webhooks/github HTTP/1.1\r\nHost: x\r\n"
CHUNKED = b"Transfer-Encoding: chunked\r\n\r\n"


def begin(server, data):
    client = socket.create_connection(("127.0.0.1", int(server.port)), PATIENCE)
    client.sendall(data)
    return client


def status_of(client):
    with client:
        return int(client.recv(1000).split()[1])


def test_submit_needs_no_secret_under_actions(server, tmp_path):
    (tmp_path / "run.json").write_text(json.dumps(RUN))
    with LocalIssuer() as issuer:
        server.list_repo(REPO, oidc=f"{{repository: {REPO}}}")
        server.environ |= {"NIGHTLYBOT_OIDC_ISSUER": issuer.url, "NIGHTLYBOT_OIDC_AUDIENCE": AUDIENCE}
        server.start()
        server.environ |= issuer.job_environ | {"NIGHTLYBOT_UPLOAD_TOKEN": ""}
        output = server.run("submit", "run.json", "--server", server.url, "--wait")
    assert "opened #1" in output
    assert not any(secret in output + server.process.output for secret in ("eyJ", "job-secret"))


def test_oversized_and_slow_requests_are_refused_while_others_are_served(server):
    server.environ["NIGHTLYBOT_WEBHOOK_SECRET"] = "hook-secret"
    server.start("--no-worker")
    for data, status in [
        (TRUSTED + b"Content-Length: 600000000\r\n\r\n", 413),
        (UPLOAD + b"Content-Length: 600000000\r\n\r\n", 401),
        (DELIVERY + b"Content-Length: 30000000\r\n\r\n", 413),
        (DELIVERY + CHUNKED + (b"100000\r\n" + bytes(2**20) + b"\r\n") * 25 + b"1\r\nx\r\n0\r\n\r\n", 413),
        (DELIVERY + b"X-Pad: %b\r\n" % (b"x" * 8000) * 9, 431),
        (TRUSTED + b"Content-Length: 100000\r\n\r\n" + b"[" * 100_000, 400),
    ]:
        assert status_of(begin(server, data)) == status, data[:120]

    unfinished = [b"", UPLOAD, DELIVERY + b"Content-Length: 9\r\n\r\n{", DELIVERY + CHUNKED + b"5\r\n{"]
    signature = "sha256=" + hmac.new(b"hook-secret", b"{}", "sha256").hexdigest()
    with ExitStack() as stack:
        starts = [TRUSTED + CHUNKED] * 10 + unfinished * (THREADS // 2 + 8)  # more than there are threads
        slow = [stack.enter_context(begin(server, data)) for data in starts]
        assert server.request("GET", "/healthz").status_code == 200
        head = DELIVERY + f"X-Hub-Signature-256: {signature}\r\nContent-Length: 2\r\n\r\n".encode()
        assert status_of(begin(server, head + b"{}")) == 200
        in_chunks = iter([json.dumps(RUN).encode(), b" " * 2**21])
        assert server.request("POST", "/webhooks/nightly", "upload-secret", data=in_chunks).status_code == 202
        assert {status_of(client) for client in slow} == {408}
    assert "Traceback" not in server.process.output
