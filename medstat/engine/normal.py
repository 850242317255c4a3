"""The linear and quadratic rules for normal classes."""

from collections.abc import Sequence
from dataclasses import replace
from functools import cached_property

import numpy as np
from numpy import ndarray as Array

from medstat import formulas
from medstat.engine.moments import WELL_CONDITIONED, Factor
from medstat.engine.rows import BLOCK_ROWS, Rows, Unfit
from medstat.engine.rules import LinearScores, Rule


class Groups:
    """Class sizes and means, read from the moments of the 0/1 class columns."""

    def __init__(self, rows: Rows, columns: Sequence[int]) -> None:
        moments, width = rows.moments, rows.width
        self.rows, self.columns, self.n = rows, list(columns), moments.n
        self.sizes = np.rint(moments.n * moments.means[width:])
        self.present = np.flatnonzero(self.sizes)
        if len(self.present) < 2:
            raise Unfit("one")
        self.centre = moments.means[self.columns]
        # Each class's mean, as a deviation from the centre.
        self.offsets = moments.sscp[width:, self.columns] / np.maximum(self.sizes, 1)[:, None]

    def pooled(self) -> Factor:
        """The factor of the within-class l_ij: what is left once the classes are fitted."""
        width, lead = self.rows.width, len(self.present) - 1
        self.rows.require(len(self.columns) + lead + 1)
        try:
            factor = self.rows.factor([*(width + self.present[1:]), *self.columns])
        except Unfit as unfit:
            own = [j for j in unfit.columns if j < width]
            raise (unfit if own == unfit.columns else Unfit("separating", own)) from None
        return Factor(factor.r[lead:, lead:], factor.inverse[lead:, lead:])

    def own(self, code: int) -> Factor:
        """The factor of one class's own l_ij."""
        rows = self.rows.of_class(code)
        try:
            rows.require(len(self.columns) + 1)
            return rows.factor(self.columns)
        except Unfit as unfit:
            raise replace(unfit, code=code) from None


class LinearRule(LinearScores):
    """Classes that share one covariance matrix."""

    def __init__(self, rows: Rows, columns: Sequence[int], priors: Array) -> None:
        self.groups = groups = Groups(rows, columns)
        self.within, self.df = groups.pooled(), groups.n - len(groups.present)
        self.whitener = self.within.inverse * np.sqrt(self.df)  # to where the covariance is I
        self.centres, self.priors = groups.offsets @ self.whitener, priors * (groups.sizes > 0)
        with np.errstate(divide="ignore"):
            super().__init__(groups.centre, *functions(self.centres, self.whitener, self.priors))

    def distances(self, x: Array) -> Array:
        """Squared distances to each class, as `formulas.mahalanobis`."""
        whitened = (x - self.centre) @ self.whitener
        return np.column_stack([np.vecdot(whitened - c, whitened - c) for c in self.centres])

    def left_out(self, x: Array, y: Array) -> Array:
        """Scores with each patient taken out of the class's mean and the pooled covariance."""
        own = (x - self.centre) @ self.whitener - self.centres[y]
        sizes, rows = self.groups.sizes[y], np.arange(len(x))
        c = sizes / np.where(sizes > 1, sizes - 1, np.nan)
        h = np.vecdot(own, own)
        towards = own @ self.centres.T
        along = (h + towards[rows, y])[:, None] - towards  # own · (patient − each mean)
        gaps = np.sum((self.centres[:, None] - self.centres) ** 2, axis=-1)
        squares = 2 * along - h[:, None] + gaps[y]
        along[rows, y], squares[rows, y] = c * h, c * c * h
        d2 = squares + (c / self.df / _remaining(c * h / self.df))[:, None] * along**2
        return np.log(self.priors) - d2 * ((self.df - 1) / self.df / 2)

    @cached_property
    def axes(self) -> tuple[Array, Array]:
        """The canonical eigenvalues, and the coefficients that give unit pooled variance."""
        count = min(len(self.centre), len(self.centres) - 1)
        _, singular, axes = np.linalg.svd(self.centres * np.sqrt(self.groups.sizes)[:, None], False)
        # An axis's sign is arbitrary; here the last class lies on the positive side of the first.
        signs = np.where(axes[:count] @ (self.centres[-1] - self.centres[0]) < 0, -1, 1)
        return singular[:count] ** 2 / self.df, self.whitener @ axes[:count].T * signs

    def variates(self, x: Array) -> Array:
        """Scores on the canonical axes."""
        return (x - self.centre) @ self.axes[1]


