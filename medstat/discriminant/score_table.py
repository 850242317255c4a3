"""Score tables for categorical signs: formulas 10.1 to 10.4."""

from collections.abc import Hashable, Iterable
from dataclasses import replace

import numpy as np
import pandas as pd
from numpy import ndarray as Array

from medstat import formulas
from medstat.design import Categorical, Patients
from medstat.design.coding import Coding
from medstat.design.options import is_number
from medstat.design.signs import Cuts, read_counts, sign_sample
from medstat.discriminant.classifier import Classifier, Priors, predict_proba, with_priors
from medstat.engine.scores import ScoreRule, count_levels, whole
from medstat.errors import refusal
from medstat.models.fitting import repeatable
from medstat.models.frames import finding_index, integers
from medstat.models.model import Model, Training
from medstat.models.selection import rows_of


@repeatable
def score_table(
    data: Patients,
    outcome: Hashable,
    predictors: Iterable[Hashable],
    *,
    priors: Priors = "equal",
    floor: float | None = None,
    cuts: Cuts = None,
    categorical: Categorical = (),
    patient: Hashable = None,
) -> "ScoreTable":
    """Build a table of scores to add up at the bedside. Missing signs are skipped.

    - `outcome`, `predictors`: the column of the true classes, and those of categorical signs.
    - `priors`: "equal", "proportional" to the class sizes, or a dict by class name.
    - `floor`: frequencies below it are raised to it. By default it is the smaller of 1% and one
      patient of the class.
    - `cuts`: `{"age": [40, 60]}` cuts a measurement into levels; a value on a cut goes above it.
    - `data`, `categorical`, `patient`: as in `regress`.

    The result holds `rounded_scores`, and has `points(new)`, `predict(new)` and `explain(patient)`.

    >>> import medstat as ms
    >>> biopsy = ms.load_dataset("biopsy")
    >>> table = ms.score_table(biopsy, "diagnosis", ["cell_size"], cuts={"cell_size": [3]})
    >>> table.points({"cell_size": 5}).to_dict("records")
    [{'benign': 0, 'malignant': 10}]
    """
    sample = sign_sample(data, outcome, predictors, cuts, categorical, patient)
    rows, sizes = rows_of(sample), np.bincount(sample.y)
    levels = [len(sign.levels or ()) for sign in sample.coding.variables()]
    model = _model(sample.coding, count_levels(rows, levels, len(sizes)), sizes, priors, floor)
    return ScoreTable(replace(model, known=Training(sample, rows, model.rule.relearn)))


def score_table_from_counts(
    counts: pd.DataFrame, *, priors: Priors = "equal", floor: float | None = None
) -> "ScoreTable":
    """Build a score table from `counts`: the columns `sign`, `level`, and one for each class.

    `priors`, `floor` and the result are as in `score_table`. A class's size is taken to be its
    largest total over the signs.

    >>> import medstat as ms
    >>> ms.score_table_from_counts(ms.load_dataset("heart_signs")).classes
    ['ASD', 'VSD', 'PDA', 'PS']
    """
    coding, parts = read_counts(counts)
    sizes = np.max([part.sum(axis=0) for part in parts], axis=0).astype(int)
    return ScoreTable(_model(coding, parts, sizes, priors, floor))


def _model(
    coding: Coding, counts: list[Array], sizes: Array, priors: Priors, floor: float | None
) -> Model:
    if floor is not None and not (is_number(floor) and 0 <= floor < 1):
        raise refusal("floor must be a frequency from 0 to below 1, not {x!r}.", x=floor)
    names = coding.outcome.levels or ()
    for term, part in zip(coding.terms, counts, strict=True):
        if not (totals := part.sum(axis=0)).all():
            raise refusal(
                "The sign {sign!r} is not recorded for any patient of class {name!r}, so it has "
                "no frequencies there. Leave the sign out.",
                sign=term.name,
                name=names[totals.argmin()],
            )
    classes = with_priors(priors, names, sizes)
    rule = ScoreRule(counts, classes.priors, floor)
    return Model(coding, list(range(len(counts))), rule, int(sizes.sum()), classes=classes)


class ScoreTable(Classifier):
    """A table of whole numbers to add up. The largest total wins, and in a tie the first class."""

    predict_proba = predict_proba

    @property
    def counts(self) -> pd.DataFrame:
        """The number of patients at each level of each sign, by class."""
        return self._frame(np.concatenate(self._model.rule.counts)).astype(int)

    @property
    def frequencies(self) -> pd.DataFrame:
        """p(level | class) as a proportion, each sign over its own total, before any floor."""
        return self._frame(np.concatenate([*map(formulas.frequencies, self._model.rule.counts)]))

    @property
    def scores(self) -> pd.DataFrame:
        """The scores of 10.2 after the floor, unrounded. The posteriors come from these."""
        return self._frame(np.delete(self._model.rule.table, self._model.rule.firsts - 1, axis=0))

    @property
    def rounded_scores(self) -> pd.DataFrame:
        """The whole-number scores that are added at the bedside. The calls come from these."""
        return integers(self._frame(whole(self.scores.to_numpy())))

    def points(self, new: Patients) -> pd.DataFrame:
        """Each new patient's whole-number total by class, with the prior's score if unequal."""
        totals, index = self._model.on_new(new, self._model.rule.points)
        return integers(pd.DataFrame(totals, index, self.classes))

    def _frame(self, values: Array) -> pd.DataFrame:
        return pd.DataFrame(values, finding_index(self._model.variables), self.classes)
