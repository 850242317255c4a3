"""What a user can name as a predictor: a column, its logarithm, a spline, or a pair."""

from collections.abc import Hashable, Iterable, Sequence
from dataclasses import dataclass
from itertools import pairwise
from typing import Any

import numpy as np
from numpy import ndarray as Array

from medstat.design.options import as_list, is_number, require_count
from medstat.errors import refusal
from medstat.language import some

Key = Any  # a column's name, a Log, a Spline, or a pair of them for an interaction
Keys = Iterable[Key]
MOST_COLUMNS = 2000
MOST_KNOTS = 7


@dataclass(frozen=True, repr=False)
class Log:
    """The natural logarithm of a column."""

    name: Hashable

    def __repr__(self) -> str:
        return f"log({self.name!r})"


@dataclass(frozen=True, repr=False)
class Spline:
    """A restricted cubic spline of a column, or of its logarithm."""

    of: Hashable
    knots: int | tuple[float, ...]

    def __repr__(self) -> str:
        return f"spline({self.of!r}, knots={self.knots})"

    def knots_for(self, values: Array) -> tuple[float, ...]:
        """The knots given or, for a count, Harrell's quantiles of the values."""
        if isinstance(self.knots, tuple):
            knots = np.log(self.knots) if isinstance(self.of, Log) else np.array(self.knots)
            reached = values.min() < knots[1] and knots[-2] < values.max()
            wanted, found = len(knots), len(np.unique(values)) * reached
        else:
            knots = harrell_knots(values, self.knots)
            wanted, found = self.knots, len(knots)
        if found < wanted:
            raise refusal(
                "Column {name!r} has too few different values, or too many ties, for {n} knots. "
                "List 3 or more knots within its range, or use the column as it is.",
                name=column_name(self),
                n=wanted,
            )
        return tuple(knots.tolist())


def log(name: Hashable) -> Log:
    """The natural logarithm of the column `name`, as the outcome or as a predictor.

    It is labelled `ln(name)`. New patients are given in the original unit. With a log outcome,
    predictions are geometric means in the original unit, and `effects()` are their ratios.

    >>> import medstat as ms
    >>> fit = ms.regress(ms.load_dataset("pbc"), ms.log("bilirubin"), [ms.log("copper")])
    >>> fit.equation
    'Predicted ln(bilirubin) = −2.5468 + 0.7342 [ln(copper)]'
    """
    _require_name(name)
    return Log(name)


def spline(name: Hashable, knots: int | Sequence[float] = 4) -> Spline:
    """A smooth curve in the column `name`, as one term: a restricted cubic spline.

    `knots` is a count from 3 to 7, which are placed at Harrell's quantiles, or a list of values.
    The term has one column fewer than it has knots; `fit.curve(name)` draws what they mean.
    """
    _require_name(name.name if isinstance(name, Log) else name)
    if is_number(knots):
        require_count("knots", knots, 3, MOST_KNOTS)
        return Spline(name, int(knots))  # type: ignore[arg-type]
    places = as_list(knots)
    lowest = 0 if isinstance(name, Log) else -np.inf
    sound = all(map(is_number, places)) and all(a < b for a, b in pairwise([lowest, *places]))
    if len(places) < 3 or not sound:
        raise refusal("knots must be a count, or 3 or more increasing values, not {x!r}.", x=knots)
    return Spline(name, tuple(map(float, places)))


def harrell_knots(values: Array, count: int) -> Array:
    """Knots where R's `rms::rcs` puts them. Ties may leave fewer than `count`."""
    distinct, times = np.unique(values, return_counts=True)
    if len(distinct) <= count + 2:
        return distinct[1:-1]
    # A heap at one end, such as the zeros of non-smokers, gets a knot at the next value.
    heaped = times / len(values) >= 0.05
    low, high = (heaped[[0, -1]] & ~heaped[1:-1].any()).tolist()
    rest = np.repeat(*(a[2 * low : len(a) - 2 * high] for a in (distinct, times)))
    outer, left = {3: 0.1, 7: 0.025}.get(count, 0.05), count - low - high
    knots = np.quantile(rest, np.linspace(outer if left > 2 else 0.5, 1 - outer, left))
    if left > 1 and 5 <= len(rest) < 100:  # so that each tail rests on five patients
        knots[[0, -1]] = np.where([low, high], knots[[0, -1]], rest[[4, -5]])
    return np.unique([*knots, *distinct[[1, -2]][[low, high]]])


def column_name(key: Key) -> Hashable:
    """The column that a key reads."""
    key = key.of if isinstance(key, Spline) else key
    return key.name if isinstance(key, Log) else key


def unordered(key: Key) -> Key:
    """A key under which (a, b) and (b, a) are the same."""
    return frozenset(key) if isinstance(key, tuple | list) else key


def predictor_keys(predictors: Iterable[Key], outcome: Key) -> list[Key]:
    """Check the list of predictors, before any data are read."""
    if isinstance(predictors, str) or not isinstance(predictors, Iterable):
        raise refusal("Give the predictors as a list, such as [{name!r}].", name=predictors)
    keys = [tuple(key) if isinstance(key, list) else key for key in predictors]
    _require_name(column_name(outcome))
    if isinstance(outcome, Spline):
        raise refusal("A spline can be a predictor, but not the outcome.")
    require_width(len(keys))
    seen, target = set(), column_name(outcome)
    for key in keys:
        if isinstance(key, tuple):
            _check_interaction(key, keys)
        elif _require_name(column_name(key)) == target:
            raise refusal("{name!r} is the outcome. Leave it out of the predictors.", name=target)
        key = key.of if isinstance(key, Spline) else key  # a spline holds the straight line
        if unordered(key) in seen:
            raise refusal("{key!r} is in the predictors twice. List it once.", key=key)
        seen.add(unordered(key))
    return keys


def require_width(columns: int) -> None:
    """Refuse a design that is past the limit."""
    if columns > MOST_COLUMNS:
        raise refusal(
            "The predictors need {n:,} columns; the limit is {most:,}. Use fewer, or merge rare "
            "levels.",
            n=columns,
            most=MOST_COLUMNS,
        )


def _require_name(name: Any) -> Hashable:
    if not isinstance(name, str) and (not isinstance(name, Hashable) or isinstance(name, Log)):
        raise refusal('Give columns by name, as in regress(data, "glucose", ["age", "bmi"]).')
    return name


def _check_interaction(key: tuple[Any, ...], keys: Sequence[Key]) -> None:
    if len(key) != 2 or any(isinstance(name, tuple) for name in key):
        raise refusal("An interaction is a pair of column names, which {key!r} is not.", key=key)
    for name in key:
        _require_name(column_name(name))
    if lacking := [name for name in key if name not in keys]:
        raise refusal(
            "The interaction {key!r} needs its main effects. Add {names} to the predictors.",
            key=key,
            names=some(lacking),
        )
