"""All-subsets regression: the best models of each size, and the best of those."""

from collections.abc import Hashable
from itertools import compress
from typing import Literal

import numpy as np
import pandas as pd
from numpy import ndarray as Array

from medstat import formulas
from medstat.design import Categorical, Key, Keys, Ordinal, Patients, Sample, design
from medstat.design.options import require_choice, require_count
from medstat.engine.lines import LeastSquares, full_mean_square
from medstat.engine.moments import Span
from medstat.engine.rows import Rows, Unfit
from medstat.engine.subsets import Found, Problem, branch_and_bound, enumerate_subsets
from medstat.errors import refusal
from medstat.language import _
from medstat.models import members
from medstat.models.fitting import fitted, repeatable
from medstat.models.selection import Selection
from medstat.regression.least_squares import Regression
from medstat.screen import progress

MOST_TERMS = 60
MOST_TERMS_FOR_SMALL_MODELS = {3: 200, 4: 100, 5: 100}  # by the columns left to choose
MOST_LISTED = 2**20
MOST_TOP = 1000
PATIENTS_A_COLUMN = 5


@repeatable
def best_subsets(
    data: Patients,
    outcome: Key,
    predictors: Keys,
    *,
    criterion: str = "aic",
    top: int | Literal["all"] = 1,
    keep: Keys = (),
    max_size: int | None = None,
    categorical: Categorical = (),
    ordinal: Ordinal = None,
    patient: Hashable = None,
) -> "BestSubsets":
    """Search all subsets exactly, and return the regression that is best by `criterion`.

    - `criterion`: "aic", "bic", "cp" or "adjusted_r2".
    - `top`: how many models of each size to list, or "all".
    - `keep`: predictors, such as confounders, that stay in every model.
    - `max_size`: the most columns in a model. If the candidates have more columns than half the
      patients, the default is one for every five patients.
    - `data`, `outcome`, `predictors`, `categorical`, `ordinal`, `patient`: as in `regress`.

    The result has all that a regression has, and `selected`, `subsets` and `examined`.

    >>> import medstat as ms
    >>> ms.best_subsets(ms.load_dataset("cement"), "heat", ["x1", "x2", "x3", "x4"]).selected
    ['x1', 'x2', 'x4']
    """
    sample = design(data, outcome, predictors, categorical, ordinal, patient)
    search = SubsetSearch(sample, criterion, top, keep, max_size)
    return BestSubsets(fitted(sample, LeastSquares, search))


class BestSubsets(Regression):
    """The winning regression of an all-subsets search, with its rivals."""

    selected = property(members.selected)

    @property
    def subsets(self) -> pd.DataFrame:
        """The best models by size, then by fit: `terms size rss r2 adjusted_r2 cp aic bic`."""
        selection = self._model.selection
        return selection.listing(np.flatnonzero(selection.found.sizes))

    @property
    def examined(self) -> int:
        """How many models the search had to work out."""
        return int(self._model.selection.found.examined)


