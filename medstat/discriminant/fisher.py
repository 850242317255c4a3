"""Fisher's discriminant function for two classes: formulas 10.5 to 10.12."""

from collections.abc import Hashable

import numpy as np
import pandas as pd
from scipy import special

from medstat import formulas
from medstat.design import Categorical, Keys, Ordinal, Patients, design
from medstat.discriminant import normal
from medstat.discriminant.classifier import Classifier, Priors, classifier, predict_proba
from medstat.engine.normal import FisherRule
from medstat.models.fitting import repeatable
from medstat.models.model import Model
from medstat.models.refusals import require_two


@repeatable
def fisher_discriminant(
    data: Patients,
    outcome: Hashable,
    predictors: Keys,
    *,
    priors: Priors = "equal",
    categorical: Categorical = (),
    ordinal: Ordinal = None,
    patient: Hashable = None,
) -> "Fisher":
    """Fisher's linear function for two classes, of which the first is class A.

    - `outcome`: the column of the true classes.
    - `priors`: "equal", "proportional" to the class sizes, or a dict by class name.
    - `data`, `predictors`, `categorical`, `ordinal`, `patient`: as in `regress`.

    The result holds `coefficients`, `cutoff`, `d2`, `f` and `p`, and has `score(new)`,
    `predict(new)` and `predict_proba(new)`.

    >>> import medstat as ms
    >>> rule = ms.fisher_discriminant(ms.load_dataset("liver"), "stage", ["x1", "x2", "x3"])
    >>> rule.predict({"x1": -9, "x2": 6, "x3": 1}).tolist()
    ['early']
    """
    sample = design(data, outcome, predictors, categorical, ordinal, patient, True)
    require_two(sample.coding)
    return Fisher(classifier(sample, FisherRule, priors))


class Fisher(Classifier):
    """Fisher's function: a patient whose score exceeds `cutoff` is called class A.

    `d2` is D², the squared distance between the classes. `f` and `p` test for equal class means
    (10.12), and are NaN if patients have several rows.
    """

    means, distances = property(normal.means), property(normal.distances)
    predict_proba, predict_distances = predict_proba, normal.predict_distances

    def __init__(self, model: Model) -> None:
        self._model, self._rule, m = model, model.rule, len(model.columns)
        (n_a, n_b), (y_a, y_b) = model.classes.sizes.tolist(), model.rule.mean_scores
        self.d2 = float(formulas.fisher_d2(y_a, y_b, n_a, n_b))
        self.f = np.nan if model.clustered else formulas.fisher_f(self.d2, n_a, n_b, m)
        self.p = float(special.fdtrc(m, model.n - m - 1, self.f))

    @property
    def coefficients(self) -> pd.Series:
        """The b of 10.10."""
        return pd.Series(self._rule.b, self._model.labels, name="b")

    @property
    def l_a(self) -> pd.DataFrame:
        """Sums of squares and products within class A (10.7)."""
        return self._square(formulas.sums_of_products(self._rule.members[0]))

    @property
    def l_b(self) -> pd.DataFrame:
        """Sums of squares and products within class B (10.7)."""
        return self._square(formulas.sums_of_products(self._rule.members[1]))

    @property
    def l_pooled(self) -> pd.DataFrame:
        """Their sum (10.8)."""
        return self._square(self._rule.l_pooled)

    @property
    def d(self) -> pd.Series:
        """The means in A less those in B (10.9)."""
        return pd.Series(self._rule.d, self._model.labels, name="d")

    @property
    def mean_scores(self) -> pd.Series:
        """The mean of y in each class."""
        means = self._score(self._rule.centre) + self._rule.mean_scores
        return pd.Series(means, self.classes, name="y")

    @property
    def ratio(self) -> float:
        """The scores' variation between the classes over that within them (10.6)."""
        return float(formulas.fisher_ratio(*map(self._score, self._rule.members)))

    @property
    def cutoff(self) -> float:
        """y_0 (10.11), moved by any threshold."""
        chosen, rule = self._model.threshold, self._rule
        shift = chosen.cut * (1 - 2 * chosen.code) / rule.df if chosen else 0
        return float(self._score(rule.centre) + rule.cutoff + shift)

    def score(self, new: Patients) -> pd.Series:
        """Each new patient's y (10.5)."""
        return pd.Series(*self._model.on_new(new, self._score), name="y")

    def _score(self, x: np.ndarray) -> np.ndarray:
        return formulas.fisher_score(x, self._rule.b)

    def _square(self, values: np.ndarray) -> pd.DataFrame:
        return pd.DataFrame(values, self._model.labels, self._model.labels)
