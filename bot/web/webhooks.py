"""The two webhooks. They authenticate, validate, store and answer; they never call GitHub."""

from datetime import UTC, datetime

from flask import Blueprint, request
from flask.typing import ResponseReturnValue

from bot.jobs.intake import accept_run
from bot.jobs.services import Services
from bot.results.decode import decode_run, gunzip
from bot.web.access import require_signature, require_uploader

MAX_DELIVERY_BYTES = 25 * 2**20  # GitHub sends nothing larger
_GZIP = b"\x1f\x8b"


def webhooks(services: Services) -> Blueprint:
    routes = Blueprint("webhooks", __name__, url_prefix="/webhooks")

    @routes.post("/nightly")
    def nightly() -> ResponseReturnValue:
        require_uploader(services.settings)
        payload = request.get_data(cache=False)
        if payload.startswith(_GZIP):
            payload = gunzip(payload)
        run_id, is_new = accept_run(
            services, decode_run(payload, datetime.fromtimestamp(services.now(), UTC).date())
        )
        return {"run": run_id}, 202 if is_new else 200

    @routes.post("/github")
    def github() -> ResponseReturnValue:
        request.max_content_length = MAX_DELIVERY_BYTES
        require_signature(services.settings, request.get_data())
        return {"ignored": "the bot needs no event of this kind"}, 200

    return routes
