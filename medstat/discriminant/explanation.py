"""A linear rule taken apart: for one patient, or for every finding as a nomogram."""

from typing import Any, NamedTuple

import numpy as np
import pandas as pd
from numpy import ndarray as Array

from medstat import formulas
from medstat.design.coding import Variable
from medstat.design.columns import MISSING, Patients, as_table
from medstat.engine.rules import LinearScores, decide, log_odds, posteriors
from medstat.engine.scores import TO_LOG, ScoreRule
from medstat.errors import refusal
from medstat.language import some
from medstat.models.frames import finding_index, integers
from medstat.models.model import Model
from medstat.models.refusals import require_two
from medstat.result import Result


class Explanation(Result):
    """One patient's path through a rule, and the class `predicted` for her.

    A score table adds whole numbers. Any other linear rule adds each finding's share of the
    class's log odds, measured from the average patient.
    """

    def __init__(self, model: Model, patient: pd.DataFrame, scores: pd.DataFrame, start: Array):
        self._model, self._patient, self._scores, self._start = model, patient, scores, start
        self._predicted = model.on_new(patient, model.caller.predict)[0]
        code, self._tied = (part[0] for part in decide(self._predicted[:, -len(start) :]))
        self.predicted = None if code == MISSING else model.names[code]

    @property
    def scores(self) -> pd.DataFrame:
        """What each finding adds for each class."""
        return self._scores.copy()

    @property
    def totals(self) -> pd.Series:
        """Their sums, added to the prior's score or to the average patient's log odds."""
        return (self._scores.sum() + self._start).rename("total")

    @property
    def posterior(self) -> pd.Series:
        """The probability of each class, given the rule's priors."""
        scores = self._predicted[:, : len(self._start)]
        return pd.Series(posteriors(scores)[0], self._model.names, name="posterior")


class Scale(NamedTuple):
    """Some values of one variable, and what each adds to the log odds."""

    variable: Variable
    values: list[Any]
    added: Array


class Nomogram(Result):
    """A scale for each variable, and the `start` from which the log odds of class `code` add up."""

    def __init__(self, model: Model, code: int) -> None:
        _require_linear(model)
        require_two(model.coding)
        if not model.terms or model.interacts:
            raise refusal("A nomogram needs a rule with predictors, and without interactions.")
        rule, self._model, self.code = model.rule, model, code
        if isinstance(rule, ScoreRule):
            parts = np.split(log_odds(rule.table * TO_LOG, self.code), rule.firsts[1:] - 1)
            pairs = zip(model.variables, parts, strict=True)
            self.scales = [Scale(v, list(v.levels or ()), part[1:]) for v, part in pairs]
            self.start = log_odds(np.log(rule.priors), self.code)
        else:
            self.scales = [self._scale(i) for i in model.chosen]
            self.start = log_odds(rule.constants, self.code)
        if not all(np.isfinite(scale.added).all() for scale in self.scales):
            raise refusal("A finding that rules a class out has no place on a scale. Use a floor.")

    def _scale(self, term: int) -> Scale:
        model, own = self._model, self._model.positions([term])
        variable = model.coding.terms[term].variables[0]
        values = list(variable.levels or variable.scores or ())
        if variable.is_measured:
            values = variable.original(np.linspace(*model.ranges[variable.key], 201)).tolist()
        x = np.atleast_2d(variable.columns(variable.read(pd.Series(values)))).T
        scores = (x - model.rule.centre[own]) @ model.rule.weights[:, own].T
        return Scale(variable, values, log_odds(scores, self.code))


def explain(model: Model, patient: Patients) -> Explanation:
    """The result behind `Classifier.explain`."""
    _require_linear(model)
    if len(table := as_table(patient)) != 1:
        raise refusal("explain takes one patient, not {n:,}. Pass one row.", n=len(table))
    if absent := [v.name for v in model.variables if v.name not in table]:
        raise refusal("The patient lacks {x}. Give None for a missing sign.", x=some(absent))
    x, rule = model.on_new(table, np.copy, warn=False)[0][0], model.rule
    if isinstance(rule, ScoreRule):
        return _explain_signs(model, table, x.astype(int))
    require_two(model.coding)
    if lacking := [v.name for v in model.variables if table[v.name].isna().any()]:
        raise refusal("This rule needs a value for {x}.", x=some(lacking))
    parts = (rule.weights - rule.weights[::-1]) * (x - rule.centre)
    rows = [parts[:, model.positions([i])].sum(axis=1) for i in model.chosen]
    scores = pd.DataFrame(rows, [term.name for term in model.terms], model.names, float)
    return Explanation(model, table, scores, rule.constants - rule.constants[::-1])


def printed_scores(model: Model) -> tuple[Array, Array]:
    """A score table's rows and its priors' scores: whole numbers, unless there is a threshold."""
    rule = model.rule
    if model.threshold:
        return rule.table, formulas.score(rule.priors)
    return rule.rounded, rule.prior_points


def _explain_signs(model: Model, table: pd.DataFrame, codes: Array) -> Explanation:
    if not len(known := np.flatnonzero(codes != MISSING)):
        raise refusal("Every sign is missing for this patient. Give at least one.")
    rows, start = printed_scores(model)
    slots = model.rule.firsts[known] + codes[known]
    findings = finding_index(model.variables)[slots - known - 1]
    scores = pd.DataFrame(rows[slots], findings, model.names)
    return Explanation(model, table, scores if model.threshold else integers(scores), start)


def _require_linear(model: Model) -> None:
    if not isinstance(model.rule, LinearScores | ScoreRule):
        raise refusal("A quadratic rule is not a sum of its findings. Use covariance='pooled'.")
