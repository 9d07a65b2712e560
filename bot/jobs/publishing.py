"""The jobs that write to GitHub."""

from functools import partial

from msgspec.structs import replace

from bot.github.errors import GitHubError, Unavailable
from bot.jobs.culprit_uploads import UPLOADS, take_uploaded_logs
from bot.jobs.culprits import tell_of_culprit
from bot.jobs.noticing import look_at
from bot.jobs.queue import Kind
from bot.jobs.services import Services
from bot.jobs.summaries import queue_summary
from bot.publish.commit_logs import fetch_commit_logs
from bot.publish.issue_sync import IssueSync
from bot.publish.once import Once, Unsettled
from bot.render.suspects import sole_suspect
from bot.store.guilty_logs import waiting_uploads
from bot.store.jobs import Job
from bot.store.publications import get_publication, open_issues_blaming, save_publication
from bot.triage.issue import Issue


def sync_issue(services: Services, job: Job) -> None:
    if services.github is None:
        raise Unavailable("this issue belongs on GitHub, and the bot now has no credentials")
    remote = look_at(services, job.repo, job.subject).remote
    views = services.views()
    issue = views.issues(job.repo).get(job.subject)
    assert issue, "issues are never deleted"
    errors = fetch_commit_logs(services.engine, services.github, views.context(issue), issue)
    once = Once(services.now, services.settings.write_interval)
    # Made afresh for each step, since it reads the publication once and linking changes that.
    sync = partial(IssueSync, services.engine, services.github, views, issue, once)
    if remote is None and (remote := sync().ensure_exists()) and remote.state == "closed":
        raise Unsettled("a person closed the issue before we had found it")
    if remote:
        _link_by_culprit(services, issue)  # only now can the others name it
        sync().run(remote)
    if remote and _passing_fault(errors):
        with services.engine.begin() as connection:
            services.queue.add(connection, job.repo, Kind.COMMIT_LOG, issue.id)
    with services.engine.begin() as connection:
        queue_summary(services, connection, issue.stream)  # the issue may have got its number, or closed
        if waiting_uploads(connection, job.repo):  # their night was waiting for its other shards
            services.queue.add(connection, job.repo, Kind.COMMIT_LOG, UPLOADS)
    if remote:
        tell_of_culprit(services, issue)


def _link_by_culprit(services: Services, issue: Issue) -> None:
    repo, context = issue.stream.repo, services.views().context(issue)
    with services.engine.begin() as connection:
        publication = get_publication(connection, repo, issue.id)
        if publication.culprit != (culprit := sole_suspect(context, issue)):
            save_publication(connection, repo, issue.id, replace(publication, culprit=culprit))
            former = open_issues_blaming(connection, repo, publication.culprit) if publication.culprit else []
            for other in [*context.same_culprit, *former]:
                services.queue.add(connection, repo, Kind.SYNC, other)


def complete_commit_log(services: Services, job: Job) -> None:
    if job.subject == UPLOADS:
        take_uploaded_logs(services, job.repo)
        return
    views = services.views()
    issue = views.issues(job.repo).get(job.subject)
    if services.github is None or issue is None:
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
