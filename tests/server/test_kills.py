"""`kill -9` at the worst moments. Each kill also checks that no child process is left."""

import pytest

from tests.nights import REPO
from tests.server.process import wait_for
from tests.server.stories import nights, outline


@pytest.mark.parametrize("after", [False, True], ids=["before", "after"])
def test_killed_at_each_kind_of_write(hub, server, after):
    bad, fixed = nights(REPO, resnet50="FP")

    killed = server.start().kill_at(hub, "POST", "/issues$", after)
    server.upload(bad)
    killed()
    assert outline(hub, REPO) == ([("open", 0)] if after else [])
    server.start().settle()
    assert outline(hub, REPO) == [("open", 0)]

    killed = server.kill_at(hub, "POST", "/comments$", after)
    server.upload(fixed)
    killed()
    assert outline(hub, REPO) == [("open", 1 if after else 0)]

    killed = server.kill_at(hub, "PATCH", "/issues/1$", after)
    server.start_worker()  # not `start`, which waits for an answer that the kill may prevent
    killed()
    assert outline(hub, REPO) == [("closed" if after else "open", 1)]

    server.start().settle()
    assert outline(hub, REPO) == [("closed", 1)]
    assert [write.method for write in hub.writes] == ["POST", "POST", "PATCH"]


def test_an_accepted_run_survives_a_kill(hub, server):
    (bad,) = nights(REPO, resnet50="F")
    # With no worker, the kill is sure to come before any work.
    assert server.start("--no-worker").upload(bad).status_code == 202
    server.process.kill()
    assert outline(hub, REPO) == []
    server.start().settle()
    assert outline(hub, REPO) == [("open", 0)]
    assert server.upload(bad).status_code == 200


def test_a_stop_while_the_web_server_is_starting_is_no_error(server):
    process = server.spawn("serve", "--port", "0")
    wait_for(lambda: "listening on" in process.output, "the start-up message")
    assert process.stop_all() == 0
