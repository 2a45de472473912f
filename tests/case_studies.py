"""The artificial case studies in section 3 of Smets, "Practical uses of belief functions"."""

from dataclasses import dataclass

import numpy as np

from workbench.engine.arrays import Bools, Floats, Ints

CLASSES = "ABCDE"


@dataclass(frozen=True, slots=True, eq=False)
class Study:
    """Learning cases, with what is known of each one's class, and cases to test on."""

    learning: Floats
    labels: list[frozenset[str]]
    true_classes: list[str]
    testing: Floats
    test_classes: list[str]


def triangle(seed: int) -> Study:
    """Case study 1: each case is known only to be of its own class or of one other."""
    classes = np.repeat(np.arange(3), 20)
    known = np.eye(3, dtype=np.bool_)
    others = (classes + 1 + np.arange(60) % 2) % 3
    means = np.array([[0.0, 0], [4, 0], [2, 2]])
    return _drawn(np.random.default_rng(seed), means, 1, classes, known[classes] | known[others])


def collinear(seed: int) -> Study:
    """Case study 2: A and B are known, and C, between them, is only ever A|C or B|C."""
    classes = np.repeat(np.arange(3), 20)
    known = np.eye(3, dtype=np.bool_)
    others = np.where(classes == 2, np.arange(60) % 2, classes)
    means = np.array([[-3.0, 0], [3, 0], [0, 0]])
    return _drawn(np.random.default_rng(seed), means, 1, classes, known[classes] | known[others])


def five_classes(seed: int) -> Study:
    """Case study 3: in five dimensions, each wrong class joins a label on the toss of a coin."""
    random, classes = np.random.default_rng(seed), np.repeat(np.arange(5), 30)
    possible = np.eye(5, dtype=np.bool_)[classes] | (random.random((150, 5)) < 0.5)
    return _drawn(random, np.sqrt(8) * np.eye(5), 1, classes, possible)


def wide_triangle(seed: int, variance: float) -> Study:
    """Case study 4: known classes, at the corners of study 1's triangle with short sides of 10."""
    classes = np.repeat(np.arange(3), 20)
    means = np.sqrt(50) * np.array([[0.0, 0], [2, 0], [1, 1]])
    known = np.eye(3, dtype=np.bool_)[classes]
    return _drawn(np.random.default_rng(seed), means, variance, classes, known)


def wide_collinear(seed: int) -> Study:
    """Case study 5, in its first setting: known classes in a row, with variance 50."""
    classes = np.repeat(np.arange(3), 100)
    means = np.array([[10.0, 0], [20, 0], [30, 0]])
    known = np.eye(3, dtype=np.bool_)[classes]
    return _drawn(np.random.default_rng(seed), means, 50, classes, known)


def _drawn(
    random: np.random.Generator, means: Floats, variance: float, classes: Ints, possible: Bools
) -> Study:
    tested = np.repeat(np.arange(len(means)), 180)
    learning, testing = (
        random.normal(means[each], np.sqrt(variance)) for each in (classes, tested)
    )
    labels = [frozenset(CLASSES[at] for at in np.flatnonzero(row)) for row in possible]
    return Study(
        learning, labels, [CLASSES[at] for at in classes], testing, [CLASSES[at] for at in tested]
    )
