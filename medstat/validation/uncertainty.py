"""Intervals for proportions and areas that are not those of one rule on independent patients.

Cross-validated calls share their training patients, and one patient's rows share a patient, so
they are worth fewer independent ones than they number. The bootstrap says how many: the variance
of a proportion p over resamples is set equal to p(1 − p)/n, and Wilson's interval uses that n.
After refitting it is centred on what the rule itself would achieve, and still holds the estimate.
"""

from collections.abc import Callable
from typing import Any, NamedTuple

import numpy as np
from numpy import ndarray as Array

from medstat import formulas
from medstat.design.columns import MISSING
from medstat.engine.ranks import pairs_won, ranks
from medstat.engine.rules import decide
from medstat.formulas.agreement import Z_95
from medstat.validation.refitting import CELLS, Refitter, resamples
from medstat.validation.trial import Trial

RESAMPLES = 200
LEAST_WORTH = 0.4  # of the patients: about the share that a resample misses
Counts = Callable[[Array], tuple[Array, Array]]  # tables' numerators and denominators


class Resampled(NamedTuple):
    """Each resample's confusion table and area under one class's ROC curve, and the `drift`."""

    tables: Array
    areas: Array
    drift: Array | float


def resampled(trial: Trial, code: int) -> Resampled | None:
    """Try refits on the patients that they missed, or resample a fixed rule's patients."""
    if trial.simple or trial.seen:
        return None
    if trial.refitted:
        refits = Refitter(trial.model).resampled(RESAMPLES, trial.seed)
        parts = [_measure(trial, code, counts == 0, predicted) for counts, predicted in refits]
    else:
        size = CELLS // len(trial.truth) + 1
        draws = resamples(np.asarray(trial.patients), RESAMPLES, trial.seed, size)
        parts = [_measure(trial, code, c, trial.predicted[None].repeat(len(c), 0)) for c in draws]
    tables, areas = map(np.concatenate, zip(*parts, strict=True))
    return Resampled(tables, areas, _drift(trial) if trial.refitted else 0)


def shares(trial: Trial, table: Array, again: Resampled | None, counts: Counts) -> tuple:
    """Proportions of a confusion table, a row each with its limits, and what each n is worth."""
    right, n = counts(table)
    values: Any = ratio(*counts(again.tables)) if again else [None] * len(n)
    sizes = np.array([worth(trial, *pair) for pair in zip(n, values, strict=True)])
    if not (again and trial.refitted):
        return proportion(right, n, sizes).T, sizes
    # Resamples also differ in their cut-offs; the drift says how much of that is the rule's error.
    sizes = np.maximum(sizes, LEAST_WORTH * n / _rows_each(trial))
    p, drifted = ratio(right, n), np.maximum(table + again.drift, 0)
    _, *held = proportion(*counts(drifted), sizes)  # values that the interval must hold
    if not trial.model.chosen:  # a search that chose nothing calls everybody alike
        call = decide(trial.model.caller.votes(np.empty((1, 0))))[0]
        held += [ratio(*counts(np.outer(table.sum(axis=1), np.arange(len(table)) == call)))]
    limits = np.fmin.reduce([p, *held]), np.fmax.reduce([p, *held])
    return np.column_stack([p, *np.where(np.isnan(held[0] + p), np.nan, limits)]), sizes


def ratio(top: Any, bottom: Any) -> Any:
    """NaN where there is nothing to divide by."""
    return top / np.where(bottom > 0, bottom, np.nan)


def wald(estimate: Any, se: Any) -> Array:
    """An estimate, and its 95% limits if it is normal."""
    return np.array([estimate, estimate - Z_95 * se, estimate + Z_95 * se])


def proportion(right: Any, n: Any, worth: Any) -> Array:
    """A proportion, and Wilson's limits as if it came from `worth` independent patients."""
    p, worth = ratio(right, n), np.where(worth > 0, worth, np.nan)
    low, high = formulas.wilson_interval(p * worth, worth)
    # A count that is worth less than one patient is no proof that there will be any.
    none, every = np.array([p, 1 - p]) * worth < 1 - 1e-9
    return np.array([p, np.where(none, 0, low), np.where(every, 1, high)])


def worth(trial: Trial, n: float, values: Array | None) -> float:
    """What n rows are worth, from a proportion's `values` over resamples; NaN for no interval."""
    if values is None:
        return np.nan if trial.seen else n
    if len(values := values[np.isfinite(values)]) < 10:
        return np.nan
    mean, variance = values.mean(), values.var(ddof=1)
    # A proportion that never varied says nothing, so each patient counts once.
    return min(mean * (1 - mean) / variance, n) if variance > 1e-20 else n / _rows_each(trial)


def _rows_each(trial: Trial) -> float:
    return 1 if trial.patients is None else len(trial.patients) / (trial.patients.max() + 1)


def _drift(trial: Trial) -> Array:
    """How the rule's own calls differ from its refits', as a change in the confusion table.

    A refit may have another cut-off: its scores round otherwise, or it chose another threshold or
    other variables. Trying both on all the patients shows by how much (Burman's correction).
    """
    model, refitter, rows = trial.model, Refitter(trial.model), np.arange(len(trial.truth))
    part = refitter.units if trial.fold is None else trial.fold
    some = np.random.default_rng(trial.seed).permutation(part.max() + 1)[:RESAMPLES]
    classes = trial.truth[:, None] == np.arange(k := len(model.names))
    theirs = np.zeros((k, k))
    for start in range(0, len(some), refitter.size):
        out = part == some[start : start + refitter.size, None]
        tables = _tables(trial, 1, refitter.predict(rows, 1.0 * ~out)[0])
        theirs += np.einsum("rg,rgc->gc", 1.0 * out @ classes, tables)  # as often as each predicted
    own = _tables(trial, 1, model.on_sample(model.caller.predict)[None])[0]
    return np.nan_to_num(own - ratio(theirs.T, theirs.sum(axis=1)).T * own.sum(axis=1)[:, None])


def _tables(trial: Trial, weights: Array | int, predicted: Array) -> Array:
    """Each refit's confusion table, of the patients who have a class and a call."""
    k, truth = len(trial.model.names), trial.truth.astype(np.intp)
    calls = decide(predicted[..., -k:])[0]
    weights = weights * ((calls != MISSING) & (truth != MISSING))
    cells = np.maximum(truth * k + calls, 0) + k * k * np.arange(len(calls))[:, None]
    return np.bincount(cells.ravel(), np.ravel(weights), len(calls) * k * k).reshape(-1, k, k)


def _measure(trial: Trial, code: int, weights: Array, predicted: Array) -> tuple[Array, Array]:
    scores, truth = trial.ranking(predicted, code), trial.truth
    scored = weights * (~np.isnan(scores) & (truth != MISSING))
    pairs = pairs_won(ranks(scores), scored * (truth == code), scored * (truth != code))
    return _tables(trial, weights, predicted), ratio(*pairs)
