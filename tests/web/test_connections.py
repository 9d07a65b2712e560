import socket

import pytest

from bot.web import connections
from bot.web.connections import PacedSocket


@pytest.fixture
def ends(monkeypatch):
    monkeypatch.setattr(connections, "PATIENCE_SECONDS", 0.1)
    ours, client = socket.socketpair()
    with PacedSocket(ours, lambda: False) as paced, client:
        yield paced, client


def test_a_silent_client_gets_408_even_if_authenticated(ends):
    paced, client = ends
    paced.is_authenticated = True
    with pytest.raises(ConnectionResetError):
        paced.recv(10)
    assert client.recv(1000).startswith(b"HTTP/1.1 408")


def test_a_trickle_does_not_earn_its_time_back(ends):
    paced, _ = ends
    for _ in range(3):
        paced._account(connections.time.monotonic() - 0.05, moved=1)
    with pytest.raises(ConnectionResetError):
        paced.recv(10)


def test_a_client_that_does_not_read_is_dropped(ends):
    with pytest.raises(ConnectionResetError):
        ends[0].sendall(bytes(2**23))
