import json
import subprocess
import sys

import pytest

from tests.nights import KEY_ERROR, story

SCRIPT = """
import sys
from bot.cli.main import main
main(sys.argv[1:], standalone_mode=False)
print(sorted({"dbos", "flask", "github", "numpy", "sqlalchemy"} & set(sys.modules)))
"""


@pytest.mark.parametrize("arguments", [["--help"], ["read", "run.json"], ["replay", "run.json"]])
def test_light_commands_import_no_server(tmp_path, arguments):
    (tmp_path / "run.json").write_text(json.dumps(story(KEY_ERROR, resnet="F")[0]))
    done = subprocess.run(
        [sys.executable, "-c", SCRIPT, *arguments], cwd=tmp_path, capture_output=True, text=True, check=True
    )
    assert done.stdout.splitlines()[-1] == "[]"
