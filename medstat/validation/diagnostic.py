"""A rule as a diagnostic test: sensitivity, specificity, predictive values and the ROC curve."""

import numpy as np
import pandas as pd
from numpy import ndarray as Array

from medstat import formulas
from medstat.design.options import require_share
from medstat.engine.ranks import delong, placements
from medstat.models.frames import Columns
from medstat.result import Result
from medstat.validation.roc import roc_of
from medstat.validation.trial import Trial
from medstat.validation.uncertainty import Resampled, proportion, shares, wald, worth

MEASURES = Columns("estimate", "ci_low", "ci_high")
NAMES = ["sensitivity", "specificity", "lr_positive", "lr_negative", "ppv", "npv", "auc"]
PROPORTIONS = ["sensitivity", "specificity", "ppv", "npv"]


class DiagnosticAccuracy(Result):
    """`sensitivity`, `specificity`, `lr_positive`, `lr_negative`, `ppv`, `npv` and `auc`.

    `auc_interval` is the area's 95% interval, and the predictive values are for `prevalence`.
    """

    def __init__(
        self,
        trial: Trial,
        code: int,
        table: Array,
        again: Resampled | None,
        prevalence: float | None,
    ) -> None:
        if prevalence is not None:
            require_share("prevalence", prevalence)
        self._trial, self._code, self._again, self._stated = trial, code, again, bool(prevalence)
        right, n = self._counts(table)
        self.prevalence, self._sizes = prevalence or float(n[0] / table.sum()), n[:2]
        counted = zip(PROPORTIONS[: 2 if self._stated else 4], right, n, strict=False)
        self._fractions = {name: f"{top}/{bottom}" for name, top, bottom in counted}
        self._roc = roc_of(trial, code, trial.scored)
        with np.errstate(divide="ignore", invalid="ignore"):
            self._rows = np.array([*self._measures(table), self._area()], float)
        estimates = self._rows[:, 0].tolist()
        self.sensitivity, self.specificity, self.lr_positive, self.lr_negative = estimates[:4]
        self.ppv, self.npv, self.auc = estimates[4:]
        self.auc_interval = tuple(self._rows[-1, 1:].tolist())

    @property
    def table(self) -> pd.DataFrame:
        """A row a measure: its `estimate`, and the 95% `ci_low ci_high`."""
        return MEASURES.frame(self._rows.T, NAMES)

    @property
    def roc(self) -> pd.DataFrame:
        """The `sensitivity` and `specificity` of calling positive from each `threshold` upwards."""
        return self._roc.table()

    def _measures(self, table: Array) -> list[Array]:
        rows, sizes = shares(self._trial, table, self._again, self._counts)
        sensitivity, specificity, ppv, npv = rows
        (se, sp), (n_se, n_sp) = (sensitivity[0], specificity[0]), sizes[:2]
        positive, negative = formulas.likelihood_ratios(se, sp)
        positive = _with_log_interval(positive, (1 - se) / se / n_se + sp / (1 - sp) / n_sp)
        negative = _with_log_interval(negative, se / (1 - se) / n_se + (1 - sp) / sp / n_sp)
        if self._stated:
            odds = self.prevalence / (1 - self.prevalence)
            ppv, npv = 1 / (1 + 1 / (odds * positive)), 1 / (1 + odds * negative[[0, 2, 1]])
            ppv[0] = formulas.predictive_value(self.prevalence, se, sp)
        return [sensitivity, specificity, positive, negative, ppv, npv]

    def _counts(self, tables: Array) -> tuple[Array, Array]:
        """The numerators and denominators of sensitivity, specificity, PPV and NPV."""
        code, n = self._code, tables.sum(axis=(-1, -2))
        ill, called = tables[..., code, :].sum(axis=-1), tables[..., code].sum(axis=-1)
        true_positive = tables[..., code, code]
        right = [true_positive, n - ill - called + true_positive]
        return np.array(right * 2), np.array([ill, n - ill, called, n - called])

    def _area(self) -> Array:
        trial, auc = self._trial, self._roc.auc
        if not trial.simple:
            # However well a rule separates, its area rests on the patients of both classes.
            most = 4 * self._sizes.prod() / (self._sizes.sum() + 2)
            return proportion(auc, 1, worth(trial, most, self._again and self._again.areas))
        scores, truth = trial.ranking(trial.predicted, self._code), trial.truth == self._code
        se = delong(*placements(scores[trial.scored], truth[trial.scored]))[1]
        return wald(auc, se).clip(0, 1)


def _with_log_interval(ratio: float, variance: float) -> Array:
    """A ratio and its limits, which a zero cell leaves undefined."""
    return ratio * np.exp(wald(0, np.sqrt(variance) if 0 < variance < np.inf else np.nan))
