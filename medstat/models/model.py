"""The inside of every fit: its coding, its rule, its sample and perhaps a selection."""

import warnings
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Any, NamedTuple

import numpy as np
import pandas as pd
from numpy import ndarray as Array

from medstat.design import Key, Sample
from medstat.design.coding import Coding, Term, Values, Variable, encode, read_patients
from medstat.design.columns import Patients, as_table, numbers, place
from medstat.engine.lines import Errors
from medstat.engine.logistic import LogisticRule
from medstat.engine.rows import Rows
from medstat.engine.rules import Rule, Thresholded, log_odds, youden_cut
from medstat.errors import refusal
from medstat.language import _, some
from medstat.models.selection import Selection

Learn = Callable[[Rows, Sequence[int]], Any]  # the rule for some columns, from some rows


@dataclass
class Training:
    """What a fit was learnt from, and how to learn it again from a fold or another table."""

    sample: Sample
    rows: Rows
    learn: Learn
    selection: Selection | None = None
    call: Any = None  # the public function, with its arguments after the data
    whole: Sample | None = None  # the sample of which this is the training part


class Classes(NamedTuple):
    """Class sizes and priors. `kind` is how the priors came about; '' if the rule has none."""

    sizes: Array
    priors: Array
    kind: str


class Threshold(NamedTuple):
    """Call class `code` from this `posterior` upwards; `youden` if it was chosen from the data."""

    code: int
    posterior: float
    cut: float
    youden: bool


