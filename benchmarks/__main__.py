"""Run the benchmarks and print their tables: `python -m benchmarks [SUITE]...`.

A suite is a module of `suites/` whose `rows()` yields `harness.Row`s.
"""

import pkgutil
import sys
from importlib import import_module

from benchmarks import harness, suites  # noqa: F401 - the harness must load before numpy

VERDICTS = {True: "met", False: "**missed**", None: ""}

for name in sys.argv[1:] or [module.name for module in pkgutil.iter_modules(suites.__path__)]:
    print(f"\n### {name}\n\n| Work | Measured | Target | |\n|---|---|---|---|", flush=True)
    for row in import_module(f"benchmarks.suites.{name}").rows():
        print(f"| {row.work} | {row.measured} | {row.target} | {VERDICTS[row.met]} |", flush=True)
