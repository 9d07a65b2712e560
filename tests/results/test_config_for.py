"""Dimensions that the rules take from a file's path."""

from pathlib import Path, PurePosixPath

import pytest

from bot.results.reading import RunOptions, read_nights, read_sources
from bot.results.source import Source

RUN = b'{"config": {"os": "any"}, "results": [{"name": "a", "status": "pass"}]}'
BY_FOLDER = RunOptions(config_for=lambda path: {"os": PurePosixPath(path).parent.as_posix()})


def test_each_file_gets_the_config_of_its_path() -> None:
    sources = [Source.in_memory(f"{name}/run.json", RUN) for name in ("linux", "mac")]
    run = read_sources(sources, "the archive", BY_FOLDER, pytest.fail)
    assert [result.config for result in run.results] == [{"os": "linux"}, {"os": "mac"}]


@pytest.mark.parametrize("name", ["run.json", "runs.jsonl"])
def test_nights_get_it_too(tmp_path: Path, monkeypatch: pytest.MonkeyPatch, name: str) -> None:
    monkeypatch.chdir(tmp_path)
    Path("linux").mkdir()
    Path("linux", name).write_bytes(RUN)
    [run] = read_nights([Path("linux", name)], BY_FOLDER, pytest.fail)
    assert run.config == {"os": "linux"}
