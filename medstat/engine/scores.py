"""The score table's rule: formulas 10.2 and 10.4, which add where 10.1 would multiply."""

from collections.abc import Sequence

import numpy as np
from numpy import ndarray as Array

from medstat import formulas
from medstat.engine.rows import Rows
from medstat.engine.rules import Rule

FLOOR = 0.01
TO_LOG = np.log(10) / 10  # from scores to natural logarithms


def count_levels(rows: Rows, levels: Sequence[int], classes: int) -> list[Array]:
    """For each sign, the number of patients at each level (rows) in each class (columns)."""
    # Each sign's slots start with one for the patients in whom it is missing, whose code is −1.
    starts = np.cumsum([0, *(count + 1 for count in levels)])
    counts = np.zeros(classes * starts[-1], np.intp)
    for block in rows.source():
        slots = block[:, : rows.width]
        slots += starts[:-1] + 1
        slots += block[:, rows.width :] @ (np.arange(classes)[:, None] * starts[-1])
        counts += np.bincount(slots.astype(np.intp).ravel("K"), minlength=len(counts))
    return [part[1:] for part in np.split(counts.reshape(classes, -1).T, starts[1:-1])]


def whole(scores: Array) -> Array:
    """Scores rounded to whole numbers, with halves away from zero as in SAS."""
    return np.copysign(np.floor(np.abs(scores) + 0.5), scores) + 0.0


class ScoreRule(Rule):
    """Posteriors come from the exact scores, and calls from the printed whole numbers.

    `table` has a row for each level of each sign, after a row of zeros for a missing sign.
    """

    independent = ""

    def __init__(self, counts: Sequence[Array], priors: Array, floor: float | None) -> None:
        self.counts, self.floor = counts, floor
        self.present = sum(part.sum(axis=0) for part in counts) > 0
        self.priors = priors * self.present
        self.firsts = np.cumsum([1, *(len(part) + 1 for part in counts[:-1])])
        self.table = np.concatenate([self._rows(part) for part in counts])
        self.rounded = whole(self.table)
        with np.errstate(divide="ignore"):  # equal priors change no call, and are not printed
            self.prior_points = whole(formulas.score(self.priors)) * (np.ptp(self.priors) > 1e-12)

    def relearn(self, rows: Rows, columns: Sequence[int]) -> "ScoreRule":
        counts = count_levels(rows, [len(part) for part in self.counts], len(self.priors))
        return ScoreRule(counts, self.priors, self.floor)

    def predict(self, x: Array) -> Array:
        slots = self._slots(x)
        return self._both(self.table.take(slots, axis=0), self.rounded.take(slots, axis=0), x)

    def votes(self, x: Array) -> Array:
        return self.points(x)

    def points(self, x: Array) -> Array:
        """The whole-number totals."""
        totals = self.rounded.T.copy().take(self._slots(x), axis=1).sum(axis=1)  # quickest by class
        return _known(totals.T + self.prior_points, x)

    def left_out(self, x: Array, y: Array) -> Array:
        """Scores after taking each patient's own findings out of the counts."""
        without = []
        for counts in self.counts:
            totals = counts.sum(axis=0) - 1
            scores = self._scores(np.maximum(counts - 1, 0) / np.maximum(totals, 1), totals)
            # Without one patient, a level or a class would have no record for the sign.
            scores[counts.sum(axis=1) == 1] = scores[:, totals == 0] = np.nan
            without += [np.zeros((1, len(totals))), scores]
        slots = self._slots(x)
        scores = self.table.take(slots, axis=0)
        scores[:, np.arange(len(x)), y] = np.concatenate(without)[slots, y]
        return self._both(scores, whole(scores), x)

    def _slots(self, x: Array) -> Array:
        return x.T.astype(np.intp) + self.firsts[:, None]

    def _both(self, scores: Array, rounded: Array, x: Array) -> Array:
        with np.errstate(divide="ignore"):
            totals = formulas.bayes_total(scores, self.priors)
        return _known(np.hstack([totals, rounded.sum(axis=0) + self.prior_points]) * TO_LOG, x)

    def _rows(self, counts: Array) -> Array:
        """One sign's rows of `table`. What nobody showed says nothing."""
        rows, seen = np.zeros((len(counts) + 1, counts.shape[1])), counts.any(axis=1)
        counts = counts[:, self.present]
        if counts.any(axis=0).all():
            rows[1:, self.present] = self._scores(formulas.frequencies(counts), counts.sum(axis=0))
            rows[1:][~seen] = 0
        return rows

    def _scores(self, frequencies: Array, totals: Array) -> Array:
        floor = np.minimum(FLOOR, 1 / np.maximum(totals, 1)) if self.floor is None else self.floor
        with np.errstate(divide="ignore"):
            return formulas.score(np.maximum(frequencies, floor))


def _known(totals: Array, x: Array) -> Array:
    """A patient with no sign at all gets NaN."""
    totals[x.max(axis=1) < 0] = np.nan
    return totals
