"""How often a classifier agrees with the gold standard."""

from typing import Any

import numpy as np
import pandas as pd
from numpy import ndarray as Array

from medstat import formulas
from medstat.discriminant import classifier
from medstat.errors import refusal
from medstat.models.frames import Columns
from medstat.result import Result
from medstat.validation.diagnostic import DiagnosticAccuracy
from medstat.validation.trial import Trial, fit, folds
from medstat.validation.uncertainty import Resampled, resampled, shares
from medstat.validation.usefulness import Calibration, DecisionCurve

AGREEMENT = Columns("n", "correct", "accuracy", "ci_low", "ci_high")


class Agreement(Result):
    """A classifier's calls on `n` patients, with their `accuracy` and Cohen's `kappa`."""

    fit, folds = property(fit), property(folds)

    def __init__(self, trial: Trial) -> None:
        self._trial, k = trial, len(trial.model.names)
        self._resampled: dict[int, Resampled | None] = {}
        cells = trial.truth.astype(np.intp) * k + trial.calls[0]
        self._table = np.bincount(cells[trial.scored], minlength=k**2).reshape(k, k)
        self.n = int(self._table.sum())
        self.accuracy = float(self._table.trace() / self.n)
        with np.errstate(invalid="ignore"):
            self.kappa = float(formulas.kappa(self._table))

    @property
    def predicted(self) -> pd.Series:
        """Each patient's predicted class."""
        return classifier.named(self._trial.model, self._trial.calls[0], self._trial.index.copy())

    @property
    def posterior(self) -> pd.DataFrame:
        """Each patient's posterior probability of each class, given the rule's priors."""
        classifier.require_posteriors((trial := self._trial).model, AttributeError)
        return classifier.posterior_table(trial.model, trial.predicted, trial.index.copy())

    @property
    def confusion(self) -> pd.DataFrame:
        """Counts of patients by true class (rows) and predicted class (columns)."""
        axes = (pd.Index(self._trial.model.names, name=name) for name in ("true", "predicted"))
        return pd.DataFrame(self._table, *axes)

    @property
    def agreement(self) -> pd.DataFrame:
        """For each class and `overall`: `n correct accuracy`, and the 95% `ci_low ci_high`."""
        right, n = _by_class(self._table)
        rows = shares(self._trial, self._table, self._again(0), _by_class)[0]
        labels = pd.Index([*self._trial.model.names, "overall"])
        return AGREEMENT.frame(np.array([n, right, *rows.T]), labels)

    @property
    def accuracy_interval(self) -> tuple[float, float]:
        """The 95% interval of `accuracy`, as displayed; NaN for patients who built the rule."""
        low, high = self.agreement.iloc[-1, -2:].tolist()
        return low, high

    def diagnostic(self, positive: Any, prevalence: float | None = None) -> DiagnosticAccuracy:
        """The rule as a test for the class `positive`, against all the other classes.

        Predictive values are for `prevalence`, or else for that among these patients.
        """
        code = self._code(positive)
        return DiagnosticAccuracy(self._trial, code, self._table, self._again(code), prevalence)

    def calibration(self, positive: Any) -> Calibration:
        """Whether the posteriors of the class `positive` can be taken at their face value."""
        classifier.require_posteriors(self._trial.model)
        return Calibration(self._trial, self._code(positive))

    def decision_curve(self, positive: Any) -> DecisionCurve:
        """Whether acting on the posteriors of the class `positive` does more good than harm."""
        classifier.require_posteriors(self._trial.model)
        return DecisionCurve(self._trial, self._code(positive))

    def _code(self, positive: Any) -> int:
        code = classifier.positive_code(self._trial.model, positive)
        if self._table[code].sum() in (0, self.n):
            raise refusal("This needs scored patients both with and without {x!r}.", x=positive)
        return code

    def _again(self, code: int) -> Resampled | None:
        """Resampling waits until an interval is wanted. Two classes share one area."""
        code *= len(self._table) > 2
        if code not in self._resampled:
            self._resampled[code] = resampled(self._trial, code)
        return self._resampled[code]


def _by_class(tables: Array) -> tuple[Array, Array]:
    """The correct calls and the patients of each class, and then of all."""
    right, n = tables.diagonal(0, -2, -1).T, tables.sum(axis=-1).T
    return np.array([*right, right.sum(axis=0)]), np.array([*n, n.sum(axis=0)])
