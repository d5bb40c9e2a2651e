"""A real server in a process of its own."""

import os
import socket
import subprocess
import sys
import time
from contextlib import contextmanager

import httpx

from tests.support import ROOT


def environment(**settings):
    """The environment for a process that runs this checkout, with none of the user's own Umpire settings."""
    inherited = {name: value for name, value in os.environ.items() if not name.startswith("UMPIRE_")}
    return inherited | {"PYTHONPATH": str(ROOT / "service"), "NO_PROXY": "*", "no_proxy": "*"} | settings


def free_port():
    with socket.socket() as probe:
        probe.bind(("127.0.0.1", 0))
        return probe.getsockname()[1]


@contextmanager
def serving(folder, *arguments, command=(sys.executable, "-m", "umpire"), env=None, port=None):
    """Run `umpire serve` with its matches and its log in `folder`. Yields the address and the process."""
    port = port or free_port()
    url, log = f"http://127.0.0.1:{port}", folder / f"server-{port}.log"
    settings = (env or environment()) | {
        "UMPIRE_DATABASE": f"sqlite:///{folder / 'matches.db'}",
        "UMPIRE_RATE_LIMIT": "0",
    }
    with log.open("wb") as output:
        line = [*command, "serve", "--port", str(port), *map(str, arguments)]
        process = subprocess.Popen(line, cwd=folder, env=settings, stdout=output, stderr=output)
    try:
        deadline = time.monotonic() + 60
        while not _answers(url):
            assert process.poll() is None, log.read_text()
            assert time.monotonic() < deadline, log.read_text()
            time.sleep(0.1)
        yield url, process
    finally:
        process.terminate()
        process.wait(60)


def _answers(url):
    try:
        return httpx.get(f"{url}/health", trust_env=False).is_success
    except httpx.TransportError:
        return False
