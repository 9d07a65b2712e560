"""Requests as bytes, for what no HTTP client would send."""

import json
import socket

from tests.server.process import PATIENCE

UPLOAD = b"POST /webhooks/nightly HTTP/1.1\r\nHost: x\r\n"
TRUSTED = UPLOAD + b"Authorization: Bearer upload-secret\r\n"
DELIVERY = b"POST /webhooks/github HTTP/1.1\r\nHost: x\r\n"
CHUNKED = b"Transfer-Encoding: chunked\r\n\r\n"


def as_body(content):
    """The last header, and the body. What is not bytes goes as JSON."""
    body = content if isinstance(content, bytes) else json.dumps(content).encode()
    return b"Content-Length: %d\r\n\r\n%b" % (len(body), body)


def begin(server, data):
    client = socket.create_connection(("127.0.0.1", int(server.port)), PATIENCE)
    client.sendall(data)
    return client


def status_of(client):
    with client:
        return int(client.recv(1000).split()[1])
