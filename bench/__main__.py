"""`make bench` runs every benchmark; `make bench ARGS="odds rosters"` runs some.

A benchmark is a module here with a `run()` that prints its figures and says whether they meet their targets.
"""

import importlib
import os
import platform
import sys
from pathlib import Path

modules = (importlib.import_module(f"bench.{path.stem}") for path in sorted(Path(__file__).parent.glob("[a-z]*.py")))
benchmarks = {module.__name__.removeprefix("bench."): module for module in modules if hasattr(module, "run")}
names = sys.argv[1:] or list(benchmarks)
if unknown := set(names) - set(benchmarks):
    sys.exit(f"No benchmark is called {', '.join(unknown)}. There are: {', '.join(benchmarks)}.")

print(f"Python {platform.python_version()}, {platform.system()} {platform.machine()}, {os.cpu_count()} cores")
missed = []
for name in names:
    print(f"\n== {name}: {benchmarks[name].__doc__.splitlines()[0]}", flush=True)
    if not benchmarks[name].run():
        missed.append(name)
if missed:
    sys.exit(f"\nTargets missed: {', '.join(missed)}")
