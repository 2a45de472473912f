"""Information retrieval with probabilistic argumentation.

A document's support is the probability that it can be reached, over links that each hold
with probability λ, from some document whose own assumption holds.

Reference: Picard's method, in section 4 of Smets, "Practical uses of belief functions" (1999).
"""

import math
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass
from typing import Literal

import numpy as np

from workbench.engine import limits
from workbench.engine.applications.citations import Arguments, Citations, Link
from workbench.engine.arrays import Floats
from workbench.engine.beliefs.operations import check_share
from workbench.engine.errors import LimitError, ModelError, look_up
from workbench.engine.network.network import Network
from workbench.engine.network.relation import Box, Relation, Tuples
from workbench.engine.network.variable import Variable
from workbench.engine.progress import Progress, silent

Method = Literal["auto", "exact", "sampled"]

PAPER_RELIABILITY = 0.2644
STANDARD_ERROR = 0.002
LEAST_STANDARD_ERROR = 0.0001

# Beyond these, finding out whether the network fits takes longer than sampling.
_TRIED_LINKS = 10_000
_TRIED_CYCLES = 30
# In the network engine's units of about a nanosecond, which are the same on every machine.
_TRIED_EFFORT = 2e8
_WORDS = 16
_STATES = ("relevant", "not relevant")
_IMPLICATION = Tuples(((0, 0), (1, 0), (1, 1)))


@dataclass(frozen=True, slots=True)
class Document:
    """One document before and after its links are counted. Ranks start at 1."""

    name: str
    prior: float
    support: float
    standard_error: float
    old_rank: int
    new_rank: int


class Ranking(Mapping[str, Document]):
    """Documents by name, the best supported first. `method` is `exact` or `sampled`."""

    def __init__(
        self,
        citations: Citations,
        reliability: float,
        method: str,
        priors: Floats,
        supports: Floats,
        errors: Floats,
    ) -> None:
        self.citations, self.reliability, self.method = citations, reliability, method
        self._priors = priors.tolist()
        old_ranks = np.argsort(np.argsort(-priors, kind="stable")) + 1
        order = np.lexsort((old_ranks, -supports.round(12)))
        names = [citations.names[at] for at in order.tolist()]
        columns = (column[order].tolist() for column in (priors, supports, errors, old_ranks))
        documents = map(Document, names, *columns, range(1, len(names) + 1))
        self._documents = dict(zip(names, documents, strict=True))

    @property
    def standard_error(self) -> float:
        """The largest over the documents: 0 when exact."""
        return max(document.standard_error for document in self.values())

    @property
    def most_helped(self) -> str:
        """The document whose support the links raise most."""
        return max(self.values(), key=lambda document: document.support - document.prior).name

    def arguments(self, name: str, most: int = 20) -> Arguments:
        """Return a document's minimal arguments, up to the `most` strongest."""
        number = self.citations.numbers[self[name].name]
        return self.citations.arguments(number, self._priors, self.reliability, most)

    def __getitem__(self, name: str) -> Document:
        return look_up(name, self._documents, where="ranking", kind="document")

    def __contains__(self, name: object) -> bool:
        return name in self._documents

    def __iter__(self) -> Iterator[str]:
        return iter(self._documents)

    def __len__(self) -> int:
        return len(self._documents)


def document_support(
    priors: Mapping[str, float],
    links: Iterable[Link],
    *,
    reliability: float = PAPER_RELIABILITY,
    method: Method = "auto",
    standard_error: float = STANDARD_ERROR,
    seed: int | None = 0,
    progress: Progress = silent,
) -> Ranking:
    """Rank documents by their support: the probability that an argument proves each relevant.

    Parameters
    ----------
    priors
        Each document's own chance of being relevant. One that only the links name has 0.
    links
        Pairs (a, b): if a is relevant then, with probability `reliability`, so is b.
    reliability
        The paper's λ.
    method
        "auto", "exact" or "sampled".
    standard_error
        The most that a sampled support may have.
    seed
        Fixes any random draws.
    progress
        Called with the fraction done and a few words.

    Returns
    -------
    Ranking
        Each document's `support` under its name. `arguments(name)` lists what it rests on.

    Raises
    ------
    LimitError
        Past 1 million documents or 5 million links.
    ModelError
        If a prior or the reliability is outside 0 to 1.

    References
    ----------
    Smets, "Practical uses of belief functions", 1999.

    Examples
    --------
    >>> import workbench as wb
    >>> ranking = wb.document_support({"d1": 0.4, "d2": 0.1}, [("d1", "d2")], reliability=0.5)
    >>> round(ranking["d2"].support, 2)
    0.28
    """
    _check(priors, reliability, method, standard_error)
    citations = Citations(priors, links)
    own = np.array([priors.get(name, 0.0) for name in citations.names], float)
    if method == "exact" or (method == "auto" and _may_fit(citations)):
        try:
            effort = math.inf if method == "exact" else _TRIED_EFFORT
            supports = _exact(citations, own, reliability, effort, progress)
            return Ranking(citations, reliability, "exact", own, supports, np.zeros(len(own)))
        except LimitError:
            if method == "exact":
                what = "the links have too many cycles for exact support; let it be sampled"
                raise LimitError("retrieval", what) from None
    supports, errors = _sampled(citations, own, reliability, standard_error, seed, progress)
    return Ranking(citations, reliability, "sampled", own, supports, errors)


