"""Linear predictors: the least-squares line, and the errors and tests of its coefficients."""

from collections.abc import Iterable, Sequence
from typing import Any, NamedTuple

import numpy as np
from numpy import ndarray as Array
from scipy import special

from medstat import formulas
from medstat.engine.moments import Factor, Moments, Span
from medstat.engine.rows import Rows, Unfit
from medstat.engine.rules import Rule

FULL_LEVERAGE = 1 - 1e-10


class Line(Rule):
    """Slopes b through the means of some columns and of the outcome."""

    noise = 0.0  # an exact fit's intercept is zero if it is no larger than this

    def __init__(self, centre: Array, y_mean: float, b: Array) -> None:
        self.centre, self.y_mean, self.b = centre, y_mean, b

    @property
    def coefficients(self) -> Array:
        """b_0, then the slopes."""
        intercept = formulas.intercept(self.y_mean, self.centre, self.b)
        return np.concatenate([[intercept * (abs(intercept) > self.noise)], self.b])

    def predict(self, x: Array) -> Array:
        return (x - self.centre) @ self.b + self.y_mean


class Basis:
    """Coordinates for some columns in which l_ij is the identity, so that none is inverted."""

    def __init__(self, moments: Moments, columns: Sequence[int], factor: Factor) -> None:
        p = len(columns)
        self.n, self.centre = moments.n, moments.means.take(columns)
        self.r, self.inverse = factor.r[:p, :p], factor.inverse[:p, :p]

    def whiten(self, x: Array) -> Array:
        """Rows in these coordinates, after a column for the constant."""
        u = np.empty((x.shape[1] + 1, len(x)))
        u[0] = self.n**-0.5
        np.matmul(self.inverse.T, (x - self.centre).T, out=u[1:])
        return u.T

    def leverage(self, x: Array) -> Array:
        """As `formulas.leverage`."""
        u = self.whiten(x)
        return np.einsum("ij,ij->i", u, u)

    def lone_row(self, x: Array, patients: Array) -> int | None:
        """A row of some patient on whom alone a coefficient rests, if there is such a patient."""
        for patient in np.flatnonzero(np.bincount(patients, self.leverage(x)) > FULL_LEVERAGE):
            rows = np.flatnonzero(patients == patient)
            if np.linalg.norm(self.whiten(x[rows]), 2) ** 2 > FULL_LEVERAGE:
                return int(rows[0])
        return None

    def back(self) -> Array:
        """The matrix that turns coefficients in these coordinates into b_0, b_1..."""
        rows = np.zeros((len(self.r) + 1,) * 2)
        rows[0, 0], rows[0, 1:] = self.n**-0.5, -self.centre @ self.inverse
        rows[1:, 1:] = self.inverse
        return rows


class Errors(NamedTuple):
    """The covariance matrix of a model's constant and its `effects`: its slopes in its `basis`."""

    basis: Basis
    effects: Array
    covariance: Array
    df: float

    def table(self, b: Array) -> list[Array]:
        """b with its standard errors (as `formulas.standard_errors`), t, P and 95% limits."""
        back = self.basis.back()
        se = np.sqrt(np.maximum(np.vecdot(back @ self.covariance, back), 0))
        t = formulas.t_statistic(b, se if se.any() else np.nan)
        margin = self.critical_t(0.95) * se
        return [b, se, t, 2 * special.stdtr(self.df, -np.abs(t)), b - margin, b + margin]

    def critical_t(self, level: float) -> float:
        return special.stdtrit(self.df, (1 + level) / 2)

    def variance(self, x: Array) -> Array:
        """The variance of the prediction at each row."""
        u = self.basis.whiten(x)
        return np.einsum("ij,ij->i", u @ self.covariance, u)

    def wald(self, columns: Sequence[int], beside: Sequence[int] = ()) -> tuple[float, float]:
        """F and P for some columns, in the model without those `beside`."""
        tested = np.linalg.qr(self.basis.inverse[[*beside, *columns]].T).Q
        try:
            root = np.linalg.cholesky(tested.T @ self.covariance[1:, 1:] @ tested)
        except np.linalg.LinAlgError:
            return np.nan, np.nan
        if not len(columns) or _singular(root):
            return np.nan, np.nan
        parts = np.linalg.solve(root, self.effects @ tested)[len(beside) :]
        f, df = parts @ parts / len(columns), len(columns)
        return f, special.chdtrc(df, f * df) if np.isinf(self.df) else special.fdtrc(df, self.df, f)


