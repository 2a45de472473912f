"""Each command as a whole process, from start to exit, with its kernels already compiled.

The usual job is a random network of 15 variables and 5,000 records. The large one has ten times
the variables and ten times the records. The lab's usual inputs are 6 sources with 8 focal sets on
8 states, 500 cases, and 3,000 documents with 9,000 links; the large ones have ten times the
sources, cases and documents.
"""

import os
import subprocess
import sys
import tempfile
from pathlib import Path
from timeit import timeit

from benchmarks.harness import Row, best_time, duration, within
from benchmarks.lab_files import write_lab_files

SAMPLES = Path(__file__).resolve().parents[2] / "sample_models"
JOBS = {
    "generate": "-n {variables} --seed 1 -o model.dsnet",
    "infer": "model.dsnet -e V3=a",
    "infer --ranges": "model.dsnet -e V3=a",
    "sample": "model.dsnet -n {records} --seed 1 -o data.csv",
    "data": "data.csv",
    "infer data.csv": "-e V3=a",
    "independence": "data.csv V1 V2 --given V3",
    "learn": "data.csv -o learned.dsnet",
    "learn --target V1": "data.csv -o classifier.dsnet",
    "fit": "model.dsnet data.csv -o fitted.dsnet",
    "compare": "model.dsnet data.csv -e V3=a --report report.html",
    "compare --sweep": "model.dsnet data.csv --brief",
    "compare --hold-out 0.3": "model.dsnet data.csv --brief",
    "predict": "classifier.dsnet data.csv -t V1 -o predicted.csv",
    "score": "classifier.dsnet data.csv -t V1",
    "predict model.dsnet": "data.csv -t V1 -o predicted.csv",
    "score model.dsnet": "data.csv",
    "cross-validate": "data.csv -t V1",
    "fill-gaps": "fitted.dsnet data.csv -o filled.csv",
    "surprise": "fitted.dsnet data.csv",
    "explain": "model.dsnet V1=a -e V3=a",
    "diagnose": "model.dsnet -e V3=a",
    "sensitivity": "model.dsnet V1=a -e V3=a",
    "generate --states 2": "-n {variables} --seed 1 -o binary.dsnet",
    "importance": "binary.dsnet V9=a",
    "ignorance": "model.dsnet V1=a -e V3=a",
    "scenarios": "model.dsnet -e V3=a",
    "report": "model.dsnet -e V3=a -o model.pdf",
    "convert": "model.dsnet model.xdsl --pignistic",
    "combine": "sources.csv -r all",
    "cluster": "sources.csv",
    "fuse": "sensors.csv",
    "classify": "cases.csv -o classes.csv",
    "retrieve": "ranks.csv links.csv -o ranking.csv",
}


def seconds(line, folder, repeats=1):
    command = [sys.executable, "-m", "workbench", *line.split()]
    return best_time(
        lambda: subprocess.run(command, cwd=folder, check=True, capture_output=True), repeats
    )


def once(line, cache):
    command = [sys.executable, "-m", "workbench", *line.split()]
    options = {"cwd": SAMPLES, "env": os.environ | {"NUMBA_CACHE_DIR": cache}}
    return timeit(
        lambda: subprocess.run(command, check=True, capture_output=True, **options), number=1
    )


def rows():
    with tempfile.TemporaryDirectory() as empty:
        yield Row("`prepare`, with nothing compiled", duration(once("prepare", empty)))
        yield within("The first answer after that", once("infer diagnosis.dsnet", empty), 1.5)
    yield within("`--help`", seconds("--help", SAMPLES, 5), 0.15)
    for line in (
        "infer sprinkler.dsnet",
        "infer diagnosis.dsnet -e Alarm=on",
        "infer captain.dsnet",
    ):
        yield within(f"`{line}`", seconds(line, SAMPLES, 3), 1)
    yield Row("`demo`", duration(seconds("demo", SAMPLES)))
    with tempfile.TemporaryDirectory() as small, tempfile.TemporaryDirectory() as large:
        write_lab_files(Path(small), 1)
        write_lab_files(Path(large), 10)
        for work, rest in JOBS.items():
            usual = seconds(f"{work} {rest}".format(variables=15, records=5_000), small)
            tenfold = seconds(f"{work} {rest}".format(variables=150, records=50_000), large)
            yield Row(f"`{work}`: usual, large", f"{duration(usual)}, {duration(tenfold)}")
