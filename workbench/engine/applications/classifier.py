"""The classifier for partly known classes, in scikit-learn's form."""

from collections.abc import Collection, Iterable
from typing import Any, Self

import numpy as np
from numpy.typing import ArrayLike, NDArray
from sklearn.base import BaseEstimator, ClassifierMixin
from sklearn.utils.multiclass import check_classification_targets
from sklearn.utils.validation import check_is_fitted, column_or_1d, validate_data

from workbench.engine.applications.case_base import CaseBase, Verdicts
from workbench.engine.arrays import Floats
from workbench.engine.beliefs.mass import MassFunction
from workbench.engine.beliefs.sets import WHOLE_FRAME, full_mask, split_set
from workbench.engine.errors import DataError


class EvidentialClassifier(ClassifierMixin, BaseEstimator):  # type: ignore[misc]
    """Learns from labels that may be sets: `{"A", "B"}` or `"A|B"`, and `"*"` for any class.

    `a` is how fast a case's say falls with squared distance, and `cap` is the most mass that
    one case gives. By default both are tuned from the labels, and kept as `a_` and `cap_`.
    `random_state` picks the cases that tune them, beyond 1,000.
    """

    def __init__(
        self, a: float | None = None, cap: float | None = None, random_state: int | None = 0
    ) -> None:
        self.a = a
        self.cap = cap
        self.random_state = random_state

    def fit(self, X: ArrayLike, y: Iterable[Any]) -> Self:
        """Learn from the rows of X, and what y says of each one's class."""
        if y is None:
            raise DataError("classifier", "it requires y to be passed, but the target y is None")
        values = validate_data(self, X, dtype=np.float64)
        labels = _label_sets(y)
        named = {name for label in set(labels) for name in label or ()}
        if len({isinstance(name, str) for name in named}) > 1:
            raise DataError("classifier", "the classes must be all text or all numbers")
        names = sorted(named)
        self.classes_ = np.array(names)
        # Repeated, or scikit-learn warns that all the labels differ.
        check_classification_targets(self.classes_.repeat(3))
        bits = {name: 1 << at for at, name in enumerate(names)}
        masks = {
            label: full_mask(len(names)) if label is None else sum(bits[name] for name in label)
            for label in set(labels)
        }
        self.base_ = CaseBase(
            values,
            [masks[label] for label in labels],
            tuple(map(str, names)),
            a=self.a,
            cap=self.cap,
            seed=self.random_state,
        )
        self.a_, self.cap_ = self.base_.a, self.base_.cap
        return self

    def predict(self, X: ArrayLike) -> NDArray[Any]:
        """Return the class with the highest pignistic probability for each row."""
        choices = self._judge(X).choices
        return self.classes_[choices]

    def predict_proba(self, X: ArrayLike) -> Floats:
        """Return the pignistic probabilities, in the order of `classes_`."""
        return self._judge(X).betp

    def predict_set(self, X: ArrayLike) -> list[set[Any]]:
        """Return the classes that interval dominance cannot rule out, for each row."""
        return [set(self.classes_[kept].tolist()) for kept in self._judge(X).undominated]

    def predict_mass(self, X: ArrayLike) -> list[MassFunction]:
        """Return each row's mass function, on the classes' names as text."""
        return self._judge(X).masses()

    def score(self, X: ArrayLike, y: Iterable[Any], sample_weight: Floats | None = None) -> float:
        """Return the share of predictions that lie within their labels."""
        pairs = zip(self.predict(X).tolist(), _label_sets(y), strict=True)
        hits = [label is None or name in label for name, label in pairs]
        return float(np.average(hits, weights=sample_weight))

    def _judge(self, X: ArrayLike) -> Verdicts:
        check_is_fitted(self)
        return self.base_.judge(validate_data(self, X, dtype=np.float64, reset=False))


def _label_sets(y: Iterable[Any]) -> list[frozenset[Any] | None]:
    """Return each label's classes, or None for any class."""
    if hasattr(y, "__array__"):
        y = column_or_1d(y, warn=True).tolist()
    labels: list[frozenset[Any] | None] = []
    for number, label in enumerate(y, 1):
        if label is None or (isinstance(label, float) and not np.isfinite(label)):
            raise DataError(f"label {number}", f"it is {label}; write {WHOLE_FRAME} for any class")
        if isinstance(label, str):
            labels.append(None if label == WHOLE_FRAME else frozenset(split_set(label)))
        else:
            labels.append(frozenset(label if isinstance(label, Collection) else [label]))
    return labels
