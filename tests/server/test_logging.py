import json

from tests.nights import REPO
from tests.server.stories import nights
from tests.server.wire import begin, status_of


def test_json_lines_follow_a_run_from_the_web_process_to_the_worker(server):
    server.environ["NIGHTLYBOT_LOG_FORMAT"] = "json"
    server.start().send(*nights(REPO, resnet="F"))
    assert status_of(begin(server, b"nonsense\r\n\r\n")) == 400  # gunicorn logs this itself
    assert server.process.stop() == 0
    lines = server.process.output.splitlines()
    start = next(at for at, line in enumerate(lines) if line.startswith("nightlybot is listening on "))
    assert lines[start + 4].startswith("  sign in at http://")
    records = list(map(json.loads, lines[:start] + lines[start + 5 :]))
    assert {None, "triage", "sync"} <= {one.get("kind") for one in records if one.get("run") == 1}
    assert any("Invalid request" in one["message"] for one in records)
