"""Selecting terms on a sample, in a way that can be repeated on any fold of it."""

from collections.abc import Sequence
from dataclasses import replace
from functools import cached_property

import numpy as np
import pandas as pd
from numpy import ndarray as Array

from medstat.design import Keys, Sample
from medstat.design.options import is_number, require_choice
from medstat.engine.rows import Rows, Unfit
from medstat.engine.search import ENTER, REMOVE, Plan, Search
from medstat.engine.sweep import aliased
from medstat.errors import refusal
from medstat.models.frames import Columns
from medstat.models.refusals import explained


def rows_of(sample: Sample) -> Rows:
    """The sample as the engine takes it."""
    return Rows(sample.source, sample.coding.width, sample.single_columns, sample.patients)


def plan_of(sample: Sample, keep: Sequence[int]) -> Plan:
    """A sample's terms as the engine takes them."""
    terms = sample.coding.terms
    return Plan([term.columns for term in terms], [term.parents for term in terms], keep)


class Selection:
    """The terms that a search chooses among, and those `chosen` on the whole sample."""

    def __init__(self, sample: Sample, keep: Keys) -> None:
        self.coding, self.sample = sample.coding, sample.centred()
        if not self.coding.terms:
            raise refusal("There is nothing to select from. Name at least one predictor.")
        self.rows, self.plan = rows_of(self.sample), plan_of(sample, self.coding.kept(keep))

    def run(self) -> None:
        plain = [i for i, term in enumerate(self.coding.terms) if not term.parents]
        try:
            self.rows.require_varying([*self.coding.columns(plain), self.coding.width])
            self.chosen = self.first_choice()
        except Unfit as unfit:
            raise explained(unfit, self.coding) from None

    def first_choice(self) -> list[int]:
        """Search the whole sample, and keep an account of it."""
        raise NotImplementedError

    def choose(self, rows: Rows) -> list[int]:
        """The terms that the same search chooses on other rows."""
        raise NotImplementedError

    @cached_property
    def wide(self) -> list[list[int]]:
        """The columns of each wide term that the sample can estimate, after its parents'."""
        coding, correlations = self.coding, self.rows.moments.correlations()
        terms = [term for term in coding.terms if len(term.columns) > 1]
        sets = [[*coding.columns(term.parents), *term.columns] for term in terms]
        return [columns for columns in sets if not aliased(correlations, columns).any()]

    def surviving(self, correlations: Array) -> list[list[int]]:
        """Each term's columns, without those that a fold lacks because it has lost a rare level."""
        lost = {j for own in self.wide for j in np.array(own)[aliased(correlations, own)]}
        return [[j for j in columns if j not in lost] for columns in self.plan.columns]

    def barred(self) -> list[str]:
        """The terms that the final model could not have taken."""
        correlations, barred = self.rows.moments.correlations(), []
        for i, term in enumerate(self.coding.terms):
            columns = self.coding.columns([*sorted({*self.chosen, *term.parents}), i])
            if i not in self.chosen and aliased(correlations, columns)[-len(term.columns) :].any():
                barred.append(term.name)
        return barred


class Stepwise(Selection):
    """Forward, backward or stepwise selection by F tests."""

    def __init__(self, sample: Sample, direction: str, enter: float, remove: float, keep: Keys):
        require_choice("direction", direction, ("both", "forward", "backward"))
        for name, x in (("enter", enter), ("remove", remove)):
            if not (is_number(x) and 0 < x <= 1):
                raise refusal("{name} is a P value above 0 and up to 1, not {x!r}.", name=name, x=x)
        if direction == "both" and enter > remove:
            raise refusal(
                "The entry level (enter={enter}) is above the removal level (remove={remove}), so "
                "a term between them would enter and leave for ever. Raise remove or lower enter.",
                enter=enter,
                remove=remove,
            )
        super().__init__(sample, keep)
        self.plan = replace(self.plan, direction=direction, enter=enter, remove=remove)
        self.run()

    def first_choice(self) -> list[int]:
        start, correlations = self.coding.columns(self.plan.start), self._correlations(self.rows)
        k = len(correlations) - self.coding.width
        self.rows.require(max(len(start), 1) + k + 1)
        self.search = Search(correlations, k, self.sample.n, self.plan)
        self.total = np.linalg.det(correlations[-k:, -k:]) if k > 1 else 1.0
        if self.search.lost:
            self.rows.factor(start)
            raise refusal(
                "{name!r} is too nearly dependent on the predictors before it for a search to "
                "start from. Leave it out, or centre it.",
                name=self.coding.labels[self.search.lost[0]],
            )
        return np.flatnonzero(self.search.inside).tolist()

    def choose(self, rows: Rows) -> list[int]:
        correlations = self._correlations(rows)
        k = len(correlations) - self.coding.width
        plan = replace(self.plan, columns=self.surviving(correlations))
        if plan.direction == "backward":
            rows.require(sum(map(len, plan.columns)) + k + 1)
        # Resamples repeat patients, so a search can run on until nothing varies within the
        # classes. It stops short of that: to drop the resample would hide overfitting.
        cautious = self.coding.outcome.levels is not None
        inside = Search(correlations, k, rows.moments.n, plan, cautious).inside
        return sorted({*np.flatnonzero(inside).tolist(), *plan.keep})

    def progress(self) -> Array:
        """At the start and after each step: the share left unexplained, and the model's size."""
        return np.array([(r.left / self.total, r.size) for r in self.search.rounds]).T

    def steps(self, layout: Columns, *more: Array) -> pd.DataFrame:
        """A row per step: its action, term, F and P, and `more` columns."""
        moves = [(r, REMOVE if r.leaves else ENTER) for r in self.search.rounds[:-1]]
        f, _, _, p = np.array([r.tests[side] for r, side in moves], float).reshape(-1, 4).T
        if self.sample.patients is not None:  # they guide the search, but are not valid tests
            f[:] = p[:] = np.nan
        actions = [("remove", "enter")[side] for _, side in moves]
        names = [self.coding.terms[r.terms[side]].name for r, side in moves]
        index = pd.RangeIndex(1, len(moves) + 1, name="step")
        return layout.frame([actions, names, f, p, *more], index)

    def _correlations(self, rows: Rows) -> Array:
        """With classes, the outcomes are those present but the first."""
        correlations, width = rows.moments.correlations(), rows.width
        if not rows.moments.varies[width:].any():
            raise Unfit("one")
        if self.coding.outcome.levels is None:
            return correlations
        index = np.append(range(width), width + np.flatnonzero(rows.moments.varies[width:])[1:])
        return correlations.take(index, 0).take(index, 1)
