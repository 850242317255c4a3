"""Bayes discrimination among several classes, with its tests, and stepwise discrimination."""

from collections.abc import Hashable
from functools import cached_property
from itertools import combinations

import numpy as np
import pandas as pd
from scipy import special

from medstat import formulas
from medstat.design import Categorical, Keys, Ordinal, Patients, design
from medstat.discriminant import normal
from medstat.discriminant.classifier import Classifier, Priors, classifier, predict_proba
from medstat.engine.distributions import FTest, added_test
from medstat.engine.moments import log_volume
from medstat.engine.normal import LinearRule, QuadraticRule, function_table
from medstat.engine.rows import Unfit
from medstat.language import _
from medstat.models import members
from medstat.models.fitting import repeatable
from medstat.models.frames import Columns
from medstat.models.selection import Stepwise

CANONICAL = Columns("eigenvalue", "proportion", "correlation", "wilks", "chi2", "df", "p")
STEPS = Columns("action", "term", "f", "p", "wilks")
TERMS = Columns("partial_wilks", "f", "df", "df2", "p")


@repeatable
def bayes_discriminant(
    data: Patients,
    outcome: Hashable,
    predictors: Keys,
    *,
    priors: Priors = "equal",
    covariance: str = "pooled",
    categorical: Categorical = (),
    ordinal: Ordinal = None,
    patient: Hashable = None,
) -> "Bayes":
    """Assign each patient to the class with the largest posterior, for normal indicators.

    - `outcome`: the column of the true classes.
    - `priors`: "equal", "proportional" to the class sizes, or a dict by class name.
    - `covariance`: "pooled" gives the linear rule (LDA), and "separate" the quadratic one (QDA).
    - `data`, `predictors`, `categorical`, `ordinal`, `patient`: as in `regress`.

    The result holds `functions`, `wilks_test`, `terms`, `box_m` and `canonical`, and has
    `predict(new)` and `predict_proba(new)`.

    >>> import medstat as ms
    >>> rule = ms.bayes_discriminant(ms.load_dataset("thyroid"), "diagnosis", ["t4", "tsh"])
    >>> rule.predict({"t4": 19.0, "tsh": 1.0}).tolist()
    ['hyper']
    """
    sample = design(data, outcome, predictors, categorical, ordinal, patient, True)
    return Bayes(classifier(sample, normal.normal_rule(covariance, True), priors))


@repeatable
def stepwise_discriminant(
    data: Patients,
    outcome: Hashable,
    predictors: Keys,
    *,
    direction: str = "both",
    enter: float = 0.10,
    remove: float = 0.15,
    keep: Keys = (),
    priors: Priors = "equal",
    categorical: Categorical = (),
    ordinal: Ordinal = None,
    patient: Hashable = None,
) -> "Bayes":
    """Select indicators by Wilks' lambda, and return the final linear Bayes rule.

    - `direction`, `enter`, `remove`, `keep`: as in `stepwise_regression`.
    - `outcome`, `priors`: as in `bayes_discriminant`.
    - `data`, `predictors`, `categorical`, `ordinal`, `patient`: as in `regress`.

    The result is that of `bayes_discriminant`, with `selected`, `steps` and `stopped`.

    >>> import medstat as ms
    >>> ms.stepwise_discriminant(ms.load_dataset("liver"), "stage", ["x1", "x2", "x3"]).selected
    ['x2']
    """
    sample = design(data, outcome, predictors, categorical, ordinal, patient, True)
    search = Stepwise(sample, direction, enter, remove, keep)
    return Bayes(classifier(sample, LinearRule, priors, search))


