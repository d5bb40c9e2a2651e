"""What an operator can set."""

import re
from dataclasses import dataclass
from ipaddress import ip_network
from pathlib import Path

from umpire.wire.errors import UmpireError, quoted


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

    def __post_init__(self) -> None:
        if not re.fullmatch(r"(/[A-Za-z0-9._~-]+)*", self.root_path):
            raise bad_setting("root-path", f"{quoted(self.root_path)} is not a path such as /umpire.")
        for network in self.trusted_proxies:
            try:
                ip_network(network, strict=False)
            except ValueError:
                detail = f"{quoted(network)} is not an address such as 127.0.0.1, or a network such as 10.0.0.0/8."
                raise bad_setting("trusted-proxies", detail) from None


def variable(flag: str) -> str:
    return f"UMPIRE_{flag.upper().replace('-', '_')}"


def bad_setting(flag: str, detail: str) -> UmpireError:
    return UmpireError("BAD_SETTING", f"--{flag} ({variable(flag)}): {detail}")
