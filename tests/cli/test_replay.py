import json

from click.testing import CliRunner

from bot.cli.main import main
from bot.examples import week
from tests.nights import day, story


def run(*arguments):
    return CliRunner().invoke(main, list(map(str, arguments)))


def test_folders_are_nights_and_need_no_options(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    for number, status in enumerate(["pass", "fail_accuracy", "pass"], 1):
        (tmp_path / day(number)).mkdir()
        (tmp_path / day(number) / "inductor_torchbench_inference.csv").write_text(
            f"name,float32\nvgg,{status}\n"
        )
    opened, closed = map(json.loads, run("replay", "--json", day(3), day(1), day(2)).stdout.splitlines())
    assert (opened["date"], opened["action"], closed["action"]) == (day(2), "open", "close")
    config = {"backend": "inductor", "dtype": "float32", "mode": "inference"}
    assert opened["failing"] == [{"suite": "torchbench", "name": "vgg", "config": config, "since": day(2)}]
    assert sorted(path.name for path in tmp_path.iterdir()) == [day(1), day(2), day(3)]


def test_a_nightly_of_another_repository_is_an_error(tmp_path):
    (tmp_path / "runs.jsonl").write_text(json.dumps(story(vgg="P")[0] | {"nightly": "inductor-xpu"}))
    outcome = run("replay", tmp_path / "runs.jsonl", "--rules", week.RULES)
    assert (outcome.exit_code, "acme/torch-xpu-ops" in outcome.stderr) == (1, True)


def test_issues_lists_and_shows_previews(bot, monkeypatch):
    for name in ("TOKEN", "APP_ID", "APP_KEY_FILE"):
        monkeypatch.delenv(f"NIGHTLYBOT_GITHUB_{name}", raising=False)
    bot.restart(preview=True)
    bot.send(*story(vgg="PFP"))
    options = ["--data", bot.data, "--rules", bot.rules]
    assert run("issues", *options).stdout.startswith("acme/torch#1  closed as completed  [cpu] vgg failure")
    assert "**Fixed.**" in run("issues", "1", *options).stdout
    assert "no such issue" in run("issues", "2", *options).stderr
