"""From a call to a model: learn it, and remember how, so that it can be done again."""

from collections.abc import Callable, Iterator, KeysView, Mapping, ValuesView
from functools import wraps
from typing import Any, TypeVar

import numpy as np
import pandas as pd

from medstat.design import Patients, Sample
from medstat.engine.rows import Unfit
from medstat.models.model import Learn, Model, Training
from medstat.models.refusals import explained
from medstat.models.selection import Selection, rows_of

Method = TypeVar("Method", bound=Callable[..., Any])


def repeatable(method: Method) -> Method:
    """Make a method record its call, so that a split can repeat it on part of the table."""

    @wraps(method)
    def fit(data: Patients, *arguments: Any, **options: Any) -> Any:
        own, named = [*map(_own, arguments)], {name: _own(x) for name, x in options.items()}
        result = method(data, *own, **named)
        result._model.training.call = fit, own, named
        return result

    return fit  # type: ignore[return-value]


def _own(given: Any) -> Any:
    """A copy of an argument that the user's later edits cannot reach."""
    if isinstance(given, str):
        return given
    if isinstance(given, Mapping):
        return {key: _own(value) for key, value in given.items()}
    if isinstance(given, list | set | Iterator | KeysView | ValuesView):
        return [*map(_own, given)]
    return given.copy() if isinstance(given, np.ndarray | pd.Series) else given


def fitted(
    sample: Sample, learn: Learn, selection: Selection | None = None, spare: int = 2, **more: Any
) -> Model:
    """Learn a model, which needs `spare` more rows than columns, or say why there is none."""
    coding = sample.coding
    rows = selection.rows if selection and selection.sample is sample else rows_of(sample)
    chosen = selection.chosen if selection else list(range(len(coding.terms)))
    columns = coding.columns(chosen)
    try:
        rows.require(len(columns) + spare)
        rows.require_varying([coding.width])
        rule = learn(rows, columns)
    except Unfit as unfit:
        raise explained(unfit, coding) from None
    return Model(coding, chosen, rule, sample.n, Training(sample, rows, learn, selection), **more)
