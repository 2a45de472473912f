"""Ten thousand random actions across the whole window.

Two seeded users of 5,000 actions each run side by side, each in a new process. They use menus,
keys, the canvas and every visible widget, answer dialogs at random, cancel jobs, and close
windows whose work is under way. Now and then the bars are checked against a new computation.
Memory is the resident size, read every 500 actions with the window closed; growth is the median
step between readings in the second half, when all that is loaded on demand has been.
"""

import json
import statistics
import sys
from collections import Counter
from concurrent.futures import ThreadPoolExecutor
from itertools import pairwise
from pathlib import Path

from benchmarks.harness import Row
from benchmarks.suites.canvas import in_new_process

SEEDS, ROUNDS, ACTIONS = ("1", "2"), 10, 500
MOST_GROWTH_MB = 5


def rows():
    with ThreadPoolExecutor() as pool:
        runs = list(pool.map(lambda seed: in_new_process(__spec__.name, seed), SEEDS))
    done = sum((Counter(run["done"]) for run in runs), Counter())
    faults = sum(run["faults"] for run in runs)
    work = f"{len(SEEDS) * ROUNDS * ACTIONS:,} random actions"
    cut = f"{done['jobs cancelled']} jobs cancelled, {done['jobs at a close']} cut by closing"
    yield Row(f"{work}: unexpected errors", f"{faults} ({cut})", "0", not faults)
    stale = sum(run["stale"] for run in runs)
    yield Row(
        f"{work}: stale results", f"{stale} in {done['results checked']} checks", "0", not stale
    )
    kept = done["documents kept"]
    yield Row(f"{work}: closed documents still in memory", str(kept), "0", not kept)
    steps = [b - a for run in runs for a, b in pairwise(run["megabytes"][ROUNDS // 2 - 1 :])]
    growth, peak = statistics.median(steps), max(max(run["megabytes"]) for run in runs)
    measured = f"{growth:+.1f} MB in {ACTIONS} actions, at {peak:.0f} MB"
    yield Row(
        f"{work}: growth in memory", measured, f"{MOST_GROWTH_MB} MB", growth <= MOST_GROWTH_MB
    )


def _resident_megabytes():
    status = Path("/proc/self/status").read_text()
    return int(status.partition("VmRSS:")[2].split()[0]) / 1024


def _run(folder, seed):
    from PySide6.QtWidgets import QApplication

    from tests.gui.random_actions import RandomUser
    from workbench.gui import startup

    startup.prepare(app := QApplication([]))
    startup.Collector(app)
    done, faults, stale, megabytes = Counter(), Counter(), 0, []
    for number in range(ROUNDS):
        (place := folder / str(number)).mkdir()
        user = RandomUser(f"{seed} {number}", place)
        user.run(ACTIONS)
        done, faults, stale = done + user.done, faults + user.faults, stale + user.stale
        done["documents kept"] += user.documents_kept()
        megabytes.append(_resident_megabytes())
    print(*faults, sep="\n", file=sys.stderr)
    return {"done": done, "faults": faults.total(), "stale": stale, "megabytes": megabytes}


if __name__ == "__main__":
    print(json.dumps(_run(Path(sys.argv[1]), sys.argv[2])))
