"""Tests of conditional independence between set-valued variables."""

import math
from collections.abc import Iterable, Iterator
from dataclasses import dataclass

from workbench.engine.errors import DataError
from workbench.engine.formatting import counted
from workbench.engine.learning.counts.strata import Given, Strata
from workbench.engine.learning.independence.apriorical import apriorical_test
from workbench.engine.learning.independence.calibrated import StratifiedPearson
from workbench.engine.learning.independence.chi_squared import ChiSquared
from workbench.engine.learning.settings import TestName, check_test_name
from workbench.engine.progress import Progress, portion, silent
from workbench.engine.records.dataset import Dataset

# A search runs no test that leaves fewer records than this to a stratum, on average.
_RECORDS_PER_STRATUM = 5
_MOST_OVERLAPPING_STRATA = 256
# About −log of the smallest float: the surprise of a test whose p-value is 0.
_CERTAIN = 745.0


@dataclass(frozen=True, slots=True)
class Independence:
    """The result of a test. A small `p_value` speaks against independence.

    `records` were used, and `unrecorded` left out for a gap in one of the cells. `tying` counts
    those whose joint columns tie a variable that never varies to the other. Independence allows
    none, so with any the p-value is 0.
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
    tying: float

    def notes(self) -> Iterator[str]:
        """Yield what a reader of the p-value should know."""
        if self.unrecorded:
            yield f"Left out for a gap in these cells: {counted(self.unrecorded, 'record')}."
        if self.tying:
            yield f"Joint columns tie the two together in {counted(self.tying, 'record')}."
        elif not self.degrees_of_freedom:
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
    """Test whether `x` and `y` are independent once the records are labelled by `given`.

    Parameters
    ----------
    data
        Records, a data frame or a path.
    x, y
        The names of two variables.
    given
        The variables to hold fixed.
    test
        "calibrated", or the paper's "klopotek".
    progress
        Called with the fraction done and a few words.

    Returns
    -------
    Independence
        It has `p_value`, `statistic`, `degrees_of_freedom`, `records` and `notes`.

    Raises
    ------
    DataError
        If a variable is named twice, or no record has all the cells recorded.

    References
    ----------
    Kłopotek, "Reasoning from data in the mathematical theory of evidence", arXiv:1811.04790.

    Examples
    --------
    >>> import workbench as wb
    >>> data = wb.read_data({"Sky": ["dark", "blue"] * 20, "Grass": ["wet", "dry"] * 20})
    >>> wb.independence(data, "Sky", "Grass").p_value < 0.001
    True
    """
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
    tying = strata.tying(x, y, given) if strata.hides_links(x) or strata.hides_links(y) else 0.0
    p_value = 0.0 if tying else found.p_value
    return Independence(
        names[x], names[y], given_names, test, p_value, *found, used, unrecorded, tying
    )


class Tester:
    """Runs the many tests of a search, each once, and only as exactly as its verdict needs."""

    def __init__(self, strata: Strata, alpha: float, test: TestName, pulse: Progress) -> None:
        """`pulse` is called within each test, so that a search can be cancelled there."""
        self.threshold = -math.log(alpha)
        # More variables than this leave too few records to a stratum, even with two states each.
        self.most_given = int(strata.total / _RECORDS_PER_STRATUM).bit_length() - 1
        self._strata, self._test, self._pulse = strata, test, pulse
        self._done: dict[tuple[int, int, Given], float] = {}
        self._most_overlapping = min(_MOST_OVERLAPPING_STRATA, math.sqrt(2 * strata.total))

    def surprise(self, x: int, y: int, given: Given) -> float:
        """Return −log p, or infinity where `given` leaves too little to tell."""
        if not given:
            return self._run(min(x, y), max(x, y), given)
        key = (x, y, given) if x < y else (y, x, given)
        if (found := self._done.get(key)) is None:
            found = self._done[key] = self._run(*key) if self._is_feasible(given) else math.inf
            self._pulse(0, "")
        return found

    def _is_feasible(self, given: Given) -> bool:
        strata, count = self._strata, self._strata.configurations(given)
        if count * _RECORDS_PER_STRATUM > strata.total:
            return False
        # Overlapping strata are compared in pairs, and that work should not outgrow the records.
        return count <= self._most_overlapping or not strata.overlap(given)

    def _run(self, x: int, y: int, given: Given) -> float:
        if self._strata.hides_links(x) or self._strata.hides_links(y):
            full = run_test(self._strata, x, y, given, self._test, self._pulse)
            if full.tying:
                return _CERTAIN + full.tying
            return ChiSquared(full.statistic, full.degrees_of_freedom).surprise
        if self._test == "klopotek":
            found = apriorical_test(self._strata, x, y, given, self._pulse)
            return found.surprise if found.freedom or not given else math.inf
        statistic = StratifiedPearson(self._strata, x, y, given)
        found = statistic.if_disjoint()
        if given and not found.freedom:
            return math.inf
        surprise = found.surprise
        # The exact variance is slow to find, and needed only if its two bounds disagree.
        dependent = surprise > self.threshold and self._strata.overlap(given)
        if dependent and statistic.if_identical().surprise < self.threshold:
            return statistic.exact(self._pulse).surprise
        return surprise
