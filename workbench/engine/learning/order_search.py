"""A search over orders of the variables for the best BDeu score, for precise records.

Each variable takes its parents from those before it, by growing and then shrinking the set.
Each is moved in turn to its best place, as in the best order score search of Andrews et al.
"""

from math import prod

import numpy as np

from workbench.engine.beliefs.sets import indices_of
from workbench.engine.learning.constraints import Constraints
from workbench.engine.learning.counting import bdeu
from workbench.engine.learning.marks import Parents
from workbench.engine.learning.skeleton import Skeleton
from workbench.engine.learning.strata import Strata
from workbench.engine.progress import Progress

_PRIOR_RECORDS = 1.0
_CLOSEST = 4
_CONSIDERED = 50
_ROUNDS = 3
# Equivalent networks differ in score by rounding alone, which must not count as a gain.
_LEAST_GAIN = 1e-4


class _Families:
    """Scores of families. Sets of variables are bit masks."""

    def __init__(self, strata: Strata, constraints: Constraints) -> None:
        self._strata, self._constraints = strata, constraints
        count = len(strata.names)
        # The last is a constant, which as an extra parent leaves a family as it is.
        self._classes = [*(strata.classes(v)[0] for v in range(count)), strata.of(())]
        self._stacked = np.concatenate(self._classes)
        self._starts = np.cumsum([0, *map(len, self._classes)])
        self._scores: dict[tuple[int, int], float] = {}
        self._gains: list[dict[int, list[int]]] = [{} for _ in range(count)]
        self._best: list[dict[int, tuple[float, int]]] = [{} for _ in range(count)]
        self.required = [sum(1 << parent for parent in each) for each in constraints.required]
        self.candidates = list(self.required)

    def offer(self, child: int, parent: int) -> bool:
        """Let `child` consider another parent, and say whether that is new."""
        if self.candidates[child] >> parent & 1 or not self._constraints.allows(parent, child):
            return False
        self.candidates[child] |= 1 << parent
        self._gains[child].clear()
        self._best[child].clear()
        return True

    def best(self, child: int, earlier: int) -> tuple[float, int]:
        """Return the score and the parents that `child` reaches among the `earlier`."""
        earlier &= self.candidates[child]
        if (found := self._best[child].get(earlier)) is None:
            parents, gains = self.required[child], self._gains[child]
            while True:
                if parents not in gains:
                    gains[parents] = self.helpers(child, parents, self.candidates[child])
                extra = next((each for each in gains[parents] if earlier >> each & 1), None)
                if extra is None:
                    break
                parents |= 1 << extra
            found = self._best[child][earlier] = self._shrink(child, parents)
        return found

    def helpers(self, child: int, parents: int, among: int) -> list[int]:
        """Return those of `among` that raise the score as one more parent, the best first."""
        given, has_room = indices_of(parents), self._constraints.has_room
        extras = [each for each in indices_of(among & ~parents) if has_room(child, (*given, each))]
        scores = self._scores
        if unknown := [each for each in extras if (child, parents | 1 << each) not in scores]:
            for each, score in zip(unknown, self._count(child, given, unknown), strict=True):
                scores[child, parents | 1 << each] = score
        now = self._score(child, parents)
        gains = {each: round(scores[child, parents | 1 << each] - now, 6) for each in extras}
        return sorted((e for e in extras if gains[e] > 0), key=gains.__getitem__, reverse=True)

    def _shrink(self, child: int, parents: int) -> tuple[float, int]:
        best = self._score(child, parents), parents
        for parent in indices_of(parents & ~self.required[child]):
            fewer = parents ^ 1 << parent
            best = max(best, (self._score(child, fewer), fewer))
        return best if best[1] == parents else self._shrink(child, best[1])

    def _score(self, child: int, parents: int) -> float:
        if (child, parents) not in self._scores:
            constant = len(self._classes) - 1
            self._scores[child, parents] = self._count(child, indices_of(parents), [constant])[0]
        return self._scores[child, parents]

    def _count(self, child: int, given: list[int], extras: list[int]) -> list[float]:
        strata = self._strata
        prior = _PRIOR_RECORDS / prod([len(self._classes[parent]) for parent in given])
        inside, own = strata.of(tuple(given)), self._classes[child]
        scores: list[float] = bdeu(
            inside, own, self._stacked, self._starts, np.array(extras), prior, strata.weights
        ).tolist()
        return scores


def best_scoring(
    order: list[int],
    skeleton: Skeleton,
    strata: Strata,
    constraints: Constraints,
    progress: Progress,
) -> Parents:
    """Return the best network that moves of one variable at a time reach from `order`.

    Parents come from a variable's neighbours in the skeleton, its closest associates, and
    any other that would raise its score.
    """
    families, order = _Families(strata, constraints), list(order)
    associates = [
        [each for each in np.argsort(-row, kind="stable").tolist() if each != child]
        for child, row in enumerate(skeleton.association)
    ]
    offers = [
        {*near, *closest[:_CLOSEST]}
        for near, closest in zip(skeleton.neighbours, associates, strict=True)
    ]
    parents = list(families.required)
    for done in range(_ROUNDS):
        pairs = [(child, each) for child, offered in enumerate(offers) for each in offered]
        if not sum(families.offer(a, b) + families.offer(b, a) for a, b in pairs):
            break
        moved = True
        while moved:
            moved = False
            for at, variable in enumerate(list(order)):
                progress((done + at / len(order)) / _ROUNDS, "Searching for a better score")
                moved |= _move(variable, order, families)
        earlier = 0
        for child in order:
            parents[child] = families.best(child, earlier)[1]
            earlier |= 1 << child
        for child, closest in enumerate(associates):
            progress((done + 1) / _ROUNDS, "Searching for a better score")
            among = sum(1 << each for each in closest[:_CONSIDERED])
            offers[child] = set(families.helpers(child, parents[child], among)[:_CLOSEST])
            offers[child] |= set(indices_of(_spouses(child, parents)))
    return [set(indices_of(each)) for each in parents]


def _spouses(variable: int, parents: list[int]) -> int:
    spouses = 0
    for family in parents:
        if family >> variable & 1:
            spouses |= family
    return spouses & ~(1 << variable)


def _move(variable: int, order: list[int], families: _Families) -> bool:
    """Move a variable to its best place in the order, and say whether that gained anything."""
    start, own = order.index(variable), 1 << variable
    del order[start]
    # A total at each place, up to a constant. Passing a stranger changes neither's score.
    earlier, others, mine = 0, 0.0, families.best(variable, 0)[0]
    totals, first, last = [mine], 0, len(order)
    for place, passed in enumerate(order):
        if families.candidates[passed] & own:
            others += families.best(passed, earlier)[0] - families.best(passed, earlier | own)[0]
            if families.required[passed] & own:
                last = min(last, place)
        earlier |= 1 << passed
        if families.candidates[variable] >> passed & 1:
            mine = families.best(variable, earlier)[0]
            if families.required[variable] >> passed & 1:
                first = place + 1
        totals.append(mine + others)
    best = max(range(first, last + 1), key=totals.__getitem__)
    gained = totals[best] > totals[start] + _LEAST_GAIN
    order.insert(best if gained else start, variable)
    return gained
