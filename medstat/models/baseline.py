"""The first table of a paper: who the patients were, by group."""

import warnings
from collections.abc import Hashable, Iterable
from typing import Any, NamedTuple

import numpy as np
import pandas as pd
from numpy import ndarray as Array

from medstat.design import Categorical, Patients, levels
from medstat.design.columns import MISSING, absent, as_table, column_of, factorize, numbers
from medstat.design.options import as_list, require_among
from medstat.design.patients import patient_codes
from medstat.design.sample import declared_levels
from medstat.engine.groups import compare_counts, compare_values, is_skewed
from medstat.errors import refusal
from medstat.language import N_, some
from medstat.result import Result

STATISTICS = ["n", "missing", "percent", "mean", "sd", "median", "q1", "q3"]


def baseline_table(
    data: Patients,
    variables: Iterable[Hashable],
    by: Hashable | pd.Series = None,
    *,
    categorical: Categorical = (),
    medians: Iterable[Hashable] | None = None,
    patient: Hashable = None,
) -> "Baseline":
    """Describe the patients, and compare groups of them.

    - `variables`: the columns to describe. Text, and numbers with two values, are categories.
    - `by`: the column of the groups, or a Series such as `fit.used`.
    - `medians`: the columns to give as quartiles, with a rank test. By default these are the
      plainly skewed ones. The others get the mean and SD, with Welch's test.
    - `data`, `categorical`, `patient`: as in `regress`. Rows of one patient leave no tests.

    The result holds `summary` and `tests`.
    """
    table, chosen = as_table(data), None if medians is None else as_list(medians)
    if not (columns := {c.name: c for c in (column_of(table, v) for v in as_list(variables))}):
        raise refusal("Name at least one column to describe.")
    declared = declared_levels(categorical, list(table.columns))
    require_among("medians", chosen or (), list(columns))
    groups = _groups(table, by, declared)
    described = [_describe(column, groups, declared, chosen) for column in columns.values()]
    if (patients := patient_codes(table, patient, slice(None))) is not None:
        for d in described:
            levels.refuse_too_many(d.name, len(d.levels), patients.max() + 1)
    return Baseline(described, groups, patients is None)


class Groups(NamedTuple):
    """The column that divides the patients, each row's group, and the groups' names."""

    name: Hashable
    codes: Array
    levels: tuple[Any, ...]
    of_fit: bool = False  # whether they are those left out of a fit and those used


class Described(NamedTuple):
    """One variable: its `STATISTICS` by level and by group (all first), and its comparison."""

    name: Hashable
    kind: str  # 'mean', 'median' or 'levels'
    levels: tuple[Any, ...]
    statistics: Array
    test: tuple[str, float, float, float]


class Baseline(Result):
    """A description of the patients. The plot shows how far the groups differ."""

    def __init__(self, described: list[Described], groups: Groups, independent: bool) -> None:
        self._described, self._groups, self._independent = described, groups, independent

    @property
    def summary(self) -> pd.DataFrame:
        """A row a variable or level. For `overall` and each group: `n missing`, a level's
        `percent` of the known values, or `mean sd median q1 q3`."""
        rows = [(d.name, level) for d in self._described for level in d.levels]
        index = pd.MultiIndex.from_tuples(rows, names=["variable", "level"])
        columns = pd.MultiIndex.from_product([["overall", *self._groups.levels], STATISTICS])
        values = np.concatenate([d.statistics for d in self._described])
        return pd.DataFrame(values.reshape(len(rows), -1), index, columns)

    @property
    def tests(self) -> pd.DataFrame:
        """A row a variable: its `test statistic p`, and the standardized mean difference `smd`.

        Counts get χ² without correction, or Fisher's exact test if an expected count is below 5.
        """
        rows = {d.name: d.test for d in self._described if self._groups.levels}
        table = pd.DataFrame(rows.values(), list(rows), ["test", "statistic", "p", "smd"])
        return table if self._independent else table.assign(statistic=np.nan, p=np.nan)


