"""The log: one JSON object a line on standard error. It never holds a body, a header or a query string."""

import json
import logging
import sys
import time
from functools import lru_cache

logger = logging.getLogger("umpire")


class JsonLines(logging.Formatter):
    def format(self, record: logging.LogRecord) -> str:
        line = {"time": _timestamp(int(record.created)), "level": record.levelname.lower()}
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


def log_request(request_id: str, client: str, method: str, route: str, status: int, seconds: float) -> None:
    """Written by hand, since `logging` takes as long as a cached read. No field can hold a character to escape."""
    sys.stderr.write(
        f'{{"time":"{_timestamp(int(time.time()))}","level":"info","message":"request","requestId":"{request_id}",'
        f'"client":"{client}","method":"{method}","route":"{route}","status":{status},"ms":{seconds * 1000:.2f}}}\n'
    )


@lru_cache(1)
def _timestamp(second: int) -> str:
    return time.strftime("%Y-%m-%dT%H:%M:%SZ", time.gmtime(second))
