"""Release 1.0.0, for the benchmarks that are measured against it."""

import subprocess
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from tempfile import TemporaryDirectory

from tests.support import ROOT

RELEASE = "ff71caf"  # Its commit. It had one version of each ruleset.


@contextmanager
def checked_out() -> Iterator[str]:
    """From this clone's history. Both sides are compiled first, as an installation is."""
    with TemporaryDirectory() as folder:
        archive = subprocess.check_output(["git", "archive", RELEASE, "service", "data", "schema", "openapi"], cwd=ROOT)
        subprocess.run(["tar", "-x", "-C", folder], input=archive, check=True)
        subprocess.run([sys.executable, "-m", "compileall", "-q", folder, ROOT / "service"], check=True)
        yield folder
