"""One column of the user's table, read as numbers or as the codes of its levels."""

import math
import unicodedata
from collections.abc import Hashable, Mapping, Sequence
from difflib import get_close_matches
from typing import Any, TypeAlias

import numpy as np
import pandas as pd
from numpy import ndarray as Array

from medstat.errors import DataError, refusal
from medstat.language import _, paragraph, some

Patients: TypeAlias = pd.DataFrame | pd.Series | Mapping[Any, Any] | list[Any]
MISSING = -1  # the code of a missing level
TIMES = {"date", "datetime", "datetime64", "time", "timedelta", "timedelta64", "period"}
MOST_COPIED = 100_000  # longer columns are left to pandas' copy-on-write, to save memory
SMALL_CODES = 32
FLOAT, WHOLE = np.dtype(np.float64), np.dtype(np.int64)
LARGEST = 1e100  # beyond this, sums of squares overflow
HUGE = LARGEST**2


def as_table(patients: Patients) -> pd.DataFrame:
    """A DataFrame as it is; a dict or a Series as one patient, a list of dicts as several."""
    if isinstance(patients, pd.DataFrame):
        return patients
    if isinstance(patients, pd.Series):
        return patients.to_frame().T.infer_objects()
    if isinstance(patients, Mapping):
        several = any(pd.api.types.is_list_like(value) for value in patients.values())
        try:
            return pd.DataFrame(dict(patients) if several else [dict(patients)])
        except ValueError as error:
            raise refusal("Give every column one value for each patient.") from error
    if isinstance(patients, list) and all(isinstance(row, Mapping) for row in patients):
        return pd.DataFrame(patients)
    kind = type(patients).__name__
    raise refusal("Give the patients as a pandas DataFrame, not a {kind}.", kind=kind)


def column_of(data: pd.DataFrame, name: Hashable) -> pd.Series:
    """The one column of that name."""
    if not isinstance(name, Hashable) or name not in data.columns:
        raise _no_column(name, list(data.columns))
    column = data[name]
    if column.ndim > 1:
        raise refusal("Several columns are named {name!r}. Give each its own name.", name=name)
    return column


def numbers(column: pd.Series) -> Array:
    """The column as floats, with NaN for missing. Text and dates are refused."""
    if isinstance(values := column.values, Array) and values.dtype is FLOAT:
        return values if len(values) > MOST_COPIED else values.copy()
    if column.dtype.kind not in "fiub":
        if pd.api.types.infer_dtype(column) in TIMES:
            raise refusal(
                "Column {name!r} holds dates or times. Compute a number from it first, such as "
                "age in years or days since admission.",
                name=column.name,
            )
        column = _parse(column)
    return column.to_numpy(float, copy=True)


def clean_numbers(table: pd.DataFrame, names: Sequence[Hashable]) -> dict[Hashable, Array]:
    """Those of some columns that are plain numbers with no gap, as floats.

    They are taken in one call, because making a Series of each costs more than a small fit does.
    """
    if len(table) > MOST_COPIED or not table.columns.is_unique:
        return {}
    kinds = enumerate(zip(table.columns.tolist(), table.dtypes.values, strict=True))
    plain = {name: j for j, (name, kind) in kinds if kind is FLOAT or kind is WHOLE}
    if not len(plain) == len(table.columns) <= 2 * len(names):  # else all is quicker than a part
        plain = {name: plain[name] for name in names if name in plain}
        table = table.take([*plain.values()], axis=1)
    rows = table.to_numpy(float, copy=True).T
    clean = {name: row for name, row in zip(plain, rows, strict=True) if np.vdot(row, row) < HUGE}
    return {name: clean[name] for name in names if name in clean}


def absent(values: Array, column: pd.Series) -> Array | None:
    """Which of a column's numbers or codes are missing, or None if none is."""
    if values.dtype.kind != "f":
        return values == MISSING if values.min(initial=0) == MISSING else None
    # One quick pass serves a clean column: a NaN or an infinity would spoil this sum.
    if np.vdot(values, values) < HUGE:
        return None
    if (huge := np.abs(values) > LARGEST).any():
        raise refusal(
            "{cell}, which is infinite or too large to use. Correct it (the usual causes are "
            "division by zero and the logarithm of zero), or make it missing.",
            cell=place(column, huge),
        )
    gaps = np.isnan(values)
    return gaps if gaps.any() else None


