"""Checking files, and showing the verdicts: one in full, or many as their failures and a summary."""

import io
import json
import sys
import tempfile
import time
from collections import Counter
from collections.abc import Callable, Iterable, Iterator
from contextlib import ExitStack, contextmanager
from itertools import chain, islice
from pathlib import Path
from typing import IO, cast

from umpire.authoring.batches import Checked, Result, check
from umpire.authoring.junit import case_of, write_report
from umpire.authoring.streams import SUFFIXES, Item, files_in
from umpire.cli.console import say, say_json
from umpire.cli.large_exports import ExportChecker, items_in
from umpire.cli.output_files import output_file
from umpire.cli.results import show_trail
from umpire.facade import load_referee
from umpire.wire.documents import JsonObject
from umpire.wire.errors import Unreadable

_STANDARD_INPUT = Path("-")
_REWORDINGS_SHOWN = 10
_SECONDS_BETWEEN_UPDATES = 0.1


def check_files(paths: list[Path], data: list[Path], *, as_json: bool, junit: Path | None) -> int:
    """Check every document in the files, print the verdicts, and return the exit code."""
    if not paths and sys.stdin.isatty():
        raise Unreadable("NOTHING_TO_VERIFY", "Name a file or a folder, or pipe receipts in.")
    # In `--junit *.json`, the first receipt is taken for the report's name.
    if junit and (junit.suffix.lower() in SUFFIXES or junit.resolve() in map(Path.resolve, paths)):
        raise Unreadable("REPORT_OVERWRITES_INPUT", f"The report cannot go to {junit}. Try --junit report.xml.")
    referee = load_referee(data)
    with _reporting(junit) as batch, ExitStack() as stack:
        exports = ExportChecker(stack, keep_trail=as_json)
        results = (batch.add(check(referee, item, exports.verify)) for item in _items(paths or [_STANDARD_INPUT]))
        first = list(islice(results, 2))
        if not first:
            raise Unreadable("NOTHING_TO_VERIFY", "There is no JSON document there to verify.")
        if len(first) == 1 and not any(path.is_dir() for path in paths):
            return show_verdict(first[0], as_json=as_json, say_json=exports.say_json)
        (_list_as_json if as_json else _list)(_failures(chain(first, results), batch.counts), batch)
        return batch.exit_code


def show_verdict(checked: Checked, *, as_json: bool, say_json: Callable[[JsonObject], None] = say_json) -> int:
    """Print one verdict with its trail, and return the exit code."""
    if checked.error:
        raise checked.error
    verdict = checked.verdict or {}
    if as_json:
        say_json(verdict)
        return 0 if verdict["valid"] else 1
    if checked.noun != "match":  # A whole game's trail would bury the verdict.
        show_trail(verdict["trail"])
    if verdict["valid"]:
        _show_valid(checked.noun, checked.item.document, verdict)
        _show_rewordings(verdict.get("rewordings", []))
        return 0
    say(f"INVALID: the {checked.noun} does not hold.", "bold red")
    for problem in checked.problems:
        say(f"  {problem.pointer}: {problem.detail}" if problem.pointer else f"  {problem.detail}")
    return 1


def _show_valid(noun: str, document: JsonObject, verdict: JsonObject) -> None:
    """Say what it is that holds, and by which rules: a document may name any that are loaded."""
    stamp = (document["match"] if noun == "match" else document)["ruleset"]
    ruleset = stamp if isinstance(stamp, str) else f"{stamp['id']}@{stamp['version']}"
    say(f"VALID: the {noun} follows the rules of {ruleset}.", "bold green")
    if noun == "match":
        say(f"  {len(document['events']):,} events. Compare its digest with your opponent's: {document['digest']}")
        say(f"  Result: {_result_in_words(verdict['result'])}")
    elif noun == "receipt":
        ended = json.dumps(document["outcome"], ensure_ascii=False) if document["outcome"] else document["status"]
        say(f"  {document['operation']}: {ended}")
    elif verdict["unchecked"]:
        say(f"  Not claimed, so not checked: {', '.join(verdict['unchecked'])}", "dim")


def _result_in_words(result: JsonObject) -> str:
    outcome = f"{result['winner']} won" if result["winner"] else "no winner"
    scores = "".join(f", {each['player']} {each['score']}" for each in result.get("scores") or ())
    return f"{outcome} ({result['ending'].replace('_', ' ').lower()}{scores})."


