"""Resubstitution, leave-one-out, cross-validation and hold-out."""

from collections.abc import Hashable
from dataclasses import replace
from typing import Any, TypeAlias

import numpy as np
import pandas as pd
from numpy import ndarray as Array

from medstat.design.columns import Patients, absent, as_table, column_of
from medstat.design.options import require_count, require_share
from medstat.design.patients import numbered_by, patient_codes
from medstat.errors import DataError, refusal
from medstat.language import N_, some
from medstat.models.model import Model
from medstat.validation.agreement import Agreement
from medstat.validation.overlap import namesakes, seen_before
from medstat.validation.refitting import Refitter, model_of, units
from medstat.validation.trial import PredictionError, Trial

Validation: TypeAlias = Agreement | PredictionError


def resubstitution(fit: Any) -> Validation:
    """Try a `fit` on the patients that it was built from. That flatters it, so it has no intervals.

    The result holds `accuracy` and `confusion` for a classifier, or `rmse` and `r2`.

    >>> import medstat as ms
    >>> rule = ms.fisher_discriminant(ms.load_dataset("liver"), "stage", ["x1", "x2", "x3"])
    >>> ms.resubstitution(rule).confusion.to_numpy().tolist()
    [[10, 2], [2, 8]]
    """
    model = model_of(fit)
    return _own(fit, "resubstitution", model.on_sample(model.caller.predict), seen=model.n)


def leave_one_out(fit: Any) -> Validation:
    """Predict each patient from all the others (the jackknife), repeating any selection of `fit`.

    The result holds `accuracy` and `confusion` for a classifier, or `rmse` and `r2`.

    >>> import medstat as ms
    >>> fit = ms.regress(ms.load_dataset("diabetes"), "glucose", ["insulin", "hba1c"])
    >>> ms.leave_one_out(fit).r2 < fit.r2
    True
    """
    refitter = Refitter(model := model_of(fit))
    if model.selection or model.clustered or (model.threshold and model.threshold.youden):
        predicted = np.full((model.n, *refitter.shape), np.nan)
    else:
        predicted = np.concatenate([model.caller.left_out(x, y) for x, y in model.blocks()])
    remaining = np.flatnonzero(np.isnan(predicted.reshape(model.n, -1).sum(axis=1)))
    if len(remaining):
        parts = _parts(refitter.units) if model.clustered else remaining[:, None]
        refitter.left_out(parts, predicted)
    return _own(fit, "leave_one_out", predicted, refitter=refitter)


def cross_validate(fit: Any, folds: int = 10, seed: int = 0) -> Validation:
    """Predict each of `folds` random parts from the rest, repeating any selection of `fit`.

    `seed` decides the parts; for a classifier each has the same mix of classes. The result holds
    `accuracy` and `confusion` for a classifier, or `rmse` and `r2`.
    """
    refitter = Refitter(model := model_of(fit))
    require_count("folds", folds, 2, model.sample.n_patients)
    fold, predicted = _places(model, seed) % folds, np.full((model.n, *refitter.shape), np.nan)
    refitter.left_out(_parts(fold), predicted)
    scheme = "strata" if model.classes else "folds"
    return _own(fit, scheme, predicted, refitter=refitter, fold=fold, seed=seed)


def hold_out(
    fit: Any, test: Patients | float, seed: int = 0, outcome: Hashable | None = None
) -> Validation:
    """Try a `fit` on a table of new patients, or set aside a fraction `test` and refit.

    `seed` decides who is set aside, and the result's `fit` is then the refit that was tried.
    `outcome` names the new patients' true outcome, if its column is not named as before. The
    result holds `accuracy` and `confusion` for a classifier, or `rmse` and `r2`.

    >>> import medstat as ms
    >>> pima = ms.load_dataset("pima")
    >>> train, test = pima[pima["sample"] == "train"], pima[pima["sample"] == "test"]
    >>> ms.hold_out(ms.fisher_discriminant(train, "diabetic", ["glucose", "bmi"]), test).n
    332
    """
    model = model_of(fit)
    if isinstance(test, int | float | np.number):
        return _split(fit, float(test), seed)
    trial = _tried(fit, table := as_table(test), outcome, warn=True)
    if model.known:  # a saved rule holds no patients, so it cannot tell who is new
        seen, alike = seen_before(model, table, trial.truth), namesakes(model.sample, table)
        scheme = "seen" if seen else "namesakes" if alike else "others"
        trial = replace(trial, scheme=scheme, seen=seen, namesakes=alike)
    return _result(trial)


