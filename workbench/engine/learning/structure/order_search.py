"""A search over orders of the variables for the network with the best score.

Each variable takes its parents from those before it, and is moved in turn to its best place
(Andrews et al., 2023: best order score search). Larger jumps then leave the local optima.
"""

from collections.abc import Callable, Hashable

import numpy as np

from workbench.engine.arrays import Floats, Ints
from workbench.engine.learning.structure.constraints import Constraints
from workbench.engine.learning.structure.evidence import new_memo, scores_with
from workbench.engine.learning.structure.families import (
    ARC_COST,
    LEAST_GAIN,
    Choices,
    best_family,
    move,
    total_score,
)
from workbench.engine.learning.structure.partial_graph import (
    Parents,
    children_in,
    neighbours_in,
    reachable,
)
from workbench.engine.learning.structure.partitions import Answers
from workbench.engine.progress import Progress, portion

_CLOSEST = 4
_CONSIDERED = 50
_MOVES_AT_ONCE = 8
_STEP = "Searching for a better score"


class OrderSearch:
    """Improves `start` on complete records. `association` ranks each variable's likely parents."""

    def __init__(
        self, answers: Answers, start: Parents, association: Floats, constraints: Constraints
    ) -> None:
        size = len(start)
        self._answers, self._memo, self._constraints = answers, new_memo(answers), constraints
        self._everyone = np.arange(size)
        self._associates = [
            [each for each in np.argsort(-row, kind="stable").tolist() if each != own][:_CONSIDERED]
            for own, row in enumerate(association)
        ]
        self._offered = np.zeros((size, size), np.bool_)
        self._choices = Choices(
            self._everyone,
            self._everyone,
            np.zeros_like(self._offered),
            np.zeros_like(self._offered),
            np.array(constraints.cases, np.float64),
            np.array([constraints.most_rows(each) for each in range(size)], np.float64),
            constraints.max_parents,
            *np.zeros((2, size), np.int64),
        )
        for child, required in enumerate(constraints.required):
            self._choices.required[child, list(required)] = True
        self._start = start
        self._tried: set[Hashable] = set()

    def sketch(self, progress: Progress) -> Parents:
        """Return a fair network quickly, by single moves alone."""
        ranks = self._begin()
        while self._sweep(ranks, progress):
            pass
        self._offer(self._more_offers(self._parents(ranks), progress))
        self._sweep(ranks, progress)
        return self._parents(ranks)

    def run(self, retested: Callable[[Parents], Parents], progress: Progress) -> Parents:
        """Return the best network that the search reaches.

        A long stretch that runs the wrong way is beyond any one move. So the search starts again
        from the reverse order, and last from the network that `retested` makes of its result.
        """
        ranks = self._climb(self._begin(), portion(progress, 0, 0.3))
        backwards = _parents_first(np.argsort(-ranks).tolist(), self._constraints.required)
        ranks = self._better(ranks, backwards, portion(progress, 0.3, 0.5))
        for start, end in ((0.5, 0.7), (0.7, 0.8)):
            report = portion(progress, start, end)
            if self._offer(self._more_offers(self._parents(ranks), report)):
                self._climb(ranks, report)
        order = _parents_first(np.argsort(ranks).tolist(), retested(self._parents(ranks)))
        return self._parents(self._better(ranks, order, portion(progress, 0.8, 1)))

    def gain(self, parent: int, child: int, family: set[int]) -> float:
        """Return what one of a child's parents, `family`, adds to its score."""
        return float(self._gains(child, family - {parent}, [parent])[0])

    def _begin(self) -> Floats:
        """Offer each variable its first parents and closest associates, and return their order."""
        parents = self._start
        self._offer([{*own, *self._associates[v][:_CLOSEST]} for v, own in enumerate(parents)])
        return _ranks(_parents_first(list(range(len(parents))), parents))

    def _more_offers(self, parents: Parents, progress: Progress) -> list[set[int]]:
        """Return each variable's spouses, and the others that would raise its score most."""
        children, offers = children_in(parents), []
        for child, closest in enumerate(self._associates):
            progress(0, _STEP)
            outside = set(closest) - reachable(child, children)
            spouses = set[int]().union(*(parents[each] for each in children[child]))
            helpers = self._helpers(child, parents[child], outside)
            offers.append({*helpers[:_CLOSEST], *spouses} - {child})
        return offers

    def _offer(self, offers: list[set[int]]) -> bool:
        """Let each variable consider more parents, and say whether any is new."""
        offered, allows = self._offered, self._constraints.allows
        new = [(a, b) for a, others in enumerate(offers) for b in others if not offered[a, b]]
        for a, b in (*new, *(pair[::-1] for pair in new)):
            offered[a, b], self._choices.allowed[a, b] = True, allows(b, a)
        self._choices = self._choices._replace(
            starts=np.cumsum([0, *offered.sum(axis=1)]), near=offered.nonzero()[1].copy()
        )
        return bool(new)

    def _gains(self, child: int, parents: set[int], extras: list[int]) -> Floats:
        given, tried = _numbers(sorted(parents)), _numbers([*extras, len(self._everyone)])
        scores = np.empty(len(tried))
        scores_with(self._answers, self._memo, child, given, tried, scores)
        return np.asarray(np.round(scores[:-1] - scores[-1] - ARC_COST, 6))

    def _helpers(self, child: int, parents: set[int], among: set[int]) -> list[int]:
        """Return those of `among` that raise the score as one more parent, the best first."""
        extras = sorted(among - parents)
        gains = self._gains(child, parents, extras)
        ranked = (extras[at] for at in np.argsort(-gains, kind="stable")[: (gains > 0).sum()])
        return [each for each in ranked if self._constraints.admits(each, child, parents)]

    def _parents(self, ranks: Floats) -> Parents:
        given = self._answers, self._memo, self._choices, ranks
        counts = (best_family(*given, child)[1] for child in range(len(ranks)))
        return [set(self._choices.parents[:count].tolist()) for count in counts]

    def _total(self, ranks: Floats) -> float:
        return total_score(self._answers, self._memo, self._choices, ranks)

    def _move(self, ranks: Floats, variables: Ints) -> bool:
        return move(self._answers, self._memo, self._choices, ranks, variables)

    def _climb(self, ranks: Floats, progress: Progress) -> Floats:
        while self._sweep(ranks, progress) or self._jump(ranks, progress):
            pass
        return ranks

    def _better(self, ranks: Floats, order: list[int], progress: Progress) -> Floats:
        """Climb from another order, and return the better of the two."""
        other = self._climb(_ranks(order), progress)
        return other if self._total(other) > self._total(ranks) + LEAST_GAIN else ranks

    def _sweep(self, ranks: Floats, progress: Progress) -> bool:
        """Move each variable to its best place, and say whether that gained anything."""
        order, moved = np.argsort(ranks), False
        for start in range(0, len(order), _MOVES_AT_ONCE):
            progress(0, _STEP)
            moved |= self._move(ranks, order[start : start + _MOVES_AT_ONCE])
        return moved

    def _jump(self, ranks: Floats, progress: Progress) -> bool:
        """Put each variable after each later one that it may be tied to, and keep any gain.

        Its other descendants go with it, and then the neighbours of both settle.
        """
        parents, best, gained = self._parents(ranks), self._total(ranks), False
        near, children = neighbours_in(parents), children_in(parents)
        for early in range(len(ranks)):
            offered = set(np.flatnonzero(self._offered[early]).tolist())
            for late in sorted(near[early].union(self._helpers(early, parents[early], offered))):
                progress(early / len(ranks), _STEP)
                around = sorted((near[early] | near[late]) - {early, late})
                trying = early, late, *(frozenset(parents[each]) for each in (early, late)), *around
                if ranks[late] < ranks[early] or trying in self._tried:
                    continue
                self._tried.add(trying)
                behind = reachable(early, [*children[:late], set(), *children[late + 1 :]]) - {late}
                if self._constraints.required[late] & behind:
                    continue
                trial = ranks.copy()
                trial[list(behind)] += len(ranks)
                trial = _ranks(np.argsort(trial))
                self._move(trial, _numbers([*around, late, early]))
                if (total := self._total(trial)) > best + LEAST_GAIN:
                    ranks[:], best, gained = trial, total, True
                    parents = self._parents(ranks)
                    near, children = neighbours_in(parents), children_in(parents)
        return gained


def _numbers(variables: list[int]) -> Ints:
    return np.array(variables, np.int64)


def _ranks(order: list[int] | Ints) -> Floats:
    return np.argsort(order).astype(np.float64)


def _parents_first(order: list[int], parents: Parents) -> list[int]:
    """Return `order`, but with each variable's ancestors brought before it."""
    above = [reachable(each, parents) for each in range(len(parents))]
    placed: dict[int, None] = {}
    for variable in order:
        placed |= dict.fromkeys(sorted(above[variable], key=lambda v: (len(above[v]), v)))
    return list(placed)
