"""Earlier answers to GETs. Asking whether one still holds costs nothing of the rate limit."""

import hashlib
import sys
import threading
from collections import OrderedDict
from collections.abc import Callable
from dataclasses import replace

import msgspec

from bot.github.connection import Query
from bot.github.replies import Reply

MOST_BYTES = 32 * 2**20
_OVERHEAD = 4096  # of an entry: its key and headers
_DEFAULT_PAGE_SIZE = 30


class Etags:
    def __init__(self) -> None:
        self._lock = threading.Lock()
        self._replies: OrderedDict[bytes, Reply] = OrderedDict()
        self._bytes = 0

    def get(self, token: str, path: str, query: Query, send: Callable[[str], Reply]) -> Reply:
        """`send` takes an ETag, or "". GitHub is always asked, so no answer is stale."""
        key = hashlib.sha256(repr((token, path, sorted(query.items()))).encode()).digest()
        with self._lock:
            known = self._replies.get(key)
        reply = send(known.headers["etag"] if known else "")
        if known and reply.status == 304:
            reply = replace(known, headers={**known.headers, **reply.headers})
        if reply.status < 500:
            self._keep(key, reply if _can_be_reused(reply, query) else None)
        return reply

    def _keep(self, key: bytes, reply: Reply | None) -> None:
        with self._lock:
            if old := self._replies.pop(key, None):
                self._bytes -= _size(old)
            if reply:
                self._replies[key] = reply
                self._bytes += _size(reply)
            while self._bytes > MOST_BYTES:
                self._bytes -= _size(self._replies.popitem(last=False)[1])


def _size(reply: Reply) -> int:
    return sys.getsizeof(reply.text) + _OVERHEAD


def _can_be_reused(reply: Reply, query: Query) -> bool:
    if reply.status != 200 or "etag" not in reply.headers or _size(reply) > MOST_BYTES // 8:
        return False
    try:
        if not reply.text.lstrip().startswith("["):
            msgspec.json.decode(reply.text, type=msgspec.Raw)
            return True  # a listing inside an object comes with its total, which a further page changes
        items = msgspec.json.decode(reply.text, type=list[msgspec.Raw])
    except msgspec.DecodeError:
        return False
    # An ETag covers only the body: a full last page keeps its own when a further page appears.
    return reply.next_page() is not None or len(items) < int(query.get("per_page", _DEFAULT_PAGE_SIZE))
