"""Runs each page's `console` blocks as one shell session, and its `pycon` blocks as doctests.

Both run in an empty folder that has a copy of `examples/`, with a real server standing in for 127.0.0.1:8000. In the
output that a page shows, `...` matches anything and spacing is free. A command shown without output has to succeed.
"""

import doctest
import re
import shlex
import shutil
import subprocess
import sys

import pytest

from tests.serving import environment
from tests.support import ROOT, referee
from umpire.wire.schemas import described_fields

PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]
ADDRESS = re.compile(r"(127\.0\.0\.1|localhost):8000")
FLAGS = doctest.ELLIPSIS | doctest.NORMALIZE_WHITESPACE
END = "--end of command--"


def blocks(page, language):
    return "\n".join(re.findall(rf"^```{language}\n(.*?)^```$", page.read_text(encoding="utf-8"), re.M | re.S))


def pages_with(language):
    return pytest.mark.parametrize("page", [page for page in PAGES if blocks(page, language)], ids=lambda p: p.name)


def is_whole(command):
    if heredoc := re.search(r"<<-? ?'?(\w+)'?", command):
        return command.endswith(f"\n{heredoc[1]}")
    try:
        shlex.split(command, comments=True)
    except ValueError:
        return False
    return not command.endswith("|")


def commands(session):
    """Each command with the output that is shown after it."""
    for chunk in re.split(r"^\$ ", session, flags=re.M)[1:]:
        command, *lines = chunk.rstrip().split("\n")
        while not is_whole(command):
            command += "\n" + lines.pop(0)
        yield command, "\n".join(lines)


@pytest.fixture
def examples(page, request, tmp_path, monkeypatch):
    """The page's blocks of one language, ready to run in the current folder."""
    if (ROOT / "examples").is_dir():
        shutil.copytree(ROOT / "examples", tmp_path / "examples", ignore=shutil.ignore_patterns("node_modules"))
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("no_proxy", "*")
    return lambda language: ADDRESS.sub(
        lambda _: request.getfixturevalue("server_url").removeprefix("http://"), blocks(page, language)
    )


@pages_with("console")
def test_the_commands_on_a_page_print_what_it_shows(page, examples, tmp_path):
    session = list(commands(examples("console")))
    for tool in ("bash", "curl"):
        if not shutil.which(tool):
            pytest.skip(f"{tool} is not installed")
    script = f'umpire() {{ "{sys.executable}" -m umpire "$@"; }}\npython3() {{ "{sys.executable}" "$@"; }}\n'
    script += "".join(f'{command}\nstatus=$?; echo "{END}$status"; (exit $status)\n' for command, _ in session)
    settings = environment(COLUMNS="120", PYTHONUTF8="1", NO_COLOR="1", XDG_DATA_HOME=str(tmp_path))
    shell = {"stdin": subprocess.DEVNULL, "stdout": subprocess.PIPE, "stderr": subprocess.STDOUT, "timeout": 600}
    printed = subprocess.run(["bash", "-c", script], env=settings, encoding="utf-8", **shell).stdout
    results = re.findall(rf"(.*?){END}(\d+)\n", printed, re.S)
    for (command, shown), (output, status) in zip(session, results, strict=True):
        holds = doctest.OutputChecker().check_output(shown, output.strip(), FLAGS) if shown else status == "0"
        assert holds, f"$ {command}\n{output}"


@pages_with("pycon")
def test_the_python_on_a_page_gives_what_it_shows(page, examples):
    test = doctest.DocTestParser().get_doctest(examples("pycon"), {}, page.name, str(page), 0)
    assert doctest.DocTestRunner(optionflags=FLAGS).run(test).failed == 0


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_the_links_on_a_page_lead_somewhere(page):
    targets = re.findall(r"\]\((?!https?:|#)([^)#]+)", page.read_text(encoding="utf-8"))
    assert [target for target in targets if not (page.parent / target).exists()] == []


def test_the_page_of_operations_has_every_field_at_any_depth():
    page = (ROOT / "docs/operations.md").read_text(encoding="utf-8")
    for operation in referee().operations.values():
        section = page.partition(f"### `{operation.name}`")[2].partition("\n##")[0]
        for path, _, _ in (*described_fields(operation.input), *described_fields(operation.outcome)):
            outer, _, name = path.removesuffix("?").rpartition(".")
            assert f"| `{name}` |" in (page if outer else section), (operation.name, path)
