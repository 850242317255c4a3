"""Decide whether a column is categorical, and find its levels in the rows used."""

import re
from collections.abc import Hashable, Sequence
from numbers import Real
from typing import Any

import numpy as np
import pandas as pd
from numpy import ndarray as Array

from medstat.design.columns import TIMES, folded, place, recode
from medstat.errors import DataError, refusal
from medstat.language import some

MOST_LEVELS = 100
MOST_CODES = 20
FEW_LEVELS = 10
NUMBER_TYPES = {"integer", "floating", "mixed-integer-float", "decimal", "empty"}
NO_VALUE = ("/", "?", "不详", "未测", "未查")  # not "-", which may be a negative test
COMPOUND = re.compile(r"\d+([./:]\d+){2}|\d+[/:]\d+")  # blood pressure, a time or a date
GENOTYPE = re.compile(r"(([a-z])/?\2)+", re.IGNORECASE)  # AA, Aa and aa differ in case alone


def is_categorical(column: pd.Series) -> bool:
    """Text, boolean and category columns are; numbers are not, however they are stored."""
    if (kind := column.dtype).kind in "fiumM":
        return False
    if isinstance(kind, pd.CategoricalDtype):
        return True
    return pd.api.types.infer_dtype(column) not in NUMBER_TYPES | TIMES


def is_measurement(column: pd.Series, values: list[Any]) -> bool:
    """Whether a column's different values are numbers that cannot be taken for codes."""
    coded = len(values) <= MOST_CODES and all(isinstance(value, int) for value in values)
    return len(values) > 2 and not coded and not is_categorical(column)


def refuse_disguised_numbers(column: pd.Series, codes: Array, values: list[Any]) -> None:
    """A measurement stored as text must not turn into dozens of dummy variables."""
    if isinstance(column.dtype, pd.CategoricalDtype) or all(isinstance(v, bool) for v in values):
        return
    texts = pd.Series([str(value).replace(",", ".") for value in values], dtype=object)
    is_number = pd.to_numeric(texts, errors="coerce").notna().to_numpy()
    if is_number.all():
        if len(values) > FEW_LEVELS or not all(text.isdigit() for text in texts):
            raise refusal(
                "Column {name!r} holds numbers stored as text, such as {value!r}. If it is a "
                "measurement, read the file with read_table, or use pandas.to_numeric; if a "
                "patient ID, leave it out; if categories, pass categorical=[{name!r}].",
                name=column.name,
                value=min(texts),  # any with a leading zero comes first
            )
    elif is_number.mean() > 0.5 or (is_number.any() and is_number[codes[codes >= 0]].mean() > 0.5):
        raise refusal(
            "{cell}, among numbers. Replace it with a number, leave the cell empty, or list it in "
            "read_table's missing=. If its values are categories, pass categorical=[{name!r}].",
            cell=place(column, np.append(~is_number, False)[codes]),
            name=column.name,
        )
    elif len(values) > FEW_LEVELS and all(map(COMPOUND.fullmatch, texts)):
        raise refusal(
            "Column {name!r} has several numbers in a cell, as in {value!r}. Split it into "
            "columns, or compute one number from it.",
            name=column.name,
            value=values[0],
        )


def order_levels(
    column: pd.Series, codes: Array, values: list[Any], first: Any = None
) -> tuple[Array, tuple[Any, ...]]:
    """Keep the levels that occur: `first`, then in category order if there is one, or sorted."""
    present = list(range(len(values)))
    if len(codes) < len(column):  # a level may have gone with the rows that were dropped
        present = np.flatnonzero(np.bincount(codes + 1)[1:]).tolist()
    refuse_too_many(column.name, len(present), len(codes))
    ranks: list[Any] = [(0, v) if isinstance(v, Real) else (1, str(v)) for v in values]
    if isinstance(column.dtype, pd.CategoricalDtype):
        ranks = [*map({level: i for i, level in enumerate(column.cat.categories)}.get, values)]
    present.sort(key=ranks.__getitem__)
    if first is not None:
        if first not in (levels := [values[i] for i in present]):
            raise refusal(
                "The reference level {first!r} does not occur in column {name!r} in the rows "
                "used. Choose one of {levels}.",
                first=first,
                name=column.name,
                levels=some(levels),
            )
        present.insert(0, present.pop(levels.index(first)))
    return recode(codes, present, len(values)), tuple(values[i] for i in present)


def check_spelling(column: pd.Series, levels: Sequence[Any], declared: bool) -> None:
    """'Male', 'male ' and 'male.' are one level, unless they are `declared` to be categories."""
    seen: dict[str, Any] = {}
    for level in levels:
        text = str(level).strip()
        if folded(text) in NO_VALUE and not declared:
            raise refusal(
                "{cell}. If that means no value, read the file with missing=[{x!r}]. If it is a "
                "category, pass categorical=[{name!r}].",
                cell=place(column, column.isin([level]).to_numpy()),
                x=level,
                name=column.name,
            )
        key = text if declared or GENOTYPE.fullmatch(text) else folded(text)
        if (twin := seen.setdefault(key, level)) is not level:
            rare, common = sorted([twin, level], key=lambda value: column.isin([value]).sum())
            raise refusal(
                "{cell}, which differs from {other!r} only in case, spaces or punctuation. Make "
                "them the same or, if they really differ, pass categorical=[{name!r}].",
                cell=place(column, column.isin([rare]).to_numpy()),
                other=common,
                name=column.name,
            )


def constant_error(name: Hashable, value: Any) -> DataError:
    """The error for a column that cannot tell patients apart."""
    return refusal(
        "Column {name!r} is constant: it has only one value ({value}) in the rows used. Leave it "
        "out, or use patients in whom it varies.",
        name=name,
        value=value,
    )


def refuse_too_many(name: Hashable, levels: int, patients: int) -> None:
    """A name or a number for each patient is no category."""
    mostly_unique = levels > FEW_LEVELS and 2 * levels > patients
    if levels > MOST_LEVELS or mostly_unique or levels == patients > 3:
        raise refusal(
            "Column {name!r} has {levels:,} different values in {n:,} patients, so it looks like "
            "a patient ID or a measurement, not a category. Leave it out, or group its values "
            "(the limit is {most} levels).",
            name=name,
            levels=levels,
            n=patients,
            most=MOST_LEVELS,
        )
