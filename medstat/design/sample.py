"""From the user's table to a sample: check the columns, drop missing rows, find the levels."""

from collections.abc import Hashable, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from typing import Any, NamedTuple

import numpy as np
import pandas as pd
from numpy import ndarray as Array

from medstat.design import levels
from medstat.design.coding import Coding, Term, Values, Variable, encode
from medstat.design.columns import Patients, absent, as_table, clean_numbers, column_of, factorize
from medstat.design.options import as_list, is_number, require_among
from medstat.design.patients import patient_codes, refuse_numeric_id
from medstat.design.terms import Key, Log, Spline, predictor_keys
from medstat.errors import refusal
from medstat.language import _, listed

Categorical = Iterable[Hashable] | Mapping[Any, Any]
Ordinal = Mapping[Any, Sequence[Any] | Mapping[Any, float]] | None


@dataclass(eq=False)
class Sample:
    """The rows of a table that a fit uses, as each variable's numbers or codes."""

    coding: Coding
    values: Values
    # `values` may be views of the user's columns. While this view of it lives, pandas copies
    # her table before any edit, so the views never change.
    table: pd.DataFrame
    used: Array | slice
    missing: Mapping[Hashable, int]
    patient: Hashable  # the option as it was given
    patients: Array | None  # each row's patient, if some have several rows
    single: list[Key]  # the variables that were stored as 32-bit floats

    @property
    def y(self) -> Array:
        return self.values[self.coding.outcome.key]

    @property
    def n(self) -> int:
        return len(self.y)

    @property
    def n_patients(self) -> int:
        return self.n if self.patients is None else int(self.patients.max()) + 1

    @property
    def index(self) -> pd.Index:
        return self.table.index[self.used].copy()

    def source(self) -> Iterator[Array]:
        """Blocks of rows: the terms' columns, then the outcome or a 0/1 column for each class."""
        outcome, values, width = self.coding.outcome, self.values, self.coding.width
        if outcome.levels is not None:
            # A spare first level gives every class, even the first, a column of its own.
            outcome = Variable(outcome.key, (None, *outcome.levels))
            values = {**values, outcome.key: self.y + 1}
        last = Term(outcome.key, (outcome,), range(width, width + outcome.width))
        return encode([*self.coding.terms, last], values, self.n)

    @property
    def single_columns(self) -> list[int]:
        """Which of those columns are known to only seven digits."""
        if not self.single:
            return []
        terms = self.coding.terms
        coarse = [i for i, t in enumerate(terms) if any(v.key in self.single for v in t.variables)]
        outcome = [self.coding.width] if self.coding.outcome.key in self.single else []
        return self.coding.columns(coarse) + outcome

    def centred(self) -> "Sample":
        """The same models, with products taken about the means so that offsets cannot matter."""
        parts = [v for term in self.coding.terms if term.parents for v in term.variables]
        keys = {v.key for v in parts if v.levels is None and v.knots is None}
        shifted = {key: self.values[key] - self.values[key].mean() for key in keys}
        return replace(self, values={**self.values, **shifted}) if keys else self


class Reading(NamedTuple):
    """One column on its way into a sample. Its levels and knots wait for the rows to be settled."""

    variable: Variable
    values: Array
    gaps: Array | None = None
    column: Any = None
    distinct: list[Any] | None = None

    @classmethod
    def of(cls, column: pd.Series, variable: Variable, categorical: bool) -> "Reading":
        values, distinct = factorize(column) if categorical else (variable.read(column), None)
        return cls(variable, values, absent(values, column), column, distinct)

    @property
    def is_single(self) -> bool:
        kind = None if self.column is None else self.column.dtype
        return kind is not None and kind.kind == "f" and getattr(kind, "itemsize", 8) <= 4

    def settle(self, used: Array | slice, declared: Mapping[Any, Any]) -> tuple[Variable, Array]:
        """The variable and its values in the rows used."""
        key, values = self.variable.key, self.values[used]
        if isinstance(key, Spline):
            return self.variable._replace(knots=key.knots_for(values)), values
        if self.distinct is None:
            return self.variable, values
        codes, found = levels.order_levels(self.column, values, self.distinct, declared.get(key))
        if len(found) < 2:
            raise levels.constant_error(key, found[0] if found else _("missing"))
        levels.check_spelling(self.column, found, key in declared)
        return self.variable._replace(levels=found), codes