class Bayes(Classifier):
    """A linear or quadratic Bayes rule. Its tests are NaN if patients have several rows."""

    means, distances = property(normal.means), property(normal.distances)
    predict_proba, predict_distances = predict_proba, normal.predict_distances
    selected, stopped = property(members.selected), property(members.stopped)

    @property
    def steps(self) -> pd.DataFrame:
        """After a search: each `action` on a `term`, its `f p`, and the `wilks` that it left."""
        if not (selection := self._model.selection):
            raise AttributeError(_("Only the result of a stepwise search has steps."))
        return selection.steps(STEPS, selection.progress()[0, 1:])

    @property
    def functions(self) -> pd.DataFrame:
        """Each class's classification function; the quadratic rule adds squares and products."""
        labels, rule = self._model.labels, self._model.rule
        table = function_table(rule, self._model.classes.priors)
        pairs = zip(*np.triu_indices(len(labels)), strict=True)
        products = (f"{labels[a]} × {labels[b]}" for a, b in pairs)
        rows = ["Intercept", *labels, *(products if isinstance(rule, QuadraticRule) else ())]
        return pd.DataFrame(table, rows, self.classes)

    @property
    def wilks(self) -> float:
        """Wilks' Λ: the share of the variation that is left within the classes."""
        between = np.diag(self._pooled.axes[0])  # on the canonical axes, where W is the identity
        return float(formulas.wilks_lambda(within := np.eye(len(between)), within + between))

    @property
    def wilks_test(self) -> pd.Series:
        """`wilks` with Rao's `f df df2 p` for equal class means."""
        m = len(self._model.columns)
        test = self._test(self.wilks, m, len(self.classes) - 1, self.n - 1 - m)
        return pd.Series({"wilks": self.wilks, **test._asdict()})

    @property
    def terms(self) -> pd.DataFrame:
        """Each term's `partial_wilks f df df2 p`, without the interactions that contain it."""
        model, within = self._model, self._pooled.within.inverse
        total, rows = model.training.rows.moments.factor(model.columns).inverse, []

        def log_wilks(own: list[int]) -> float:
            """ln Λ of some columns given the rest, from their rows of the inverses of T and W."""
            return log_volume(total[own].T) - log_volume(within[own].T) if own else 0.0

        for own, outer in map(model.tested, model.chosen):
            wilks = min(np.exp(log_wilks([*outer, *own]) - log_wilks(outer)), 1)
            df_res = self.n - 1 - len(model.columns) + len(outer)
            rows.append([wilks, *self._test(wilks, len(own), len(self.classes) - 1, df_res)])
        return TERMS.frame(np.reshape(rows, (-1, 5)).T, [term.name for term in model.terms])

    @property
    def distance_tests(self) -> pd.DataFrame:
        """For each pair of classes, the pooled `d2` and `f df df2 p` for equal means."""
        m, rule, sizes, rows = len(self._model.columns), self._pooled, self._model.classes.sizes, {}
        for a, b in combinations(range(len(sizes)), 2):
            d2 = np.sum((rule.centres[a] - rule.centres[b]) ** 2)
            t2 = d2 / (1 / sizes[a] + 1 / sizes[b])
            test = self._test(1 / (1 + t2 / rule.df), m, 1, rule.df - m + 1)
            rows[self.classes[a], self.classes[b]] = {"d2": d2, **test._asdict()}
        return pd.DataFrame.from_dict(rows, orient="index")

    @property
    def box_m(self) -> pd.Series:
        """Box's `m chi2 df p` for equal covariances; NaN if some class's own matrix is singular."""
        model, rule, df = self._model, self._pooled, self._model.classes.sizes - 1
        m, k = len(model.columns), len(df) - 1
        degrees = m * (m + 1) * k / 2
        try:
            own = QuadraticRule(model.training.rows, model.columns, df, True).log_determinants
        except Unfit:
            return pd.Series({"m": np.nan, "chi2": np.nan, "df": degrees, "p": np.nan})
        statistic = -2 * rule.df * np.log(rule.whitener.diagonal()).sum() - df @ own
        excess = (np.sum(1 / df) - 1 / rule.df) * (2 * m * m + 3 * m - 1)
        chi2 = statistic * (1 - excess / (6 * (m + 1) * k)) * self._valid
        p = special.chdtrc(degrees, np.maximum(chi2, 0))
        return pd.Series({"m": statistic, "chi2": chi2, "df": degrees, "p": p})

    @property
    def canonical(self) -> pd.DataFrame:
        """Each variate's `eigenvalue proportion correlation`, and Bartlett's `wilks chi2 df p`."""
        values, m, groups = self._pooled.axes[0], len(self._model.columns), len(self.classes)
        log_wilks, before = -np.log1p(values)[::-1].cumsum()[::-1], np.arange(len(values))
        chi2 = -(self.n - 1 - (m + groups) / 2) * log_wilks * self._valid
        df = (m - before) * (groups - 1 - before)
        table = [values, values / (values.sum() or np.nan), np.sqrt(values / (1 + values))]
        tests = [np.exp(log_wilks), chi2, df, special.chdtrc(df, chi2)]
        return CANONICAL.frame(table + tests, self._variates)

    @property
    def canonical_coefficients(self) -> pd.DataFrame:
        """Weights on the centred columns that give each variate a pooled SD of 1."""
        return pd.DataFrame(self._pooled.axes[1], self._model.labels, self._variates)

    def canonical_scores(self, new: Patients) -> pd.DataFrame:
        """Each new patient's position on the canonical variates."""
        return pd.DataFrame(*self._model.on_new(new, self._pooled.variates), self._variates)

    def __dir__(self) -> list[str]:
        absent = () if self._model.selection else ("steps", "stopped")
        return [name for name in super().__dir__() if name not in absent]

    @cached_property
    def _pooled(self) -> LinearRule:
        return normal.pooled_rule(self._model)

    @property
    def _variates(self) -> pd.Index:
        return pd.RangeIndex(1, len(self._pooled.axes[0]) + 1, name="variate")

    @property
    def _valid(self) -> float:
        """A factor that removes a test which assumes independent rows, where they are not."""
        return np.nan if self._model.clustered else 1.0

    def _test(self, wilks: float, columns: int, k: int, df_res: int) -> FTest:
        if not columns:
            return FTest(np.nan, 0, df_res, np.nan)
        return FTest(*map(float, added_test(wilks * self._valid, 1.0, columns, k, df_res)))