def _tried(fit: Any, table: pd.DataFrame, outcome: Hashable | None, warn: bool) -> Trial:
    model = model_of(fit)
    column = column_of(table, _outcome_column(model, table) if outcome is None else outcome)
    truth = model.coding.outcome.read(column).copy()
    absent(truth, column)  # refuses infinite values
    predicted, index = model.on_new(table, model.caller.predict, warn)
    name = model.known.sample.patient if model.known else None
    if name is not False and (name is None or name not in [*table, *table.index.names]):
        complete = (column.name for column in numbered_by(table) if column.notna().all())
        name = next(complete, False)
    return Trial(fit, "table", truth, predicted, index, patient_codes(table, name, slice(None)))


def _split(fit: Any, fraction: float, seed: int) -> Validation:
    model, n = fit._model, fit._model.sample.n_patients
    require_share("test", fraction)
    if not 0 < (size := round(fraction * n)) < n:
        message = N_("test={x} sets aside {k} of {n} patients. Choose another.")
        raise refusal(message, x=fraction, k=size, n=n)
    # Evenly spaced picks from an order sorted by class keep the mix of classes.
    aside = np.isin(_places(model, seed), ((np.arange(size) + 0.5) * n / size).astype(int))
    table = model.sample.table.iloc[model.sample.used]
    method, arguments, options = model.training.call
    try:
        refit = method(table[~aside], *arguments, **options)
    except DataError as error:
        message = N_("The training part gives no fit, so try another seed or test. {reason}")
        raise refusal(message, reason=error) from None
    refit._model.training.whole = model.sample
    if chosen := model.threshold:
        threshold = "youden" if chosen.youden else chosen.posterior
        refit = refit.with_threshold(model.names[chosen.code], threshold)
    test = table[aside]
    for v in [refit._model.coding.outcome, *refit._model.variables]:
        if v.levels and not v.cuts:  # a level that the refit never saw is not scored
            test[v.name] = test[v.name].where(test[v.name].isin(v.levels))
    trial = _tried(refit, test, None, warn=False)  # these patients share the others' units
    return _result(replace(trial, scheme="split", seed=seed, parent=fit))


def _places(model: Model, seed: int) -> Array:
    """For each row, its patient's place in a random order that is grouped by any classes."""
    require_count("seed", seed, 0)
    sample, patients = model.sample, units(model.sample.patients, model.n)
    order = np.random.default_rng(seed).permutation(sample.n_patients)
    if model.classes:
        first = sample.y[np.unique(patients, return_index=True)[1]]
        order = order[np.argsort(first[order], kind="stable")]
    return order.argsort()[patients]


def _parts(groups: Array) -> list[Array]:
    """The rows of each group."""
    return np.split(groups.argsort(kind="stable"), np.bincount(groups).cumsum()[:-1])


def _outcome_column(model: Model, table: pd.DataFrame) -> Hashable:
    """A rule built from counts has no name for its outcome: find the column of its classes."""
    if model.known or not model.classes or model.coding.outcome.name in table:
        return model.coding.outcome.name
    others = table.columns.difference([variable.name for variable in model.variables], sort=False)
    found = [name for name in others if column_of(table, name).isin(model.names).any()]
    if len(found) != 1 or not all(isinstance(name, str) for name in model.names):
        raise refusal(
            "Say which column holds the true classes ({names}), as in "
            "hold_out(rule, patients, outcome='diagnosis').",
            names=some(model.names),
        )
    return found[0]


def _own(fit: Any, scheme: str, predicted: Array, **more: Any) -> Validation:
    sample = fit._model.sample
    return _result(Trial(fit, scheme, sample.y, predicted, sample.index, sample.patients, **more))


def _result(trial: Trial) -> Validation:
    return Agreement(trial) if trial.model.classes else PredictionError(trial)
