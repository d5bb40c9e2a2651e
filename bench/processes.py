"""Servers in processes of their own, and what they use."""

import http.client
import subprocess
import sys
import time
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from tempfile import TemporaryDirectory

from tests.serving import environment, free_port


@dataclass(frozen=True)
class Server:
    port: int
    pid: int
    ready_seconds: float

    def megabytes(self) -> float:
        """Its resident memory."""
        return int(subprocess.check_output(["ps", "-o", "rss=", "-p", str(self.pid)])) * 1024 / 1e6

    def peak_megabytes(self) -> float:
        """The most that has been resident. It needs Linux's /proc."""
        return int(Path(f"/proc/{self.pid}/status").read_text().partition("VmHWM:")[2].split()[0]) * 1024 / 1e6

    def cpu_seconds(self) -> float:
        """Over all its threads. Without Linux's /proc it is 0."""
        return (
            sum(int(file.read_text().split()[0]) for file in Path(f"/proc/{self.pid}/task").glob("*/schedstat")) / 1e9
        )


@contextmanager
def started(*command: object) -> Iterator[Server]:
    """Run a command with a free port as its last argument, until it answers HTTP."""
    port = free_port()
    with TemporaryDirectory() as folder, (log := Path(folder, "log")).open("wb") as output:
        env = environment(UMPIRE_DATABASE=f"sqlite:///{folder}/matches.db", NODE_ENV="production")
        began = time.perf_counter()
        process = subprocess.Popen([*map(str, command), str(port)], env=env, stdout=output, stderr=output)
        try:
            while not _answers(port):
                if process.poll() is not None:
                    raise SystemExit(f"{command} did not start:\n{log.read_text()}")
                time.sleep(0.01)
            yield Server(port, process.pid, time.perf_counter() - began)
        finally:
            process.terminate()
            process.wait()


def umpire():
    """With its default settings, the log included, apart from the rate limit."""
    return started(sys.executable, "-m", "umpire", "serve", "--rate-limit", 0, "--port")


def _answers(port: int) -> bool:
    connection = http.client.HTTPConnection("127.0.0.1", port)
    try:
        connection.request("GET", "/health")
        return bool(connection.getresponse().status)
    except OSError:
        return False
    finally:
        connection.close()
