"""Fetch a file from the short-lived link that GitHub redirects to. No credential goes there."""

from collections.abc import Iterator
from urllib.parse import urlsplit

import requests

from bot.github.connection import MAX_REDIRECTS, TIMEOUT
from bot.github.errors import Gone, Refused, Unavailable

_CHUNK = 2**16


class TooLarge(Refused):
    def __init__(self, call: str, limit: int) -> None:
        super().__init__(f"{call}: larger than {limit:,} bytes", 413)


def fetch(call: str, link: str, limit: int, *, allow_http: bool) -> Iterator[bytes]:
    """The link is signed, so no message quotes it. It lasts a minute; a retry asks for a new one."""
    try:
        if urlsplit(link).scheme not in (("https", "http") if allow_http else ("https",)):
            raise Refused(f"{call}: the download link is not an https address", 400)
        with requests.Session() as session:
            session.max_redirects = MAX_REDIRECTS
            # Without an `auth`, requests would look for one in ~/.netrc.
            with session.get(link, stream=True, timeout=TIMEOUT, auth=lambda request: request) as response:
                yield from _body(call, response, limit)
    except (requests.RequestException, ValueError) as error:
        raise Unavailable(f"{call}: the download failed ({type(error).__name__})") from None


def _body(call: str, response: requests.Response, limit: int) -> Iterator[bytes]:
    if response.status_code != 200:
        message = f"{call}: the download answered {response.status_code}"
        raise Gone(message) if response.status_code in (404, 410) else Unavailable(message)
    size = 0
    for chunk in response.iter_content(_CHUNK):
        size += len(chunk)
        if size > limit:
            raise TooLarge(call, limit)
        yield chunk
