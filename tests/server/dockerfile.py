"""Carry out the Dockerfile without Docker, in a folder with a new virtual environment."""

import json
import os
import re
import shutil
import subprocess
import venv
from pathlib import Path

from tests.server.process import clean_environ

CHECKOUT = Path(__file__).parents[2]


class Image:
    def __init__(self, root):
        self.root = root
        lines = (CHECKOUT / "Dockerfile").read_text().replace("\\\n", "").splitlines()
        self._steps = [line.split(" ", 1) for line in lines if line and not line.startswith("#")]
        self.environ = {"PATH": f"{root / 'venv/bin'}{os.pathsep}{os.environ['PATH']}", "PYTHONPATH": ""}

    def build(self):
        venv.create(self.root / "venv", with_pip=True)
        for instruction, text in self._steps:
            # The stages share one folder, and adding a user would change the machine.
            if instruction == "COPY" and not text.startswith("--from"):
                self._copy(*text.split())
            elif instruction == "RUN" and not text.startswith("useradd"):
                environ = clean_environ() | self.environ
                subprocess.run(self._rooted(text), shell=True, check=True, cwd=self.root, env=environ)
        shutil.rmtree(self.root / "src")  # as in the image, only the wheel is left
        return self

    def last(self, instruction):
        return [text for name, text in self._steps if name == instruction][-1]

    def command(self, instruction):
        text = self.last(instruction)
        return [self._rooted(word) for word in json.loads(text[text.index("[") :])]

    def _rooted(self, text):
        return re.sub(r"(?<!\S)/(?=src|wheels|rules|data)", f"{self.root}/", text)

    def _copy(self, *paths):
        *sources, target = paths
        folder = Path(self._rooted(target))
        assert folder.is_relative_to(self.root), f"{target} is not a folder that the test stands in for"
        folder.mkdir(parents=True, exist_ok=True)
        for source in sources:
            assert f"!{source}" in (CHECKOUT / ".dockerignore").read_text().split(), f"{source} is ignored"
            if (CHECKOUT / source).is_dir():
                shutil.copytree(CHECKOUT / source, folder, dirs_exist_ok=True)
            else:
                shutil.copy(CHECKOUT / source, folder)
