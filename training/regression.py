"""Logistic regression on named features, over fixed outcomes or over lists of candidates."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray
from scipy.optimize import minimize
from scipy.sparse import csr_matrix

from kg.extract.weights import Features, Model

FOLDS = 3
_FEWEST_DOCUMENTS = 4
_LEAST_WEIGHT = 0.05

Array = NDArray[np.float64]


@dataclass(frozen=True, slots=True)
class Example:
    document: int
    candidates: Sequence[Features]
    """Just one, where the outcomes are fixed."""
    right: Sequence[bool]
    """For each outcome, or for each candidate."""
    weight: float = 1


class Regression:
    def __init__(self, examples: Sequence[Example], outcomes: tuple[str, ...], penalty: float) -> None:
        self._outcomes, self._penalty = outcomes, penalty
        seen: dict[int, set[str]] = {}
        for each in examples:
            for features in each.candidates:
                seen.setdefault(each.document, set()).update(name for name, value in features.items() if value)
        # A rare feature would only remember its papers.
        counts = Counter(name for names in seen.values() for name in names)
        self._names = sorted(name for name, count in counts.items() if count >= _FEWEST_DOCUMENTS)
        index = {name: at for at, name in enumerate(self._names)}
        values: list[float] = []
        columns: list[int] = []
        ends = [0]
        for features in (features for each in examples for features in each.candidates):
            kept = [name for name, value in features.items() if value and name in index]
            columns += map(index.__getitem__, kept)
            values += map(features.__getitem__, kept)
            ends.append(len(values))
        self._matrix = csr_matrix((np.array(values, float), columns, ends), (len(ends) - 1, len(index)))
        self._right = np.array([right for each in examples for right in each.right], float)
        self._sizes = np.array([len(each.right) for each in examples])
        self._starts = np.cumsum(self._sizes) - self._sizes
        self._weights = np.array([each.weight for each in examples])
        self.folds = np.array([each.document % FOLDS for each in examples])
        # Common features get smaller steps, which makes the search several times shorter.
        self._steps = 1 / np.sqrt(np.asarray(self._matrix.power(2).sum(axis=0)).T / 20 + penalty)

    def _chances(self, weights: Array) -> Array:
        scores = (self._matrix @ weights).ravel()
        odds = np.exp(scores - np.repeat(np.maximum.reduceat(scores, self._starts), self._sizes))
        return np.asarray(odds / np.repeat(np.add.reduceat(odds, self._starts), self._sizes))

    def fit(self, without_fold: int | None = None) -> Array:
        counted = self._weights * (self.folds != without_fold)
        shape = len(self._names), len(self._outcomes)

        def loss(flat: Array) -> tuple[float, Array]:
            weights = flat.reshape(shape) * self._steps
            chances = self._chances(weights)
            right = np.add.reduceat(chances * self._right, self._starts) + 1e-12
            errors = chances * (1 - self._right / np.repeat(right, self._sizes)) * np.repeat(counted, self._sizes)
            slope = self._matrix.T @ errors.reshape(-1, shape[1]) + self._penalty * weights
            return self._penalty / 2 * (weights**2).sum() - counted @ np.log(right), (slope * self._steps).ravel()

        found = minimize(
            loss, np.zeros(shape).ravel(), jac=True, method="L-BFGS-B", options={"maxiter": 120, "ftol": 1e-5}
        )
        return np.asarray(found.x.reshape(shape) * self._steps)

    def hits(self, weights: Array) -> NDArray[np.bool_]:
        """Whether the likeliest is right, for each example."""
        chances = self._chances(weights)
        best = np.maximum.reduceat(chances, self._starts)
        return np.asarray(np.maximum.reduceat(chances * self._right, self._starts) == best)

    def model(self, weights: Array) -> Model:
        rows = zip(self._names, weights.round(2).tolist(), strict=True)
        return Model(self._outcomes, {name: row for name, row in rows if max(map(abs, row)) >= _LEAST_WEIGHT})
