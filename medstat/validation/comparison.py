"""Several rules, judged on the same patients."""

from collections.abc import Mapping
from functools import reduce
from typing import Any

import numpy as np
import pandas as pd
from numpy import ndarray as Array
from scipy import special

from medstat.engine.ranks import delong, placements
from medstat.errors import refusal
from medstat.models.frames import Columns
from medstat.result import Result
from medstat.validation.agreement import Agreement
from medstat.validation.roc import roc_of
from medstat.validation.uncertainty import wald

TABLE = Columns("auc", "ci_low", "ci_high", "accuracy")


def compare(validations: Mapping[Any, Agreement], positive: Any) -> "Comparison":
    """Compare rules on the patients that all of them scored.

    - `validations`: a dict from each rule's name to its validation, such as that by `hold_out`.
    - `positive`: the class that the rules are to detect.

    The result holds `n`, `auc`, `accuracy` and `table`; for two rules `auc_p` and `accuracy_p`.
    """
    values = list(validations.values()) if isinstance(validations, Mapping) else []
    if len(values) < 2 or not all(isinstance(value, Agreement) for value in values):
        raise refusal(
            "Give a dict of two or more validations of classifiers, as in "
            'compare({{"Linear": ms.hold_out(rule, test), "Logistic": ...}}, "yes").'
        )
    return Comparison(validations, positive)


class Comparison(Result):
    """Rules on the `n` patients that all scored. The plot overlays their ROC curves.

    For two rules, `auc_difference` is the first area less the second, with its 95% limits.
    `auc_p` is from DeLong's paired test, and `accuracy_p` from McNemar's exact test. All are NaN
    unless each rule was built without those patients, and each row is another patient.
    """

    def __init__(self, validations: Mapping[Any, Agreement], positive: Any) -> None:
        self._names, self._trials = list(validations), [v._trial for v in validations.values()]
        self._codes = [validation._code(positive) for validation in validations.values()]
        diseased, right, shares, areas, self._rocs = [], [], [], [], []
        for trial, code, rows in zip(self._trials, self._codes, self._shared_rows(), strict=True):
            diseased.append(trial.truth[rows] == code)
            if (diseased[-1] != diseased[0]).any() or diseased[0].all() or not diseased[0].any():
                raise refusal(
                    "The validations must share patients of both kinds, under the same row labels "
                    "and with the same true classes. Validate every rule on one table."
                )
            right.append(trial.truth[rows] == trial.calls[0][rows])
            shares.append(placements(trial.ranking(trial.predicted[rows], code), diseased[0]))
            among = np.bincount(rows, minlength=len(trial.truth)) > 0
            self._rocs.append(roc_of(trial, code, among))
            areas.append(
                wald(self._rocs[-1].auc, delong(*shares[-1])[1] if trial.simple else np.nan)
            )
        self.n, self._accuracy = len(diseased[0]), np.mean(right, axis=1)
        self._areas = np.array(areas).clip(0, 1)
        self.auc_p = self.accuracy_p = np.nan
        self.auc_difference = np.nan, np.nan, np.nan
        if len(right) == 2 and all(trial.simple for trial in self._trials):
            gap, se = delong(*map(np.subtract, *shares))
            self.auc_difference = tuple(wald(gap, se).tolist())
            self.auc_p = float(2 * special.ndtr(-abs(gap) / max(se, 1e-12)))
            self.accuracy_p = _mcnemar(*right)

    @property
    def table(self) -> pd.DataFrame:
        """Each rule's `auc`, with DeLong's 95% `ci_low ci_high` on new patients, and `accuracy`."""
        names = pd.Index(self._names, tupleize_cols=False)
        return TABLE.frame([*self._areas.T, self._accuracy], names)

    @property
    def auc(self) -> pd.Series:
        """Each rule's area under the ROC curve."""
        return self.table["auc"]

    @property
    def accuracy(self) -> pd.Series:
        """The share of the patients that each rule called correctly."""
        return self.table["accuracy"]

    def _shared_rows(self) -> list[Array]:
        """Where the patients that all scored stand in each validation."""
        trials = self._trials
        if all(trial.index.equals(trials[0].index) for trial in trials):
            rows = np.flatnonzero(np.all([trial.scored for trial in trials], axis=0))
            return [rows] * len(trials)
        if not all(trial.index.is_unique for trial in trials):
            raise refusal("Rows share a label, so they cannot be matched. Use data.reset_index().")
        shared = reduce(pd.Index.intersection, [trial.index[trial.scored] for trial in trials])
        return [trial.index.get_indexer(shared) for trial in trials]


def _mcnemar(first: Array, second: Array) -> float:
    """Of the patients on whom the rules differ, each is as likely to favour either."""
    wins, losses = int(np.sum(first & ~second)), int(np.sum(second & ~first))
    return min(2 * float(special.bdtr(min(wins, losses), wins + losses, 0.5)), 1.0)
