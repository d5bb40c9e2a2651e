"""One target under atheris, in a process of its own, since libFuzzer ends the process when it is done."""

import hashlib
import sys
import time
import traceback
from pathlib import Path

import atheris

with atheris.instrument_imports(include=["umpire"]):
    from tools.fuzz.mutating import Mutator
    from tools.fuzz.targets import TARGETS

HUNG_SECONDS = 120


def run(name: str, folder: Path, seconds: int) -> None:
    target, corpus, findings = TARGETS[name], folder / "corpus", folder / "findings"
    seeds = list(target.seeds())
    target.read(seeds[0])  # Loading the rulesets is not to count as a slow input.
    for seed in seeds:
        (corpus / hashlib.sha1(seed).hexdigest()).write_bytes(seed)
    mutator = Mutator(seeds, lambda data: atheris.Mutate(data, min(len(data) + 64, target.max_bytes)))

    def mutate(data: bytes, max_size: int, seed: int) -> bytes:
        mutator.random.seed(seed)
        return target.mutate(data, mutator)[:max_size]

    def keep(kind: str, data: bytes, report: str) -> None:
        """The shortest input of each kind, so that one fault neither ends the run nor buries the others."""
        file = findings / kind
        if not file.exists() or len(data) < file.stat().st_size:
            file.write_bytes(data)
            (findings / f"{kind}.txt").write_text(report, encoding="utf-8", errors="backslashreplace")

    def attempt(data: bytes) -> None:
        started = time.process_time()
        try:
            target.read(data)
        except Exception as error:
            keep(_kind(error), data, traceback.format_exc())
        if (taken := time.process_time() - started) > target.slow_seconds:
            keep("slow", data, f"This took {taken:.1f} s.\n")

    flags = {
        "max_total_time": seconds,
        "max_len": target.max_bytes,
        "len_control": 0,
        "mutate_depth": 2,
        "timeout": HUNG_SECONDS,
        "report_slow_units": HUNG_SECONDS,
        "artifact_prefix": f"{findings}/",
        "print_final_stats": 1,
    }
    arguments = [sys.argv[0], str(corpus), *(f"-{flag}={value}" for flag, value in flags.items())]
    atheris.Setup(arguments, attempt, custom_mutator=mutate)
    atheris.Fuzz()


def _kind(error: Exception) -> str:
    """The exception's type, and the innermost line of the project that it came through."""
    frames = traceback.extract_tb(error.__traceback__)
    last = next((frame for frame in reversed(frames) if "umpire" in Path(frame.filename).parts), frames[-1])
    return f"{type(error).__name__}-{Path(last.filename).stem}-{last.lineno}"


if __name__ == "__main__":
    run(sys.argv[1], Path(sys.argv[2]), int(sys.argv[3]))
