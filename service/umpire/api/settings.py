"""What an operator can set."""

from dataclasses import dataclass
from pathlib import Path


@dataclass(frozen=True)
class Settings:
    """Each field is a flag of `umpire serve`, which describes it."""

    host: str = "127.0.0.1"
    port: int = 8000
    workers: int = 1
    data: tuple[Path, ...] = ()
    database: str | None = None
    rate_limit: int = 12_000
    trusted_proxies: tuple[str, ...] = ()
    root_path: str = ""
    access_log: bool = True
