"""Principal components of the predictors, on which ridge and component regression both rest."""

from collections.abc import Sequence
from functools import cached_property

import numpy as np
from numpy import ndarray as Array

from medstat import formulas
from medstat.engine.lines import FULL_LEVERAGE, Line
from medstat.engine.rows import Rows

RIDGE_GRID = np.logspace(-5, 2, 71)
# For a product uv with a measurement u: the columns of v, those of uv, and that of u.
Products = Sequence[tuple[Sequence[int], Sequence[int], int]]


class Shrunken(Line):
    """Least squares with each principal component weighted from 0 to 1.

    Ridge's weights give `formulas.ridge_coefficients` for every k from one decomposition. The
    `setting` is k, or the number of components; if None, cross-validation chooses it.
    """

    independent = "terms"

    def __init__(
        self,
        rows: Rows,
        columns: Sequence[int],
        products: Products,
        ridge: bool,
        setting: float | None,
    ) -> None:
        self.rows, self.columns, self.ridge, moments = rows, list(columns), ridge, rows.moments
        rows.require_varying(columns)
        r, noise = moments.factor([*columns, rows.width]).r[:-1], moments.noise[self.columns]
        centring = _centring(rows, products)[np.ix_(self.columns, self.columns)]
        spread = np.linalg.norm(r[:, :-1] @ centring, axis=0)
        # From the original columns to standardized ones. A product can be constant once centred.
        self.scaling = centring / np.where(spread > noise @ np.abs(centring), spread, np.inf)
        u, singular, directions = np.linalg.svd(r[:, :-1] @ self.scaling, full_matrices=False)
        real = singular > np.abs(directions) @ (noise @ np.abs(self.scaling))
        self.eigenvalues, self.loadings = singular[real] ** 2, directions[real].T
        self.effects = r[:, -1] @ u[:, real]
        self.grid = RIDGE_GRID if ridge else np.arange(1, real.sum() + 1)
        self.tuned = setting is None
        self.setting = self.grid[self.cv_error.argmin()] if setting is None else setting
        slopes = self.scaled_slopes(self.setting) @ self.scaling.T
        super().__init__(moments.means[self.columns], moments.means[-1], slopes)

    def weights(self, settings: Array | float) -> Array:
        """Each component's weight, along the last axis, for a setting or several."""
        settings, values = np.asarray(settings)[..., None], self.eigenvalues
        if self.ridge:
            return values / (values + settings)
        return 1.0 * (np.arange(len(values)) < settings)

    def scaled_slopes(self, settings: Array | float) -> Array:
        """Slopes on the standardized columns."""
        return self.weights(settings) * self.effects / self.eigenvalues**0.5 @ self.loadings.T

    def vif(self, settings: Array | float) -> Array:
        return self.weights(settings) ** 2 / self.eigenvalues @ self.loadings.T**2

    @cached_property
    def cv_error(self) -> Array:
        """RMSE at each setting, leaving out one patient at a time with the components fixed."""
        rows, moments = self.rows, self.rows.moments
        centred = rows.matrix - moments.means
        to_scores = self.scaling @ self.loadings / self.eigenvalues**0.5
        u = np.insert(centred[:, self.columns] @ to_scores, 0, moments.n**-0.5, axis=1)
        weights = np.column_stack([np.ones(len(self.grid)), self.weights(self.grid)])
        press = self._press_by_row if rows.patients is None else self._press_by_patient
        return np.sqrt(press(u, centred[:, -1], weights) / moments.n)

    def _press_by_row(self, u: Array, y: Array, weights: Array) -> Array:
        """A patient's copies in a resample leave together, which multiplies the leverage."""
        squares = u**2 if self.rows.copies is None else u**2 * self.rows.copies[:, None]
        alone = squares.sum(axis=1) > FULL_LEVERAGE
        # A patient alone at some level must not sway the choice, unless all are like that.
        usable = np.flatnonzero(alone.all() | ~alone)
        fitted, press = (weights * np.append(0, self.effects)).T, np.zeros(len(weights))
        # Each patient now has a number per setting, so small pieces are needed to stay in cache.
        for piece in np.array_split(usable, len(usable) // 256 + 1):
            h = squares[piece] @ weights.T
            # A setting that passes through a patient by force cannot predict that patient.
            press[h.max(axis=0) > FULL_LEVERAGE] = np.inf
            residuals = y[piece, None] - u[piece] @ fitted
            errors = formulas.deleted_residual(residuals, np.minimum(h, FULL_LEVERAGE))
            press += np.einsum("ij,ij->j", errors, errors)
        return press

    def _press_by_patient(self, u: Array, y: Array, weights: Array) -> Array:
        """Take each patient's rows out of the normal equations, and solve them again."""
        patients, press = np.asarray(self.rows.patients), np.zeros(len(weights))
        order, effects = patients.argsort(), np.append(0, self.effects)
        for own in np.split(order, np.flatnonzero(np.diff(patients[order])) + 1):
            lost = weights[:, :, None] * (u[own].T @ u[own])
            right = (weights * (effects - y[own] @ u[own]))[..., None]
            # The small excess keeps a patient who is alone at some level solvable.
            b = np.linalg.solve(np.eye(len(effects)) / FULL_LEVERAGE - lost, right)[..., 0]
            press += np.sum((y[own] - b @ u[own].T) ** 2, axis=1)
        return press


def _centring(rows: Rows, products: Products) -> Array:
    """The matrix that turns each product uv into (u − ū)(v − v̄), up to a constant.

    Without it, how much a product is shrunk would depend on where its factors' scales start.
    """
    matrix = np.eye(rows.width)
    for other, product, own in products:
        matrix[other, product] -= rows.moments.means[own]
    return matrix