class LeastSquares(Line):
    """The solution of the normal equations, from the triangular factor of [x, y]."""

    def __init__(self, rows: Rows, columns: Sequence[int]) -> None:
        moments, p, index = rows.moments, len(columns), [*columns, rows.width]
        factor = rows.factor(index, spare=1)
        self.basis, self.exact = Basis(moments, columns, factor), factor.rank == p
        self.effects = factor.r[:p, p]  # their squares add up to the regression's SS
        self.rss = 0.0 if self.exact else float(factor.r[p, p]) ** 2
        self.df = moments.n - p - 1
        if self.df < 1:
            raise Unfit("few", value=moments.n, needed=p + 2)
        self.root_mse = float(formulas.root_mse(self.rss, moments.n, p))
        super().__init__(self.basis.centre, moments.means[-1], self.basis.inverse @ self.effects)
        if self.exact:  # what should be zero is not left as rounding error
            noise = moments.noise[index] @ np.abs([*self.b, 1])
            self.b[np.abs(self.b) <= noise * np.linalg.norm(self.basis.inverse, axis=1) / 100] = 0
            self.noise = noise / np.sqrt(moments.n)

    def left_out(self, x: Array, y: Array) -> Array:
        h = self.basis.leverage(x)
        return y - formulas.deleted_residual(y - self.predict(x), np.where(h < 1 - 1e-6, h, np.nan))

    def errors(self, covariance: Array, df: float) -> Errors:
        return Errors(self.basis, self.effects, covariance, df)

    def classical_errors(self) -> Errors:
        return self.errors(np.eye(len(self.b) + 1) * (self.rss / self.df), self.df)

    def robust_errors(self, blocks: Iterable[tuple[Array, Array]]) -> Errors:
        """HC3, from blocks of x and y; NaN if the equation is forced through some patient."""
        covariance: Any = 0
        for x, y in blocks:
            u, e = self.basis.whiten(x), (y - self.predict(x)) * (not self.exact)
            h = np.einsum("ij,ij->i", u, u)
            covariance += formulas.robust_covariance(u, e, np.where(h < FULL_LEVERAGE, h, np.nan))
        return self.errors(covariance, self.df)

    def cluster_errors(self, x: Array, y: Array, patients: Array) -> Errors:
        """Each patient's rows count as one, with the small-sample factors of Stata and sandwich."""
        e = (y - self.predict(x)) * (not self.exact)
        covariance = cluster_covariance(self.basis.whiten(x), e, patients)
        return self.errors(covariance * (len(x) - 1) / self.df, int(patients.max()))

    def added_ss(self, columns: Sequence[int], beside: Sequence[int]) -> float:
        """What some columns add to the regression's SS, in the model without those `beside`."""
        # A coefficient is its row of the inverse times the effects. Dropping columns loses
        # the effects' projection on their rows; the rows of those beside are taken out first.
        rows = self.basis.inverse[[*beside, *columns]]
        if len(rows) == 1:
            return self.b[columns[0]] ** 2 / np.sum(rows**2)
        return np.sum((self.effects @ np.linalg.qr(rows.T).Q[:, len(beside) :]) ** 2)


def cluster_covariance(weights: Array, residuals: Array, patients: Array) -> Array:
    """`formulas.robust_covariance`, after adding up the rows of each patient."""
    sums = np.array([np.bincount(patients, column * residuals) for column in weights.T])
    return sums @ sums.T * sums.shape[1] / (sums.shape[1] - 1)


def full_mean_square(rows: Rows) -> float:
    """MS_res of the model with all the independent columns; NaN if it leaves no residual."""
    if rows.moments.n <= rows.width:
        return np.nan
    try:
        line = LeastSquares(rows, range(rows.width))
    except Unfit:
        line = LeastSquares(rows, Span(rows.moments, range(rows.width)).columns)
    return line.rss / line.df if line.rss else np.nan


def _singular(root: Array) -> bool:
    """Fewer patients than coefficients leave a cluster-robust covariance singular."""
    return root.diagonal().min() < 1e-7 * root.diagonal().max()
