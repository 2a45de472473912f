"""Seeded input files for the Evidence Lab's commands, at any multiple of their usual size."""

import csv
from pathlib import Path

import numpy as np

_STATES = np.array(list("ABCDEFGHIJKL"))


def write_lab_files(folder: Path, scale: int) -> None:
    """Write sources.csv, sensors.csv, cases.csv, ranks.csv and links.csv."""
    random = np.random.default_rng(0)
    _write_sources(folder / "sources.csv", [_STATES[:8]] * 6 * scale, random)
    frames = [np.sort(random.choice(_STATES, 4, replace=False)) for _ in range(6 * scale)]
    _write_sources(folder / "sensors.csv", frames, random)
    _write_cases(folder / "cases.csv", 500 * scale, random)
    documents = 3_000 * scale
    _write(folder / "ranks.csv", ["document", "rank"], ((f"D{n}", n + 1) for n in range(documents)))
    links = random.integers(documents, size=(3 * documents, 2)).tolist()
    _write(folder / "links.csv", ["from", "to"], ((f"D{a}", f"D{b}") for a, b in links))


def _write_sources(path, frames, random):
    """Give each source up to seven random sets of its frame, and the whole frame."""
    rows = {}
    for at, frame in enumerate(frames):
        subsets = (frame[random.random(len(frame)) < 0.5] for _ in range(7))
        sets = dict.fromkeys("|".join(each) for each in (*subsets, frame) if len(each))
        for text, mass in zip(sets, random.dirichlet(np.ones(len(sets))).tolist(), strict=True):
            rows.setdefault(text, [""] * len(frames))[at] = mass
    names = [f"S{at + 1}" for at in range(len(frames))]
    _write(path, ["set", *names], ([text, *masses] for text, masses in rows.items()))


def _write_cases(path, count, random):
    """Draw four classes in six features. A third of the labels have a second class."""
    classes = random.integers(4, size=count)
    values = random.normal(random.normal(size=(4, 6))[classes]).round(3).tolist()
    others = np.where(random.random(count) < 1 / 3, random.integers(4, size=count), classes)
    labels = ("|".join(_STATES[sorted({*pair})]) for pair in zip(classes, others, strict=True))
    rows = ([*row, label] for row, label in zip(values, labels, strict=True))
    _write(path, [*(f"x{at}" for at in range(6)), "class"], rows)


def _write(path, heading, rows):
    with path.open("w", newline="") as file:
        csv.writer(file).writerows([heading, *rows])
