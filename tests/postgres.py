"""A real PostgreSQL server of the tests' own, on loopback."""

import itertools
import os
import shutil
import socket
import subprocess
import tempfile
from contextlib import contextmanager
from pathlib import Path

import psycopg
import pytest


def programs():
    """The folder that has initdb. Debian keeps it off the PATH."""
    on_path = shutil.which("initdb")
    found = sorted(Path("/usr/lib/postgresql").glob("*/bin/initdb"))
    found += [Path(on_path).resolve()] if on_path and not found else []
    return found[-1].parent if found else None


class Server:
    def __init__(self, port):
        self.port = port
        self._numbers = itertools.count()

    def url(self, database):
        return f"postgresql://proeza@127.0.0.1:{self.port}/{database}"

    def new_database(self):
        name = f"test_{next(self._numbers)}"
        with psycopg.connect(self.url("postgres"), autocommit=True) as connection:
            connection.execute(f"CREATE DATABASE {name}")
        return self.url(name)


@contextmanager
def running(*, durable=False):
    """A new server. Unless `durable` it skips fsync, which only a crash of the machine needs."""
    folder = programs()
    if folder is None:
        pytest.skip("PostgreSQL is not installed")
    # PostgreSQL refuses to run as root.
    user = "nobody" if hasattr(os, "geteuid") and os.geteuid() == 0 else None
    with tempfile.TemporaryDirectory(prefix="proeza-postgres-") as home:
        if user:
            shutil.chown(home, user)

        def run(program, *arguments):
            command = [folder / program, "-D", Path(home, "data"), *arguments]
            subprocess.run(command, user=user, cwd=home, check=True, stdout=subprocess.DEVNULL)

        with socket.create_server(("127.0.0.1", 0)) as probe:
            port = probe.getsockname()[1]
        settings = f"-p {port} -h 127.0.0.1 -c unix_socket_directories= -c max_connections=200"
        run("initdb", "-U", "proeza", "-A", "trust", "-E", "UTF8", "--locale=C", "--no-sync")
        run("pg_ctl", "start", "-w", "-l", "log", "-o", settings + ("" if durable else " -F"))
        try:
            yield Server(port)
        finally:
            run("pg_ctl", "stop", "-m", "immediate")
