import json

import pytest
from click.testing import CliRunner

from bot.cli.read import read


@pytest.fixture
def night(tmp_path):
    (tmp_path / "inductor_torchbench_training.csv").write_text("name,float32\nvit,fail_accuracy\n")
    return tmp_path


def test_the_run_goes_to_stdout_and_warnings_to_stderr(night):
    (night / "\x1b[2Jbroken.csv").write_text("")
    outcome = CliRunner().invoke(read, [str(night)], color=True)
    config = {"backend": "inductor", "mode": "training", "dtype": "float32"}
    assert json.loads(outcome.stdout) == {
        "results": [{"suite": "torchbench", "name": "vit", "config": config, "status": "fail_accuracy"}]
    }
    assert outcome.stderr == f"warning: passed over {night}/[2Jbroken.csv: is empty\n"


def test_every_option_reaches_the_run_and_the_output_reads_back(night, tmp_path_factory):
    fields = {"repo": "acme/torch", "date": "2025-03-24", "url": "https://ci.example/1"}
    fields |= {name: f"a-{name}" for name in ("nightly", "branch", "commit", "id", "shard", "job")}
    arguments = [f"--{name}={value}" for name, value in fields.items()]
    printed = CliRunner().invoke(read, [str(night), *arguments, "--set", "flags=a=b"]).stdout
    assert json.loads(printed).items() >= (fields | {"config": {"flags": "a=b"}}).items()
    saved = tmp_path_factory.mktemp("saved") / "run.json"
    saved.write_text(printed)
    assert CliRunner().invoke(read, [str(saved)]).stdout == printed


@pytest.mark.parametrize("pairs", [["device"], ["device="], ["=cpu"], ["device=cpu", "device=xpu"]])
def test_a_bad_set_is_a_usage_error(night, pairs):
    outcome = CliRunner().invoke(read, [str(night), *(f"--set={pair}" for pair in pairs)])
    assert outcome.exit_code == 2
    assert "--set" in outcome.stderr
