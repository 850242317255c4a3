"""How the outcome changes with one measurement, adjusted for the other predictors."""

from collections.abc import Hashable
from functools import reduce
from itertools import product

import numpy as np
import pandas as pd
from numpy import ndarray as Array
from scipy import special

from medstat.design.coding import Variable, products
from medstat.engine.rules import log_odds
from medstat.errors import refusal
from medstat.language import _
from medstat.models.frames import Columns
from medstat.models.model import Model
from medstat.result import Result

CURVE = Columns("predicted", "ci_low", "ci_high")
POINTS = 100


class Curve(Result):
    """The prediction across one measurement, with the other predictors' columns at their means.

    `p` tests the measurement as a whole. For a spline, `nonlinear_p` tests whether a straight
    line would do; it is NaN otherwise. A logistic rule's curve is the risk of that average
    patient, not the average risk. A regression's plot adds each patient's partial residual.
    """

    def __init__(self, model: Model, name: Hashable) -> None:
        self._model, self._own = model, model.measurement(name)
        first = self._own[0]
        self._x = first.original(model.sample.values[first.key])
        if len(np.unique(self._x)) < 3:
            raise refusal("{name!r} has two values, and so no curve. Use effects().", name=name)
        # For each column, which of the measurement's columns are in it. Column 0 is straight.
        columns = [
            [j for v, j in zip(term.variables, parts, strict=True) if v in self._own]
            for term in model.terms
            for parts in product(*(range(v.width) for v in term.variables))
        ]
        bends = [i for i, own in enumerate(columns) if any(own)]
        self.p = float(model.errors.wald([i for i, own in enumerate(columns) if own])[1])
        self.nonlinear_p = float(model.errors.wald(bends)[1]) if bends else np.nan

    @property
    def table(self) -> pd.DataFrame:
        """`predicted`, with its 95% `ci_low ci_high`, across the range of the measurement."""
        spaced = np.geomspace if self._own[0].is_log else np.linspace
        return self._at(spaced(self._x.min(), self._x.max(), POINTS))

    def _at(self, grid: Array) -> pd.DataFrame:
        model, x = self._model, self._rows(grid)
        y, back = model.rule.predict(x), model.coding.outcome.original
        if model.classes:
            y, back = log_odds(y, model.rule.code), special.expit
        margin = model.errors.critical_t(0.95) * np.sqrt(model.errors.variance(x))
        limits = back(np.array([y, y - margin, y + margin]))
        return CURVE.frame(limits, pd.Index(grid, name=self._own[0].name))

    @property
    def partial_residuals(self) -> pd.Series:
        """For each patient used: the curve at her own value, plus her residual."""
        model, outcome = self._model, self._model.coding.outcome
        if model.classes:
            raise AttributeError(_("Only a regression has partial residuals."))
        values = outcome.original(model.rule.predict(self._rows(self._x)) + model.residuals)
        return pd.Series(values, model.sample.index, name=outcome.name)

    def _rows(self, values: Array) -> Array:
        """The model's columns at each value, averaged over the patients."""
        model, parts = self._model, []
        for i, term in zip(model.chosen, model.terms, strict=True):
            if any(v in self._own for v in term.variables):
                parts.append(reduce(products, [self._columns(v, values) for v in term.variables]))
            else:
                parts.append(model.rule.centre[model.positions([i]), None].repeat(len(values), 1))
        return np.concatenate(parts).T

    def _columns(self, variable: Variable, values: Array) -> Array:
        if variable in self._own:
            return np.atleast_2d(variable.columns(variable.read(pd.Series(values))))
        own = variable.columns(self._model.sample.values[variable.key])
        return np.atleast_2d(own).mean(axis=1, keepdims=True)
