"""Check that a token is from GitHub Actions and meant for this server."""

import logging
import math
import threading
from collections.abc import Callable
from typing import Any
from urllib.parse import urlsplit

import jwt
import requests

logger = logging.getLogger(__name__)

KEYS_FRESH_SECONDS = 3600
KEYS_USABLE_SECONDS = 24 * 3600  # while the issuer cannot be reached
FETCH_PAUSE_SECONDS = 60  # anyone can send an unknown key id
_CLOCK_SKEW = 60


class BadToken(Exception):
    """The message is safe to show."""


class IssuerDown(Exception):
    pass


class Issuer:
    def __init__(self, url: str, clock: Callable[[], float]) -> None:
        self._url, self._clock = url, clock
        self._keys: dict[str, jwt.PyJWK] = {}
        self._tried_at = self._fetched_at = -math.inf
        self._fetching = threading.Lock()

    def claims(self, token: str, audience: str) -> dict[str, Any]:
        try:
            header = jwt.get_unverified_header(token)
            if header.get("alg") != "RS256":
                raise BadToken("it is not signed with RS256")
            return jwt.decode(
                token,
                self._key(header.get("kid", "")),
                algorithms=["RS256"],
                audience=audience,
                issuer=self._url,
                leeway=_CLOCK_SKEW,
                options={"require": ["exp", "iss", "aud"]},
            )
        except jwt.InvalidAudienceError:
            raise BadToken(f"its audience must be {audience}") from None
        except (jwt.PyJWTError, ValueError, RecursionError) as error:
            raise BadToken(str(error)[:200]) from None

    def _key(self, key_id: str) -> jwt.PyJWK:
        if key_id not in self._keys or self._clock() - self._fetched_at > KEYS_FRESH_SECONDS:
            with self._fetching:
                self._refresh()
        key = self._keys.get(key_id)
        if key and self._clock() - self._fetched_at <= KEYS_USABLE_SECONDS:
            return key
        if self._fetched_at < self._tried_at:
            raise IssuerDown(f"the keys of {self._url} cannot be fetched")
        raise BadToken(f"its key is not one of {self._url}")

    def _refresh(self) -> None:
        now = self._clock()
        if now - self._tried_at < FETCH_PAUSE_SECONDS:
            return
        self._tried_at = now
        try:
            address = _get(f"{self._url}/.well-known/openid-configuration")["jwks_uri"]
            if urlsplit(address)[:2] != urlsplit(self._url)[:2]:
                raise ValueError("jwks_uri is on another host")
            keys = jwt.PyJWKSet.from_dict(_get(address)).keys
        except (OSError, jwt.PyJWTError, ValueError, LookupError, TypeError, AttributeError) as error:
            logger.error("the OIDC keys of %s cannot be fetched: %r", self._url, error)
            return
        self._keys = {key.key_id: key for key in keys if key.key_id and key.algorithm_name == "RS256"}
        self._fetched_at = now


def _get(url: str) -> Any:
    response = requests.get(url, timeout=5, allow_redirects=False)
    response.raise_for_status()
    return response.json()
