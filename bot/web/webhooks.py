"""The two webhooks. They authenticate, validate, store and answer; they never call GitHub."""

import hashlib
from urllib.parse import parse_qs

from flask import Blueprint, abort, request
from flask.typing import ResponseReturnValue

from bot.jobs.deliveries import accept_delivery
from bot.jobs.intake import accept_run
from bot.jobs.services import Services
from bot.jobs.trial_exchange import accept_answer
from bot.web.access import require_signature, require_uploader
from bot.web.runners import calling_runner
from bot.web.uploads import run_from_request

MAX_DELIVERY_BYTES = 25 * 2**20  # GitHub sends nothing larger


def webhooks(services: Services) -> Blueprint:
    routes = Blueprint("webhooks", __name__, url_prefix="/webhooks")

    @routes.post("/nightly")
    def nightly() -> ResponseReturnValue:
        if (runner := calling_runner(services)) is None:
            require_uploader(services.settings)
        run = run_from_request(services)
        if runner and not run.job:
            abort(403, "job: a runner's token can only answer jobs")
        run_id, is_new = accept_answer(services, run, runner) if run.job else accept_run(services, run)
        return {"run": run_id}, 202 if is_new else 200

    @routes.post("/github")
    def github() -> ResponseReturnValue:
        request.max_content_length = MAX_DELIVERY_BYTES
        body = request.get_data()
        require_signature(services.settings, body)
        if body.startswith(b"payload="):
            body = parse_qs(body.decode(errors="replace")).get("payload", [""])[0].encode()
        guid = request.headers.get("X-GitHub-Delivery", "")[:100] or hashlib.sha256(body).hexdigest()
        if accept_delivery(services, guid, request.headers.get("X-GitHub-Event", ""), body):
            return {"delivery": guid}, 202
        return {"ignored": "nothing in the rules calls for this event"}, 200

    return routes
