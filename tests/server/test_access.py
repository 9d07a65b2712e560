"""Tokens on the real server."""

import json

from tests.issuer import AUDIENCE, LocalIssuer
from tests.nights import REPO, night, result
from tests.server.harness import nightly_of

RUN = night(1, result("a"), nightly=nightly_of(REPO))


def test_submit_needs_no_secret_under_actions(server, tmp_path):
    (tmp_path / "run.json").write_text(json.dumps(RUN))
    with LocalIssuer() as issuer:
        server.list_repo(REPO, oidc=f"{{repository: {REPO}}}")
        server.environ |= {"NIGHTLYBOT_OIDC_ISSUER": issuer.url, "NIGHTLYBOT_OIDC_AUDIENCE": AUDIENCE}
        server.start()
        server.environ |= issuer.job_environ | {"NIGHTLYBOT_UPLOAD_TOKEN": ""}
        output = server.run("submit", "run.json", "--server", server.url, "--wait")
    assert "opened #1" in output
    assert not any(secret in output + server.process.output for secret in ("eyJ", "job-secret"))