@dataclass(eq=False)
class Model:
    """A rule for the `chosen` terms. One from counts or from a file has no `known` training."""

    coding: Coding
    chosen: list[int]
    rule: Any
    n: int
    known: Training | None = None
    classes: Any = None  # Classes, for a classifier
    threshold: Threshold | None = None
    robust: bool = False
    stored_ranges: dict[Key, tuple[float, float]] = field(default_factory=dict)

    @property
    def training(self) -> Training:
        if self.known is None:
            raise refusal(
                "This rule was built from counts alone, or loaded from a file, so it holds no "
                "patients to go back to. Try it on patients with hold_out(rule, patients)."
            )
        return self.known

    @property
    def sample(self) -> Sample:
        return self.training.sample

    @property
    def selection(self) -> Any:
        return self.known.selection if self.known else None

    @property
    def clustered(self) -> bool:
        """Whether some patients have several rows."""
        return self.known is not None and self.known.sample.patients is not None

    @property
    def terms(self) -> list[Term]:
        return [self.coding.terms[i] for i in self.chosen]

    @property
    def variables(self) -> list[Variable]:
        return self.coding.variables(self.chosen)

    @property
    def interacts(self) -> bool:
        return any(term.parents for term in self.terms)

    @property
    def positive(self) -> int:
        """The class that a rule for two is about: that of its threshold, or else the second."""
        return self.threshold.code if self.threshold else getattr(self.rule, "code", 1)

    @cached_property
    def columns(self) -> list[int]:
        return self.coding.columns(self.chosen)

    @property
    def labels(self) -> list[str]:
        return [self.coding.labels[j] for j in self.columns]

    @property
    def names(self) -> list[Any]:
        """The classes' names; none for a regression."""
        return list(self.coding.outcome.levels or ())

    @property
    def caller(self) -> Rule:
        """The rule with its threshold, if it has one."""
        chosen = self.threshold
        return Thresholded(self.rule, chosen.code, chosen.cut) if chosen else self.rule

    def positions(self, terms: Iterable[int]) -> list[int]:
        """Where these terms' columns stand among the model's own."""
        return np.searchsorted(self.columns, self.coding.columns(terms)).tolist()

    def tested(self, term: int) -> tuple[list[int], list[int]]:
        """The positions of a term's columns, and of the interactions that contain it."""
        outer = [i for i in self.chosen if term in self.coding.terms[i].parents]
        return self.positions([term]), self.positions(outer)

    def measurement(self, name: Key) -> list[Variable]:
        """The variables that read the column of a measurement."""
        measured = [v for v in self.variables if v.is_measured]
        if found := [v for v in measured if name in (v.name, v.key)]:
            return found
        names = some(v.name for v in measured)
        raise refusal("Cannot vary {name!r}: the model's measurements are {x}.", name=name, x=names)

    def with_terms(self, chosen: list[int]) -> "Model":
        """Another model, on the same patients."""
        rule = self.training.learn(self.training.rows, self.coding.columns(chosen))
        return replace(self, chosen=chosen, rule=rule)

    def refit(self, rows: Rows, columns: Sequence[int]) -> Rule:
        """Learn the rule, and any threshold that was chosen, from other rows."""
        rule = self.training.learn(rows, columns)
        if self.threshold is None:
            return rule
        code, _, cut, youden = self.threshold
        return Thresholded(rule, code, best_cut(rule, rows, columns, code) if youden else cut)

    def blocks(self) -> Iterator[tuple[Array, Array]]:
        """The model's columns and the outcome, for a block of its own patients at a time."""
        sample, start = self.sample, 0
        for x in encode(self.terms, sample.values, sample.n):
            yield x, sample.y[start : start + len(x)]
            start += len(x)

    def on_sample(self, function: Callable[[Array], Array]) -> Array:
        """Apply a function of the model's columns to its own patients."""
        return np.concatenate([function(x) for x, _ in self.blocks()])

    @cached_property
    def residuals(self) -> Array:
        return self.sample.y - self.on_sample(self.rule.predict)

    def on_new(
        self, new: Patients, function: Callable[[Array], Array], warn: bool = True
    ) -> tuple[Array, pd.Index]:
        """Apply it to new patients. Those who lack a value that is needed get NaN."""
        table = as_table(new)
        values, lacking = read_patients(self.variables, table)
        if warn:
            self._warn_of_strangers(table, values)
        result = np.concatenate([function(x) for x in encode(self.terms, values, len(table))])
        result[lacking] = np.nan
        return result, table.index.copy()

    @cached_property
    def errors(self) -> Errors:
        """The covariance of a least-squares or logistic rule's coefficients."""
        rule, sample = self.rule, self.sample
        if isinstance(rule, LogisticRule):
            return rule.errors(sample.patients)
        if sample.patients is not None:
            return rule.cluster_errors(self.on_sample(np.asarray), sample.y, sample.patients)
        return rule.robust_errors(self.blocks()) if self.robust else rule.classical_errors()

    def require_errors(self) -> None:
        """Robust errors come from the residuals, and a patient who is fitted by force has none."""
        sample = self.sample
        if self.clustered or (self.robust and np.isnan(self.errors.covariance).any()):
            patients = np.arange(self.n) if sample.patients is None else sample.patients
            if (row := self.rule.basis.lone_row(self.on_sample(np.asarray), patients)) is not None:
                raise refusal(
                    "The equation is forced through the patient at index {label!r}, who may be "
                    "alone at some level, so there are no robust errors. Merge that level with "
                    "another.",
                    label=sample.index.tolist()[row],
                )

    @cached_property
    def ranges(self) -> dict[Key, tuple[float, float]]:
        """Round numbers that enclose each measurement in the training patients."""
        if self.known is None:
            return self.stored_ranges
        sample, ranges = self.sample, {}
        for v in (v for v in self.variables if v.is_measured):
            values = numbers(sample.table[v.name])[sample.used] if v.cuts else sample.values[v.key]
            low, high = np.nanmin(values), np.nanmax(values)
            step = 10 ** np.floor(np.log10((high - low) / 5 or 1))
            ranges[v.key] = float(step * (low // step)), float(step * (high // step + 1))
        return ranges

    def _warn_of_strangers(self, table: pd.DataFrame, values: Values) -> None:
        """A value a whole range beyond the range, or a third of a clearly positive minimum."""
        for v in (v for v in self.variables if v.key in self.ranges):
            (low, high), column = self.ranges[v.key], table[v.name]
            seen, span = numbers(column) if v.cuts else values[v.key], high - low
            least = low / 3 if 4 * low > span > 2 * low / 3 and not v.is_log else low - span
            if (far := (seen < least) | (seen > high + span)).any():
                message = _(
                    "{cell}, far outside the {low:.4g} to {high:.4g} of the patients who built "
                    "this model. Check its unit: the prediction cannot be trusted.",
                    cell=place(column, far),
                    low=v.original(low),
                    high=v.original(high),
                )
                warnings.warn(message, stacklevel=4)


def best_cut(rule: Rule, rows: Rows, columns: Sequence[int], code: int) -> float:
    """The log odds from which calling class `code` gives these rows the largest Youden index."""
    scores = rule.predict(rows.matrix.take(columns, axis=1))[:, :2]
    return youden_cut(log_odds(scores, code), rows.matrix[:, rows.width + code] == 1)
