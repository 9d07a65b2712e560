"""What people do on the site, behind the bot's back. None of it shows in the request log."""

from tests.fake_github import comments, contents, issues, pulls
from tests.fake_github.state import PERSON, Event


class People:
    """The part of FakeGitHub that acts for people."""

    def person_opens(self, repo, title, body="", labels=(), author=PERSON, pull_request=False):
        with self.state.lock:
            issue = issues.open_issue(self.state, repo, title, body, author, labels)
            issue.pull_request = pull_request
            return issue

    def person_edits(self, repo, number, *, title=None, body=None, author=PERSON):
        given = {"title": title, "body": body}
        self._edit(repo, number, author, **{name: text for name, text in given.items() if text is not None})

    def person_closes(self, repo, number, reason="completed", author=PERSON, commit=None, duplicate_of=None):
        """`duplicate_of` is a number, or an issue of any repository."""
        with self.state.lock:
            issue = self._edit(repo, number, author, state="closed", state_reason=reason)
            issue.events[-1].commit = commit
            is_number = isinstance(duplicate_of, int)
            issue.duplicate_of = self.issue(repo, duplicate_of) if is_number else duplicate_of

    def person_reopens(self, repo, number):
        self._edit(repo, number, PERSON, state="open")

    def person_comments(self, repo, number, body, author=PERSON):
        with self.state.lock:
            return comments.add(self.state, self.issue(repo, number), body, author)

    def person_adds_label(self, repo, number, label):
        with self.state.lock:
            issues.label(self._edit(repo, number, PERSON), [label])

    def person_removes_label(self, repo, number, label):
        with self.state.lock:
            self._edit(repo, number, PERSON).labels.remove(label)
            event = Event(next(self.state.ids), "unlabeled", PERSON, self.state.now(), label=label)
            self.issue(repo, number).events.append(event)

    def person_pushes(self, repo, files):
        """Change files on the default branch; None removes one. Returns the payload of the `push` event."""
        with self.state.lock:
            home = self.state.repo(repo)
            home.head = contents.commit(home, home.head, files)
            repository = {"full_name": home.name, "default_branch": "main"}
            return {"ref": "refs/heads/main", "after": home.head, "repository": repository}

    def person_proposes(self, repo, files, number=None, fork=None):
        """Open a pull request, or push to one. Returns the payload of the `pull_request` event."""
        with self.state.lock:
            home = self.state.repo(repo)
            action = "synchronize" if number else "opened"
            number = number or self.person_opens(repo, "A change", pull_request=True).number
            base, before = home.pulls.get(number, (home.head, home.head))
            home.pulls[number] = base, contents.commit(home, before, files)
            home.forks[number] = fork
            home.issues[number].updated_at = self.state.now()
            head = {"sha": home.pulls[number][1], "repo": {"full_name": fork or home.name}}
            return {
                "action": action,
                "number": number,
                "pull_request": {"number": number, "head": head},
                "repository": {"full_name": home.name, "default_branch": "main"},
            }

    def pull(self, repo, number):
        """A pull request's live details: set `draft`, `base_ref`, `commits` and so on here."""
        return pulls.details(self.state.repo(repo), number)

    def person_reviews(self, repo, number, state="APPROVED", author=PERSON):
        with self.state.lock:
            self.pull(repo, number).reviews.append((author, state, self.state.repo(repo).pulls[number][1]))

    def lock(self, repo, number, locked=True):
        with self.state.lock:
            self._edit(repo, number, PERSON).locked = locked

    def delete(self, repo, number):
        with self.state.lock:
            del self.state.repo(repo).issues[number]
            self.state.repo(repo).deleted.add(number)

    def transfer(self, repo, number, to):
        """Returns the issue, with its new repo and number."""
        with self.state.lock:
            source, target = self.state.repo(repo), self.state.repo(to)
            issue = source.moved[number] = target.add(source.issues.pop(number))
            return self._edit(to, issue.number, PERSON)

    def _edit(self, repo, number, actor, **fields):
        with self.state.lock:
            issue = self.issue(repo, number)
            issues.edit(self.state, issue, actor, fields)
            return issue