class FisherRule(LinearRule):
    """The linear rule for two classes, by formulas 10.7 to 10.11."""

    def __init__(self, rows: Rows, columns: Sequence[int], priors: Array) -> None:
        super().__init__(rows, columns, priors)
        r, inverse = self.within
        condition = (np.linalg.norm(r, axis=0) @ np.abs(inverse)).max(initial=0)
        if self.groups.n <= BLOCK_ROWS and condition < WELL_CONDITIONED:
            self.l_pooled = formulas.pooled_sums(*map(formulas.sums_of_products, self.members))
            self.d = formulas.mean_differences(*self.members)
            self.b = formulas.fisher_coefficients(self.l_pooled, self.d)
        else:  # the same from the factor, which copies no patient and loses fewer digits
            self.l_pooled, self.d = r.T @ r, np.subtract(*self.groups.offsets)
            self.b = inverse @ (self.d @ inverse)
        # Measured from the centre, the mean scores are free of the columns' offsets.
        self.mean_scores = formulas.fisher_score(self.groups.offsets, self.b)
        self.cutoff = formulas.fisher_cutoff(*self.mean_scores, *self.groups.sizes, *priors)
        self.weights = np.outer([self.df, 0], self.b)
        self.constants = np.array([-self.df * self.cutoff, 0])

    @cached_property
    def members(self) -> list[Array]:
        """The patients of class A, and those of class B."""
        rows = self.groups.rows
        x, in_a = rows.matrix.take(self.groups.columns, axis=1), rows.matrix[:, rows.width] == 1
        return [x[in_a], x[~in_a]]


class QuadraticScores(Rule):
    """Class scores from each class's mean and from the `whiteners` of its own covariance."""

    def __init__(self, means: Array, whiteners: Array, priors: Array, volumes: bool) -> None:
        self.means, self.whiteners, self.priors, self.volumes = means, whiteners, priors, volumes
        self.log_determinants = -2 * np.log(whiteners.diagonal(axis1=1, axis2=2)).sum(axis=1)

    def predict(self, x: Array) -> Array:
        return self._scores(self.distances(x), self.log_determinants)

    def distances(self, x: Array) -> Array:
        """Squared distances to each class, as `formulas.mahalanobis` in its own covariance."""
        whitened = ((x - mean) @ w for mean, w in zip(self.means, self.whiteners, strict=True))
        return np.array([np.vecdot(part, part) for part in whitened]).T

    def _scores(self, d2: Array, log_determinants: Array) -> Array:
        with np.errstate(divide="ignore"):  # a class that a fold has lost has a prior of 0
            return formulas.quadratic_score(d2, log_determinants * self.volumes, self.priors)


class QuadraticRule(QuadraticScores):
    """Classes with a covariance matrix each. Without `volumes`, only distance counts."""

    def __init__(self, rows: Rows, columns: Sequence[int], priors: Array, volumes: bool) -> None:
        self.groups = groups = Groups(rows, columns)
        whiteners = [
            groups.own(code).inverse * np.sqrt(size - 1) if size else np.eye(len(columns))
            for code, size in enumerate(groups.sizes)
        ]
        means = groups.centre + groups.offsets
        super().__init__(means, np.array(whiteners), priors * (groups.sizes > 0), volumes)

    def left_out(self, x: Array, y: Array) -> Array:
        """Scores with each patient taken out of the class's mean and covariance."""
        d2, own, n = self.distances(x), (np.arange(len(x)), y), self.groups.sizes[y]
        c, h = n / (n - 1), d2[own] / (n - 1)
        remaining, df = _remaining(c * h), np.where(n > 2, n - 2, np.nan)
        d2[own] = df * c * c * h / remaining
        log_determinants = np.tile(self.log_determinants, (len(x), 1))
        log_determinants[own] += np.log(remaining) + x.shape[1] * np.log((n - 1) / df)
        return self._scores(d2, log_determinants)


def functions(whitened_means: Array, whitener: Array, priors: Array) -> tuple[Array, Array]:
    """The weights and constants of classification functions, solved where the covariance is I."""
    identities = [np.eye(len(whitener))] * len(priors)
    found = map(formulas.classification_function, whitened_means, identities, priors)
    constants, weights = zip(*found, strict=True)
    return np.array(weights) @ whitener.T, np.array(constants)


def function_table(rule: LinearRule | QuadraticRule, priors: Array) -> Array:
    """A column a class, in the data's own units: the constant, the weights, and any products'."""
    means = rule.groups.centre + rule.groups.offsets
    if isinstance(rule, LinearRule):
        weights, constants = functions(means @ rule.whitener, rule.whitener, priors)
        return np.vstack([constants, weights.T])
    (i, j), columns = np.triu_indices(means.shape[1]), []
    for code, whitener in enumerate(rule.whiteners):
        weights, constant = functions(means[[code]] @ whitener, whitener, priors[[code]])
        products = -(whitener @ whitener.T)[i, j] / (1 + (i == j))
        columns.append([*constant - rule.log_determinants[code] / 2, *weights[0], *products])
    return np.transpose(columns)


def _remaining(share: Array) -> Array:
    """1 − share, or NaN where a patient alone holds up the covariance matrix."""
    return np.where(share < 1 - 1e-6, 1 - share, np.nan)