def factorize(column: pd.Series) -> tuple[Array, list[Any]]:
    """Codes, and the values that they stand for. A blank cell counts as missing."""
    if column.dtype == np.int64 and len(whole := column.to_numpy()):
        low, high = int(whole.min()), int(whole.max())
        if high - low < SMALL_CODES:  # such codes need no hashing, only a shift
            codes = (whole - low).astype(np.int8)
            kept = [code for code in range(high - low + 1) if (codes == code).any()]
            return recode(codes, kept, high - low + 1), [low + code for code in kept]
    codes, distinct = pd.factorize(column)
    values = [_plain(value) for value in distinct.tolist()]
    kept = [i for i, value in enumerate(values) if not _is_blank(value)]
    return recode(codes, kept, len(values)), [values[i] for i in kept]


def codes_among(column: pd.Series, levels: Sequence[Any]) -> Array:
    """Each value's position among known levels."""
    codes, values = factorize(column)
    known = {level: i for i, level in enumerate(levels)}
    if unknown := [i for i, value in enumerate(values) if value not in known]:
        raise refusal(
            "{cell}, which is not one of its known levels: {levels}. Correct the value, or make "
            "it missing.",
            cell=place(column, codes == unknown[0]),
            levels=some(levels),
        )
    return _translate(codes, [known[value] for value in values])


def recode(codes: Array, order: Sequence[int], count: int) -> Array:
    """Renumber `count` codes so that `order` becomes 0, 1, 2...; the others become MISSING."""
    table = np.full(count, MISSING)
    table[list(order)] = range(len(order))
    return _translate(codes, table.tolist())


def place(column: pd.Series, wrong: Array) -> str:
    """Name the first cell where `wrong` is true, to start a message."""
    row, others = int(np.argmax(wrong)), int(np.sum(wrong)) - 1
    value, label = (part.iloc[[row]].tolist()[0] for part in (column, column.index.to_series()))
    cell = _(
        "Column {name!r}, data row {row} (index {label!r}), holds {value!r}",
        name=column.name,
        row=row + 1,
        label=label,
        value=value,
    )
    return _("{cell} (and {n:,} more like it)", cell=cell, n=others) if others else cell


def folded(text: object) -> str:
    """Text without the differences of case, width and stray marks that typing brings."""
    return unicodedata.normalize("NFKC", str(text)).casefold().strip(" \t\n.,;:'\"`。、")


def _no_column(name: object, names: list[Any]) -> DataError:
    wanted, known = folded(name), {folded(column): column for column in names}
    close = get_close_matches(wanted, known, 1) or [text for text in known if wanted in text]
    said = [_("There is no column {name!r}.", name=name)]
    said += [_("Did you mean {name!r}?", name=known[text]) for text in close[:1]]
    return DataError(paragraph([*said, _("The columns are {names}.", names=some(names))]))


def _translate(codes: Array, table: list[int]) -> Array:
    """Look each code up in a table, keeping MISSING, in the smallest type that holds them."""
    small = np.min_scalar_type(-max(table, default=0) - 2)
    if table == list(range(len(table))):
        return codes.astype(small, copy=False)
    return np.array([*table, MISSING], small).take(codes)


def _plain(value: Any) -> Any:
    """Level 2.0 is level 2: one missing cell turns a column of codes into floats."""
    return int(value) if isinstance(value, float) and value.is_integer() else value


def _is_blank(value: Any) -> bool:
    if isinstance(value, float):
        return math.isnan(value)
    return isinstance(value, str) and not value.strip()


def _parse(column: pd.Series) -> pd.Series:
    parsed = pd.to_numeric(column.astype(object), errors="coerce")
    if (text := parsed.isna().to_numpy() & (factorize(column)[0] != MISSING)).any():
        raise refusal(
            "{cell}, where a number is needed. Replace it with a number, or leave the cell empty.",
            cell=place(column, text),
        )
    return parsed