def design(
    data: Patients,
    outcome: Key,
    predictors: Iterable[Key],
    categorical: Categorical = (),
    ordinal: Ordinal = None,
    patient: Hashable = None,
    classes: bool = False,
) -> Sample:
    """Code the predictors for the patients who have a value in every named column."""
    table, keys = as_table(data), predictor_keys(predictors, outcome)
    names = [key for key in keys if not isinstance(key, tuple)]
    declared = declared_levels(categorical, [outcome, *names] if classes else names)
    scores = _ordinal_scores(ordinal, [outcome, *names], declared) if ordinal else {}
    coded = {*declared, *scores, *[outcome] * classes}
    clean = clean_numbers(table, [key for key in (outcome, *names) if key not in coded])
    readings = {outcome: class_reading(table, outcome, declared)} if classes else {}
    for key in [outcome, *names][classes:]:
        variable = Variable(key, None, scores.get(key))
        if key in clean:
            readings[key] = Reading(variable, clean[key])
        elif key is outcome:
            readings[key] = Reading.of(column_of(table, variable.name), variable, False)
        else:
            readings[key] = _predictor(table, variable, key in declared)
    return assemble(table, keys, readings, declared, patient)


def assemble(
    table: pd.DataFrame,
    keys: Sequence[Key],
    readings: Mapping[Key, Reading],
    declared: Mapping[Any, Any],
    patient: Hashable,
) -> Sample:
    """Drop the rows that lack a value, and lay out the terms. The first reading is the outcome."""
    needed = [r for r in readings.values() if not r.variable.is_sign]
    gaps = {r.variable.name: r.gaps for r in needed if r.gaps is not None}
    used = ~np.logical_or.reduce(list(gaps.values())) if gaps else slice(None)
    missing = {name: int(gap.sum()) for name, gap in gaps.items()}
    if (n := len(needed[0].values[used])) < 2:
        raise refusal(
            "Too few patients: {n} of {given:,} can be used. The values that are missing: {gaps}.",
            n=n,
            given=len(table),
            gaps=listed(_("{name!r} in {n:,}", name=k, n=count) for k, count in missing.items()),
        )
    variables, values = {}, {}
    for key, reading in readings.items():
        variables[key], values[key] = reading.settle(used, declared)
    coding = Coding(variables[next(iter(readings))], keys, variables)
    for variable in coding.variables():
        if variable.levels is None:
            refuse_numeric_id(variable.key, values[variable.key])
    patients = patient_codes(table, patient, used)
    if patient is not False and patient in readings:
        raise refusal("{name!r} identifies the patients. Leave it out of the model.", name=patient)
    single = [key for key, reading in readings.items() if reading.is_single]
    return Sample(coding, values, table[:], used, missing, patient, patients, single)


def class_reading(table: pd.DataFrame, outcome: Key, declared: Mapping[Any, Any]) -> Reading:
    """The column of true classes, which must not be a measurement."""
    if isinstance(outcome, Log):
        raise refusal("Classes have no logarithm. Give the outcome as {name!r}.", name=outcome.name)
    reading = Reading.of(column_of(table, outcome), Variable(outcome), True)
    distinct = reading.distinct or []
    if outcome not in declared and levels.is_measurement(reading.column, distinct):
        raise refusal(
            "Column {name!r} has {n:,} different values, so it is a measurement, not a diagnosis. "
            "Use regress or, if the values are classes, pass categorical=[{name!r}].",
            name=outcome,
            n=len(distinct),
        )
    return reading


def declared_levels(categorical: Categorical, names: Sequence[Hashable]) -> dict[Any, Any]:
    """The columns declared categorical, each with its reference level or None."""
    mapped = isinstance(categorical, Mapping)
    declared = dict(categorical) if mapped else dict.fromkeys(as_list(categorical))  # type: ignore
    require_among("categorical", declared, names)
    return declared


def _predictor(table: pd.DataFrame, variable: Variable, declared: bool) -> Reading:
    column = column_of(table, variable.name)
    free = not (declared or variable.scores or isinstance(variable.key, Log | Spline))
    inferred = free and levels.is_categorical(column)
    reading = Reading.of(column, variable, declared or inferred)
    if inferred:
        levels.refuse_disguised_numbers(column, reading.values, reading.distinct or [])
    return reading


def _ordinal_scores(
    ordinal: Any, names: Sequence[Hashable], declared: Mapping[Any, Any]
) -> dict[Any, dict[Any, float]]:
    scores = {}
    for name, given in ordinal.items() if isinstance(ordinal, Mapping) else [(ordinal, None)]:
        ranked = isinstance(given, list | tuple) and len(set(given)) == len(given)
        coding = {level: i + 1 for i, level in enumerate(given or ())} if ranked else given
        if not isinstance(coding, Mapping) or not all(is_number(s) for s in coding.values()):
            raise refusal(
                "For {name!r}, list the levels in order and once each, as in "
                'ordinal={{"grade": ["mild", "moderate", "severe"]}}, or give each a number.',
                name=name,
            )
        scores[name] = {level: float(score) for level, score in coding.items()}
    require_among("ordinal", scores, [name for name in names if name not in declared])
    return scores
