"""How columns become a model's numbers. A coding holds no patient, so a saved rule can keep it."""

from collections.abc import Hashable, Iterable, Iterator, Mapping, Sequence
from functools import cached_property
from typing import Any, NamedTuple

import numpy as np
import pandas as pd
from numpy import ndarray as Array

from medstat import formulas
from medstat.design.columns import MISSING, absent, codes_among, column_of, numbers, place
from medstat.design.options import as_list
from medstat.design.terms import Key, Log, Spline, column_name, require_width, unordered
from medstat.errors import refusal
from medstat.language import some

Values = Mapping[Key, Array]  # each variable's numbers or codes, by its key
BLOCK_ROWS = 4096  # a block of this many patients stays in the processor's cache


class Variable(NamedTuple):
    """How a column is read: as numbers, as `levels`, as ordinal `scores`, or cut at `cuts`."""

    key: Key
    levels: tuple[Any, ...] | None = None
    scores: Mapping[Any, float] | None = None
    cuts: tuple[float, ...] | None = None
    knots: tuple[float, ...] | None = None
    is_sign: bool = False  # a score table's sign stays one column of codes, and may be missing

    @property
    def name(self) -> Hashable:
        """The column of the user's table."""
        return column_name(self.key)

    @property
    def is_log(self) -> bool:
        return isinstance(self.key.of if isinstance(self.key, Spline) else self.key, Log)

    @property
    def is_measured(self) -> bool:
        """Whether the user's column holds measurements."""
        return self.cuts is not None or (self.levels is None and self.scores is None)

    @property
    def label(self) -> str:
        if isinstance(self.key, str):
            return self.key
        return f"ln({self.name})" if self.is_log else str(self.name)

    @property
    def labels(self) -> list[str]:
        """A label for each column, such as 'smoking = yes'. A spline's are age, age' and age''."""
        if self.knots:
            return [self.label + "'" * i for i in range(len(self.knots) - 1)]
        if self.levels is None or self.is_sign:
            return [self.label]
        return [f"{self.name} = {level}" for level in self.levels[1:]]

    @property
    def width(self) -> int:
        parts = self.knots or self.levels
        return 1 if parts is None or self.is_sign else len(parts) - 1

    def read(self, column: pd.Series) -> Array:
        """Numbers with NaN for missing or, where there are levels, codes with MISSING."""
        if self.scores is not None:
            return np.array([*self.scores.values(), np.nan])[codes_among(column, [*self.scores])]
        if self.levels is not None and self.cuts is None:
            return codes_among(column, self.levels)
        values = numbers(column)
        if self.cuts is not None:
            return np.where(np.isnan(values), MISSING, np.searchsorted(self.cuts, values, "right"))
        if self.is_log and (values <= 0).any():
            raise refusal(
                "{cell}, which has no logarithm. Correct it, or use the column as it is. If zero "
                "stands for 'below the limit of detection', put a value such as half that limit.",
                cell=place(column, values <= 0),
            )
        return np.log(values) if self.is_log else values

    def original(self, values: Any) -> Any:
        """Numbers back in the column's own unit."""
        return np.exp(values) if self.is_log else values

    def columns(self, values: Array) -> Array:
        """The model's columns for what `read` gave, each as a row if there are several."""
        if self.knots:
            return formulas.restricted_cubic_spline(values, self.knots)
        if self.levels is None or self.is_sign:
            return values
        return values == np.arange(1, len(self.levels), dtype=values.dtype)[:, None]


class Term(NamedTuple):
    """A predictor or an interaction, with its place among the design's columns."""

    key: Key
    variables: tuple[Variable, ...]
    columns: range
    parents: tuple[int, ...] = ()

    @property
    def name(self) -> str:
        return " × ".join([variable.label for variable in self.variables])

    @property
    def is_spline(self) -> bool:
        return any(variable.knots for variable in self.variables)

    @property
    def labels(self) -> list[str]:
        """A label for each column, such as 'age × smoking = yes'."""
        if not self.parents:
            return self.variables[0].labels
        return [f"{a} × {b}" for a in self.variables[0].labels for b in self.variables[1].labels]


class Coding:
    """An outcome, and the terms with their columns side by side in the order given."""

    def __init__(self, outcome: Variable, keys: Sequence[Key], variables: Mapping[Key, Variable]):
        self.outcome, self.width = outcome, 0
        self.terms: list[Term] = []
        for key in keys:
            if isinstance(key, tuple):
                parts = tuple(variables[name] for name in key)
                width = parts[0].width * parts[1].width
                parents = tuple(sorted({keys.index(name) for name in key}))
            else:
                parts, width, parents = (variables[key],), variables[key].width, ()
            self.terms.append(Term(key, parts, range(self.width, self.width + width), parents))
            self.width += width
        require_width(self.width)

    @cached_property
    def labels(self) -> list[str]:
        return [label for term in self.terms for label in term.labels]

    def columns(self, terms: Iterable[int]) -> list[int]:
        """The columns of the terms at these positions."""
        return [column for i in terms for column in self.terms[i].columns]

    def variables(self, terms: Iterable[int] | None = None) -> list[Variable]:
        """The variables that the terms at these positions read; by default, all."""
        chosen = self.terms if terms is None else [self.terms[i] for i in terms]
        return [term.variables[0] for term in chosen if not term.parents]

    def kept(self, keep: Iterable[Key]) -> list[int]:
        """The positions of the terms named in `keep`, and of the main effects that they need."""
        kept = set()
        for key in as_list(keep):
            found = [i for i, term in enumerate(self.terms) if term.variables[0].name == key]
            found = [i for i in found if not self.terms[i].parents]
            found += [i for i, t in enumerate(self.terms) if unordered(t.key) == unordered(key)]
            if not found:
                raise refusal(
                    "keep names {key!r}, which is not among the predictors: {keys}. Add it.",
                    key=key,
                    keys=some(term.key for term in self.terms),
                )
            kept |= {*found, *self.terms[found[-1]].parents}
        return sorted(kept)


def read_patients(variables: Iterable[Variable], table: pd.DataFrame) -> tuple[Values, Array]:
    """New patients' values, and which patients lack one that is needed."""
    values, lacking = {}, np.zeros(len(table), bool)
    for variable in variables:
        column = column_of(table, variable.name)
        values[variable.key] = variable.read(column)
        if not variable.is_sign and (gaps := absent(values[variable.key], column)) is not None:
            lacking |= gaps
    return values, lacking


def encode(terms: Sequence[Term], values: Values, n: int) -> Iterator[Array]:
    """The terms' columns for n patients, a block of patients at a time."""
    width = sum([len(term.columns) for term in terms])
    for start in range(0, max(n, 1), BLOCK_ROWS):
        rows = slice(start, start + BLOCK_ROWS)
        block, at = np.empty((width, min(BLOCK_ROWS, n - start))), 0
        for _, (first, *others), columns, _ in terms:
            part = first.columns(values[first.key][rows])
            for other in others:
                part = products(part, other.columns(values[other.key][rows]))
            block[at : at + len(columns)] = part
            at += len(columns)
        yield block.T


def products(first: Array, second: Array) -> Array:
    """An interaction's columns, as rows: each of the first's times each of the second's."""
    return np.concatenate(np.atleast_2d(first)[:, None] * second)
