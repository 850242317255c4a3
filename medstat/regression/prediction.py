"""Intervals around predictions, and control: the predictor value that gives a target."""

import math
from collections.abc import Hashable

import numpy as np
import pandas as pd
from numpy import ndarray as Array

from medstat import formulas
from medstat.design.coding import Variable
from medstat.design.columns import Patients, as_table, column_of
from medstat.design.options import is_number, require_share
from medstat.errors import refusal
from medstat.language import some
from medstat.models.frames import Columns
from medstat.models.model import Model
from medstat.result import Result

INTERVALS = Columns("predicted", "ci_low", "ci_high", "pi_low", "pi_high", "leverage")


def intervals(model: Model, new: Patients, level: float) -> pd.DataFrame:
    """The table behind `Regression.intervals`."""
    require_share("level", level)
    line, errors, s = model.rule, model.errors, model.rule.root_mse
    parts = line.predict, line.basis.leverage, errors.variance
    found, index = model.on_new(new, lambda x: np.column_stack([f(x) for f in parts]), warn=False)
    y, leverage, variance = found.T
    h = variance / (s**2 or 1)  # the leverage itself, unless the errors are robust
    mean = errors.critical_t(level) * formulas.standard_error_of_mean(s, h)
    one = errors.critical_t(level) * formulas.standard_error_of_prediction(s, h)
    limits = model.coding.outcome.original(np.array([y, y - mean, y + mean, y - one, y + one]))
    table = INTERVALS.frame([*limits, leverage], index)
    table["extrapolation"] = leverage > model.on_sample(line.basis.leverage).max() * (1 + 1e-9)
    return table.rename_axis(columns="geometric mean") if model.coding.outcome.is_log else table


class Control(Result):
    """The `value` of one predictor at which the equation gives a target outcome.

    `low` and `high` bound the values whose prediction interval for one patient holds the
    target: the calibration interval. `mean_low` and `mean_high` do so for the mean outcome.
    There are no limits, and `bounded` is false, if the slope cannot be told from zero.
    `extrapolation` says that no patient in the data was so unusual.
    """

    def __init__(self, model: Model, target: float, vary: Hashable, at: Patients, level: float):
        require_share("level", level)
        logged = model.coding.outcome.is_log
        if not is_number(target) or (logged and target <= 0):
            raise refusal("The target must be a possible outcome, not {x!r}.", x=target)
        self._vary, *others = model.measurement(vary)
        if others or self._vary.knots or any(t.variables == (self._vary,) * 2 for t in model.terms):
            raise refusal("The model is curved in {x!r}. Read the values from `intervals`.", x=vary)
        self._model, self._target, self._level = model, target, level
        self._at = _held(model, self._vary, as_table(at))
        # Two patients a step apart give the line along which the patient is moved.
        values = model.sample.values[self._vary.key]
        self._origin, self._step = float(values.mean()), float(values.std())
        x, _ = model.on_new(self._patients(self._value_at(np.arange(2))), np.copy, warn=False)
        self._gap = float(model.rule.predict(x[0]) - (math.log(target) if logged else target))
        self._rise = float((x[1] - x[0]) @ model.rule.b)
        if not self._rise:
            raise refusal("The equation does not change with {x!r}. Vary another one.", x=vary)
        self.value = float(self._value_at(-self._gap / self._rise))
        self.low, self.high = self._value_at(self._limits(x, own_error=1)).tolist()
        self.mean_low, self.mean_high = self._value_at(self._limits(x, own_error=0)).tolist()
        self.bounded = math.isfinite(self.high)
        there = intervals(model, self._patients(np.array([self.value])), level)
        self.extrapolation = bool(there["extrapolation"].iloc[0])

    def _patients(self, values: Array) -> pd.DataFrame:
        return pd.DataFrame({**self._at, self._vary.name: values})

    def _value_at(self, steps: Array | float) -> Array:
        return self._vary.original(self._origin + self._step * steps)

    def _limits(self, x: Array, own_error: int) -> Array:
        """Solve (gap + rise·s)² = t² (own_error·MS_res + the line's variance at s) for steps s."""
        errors, ms_res = self._model.errors, self._model.rule.root_mse**2
        t2, (start, end) = errors.critical_t(self._level) ** 2, errors.basis.whiten(x)
        along = errors.covariance @ (end - start)
        a = self._rise**2 - t2 * (end - start) @ along
        b = self._gap * self._rise - t2 * start @ along
        c = self._gap**2 - t2 * (own_error * ms_res + errors.variance(x)[0])
        sides = np.array([-1, 1])
        return (sides * math.sqrt(max(b * b - a * c, 0)) - b) / a if a > 0 else sides * math.inf


def _held(model: Model, vary: Variable, at: pd.DataFrame) -> dict[Hashable, object]:
    """The values at which the other predictors are held."""
    others = [v.name for v in model.variables if v is not vary]
    if len(at) > 1:
        raise refusal("`at` describes one patient, but it has {n:,} rows.", n=len(at))
    if lacking := [name for name in others if name not in at or at[name].count() == 0]:
        raise refusal(
            "`at` needs a value for {names}, as in at={{{first!r}: ...}}.",
            names=some(lacking),
            first=lacking[0],
        )
    return {name: column_of(at, name).iloc[0] for name in others}
