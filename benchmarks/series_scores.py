"""Score `nightlybot replay` beside asv's step detection and Apache Otava.

usage: python benchmarks/series_scores.py SERIES.jsonl...

The peers run with their own defaults, each night on the history up to that night, and are
skipped unless installed (pip install asv apache-otava). Each has BUDGET seconds per file.
"""

import json
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable
from datetime import date, timedelta
from importlib import metadata
from pathlib import Path

from series_tally import UNSCORED, Alarm, Series, load, total

BUDGET = 240
START = date(2025, 1, 1)
# Neither peer has a minimum effect by default; asv's reports use 5%, so that is scored too.
EFFECTS = (0.0, 0.05)

Rises = list[tuple[int, float]]  # first bad night, and the slowdown as a fraction


def replay(series: list[Series]) -> list[list[Alarm]]:
    with tempfile.TemporaryDirectory() as folder:
        runs = Path(folder, "runs.jsonl")
        nights = range(max(len(one["values"]) for one in series))
        runs.write_text("".join(json.dumps(run(series, night)) + "\n" for night in nights))
        command = [sys.executable, "-m", "bot", "replay", "--json", str(runs)]
        # Captured, because the replay's notes on each night would bury the scores.
        done = subprocess.run(command, cwd=folder, text=True, capture_output=True)
    if done.returncode:
        sys.exit(done.stderr)
    alarms: dict[str, list[Alarm]] = {one["id"]: [] for one in series}
    listed: dict[str, dict[str, Alarm]] = {}  # issue -> case -> its open alarm
    for event in map(json.loads, done.stdout.splitlines()):
        night, cases = night_of(event["date"]), listed.setdefault(event["issue"], {})
        failing = {case["name"]: night_of(case["since"]) for case in event["failing"]}
        for name in cases.keys() - failing.keys():
            cases.pop(name).closed = night
        for name in failing.keys() - cases.keys():
            cases[name] = Alarm(failing[name], night)
            alarms[name].append(cases[name])
    return list(alarms.values())


def run(series: list[Series], night: int) -> dict[str, object]:
    results = [
        {"name": one["id"], "status": "pass", "metrics": {"time": {"value": value, "better": "lower"}}}
        for one in series
        for value in one["values"][night : night + 1]
    ]
    return {"repo": "acme/db", "nightly": "bench", "date": str(START + timedelta(night)), "results": results}


def night_of(day: str) -> int:
    return (date.fromisoformat(day[:10]) - START).days


def asv(values: list[float]) -> Rises:
    from asv.step_detect import detect_regressions, detect_steps

    _, _, regressions = detect_regressions(detect_steps(values))
    return [(first_bad, new / old - 1) for _, first_bad, old, new in regressions or []]


def otava(values: list[float]) -> Rises:
    from otava.analysis import compute_change_points

    points, _ = compute_change_points(values)
    return [(int(point.index), point.stats.forward_rel_change()) for point in points]


def online(detect: Callable[[list[float]], Rises], values: list[float]) -> dict[float, list[Alarm]]:
    """For each minimum effect, an alarm on the first night that each onset is named."""
    raised: dict[float, dict[int, Alarm]] = {effect: {} for effect in EFFECTS}
    for night in range(UNSCORED, len(values)):
        for onset, size in detect(values[: night + 1]):
            for effect in EFFECTS:
                if size > effect:
                    raised[effect].setdefault(onset, Alarm(onset, night))
    return {effect: list(alarms.values()) for effect, alarms in raised.items()}


def score_peer(package: str, detect: Callable[[list[float]], Rises], series: list[Series]) -> None:
    try:
        name = f"{package} {metadata.version(package)}"
    except metadata.PackageNotFoundError:
        print(f"  {package}: skipped, not installed")
        return
    deadline = time.monotonic() + BUDGET
    done = [online(detect, one["values"]) for one in series if time.monotonic() < deadline]
    note = "" if len(done) == len(series) else f" (out of time after {len(done)} of {len(series)} series)"
    for effect in EFFECTS:
        result = total(series[: len(done)], [alarms[effect] for alarms in done])
        print(f"  {name}, over {effect:.0%}: {result.detection()}{note}", flush=True)


def main() -> None:
    for path in sys.argv[1:] or sys.exit(__doc__):
        series = load(Path(path))
        ours = total(series, replay(series))
        print(f"{path}\n  nightlybot: {ours.detection()}\n    {ours.closing()}", flush=True)
        score_peer("asv", asv, series)
        score_peer("apache-otava", otava, series)


if __name__ == "__main__":
    main()
