"""How far apart two mass functions are."""

from collections.abc import Iterable

import numpy as np

from workbench.engine import limits
from workbench.engine.beliefs.mass import MassFunction, on_one_frame
from workbench.engine.beliefs.sets import membership
from workbench.engine.progress import Progress, silent

SETS = 100_000
_BLOCK_CELLS = 1 << 19


def jousselme_distance(first: MassFunction, second: MassFunction) -> float:
    """Return √(½ Σ δ(A) δ(B) |A ∩ B| / |A ∪ B|), where δ is the difference of the masses.

    It runs from 0 to 1, and can pass 1 only if some mass is negative.

    Parameters
    ----------
    first, second
        Mass functions on the same states.

    Raises
    ------
    ModelError
        If the frames differ.
    LimitError
        Past 100,000 focal sets.

    References
    ----------
    Jousselme, Grenier and Bossé, "A new distance between two bodies of evidence", Information
    Fusion 2 (2001).

    Examples
    --------
    >>> import workbench as wb
    >>> m = wb.MassFunction(["a", "b"], {"a": 0.5, "*": 0.5})
    >>> round(wb.jousselme_distance(m, wb.MassFunction(["a", "b"], {"a": 1})), 3)
    0.354
    """
    return jousselme_distances(first, [second])[0]


def jousselme_distances(
    first: MassFunction, others: Iterable[MassFunction], progress: Progress = silent
) -> list[float]:
    """Return the distance to each of `others`. The sets of `first` are compared only once."""
    first, *listed = on_one_frame([first, *others])
    own, theirs = dict(first.items()), [dict(each.items()) for each in listed]
    masks = sorted(set(own).union(*theirs) - {0})
    limits.check_limit(len(masks), SETS, "focal sets", where="Jousselme distance")
    gaps = np.array([[own.get(m, 0.0) - each.get(m, 0.0) for m in masks] for each in theirs]).T
    # The empty set resembles only itself.
    squares = np.array([own.get(0, 0.0) - each.get(0, 0.0) for each in theirs]) ** 2
    members = membership(masks, len(first.frame)).astype(float)
    sizes, step = members.sum(axis=1), _BLOCK_CELLS // (len(masks) + 1) + 1
    for start in range(0, len(masks), step):
        progress(start / len(masks), "Comparing the focal sets")
        block = slice(start, start + step)
        # Likeness is symmetric, so a block meets only itself and, twice over, the later sets.
        likeness = members[block] @ members[start:].T
        likeness /= sizes[block, None] + sizes[start:] - likeness
        likeness[:, step:] *= 2
        squares += (gaps[block] * (likeness @ gaps[start:])).sum(axis=0)
    return list(np.sqrt(squares.clip(0) / 2).tolist())
