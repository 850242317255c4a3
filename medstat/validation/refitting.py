"""Repeat a fit's whole procedure on folds and resamples, and keep count of what went wrong."""

from collections.abc import Iterator, Sequence
from contextlib import suppress
from functools import cached_property

import numpy as np
from numpy import ndarray as Array

from medstat.design.options import require_count
from medstat.engine import batch
from medstat.engine.lines import LeastSquares
from medstat.engine.moments import Span
from medstat.engine.normal import LinearRule
from medstat.engine.rows import Fold, Unfit
from medstat.errors import DataError, refusal
from medstat.language import _
from medstat.models.model import Model
from medstat.models.refusals import explained
from medstat.models.selection import Stepwise, plan_of
from medstat.screen import progress

CELLS = 2**17  # numbers in one batch: enough to repay a NumPy call, and few enough to cache
LEAST_BATCH = 8


def model_of(fit: object) -> Model:
    """The inside of a fit. Anything else is refused."""
    if not hasattr(fit, "predict") or not isinstance(model := getattr(fit, "_model", 0), Model):
        kind = type(fit).__name__
        raise refusal("This takes a fit, such as the result of regress, not a {kind}.", kind=kind)
    return model


def units(patients: Array | None, n: int) -> Array:
    """Each row's patient, numbered from 0."""
    return np.arange(n) if patients is None else patients


def resamples(patients: Array, count: int, seed: int, size: int) -> Iterator[Array]:
    """How often each row is drawn, for `size` bootstrap resamples of the patients at a time."""
    require_count("seed", seed, 0)
    random, n = np.random.default_rng(seed), patients.max() + 1
    for start in range(0, count, size):
        drawn = random.integers(n, size=(min(size, count - start), n))
        drawn += np.arange(0, drawn.size, n)[:, None]
        counts = np.bincount(drawn.ravel(), minlength=drawn.size).reshape(drawn.shape).astype(float)
        yield counts if n == len(patients) else counts[:, patients]


class Refitter:
    """Learns from one fold after another: selection, tuning and estimation alike."""

    def __init__(self, model: Model) -> None:
        self.model, self.selection = model, model.training.selection
        self.whole = self.selection.rows if self.selection else model.training.rows
        self.units = units(model.sample.patients, model.n)
        self.times_chosen = np.zeros(len(model.coding.terms), int)
        self.done = self.failed = self.reduced = 0
        self.first_failure: Exception | None = None
        self.most = max(min(CELLS // (model.coding.width + 3) ** 2, 256), 1)
        self.size = min(max(2 * CELLS // model.n, 1), self.most)  # refits that predict every row

    def left_out(self, parts: Sequence[Array] | Array, predicted: Array) -> None:
        """Fill in the `predicted` of each part's rows, from all the other rows."""
        size = min(int((CELLS / max(map(len, parts))) ** 0.5) + 1, self.most)
        with progress(len(parts), _("Refitting")) as bar:
            for start in range(0, len(parts), size):
                some = parts[start : start + size]
                rows, lines = np.concatenate(some), np.arange(len(some))
                own = lines.repeat([len(part) for part in some])
                found, _fitted = self.predict(rows, 1.0 * (own != lines[:, None]))
                predicted[rows] = found[own, np.arange(len(rows))]
                bar.update(len(some))
        if self.failed and np.isnan(predicted).all():
            raise refusal("No refit was possible. {reason}", reason=self.reason())

    def resampled(self, count: int, seed: int) -> Iterator[tuple[Array, Array]]:
        """For batches of resamples that gave a rule: their counts, and predictions of every row."""
        rows = np.arange(self.model.n)
        with progress(count, _("Resampling")) as bar:
            for counts in resamples(self.units, count, seed, self.size):
                predicted, fitted = self.predict(rows, counts)
                bar.update(len(counts))
                yield (counts, predicted) if fitted.all() else (counts[fitted], predicted[fitted])

    def predict(self, rows: Array, counts: Array) -> tuple[Array, Array]:
        """Predict `rows` after learning from them as often as a line of `counts` says, and from
        all the other rows once. Also say which lines gave a rule; the rest predict NaN."""
        whole_levels = self._keeps_every_level(rows, counts)
        if self._together and len(counts) >= LEAST_BATCH:
            model, selection = self.model, self.selection
            plan = selection.plan if selection else plan_of(model.sample, model.chosen)
            more = selection.wide if selection else [], model.classes and model.classes.priors
            predicted, inside, fitted = batch.refit_together(self.whole, rows, counts, plan, *more)
            fitted &= whole_levels
            self.times_chosen += inside[fitted].sum(axis=0)
        else:
            predicted, fitted = np.empty((*counts.shape, *self.shape)), np.zeros(len(counts), bool)
        x = self.whole.matrix[rows]
        for i in np.flatnonzero(~fitted):
            try:
                predicted[i] = self._alone(Fold(self.whole, rows, counts[i]), x, whole_levels[i])
                fitted[i] = True
            except (Unfit, DataError) as error:
                predicted[i], self.first_failure = np.nan, self.first_failure or error
        self.done, self.failed = self.done + int(fitted.sum()), self.failed + int((~fitted).sum())
        return predicted, fitted

    def reason(self) -> str:
        """Why the first refit that failed did so."""
        error = self.first_failure
        return str(explained(error, self.model.coding) if isinstance(error, Unfit) else error)

    @cached_property
    def shape(self) -> tuple[int, ...]:
        """That of one patient's prediction."""
        return self.model.caller.predict(np.zeros((1, len(self.model.columns)))).shape[1:]

    @property
    def _together(self) -> bool:
        model = self.model
        linear = isinstance(model.rule, LeastSquares | LinearRule) and not model.threshold
        narrow = model.coding.width <= batch.MOST_COLUMNS and len(model.coding.terms) > 0
        return linear and narrow and isinstance(self.selection, Stepwise | None)

    def _alone(self, fold: Fold, x: Array, whole_levels: bool) -> Array:
        """One refit. Columns that the fold cannot estimate are given up, with their patients."""
        model, predicted = self.model, None
        chosen = self.selection.choose(fold) if self.selection else model.chosen
        columns = model.coding.columns(chosen)
        if whole_levels:
            with suppress(Unfit):
                predicted = model.refit(fold, columns).predict(x.take(columns, axis=1))
        if predicted is None:
            # If terms may depend on each other, one that has lost its reference takes the next.
            by_term = [model.coding.columns([i])[::-1] for i in chosen]
            spans = []
            for group in {"columns": [columns], "terms": by_term, "": []}[model.rule.independent]:
                fold.require(len(group) + 2)
                spans.append(Span(fold.moments, group))
            columns = sorted(set(columns) - {j for span in spans for j in span.dropped})
            predicted = model.refit(fold, columns).predict(x.take(columns, axis=1))
            for span in spans:
                predicted[~span.covers(x)] = np.nan
            self.reduced += 1
        self.times_chosen[chosen] += 1
        return predicted

    def _keeps_every_level(self, rows: Array, counts: Array) -> Array:
        keeps = np.ones(len(counts), bool)
        for codes, totals in self._levels:
            lost = (1 - counts) @ (codes[rows, None] == np.flatnonzero(totals))
            keeps &= (lost < totals[totals > 0]).all(axis=1)
        return keeps

    @cached_property
    def _levels(self) -> list[tuple[Array, Array]]:
        """The codes of each categorical column, with the count of each."""
        coding, values = self.model.coding, self.model.sample.values
        codes = [values[v.key] for v in (coding.outcome, *coding.variables()) if v.levels]
        return [(column, np.bincount(column[column >= 0])) for column in codes]
