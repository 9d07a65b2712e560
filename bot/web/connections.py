"""A gunicorn worker that slow clients cannot tie up. Its own waits on a client for ever."""

import errno
import json
import socket
import time
from collections.abc import Callable
from contextlib import suppress
from typing import Any

from gunicorn.workers.gthread import ThreadWorker

THREADS = 128  # one a connection; `lanes` bounds how many of them do real work
PATIENCE_SECONDS = 10.0
CROWDED_SECONDS = 1.0
MIN_BYTES_A_SECOND = 16 * 2**10
MAX_HEAD_BYTES = 64 * 2**10
_LINGER_SECONDS = 2.0
_GLANCE_SECONDS = 0.25


class PacedSocket(socket.socket):
    """Waiting for the client uses up patience, and its bytes earn it back. Our own delays cost it nothing."""

    def __init__(self, accepted: socket.socket, is_crowded: Callable[[], bool]) -> None:
        super().__init__(fileno=accepted.detach())
        self.allowance = MAX_HEAD_BYTES  # whoever reads a larger body raises it, piece by piece
        self.is_authenticated = False
        self._is_crowded = is_crowded
        self._patience, self._waited, self._is_over = PATIENCE_SECONDS, 0.0, False

    def recv(self, size: int, flags: int = 0, /) -> bytes:
        if self._is_over:
            return b""
        if self.allowance <= 0:
            raise self._refuse("431 Request Header Fields Too Large", "headers or chunk framing: too large")
        while not self._is_too_slow():
            began = time.monotonic()
            self.settimeout(_GLANCE_SECONDS)
            try:
                data = super().recv(min(size, self.allowance), flags)
            except TimeoutError:
                self._account(began, 0)
            else:
                self._account(began, len(data))
                self.allowance -= len(data)
                return data
        raise self._refuse("408 Request Timeout", "the request arrived too slowly")

    def sendall(self, data: Any, flags: int = 0, /) -> None:
        rest = memoryview(data)
        while rest:
            if self._is_over or self._is_too_slow():
                self._is_over = True
                raise ConnectionResetError(errno.ECONNRESET, "the client is too slow")
            began, sent = time.monotonic(), 0
            self.settimeout(_GLANCE_SECONDS)
            with suppress(TimeoutError):
                sent = self.send(rest, flags)
            self._account(began, sent)
            rest = rest[sent:]

    def finish(self) -> None:
        """Discard what still comes for a moment, since closing on unread bytes can destroy the answer."""
        self._is_over = True
        deadline = time.monotonic() + _LINGER_SECONDS
        with suppress(OSError):
            self.shutdown(socket.SHUT_WR)
            self.settimeout(_GLANCE_SECONDS)
            while time.monotonic() < deadline and not self._is_crowded() and super().recv(2**16):
                pass

    def _account(self, began: float, moved: int) -> None:
        waited = time.monotonic() - began
        self._waited += waited
        self._patience = min(PATIENCE_SECONDS, self._patience - waited + moved / MIN_BYTES_A_SECOND)

    def _is_too_slow(self) -> bool:
        in_the_way = not self.is_authenticated and self._waited > CROWDED_SECONDS and self._is_crowded()
        return in_the_way or self._patience <= 0

    def _refuse(self, status: str, cause: str) -> OSError:
        body = json.dumps({"error": cause})
        head = f"HTTP/1.1 {status}\r\nConnection: close\r\nContent-Type: application/json\r\n"
        with suppress(OSError):
            self.send(f"{head}Content-Length: {len(body)}\r\n\r\n{body}".encode())
        self._is_over = True
        return ConnectionResetError(errno.ECONNRESET, cause)  # which gunicorn drops without a traceback


class PacedWorker(ThreadWorker):  # type: ignore[misc]
    """Needs keep-alive off, so that a connection is one request."""

    def handle(self, conn: Any) -> bool:
        conn.sock = paced = PacedSocket(conn.sock, lambda: self.nr_conns > self.cfg.threads)
        conn.data_ready = True  # or gunicorn first waits for a byte in its own way
        try:
            super().handle(conn)
        finally:
            paced.finish()  # here, because gunicorn would linger in the thread that accepts connections
        return False
