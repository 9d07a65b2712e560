"""Compare `explain` with a plain Python loop, and show that its memory does not grow with the log.

usage: python benchmarks/log_scan.py [LOG...]

Given logs are repeated to fill each size. Without any, a build and test log is made up.
"""

import random
import re
import resource
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable
from pathlib import Path
from typing import BinaryIO, cast

from bot.logs.explain import explain_stream

MB = 1_000_000
SHAPES = {
    "[{n}/9000] Building CXX object src/CMakeFiles/core.dir/ops/kernel_{n}.cpp.o": 400,
    "tests/test_ops.py::TestOps::test_case_{n} \x1b[32mPASSED\x1b[0m [0.{n}s] [ 42%]": 500,
    "  Downloading package_{n}-1.0-py3-none-any.whl (12 kB)": 60,
    "src/ops/kernel_{n}.cpp:12:5: warning: unused variable 'error' [-Wunused-variable]": 30,
    "cache: could not read entry {n}": 8,
    "ValueError: bad input {n}": 2,
}


def made_up(size: int) -> bytes:
    rng = random.Random(0)
    shapes = rng.choices(list(SHAPES), list(SHAPES.values()), k=size // 100)
    lines = (f"2025-03-24T01:02:03.{n:07}Z {shape.format(n=n)}\n" for n, shape in enumerate(shapes))
    return "".join(lines).encode()


def write(path: Path, sample: bytes, size: int) -> None:
    with path.open("wb") as file:
        while file.tell() < size:
            file.write(sample[: size - file.tell()])


def loop(path: Path) -> object:
    pattern = re.compile("error|fail|fatal", re.IGNORECASE)
    with path.open(encoding="utf-8", errors="replace") as file:
        return sum(1 for line in file if pattern.search(line))


def explain(path: Path) -> object:
    with path.open("rb") as file:
        return explain_stream(file)


def explain_pipe(path: Path) -> object:
    """Nothing is passed over in a stream that cannot be read again."""
    with subprocess.Popen(["cat", path], stdout=subprocess.PIPE) as cat:
        return explain_stream(cast(BinaryIO, cat.stdout))


def seconds(scan: Callable[[Path], object], path: Path) -> float:
    """Processor time, which other work on the machine disturbs least."""
    start = time.process_time()
    scan(path)
    return time.process_time() - start


def peak_memory(path: Path) -> str:
    command = [sys.executable, __file__, "--memory", str(path)]
    return subprocess.run(command, check=True, capture_output=True, text=True).stdout.strip()


def own_peak() -> float:
    """In MB. On Linux, `getrusage` would count the parent's memory too."""
    status = Path("/proc/self/status")
    if status.exists():
        return int(status.read_text().split("VmHWM:")[1].split()[0]) * 1024 / MB
    return resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / MB


def main(arguments: list[str]) -> None:
    if arguments[:1] == ["--memory"]:
        explain(Path(arguments[1]))
        print(f"{own_peak():.0f} MB")
        return
    sample = b"".join(Path(name).read_bytes() for name in arguments) or made_up(50 * MB)
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder, "job.log")
        write(path, sample, 50 * MB)
        ours, theirs = seconds(explain, path), seconds(loop, path)
        print(f"50 MB: explain {50 / ours:.0f} MB/s, loop {50 / theirs:.1f} MB/s, ratio {theirs / ours:.1f}")
        print(f"from a pipe, patterns already compiled: ratio {theirs / seconds(explain_pipe, path):.1f}")
        print(f"peak memory at 50 MB: {peak_memory(path)}")
        write(path, sample, 500 * MB)
        print(f"peak memory at 500 MB: {peak_memory(path)}")
        write(path, b"one long line " * 100_000, 500 * MB)
        print(f"peak memory at 500 MB in one line: {peak_memory(path)}")


if __name__ == "__main__":
    main(sys.argv[1:])
