"""The enter-and-remove search behind stepwise regression and stepwise discrimination.

Discrimination is regression on a 0/1 column for each class but one, and Wilks' Λ is its
1 − R². So one search serves both, for one fit or for a stack of refits (see `sweep`).
"""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any, NamedTuple

import numpy as np
from numpy import ndarray as Array

from medstat.engine.distributions import FTest, added_test
from medstat.engine.sweep import EXACT, LEAST_TOLERANCE, Sweep, choose, pivots

TIE = 1e-13  # candidates this close are equal, and the first listed is taken
REMOVE, ENTER = 0, 1


@dataclass(frozen=True)
class Plan:
    """The terms of a search, each with its columns and the terms that it needs, and its rules."""

    columns: Sequence[Sequence[int]]
    parents: Sequence[Sequence[int]]
    keep: Sequence[int]
    direction: str = "both"
    enter: float = 0.1
    remove: float = 0.15

    @property
    def start(self) -> Sequence[int]:
        """The terms of the first model."""
        return range(len(self.columns)) if self.direction == "backward" else self.keep


class Round(NamedTuple):
    """A model, the tests of its weakest member and of the best term outside, and what moved."""

    left: Any  # det E, which is in proportion to the share left unexplained
    size: Any
    terms: Any
    tests: Any
    leaves: Any
    enters: Any


