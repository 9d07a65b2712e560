"""The run that a request to the nightly webhook carries."""

from datetime import UTC, datetime

from flask import request

from bot.jobs.services import Services
from bot.results.decode import decode_run, gunzip
from bot.results.model import Run

_GZIP = b"\x1f\x8b"


def run_from_request(services: Services) -> Run:
    payload = request.get_data(cache=False)
    if payload.startswith(_GZIP):
        payload = gunzip(payload)
    return decode_run(payload, datetime.fromtimestamp(services.now(), UTC).date())
