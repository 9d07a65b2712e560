"""GitHub Actions' OIDC issuer, and the address at which a job asks for its token, on loopback."""

import json
import threading
import time
from functools import cache
from http.server import BaseHTTPRequestHandler, HTTPServer
from urllib.parse import parse_qs, urlsplit

import jwt
from cryptography.hazmat.primitives.asymmetric import rsa

from tests.nights import REPO

AUDIENCE = "https://bot.example"
CLAIMS = {
    "repository": REPO,
    "repository_id": "42",
    "ref": "refs/heads/main",
    "head_ref": "",
    "event_name": "schedule",
    "workflow_ref": f"{REPO}/.github/workflows/nightly.yml@refs/heads/main",
}


@cache
def private_key(name):
    return rsa.generate_private_key(65537, 2048)


class LocalIssuer(HTTPServer):
    def __init__(self):
        super().__init__(("127.0.0.1", 0), _Handler)
        self.url = f"http://127.0.0.1:{self.server_port}"
        self.published, self.paths, self.is_down = ["first"], [], False
        self.job_environ = {
            "ACTIONS_ID_TOKEN_REQUEST_URL": f"{self.url}/token?api-version=2.0",
            "ACTIONS_ID_TOKEN_REQUEST_TOKEN": "job-secret",
        }

    def __enter__(self):
        threading.Thread(target=self.serve_forever, args=[0.02], daemon=True).start()
        return self

    def __exit__(self, *_):
        self.shutdown()
        self.server_close()

    def claims(self, **changes):
        claims = CLAIMS | {"iss": self.url, "aud": AUDIENCE, "exp": int(time.time()) + 300} | changes
        return {name: value for name, value in claims.items() if value is not None}

    def token(self, kid="first", signer=None, **changes):
        return jwt.encode(self.claims(**changes), private_key(signer or kid), "RS256", {"kid": kid})

    def answer(self, path, query, authorization):
        self.paths.append(path)
        if self.is_down:
            return 503, {}
        if path == "/.well-known/openid-configuration":
            return 200, {"issuer": self.url, "jwks_uri": f"{self.url}/keys"}
        if path == "/keys":
            to_jwk = jwt.algorithms.RSAAlgorithm.to_jwk
            keys = [to_jwk(private_key(kid).public_key(), True) | {"kid": kid} for kid in self.published]
            return 200, {"keys": keys}
        if authorization != "Bearer job-secret" or "api-version" not in query:
            return 403, {}
        return 200, {"value": self.token(aud=query["audience"][0], jti=str(len(self.paths)))}


class _Handler(BaseHTTPRequestHandler):
    def do_GET(self):
        url = urlsplit(self.path)
        status, answer = self.server.answer(url.path, parse_qs(url.query), self.headers["Authorization"])
        self.send_response(status)
        self.end_headers()
        self.wfile.write(json.dumps(answer).encode())

    def log_message(self, *_):
        pass
