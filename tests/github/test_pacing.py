import pytest

from bot.github import transport
from bot.github.client import GitHub
from bot.github.errors import Unavailable
from bot.github.pacing import Pacer
from bot.settings import load_settings

REPO = "acme/torch"


class Clock:
    def __init__(self):
        self.now = 0.0
        self.sleeps = []

    def sleep(self, seconds):
        self.sleeps.append(seconds)
        self.now += seconds


@pytest.fixture
def clock(monkeypatch):
    clock = Clock()
    monkeypatch.setattr(transport, "Pacer", lambda interval: Pacer(interval, lambda: clock.now, clock.sleep))
    return clock


def connect(hub, interval):
    return GitHub(load_settings(hub.environ() | {"NIGHTLYBOT_WRITE_INTERVAL": str(interval)}))


@pytest.mark.parametrize(("interval", "sleeps"), [(2, [1.5, 2]), (0, [])])
def test_only_writes_wait_and_only_for_the_rest_of_the_interval(hub, clock, interval, sleeps):
    client = connect(hub, interval)
    client.create_issue(REPO, "title", "", [])
    client.get_issue(REPO, 1)
    clock.now += 0.5
    client.create_comment(REPO, 1, "first")
    client.create_comment(REPO, 1, "second")
    assert clock.sleeps == sleeps


def test_limits_that_name_no_time_back_off_until_a_write_succeeds(hub, clock):
    client = connect(hub, 0)

    def wait_out_a_limit():
        hub.fail("POST", "/issues$", 429)
        with pytest.raises(Unavailable) as caught:
            client.create_issue(REPO, "title", "", [])
        clock.now += caught.value.retry_after
        return caught.value.retry_after

    assert [wait_out_a_limit() for _ in range(8)] == [60, 120, 240, 480, 960, 1920, 3600, 3600]
    client.create_issue(REPO, "title", "", [])
    assert wait_out_a_limit() == 60
    assert clock.sleeps == []
