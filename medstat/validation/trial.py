"""Predictions set beside the truth: what every validation scheme produces."""

from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np
import pandas as pd
from numpy import ndarray as Array

from medstat.design.columns import MISSING
from medstat.engine.rules import decide, log_odds
from medstat.errors import refusal
from medstat.language import _
from medstat.models.model import Model
from medstat.result import Result
from medstat.validation.refitting import Refitter, units


@dataclass(frozen=True, eq=False)
class Trial:
    """The `scheme` is 'resubstitution', 'leave_one_out', 'folds', 'strata' or 'split'. For a table
    it says who is in it: 'others', some 'seen' before, 'namesakes', or just 'table' if unknown."""

    fit: Any
    scheme: str
    truth: Array
    predicted: Array
    index: pd.Index
    patients: Array | None = None  # each row's patient, if some have several rows
    refitter: Refitter | None = None
    fold: Array | None = None
    seed: int = 0
    seen: int = 0  # rows of patients who helped to build the rule
    namesakes: int = 0  # rows with a training patient's number, which may or may not be she
    parent: Any = None  # the fit whose patients were split

    @property
    def model(self) -> Model:
        return self.fit._model

    @property
    def refitted(self) -> bool:
        """Whether the predictions come from many refits, and not from one rule."""
        return self.refitter is not None

    @property
    def simple(self) -> bool:
        """Whether one rule was tried on new and independent patients, as textbooks assume."""
        return not (self.refitted or self.seen) and self.patients is None

    @cached_property
    def calls(self) -> tuple[Array, Array]:
        """Each patient's class, and whether there was a tie."""
        return decide(self.predicted[:, -len(self.model.names) :])

    @cached_property
    def known(self) -> Array:
        return self.truth != MISSING if self.model.classes else ~np.isnan(self.truth)

    @cached_property
    def scored(self) -> Array:
        made = self.calls[0] != MISSING if self.model.classes else ~np.isnan(self.predicted)
        if not (scored := self.known & made).any():
            raise refusal("No patient has both a true outcome and a prediction to compare.")
        return scored

    def count(self, rows: Array | slice) -> int:
        """The number of patients in some rows."""
        return len(np.unique(units(self.patients, len(self.truth))[rows]))

    def odds(self, code: int) -> Array:
        """The log odds of the posterior of a class."""
        return log_odds(self.predicted[:, : len(self.model.names)], code)

    def ranking(self, predicted: Array, code: int) -> Array:
        """The log odds by which the printed rule orders patients."""
        return log_odds(predicted[..., -len(self.model.names) :], code)


def fit(validation: Any) -> Any:
    """The fit that was validated; after a split by `hold_out`, the refit that was tried."""
    return validation._trial.fit


def folds(validation: Any) -> pd.Series:
    """The fold, from 1, in which `cross_validate` put each patient."""
    if (trial := validation._trial).fold is None:
        raise AttributeError(_("Only the result of cross_validate has folds."))
    return pd.Series(trial.fold + 1, trial.index.copy(), name="fold")


class PredictionError(Result):
    """The errors of `n` predictions: their sum of squares `sse`, their `rmse`, and `r2`.

    With a log outcome these are on the log scale, as the fit's own R² is.
    """

    fit, folds = property(fit), property(folds)

    def __init__(self, trial: Trial) -> None:
        self._trial, truth = trial, trial.truth[trial.scored]
        self.n = len(truth)
        self.sse = float(np.sum((truth - trial.predicted[trial.scored]) ** 2))
        self.rmse = (self.sse / self.n) ** 0.5
        total = float(np.sum((truth - truth.mean()) ** 2))
        self.r2 = 1 - self.sse / total if np.ptp(truth) else np.nan

    @property
    def predicted(self) -> pd.Series:
        """Each patient's prediction, in the outcome's own unit."""
        trial, outcome = self._trial, self._trial.model.coding.outcome
        return pd.Series(outcome.original(trial.predicted), trial.index.copy(), name=outcome.name)
