"""The bootstrap: how much a fit flatters itself, and how stable its selection is."""

from typing import Any

import numpy as np
import pandas as pd
from numpy import ndarray as Array

from medstat import formulas
from medstat.design.columns import MISSING
from medstat.design.options import require_count
from medstat.engine.ranks import pairs_won, ranks
from medstat.engine.rules import decide, log_odds
from medstat.errors import refusal
from medstat.models.frames import Columns
from medstat.models.model import Model
from medstat.result import Result
from medstat.validation.refitting import Refitter, model_of
from medstat.validation.uncertainty import ratio

MOST_RESAMPLES = 1_000_000
TABLE = Columns("apparent", "optimism", "corrected", "out_of_bag")
# A measure is a ratio of two sums. For each refit these are taken over its resample, over the
# whole sample, and over the patients that it missed: an array of 2 × 3 × refits.
Measures = dict[str, Array]


def bootstrap(fit: Any, resamples: int = 1000, seed: int = 0) -> "Bootstrap":
    """Repeat the whole procedure of a `fit` on `resamples` of the patients, drawn by `seed`.

    The result holds the `apparent` and the `corrected` accuracy or R², a `table` that adds the
    AUC or the calibration slope, and the `inclusion` of each term.

    >>> import medstat as ms
    >>> data = ms.load_dataset("diabetes")
    >>> fit = ms.stepwise_regression(data, "glucose", list(data.columns[:4]))
    >>> result = ms.bootstrap(fit, resamples=200)
    >>> result.corrected < result.apparent
    True
    """
    refitter = Refitter(model_of(fit))
    require_count("resamples", resamples, 1, MOST_RESAMPLES)
    batches = [_measure(refitter.model, *batch) for batch in refitter.resampled(resamples, seed)]
    if not refitter.done:
        raise refusal("No refit was possible. {reason}", reason=refitter.reason())
    measures = {name: np.concatenate([b[name] for b in batches], axis=2) for name in batches[0]}
    return Bootstrap(fit, refitter, seed, measures)


class Bootstrap(Result):
    """A fit's `apparent` accuracy or R², and the `corrected` one to expect in new patients.

    `optimism` is Harrell's, and `optimism_se` its error due to the choice of the `resamples`.
    A `corrected` R² is the apparent one less the optimism. That can leave an accuracy far too
    high, so a classifier's is the .632+ estimate. `out_of_bag` is the measure on the patients
    that each resample missed. `calibration_slope` (NaN for a classifier) is the slope of outcome
    on prediction, less its optimism. `reduced` resamples lost a level or class and went on
    without it; `failed` ones gave no fit.
    """

    def __init__(self, fit: Any, refitter: Refitter, seed: int, measures: Measures) -> None:
        self._fit, self._refitter, self._seed, model = fit, refitter, seed, refitter.model
        self.resamples = refitter.done + refitter.failed
        self.reduced, self.failed = refitter.reduced, refitter.failed
        predicted = model.on_sample(model.caller.predict)
        own = _measure(model, np.ones((1, model.n)), predicted[None])
        self._values = {name: ratio(*sums) for name, sums in measures.items()}
        self._rows: dict[str, list[float]] = {}
        errors = []
        for name, (in_resample, in_sample, _missed) in self._values.items():
            apparent = ratio(*own[name][:, 0, 0])
            missed = ratio(*measures[name][:, 2].sum(axis=1))
            optimism, error = _mean(in_resample - in_sample)
            corrected = apparent - optimism
            if model.classes:
                chance = 0.5 if name == "auc" else _chance_error(model, predicted)
                corrected = 1 - formulas.point_632_plus(1 - apparent, 1 - missed, chance)
            missed = np.nan if name == "calibration_slope" else missed
            self._rows[name] = [float(v) for v in (apparent, optimism, corrected, missed)]
            errors.append(error)
        headline = self._rows["accuracy" if model.classes else "r2"]
        self.apparent, self.optimism, self.corrected, self.out_of_bag = headline
        self.optimism_se = errors[0]
        self.calibration_slope = np.nan if model.classes else self._rows["calibration_slope"][2]

    @property
    def table(self) -> pd.DataFrame:
        """`apparent optimism corrected out_of_bag`, for `accuracy` and (with two classes) `auc`,
        or for `r2` and `calibration_slope`."""
        return TABLE.frame(np.transpose(list(self._rows.values())), list(self._rows))

    @property
    def inclusion(self) -> pd.Series:
        """The share of the fitted resamples in which each term was chosen."""
        names = [term.name for term in self._refitter.model.coding.terms]
        return pd.Series(self._refitter.times_chosen / self._refitter.done, names, name="inclusion")


def _measure(model: Model, counts: Array, predicted: Array) -> Measures:
    if not model.classes:
        return _measure_equation(model.sample.y, counts, predicted)
    y, votes = model.sample.y, predicted[..., -len(model.names) :]
    calls = decide(votes)[0]
    weights = _weights(counts, calls != MISSING)
    measures = {"accuracy": np.array([np.vecdot(weights, calls == y), weights.sum(axis=2)])}
    if len(model.names) == 2:
        numbers = ranks(log_odds(votes, 1))
        measures["auc"] = np.stack([pairs_won(numbers, w * y, w * (1 - y)) for w in weights], 1)
    return measures


def _measure_equation(y: Array, counts: Array, predicted: Array) -> Measures:
    predicted = predicted - y.mean()
    predicted[unknown := np.isnan(predicted)] = 0
    y, weights = y - y.mean(), _weights(counts, ~unknown)
    powers = np.array([np.ones(len(y)), y, y * y]).T
    n, sum_y, squares = np.moveaxis(weights @ powers, 2, 0)
    weights *= predicted
    sum_p, products = np.moveaxis(weights @ powers[:, :2], 2, 0)
    spread = np.vecdot(weights, predicted)
    loss, n = squares - 2 * products + spread, np.maximum(n, 1)
    total = squares - sum_y**2 / n * [[1], [1], [0]]  # out of bag: about the whole sample's mean
    variation = spread - sum_p**2 / n
    r2 = np.array([total - loss, total]) * (total > 1e-12 * squares)
    slope = np.array([products - sum_p * sum_y / n, variation * (variation > 1e-12 * spread)])
    return {"r2": r2, "calibration_slope": slope}


def _weights(counts: Array, known: Array) -> Array:
    """How much each patient counts in the resample, in the sample, and out of bag."""
    weights = np.empty((3, *counts.shape))
    weights[0], weights[1], weights[2] = counts * known, known, known & (counts == 0)
    return weights


def _chance_error(model: Model, predicted: Array) -> float:
    """The error rate of the rule's own calls, if they were dealt to the patients at random."""
    calls = decide(predicted[:, -len(model.names) :])[0]
    return 1 - np.mean(model.classes.sizes[calls[calls != MISSING]]) / model.n


def _mean(values: Array) -> tuple[float, float]:
    """The mean of the values that are defined, and its standard error."""
    n = len(values := values[np.isfinite(values)])
    mean = ratio(values.sum(), n)
    return float(mean), float(ratio(np.sum((values - mean) ** 2), n * (n - 1)) ** 0.5)