class SubsetSearch(Selection):
    """An exact search. `capped` says that the size was limited for want of patients."""

    def __init__(
        self, sample: Sample, criterion: str, top: int | str, keep: Keys, size: int | None
    ):
        require_choice("criterion", criterion, ("aic", "bic", "cp", "adjusted_r2"))
        super().__init__(sample, keep)
        self.criterion, self.top, self.kept = criterion, top, self.coding.columns(self.plan.keep)
        self.capped = size is None and 2 * self.coding.width > sample.n_patients
        least = max(len(self.kept), 1)
        most = sample.n_patients // PATIENTS_A_COLUMN if self.capped else self.coding.width
        self.max_size = size = max(most, least) if size is None else size
        require_count("max_size", size, least)
        _check_effort(len(self.coding.terms) - len(self.plan.keep), size - len(self.kept), top)
        self.run()

    def first_choice(self) -> list[int]:
        self.rows.require(max(len(self.kept), 1) + 2)
        self.rows.factor(self.kept)
        problem = self._problem(self.rows)
        with progress(1, _("Best subsets")) as bar:
            if self.top == "all":
                self.found = enumerate_subsets(problem, bar.update)
            else:
                self.found = branch_and_bound(problem, int(self.top), bar.update)
        return self._winner(self.rows, self.found)

    def choose(self, rows: Rows) -> list[int]:
        return self._winner(rows, branch_and_bound(self._problem(rows), 1))

    def listing(self, shown: Array) -> pd.DataFrame:
        """Some of the models found, with every criterion."""
        keys = [term.key for term in self.coding.terms]
        criteria = _criteria(self.rows, self.found, full_mean_square(self.rows))
        terms = [tuple(compress(keys, row)) for row in self.found.members[shown].tolist()]
        return pd.DataFrame({"terms": terms} | {k: v[shown] for k, v in criteria.items()})

    def _problem(self, rows: Rows) -> Problem:
        moments, plan = rows.moments, self.plan
        if not moments.varies[-1]:
            raise Unfit("one")
        correlations = moments.correlations()
        columns = self.surviving(correlations)
        lost = Span(moments, [j for i in plan.keep for j in columns[i]]).dropped
        columns = [[j for j in own if j not in lost] for own in columns]
        keep = [i for i in plan.keep if columns[i]]
        rows.require(sum(len(columns[i]) for i in keep) + 2)
        # A term that has lost every column keeps them, and is then singular and never chosen.
        columns = [own or list(whole) for own, whole in zip(columns, plan.columns, strict=True)]
        size, surplus = min(self.max_size, moments.n - 2), rows.width - (moments.n - 1)
        return Problem(correlations, columns, plan.parents, keep, size, surplus)

    def _winner(self, rows: Rows, found: Found) -> list[int]:
        ms_full = full_mean_square(rows) if self.criterion == "cp" else np.nan
        criteria = _criteria(rows, found, ms_full)
        values = criteria[self.criterion] * (-1 if self.criterion == "adjusted_r2" else 1)
        if not criteria["rss"].all():
            values = criteria["rss"]  # the smallest exact model wins by every criterion
        elif np.isnan(values).any():
            raise refusal(
                "Cp needs the residual variance of the model with every candidate, and that "
                "model leaves none. Use criterion='bic', or fewer candidates."
            )
        winner = found.members[found.firsts[values[found.firsts].argmin()]]
        return sorted({*np.flatnonzero(winner).tolist(), *self.plan.keep})


def _criteria(rows: Rows, found: Found, ms_full: float) -> dict[str, Array]:
    n, p = rows.moments.n, found.sizes
    rss, r2 = found.rss * rows.moments.sscp[-1, -1], 1 - found.rss
    with np.errstate(divide="ignore"):
        return {
            "size": p,
            "rss": rss,
            "r2": r2,
            "adjusted_r2": formulas.adjusted_r_squared(r2, n, p),
            "cp": formulas.mallows_cp(rss, ms_full, n, p),
            "aic": formulas.aic(rss, n, p),
            "bic": formulas.bic(rss, n, p),
        }


def _check_effort(free: int, room: int, top: int | str) -> None:
    if top != "all":
        require_count("top", top, 1, MOST_TOP)
    elif formulas.number_of_subsets(free) > MOST_LISTED:
        raise refusal(
            "top='all' would list 2^{n} models; the limit is 20 terms. Ask for the best few of "
            "each size, such as top=10.",
            n=free,
        )
    if free > (most := MOST_TERMS_FOR_SMALL_MODELS.get(max(room, 3), MOST_TERMS)):
        raise refusal(
            "An exact search takes up to {most} terms besides those kept, not {n}. Narrow the "
            "candidates on clinical grounds, set a small max_size, or use stepwise_regression.",
            most=most,
            n=free,
        )
