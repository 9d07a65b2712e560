"""The other host, which serves artifacts and logs to whoever has a signed link."""

import secrets

from tests.fake_github.messages import Reply
from tests.fake_github.server import Server


class Storage:
    def __init__(self):
        self.requests = []
        self.failures = []  # statuses to answer with, before it works again
        self._files = {}
        self._server = None

    def link(self, content):
        if not self._server:
            self._server = Server(self._respond)
            self._server.start()
        signature = secrets.token_hex(8)
        self._files[signature] = content
        return f"http://127.0.0.1:{self._server.port}/blob?sig={signature}"

    @property
    def leaks(self):
        return [
            "a credential went to the storage host" for r in self.requests if "authorization" in r.headers
        ]

    def close(self):
        if self._server:
            self._server.close()

    def _respond(self, request):
        self.requests.append(request)
        if self.failures:
            return Reply(self.failures.pop(0), b"")
        content = self._files.get(request.query.get("sig"))
        return (
            Reply(404, b"") if content is None else Reply(200, content, {"content-type": "application/zip"})
        )
