"""Logistic discrimination: the comparator that reviewers ask for."""

from collections.abc import Hashable
from functools import partial
from typing import Any

import numpy as np
import pandas as pd

from medstat.design import Categorical, Keys, Ordinal, Patients, design
from medstat.discriminant.classifier import Classifier, predict_proba, with_priors
from medstat.engine.logistic import LogisticRule
from medstat.errors import refusal
from medstat.language import N_, some
from medstat.models.curve import Curve
from medstat.models.effects import Effects
from medstat.models.fitting import fitted, repeatable
from medstat.models.frames import Columns
from medstat.models.refusals import require_two

COEFFICIENTS = Columns("estimate", "se", "p", "ci_low", "ci_high")


@repeatable
def logistic_discriminant(
    data: Patients,
    outcome: Hashable,
    predictors: Keys,
    positive: Any = None,
    *,
    categorical: Categorical = (),
    ordinal: Ordinal = None,
    patient: Hashable = None,
) -> "Logistic":
    """Fit the log odds of one of two classes, without assuming normal indicators.

    - `outcome`: the column of the true classes. The priors are their shares of the patients.
    - `positive`: the class whose odds are fitted. Name it, unless the classes are 0 and 1.
    - `data`, `predictors`, `categorical`, `ordinal`, `patient`: as in `regress`.

    The result holds `coefficients`, and has `effects()` for the odds ratios, `curve(name)`,
    `predict(new)` and `predict_proba(new)`.

    >>> import medstat as ms
    >>> rule = ms.logistic_discriminant(ms.load_dataset("pima"), "diabetic", ["bmi"], "yes")
    >>> rule.effects().table["adjusted"].round(1).tolist()
    [1.1]
    """
    sample = design(data, outcome, predictors, categorical, ordinal, patient, True)
    coding, names = sample.coding, sample.coding.outcome.levels or ()
    require_two(coding)
    if positive is None and set(names) == {0, 1}:
        positive = 1
    if positive not in names:
        message = N_("Name the positive class, one of {x}, as in positive={y!r}.")
        raise refusal(message, x=some(names), y=names[1])
    classes = with_priors("proportional", names, np.bincount(sample.y))
    learn = partial(LogisticRule, code=names.index(positive))
    model = fitted(sample, learn, classes=classes)
    if guilty := model.rule.separating():
        raise refusal(
            "There is separation by {names}: some patients' class follows with certainty, so the "
            "coefficients would be infinite. Merge rare levels, use fewer predictors, or use "
            "bayes_discriminant.",
            names=some(coding.labels[j] for j in guilty),
        )
    model.require_errors()
    return Logistic(model)


class Logistic(Classifier):
    """A logistic rule for two classes."""

    predict_proba = predict_proba

    @property
    def coefficients(self) -> pd.DataFrame:
        """On the scale of log odds: each `estimate`, with Wald's `se p ci_low ci_high`."""
        model = self._model
        b, se, _, *rest = model.errors.table(model.rule.coefficients)
        return COEFFICIENTS.frame([b, se, *rest], ["Intercept", *model.labels])

    def effects(self) -> Effects:
        """Each predictor's crude odds ratio beside its adjusted one, on the same patients."""
        return Effects(self._model)

    def curve(self, name: Hashable) -> Curve:
        """How the probability changes with the measurement `name`, adjusted for the others."""
        return Curve(self._model, name)
