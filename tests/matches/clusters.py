"""PostgreSQL servers and poolers of a test's own, which it may stop, freeze or promote."""

import os
import shutil
import signal
import socket
import subprocess
import tempfile
import time
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from pathlib import Path

import pytest

from tests.serving import free_port

# PostgreSQL and PgBouncer refuse to run as root.
AS_OWNER = {"user": "nobody"} if hasattr(os, "geteuid") and os.geteuid() == 0 else {}


@dataclass
class Cluster:
    folder: Path
    port: int

    @property
    def address(self):
        return f"127.0.0.1:{self.port}"

    @property
    def url(self):
        return f"postgresql://umpire@{self.address}/postgres"

    def run(self, *command):
        subprocess.run(list(map(str, command)), cwd=self.folder, check=True, stdout=subprocess.DEVNULL, **AS_OWNER)

    def control(self, *arguments):
        self.run("pg_ctl", "-D", "data", "-w", *arguments)

    @contextmanager
    def frozen(self):
        """Every process of the server is stopped, while the kernel goes on accepting its connections."""
        postmaster = int((self.folder / "data/postmaster.pid").read_text().split()[0])
        os.kill(postmaster, signal.SIGSTOP)
        children = [int(pid) for pid in subprocess.check_output(["pgrep", "-P", str(postmaster)]).split()]
        try:
            _send(children, signal.SIGSTOP)
            yield
        finally:
            _send([*children, postmaster], signal.SIGCONT)


@contextmanager
def cluster(standby_of=None):
    with _folder("initdb") as folder:
        made = Cluster(folder, free_port())
        if standby_of:
            made.run("pg_basebackup", "-D", "data", "-R", "--no-sync", "-c", "fast", "-d", standby_of.url)
        else:
            made.run("initdb", "-D", "data", "-U", "umpire", "-A", "trust", "-E", "UTF8", "--no-locale", "--no-sync")
        made.control("-l", "log", "-o", f"-h 127.0.0.1 -p {made.port} -k {folder} -F", "start")
        try:
            yield made
        finally:
            made.control("-m", "immediate", "stop")


@contextmanager
def pgbouncer(url):
    """The URL of a database through a pooler that has two connections for all its clients' transactions."""
    from sqlalchemy import make_url

    direct, port = make_url(url), free_port()
    with _folder("pgbouncer") as folder:
        (folder / "users").write_text(f'"{direct.username}" "{direct.password or ""}"\n')
        (folder / "pgbouncer.ini").write_text(
            f"[databases]\n* = host={direct.host} port={direct.port}\n"
            f"[pgbouncer]\nlisten_addr = 127.0.0.1\nlisten_port = {port}\nunix_socket_dir =\n"
            "auth_type = trust\nauth_file = users\npool_mode = transaction\ndefault_pool_size = 2\n"
        )
        with subprocess.Popen(["pgbouncer", "-q", "pgbouncer.ini"], cwd=folder, **AS_OWNER) as process:
            try:
                while not _accepts(port):
                    assert process.poll() is None
                    time.sleep(0.02)
                yield direct.set(host="127.0.0.1", port=port).render_as_string(hide_password=False)
            finally:
                process.kill()


@contextmanager
def _folder(program):
    if not shutil.which(program):
        pytest.skip(f"{program} is not on the PATH: run the tests under .ci/postgres")
    with tempfile.TemporaryDirectory() as folder:
        if AS_OWNER:
            shutil.chown(folder, AS_OWNER["user"])
        yield Path(folder)


def _send(pids, number):
    for pid in pids:
        with suppress(ProcessLookupError):
            os.kill(pid, number)


def _accepts(port):
    with socket.socket() as probe:
        return probe.connect_ex(("127.0.0.1", port)) == 0
