import json
import sqlite3
from contextlib import closing

import pytest
from click.testing import CliRunner

from bot.cli.main import main
from bot.store.database import DATABASE_FILE, open_database
from tests.nights import KEY_ERROR, story


def run(*arguments, url=""):
    return CliRunner().invoke(main, list(map(str, arguments)), env={"NIGHTLYBOT_DATABASE_URL": url})


@pytest.mark.parametrize("target", ["sqlite", "postgresql"])
def test_a_restored_backup_carries_on_where_the_original_was(bot, tmp_path, request, target):
    url = request.getfixturevalue("postgres").new_database() if target == "postgresql" else ""
    first, second, third, fourth = story(KEY_ERROR + "\0", resnet="PFFP")
    bot.send(first, second)
    bot.upload(third)  # still to be triaged
    assert run("backup", tmp_path / "backup", "--data", bot.data, url=bot.url).output.endswith("3 runs\n")
    assert run("restore", tmp_path / "backup", "--data", tmp_path / "new", url=url).exit_code == 0
    bot.engine.dispose()
    bot.engine = open_database(tmp_path / "new", url)
    bot.restart()
    assert bot.upload(second).status_code == 200
    bot.send(fourth)
    assert [(issue.state, len(issue.comments)) for issue in bot.issues] == [("closed", 1)]


def test_nothing_is_overwritten(bot, tmp_path):
    bot.send(*story(resnet="P"))
    arguments = tmp_path / "backup", "--data", bot.data
    run("backup", *arguments, url=bot.url)
    assert "exists" in run("backup", *arguments, url=bot.url).stderr
    assert "already holds" in run("restore", *arguments, url=bot.url).stderr


def test_a_file_that_is_no_backup_is_named(tmp_path):
    (tmp_path / "notes").write_text("text" * 100)
    assert "notes: not a backup" in run("restore", tmp_path / "notes", "--data", tmp_path).stderr


@pytest.mark.parametrize(
    "url", ["mysql://user:hunter2@127.0.0.1/x", "postgresql://user:hunter2@127.0.0.1:1/x"]
)
def test_a_wrong_database_url_is_a_clear_error_without_its_password(tmp_path, url):
    outcome = run("backup", tmp_path / "backup", url=url)
    assert (outcome.exit_code, outcome.stderr[:6], "hunter2" in outcome.stderr) == (1, "Error:", False)


def test_an_older_backup_catches_up_with_github_and_files_no_duplicate(bot, tmp_path):
    first, second, third, fourth = story(KEY_ERROR, resnet="PFFP")
    bot.send(first)
    run("backup", tmp_path / "backup", "--data", bot.data, url=bot.url)
    bot.send(second)
    run("restore", tmp_path / "backup", "--data", tmp_path / "new")
    bot.engine.dispose()
    bot.engine = open_database(tmp_path / "new")
    bot.restart()
    bot.send(third, fourth)
    assert [(issue.state, len(issue.comments)) for issue in bot.issues] == [("closed", 1)]


@pytest.mark.parametrize("command", ["restore", "backup", "tokens", "publish"])
def test_a_damaged_file_is_named(tmp_path, command):
    path, results = tmp_path / DATABASE_FILE, tmp_path / "run.json"
    open_database(tmp_path).dispose()
    with closing(sqlite3.connect(path)) as database:
        roots = database.execute("SELECT rootpage FROM sqlite_master WHERE name IN ('runs', 'upload_tokens')")
        pages = [page for (page,) in roots]
    with path.open("r+b") as file:
        for page in pages:
            file.seek((page - 1) * 4096)
            file.write(bytes(4096))
    results.write_text(json.dumps(story(resnet="F")[0]))
    arguments = {
        "restore": [path, "--data", tmp_path / "new"],
        "backup": [tmp_path / "backup", "--data", tmp_path],
        "tokens": ["list", "--data", tmp_path],
        "publish": [results, "--data", tmp_path],
    }
    assert f"Error: {path}: database disk image is malformed" in run(command, *arguments[command]).stderr
