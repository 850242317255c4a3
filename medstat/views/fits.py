"""What the views of all fits say: the patients, the coding, the priors and any threshold."""

from collections.abc import Callable, Iterator, Sequence
from typing import Any

import numpy as np
import pandas as pd

from medstat.design.sample import Sample
from medstat.language import N_, _, either, listed, paragraph
from medstat.models.model import Model
from medstat.report.numbers import RATIO
from medstat.views.selection import search_view
from medstat.views.view import View, Words, when

INDENT = "\u2003\u2003"
DEPENDENT = N_("Tests that assume independent rows were omitted.")
PRIORS = {
    "equal": N_("Posteriors assume equal prior probabilities."),
    "given": N_("Posteriors assume the prior probabilities {values}."),
    "proportional": N_("Posteriors assume priors proportional to the class sizes ({values})."),
}


class FitView(View):
    """A view of a fit, or of something computed from one."""

    def __init__(self, result: Any) -> None:
        self.model = model = result._model
        self.outcome, self.search = model.coding.outcome.label, search_view(result)
        names, classes = listed(term.name for term in model.coding.terms), either(model.names)
        super().__init__(result, outcome=self.outcome, n=model.n, names=names, classes=classes)

    def patients(self) -> str:
        """How many patients were used, and why the others were not."""
        if not self.model.known:
            return self.say("Built from {n:,} patients, whose rows it does not hold.")
        return _used(self.model.sample)

    def sample_methods(self) -> Words:
        if not (known := self.model.known):
            return [self.say("The analysis used {n:,} patients.")]
        part = _("The model was built on {n:,} of the patients used.", n=known.sample.n_patients)
        used = _used(known.whole or known.sample)
        return [used, *when(self.model.clustered, _(DEPENDENT)), *when(known.whole, part)]

    def coding_notes(self, references: bool = True) -> Words:
        """The reference levels, scores, cuts and knots of the model's variables."""
        variables = self.model.variables
        firsts = [f"{v.name} = {v.levels[0]}" for v in variables if v.levels and not v.is_sign]
        if firsts and references:
            yield _("Reference levels: {levels}.", levels=_("; ").join(firsts))
        for v in [self.model.coding.outcome, *variables]:
            if v.scores:
                scores = _(", ").join(f"{level} = {score:g}" for level, score in v.scores.items())
                yield _("Scores for {name}: {scores}.", name=v.name, scores=scores)
            if v.cuts:
                cuts = listed(f"{cut:.12g}" for cut in v.cuts)
                yield _("Levels of {name} were cut at {cuts}.", name=v.name, cuts=cuts)
            if v.knots:
                said = N_(
                    "The restricted cubic spline of {name} (Harrell's basis) had knots at {x}."
                )
                yield _(said, name=v.label, x=listed(f"{k:.4g}" for k in v.original(v.knots)))

    def column_sizes(self) -> np.ndarray:
        """How large a value each of the model's columns commonly takes."""
        if not self.model.known:
            return np.full(len(self.model.columns), 1000)
        moments = self.model.training.rows.moments
        return (np.abs(moments.means) + moments.spread / np.sqrt(moments.n))[self.model.columns]

    def journal_rows(
        self, terms: Sequence[int], row: Callable[[int], list[str]], reference: list[str]
    ) -> Iterator[list[str]]:
        """A row for each column of some terms; a factor's levels stand under its name."""
        for term in (self.model.coding.terms[i] for i in terms):
            labels, levels = term.labels, term.variables[0].levels
            if levels and not term.parents:
                first, *labels = (f"{INDENT}{level}" for level in levels)
                yield from ([term.name, *[""] * len(reference)], [first, *reference])
            yield from ([label, *row(j)] for label, j in zip(labels, term.columns, strict=True))


def _used(sample: Sample) -> str:
    counted = [_("{name} (n = {n:,})", name=name, n=n) for name, n in sample.missing.items()]
    names, given = either(counted if len(counted) > 1 else sample.missing), len(sample.table)
    sizes = {"n": sample.n, "k": sample.n_patients, "given": given, "lost": given - sample.n}
    if sample.patients is not None:
        used = _("The analysis used {n:,} rows from {k:,} patients.", **sizes)
        lost = N_("It excluded {lost:,} of {given:,} rows in which {x} was missing.")
        return paragraph([used, *when(sample.missing, _(lost, x=names, **sizes))])
    some = N_(
        "The analysis used {n:,} of {given:,} patients, excluding {lost:,} in whom {x} was missing."
    )
    return _(some if sample.missing else N_("The analysis used {n:,} patients."), x=names, **sizes)


def with_intercept(frame: pd.DataFrame) -> pd.DataFrame:
    """A table of coefficients with its first row's label translated."""
    return frame.set_axis([_("Intercept"), *frame.index[1:]])


def errors_note(model: Model) -> list[str]:
    """How the standard errors differ from the textbook's, if they do."""
    if model.clustered:
        return [_("Standard errors are cluster-robust, by patient.")]
    return when(model.robust, _("Standard errors are robust to unequal variance (HC3)."))


def priors_note(model: Model) -> Words:
    """The priors that any posterior assumes."""
    if kind := model.classes.kind:
        pairs = zip(model.names, map(RATIO, model.classes.priors), strict=True)
        yield _(PRIORS[kind], values=listed(_("{p} for {name}", name=k, p=p) for k, p in pairs))


def threshold_note(model: Model) -> Words:
    """The threshold from which a rule calls a patient positive, if one was set."""
    if chosen := model.threshold:
        name, p = model.names[chosen.code], chosen.posterior
        yield _("A patient is called {name} from a posterior of {p:.4g} upwards.", name=name, p=p)
        yield from when(chosen.youden, _("That threshold had the largest Youden index."))
