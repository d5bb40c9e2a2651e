"""The log: one JSON object a line on standard error. It never holds a body, a header or a query string."""

import asyncio
import json
import logging
import sys
import time
from contextlib import suppress

BATCH_SECONDS = 0.05
LINES_A_WRITE = 12  # Few enough that a pipe never mixes them with another worker's.

logger = logging.getLogger("umpire")


class JsonLines(logging.Formatter):
    def format(self, record: logging.LogRecord) -> str:
        line = {"time": _timestamp(record.created), "level": record.levelname.lower()}
        line["message"] = record.getMessage().strip()
        if request_id := getattr(record, "request_id", None):
            line["requestId"] = request_id
        if record.exc_info:
            line["traceback"] = self.formatException(record.exc_info)
        return json.dumps(line)


CONFIG = {
    "version": 1,
    "disable_existing_loggers": False,
    "formatters": {"json": {"()": JsonLines}},
    "handlers": {"stderr": {"class": "logging.StreamHandler", "formatter": "json"}},
    "root": {"handlers": ["stderr"], "level": "WARNING"},
    "loggers": {"umpire": {"level": "INFO"}},
}


def log_failure(error: BaseException, request_id: str) -> None:
    logger.error("A request failed.", exc_info=error, extra={"request_id": request_id})


class AccessLog:
    """A line for each request, written by hand and in batches, since `logging` takes as long as a cached read."""

    def __init__(self) -> None:
        self._lines: list[str] = []
        self._time = ""

    def add(self, request_id: str, client: str, method: str, route: str, status: int, seconds: float) -> None:
        """None of these can hold a character that JSON would escape."""
        if not self._lines:
            self._time = _timestamp(time.time())
            asyncio.get_running_loop().call_later(BATCH_SECONDS, self.flush)
        self._lines.append(
            f'{{"time":"{self._time}","level":"info","message":"request","requestId":"{request_id}",'
            f'"client":"{client}","method":"{method}","route":"{route}","status":{status},"ms":{seconds * 1000:.2f}}}\n'
        )

    def flush(self) -> None:
        lines, self._lines = self._lines, []
        with suppress(OSError):  # A full disk stops the log, not the server.
            for start in range(0, len(lines), LINES_A_WRITE):
                sys.stderr.write("".join(lines[start : start + LINES_A_WRITE]))


def _timestamp(moment: float) -> str:
    return time.strftime("%Y-%m-%dT%H:%M:%SZ", time.gmtime(moment))
