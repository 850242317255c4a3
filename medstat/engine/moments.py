"""Means and sums of squares and products, and their triangular factor."""

from collections.abc import Callable, Iterable, Sequence
from typing import NamedTuple

import numpy as np
from numpy import ndarray as Array
from scipy.linalg import lapack

Source = Callable[[], Iterable[Array]]  # yields the rows again, in blocks

# A column is known only to about this share of its size, and of its spread.
STORAGE_ERROR, SINGLE_STORAGE_ERROR = 1e-14, 1e-7
ARITHMETIC_ERROR = 1e-13
# Cholesky loses twice the digits that QR does. Up to this condition it still leaves eleven.
WELL_CONDITIONED = 300
LEAST_LEFT = 0.01  # of a sum of squares; a subtraction that leaves less leaves much rounding error


class Factor(NamedTuple):
    """An upper triangle r with r'r = l_ij, and the inverse of its independent leading part."""

    r: Array
    inverse: Array

    @property
    def rank(self) -> int:
        """How many columns come before the first that depends on those before it."""
        return len(self.inverse)

    def combination(self) -> Array:
        """The weights on the leading columns that reproduce the first dependent one."""
        return self.inverse @ self.r[: self.rank, self.rank]


class Moments:
    """All that the methods need of the data: n, the means and l_ij (`sscp`)."""

    def __init__(self, n: int, means: Array, sscp: Array, source: Source, error: Array) -> None:
        self.n, self.means, self.sscp, self.source, self.error = n, means, sscp, source, error
        self.spread = np.sqrt(np.maximum(sscp.diagonal(), 0))
        self.noise = error * np.hypot(self.spread, n**0.5 * means) + ARITHMETIC_ERROR * self.spread
        self.varies = self.spread > self.noise
        self.constant = [j for j, varies in enumerate(self.varies.tolist()) if not varies]

    @classmethod
    def of(cls, source: Source, single: Sequence[int] = ()) -> "Moments":
        """10.7 in one pass over the rows, whose blocks it overwrites.

        The columns in `single` were stored as 32-bit floats.
        """
        blocks = iter(source())
        block = next(blocks)
        n = len(block)
        # Working about the first block's means keeps large offsets out of the products.
        origin = _column_sums(block) / n
        block -= origin
        sums, products = _column_sums(block), block.T @ block
        for block in blocks:
            block -= origin
            n += len(block)
            sums += _column_sums(block)
            products += block.T @ block
        shift, error = sums / n, np.full(len(sums), STORAGE_ERROR)
        for column in single:
            error[column] = SINGLE_STORAGE_ERROR
        return cls(n, origin + shift, products - sums[:, None] * shift, source, error)

    def without(self, rows: Array, source: Source) -> "Moments | None":
        """The moments after removing some rows; `source` yields the rows that remain."""
        n, deviations = self.n - len(rows), rows - self.means
        sums = deviations.sum(axis=0)
        sscp = self.sscp - deviations.T @ deviations - sums[:, None] * (sums / n)
        if (sscp.diagonal() < LEAST_LEFT * self.sscp.diagonal()).any():
            return None
        return Moments(n, self.means - sums / n, sscp, source, self.error)

    def correlations(self) -> Array:
        """l_ij scaled to a unit diagonal; a constant column gets zeros."""
        scale = self.varies / np.where(self.varies, self.spread, 1)
        return self.sscp * scale * scale[:, None]

    def culprits(self, columns: Sequence[int], factor: Factor) -> list[int]:
        """The first dependent column of a factor, after those that it depends on."""
        weights = np.abs(factor.combination()) * self.spread[list(columns[: factor.rank])]
        involved = np.flatnonzero(weights > 1e-5 * self.spread[columns[factor.rank]])
        return [columns[i] for i in (*involved, factor.rank)]

    def factor(self, columns: Sequence[int]) -> Factor:
        """The factor of these columns: from l_ij where that is accurate, else by QR."""
        if not len(columns):
            return Factor(np.empty((0, 0)), np.empty((0, 0)))
        index = np.asarray(columns)
        r, failed = lapack.dpotrf(self.sscp.take(index, 0).take(index, 1))
        if not failed:
            inverse = lapack.dtrtri(r)[0]
            doubt = (self.spread / WELL_CONDITIONED + self.noise).take(index)
            if (doubt @ np.abs(inverse)).max() < 1:
                return Factor(r, inverse)
        return self.factor_by_qr(index)

    def factor_by_qr(self, columns: Array) -> Factor:
        """Go back to the rows. A column is dependent if what is new in it is only noise."""
        r, means = np.zeros((len(columns), len(columns))), self.means[columns, None]
        for block in self.source():
            centred = (block.T[columns] - means).T
            # The triangle of the QR factorisation of [r; block].
            r = lapack.dtpqrt(0, min(8, len(r)), r, centred, overwrite_b=True)[0]
        r *= np.where(r.diagonal() < 0, -1, 1)[:, None]
        noise = self.noise[columns]
        rank = _leading(r.diagonal() > noise)
        inverse = lapack.dtrtri(r[:rank, :rank])[0] if rank else np.empty((0, 0))
        rank = _leading(noise[:rank] @ np.abs(inverse) < 1)
        return Factor(r, inverse[:rank, :rank])


class Span:
    """The independent ones among some columns, and how the others follow from them."""

    def __init__(self, moments: Moments, columns: Sequence[int]) -> None:
        self.moments = moments
        self.columns = [j for j in columns if moments.varies[j]]
        self.aliases = [([j], np.ones(1)) for j in columns if not moments.varies[j]]
        while (factor := moments.factor(self.columns)).rank < len(self.columns):
            weights = np.append(factor.combination(), -1)
            self.aliases.append((self.columns[: factor.rank + 1], weights))
            del self.columns[factor.rank]
        self.dropped = [involved[-1] for involved, _ in self.aliases]

    def covers(self, rows: Array) -> Array:
        """Which rows obey the same dependencies, and so can be predicted."""
        covered = np.ones(len(rows), bool)
        for columns, weights in self.aliases:
            gap = (rows[:, columns] - self.moments.means[columns]) @ weights
            covered &= np.abs(gap) <= 100 * self.moments.noise[columns] @ np.abs(weights)
        return covered


def log_volume(columns: Array) -> float:
    """ln det(columns' columns)."""
    return 2 * np.log(np.abs(np.linalg.qr(columns).R.diagonal())).sum()


def _column_sums(block: Array) -> Array:
    return np.ones(len(block)) @ block  # several times quicker than block.sum(axis=0)


def _leading(true: Array) -> int:
    return len(true) if true.all() else int(true.argmin())
