"""What every classifier shares: priors, calls, posteriors and a chosen threshold."""

import warnings
from collections.abc import Mapping
from copy import copy
from dataclasses import replace
from functools import partial
from typing import Any, Self, TypeAlias

import numpy as np
import pandas as pd
from numpy import ndarray as Array
from scipy import special

from medstat.design import Patients, Sample
from medstat.design.columns import MISSING
from medstat.design.options import is_number, require_choice, require_share
from medstat.discriminant.explanation import Explanation, Nomogram, explain
from medstat.engine.rules import decide, posteriors
from medstat.errors import DataError, refusal
from medstat.language import N_, _, ngettext, some
from medstat.models import members
from medstat.models.fitting import fitted
from medstat.models.model import Classes, Model, Threshold, best_cut
from medstat.models.refusals import require_two
from medstat.models.selection import Selection
from medstat.result import Result

Priors: TypeAlias = str | Mapping[Any, float] | pd.Series


class Classifier(Result):
    """A rule that assigns each patient to one of `classes`."""

    n, used = property(members.n), property(members.used)

    def __init__(self, model: Model) -> None:
        self._model = model

    @property
    def classes(self) -> list[Any]:
        """The classes, in category order if there is one, else sorted."""
        return self._model.names

    @property
    def priors(self) -> pd.Series:
        """Each class's prior probability, which every posterior assumes."""
        return pd.Series(self._model.classes.priors, self.classes, name="prior")

    @property
    def threshold(self) -> float | None:
        """The posterior from which `with_threshold` calls a patient positive, or None."""
        return self._model.threshold.posterior if self._model.threshold else None

    def predict(self, new: Patients) -> pd.Series:
        """The class of each new patient; missing where the rule cannot say."""
        votes, index = self._model.on_new(new, self._model.caller.votes)
        codes, tied = decide(votes)
        if tied.any():
            message = ngettext(
                "Classes tie for {n} patient, at index {label!r}; a tie goes to the first class.",
                "Classes tie for {n:,} patients, first at index {label!r}; a tie goes to the "
                "first class.",
                int(tied.sum()),
                label=index[np.flatnonzero(tied)[:1]].tolist()[0],
            )
            warnings.warn(message, stacklevel=2)
        return named(self._model, codes, index)

    def with_threshold(self, positive: Any, threshold: float | str) -> Self:
        """A rule for two classes that calls `positive` from this posterior upwards.

        `threshold="youden"` chooses the one with the largest sensitivity + specificity, and
        validation repeats that choice.
        """
        model, code = self._model, positive_code(self._model, positive)
        require_posteriors(model)
        require_two(model.coding)
        if isinstance(threshold, str):
            require_choice("threshold", threshold, ["youden"])
            cut = best_cut(model.rule, model.training.rows, model.columns, code)
            chosen = Threshold(code, float(special.expit(cut)), cut, True)
        else:
            require_share("threshold", threshold)
            chosen = Threshold(code, float(threshold), float(special.logit(threshold)), False)
        rule = copy(self)
        rule._model = replace(model, threshold=chosen)
        return rule

    def explain(self, patient: Patients) -> Explanation:
        """What each of one patient's findings contributes to her call."""
        return explain(self._model, patient)

    def nomogram(self, positive: Any = None) -> Any:
        """A chart that turns findings into the probability of `positive`, for two classes.

        A distance rule has no probabilities, so its chart shows the cut-off.
        """
        code = self._model.positive if positive is None else positive_code(self._model, positive)
        return Nomogram(self._model, code).plot()


def predict_proba(rule: Classifier, new: Patients) -> pd.DataFrame:
    """Each new patient's posterior probability of each class, given the rule's `priors`."""
    model = rule._model
    require_posteriors(model)
    return posterior_table(model, *model.on_new(new, model.rule.predict))


def classifier(sample: Sample, rule: Any, priors: Priors, search: Selection | None = None) -> Model:
    """Learn a `rule` that takes priors."""
    if not sample.coding.terms:
        raise refusal("There is nothing to classify by. Name at least one predictor.")
    classes = with_priors(priors, sample.coding.outcome.levels or (), np.bincount(sample.y))
    learn, spare = partial(rule, priors=classes.priors), len(classes.sizes)
    return fitted(sample, learn, search, spare, classes=classes)


def with_priors(priors: Priors, names: tuple[Any, ...], sizes: Array) -> Classes:
    """The classes, with the priors that the user asked for."""
    if isinstance(priors, str) and priors in ("equal", "proportional"):
        weights = sizes if priors == "proportional" else np.ones(len(names))
        return Classes(sizes, weights / weights.sum(), priors)
    given = dict(priors.items()) if isinstance(priors, Mapping | pd.Series) else {}
    if set(given) != set(names):
        raise refusal(
            "priors must be 'equal', 'proportional' or a dict that names each of the classes "
            "{names} and no other, not {x!r}.",
            names=some(names),
            x=priors,
        )
    values = [given[name] for name in names]
    if not all(is_number(p) and p > 0 for p in values) or abs(sum(values) - 1) > 0.011:
        raise refusal("priors must be probabilities above 0 that add up to 1, not {x!r}.", x=given)
    return Classes(sizes, np.array(values, float) / sum(values), "given")


def positive_code(model: Model, positive: Any) -> int:
    """The position of the class that counts as positive."""
    if positive not in model.names:
        message = N_("The positive class must be one of {names}, not {x!r}.")
        raise refusal(message, names=some(model.names), x=positive)
    return model.names.index(positive)


def require_posteriors(model: Model, error: type[Exception] = DataError) -> None:
    if not model.classes.kind:
        raise error(_("A distance rule has no posteriors. Use bayes_discriminant."))


def posterior_table(model: Model, predicted: Array, index: pd.Index) -> pd.DataFrame:
    """A rule's predictions as posteriors. The table's corner names the priors that they assume."""
    priors = ", ".join(f"{prior:.3g}" for prior in model.classes.priors)
    corner = _("equal priors") if model.classes.kind == "equal" else _("priors {x}", x=priors)
    values = posteriors(predicted[:, : len(model.names)])
    return pd.DataFrame(values, index, pd.Index(model.names, name=corner), copy=False)


def named(model: Model, codes: Array, index: pd.Index) -> pd.Series:
    """Class codes as class names."""
    names = pd.Series(model.names)
    if (codes == MISSING).any() and names.dtype.kind in "iub":
        names = names.astype(object)  # else class 1 would become 1.0
    taken = names.array.take(codes, allow_fill=True)
    return pd.Series(taken, index, name=model.coding.outcome.name)