def _groups(table: pd.DataFrame, by: Any, declared: dict[Any, Any]) -> Groups:
    if by is None:
        return Groups(None, np.zeros(len(table), int), ())
    if not isinstance(by, pd.Series):
        if not pd.api.types.is_hashable(by):
            raise refusal("Give `by` the name of a column, or a Series such as fit.used.")
        by = column_of(table, by)
    elif not by.index.equals(table.index):
        if not (by.index.is_unique and table.index.isin(by.index).all()):
            raise refusal("`by` must have a value for each row of the data, under the same labels.")
        by = by.loc[table.index]
    codes, found = _levels(by, declared)
    if empty := [level for level in getattr(by.dtype, "categories", ()) if level not in found]:
        message = N_("The group {x!r} of {name!r} is empty. Use cat.remove_unused_categories().")
        raise refusal(message, x=empty[0], name=by.name)
    measured = by.name not in declared and levels.is_measurement(by, list(found))
    if measured or not 2 <= len(found) < np.sum(codes != MISSING):
        message = N_("`by` needs two or more groups, not the values of {name!r}: {found}.")
        raise refusal(message, name=by.name, found=some(found, 5))
    return Groups(by.name, codes, found, "of_fit" in by.attrs and by.name == "used")


def _levels(column: pd.Series, declared: dict[Any, Any]) -> tuple[Array, tuple[Any, ...]]:
    codes, found = levels.order_levels(column, *factorize(column), declared.get(column.name))
    levels.check_spelling(column, found, column.name in declared)
    return codes, found


def _describe(
    column: pd.Series, groups: Groups, declared: dict[Any, Any], medians: list[Any] | None
) -> Described:
    name = column.name
    if name not in declared and levels.is_categorical(column):
        levels.refuse_disguised_numbers(column, *factorize(column))
    binary = name not in (medians or ()) and column.nunique() == 2
    counted = name in declared or levels.is_categorical(column) or binary
    values, found = _levels(column, declared) if counted else (numbers(column), ("",))
    parts, missing = _split(column, values, groups)
    table = np.full((len(found), len(parts), len(STATISTICS)), np.nan)
    table[..., 1] = missing
    if counted:
        counts = np.transpose([np.bincount(part, minlength=len(found)) for part in parts])
        known = np.where(counts.any(axis=0), counts.sum(axis=0), np.nan)
        table[..., 0], table[..., 2] = counts, 100 * counts / known
        return Described(name, "levels", found, table, compare_counts(counts[:, 1:]))
    with warnings.catch_warnings(action="ignore"):  # a group of one has no SD, and gives NaN
        for row, part in zip(table[0], parts, strict=True):
            row[0], row[3], row[4] = len(part), part.mean(), part.std(ddof=1)
            row[5:] = np.quantile(part, [0.5, 0.25, 0.75]) if len(part) else np.nan
        by_ranks = is_skewed(parts[1:] or parts) if medians is None else name in medians
        test = compare_values(parts[1:], by_ranks)
    return Described(name, "median" if by_ranks else "mean", found, table, test)


def _split(column: pd.Series, values: Array, groups: Groups) -> tuple[list[Array], list[int]]:
    """The known values of all the patients and of each group, and how many are missing."""
    members = [groups.codes != MISSING, *(groups.codes == g for g in range(len(groups.levels)))]
    gaps = absent(values, column)
    parts = [values[own if gaps is None else own & ~gaps] for own in members]
    for part, group in zip(parts, ["overall", *groups.levels], strict=True):
        # Those whom a fit left out may well all lack the very value that it needed.
        if not len(part) and not (groups.of_fit and group is False):
            message = N_("Column {name!r} has no value in the group {x!r}. Leave it out.")
            raise refusal(message, name=column.name, x=group)
    return parts, [own.sum() - len(part) for own, part in zip(members, parts, strict=True)]
