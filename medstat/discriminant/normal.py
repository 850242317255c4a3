"""Distance discrimination, and the means and distances that every normal rule has."""

from collections.abc import Hashable
from dataclasses import replace
from functools import partial
from typing import Any

import numpy as np
import pandas as pd

from medstat.design import Categorical, Keys, Ordinal, Patients, design
from medstat.design.options import require_choice
from medstat.discriminant.classifier import Classifier, classifier
from medstat.engine.normal import LinearRule, QuadraticRule
from medstat.models.fitting import repeatable
from medstat.models.model import Model


@repeatable
def distance_discriminant(
    data: Patients,
    outcome: Hashable,
    predictors: Keys,
    *,
    covariance: str = "pooled",
    categorical: Categorical = (),
    ordinal: Ordinal = None,
    patient: Hashable = None,
) -> "Distance":
    """Assign each patient to the nearest class by Mahalanobis distance.

    - `outcome`: the column of the true classes.
    - `covariance`: "pooled", or "separate" to measure each distance in that class's own spread.
    - `data`, `predictors`, `categorical`, `ordinal`, `patient`: as in `regress`.

    The result holds `means` and `distances`, and has `predict(new)` and `predict_distances(new)`.

    >>> import medstat as ms
    >>> rule = ms.distance_discriminant(ms.load_dataset("thyroid"), "diagnosis", ["t4", "tsh"])
    >>> rule.predict({"t4": 3.0, "tsh": 15.0}).tolist()
    ['hypo']
    """
    sample = design(data, outcome, predictors, categorical, ordinal, patient, True)
    model = classifier(sample, normal_rule(covariance, False), "equal")
    return Distance(replace(model, classes=model.classes._replace(kind="")))


def normal_rule(covariance: str, volumes: bool) -> Any:
    """The engine's rule for the `covariance` asked for."""
    require_choice("covariance", covariance, ("pooled", "separate"))
    return LinearRule if covariance == "pooled" else partial(QuadraticRule, volumes=volumes)


def pooled_rule(model: Model) -> LinearRule:
    """The linear rule on the same columns, on which the tests and canonical variates rest."""
    if isinstance(model.rule, LinearRule):
        return model.rule
    return LinearRule(model.training.rows, model.columns, model.classes.priors)


def means(rule: Classifier) -> pd.DataFrame:
    """The mean of each column in each class."""
    groups = rule._model.rule.groups
    return pd.DataFrame((groups.centre + groups.offsets).T, rule._model.labels, rule.classes)


def distances(rule: Classifier) -> pd.DataFrame:
    """Squared Mahalanobis distances from each row's class mean to each column's class."""
    d2 = rule._model.rule.distances(means(rule).to_numpy().T)
    np.fill_diagonal(d2, 0)
    return pd.DataFrame(d2, rule.classes, rule.classes)


def predict_distances(rule: Classifier, new: Patients) -> pd.DataFrame:
    """Each new patient's squared Mahalanobis distance to each class."""
    return pd.DataFrame(*rule._model.on_new(new, rule._model.rule.distances), rule.classes)


class Distance(Classifier):
    """The nearest-class rule. It uses no priors and gives no posteriors."""

    means, distances, predict_distances = property(means), property(distances), predict_distances
