"""A case's whole output or a bisection's whole log, for whoever holds the link."""

from flask import Blueprint, Response, abort

from bot.jobs.services import Services
from bot.logs.clean import clean
from bot.logs.redact import redact
from bot.results.model import CaseKey, Run
from bot.store.expiry import lost_by
from bot.store.guilty_logs import find_guilty_log
from bot.store.log_links import find_log
from bot.store.runs import load_run


def logs(services: Services) -> Blueprint:
    routes = Blueprint("logs", __name__)

    @routes.get("/logs/<token>")
    def log(token: str) -> Response:
        with services.engine.connect() as connection:
            place = find_log(connection, token) or abort(404, "there is no such log")
            run = load_run(connection, place.run)
            if lost_by(connection, place.run):
                abort(410, "this log has expired")
        return _as_text(redact(clean(_output(run, place.key))))

    @routes.get("/logs/<token>/<name>")
    def guilty_log(token: str, name: str) -> Response:
        """The name is only what a browser saves it as. The log was redacted before it was stored."""
        with services.engine.connect() as connection:
            return _as_text(find_guilty_log(connection, token) or abort(404, "there is no such log"))

    return routes


def _as_text(log: str) -> Response:
    return Response(
        log, mimetype="text/plain", headers={"X-Robots-Tag": "noindex", "Cache-Control": "private"}
    )


def _output(run: Run, key: CaseKey) -> str:
    found = [
        result.log for result in run.results if result.name == key.name and result.key(run.config) == key
    ]
    # A case that was inferred to be killed has no result of its own.
    found = found or [death.log for death in run.deaths if death.config.items() <= dict(key.config).items()]
    return "\n".join(found)
