"""The jobs that write to GitHub."""

from bot.github.errors import GitHubError, Unavailable
from bot.jobs.queue import Kind
from bot.jobs.services import Services
from bot.publish.commit_logs import fetch_commit_logs
from bot.publish.issue_sync import IssueSync
from bot.publish.once import Once
from bot.store.jobs import Job


def sync_issue(services: Services, job: Job) -> None:
    views = services.views()
    issue = views.issues(job.repo).get(job.subject)
    if services.github is None:
        raise Unavailable("this issue belongs on GitHub, and the bot now has no credentials")
    assert issue, "issues are never deleted"
    errors = fetch_commit_logs(services.engine, services.github, views.context(issue), issue)
    once = Once(services.now, services.settings.write_interval)
    IssueSync(services.engine, services.github, views, issue, once).run()
    if _passing_fault(errors):
        with services.engine.begin() as connection:
            services.queue.add(connection, job.repo, Kind.COMMIT_LOG, issue.id)


def complete_commit_log(services: Services, job: Job) -> None:
    views = services.views()
    issue = views.issues(job.repo).get(job.subject)
    if services.github is None or issue is None or not issue.is_open:
        return
    if fault := _passing_fault(
        fetch_commit_logs(services.engine, services.github, views.context(issue), issue)
    ):
        raise fault
    with services.engine.begin() as connection:
        services.queue.add(connection, job.repo, Kind.SYNC, issue.id)


def _passing_fault(errors: list[GitHubError]) -> Unavailable | None:
    """A refusal, such as an unknown commit, is only asked about again with the next night."""
    return next((error for error in errors if isinstance(error, Unavailable)), None)
