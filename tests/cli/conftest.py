import pytest

from umpire.cli import main


@pytest.fixture
def umpire(capsys):
    """Run the command, and give its exit status and all that it printed."""

    def run(*arguments):
        with pytest.raises(SystemExit) as stop:
            main([str(argument) for argument in arguments])
        return stop.value.code, "".join(capsys.readouterr())

    return run
