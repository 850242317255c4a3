"""Read the signs of a score table, from patients or from a table of counts."""

from collections.abc import Hashable, Iterable, Mapping, Sequence
from itertools import pairwise
from typing import Any

import numpy as np
import pandas as pd
from numpy import ndarray as Array

from medstat.design import levels, sample
from medstat.design.coding import Coding, Variable
from medstat.design.columns import MISSING, Patients, as_table, column_of, factorize, numbers, place
from medstat.design.options import require_among
from medstat.design.terms import Log, Spline, predictor_keys
from medstat.errors import refusal
from medstat.language import some

Cuts = Mapping[Any, Sequence[float]] | None


def sign_sample(
    data: Patients,
    outcome: Hashable,
    signs: Iterable[Any],
    cuts: Cuts,
    categorical: sample.Categorical,
    patient: Hashable,
) -> sample.Sample:
    """Patients with a known class. A missing sign is kept, as the code MISSING."""
    table, names, cuts = as_table(data), predictor_keys(signs, outcome), cuts or {}
    if not names or any(isinstance(name, tuple | Log | Spline) for name in names):
        raise refusal("A score table needs a list of signs, each the name of one column.")
    if not isinstance(cuts, Mapping):
        raise refusal('Give each measurement its cut points, as in cuts={{"age": [40, 60]}}.')
    require_among("cuts", cuts, names)
    declared = sample.declared_levels(categorical, [outcome, *names])
    readings = {outcome: sample.class_reading(table, outcome, declared)}
    for name in names:
        column = column_of(table, name)
        if name in cuts:
            readings[name] = sample.Reading.of(column, _cut(name, cuts[name]), False)
        else:
            readings[name] = sample.Reading.of(column, Variable(name, is_sign=True), True)
            if name not in declared:
                _refuse_measurement(readings[name])
    return sample.assemble(table, names, readings, declared, patient)


def read_counts(counts: pd.DataFrame) -> tuple[Coding, list[Array]]:
    """The signs and classes of a table of counts, and each sign's counts."""
    table = as_table(counts)
    if set(table.index.names) == {"sign", "level"}:
        table = table.reset_index()
    (signs, names), (codes, values) = (_complete(table, name) for name in ("sign", "level"))
    classes = tuple(name for name in table.columns if name not in ("sign", "level"))
    if not 2 <= len(classes) <= levels.MOST_LEVELS or not len(table):
        raise refusal(
            "The counts need a row per level and, besides 'sign' and 'level', a column for each "
            "of 2 to {most} classes. They have {classes}.",
            most=levels.MOST_LEVELS,
            classes=some(classes),
        )
    if (repeated := table.duplicated(["sign", "level"]).to_numpy()).any():
        cell = place(table["level"], repeated)
        raise refusal("{cell} again for its sign. Add the rows up.", cell=cell)
    cells = np.column_stack([_whole_numbers(column_of(table, name)) for name in classes])
    is_total = (2 * cells == cells.sum(axis=1, keepdims=True)).all(axis=0)
    if len(classes) > 2 and is_total.any():
        name = classes[is_total.argmax()]
        raise refusal("Column {name!r} is the others' total. Leave it out.", name=name)
    levels.check_spelling(table["sign"], names, False)
    variables = {
        name: Variable(name, tuple(values[c] for c in codes[signs == i]), is_sign=True)
        for i, name in enumerate(names)
    }
    coding = Coding(Variable("class", classes), names, variables)
    return coding, [cells[signs == i] for i in range(len(names))]


def _cut(name: Hashable, points: Sequence[float]) -> Variable:
    cuts = pd.to_numeric(pd.Series(points, dtype=object), errors="coerce").to_numpy(float)
    increasing = np.isfinite(cuts).all() and (np.diff(cuts) > 0).all()
    if not increasing or not 0 < len(cuts) < levels.MOST_LEVELS:
        raise refusal(
            "The cuts for {name!r} must be increasing numbers, not {x!r}.", name=name, x=points
        )
    texts = [f"{cut:.12g}" for cut in cuts]
    bands = [f"< {texts[0]}", *(f"{a} to < {b}" for a, b in pairwise(texts)), f"≥ {texts[-1]}"]
    return Variable(name, tuple(bands), cuts=tuple(cuts.tolist()), is_sign=True)


def _refuse_measurement(reading: sample.Reading) -> None:
    column, distinct = reading.column, reading.distinct or []
    if levels.is_categorical(column):
        levels.refuse_disguised_numbers(column, reading.values, distinct)
    elif levels.is_measurement(column, distinct):
        raise refusal(
            "Column {name!r} is a measurement, with {n:,} different values. Cut it into levels, "
            "as in cuts={{{name!r}: [low, high]}}, or pass categorical=[{name!r}] if they are "
            "codes. If it is a patient ID, leave it out.",
            name=column.name,
            n=len(distinct),
        )


def _complete(table: pd.DataFrame, name: str) -> tuple[Array, list[Any]]:
    column = column_of(table, name)
    codes, values = factorize(column)
    if (codes == MISSING).any():
        raise refusal("{cell}. Fill it in on every row.", cell=place(column, codes == MISSING))
    return codes, values


def _whole_numbers(column: pd.Series) -> Array:
    values = numbers(column)
    if (wrong := ~np.isfinite(values) | (values < 0) | (values != np.round(values))).any():
        raise refusal("{cell}. Give a count of patients: 0, 1, 2...", cell=place(column, wrong))
    return values
