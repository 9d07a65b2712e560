"""A GitHub that we did not write: the npm package `emulate`."""

import json
import subprocess
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path

from tests.peers.node import require_node_modules


@dataclass(frozen=True)
class Emulated:
    url: str
    token: str = "emulated-token"
    login: str = "nightly-bot"


_SEED = {
    "tokens": {Emulated.token: {"login": Emulated.login, "scopes": ["repo", "user"]}},
    "github": {
        "users": [{"login": Emulated.login}],
        "orgs": [{"login": "acme", "members": [{"login": Emulated.login, "role": "admin"}]}],
        "repos": [{"owner": "acme", "name": "torch", "auto_init": True}],
    },
}


@contextmanager
def emulated_github():
    """A fresh server that holds the repository acme/torch. Skips the test without the package."""
    library = require_node_modules() / "emulate/dist/api.js"
    command = ["node", Path(__file__).with_suffix(".mjs"), library, json.dumps(_SEED)]
    with subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE, text=True) as process:
        try:
            url = process.stdout.readline().strip()
            assert url.startswith(("http://localhost:", "http://127.0.0.1:")), f"emulate printed {url!r}"
            # It calls itself localhost, but listens on IPv4 only.
            yield Emulated(url.replace("localhost", "127.0.0.1"))
        finally:
            process.kill()
