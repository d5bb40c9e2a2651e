"""Prometheus metrics. All are counters or histograms, so those of several workers add up, even after one has died."""

import os
from functools import cache

from prometheus_client import CollectorRegistry, Counter, Histogram, disable_created_metrics, generate_latest
from prometheus_client.multiprocess import MultiProcessCollector

MEDIA_TYPE = "text/plain; version=0.0.4; charset=utf-8"
BUCKETS = (0.0005, 0.002, 0.01, 0.05, 0.25, 1, 5)


class Metrics:
    def __init__(self) -> None:
        disable_created_metrics()  # type: ignore[no-untyped-call]
        own = self._registry = CollectorRegistry()
        requests = Counter("umpire_requests", "Requests answered.", ["method", "route", "status"], registry=own)
        seconds = Histogram("umpire_request_seconds", "Time to answer.", ["route"], registry=own, buckets=BUCKETS)
        self.cache_hits = Counter("umpire_cache_hits", "Requests answered from the cache.", registry=own)
        self.heavy_seconds = Counter("umpire_heavy_seconds", "Time spent on heavy work.", registry=own)
        # A route is a path as it was declared, so clients cannot add labels without end.
        self._series = cache(
            lambda method, route, status: (requests.labels(method, route, status), seconds.labels(route))
        )

    def count(self, method: str, route: str, status: int, seconds: float) -> None:
        requests, durations = self._series(method if route else "", route, status)
        requests.inc()
        durations.observe(seconds)

    def text(self) -> bytes:
        if "PROMETHEUS_MULTIPROC_DIR" not in os.environ:
            return generate_latest(self._registry)
        everyones = CollectorRegistry()
        MultiProcessCollector(everyones)  # type: ignore[no-untyped-call]
        return generate_latest(everyones)
