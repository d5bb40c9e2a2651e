"""Running the application under uvicorn, in one process or several."""

import gc
import linecache
import logging.config
import multiprocessing
import os
import signal
import socket
import sys
import threading
from collections.abc import Callable
from functools import partial
from multiprocessing.process import BaseProcess
from tempfile import TemporaryDirectory

import uvicorn
from uvicorn.supervisors import Multiprocess

from umpire.api.app import App, create_app
from umpire.api.connections import IDLE_SECONDS, Connection
from umpire.api.http import logs
from umpire.api.settings import Settings
from umpire.api.signals import also_on_stop_signals
from umpire.facade import load_referee
from umpire.wire.errors import UmpireError

FINISH_SECONDS = 18
SHUTDOWN_SECONDS = 20
HUNG_SECONDS = 30
MAX_SOCKET_MESSAGE = 100_000
# The loop gives up the interpreter's lock at every system call, and waits this long for heavy work to give it back.
SWITCH_SECONDS = 0.0002


def run(settings: Settings) -> None:
    logging.config.dictConfig(logs.CONFIG)
    _allow_many_connections()
    with _bind(settings) as listener:
        if settings.workers > 1:
            _run_workers(settings, listener)
            return
        app = _worker_app(settings)
        server = uvicorn.Server(_config(lambda: app, 1))
        # Once it has shut down, uvicorn raises the signal again, and a clean stop should still exit with 0.
        for stop in (signal.SIGTERM, signal.SIGINT):
            signal.signal(stop, server.handle_exit)
        _announce(settings, listener)
        server.run([listener])


def _run_workers(settings: Settings, listener: socket.socket) -> None:
    load_referee(settings.data)  # A bad file is reported once, and not by every worker.
    with TemporaryDirectory(prefix="umpire-metrics-") as folder:
        os.environ["PROMETHEUS_MULTIPROC_DIR"] = folder
        _announce(settings, listener)
        Multiprocess(_config(partial(_worker_app, settings), settings.workers), sockets=[listener]).run()


def _worker_app(settings: Settings) -> App:
    if supervisor := multiprocessing.parent_process():
        threading.Thread(target=_stop_with, args=[supervisor], daemon=True).start()
    # What is built now lives as long as the process, so the collector need never look at it.
    gc.disable()
    app = create_app(settings)
    linecache.clearcache()  # It holds the source that the models' docstrings were read from.
    gc.freeze()
    gc.enable()
    sys.setswitchinterval(SWITCH_SECONDS)
    return app


def _stop_with(supervisor: BaseProcess) -> None:
    """A supervisor that is killed cannot stop its workers, and they would keep the port from the next one."""
    supervisor.join()
    signal.raise_signal(signal.SIGTERM)


def _keep_deadline() -> None:
    """Python waits for every thread at exit, and one may be stuck in a long job or on a disk that does not answer."""
    timer = threading.Timer(SHUTDOWN_SECONDS - 1, os._exit, [0])
    timer.daemon = True
    timer.start()


def _with_deadline(factory: Callable[[], App]) -> App:
    also_on_stop_signals(_keep_deadline)
    return factory()


def _config(factory: Callable[[], App], workers: int) -> uvicorn.Config:
    return uvicorn.Config(
        partial(_with_deadline, factory),
        factory=True,
        workers=workers,
        http=Connection,
        lifespan="on",
        log_config=logs.CONFIG,
        access_log=False,
        proxy_headers=False,
        server_header=False,
        ws_max_size=MAX_SOCKET_MESSAGE,
        ws_per_message_deflate=False,
        timeout_keep_alive=IDLE_SECONDS,
        timeout_worker_healthcheck=HUNG_SECONDS,
        timeout_graceful_shutdown=FINISH_SECONDS,
    )


def _bind(settings: Settings) -> socket.socket:
    try:
        family = socket.AF_INET6 if ":" in settings.host else socket.AF_INET
        listener = socket.create_server((settings.host, settings.port), family=family, backlog=2048)
    except (OSError, TypeError, UnicodeError) as error:
        cause = str(getattr(error, "strerror", None) or "that is no host name").partition(" (while")[0]
        detail = f"Cannot listen on {settings.host} port {settings.port}: {cause}. Try another --host or --port."
        raise UmpireError("CANNOT_LISTEN", detail) from None
    listener.set_inheritable(True)
    return listener


def _announce(settings: Settings, listener: socket.socket) -> None:
    host = f"[{settings.host}]" if ":" in settings.host else settings.host
    logs.logger.info("Serving on http://%s:%d%s/", host, listener.getsockname()[1], settings.root_path)


def _allow_many_connections() -> None:
    """The usual limit of 1,024 open files is below the limit on connections."""
    if sys.platform != "win32":
        import resource

        soft, hard = resource.getrlimit(resource.RLIMIT_NOFILE)
        if 0 <= soft < 10_000:
            resource.setrlimit(resource.RLIMIT_NOFILE, (10_000 if hard < 0 else min(10_000, hard), hard))
