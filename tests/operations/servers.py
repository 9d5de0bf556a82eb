"""Redis and PostgreSQL, each started for the tests on a free loopback port."""

import os
import pwd
import secrets
import signal
import subprocess
from pathlib import Path

import psycopg
import redis

from tests.support.programs import Program, find_program, free_port


class Redis(Program):
    def __init__(self, folder):
        port = free_port()
        command = [find_program("redis-server", "redis-server"), "--bind", "127.0.0.1", "--port", str(port)]
        super().__init__([*command, "--save", ""], port, folder / "redis.log", cwd=folder)
        self.url = f"redis://127.0.0.1:{port}/0"
        self.client = redis.Redis.from_url(self.url)


def postgres_program(name):
    return find_program(name, "postgresql", sorted(Path("/usr/lib/postgresql").glob("*/bin"), reverse=True))


class Postgres(Program):
    """`folder` must lie where any user can reach it, since PostgreSQL refuses to run as root."""

    def __init__(self, folder):
        popen = {"cwd": folder}
        if os.geteuid() == 0:
            nobody = pwd.getpwnam("nobody")
            os.chown(folder, nobody.pw_uid, nobody.pw_gid)
            popen |= {"user": nobody.pw_uid, "group": nobody.pw_gid, "extra_groups": []}
        initdb = [postgres_program("initdb"), "--no-sync", "--auth=trust", "--username=robots", "--no-locale"]
        subprocess.run([*initdb, "--encoding=UTF8", "data"], check=True, capture_output=True, **popen)
        port = free_port()
        command = [postgres_program("postgres"), "-D", "data", "-F", "-h", "127.0.0.1", "-p", str(port), "-k", ""]
        super().__init__(command, port, folder / "postgres.log", **popen)

    def url(self, database="postgres"):
        return f"postgres://robots@127.0.0.1:{self.port}/{database}"

    def new_database(self):
        name = f"site_{secrets.token_hex(4)}"
        with psycopg.connect(self.url(), autocommit=True) as connection:
            connection.execute(f"CREATE DATABASE {name}")
        return self.url(name)

    def _is_ready(self):
        if not super()._is_ready():
            return False
        try:
            psycopg.connect(self.url()).close()
        except psycopg.OperationalError:
            return False
        return True

    def stop(self):
        self._last_resort.cancel()
        # Its children have process groups of their own, so only the server can stop them.
        self.process.send_signal(signal.SIGINT)
        self.process.wait(60)
