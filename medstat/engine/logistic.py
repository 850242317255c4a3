"""Logistic discrimination between two classes, by Newton's method."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from numpy import ndarray as Array
from scipy import special
from scipy.linalg import lapack

from medstat.engine.lines import Basis, Errors, cluster_covariance
from medstat.engine.rows import Rows, Unfit
from medstat.engine.rules import LinearScores

MOST_STEPS = 30  # about six suffice, unless the classes are separated and there is no maximum


class Maximum(NamedTuple):
    """The coefficients with the greatest likelihood, or the direction in which it keeps rising."""

    b: Array
    information: Array
    deviance: float
    runaway: Array | None


def maximise(u: Array, diseased: Array, offset: Array | float = 0.0) -> Maximum:
    """Fit log odds = offset + u b."""
    sign, b = np.where(diseased, 1.0, -1.0), np.zeros(u.shape[1])
    margin = sign * offset  # the log odds of each patient's true class
    wrong, deviance = _misfit(margin)
    step = b
    for _ in range(MOST_STEPS):
        weighted = u.T * np.sqrt(wrong - wrong * wrong)
        information = weighted @ weighted.T
        _, newton, failed = lapack.dposv(information, (sign * wrong) @ u)
        if failed:
            break
        step, change = newton, sign * (u @ newton)
        if np.abs(change).max() < 1e-7:
            return Maximum(b + step, information, deviance, None)
        while (trial := _misfit(margin + change))[1] > deviance * (1 + 1e-12) + 1e-12:
            step, change = step / 2, change / 2
        b, margin, (wrong, deviance) = b + step, margin + change, trial
    return Maximum(b, information, deviance, step)


class LogisticRule(LinearScores):
    """The log odds of class `code`, as a linear function.

    Where the classes are separated this is the last step's rule, which calls patients as the
    limit would. To drop such refits from a validation would hide overfitting.
    """

    def __init__(self, rows: Rows, columns: Sequence[int], code: int) -> None:
        if not rows.moments.varies[-1]:
            raise Unfit("one")
        self.basis = Basis(rows.moments, columns, rows.factor(columns))
        self.x, self.diseased = rows.matrix.take(columns, 1), rows.matrix[:, rows.width + code] == 1
        self.maximum = maximise(self.basis.whiten(self.x), self.diseased)
        self.coefficients, own = self.basis.back() @ self.maximum.b, np.arange(2) == code
        constant = self.maximum.b[0] / np.sqrt(self.basis.n)
        weights = np.outer(own, self.coefficients[1:])
        super().__init__(self.basis.centre, weights, own * constant, code)

    def separating(self) -> list[int]:
        """The columns that separate the classes: each by itself, or else together."""
        if self.maximum.runaway is None:
            return []
        ill, well = self.x[self.diseased], self.x[~self.diseased]
        alone = (ill.min(axis=0) >= well.max(axis=0)) | (well.min(axis=0) >= ill.max(axis=0))
        if alone.any():
            return np.flatnonzero(alone).tolist()
        # Innocent columns run away too, so look for a few of the fastest that are enough.
        speeds = np.abs(self.basis.inverse @ self.maximum.runaway[1:]) * self.x.std(axis=0)
        order = np.argsort(-speeds).tolist()
        for few in (order[:count] for count in range(2, min(len(order), 6))):
            u = np.linalg.qr(np.column_stack([np.ones(len(self.x)), self.x[:, few]])).Q
            if maximise(u, self.diseased).runaway is not None:
                return sorted(few)
        return order

    def errors(self, patients: Array | None) -> Errors:
        """Wald's errors; cluster-robust if `patients` says which rows belong together."""
        b, covariance = self.maximum.b, np.linalg.inv(self.maximum.information)
        if patients is not None:
            u = self.basis.whiten(self.x)
            residuals = self.diseased - special.expit(u @ b)
            covariance = cluster_covariance(u @ covariance, residuals, patients)
        return Errors(self.basis, b[1:], covariance, np.inf)


def _misfit(margin: Array) -> tuple[Array, float]:
    """Each patient's probability of the wrong class, and the deviance."""
    odds = np.exp(-np.maximum(margin, -700))
    return odds / (1 + odds), 2 * np.log1p(odds).sum()
