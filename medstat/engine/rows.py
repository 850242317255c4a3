"""The rows that a rule is learnt from, and the reasons why some rows give no rule."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np
from numpy import ndarray as Array

from medstat.engine.moments import Factor, Moments, Source

BLOCK_ROWS = 4096


@dataclass
class Unfit(Exception):
    """Why there is no rule.

    The `reason` is 'constant', 'dependent' or 'separating' columns, 'few' rows, 'one' value of
    the outcome, or too 'long' a search.
    """

    reason: str
    columns: Sequence[int] = ()
    value: float = 0  # that of a constant column, or the number of rows
    needed: int = 0
    code: int | None = None  # the class within which it is so


class Rows:
    """Blocks of rows: `width` predictor columns, then the outcome or a 0/1 column a class."""

    copies: Array | None = None  # for each row, how often it occurs, if some do more than once

    def __init__(
        self, source: Source, width: int, single: Sequence[int] = (), patients: Array | None = None
    ) -> None:
        self.source, self.width, self.single, self.patients = source, width, single, patients

    @cached_property
    def moments(self) -> Moments:
        return Moments.of(self.source, self.single)

    @cached_property
    def matrix(self) -> Array:
        return np.ascontiguousarray(np.concatenate(list(self.source())))

    def require(self, needed: int) -> None:
        """Refuse a model that the different rows cannot support."""
        different = self.moments.n if self.copies is None else round(np.sum(1 / self.copies))
        if different < needed:
            raise Unfit("few", value=different, needed=needed)

    def require_varying(self, columns: Sequence[int]) -> None:
        if found := [j for j in self.moments.constant if j in columns]:
            raise Unfit("constant", found[:1], self.moments.means[found[0]])

    def factor(self, columns: Sequence[int], spare: int = 0) -> Factor:
        """The factor of columns that must be independent, but for the last `spare`."""
        needed = len(columns) - spare
        self.require_varying(columns[:needed])
        factor = self.moments.factor(columns)
        if factor.rank < needed:
            raise Unfit("dependent", self.moments.culprits(columns, factor))
        return factor

    def of_class(self, code: int) -> "Rows":
        def source() -> Iterator[Array]:
            for block in self.source():
                if (members := block[:, self.width + code] == 1).any():
                    yield block[members]

        return Rows(source, self.width, self.single)


class Fold(Rows):
    """Some rows of a whole, taken `counts` times each, and all its other rows once."""

    def __init__(self, whole: Rows, rows: Array, counts: Array) -> None:
        super().__init__(self._blocks, whole.width, whole.single, whole.patients)
        self.whole, self.rows, self.counts = whole, rows, counts.astype(int)
        if self.counts.max() > 1:
            self.copies = np.bincount(self.taken)[self.taken]
        if whole.patients is not None:
            self.patients = whole.patients[self.taken]

    @cached_property
    def taken(self) -> Array:
        every = np.ones(len(self.whole.matrix), int)
        every[self.rows] = self.counts
        return np.arange(len(every)).repeat(every)

    @cached_property
    def moments(self) -> Moments:
        whole, rest = self.whole, None
        if self.copies is None:
            rest = whole.moments.without(whole.matrix[self.rows[self.counts == 0]], self.source)
        return rest or Moments.of(self.source, self.single)

    def _blocks(self) -> Iterator[Array]:
        for start in range(0, len(self.taken), BLOCK_ROWS):
            yield self.whole.matrix.take(self.taken[start : start + BLOCK_ROWS], axis=0)
