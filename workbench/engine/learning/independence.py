"""Tests of conditional independence between set-valued variables."""

import math
from collections.abc import Iterable, Iterator
from dataclasses import dataclass

from workbench.engine.errors import DataError
from workbench.engine.formatting import counted
from workbench.engine.learning.apriorical import apriorical_test
from workbench.engine.learning.calibrated import StratifiedPearson
from workbench.engine.learning.settings import TestName, check_test_name
from workbench.engine.learning.strata import Given, Strata
from workbench.engine.progress import Progress, portion, silent
from workbench.engine.records.dataset import Dataset

# A search runs no test that leaves fewer records than this to a stratum, on average.
_RECORDS_PER_STRATUM = 5
_MOST_OVERLAPPING_STRATA = 256


@dataclass(frozen=True, slots=True)
class Independence:
    """The result of a test. A small `p_value` speaks against independence.

    `records` were used, and `unrecorded` left out for a gap in one of the cells.
    """

    x: str
    y: str
    given: tuple[str, ...]
    test: TestName
    p_value: float
    statistic: float
    degrees_of_freedom: float
    records: float
    unrecorded: float

    def notes(self) -> Iterator[str]:
        """Yield what a reader of the p-value should know."""
        if self.unrecorded:
            yield f"Left out for a gap in these cells: {counted(self.unrecorded, 'record')}."
        if not self.degrees_of_freedom:
            yield "The records cannot tell: nowhere do enough of them vary in both variables."


def independence(
    data: Dataset,
    x: str,
    y: str,
    given: Iterable[str] = (),
    *,
    test: TestName = "calibrated",
    progress: Progress = silent,
) -> Independence:
    """Test whether `x` and `y` are independent once the records are labelled by `given`."""
    check_test_name(test)
    given = tuple(dict.fromkeys([given] if isinstance(given, str) else given))
    if x == y or x in given or y in given:
        twice = x if x == y or x in given else y
        raise DataError("independence test", f"{twice} is named twice; give each variable one part")
    strata = Strata(data, (x, y, *given), portion(progress, 0, 0.3))
    found = run_test(strata, 0, 1, tuple(range(2, 2 + len(given))), test, portion(progress, 0.3, 1))
    if not found.records:
        raise DataError(", ".join(strata.names), "no record has all of these cells recorded")
    return found


def run_test(
    strata: Strata, x: int, y: int, given: Given, test: TestName, progress: Progress
) -> Independence:
    """Run one test in full, on variables that are named by their places."""
    if test == "klopotek":
        found = apriorical_test(strata, x, y, given, progress)
    else:
        found = StratifiedPearson(strata, x, y, given).exact(progress)
    known, names = strata.known(x, y, *given), strata.names
    used, unrecorded = strata.count(known), strata.count(strata.everyone & ~known)
    given_names = tuple(names[each] for each in given)
    return Independence(
        names[x], names[y], given_names, test, found.p_value, *found, used, unrecorded
    )


class Tester:
    """Runs the many tests of a search, each once, and only as exactly as its verdict needs."""

    def __init__(self, strata: Strata, alpha: float, test: TestName) -> None:
        self.threshold = -math.log(alpha)
        self._strata, self._test = strata, test
        self._done: dict[tuple[int, int, Given], float] = {}

    def surprise(self, x: int, y: int, given: Given) -> float:
        """Return −log p, or infinity where `given` leaves too little to tell."""
        if not given:
            return self._run(min(x, y), max(x, y), given)
        key = (x, y, given) if x < y else (y, x, given)
        if (found := self._done.get(key)) is None:
            found = self._done[key] = self._run(*key) if self._is_feasible(given) else math.inf
        return found

    def _is_feasible(self, given: Given) -> bool:
        strata, count = self._strata, self._strata.configurations(given)
        if count > _MOST_OVERLAPPING_STRATA and strata.overlap(given):
            return False
        return count * _RECORDS_PER_STRATUM <= strata.total

    def _run(self, x: int, y: int, given: Given) -> float:
        if self._test == "klopotek":
            found = apriorical_test(self._strata, x, y, given)
            return found.surprise if found.freedom or not given else math.inf
        statistic = StratifiedPearson(self._strata, x, y, given)
        found = statistic.if_disjoint()
        if given and not found.freedom:
            return math.inf
        surprise = found.surprise
        could_fall = surprise > self.threshold and given and self._strata.overlap(given)
        if could_fall and statistic.if_identical().surprise < self.threshold:
            return statistic.exact().surprise
        return surprise
