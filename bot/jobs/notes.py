"""The job that posts a note: a reply to a command, or a cc."""

from contextlib import suppress
from functools import partial

from bot.github.client import GitHub
from bot.github.errors import Gone, Refused, Unavailable
from bot.github.types import RemoteComment, RemoteIssue
from bot.jobs.services import Services
from bot.publish.issue_sync import IssueSync
from bot.publish.once import Once
from bot.render.markers import comment_marker
from bot.render.replies import referenced, with_references
from bot.store.jobs import Job
from bot.store.notes import Note, find_note, update_note
from bot.store.publications import get_publication


def github_of(services: Services) -> GitHub:
    if services.github is None:
        raise Unavailable("this work belongs on GitHub, and the bot now has no credentials")
    return services.github


def post_note(services: Services, job: Job) -> None:
    with services.engine.connect() as connection:
        note = find_note(connection, id=job.subject)
    if note is None or note.done:
        return
    with suppress(Gone):
        remote = github_of(services).get_issue(job.repo, note.number)
        if not remote.locked:
            _post(services, job.repo, note, remote)
    _update(services, note, done=True)


def _post(services: Services, repo: str, note: Note, remote: RemoteIssue) -> None:
    github, once = github_of(services), Once(services.now, services.settings.write_interval)
    marker, views = comment_marker(note.token), services.views()
    text = "\n\n---\n\n".join(note.parts)
    for issue_id in referenced(text):
        if issue := views.issues(repo).get(issue_id):
            with suppress(Refused):  # that issue's own job reports it
                IssueSync(services.engine, github, views, issue, once).ensure_exists()
    text = with_references(text, partial(_reference, services, repo, remote.repo))

    def find() -> RemoteComment | None:
        comments = github.list_comments(remote.repo, remote.number)
        return next((comment for comment in comments if marker in comment.body), None)

    text = f"{text}\n\n{marker}"
    if note.comment_id is not None:
        with suppress(Refused):  # a person may have deleted it
            github.edit_comment(remote.repo, note.comment_id, text)
        return
    comment = once.create(
        attempted_at=note.attempted_at,
        note_attempt=lambda when: _update(services, note, attempted_at=when),
        find=find,
        create=lambda: github.create_comment(remote.repo, remote.number, text),
    )
    if note.attempted_at is not None and comment.body != text:  # found, as an earlier attempt wrote it
        github.edit_comment(remote.repo, comment.id, text)
    _update(services, note, comment_id=comment.id)


def _reference(services: Services, repo: str, seen_from: str, issue_id: int) -> str:
    with services.engine.connect() as connection:
        target = get_publication(connection, repo, issue_id)
    if target.number is None:
        return "an issue that GitHub has so far refused to open"
    return f"{'' if target.repo.lower() == seen_from.lower() else target.repo}#{target.number}"


def _update(services: Services, note: Note, **values: object) -> None:
    with services.engine.begin() as connection:
        update_note(connection, note.id, **values)
