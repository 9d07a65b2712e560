"""A PostgreSQL server of the tests' own, on loopback.

NIGHTLYBOT_TEST_POSTGRES names the folder of its programs. With NIGHTLYBOT_TEST_DATABASE=postgresql as well,
the `bot` and `server` fixtures use it instead of SQLite.
"""

import itertools
import os
import shutil
import socket
import subprocess
import tempfile
from pathlib import Path

import psycopg

PROGRAMS = os.environ.get("NIGHTLYBOT_TEST_POSTGRES", "")
EVERYWHERE = os.environ.get("NIGHTLYBOT_TEST_DATABASE") == "postgresql"


def new_database_url(request):
    """Empty for SQLite."""
    return request.getfixturevalue("postgres").new_database() if EVERYWHERE else ""


class Postgres:
    def __enter__(self):
        self._folder = Path(tempfile.mkdtemp(prefix="nightlybot-postgres-"))
        self._user = "postgres" if os.geteuid() == 0 else None  # it refuses to run as root
        if self._user:
            shutil.chown(self._folder, self._user)
        with socket.create_server(("127.0.0.1", 0)) as free:
            self._port = free.getsockname()[1]
        self._numbers = itertools.count(1)
        self._run("initdb", "--auth=trust", "--username=bot", "--encoding=UTF8", "--locale=C", "--no-sync")
        self.start()
        return self

    def __exit__(self, *_):
        self.stop()
        shutil.rmtree(self._folder)

    def start(self):
        options = f"-p {self._port} -h 127.0.0.1 -k {self._folder} -c fsync=off -c max_connections=200"
        self._run("pg_ctl", "start", "--wait", "--log", self._folder / "log", "--options", options)

    def stop(self):
        self._run("pg_ctl", "stop", "--wait", "--mode=fast")

    def new_database(self):
        """Its URL."""
        name, base = f"test_{next(self._numbers)}", f"postgresql://bot@127.0.0.1:{self._port}"
        with psycopg.connect(f"{base}/postgres", autocommit=True) as connection:
            connection.execute(f"CREATE DATABASE {name}")
        return f"{base}/{name}"

    def _run(self, program, *arguments):
        command = [Path(PROGRAMS, program), "--pgdata", self._folder / "data", *arguments]
        subprocess.run(command, user=self._user, cwd=self._folder, check=True, stdout=subprocess.DEVNULL)
