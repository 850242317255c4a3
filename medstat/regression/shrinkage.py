"""Ridge and principal component regression: least squares with weak directions damped."""

from collections.abc import Hashable
from functools import partial

import numpy as np
import pandas as pd

from medstat import formulas
from medstat.design import Categorical, Key, Keys, Ordinal, Patients, Sample, design
from medstat.design.options import is_number, require_count
from medstat.engine.lines import LeastSquares
from medstat.engine.spectrum import Shrunken
from medstat.errors import refusal
from medstat.models import members
from medstat.models.fitting import fitted, repeatable
from medstat.models.frames import Columns
from medstat.models.model import Model
from medstat.regression.diagnostics import standardized
from medstat.result import Result

COEFFICIENTS = Columns("estimate", "standardized", "vif")


@repeatable
def ridge(
    data: Patients,
    outcome: Key,
    predictors: Keys,
    *,
    k: float | None = None,
    categorical: Categorical = (),
    ordinal: Ordinal = None,
    patient: Hashable = None,
) -> "Ridge":
    """Ridge regression, which steadies the coefficients of collinear predictors.

    - `k`: what is added to the diagonal of the predictors' correlation matrix. By default,
      leave-one-out cross-validation chooses it between 0.00001 and 100.
    - `data`, `outcome`, `predictors`, `categorical`, `ordinal`, `patient`: as in `regress`.

    The result holds `k`, `coefficients`, `trace` and `cv_error`, and has `predict(new)`.

    >>> import medstat as ms
    >>> fit = ms.ridge(ms.load_dataset("cement"), "heat", ["x1", "x2", "x3", "x4"], k=0.02)
    >>> bool(fit.coefficients["vif"].max() < 3)
    True
    """
    if k is not None and not (is_number(k) and k >= 0):
        raise refusal("k must be a number of 0 or more, or None, not {k!r}.", k=k)
    sample = design(data, outcome, predictors, categorical, ordinal, patient)
    if k == 0:  # that is least squares, which refuses dependent columns
        fitted(sample, LeastSquares)
    return Ridge(_shrunken(sample, True, k))


@repeatable
def pc_regression(
    data: Patients,
    outcome: Key,
    predictors: Keys,
    *,
    components: int | None = None,
    categorical: Categorical = (),
    ordinal: Ordinal = None,
    patient: Hashable = None,
) -> "PrincipalComponents":
    """Regression on the first principal components of the standardized predictors.

    - `components`: how many to use. By default, leave-one-out cross-validation chooses.
    - `data`, `outcome`, `predictors`, `categorical`, `ordinal`, `patient`: as in `regress`.

    The result holds `n_components`, `coefficients` and `loadings`, and has `predict(new)`.

    >>> import medstat as ms
    >>> ms.pc_regression(ms.load_dataset("cement"), "heat", ["x1", "x2", "x3", "x4"]).n_components
    3
    """
    if components is not None:
        require_count("components", components, 1)
    sample = design(data, outcome, predictors, categorical, ordinal, patient)
    fit = PrincipalComponents(_shrunken(sample, False, components))
    require_count("components", fit.n_components, 1, len(fit._line.grid))
    return fit


def _shrunken(sample: Sample, ridge: bool, setting: float | None) -> Model:
    if not (terms := sample.coding.terms):
        raise refusal("There is nothing to shrink. Name at least one predictor.")
    mains = {term.key: term.columns for term in terms}
    products = [
        (mains[other.key], term.columns, mains[own.key][0])
        for term in terms
        if term.parents
        for own, other in (term.variables, term.variables[::-1])
        if own.levels is None and own.knots is None
    ]
    learn = partial(Shrunken, products=products, ridge=ridge, setting=setting)
    return fitted(sample, learn, spare=3 - sample.coding.width)


class Shrinkage(Result):
    """A regression whose one setting is either given or chosen by cross-validation."""

    n, used, equation = property(members.n), property(members.used), property(members.equation)
    predict = members.predict

    def __init__(self, model: Model) -> None:
        self._model, self._line = model, model.rule

    @property
    def coefficients(self) -> pd.DataFrame:
        """Each `estimate` in the original units and `standardized`, and its `vif` once shrunk."""
        vif = np.append(np.nan, self._line.vif(self._line.setting))
        table = [self._line.coefficients, standardized(self._model), vif]
        return COEFFICIENTS.frame(table, ["Intercept", *self._model.labels])

    @property
    def trace(self) -> pd.DataFrame:
        """The standardized coefficients at each setting."""
        slopes = self._line.scaled_slopes(self._line.grid) / self._line.rows.moments.spread[-1]
        return pd.DataFrame(slopes, self._settings, self._model.labels)

    @property
    def vif_trace(self) -> pd.DataFrame:
        """The VIFs at each setting."""
        return pd.DataFrame(self._line.vif(self._line.grid), self._settings, self._model.labels)

    @property
    def cv_error(self) -> pd.Series:
        """The leave-one-out RMSE at each setting."""
        return pd.Series(self._line.cv_error, self._settings, name="rmse")

    @property
    def rss(self) -> float:
        """The residual sum of squares."""
        return float(self._model.residuals @ self._model.residuals)

    @property
    def r2(self) -> float:
        """1 − SS_res / SS_total in the patients used."""
        return float(1 - self.rss / self._line.rows.moments.sscp[-1, -1])

    @property
    def _settings(self) -> pd.Index:
        return pd.Index(self._line.grid, name="k" if self._line.ridge else "components", copy=True)


class Ridge(Shrinkage):
    """A ridge regression."""

    @property
    def k(self) -> float:
        """What was added to the diagonal of the correlation matrix."""
        return float(self._line.setting)

    @property
    def root_mse(self) -> float:
        """The residual SD on n − p − 1 df, as SAS prints it."""
        p = len(self._line.b)
        return float(formulas.root_mse(self.rss, self.n, p)) if self.n > p + 1 else np.nan


class PrincipalComponents(Shrinkage):
    """A principal component regression."""

    @property
    def n_components(self) -> int:
        """How many components the equation uses."""
        return int(self._line.setting)

    @property
    def components(self) -> pd.DataFrame:
        """Each component's `eigenvalue`, and its `share` and `cumulative` share of the variance."""
        values = self._line.eigenvalues
        shares = values / len(self._line.b)
        table = {"eigenvalue": values, "share": shares, "cumulative": shares.cumsum()}
        return pd.DataFrame(table, self._settings.rename("component"))

    @property
    def loadings(self) -> pd.DataFrame:
        """Each component's weights on the standardized columns; the largest is positive."""
        loadings = self._line.loadings
        largest = np.take_along_axis(loadings, np.abs(loadings).round(9).argmax(0)[None], 0)
        return pd.DataFrame(loadings * np.sign(largest), self._model.labels, self.components.index)
