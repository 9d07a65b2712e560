"""Inputs that fuzzing found."""

import hmac
import json

from tests.nights import REPO


def test_a_number_that_no_issue_can_have_is_refused(bot):
    bot.set_rules("subscribers: {vision: [lead]}\n")
    bot.restart()
    for event, subject, action in [
        ("issues", "issue", "closed"),
        ("issues", "issue", "labeled"),
        ("pull_request", "pull_request", "labeled"),
    ]:
        for number in (10**30, 2**31, -1):
            payload = {"action": action, "label": {"name": "vision"}, subject: {"number": number}}
            body = json.dumps(payload | {"repository": {"full_name": REPO}}).encode()
            signature = "sha256=" + hmac.new(b"hook-secret", body, "sha256").hexdigest()
            headers = {"X-GitHub-Event": event, "X-Hub-Signature-256": signature}
            answer = bot.client.post("/webhooks/github", data=body, headers=headers)
            assert (answer.status_code, f"{subject}.number" in answer.json["error"]) == (422, True)
