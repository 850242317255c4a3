"""The ROC curve and its area, comparing only scores that one rule gave.

Scores from different refits cannot be pooled: leaving out a diseased patient shifts every score
towards health. So patients of both kinds are left out together, and compared within that refit.
"""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np
import pandas as pd
from numpy import ndarray as Array
from scipy import special

from medstat.engine.ranks import below, pairs_won, ranks, tallies, tally
from medstat.engine.rules import log_odds
from medstat.validation.refitting import Refitter
from medstat.validation.trial import Trial

MOST_GROUPS = 25  # of each kind; with fewer patients than this, single pairs are left out
ENOUGH_PAIRS = 10_000


class Roc(NamedTuple):
    """The area, and the number of diseased and of healthy patients at each rising threshold."""

    auc: float
    thresholds: Array
    ill: Array
    well: Array

    def table(self) -> pd.DataFrame:
        """The points of the curve, from calling nobody positive to calling everybody."""
        found, alarms = (np.append(0, v[::-1].cumsum()) / (v.sum() or np.nan) for v in self[2:])
        points = {"threshold": np.append(np.inf, self.thresholds[::-1]), "sensitivity": found}
        return pd.DataFrame(points | {"specificity": 1 - alarms})


def roc_of(trial: Trial, code: int, among: Array) -> Roc:
    """The curve for class `code` against the rest, in the rows marked `among`."""
    ill, well = (trial.truth == code) & among, (trial.truth != code) & among
    if trial.refitted:
        return _across_refits(trial, code, ill, well)
    values, counts = tallies(trial.ranking(trial.predicted[among], code), ill[among], well[among])
    chosen = trial.model.threshold
    shift = chosen.cut * (1 if chosen.code == code else -1) if chosen else 0
    auc = counts[0] @ below(counts[1]) / (ill.sum() * well.sum())
    return Roc(float(auc), special.expit(values + shift), *counts)


def uses_own_folds(trial: Trial, code: int) -> bool:
    """Whether every fold of a cross-validation has patients of both kinds."""
    if trial.fold is None:
        return False
    ill = np.bincount(trial.fold, trial.truth == code)
    return bool(np.all((ill > 0) & (ill < np.bincount(trial.fold))))


def _across_refits(trial: Trial, code: int, ill: Array, well: Array) -> Roc:
    """For the curve, the refits are set at thresholds that call the same share of all patients."""
    model, refitter = trial.model, Refitter(trial.model)
    pairs, places, kinds = np.zeros(2), [np.empty(0)], [np.empty(0, bool)]
    for out in _left_out(trial, code, refitter):
        scores = trial.ranking(refitter.predict(np.arange(model.n), 1.0 * ~out)[0], code)
        numbers, known = ranks(scores), ~np.isnan(scores)
        out &= known & (ill | well)
        pairs += pairs_won(numbers, out & ill, out & well).sum(axis=1)
        shares = below(tally(numbers, known)) / np.maximum(known.sum(axis=1, keepdims=True), 1)
        places.append(np.take_along_axis(shares, numbers, 1)[out])
        kinds.append(np.broadcast_to(ill, out.shape)[out])
    diseased = np.concatenate(kinds)
    values, counts = tallies(np.concatenate(places), diseased, ~diseased)
    own = np.sort(log_odds(model.on_sample(model.rule.predict)[:, : len(model.names)], code))
    thresholds = special.expit(own[(values * np.count_nonzero(~np.isnan(own))).astype(int)])
    return Roc(float(pairs[0] / (pairs[1] or np.nan)), thresholds, *counts)


def _left_out(trial: Trial, code: int, refitter: Refitter) -> Iterator[Array]:
    """Batches of refits, each with the rows that it leaves out."""
    if trial.fold is not None and uses_own_folds(trial, code):
        group = trial.fold
        first = second = np.arange(group.max() + 1)
    else:
        group, first, second = _pairs_of_groups(refitter.units, trial.truth == code, trial.seed)
    for start in range(0, len(first), refitter.size):
        some = slice(start, start + refitter.size)
        yield (group == first[some, None]) | (group == second[some, None])


def _pairs_of_groups(patients: Array, diseased: Array, seed: int) -> tuple[Array, Array, Array]:
    """Deal each kind of patient into groups. Return each row's group, and the pairs of groups."""
    kind = np.bincount(patients, diseased) > 0
    if kind.all():  # as with a good and a bad eye each; then any two patients make pairs
        kind[::2] = False
    random, group = np.random.default_rng(seed), np.empty(len(kind), int)
    a, b = (min(int(members.sum()), MOST_GROUPS) for members in (kind, ~kind))
    group[kind] = random.permutation(kind.sum()) % a
    group[~kind] = a + random.permutation((~kind).sum()) % b
    # In b rounds, every group meets every group of the other kind. Large samples need fewer.
    rounds = min(b, int(ENOUGH_PAIRS * b / kind.sum() / (~kind).sum()) + 1) if a == b else b
    turn, first = np.divmod(np.arange(rounds * a), a)
    return group[patients], first, a + (first + turn) % b
