"""What a year of history adds to the cost of a night, and to the database. `speed` runs this."""

import random
import statistics
import string
import tempfile
import time
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

import msgspec

from bot.settings import collect_garbage_rarely
from tests.fake_github import FakeGitHub
from tests.live import UPLOADER, LiveBot
from tests.nights import REPO, night

CASES = 20_000
CYCLE = 10  # nights, after which the story repeats with other cases


def body_of(number: int, with_latency: bool) -> bytes:
    """Fifty cases fail all year, and in each cycle twenty others get two new errors for three nights."""
    chance, cycle = random.Random(number), number // CYCLE
    new_key = "".join(random.Random(cycle).choices(string.ascii_lowercase, k=8))

    def result(case: int) -> dict[str, object]:
        config = {"dtype": f"type{case % 5}", "mode": "inference"}
        known: dict[str, object] = {
            "suite": f"suite{case % 7}",
            "name": f"model{case // 5}",
            "config": config,
        }
        if case % 400 == 0:
            return known | {"status": "fail", "message": f"KeyError: '{'abcde'[case // 400 % 5]}_weight'"}
        if number % CYCLE in (3, 4, 5) and case // 20 == 50 + cycle:
            return known | {"status": "fail", "message": f"KeyError: '{new_key}_{'ab'[case % 2]}'"}
        if with_latency:
            value = round((1 + case % 97) * chance.gauss(1, 0.005 + case % 4 / 200), 3)
            known["metrics"] = {"latency": {"value": value, "unit": "ms"}}
        return known | {"status": "pass"}

    head = {"commit": "", "id": f"build-{number}", "shard": "all"}
    return msgspec.json.encode(night(number, *map(result, range(CASES)), **head))


@contextmanager
def new_bot() -> Iterator[LiveBot]:
    with tempfile.TemporaryDirectory() as folder, FakeGitHub() as hub:
        hub.add_repo(REPO)
        yield LiveBot(Path(folder), hub)


def cpu_seconds(bot: LiveBot, body: bytes) -> float:
    start = time.process_time()
    response = bot.client.post("/webhooks/nightly", data=body, headers=UPLOADER)
    if response.status_code != 202 or bot.work() != {"pending": 0, "failed": 0}:
        raise SystemExit(f"a night was not published: {response.json} {bot.status}")
    return time.process_time() - start


def year(with_latency: bool) -> str:
    collect_garbage_rarely()  # as the server does
    with new_bot() as young, new_bot() as old:
        for bot, nights in ((young, 9), (old, 359)):
            for number in range(1, nights + 1):
                cpu_seconds(bot, body_of(number, with_latency))
        # In turns, so that a busy spell of the machine falls on both.
        ratios = []
        for step in range(CYCLE):
            early = cpu_seconds(young, body_of(10 + step, with_latency))
            writes = len(old.hub.writes)
            ratios.append(cpu_seconds(old, body_of(360 + step, with_latency)) / early)
        writes = len(old.hub.writes) - writes
        old.engine.dispose()
        size = sum(path.stat().st_size for path in old.data.glob("*.db*")) / 1e6
        still_open = sum(issue.state == "open" for issue in old.issues)
    return (
        f"20,000 cases {'with a latency each' if with_latency else 'without metrics'}:\n"
        f"  nights 360 to 369: {statistics.median(ratios):.2f} x nights 10 to 19; {size:.0f} MB stored\n"
        f"  a night with no news: {writes} writes for {still_open} open issues"
    )
