import io
import random

import pytest

from bot.logs import blocks, explain
from bot.logs.explain import explain_stream

EXIT = "##[error]Process completed with exit code 1.\n"
STEP = "##[group]Run ./step.sh\nshell: /usr/bin/bash -e {0}\n##[endgroup]\n"
NOISE = "Error: survived\n" * 50 + "work\n" * 20_000
OUTPUT = [
    "ValueError: x\n",
    "KeyError: 'x'\nDuring handling of the above exception\n",
    "The above exception was the direct cause\n",
    "Caused by: java.io.IOException: x\n",
    "a.c:1:2: error: x\n",
    "--- FAIL: TestAdd\n",
    "Error: x\n",
    "it could not start\nexit code 1\n",
    "3 passed in 1s\n",
    "Connection refused\n",
]
MARKERS = [EXIT, STEP, "##[error]x\n", "Post job cleanup.\n", "Finished: \x1b[32mSUCCESS\n"]


class Pipe(io.BytesIO):
    def seekable(self):
        return False


@pytest.fixture(autouse=True)
def small_pieces(monkeypatch):
    monkeypatch.setattr(blocks, "BLOCK", 1 << 12)
    monkeypatch.setattr(explain, "WINDOW", 1 << 12)
    monkeypatch.setattr(explain, "_BUSY", 5)


@pytest.mark.parametrize(
    ("before", "cause", "after", "rescans"),
    [
        (STEP + NOISE, "ValueError: last\n", EXIT, False),
        (STEP, "a.c:1:2: error: first\n", EXIT + STEP + NOISE, False),
        ("Error: survived\n" * 600, "a.c:1:2: error: far from the end\n", "work\n" * 20_000, True),
    ],
    ids=["end", "settled", "gap"],
)
def test_a_log_is_read_again_only_if_a_gap_could_win(monkeypatch, before, cause, after, rescans):
    if not rescans:
        monkeypatch.delattr(explain, "_scanned")
    finding = explain_stream(io.BytesIO((before + cause + after).encode()))
    assert (finding.line, finding.text) == (before.count("\n") + 1, cause.strip())


@pytest.mark.parametrize("seed", range(4))
def test_a_file_and_a_pipe_give_the_same_answer(seed):
    rng = random.Random(seed)
    for _ in range(25):
        parts = (
            rng.choice(MARKERS if rng.random() < 0.02 else OUTPUT) + "work\n" * rng.choice([0, 0, 30, 2000])
            for _ in range(rng.randrange(20, 120))
        )
        log = "".join(parts).encode()
        assert explain_stream(io.BytesIO(log)) == explain_stream(Pipe(log))