class Search:
    """Run a plan on correlations whose last `k` columns are the outcomes, for n patients.

    With `cautious`, no term enters that would make the fit exact. After the terms comes a spare
    one, which a refit moves when it has finished.
    """

    def __init__(self, correlations: Array, k: int, n: Any, plan: Plan, cautious: bool = False):
        self.sweep, self.k, self.n, self.plan = Sweep(correlations), k, n, plan
        self.cautious, self.spare = cautious, len(plan.columns)
        self.rounds: list[Round] = []
        self.lost: list[int] = []  # columns that added nothing to the first model
        self.frail: Any = False  # whether one came near to that
        with np.errstate(all="ignore"):
            self._lay_out(self._start())
            # Terms of unequal df can, very rarely, enter and leave in a circle.
            self.circled = all(self._step() for _ in range(4 * self.spare + 4))
            if self.circled:
                self._price()

    @property
    def inside(self) -> Array:
        """Which terms are in the model."""
        return (np.isinf(self.barred[ENTER]) & self._upright(self.df > 0))[:-1]

    @property
    def exact(self) -> Any:
        """Whether the model leaves nothing to explain, in some direction."""
        return self.least[-1] <= EXACT

    def _start(self) -> list[Sequence[int]]:
        """Sweep the first model in, and return each term's columns without those lost."""
        sweep, columns = self.sweep, list(self.plan.columns)
        for i in self.plan.start:
            for j in columns[i]:
                self.frail = self.frail | (sweep.a[j, j] < 1e-6)
                if not sweep.stack and sweep.a[j, j] <= LEAST_TOLERANCE:
                    self.lost.append(j)
                    columns[i] = [other for other in columns[i] if other != j]
                else:
                    sweep.move(j)
        return columns

    def _lay_out(self, columns: list[Sequence[int]]) -> None:
        """Find where each term's block lies in the matrix, and bar the moves not allowed."""
        sweep, plan, widths = self.sweep, self.plan, [*map(len, columns), 0]
        self.df, self.mixed = np.array(widths, float), set(widths[:-1]) != {1}
        self.size = float(sum([widths[i] for i in plan.start]))
        padding = [sweep.spare] * max(*widths, 1)
        outcomes = range(sweep.spare - self.k, sweep.spare)
        table = np.array([[*own, *padding[len(own) :], *outcomes] for own in [*columns, []]]).T
        self.columns, self.blocks = table[: len(padding)], []
        for width in {max(width, 1) for width in widths}:
            terms = np.flatnonzero(np.maximum(self.df, 1) == width) if self.mixed else slice(None)
            index = table[[*range(width), *range(-self.k, 0)]][:, terms]
            self.blocks.append((terms, width, index[:, None] * len(sweep.a) + index))
        self.left, self.least = np.empty((2, len(widths), *sweep.stack))
        barred = np.full((2, len(widths)), np.inf)
        barred[ENTER] = TIE * np.arange(len(widths))
        if start := list(plan.start):
            barred[:, start] = barred[::-1, start]
            barred[:, list(plan.keep)] = np.inf
        barred[:, self.df == 0], barred[:, -1] = np.inf, 1e300
        self.barred = self._upright(barred) + np.zeros(sweep.stack)
        self.family = [(i, parent) for i, own in enumerate(plan.parents) for parent in own]

    def _price(self) -> None:
        """For each term: det E, and E's least pivot, after moving it; infinite if it cannot."""
        for terms, width, index in self.blocks:
            found = pivots(self.sweep.entries.take(index, 0))
            left = least = np.fmax(found[-1], EXACT)  # after a nil pivot come NaN or noise
            for pivot in found[width:-1]:
                left, least = left * np.fmax(pivot, EXACT), np.fmin(least, pivot)
            for pivot in found[:width]:
                left[abs(pivot) <= LEAST_TOLERANCE] = np.inf
            self.left[terms], self.least[terms] = left, least

    def _ranks(self) -> Array:
        """Each move's rank, the least the best: by det E, or by ln P where the df differ."""
        left = self.left
        ranks = np.log(left)
        if self.mixed:
            df, inside = self._upright(self.df), np.isinf(self.barred[ENTER])
            pair = np.where(inside, left[-1], left), np.where(inside, left, left[-1])
            df_res = self.n - 1 - self.size - df * ~inside
            log_p = FTest(*added_test(*pair, df, self.k, df_res)).log_p()
            ranks = np.where(np.isnan(log_p), np.inf, np.where(inside, -log_p, log_p))
            ranks[-1] = 0
        ranks = ranks + self.barred
        for child, parent in self.family:
            has_child, has_parent = np.isinf(self.barred[ENTER, [child, parent]])
            ranks[REMOVE, parent] += choose(has_child & (self.df[child] > 0), np.inf, 0)
            ranks[ENTER, child] += choose(has_parent, 0, np.inf)
        return ranks

    def _step(self) -> bool:
        """Make one move in each refit, a removal if possible, and say whether any was made."""
        plan, each, spare = self.plan, self.sweep.each, self.spare
        self._price()
        terms = self._ranks().argmin(axis=1)
        weakest, best, now = terms[REMOVE], terms[ENTER], self.left[-1]
        lose, gain = (self.df[weakest], self.df[best]) if self.mixed else (1, 1)
        df_res = self.n - 1 - self.size
        removal = entry = None
        leaves = enters = np.False_
        if plan.direction != "forward":
            removal = added_test(now, self.left[weakest, *each], lose, self.k, df_res)
            leaves = (removal[3] > plan.remove) & (weakest != spare)
        if plan.direction != "backward":
            after = self.left[best, *each]
            entry = added_test(after, now, gain, self.k, df_res - gain)
            room = self.least[best, *each] if self.cautious else self.least[-1]
            enters = (entry[3] <= plan.enter) & (best != spare) & (room > EXACT)
        self.rounds.append(Round(now + 0, self.size, terms, (removal, entry), leaves, enters))
        moves = leaves | enters
        if not (moves.any() if each else moves):
            return False
        term = choose(leaves, weakest, choose(enters, best, spare))
        for j in self.columns[: int(self.df[term].max()) if self.mixed else 1, term]:
            self.sweep.move(j)
        self.barred[:, term, *each] = self.barred[::-1, term, *each]
        self.size = self.size + choose(leaves, -lose, choose(enters, gain, 0))
        return True

    def _upright(self, by_term: Array) -> Array:
        """Values that are the same for every refit, shaped to combine with those that are not."""
        return by_term.reshape(by_term.shape + (1,) * len(self.sweep.stack))
