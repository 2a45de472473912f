"""How much a mass function leaves uncertain. Entropies are in bits, and leave out conflict."""

import math
from collections.abc import Iterable

from workbench.engine.beliefs.mass import MassFunction
from workbench.engine.beliefs.operations import normalise
from workbench.engine.errors import ModelError


def plausibility_probability(source: MassFunction) -> dict[str, float]:
    """Return the states' plausibilities, scaled to sum to 1.

    Parameters
    ----------
    source
        A mass function.

    Raises
    ------
    TotalConflictError
        If all the mass is on the empty set.

    References
    ----------
    Cobb and Shenoy, "On the plausibility transformation method", 2006.

    Examples
    --------
    >>> import workbench as wb
    >>> m = wb.MassFunction(["a", "b"], {"a": 0.5, "*": 0.5})
    >>> round(wb.plausibility_probability(m)["a"], 3)
    0.667
    """
    contour = normalise(source).contour()
    return dict(zip(source.frame, (contour / contour.sum()).tolist(), strict=True))


def nonspecificity(source: MassFunction) -> float:
    """Return Σ m(A) log₂ |A|: 0 for a probability, and largest for total ignorance.

    Parameters
    ----------
    source
        A mass function.

    Raises
    ------
    TotalConflictError
        If all the mass is on the empty set.

    References
    ----------
    Dubois and Prade, "A note on measures of specificity for fuzzy sets", 1985.

    Examples
    --------
    >>> import workbench as wb
    >>> m = wb.MassFunction(["a", "b"], {"a": 0.5, "*": 0.5})
    >>> wb.nonspecificity(m)
    0.5
    """
    return math.fsum(mass * math.log2(m.bit_count()) for m, mass in normalise(source).items())


def pignistic_entropy(source: MassFunction) -> float:
    """Return Shannon's entropy of the pignistic probability."""
    return _shannon(source.betp().values())


def entropy(source: MassFunction) -> float:
    """Return Jiroušek and Shenoy's entropy, in bits.

    It is Shannon's entropy of the plausibility probability, plus the nonspecificity.

    Parameters
    ----------
    source
        A mass function.

    Raises
    ------
    TotalConflictError
        If all the mass is on the empty set.

    References
    ----------
    Jiroušek and Shenoy, "A new definition of entropy of belief functions in the Dempster–Shafer
    theory", 2018.

    Examples
    --------
    >>> import workbench as wb
    >>> wb.entropy(wb.MassFunction(["a", "b"], {"*": 1}))
    2.0
    """
    return _shannon(plausibility_probability(source).values()) + nonspecificity(source)


def deng_entropy(source: MassFunction) -> float:
    """Return −Σ m(A) log₂ (m(A) / (2^|A| − 1))."""
    focal = list(normalise(source).items())
    spread = math.fsum(mass * math.log2((1 << mask.bit_count()) - 1) for mask, mass in focal)
    return _shannon(mass for _, mass in focal) + spread


def _shannon(shares: Iterable[float]) -> float:
    listed = list(shares)
    if min(listed) < 0:
        raise ModelError("entropy", "it is not defined for negative masses")
    return 0.0 - math.fsum(share * math.log2(share) for share in listed if share)


MEASURES = {
    "Nonspecificity": nonspecificity,
    "Entropy": entropy,
    "Pignistic entropy": pignistic_entropy,
    "Deng entropy": deng_entropy,
}
