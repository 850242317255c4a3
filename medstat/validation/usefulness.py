"""Whether posteriors mean what they say (calibration), and help in deciding (net benefit)."""

import numpy as np
import pandas as pd
from numpy import ndarray as Array
from scipy import special

from medstat import formulas
from medstat.engine.logistic import maximise
from medstat.models.frames import Columns
from medstat.result import Result
from medstat.validation.trial import Trial
from medstat.validation.uncertainty import proportion, wald

MEASURES = Columns("estimate", "ci_low", "ci_high")
GROUPS = Columns("n", "predicted", "observed", "ci_low", "ci_high")
BENEFITS = Columns("rule", "all", "none")
MOST_ODDS = 700  # a posterior of exactly 0 or 1 has infinite log odds


class Calibration(Result):
    """The calibration `intercept` (with the slope held at 1), the `slope`, and the `brier` score.

    An intercept of 0 and a slope of 1 are perfect. A negative intercept means that the risks are
    too high on average, and a slope below 1 that they are too extreme.
    """

    def __init__(self, trial: Trial, code: int) -> None:
        self._trial, self._code = trial, code
        odds = np.clip(trial.odds(code)[trial.scored], -MOST_ODDS, MOST_ODDS)
        self._risk, self._diseased = special.expit(odds), trial.truth[trial.scored] == code
        ones = np.ones((len(odds), 1))
        centred = np.column_stack([ones, odds - odds.mean()])
        self._rows = [self._last(ones, odds), self._last(centred, 0)]
        self.intercept, self.slope = (float(row[0]) for row in self._rows)
        self.brier = float(formulas.brier_score(self._risk, self._diseased))

    @property
    def table(self) -> pd.DataFrame:
        """Each measure's `estimate` and, on new patients, Wald's 95% `ci_low ci_high`."""
        rows = np.array([*self._rows, [self.brier, np.nan, np.nan]])
        return MEASURES.frame(rows.T, ["intercept", "slope", "brier"])

    @property
    def groups(self) -> pd.DataFrame:
        """Up to ten groups by risk: `n`, the mean `predicted`, and `observed ci_low ci_high`."""
        count = int(np.clip(len(self._risk) // 25, 3, 10))
        edges = np.quantile(self._risk, np.arange(1, count) / count)
        group = np.unique(np.searchsorted(edges, self._risk), return_inverse=True)[1]
        n, risk, ill = (np.bincount(group, w) for w in (None, self._risk, self._diseased))
        observed = proportion(ill, n, n if self._trial.simple else np.nan * n)
        return GROUPS.frame([n, risk / n, *observed], pd.RangeIndex(1, len(n) + 1, name="group"))

    def _last(self, u: Array, offset: Array | float) -> Array:
        """The last coefficient of a logistic fit, with its limits; NaN if it has no maximum."""
        found = maximise(u, self._diseased, offset)
        if found.runaway is not None or np.abs(u[:, -1]).max() < 1e-9:
            return np.full(3, np.nan)
        se = np.sqrt(np.linalg.inv(found.information)[-1, -1])
        return wald(found.b[-1], se if self._trial.simple else np.nan)


class DecisionCurve(Result):
    """The net benefit of treating the patients whose posterior reaches a threshold."""

    def __init__(self, trial: Trial, code: int) -> None:
        self._trial, self._code = trial, code

    @property
    def table(self) -> pd.DataFrame:
        """By threshold: the net benefit of the `rule`, and of treating `all` or `none`."""
        trial, t = self._trial, np.arange(1, 100) / 100
        odds, diseased = trial.odds(self._code), trial.truth == self._code
        ill, well = (np.sort(odds[trial.scored & kind]) for kind in (diseased, ~diseased))
        n, cuts = len(ill) + len(well), special.logit(t) - 1e-10
        found, alarms = len(ill) - ill.searchsorted(cuts), len(well) - well.searchsorted(cuts)
        rule = formulas.net_benefit(found, alarms, n, t)
        everyone = formulas.net_benefit(len(ill), len(well), n, t)
        return BENEFITS.frame(np.array([rule, everyone, 0 * t]), pd.Index(t, name="threshold"))
