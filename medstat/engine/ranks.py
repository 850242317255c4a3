"""ROC areas from ranks. Comparing every pair, as `formulas.area_under_roc` does, grows as n²."""

import numpy as np
from numpy import ndarray as Array


def ranks(scores: Array) -> Array:
    """Number the scores along the last axis from 0, giving equal scores the same number."""
    # Equal scores reached by different sums must still tie.
    order = (scores := np.round(scores, 10)).argsort()
    ordered, numbers = np.take_along_axis(scores, order, -1), np.zeros(scores.shape, int)
    rises = ordered[..., 1:] != ordered[..., :-1]
    np.put_along_axis(numbers, order[..., 1:], rises.cumsum(-1), -1)
    return numbers


def tally(numbers: Array, weights: Array) -> Array:
    """The weight at each rank, for each row of ranks."""
    slots = numbers + np.arange(0, numbers.size, numbers.shape[-1])[:, None]
    return np.bincount(slots.ravel(), weights.ravel(), numbers.size).reshape(numbers.shape)


def tallies(scores: Array, *groups: Array) -> tuple[Array, list[Array]]:
    """The different scores in rising order, and each group's weight at each."""
    values, numbers = np.unique(np.round(scores, 10), return_inverse=True)
    return values, [np.bincount(numbers, group, len(values)) for group in groups]


def below(weights: Array) -> Array:
    """From the weight at each rank, that below each rank; a tie counts half."""
    return weights.cumsum(axis=-1) - weights / 2


def pairs_won(numbers: Array, ill: Array, well: Array) -> Array:
    """For each row of ranks: the weight of the pairs in the right order, and of all pairs."""
    ill, well = tally(numbers, ill), tally(numbers, well)
    return np.array([np.vecdot(ill, below(well)), ill.sum(axis=-1) * well.sum(axis=-1)])


def placements(scores: Array, diseased: Array) -> tuple[Array, Array]:
    """DeLong's shares: of each diseased and each healthy patient's pairs, those in order."""
    numbers = ranks(scores)
    ill, well = (np.bincount(numbers, group) for group in (diseased, ~diseased))
    beaten, beating = below(well) / well.sum(), 1 - below(ill) / ill.sum()
    return beaten[numbers[diseased]], beating[numbers[~diseased]]


def delong(ill: Array, well: Array) -> tuple[float, float]:
    """The mean of placements, or of their differences between two rules, and its SE."""
    parts = [own.var(ddof=1) / len(own) if len(own) > 1 else np.nan for own in (ill, well)]
    return float(ill.mean()), float(np.sqrt(sum(parts)))
