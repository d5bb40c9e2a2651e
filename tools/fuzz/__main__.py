"""Fuzz Umpire's parsers, one after another. Exits 1 if anything is found.

Each target keeps its corpus, its log and its findings under .fuzz/, and a later run goes on from that corpus. A finding
is an input, with the traceback beside it. Mend the fault, and copy the input to tests/fuzz/inputs/<target>/.
"""

import argparse
import re
import shutil
import subprocess
import sys

from tools.fuzz.targets import TARGETS
from tools.generate import ROOT


def fuzz(name: str, seconds: int) -> bool:
    folder = ROOT / ".fuzz" / name
    findings, log = folder / "findings", folder / "log.txt"
    shutil.rmtree(findings, ignore_errors=True)
    for each in (findings, folder / "corpus"):
        each.mkdir(parents=True, exist_ok=True)
    (folder.parent / ".gitignore").write_text("*\n")
    with log.open("wb") as output:
        command = [sys.executable, "-m", "tools.fuzz.running", name, str(folder), str(seconds)]
        status = subprocess.run(command, cwd=ROOT, stdout=output, stderr=output).returncode
    printed = log.read_text(encoding="utf-8", errors="replace")
    runs, edges = ([0, *map(int, re.findall(rf"{label}: +(\d+)", printed))][-1] for label in ("executed_units", "cov"))
    found = sorted(file for file in findings.iterdir() if file.suffix != ".txt")
    print(f"{name:<12} executions {runs:>9,}   edges {edges:>6,}   findings {len(found)}", flush=True)
    for file in found:
        print(f"  {file.relative_to(ROOT)}")
    if status:
        print(f"  The fuzzer stopped early. See {log.relative_to(ROOT)}.")
    return not found and not status


def main() -> int:
    parser = argparse.ArgumentParser("tools.fuzz", description=__doc__)
    parser.add_argument("targets", nargs="*", metavar="TARGET", help=f"any of {', '.join(TARGETS)}; by default, all")
    parser.add_argument("--seconds", type=int, default=60, help="for each target (default: 60)")
    arguments = parser.parse_args()
    if unknown := [name for name in arguments.targets if name not in TARGETS]:
        parser.error(f"There is no target {unknown[0]}. Choose from {', '.join(TARGETS)}.")
    if arguments.seconds < 1:
        parser.error("--seconds has to be at least 1.")
    clean = [fuzz(name, arguments.seconds) for name in arguments.targets or TARGETS]
    return 0 if all(clean) else 1


sys.exit(main())
