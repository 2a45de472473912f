"""Reading and writing records.

The records are drawn from two reference networks of 15 four-state variables: `polytree_15x4`,
whose sample has joint columns, and the same sample without them. Each file is read through
`read_data`, with its import choices, from the page cache; polars may use every core.
Ten million records are the same million ten times over. Theirs is the better of two readings,
in a fresh process whose peak memory is reported. The peer is pyAgrum, on a sample of alarm.
"""

import subprocess
import sys
import tempfile
from functools import partial
from pathlib import Path
from shutil import copyfile, copyfileobj
from time import process_time

import numpy as np

from benchmarks.harness import REFERENCE, Row, against, best_time, duration, within

MILLION = 1_000_000
READ_TWICE = """
import re, sys, timeit
from workbench.files.data.reading import read_data
def read():
    assert len(read_data(sys.argv[1])) == 10_000_000
print(min(timeit.repeat(read, "import gc; gc.enable()", number=1, repeat=2)))
print(re.search(r"VmHWM:\\s*(\\d+)", open("/proc/self/status").read())[1])
"""


def rows():
    import workbench as wb

    linked = wb.sample(wb.load(REFERENCE / "belief" / "polytree_15x4.dsnet"), MILLION, seed=1)
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        yield from _million("boxes", wb.Dataset(linked.columns), folder)
        yield from _million(f"{len(linked.joints)} joint columns", linked, folder)
        yield from _other_formats(linked, folder)
        yield from _wide(folder)
        yield from _typed_by_others(folder)
        yield _against_pyagrum(folder)


def _million(kind, data, folder):
    import workbench as wb

    path = folder / "million.csv"
    writing = best_time(lambda: wb.write_data(data, path), repeats=1)
    megabytes = path.stat().st_size / 1e6
    yield Row(f"Write 1,000,000 records to CSV, {kind} ({megabytes:.0f} MB)", duration(writing))
    reading = best_time(lambda: wb.read_data(path))
    yield within(f"Read 1,000,000 records from CSV, {kind}", reading, 1.5)
    seconds, gigabytes = _read_tenfold(path, folder / "ten.csv")
    work = f"Read 10,000,000 records from CSV, {kind}"
    measured = f"{duration(seconds)} ({seconds / reading:.1f}× a million)"
    yield Row(work, measured, "12×", seconds <= 12 * reading)
    yield Row(f"{work}: peak memory", f"{gigabytes:.2f} GB", "2 GB", gigabytes <= 2)


def _read_tenfold(path, tenfold):
    copyfile(f"{path}.choices.json", f"{tenfold}.choices.json")
    with path.open("rb") as source, tenfold.open("wb") as target:
        target.write(source.readline())
        body = source.tell()
        for _ in range(10):
            source.seek(body)
            copyfileobj(source, target)
    command = [sys.executable, "-c", READ_TWICE, str(tenfold)]
    seconds, kilobytes = subprocess.check_output(command, text=True).split()
    tenfold.unlink()
    return float(seconds), int(kilobytes) * 1024 / 1e9


def _other_formats(data, folder):
    import workbench as wb
    from workbench.engine.records.selection import take

    for suffix, part in ((".parquet", data), (".xlsx", take(data, range(10_000)))):
        path = folder / f"records{suffix}"
        writing = best_time(lambda: wb.write_data(part, path), repeats=1)  # noqa: B023
        reading = best_time(lambda: wb.read_data(path), repeats=1)  # noqa: B023
        work = f"Write and read {len(part):,} records with joint columns, {suffix}"
        yield Row(work, f"{duration(writing)} and {duration(reading)}")


def _wide(folder):
    import workbench as wb

    data, path = wb.sample(wb.random_network(300, seed=1), 50_000, seed=1), folder / "wide.csv"
    for verb, work in (("Write", partial(wb.write_data, data)), ("Read", wb.read_data)):
        start = process_time()
        work(path)
        title = f"{verb} 50,000 records of 300 variables with joint columns, CPU time"
        yield within(title, process_time() - start, 3)


def _typed_by_others(folder):
    import polars as pl

    import workbench as wb
    from workbench.files.data.writing import records_frame

    network = wb.random_network(40, seed=1, ignorance=0)
    frame = records_frame(wb.sample(network, 100_000, seed=1))
    body = frame.write_csv(include_header=False)
    head = "".join(f"@attribute {v.name} {{{','.join(v.states)}}}\n" for v in network.variables)
    decimals = np.random.default_rng(1).normal(50, 10, (100_000, 20)).round(3)
    for name, kind, text in (
        ("a.arff", "40 variables from ARFF", f"@relation r\n{head}@data\n{body}"),
        ("a.cas", "40 variables from a case file", frame.write_csv(separator="\t")),
        ("a.csv", "20 decimals from CSV", pl.DataFrame(decimals).write_csv()),
    ):
        (folder / name).write_text(text)
        seconds = best_time(partial(wb.read_data, folder / name), repeats=2, clock=process_time)
        yield within(f"Read 100,000 records of {kind}, CPU time", seconds, 1.5)


def _against_pyagrum(folder):
    import pyagrum

    import workbench as wb

    model, path = REFERENCE / "bayesian" / "alarm.bif", folder / "alarm.csv"
    network, theirs = wb.load(model), pyagrum.loadBN(str(model))
    wb.write_data(wb.sample(network, 100_000, seed=1), path)
    ours = best_time(lambda: wb.read_data(path, model=network))
    peer = best_time(lambda: pyagrum.BNLearner(str(path), theirs))
    return against("Read 100,000 records of alarm from CSV", ours, "pyAgrum", peer, 2)
