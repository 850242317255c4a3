"""Forward, backward and stepwise regression."""

from collections.abc import Hashable

import pandas as pd

from medstat import formulas
from medstat.design import Categorical, Key, Keys, Ordinal, Patients, design
from medstat.engine.lines import LeastSquares, full_mean_square
from medstat.models import members
from medstat.models.fitting import fitted, repeatable
from medstat.models.frames import Columns
from medstat.models.selection import Stepwise
from medstat.regression.least_squares import Regression

STEPS = Columns("action", "term", "f", "p", "r2", "cp")


@repeatable
def stepwise_regression(
    data: Patients,
    outcome: Key,
    predictors: Keys,
    *,
    direction: str = "both",
    enter: float = 0.10,
    remove: float = 0.15,
    keep: Keys = (),
    categorical: Categorical = (),
    ordinal: Ordinal = None,
    patient: Hashable = None,
) -> "StepwiseRegression":
    """Select terms by partial F, and return the final regression.

    - `direction`: "both", "forward" or "backward".
    - `enter`, `remove`: a term enters at P ≤ `enter`, and leaves at P > `remove`.
    - `keep`: predictors, such as confounders, that stay in every model.
    - `data`, `outcome`, `predictors`, `categorical`, `ordinal`, `patient`: as in `regress`.

    The result has all that a regression has, and `selected`, `steps` and `stopped`.

    >>> import medstat as ms
    >>> data = ms.load_dataset("diabetes")
    >>> ms.stepwise_regression(data, "glucose", list(data.columns[:4])).selected
    ['triglyceride', 'insulin', 'hba1c']
    """
    sample = design(data, outcome, predictors, categorical, ordinal, patient)
    search = Stepwise(sample, direction, enter, remove, keep)
    return StepwiseRegression(fitted(sample, LeastSquares, search))


class StepwiseRegression(Regression):
    """The final regression of a stepwise search, with the steps that led to it."""

    selected, stopped = property(members.selected), property(members.stopped)

    @property
    def steps(self) -> pd.DataFrame:
        """Each `action` on a `term` with its partial `f p`, and the `r2` and `cp` it led to."""
        selection = self._model.selection
        left, size = selection.progress()[:, 1:]
        rss, ms_full = left * selection.rows.moments.sscp[-1, -1], full_mean_square(selection.rows)
        return selection.steps(STEPS, 1 - left, formulas.mallows_cp(rss, ms_full, self.n, size))
