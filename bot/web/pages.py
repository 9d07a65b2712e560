"""The pages that people read."""

from flask import Blueprint, abort, redirect, render_template, request, session, url_for
from flask.typing import ResponseReturnValue
from markupsafe import Markup

from bot.jobs.repo_rules import rules_report
from bot.jobs.services import Services
from bot.render.html import to_html
from bot.store.jobs import find_jobs
from bot.web.access import may_read_pages, same_secret


def pages(services: Services) -> Blueprint:
    routes = Blueprint("pages", __name__)
    routes.add_app_template_filter(lambda markdown: Markup(to_html(markdown)), "markdown")
    routes.context_processor(lambda: {"preview": services.settings.preview})

    @routes.before_request
    def guard() -> ResponseReturnValue | None:
        if request.endpoint == "pages.sign_in" or may_read_pages(services.settings):
            return None
        return render_template("sign_in.html"), 401

    @routes.post("/sign-in")
    def sign_in() -> ResponseReturnValue:
        request.max_content_length = 10_000
        if not same_secret(request.form.get("token", "").strip(), services.settings.admin_token):
            return render_template("sign_in.html", wrong=True), 401
        session["admin"] = True
        return redirect(url_for(".home"), 303)

    @routes.get("/")
    def home() -> ResponseReturnValue:
        headings = services.views().headings()
        with services.engine.connect() as connection:
            troubled = [job for job in find_jobs(connection) if job.error]
        return render_template(
            "home.html", issues=headings, jobs=troubled, rules_error=rules_report(services)
        )

    @routes.get("/issues/<owner>/<name>/<int(max=2147483647):issue_id>")
    def issue(owner: str, name: str, issue_id: int) -> ResponseReturnValue:
        thread = services.views().thread(f"{owner}/{name}".lower(), issue_id)
        return render_template("issue.html", thread=thread or abort(404, "there is no such issue"))

    return routes
