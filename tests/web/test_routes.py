import gzip
import hashlib
import hmac
import json

import pytest
from sqlalchemy import func, select

from bot.store import tables
from tests.live import ADMIN, UPLOADER
from tests.nights import night, result

RUN = night(1, result("resnet"))


def stored_rows(bot):
    with bot.engine.connect() as connection:
        counts = (select(func.count()).select_from(table) for table in tables.metadata.tables.values())
        return sum(connection.scalar(count) for count in counts)


def test_a_run_is_accepted_once_however_it_is_encoded(bot):
    first = bot.upload(RUN)
    packed = gzip.compress(json.dumps(RUN, indent=2, sort_keys=True).encode())
    again = bot.client.post("/webhooks/nightly", data=packed, headers=UPLOADER)
    assert (first.status_code, again.status_code, again.json) == (202, 200, first.json)


@pytest.mark.parametrize(
    ("body", "status", "field"),
    [
        (b"{", 400, "JSON"),
        (b"[" * 100_000, 400, "nest"),
        (b"\x1f\x8bnot gzip", 400, "gzip"),
        (RUN | {"date": "2999-01-01"}, 422, "date"),
        (RUN | {"results": [{"name": "resnet"}]}, 422, "results[0]"),
        (RUN | {"job": "guess"}, 422, "job"),
        (RUN | {"repo": "acme/other", "nightly": "gpu"}, 403, "repo"),
        (RUN | {"repo": "acme/other"}, 403, "repo"),
    ],
    ids=lambda value: str(value)[:20],
)
def test_bad_input_names_the_field_and_stores_nothing(bot, body, status, field):
    before = stored_rows(bot)
    data = body if isinstance(body, bytes) else json.dumps(body)
    response = bot.client.post("/webhooks/nightly", data=data, headers=UPLOADER)
    assert (response.status_code, stored_rows(bot)) == (status, before)
    assert field in response.json["error"]


def test_an_oversized_body_is_refused_unread(bot):
    size = {"CONTENT_LENGTH": str(2**30)}
    response = bot.client.post("/webhooks/nightly", data=b"{}", headers=UPLOADER, environ_overrides=size)
    assert response.status_code == 413


@pytest.mark.parametrize("value", ["", "Bearer", "Bearer wrong", "Basic upload-secret", "Bearer é"])
def test_uploads_need_the_token(bot, value):
    assert bot.client.post("/webhooks/nightly", json=RUN, headers={"Authorization": value}).status_code == 401


@pytest.mark.parametrize("path", ["/api/status", "/metrics", "/"])
def test_the_upload_token_reads_nothing_else(bot, path):
    codes = [bot.client.get(path, headers=headers).status_code for headers in ({}, UPLOADER, ADMIN)]
    assert codes == [401, 401, 200]


@pytest.mark.parametrize(
    ("secret", "signer", "accepted"), [("s", "s", True), ("s", "x", False), ("", "", False)]
)
def test_deliveries_need_the_signature(bot, secret, signer, accepted):
    bot.restart(NIGHTLYBOT_WEBHOOK_SECRET=secret)
    signature = "sha256=" + hmac.new(signer.encode(), b"{}", hashlib.sha256).hexdigest()
    headers = {"X-Hub-Signature-256": signature, "X-GitHub-Event": "ping"}
    response = bot.client.post("/webhooks/github", data=b"{}", headers=headers)
    assert response.status_code == (200 if accepted else 401)


def test_signing_in_shows_preview_issues_as_text(bot):
    bot.restart(preview=True)
    bot.send(night(1, result("<script>alert(1)</script>")))
    assert bot.client.post("/sign-in", data={"token": "upload-secret"}).status_code == 401
    home = bot.client.post("/sign-in", data={"token": "admin-secret"}, follow_redirects=True)
    assert 'href="/issues/acme/torch/1"' in home.text
    page = bot.client.get("/issues/acme/torch/1").text
    assert ("&lt;script&gt;" in page, "<script" in page) == (True, False)
    assert bot.client.get("/issues/acme/torch/2").status_code == 404
