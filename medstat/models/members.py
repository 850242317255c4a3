"""Members that several kinds of result have in common. Each result lists those that it has."""

from typing import Any

import numpy as np
import pandas as pd

from medstat.design import Key, Patients
from medstat.language import _
from medstat.result import view_of


def n(fit: Any) -> int:
    """The number of rows used, which is the number of patients unless `patient` says otherwise."""
    return fit._model.n


def used(fit: Any) -> pd.Series:
    """For each row given, whether it entered the fit."""
    sample = fit._model.sample
    entered = np.zeros(len(sample.table), bool)
    entered[sample.used] = True
    used = pd.Series(entered, sample.table.index.copy(), name="used")
    used.attrs["of_fit"] = True  # so that a baseline table can name its groups
    return used


def equation(fit: Any) -> str:
    """The fitted equation, written out."""
    return view_of(fit).equation()


def predict(fit: Any, new: Patients) -> pd.Series:
    """The predicted outcome of each new patient; missing where a predictor is.

    `new` is a table, a dict for one patient, or a list of dicts. With a log outcome the
    prediction is a geometric mean, in the original unit.
    """
    model = fit._model
    predicted, index = model.on_new(new, model.rule.predict)
    outcome = model.coding.outcome
    name = f"{outcome.name} (geometric mean)" if outcome.is_log else outcome.name
    return pd.Series(outcome.original(predicted), index, name=name)


def selected(fit: Any) -> list[Key]:
    """The predictors in the model, in the order given, ready to pass to another call."""
    return [term.key for term in fit._model.terms]


def stopped(fit: Any) -> str:
    """Why the stepwise search went no further."""
    if not fit._model.selection:
        raise AttributeError(_("Only the result of a stepwise search has steps."))
    return view_of(fit).search.stopped()
