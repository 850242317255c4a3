"""Crude effects beside adjusted ones: the main table of a study of risk factors."""

import numpy as np
import pandas as pd

from medstat import formulas
from medstat.errors import refusal
from medstat.models.frames import Columns
from medstat.models.model import Model
from medstat.result import Result

PARTS = ("", "_low", "_high", "_p")
EFFECTS = Columns(*(kind + part for kind in ("crude", "adjusted") for part in PARTS))


class Effects(Result):
    """Each predictor's effect by itself and in the model, on the same patients.

    Effects are differences in the mean; or ratios of geometric means, for a log outcome; or
    odds ratios, for a logistic rule. The plot is a forest plot.
    """

    def __init__(self, model: Model) -> None:
        coding = model.coding
        if not coding.terms:
            raise refusal("The model has no predictor, and so no effects.")
        self._model, self._ratios = model, coding.outcome.is_log or model.classes is not None
        self._values = np.full((2, len(PARTS), coding.width), np.nan)
        # An interaction has no effect by itself.
        mains = [i for i, term in enumerate(coding.terms) if not term.parents]
        self._alone = {i: model.with_terms([i]) for i in mains}
        for row, part in [*((0, alone) for alone in self._alone.values()), (1, model)]:
            b, _, _, p, low, high = np.array(part.errors.table(part.rule.coefficients))[:, 1:]
            self._values[row][:, part.columns] = b, low, high, p
        if self._ratios:
            with np.errstate(over="ignore"):
                self._values[:, :3] = formulas.ratio_of_geometric_means(self._values[:, :3])

    @property
    def table(self) -> pd.DataFrame:
        """A row a coefficient: `crude crude_low crude_high crude_p`, and so for `adjusted`."""
        return EFFECTS.frame(np.concatenate(self._values), self._model.coding.labels)