def _check(priors: Mapping[str, float], reliability: float, method: str, error: float) -> None:
    where = "retrieval"
    if not priors:
        raise ModelError(where, "at least one document is needed")
    for name, prior in priors.items():
        check_share(prior, "its prior", where=f"document {name}")
    check_share(reliability, "the links' reliability", where=where)
    if method not in ("auto", "exact", "sampled"):
        raise ModelError(where, f"the method is auto, exact or sampled, not {method!r}")
    if not LEAST_STANDARD_ERROR <= error <= 1:
        raise ModelError(where, f"the standard error must be from {LEAST_STANDARD_ERROR} to 1")


def _may_fit(citations: Citations) -> bool:
    return len(citations.tails) <= _TRIED_LINKS and citations.cycle_count() <= _TRIED_CYCLES


def _exact(
    citations: Citations, priors: Floats, reliability: float, effort: float, progress: Progress
) -> Floats:
    """Each assumption is a simple support function, so support is belief in a network of them."""
    from workbench.engine.exact.focal.propagation import FocalMethod
    from workbench.engine.network.compiled import CompiledNetwork
    from workbench.engine.network.evidence import NO_FINDINGS

    def assumption(scope: tuple[Variable, ...], focal: Box | Tuples, chance: float) -> Relation:
        name = " to ".join(variable.name for variable in scope)
        masses = ((focal, chance), (Box.whole(scope), 1 - chance))
        return Relation(name, scope, tuple(each for each in masses if each[1]))

    supports = priors.copy()
    tails, heads = citations.tails.tolist(), citations.heads.tolist()
    if not heads:
        return supports
    variables = {at: Variable(str(at), _STATES) for at in sorted({*tails, *heads})}
    relations = [
        assumption((each,), Box((1,)), float(priors[at])) for at, each in variables.items()
    ]
    relations += [
        assumption((variables[tail], variables[head]), _IMPLICATION, reliability)
        for tail, head in zip(tails, heads, strict=True)
    ]
    network = Network(tuple(variables.values()), relations=tuple(relations))
    cited = {head: variables[head] for head in heads}
    method = FocalMethod(
        CompiledNetwork.of(network), [(each,) for each in cited.values()], limits.MEMORY_BYTES
    )
    method.effort = effort
    marginal_of = method.marginals(NO_FINDINGS, progress)
    for head, variable in cited.items():
        supports[head] = marginal_of(variable.name).bel(_STATES[0])
    return supports


def _sampled(
    citations: Citations,
    priors: Floats,
    reliability: float,
    standard_error: float,
    seed: int | None,
    progress: Progress,
) -> tuple[Floats, Floats]:
    """Draw graphs, a bit to each, and count only those in which a document needs its links.

    The prior's own part is then exact, so no support falls below its prior by chance.
    """
    from workbench.engine.applications.reachability import spread, toss

    state = np.random.default_rng(seed).integers(0, 2**64, _WORDS, np.uint64)
    chances = np.r_[priors, np.full(len(citations.heads), reliability)]
    coins = np.empty((len(chances), _WORDS), np.uint64)
    reached, holds = coins[: len(priors)], coins[len(priors) :]
    cited = np.bincount(citations.heads, minlength=len(priors)) > 0
    needy, rescued = np.zeros(len(priors)), np.zeros(len(priors))
    # The sample size is fixed for the largest variance, p(1 − p) = 1/4, to avoid stopping bias.
    rounds = int(0.26 / standard_error**2 / (64 * _WORDS)) + 1
    for done in range(rounds):
        progress(done / rounds, "Drawing graphs")
        toss(chances, state, coins)
        assumed = np.bitwise_count(reached).sum(axis=1, dtype=np.uint16)
        spread(citations.starts, citations.heads, holds, reached)
        needy += 64 * _WORDS - assumed
        rescued += np.bitwise_count(reached).sum(axis=1, dtype=np.uint16) - assumed
    smoothed = (rescued + 1) / (needy + 2)
    errors = (1 - priors) * np.sqrt(smoothed * (1 - smoothed) / (needy + 1)) * cited
    return priors + (1 - priors) * rescued / np.maximum(needy, 1), errors
