"""Multiple linear regression: `regress` and its result."""

from collections.abc import Hashable
from typing import Any

import numpy as np
import pandas as pd
from scipy import special

from medstat import formulas
from medstat.design import Categorical, Key, Keys, Ordinal, Patients, design
from medstat.design.options import require_choice
from medstat.engine.lines import LeastSquares
from medstat.models import members
from medstat.models.curve import Curve
from medstat.models.effects import Effects
from medstat.models.fitting import fitted, repeatable
from medstat.models.frames import Columns
from medstat.models.model import Model
from medstat.regression.diagnostics import Diagnostics, condition_indices, inflation, standardized
from medstat.regression.prediction import Control, intervals
from medstat.result import Result

COEFFICIENTS = Columns("estimate", "se", "t", "p", "ci_low", "ci_high", "standardized")
ANOVA = Columns("df", "ss", "ms", "f", "p")
TERMS = Columns("df", "ss", "f", "p")


@repeatable
def regress(
    data: Patients,
    outcome: Key,
    predictors: Keys,
    *,
    categorical: Categorical = (),
    ordinal: Ordinal = None,
    errors: str = "classical",
    patient: Hashable = None,
) -> "Regression":
    """Fit a multiple linear regression by least squares.

    - `data`: a table with a row for each patient. Rows that lack a named value are left out.
    - `outcome`: the name of a measurement's column, or `log(name)`.
    - `predictors`: a list of column names, `log(name)`, `spline(name)`, and pairs such as
      `("age", "smoking")` for interactions. Columns of text are categories.
    - `categorical`: columns of numeric codes; or a dict that gives each its reference level.
    - `ordinal`: a dict that gives a column its levels in order (scored 1, 2, 3...), or a score
      for each level.
    - `errors`: "robust" gives HC3 standard errors, which allow for unequal variance.
    - `patient`: the column that identifies patients, if some have several rows; the errors are
      then cluster-robust. `False` says that every row is a different patient.

    The result holds `coefficients`, `anova`, `terms`, `r2`, `root_mse` and `equation`, and has
    `effects()`, `diagnostics()`, `predict(new)` and `intervals(new)`.

    >>> import medstat as ms
    >>> fit = ms.regress(ms.load_dataset("diabetes"), "glucose", ["insulin", "hba1c"])
    >>> fit.n, round(fit.r2, 3)
    (27, 0.479)
    """
    require_choice("errors", errors, ("classical", "robust"))
    sample = design(data, outcome, predictors, categorical, ordinal, patient)
    return Regression(fitted(sample, LeastSquares, robust=errors == "robust"))


class Regression(Result):
    """A least-squares fit, with its tests, diagnostics and predictions.

    `rss` is the residual sum of squares, on `df_residual` = n − p − 1, and `root_mse` the
    residual standard deviation. `r2` is R², and `adjusted_r2` charges for the columns used.
    `aic` is n ln(SS_res / n) + 2(p + 1), as in SAS's PROC REG and R's `extractAIC`.
    """

    n, used, equation = property(members.n), property(members.used), property(members.equation)
    predict = members.predict

    def __init__(self, model: Model) -> None:
        model.require_errors()
        self._model, self._line, line, p = model, model.rule, model.rule, len(model.columns)
        self.rss, self.df_residual, self.root_mse = line.rss, line.df, line.root_mse
        self._ss_reg = float(line.effects @ line.effects)
        self.r2 = formulas.r_squared(self._ss_reg, self._ss_reg + self.rss)
        self.adjusted_r2 = formulas.adjusted_r_squared(self.r2, model.n, p)
        self.aic = float(formulas.aic(self.rss, model.n, p)) if self.rss else -np.inf

    @property
    def coefficients(self) -> pd.DataFrame:
        """A row a coefficient: `estimate se t p`, the 95% `ci_low ci_high`, and `standardized`."""
        model = self._model
        table = [*model.errors.table(self._line.coefficients), standardized(model)]
        return COEFFICIENTS.frame(table, ["Intercept", *model.labels])

    @property
    def anova(self) -> pd.DataFrame:
        """The rows `regression residual total`, with `df ss ms` and the whole equation's `f p`."""
        p, ss = len(self._line.b), [self._ss_reg, self.rss, self._ss_reg + self.rss]
        ms = [self._ss_reg / (p or np.nan), self.rss / self.df_residual, np.nan]
        tests = [[x, np.nan, np.nan] for x in self._f_test(self._ss_reg, list(range(p)), [])]
        columns = [[p, self.df_residual, self.n - 1], ss, ms, *tests]
        return ANOVA.frame(columns, ["regression", "residual", "total"])

    @property
    def terms(self) -> pd.DataFrame:
        """Each term's `df ss` and partial `f p`, without the interactions that contain it."""
        rows = []
        for own, outer in map(self._model.tested, self._model.chosen):
            ss = self._line.added_ss(own, outer)
            rows.append([len(own), ss, *self._f_test(ss, own, outer)])
        return TERMS.frame(np.reshape(rows, (-1, 4)).T, [term.name for term in self._model.terms])

    @property
    def collinearity(self) -> pd.DataFrame:
        """Each term's `vif` (generalized for a term of several columns) and `tolerance`."""
        return inflation(self._model)

    @property
    def condition_indices(self) -> pd.DataFrame:
        """Each dimension's `eigenvalue`, `condition_index` and share of every column's variance."""
        return condition_indices(self._model)

    @property
    def influence(self) -> pd.DataFrame:
        """Each patient's `fitted residual leverage studentized cooks_distance`."""
        return self.diagnostics().influence

    def diagnostics(self) -> Diagnostics:
        """Tests of the assumptions with their remedies, influential patients, and collinearity."""
        return Diagnostics(self._model)

    def effects(self) -> Effects:
        """Each predictor's crude effect beside its adjusted one, on the same patients."""
        return Effects(self._model)

    def curve(self, name: Hashable) -> Curve:
        """How the outcome changes with the measurement `name`, adjusted for the others."""
        return Curve(self._model, name)

    def intervals(self, new: Patients, level: float = 0.95) -> pd.DataFrame:
        """`predicted`, with `ci_low ci_high` for the mean and `pi_low pi_high` for one patient.

        `extrapolation` marks a patient whose `leverage` exceeds that of every patient used.
        """
        return intervals(self._model, new, level)

    def control(
        self, target: float, vary: Hashable, at: Patients | None = None, level: float = 0.95
    ) -> Control:
        """The value of `vary` that gives the `target` outcome, with the others held `at`."""
        return Control(self._model, target, vary, {} if at is None else at, level)

    def _f_test(self, ss: float, own: list[int], outer: list[int]) -> tuple[Any, Any]:
        if not own or not self.rss:
            return np.nan, np.nan
        if self._model.robust or self._model.clustered:
            return self._model.errors.wald(own, outer)
        f = formulas.f_ratio(ss, len(own), self.rss / self.df_residual)
        return f, special.fdtrc(len(own), self.df_residual, f)