def _show_rewordings(rewordings: list[JsonObject]) -> None:
    if rewordings:
        say("REWORDED: its prose, which no digest covers, differs in these places. The replay says:", "bold yellow")
    for each in rewordings[:_REWORDINGS_SHOWN]:
        say(f"  {each['pointer']}: {each['replayed']}")
    if len(rewordings) > _REWORDINGS_SHOWN:
        say("  There are more, which --json lists.", "dim")


def _items(paths: list[Path]) -> Iterator[Item]:
    for path in files_in(paths):
        if path == _STANDARD_INPUT:
            yield from items_in(cast(io.BufferedReader, sys.stdin.buffer), "standard input")
            continue
        try:
            with path.open("rb") as file:
                yield from items_in(file, str(path))
        except OSError as error:
            yield Item(str(path), 1, error=Unreadable("UNREADABLE_FILE", f"Cannot read {path}: {error.strerror}."))


class _Batch:
    """The counts of a batch, and its test cases for a JUnit report. The verdicts are not kept."""

    def __init__(self, cases: IO[str] | None) -> None:
        self.counts = Counter[Result]()
        self.reworded = 0
        self._cases = cases
        self._missed_a_file = False

    def add(self, checked: Checked) -> Checked:
        self.counts[checked.result] += 1
        self.reworded += checked.result is Result.VALID and bool((checked.verdict or {}).get("rewordings"))
        self._missed_a_file |= checked.error is not None and checked.error.code == "UNREADABLE_FILE"
        if self._cases:
            self._cases.write(case_of(checked))
        return checked

    @property
    def exit_code(self) -> int:
        if self._missed_a_file or self.counts[Result.UNREADABLE] == self.counts.total():
            return 2
        return 0 if self.counts[Result.VALID] == self.counts.total() else 1


@contextmanager
def _reporting(junit: Path | None) -> Iterator[_Batch]:
    if junit is None:
        yield _Batch(None)
        return
    with output_file(junit) as report, tempfile.TemporaryFile("w+", encoding="utf-8") as cases:
        batch = _Batch(cases)
        try:
            yield batch
        finally:
            write_report(report, cases, batch.counts)


def _failures(results: Iterable[Checked], counts: Counter[Result]) -> Iterator[Checked]:
    """Those that are not valid. Meanwhile a terminal shows the count so far."""
    on_terminal, shown, due = sys.stderr.isatty(), "", 0.0
    for checked in results:
        if checked.result is not Result.VALID:
            shown = _replace(shown, "")
            yield checked
        if on_terminal and time.monotonic() >= due:
            shown, due = _replace(shown, f"{_summary(counts)} …"), time.monotonic() + _SECONDS_BETWEEN_UPDATES
    _replace(shown, "")


def _replace(shown: str, line: str) -> str:
    if shown or line:
        sys.stderr.write(f"\r{' ' * len(shown)}\r{line}")
        sys.stderr.flush()
    return line


def _summary(counts: Counter[Result]) -> str:
    return f"{counts.total():,} checked: " + ", ".join(f"{counts[result]:,} {result.words}" for result in Result)


def _list(failures: Iterable[Checked], batch: _Batch) -> None:
    for checked in failures:
        label = f" ({checked.label})" if checked.label else ""
        for problem in checked.problems:
            where = f" at {problem.pointer}" if problem.pointer else ""
            say(f"{checked.item.source}:{checked.item.line}{label}: {problem.code}{where}: {problem.detail}", "red")
    if batch.reworded:
        say(f"{batch.reworded:,} valid with reworded prose. Verify one by itself to see where.", "yellow")
    say(f"{_summary(batch.counts)}.", "bold")


def _list_as_json(failures: Iterable[Checked], batch: _Batch) -> None:
    """One JSON object, written as it becomes known."""
    counts = batch.counts
    sys.stdout.write('{"failures": [')
    for index, checked in enumerate(failures):
        sys.stdout.write(f"{',' if index else ''}\n  {json.dumps(checked.as_json())}")
    totals = {"checked": counts.total()} | {result.words: counts[result] for result in Result}
    rest = {"summary": totals, "reworded": batch.reworded, "valid": set(counts) == {Result.VALID}}
    sys.stdout.write(f"\n], {json.dumps(rest)[1:]}\n")
