"""Running the command in this process."""

import io
import sys
from contextlib import redirect_stderr, redirect_stdout
from types import SimpleNamespace
from unittest.mock import patch

import pytest

from umpire.cli import main


class Stream(io.StringIO):
    """Standard output or error. A test can patch it to be a terminal."""


def run(*arguments, stdin=b""):
    piped = io.TextIOWrapper(io.BufferedReader(io.BytesIO(stdin)))
    with (
        patch.object(sys, "stdin", piped),
        redirect_stdout(Stream()) as out,
        redirect_stderr(Stream()) as err,
        pytest.raises(SystemExit) as stop,
    ):
        main([str(each) for each in arguments])
    return SimpleNamespace(code=stop.value.code, out=out.getvalue(), err=err.getvalue())
