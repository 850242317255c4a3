"""Intervals for proportions and areas that are not those of one rule on independent patients.

Cross-validated calls share their training patients, and one patient's rows share a patient, so
they are worth fewer independent ones than they number. The bootstrap says how many: the variance
of a proportion p over resamples is set equal to p(1 − p)/n, and Wilson's interval uses that n.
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
    """For each resample: its confusion table, and its area under one class's ROC curve."""

    tables: Array
    areas: Array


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
    return Resampled(*map(np.concatenate, zip(*parts, strict=True)))


def shares(trial: Trial, table: Array, again: Resampled | None, counts: Counts) -> tuple:
    """Proportions of a confusion table, a row each with its limits, and what each n is worth."""
    right, n = counts(table)
    values: Any = ratio(*counts(again.tables)) if again else [None] * len(n)
    sizes = np.array([worth(trial, *pair) for pair in zip(n, values, strict=True)])
    if trial.refitted:
        # Refits also differ in their cut-offs, which is no error in measuring the rule's own.
        sizes = np.maximum(sizes, LEAST_WORTH * n / _rows_each(trial))
    p, low, high = proportion(right, n, sizes)
    if trial.refitted and not trial.model.chosen:
        # A search that chose nothing calls everybody alike, whatever its refits chose.
        call = decide(trial.model.caller.votes(np.empty((1, 0))))[0]
        known = ratio(*counts(np.outer(table.sum(axis=1), np.arange(len(table)) == call)))
        low, high = np.where(known < low, known, low), np.where(known > high, known, high)
    return np.column_stack([p, low, high]), sizes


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


def _measure(trial: Trial, code: int, weights: Array, predicted: Array) -> tuple[Array, Array]:
    k, truth = len(trial.model.names), trial.truth.astype(np.intp)
    calls = decide(predicted[..., -k:])[0]
    weights = weights * ((calls != MISSING) & (truth != MISSING))
    cells = np.maximum(truth * k + calls, 0) + k * k * np.arange(len(calls))[:, None]
    tables = np.bincount(cells.ravel(), weights.ravel(), len(calls) * k * k).reshape(-1, k, k)
    numbers = ranks(trial.ranking(predicted, code))
    won, pairs = pairs_won(numbers, weights * (truth == code), weights * (truth != code))
    return tables, ratio(won, pairs)
