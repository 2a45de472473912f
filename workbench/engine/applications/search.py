"""One query from its files' contents to its new ranking."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import NamedTuple

from workbench.engine.applications.citations import Link, both_ways
from workbench.engine.applications.relevance import Judged, RankCurve, fit_relevance
from workbench.engine.applications.retrieval import (
    PAPER_RELIABILITY,
    STANDARD_ERROR,
    Method,
    Ranking,
    document_support,
)
from workbench.engine.progress import Progress, portion, silent


class Reranked(NamedTuple):
    """A ranking, and the curve that gave its priors, if they came from ranks."""

    ranking: Ranking
    curve: RankCurve | None


@dataclass(frozen=True, slots=True)
class Search:
    """Each document's rank or prior, the links, and any judged queries to fit to."""

    numbers: Mapping[str, float]
    are_ranks: bool
    links: Sequence[Link]
    judged: Sequence[Judged] = ()

    def reranked(
        self,
        *,
        undirected: bool = False,
        curve: RankCurve | None = None,
        reliability: float | None = None,
        method: Method = "auto",
        standard_error: float = STANDARD_ERROR,
        seed: int | None = 0,
        progress: Progress = silent,
    ) -> Reranked:
        """Rank by support. What is not given is fitted or, with no judgements, the default."""
        links = both_ways(self.links) if undirected else self.links
        if self.judged and (reliability is None or (curve is None and self.are_ranks)):
            fitting, progress = portion(progress, 0, 0.8), portion(progress, 0.8, 1)
            fitted = fit_relevance(
                self.judged, links, reliability=reliability, seed=seed, progress=fitting
            )
            curve, reliability = curve or fitted.curve, fitted.reliability
        curve = (curve or RankCurve()) if self.are_ranks else None
        ranking = document_support(
            curve.priors(self.numbers) if curve else self.numbers,
            links,
            reliability=PAPER_RELIABILITY if reliability is None else reliability,
            method=method,
            standard_error=standard_error,
            seed=seed,
            progress=progress,
        )
        return Reranked(ranking, curve)
