"""Residuals, influence, collinearity and tests of a regression's assumptions."""

from typing import Any

import numpy as np
import pandas as pd
from numpy import ndarray as Array
from scipy import special

from medstat import formulas
from medstat.design.coding import Variable
from medstat.design.terms import harrell_knots
from medstat.engine.moments import log_volume
from medstat.models.frames import Columns
from medstat.models.model import Model
from medstat.result import Result, view_of

INFLUENCE = Columns("fitted", "residual", "leverage", "studentized", "cooks_distance")
INFLATION = Columns("vif", "tolerance")
TESTS = Columns("statistic", "p")
CURVATURE = Columns("f", "p")
SHAPIRO_LIMIT = 5000  # SciPy vouches for the P value of Shapiro–Wilk only up to here


class Diagnostics(Result):
    """Whether a regression's assumptions hold, and which patients it leans on."""

    def __init__(self, model: Model) -> None:
        self._model, self._line = model, model.rule
        self._residuals = model.residuals * (not model.rule.exact)
        self._normality_test = "Shapiro–Wilk" if model.n <= SHAPIRO_LIMIT else "D'Agostino–Pearson"
        # The tests need residuals, and rows that are independent.
        self._testable = not (model.rule.exact or model.clustered or model.n < 3)

    @property
    def influence(self) -> pd.DataFrame:
        """Each patient's `fitted residual leverage studentized cooks_distance`."""
        model, line, e, p = self._model, self._line, self._residuals, len(self._line.b)
        leverages = model.on_sample(line.basis.leverage)
        h = np.where(leverages < 1 - 1e-10, leverages, np.nan)
        with np.errstate(divide="ignore", invalid="ignore"):
            studentized = formulas.studentized_residual(e, h, line.rss, model.n, p)
            cook = formulas.cooks_distance(e, h, line.root_mse**2, p)
        # Rounding can take the others' residual sum of squares below zero beside a wild outlier.
        wild = np.isnan(studentized) & np.isfinite(cook)
        studentized[wild] = np.copysign(np.inf, e[wild])
        if line.df < 2:
            studentized[:] = np.nan
        fitted = model.on_sample(line.predict)
        return INFLUENCE.frame([fitted, e, leverages, studentized, cook], model.sample.index)

    @property
    def tests(self) -> pd.DataFrame:
        """The `statistic` and `p` for normality and for constant variance, and Durbin–Watson."""
        names = [f"Normality ({self._normality_test})", "Constant variance (Breusch–Pagan)"]
        rows = np.full((3, 2), np.nan)
        if self._testable:
            rows[:] = self._normality(), self._breusch_pagan(), (self.durbin_watson, np.nan)
        return TESTS.frame(rows.T, [*names, "Durbin–Watson"])

    @property
    def durbin_watson(self) -> float:
        """Near 2 when each residual is unrelated to that of the row before."""
        return float(np.sum(np.diff(self._residuals) ** 2) / (self._line.rss or np.nan))

    @property
    def curvature(self) -> pd.DataFrame:
        """For each measurement that enters as a straight line: `f p` for a spline in its place."""
        model = self._model
        straight = [v for v in model.variables if v.is_measured and not v.knots and self._testable]
        u = model.on_sample(self._line.basis.whiten)
        tests = {v.label: test for v in straight if (test := self._bend(v, u))}
        return CURVATURE.frame(np.reshape([*tests.values()], (-1, 2)).T, list(tests))

    def residual_plot(self) -> Any:
        """The residual and normal plots alone."""
        return view_of(self).plot(panels=2)

    def _normality(self) -> tuple[float, float]:
        from scipy import stats

        test = stats.shapiro if self._model.n <= SHAPIRO_LIMIT else stats.normaltest
        return tuple(test(self._residuals / self._line.root_mse))

    def _breusch_pagan(self) -> tuple[float, float]:
        """n R² from the regression of the squared residuals on the model's columns."""
        model, squares = self._model, (self._residuals / self._line.root_mse) ** 2
        if not model.columns:
            return np.nan, np.nan
        squares -= squares.mean()
        effects = squares @ model.on_sample(self._line.basis.whiten)
        statistic = model.n * (effects @ effects) / max(squares @ squares, 1e-12)
        return statistic, special.chdtrc(len(model.columns), statistic)

    def _bend(self, variable: Variable, u: Array) -> tuple[float, float] | None:
        """The partial F of a four-knot spline's two bends, if there are values enough."""
        x, line = self._model.sample.values[variable.key], self._line
        if line.df < 10 or len(knots := harrell_knots(x, 4)) < 4:
            return None
        bends = formulas.restricted_cubic_spline(x, knots)[1:].T
        bends -= u @ (u.T @ bends)
        ss = np.sum((bends @ np.linalg.lstsq(bends, self._residuals)[0]) ** 2)
        f = formulas.f_ratio(ss, 2, max(line.rss - ss, 1e-15 * ss) / (line.df - 2))
        return f, special.fdtrc(2, line.df - 2, f)


def standardized(model: Model) -> Array:
    """The slopes in SDs of the outcome per SD of each column, after NaN for the intercept.

    Columns of an interaction or a spline do not change by themselves, and get NaN too.
    """
    squares = model.training.rows.moments.sscp.diagonal()
    b = formulas.standardized_coefficient(model.rule.b, squares.take(model.columns), squares[-1])
    for i, term in zip(model.chosen, model.terms, strict=True):
        if term.parents or term.variables[0].knots:
            b[model.positions([i, *term.parents])] = np.nan
    return np.concatenate([[np.nan], b])


def inflation(model: Model) -> pd.DataFrame:
    """Fox and Monette's generalized VIF; for one column, `formulas.variance_inflation`."""
    basis, vif = model.rule.basis, []
    for term in model.chosen:
        own = model.positions([term])
        vif.append(np.exp(log_volume(basis.r[:, own]) + log_volume(basis.inverse[own].T)))
    return INFLATION.frame([vif, 1 / np.array(vif)], [term.name for term in model.terms])


def condition_indices(model: Model) -> pd.DataFrame:
    """A row per dimension, then the share of each coefficient's variance that it causes."""
    r = model.rule.basis.r
    _, singular, directions = np.linalg.svd(r / np.linalg.norm(r, axis=0))
    variances = (directions / singular[:, None]) ** 2
    values = np.column_stack([singular**2, singular[:1] / singular, variances / variances.sum(0)])
    index = pd.RangeIndex(1, len(singular) + 1, name="dimension")
    return pd.DataFrame(values, index, ["eigenvalue", "condition_index", *model.labels])
