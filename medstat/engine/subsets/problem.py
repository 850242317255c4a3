"""What the search is asked, what it answers, and how one model is scored and ranked."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from medstat.engine.sweep import LEAST_TOLERANCE

SINGULAR = LEAST_TOLERANCE  # a column with this tolerance or less makes its model singular
EXACT = 1e-12  # a smaller RSS is rounding error, and counts as 0
BATCH = 2**19  # numbers in one batch of matrices: enough to repay a NumPy call, few enough to cache


@dataclass(frozen=True)
class Problem:
    """A regression reduced to what the search needs."""

    sscp: np.ndarray  # centred cross-products scaled to a unit diagonal, outcome last
    columns: Sequence[Sequence[int]]  # of each term, which is in or out whole
    parents: Sequence[Sequence[int]]  # the terms that each term needs
    keep: Sequence[int]  # terms in every model; nonsingular, and their parents are among them
    max_size: int  # most columns in a model, kept ones included
    surplus: int = 0  # columns beyond those that fit the patients exactly


@dataclass(frozen=True)
class Found:
    """Models sorted by size, then by residual sum of squares, then by earliest terms."""

    members: np.ndarray  # bool (models, terms)
    sizes: np.ndarray  # columns in each
    rss: np.ndarray  # 1 − R²
    examined: int  # models whose RSS was computed; one that is met twice counts twice

    @property
    def firsts(self) -> np.ndarray:
        """Where the best model of each size stands."""
        return np.flatnonzero(np.diff(self.sizes, prepend=-1))


class Space:
    """The problem by columns, in the order of their terms. A model is a mask of these columns."""

    def __init__(self, problem: Problem) -> None:
        order = [column for columns in problem.columns for column in columns] + [-1]
        self.sscp = problem.sscp[order][:, order]
        self.width = len(order) - 1
        self.widths = np.array([len(columns) for columns in problem.columns], int)
        self.firsts = self.widths.cumsum() - self.widths
        self.term = np.arange(len(self.widths)).repeat(self.widths)
        self.grouped = len(self.widths) < self.width

        needs = np.eye(len(self.widths), dtype=bool)
        for child, parents in enumerate(problem.parents):
            for parent in parents:
                needs[needs[:, child]] |= needs[parent]
        self.needs = needs[self.term][:, self.term]  # [i, j]: a model with i must have j
        self.loose = (self.needs | self.needs.T).sum(axis=1) == 1  # bound to no other column
        self.keep = self.needs[self.firsts[list(problem.keep)]].any(axis=0)

        # By interlacing, the eigenvalues limit the size and the VIFs of every nonsingular model.
        values = np.linalg.eigvalsh(self.sscp[:-1, :-1])
        self.max_size = min(problem.max_size, int((values * self.width > SINGULAR).sum()))
        self.vif = 1 / max(values.min(initial=1), SINGULAR)

    def rss(self, models: np.ndarray) -> np.ndarray:
        """Fit each model afresh; a singular one gets infinity."""
        sizes = models.sum(axis=1)
        order = sizes.argsort()
        result = np.empty(len(models))
        step = BATCH // (4 * sizes.max(initial=0) ** 2 + 1) + 1
        for start in range(0, len(models), step):
            part = order[start : start + step]
            size = sizes[part[-1]]
            index = (~models[part]).argsort(axis=1, kind="stable")[:, :size]
            used = np.arange(size) < sizes[part, None]
            xx, xy = pad(self.sscp[index[:, :, None], index[:, None]], used), self.sscp[-1, index]
            singular = np.zeros(len(part), bool)
            if self.vif > 0.1 / SINGULAR:
                singular = np.linalg.slogdet(xx).sign <= 0
                xx[singular] = np.eye(size)
                singular |= (abs(np.linalg.inv(xx)) >= 1 / SINGULAR).any(axis=(1, 2))
            explained = np.vecdot(xy * used, np.linalg.solve(xx, xy[..., None])[..., 0])
            result[part] = np.where(singular, np.inf, self.sscp[-1, -1] - explained)
        return np.where(result < EXACT, 0, result)

    def found(self, models: np.ndarray, rss: np.ndarray, examined: int) -> Found:
        """Report ranked models by their terms."""
        return Found(models[:, self.firsts], models.sum(axis=1), rss, examined)


def pad(xx: np.ndarray, used: np.ndarray) -> np.ndarray:
    """Make unused columns unrelated to the rest, so that models of any size share one array."""
    return np.where(used[:, :, None] & used[:, None], xx, np.eye(used.shape[1]))


def tie(rss: np.ndarray) -> np.ndarray:
    """Return the gap within which another RSS is tied: narrower where the fit is nearly exact."""
    return np.minimum(1e-14 + 1e-6 * rss, EXACT)


def rank(models: np.ndarray, rss: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """Order the nonsingular models by size and RSS: with ties to the earliest, and regardless."""
    sizes = models.sum(axis=1)
    order = np.lexsort((rss, sizes))
    order = order[rss[order] < np.inf]
    rss, sizes = rss[order], sizes[order]
    apart = np.ones(len(order), bool)
    apart[1:] = (rss[1:] - rss[:-1] > tie(rss[:-1])) | (sizes[1:] > sizes[:-1])
    if apart.all():
        return order, order
    # Ties are measured from the best of a run, not on a fixed grid that noise could straddle.
    run = apart.cumsum() - 1
    best = rss[apart][run]
    earliest = np.packbits(~models[order], axis=1).T[::-1]
    return order[np.lexsort((*earliest, (rss - best) // tie(best), run))], order
