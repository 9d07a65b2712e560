"""Trouble that a test has ordered."""

import re
from collections.abc import Callable
from dataclasses import dataclass

from tests.fake_github import graphql
from tests.fake_github.messages import Refusal, Reply

SECONDARY_LIMIT = "You have exceeded a secondary rate limit. Please wait a few minutes before you try again."


@dataclass
class Trigger:
    method: str  # "*" for any
    path_regex: str
    times: int | None
    after_effect: bool
    reply: Reply | None = None  # of a fault; None drops the connection
    callback: Callable | None = None

    def fires(self, request):
        if self.times == 0 or self.method not in ("*", request.method):
            return False
        if not re.search(self.path_regex, request.path):
            return False
        if self.times:
            self.times -= 1
        return True


class Faults:
    def __init__(self):
        self.failures = []
        self.hooks = []
        self.write_limit = None  # (writes, seconds)
        self.write_times = []

    def failure_for(self, request):
        return next((failure for failure in self.failures if failure.fires(request)), None)

    def callbacks_for(self, request, after_effect):
        return [
            hook.callback for hook in self.hooks if hook.after_effect == after_effect and hook.fires(request)
        ]

    def check_write_limit(self, request, now):
        if not self.write_limit or request.method == "GET" or request.path == graphql.PATH:
            return
        allowed, seconds = self.write_limit
        moment = int(now.timestamp())
        self.write_times = [time for time in self.write_times if time > moment - seconds]
        if len(self.write_times) >= allowed:
            wait = min(self.write_times, default=moment) + seconds - moment
            raise Refusal(403, SECONDARY_LIMIT, {"retry-after": str(wait)}, universal=True)
        self.write_times.append(moment)
