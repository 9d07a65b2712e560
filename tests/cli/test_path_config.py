import json
from pathlib import Path

import pytest
from click.testing import CliRunner

from bot.cli.read import read
from bot.cli.replay import replay
from bot.cli.rules import baseline

RULES = """
nightlies:
  unit:
    repo: acme/app
    files:
      - {path: "**/mac/*", config: {os: macos}}
"""


@pytest.fixture(autouse=True)
def project(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    for name, text in {"rules/a.yml": RULES, "out/mac/a.csv": "name,status\nlogin,fail\n"}.items():
        Path(name).parent.mkdir(parents=True)
        Path(name).write_text(text)


@pytest.mark.parametrize("command", [read, replay, baseline])
def test_the_only_nightly_gives_config_by_path(command):
    assert "macos" in CliRunner().invoke(command, ["out", *["--json"] * (command is replay)]).stdout


def test_among_several_nightlies_one_must_be_named():
    Path("rules/b.yml").write_text("nightlies: {other: {repo: acme/app}}")
    unnamed = CliRunner().invoke(read, ["out"])
    assert "macos" not in unnamed.stdout
    assert "give --nightly" in unnamed.stderr
    assert json.loads(CliRunner().invoke(read, ["out", "--nightly=unit"]).stdout)["config"] == {"os": "macos"}


def test_another_tools_rules_folder_stops_nothing_unless_it_is_named():
    Path("rules/a.yml").write_text("groups: []")
    outcome = CliRunner().invoke(read, ["out"])
    assert (outcome.exit_code, "passed over rules" in outcome.stderr) == (0, True)
    assert CliRunner().invoke(read, ["out", "--rules", "rules"]).exit_code == 1
