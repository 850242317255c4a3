"""Views of how well a fit does: its prediction error, or its agreement with the truth."""

from typing import Any

import numpy as np

from medstat.engine.logistic import LogisticRule
from medstat.language import N_, _, listed, ngettext, paragraph
from medstat.models.model import Model
from medstat.report import plots
from medstat.report.numbers import PERCENT, RATIO, SHORT, WHOLE, with_interval
from medstat.report.table import Table
from medstat.result import view_of
from medstat.validation.refitting import Refitter
from medstat.validation.uncertainty import RESAMPLES
from medstat.views.fits import threshold_note
from medstat.views.view import Blocks, View, Words, one_row, table, when

MOST_NAMED = 8  # with more terms than this, a caption only counts them
SCHEMES = {
    "resubstitution": N_("Resubstitution"),
    "leave_one_out": N_("Leave-one-out"),
    "folds": N_("{k}-fold cross-validation"),
    "strata": N_("{k}-fold cross-validation"),
}
HOW = {
    "resubstitution": N_(
        "Performance was assessed by resubstitution of the patients who built the model, which is "
        "optimistic."
    ),
    "leave_one_out": N_("Performance was assessed by leave-one-out cross-validation."),
    "folds": N_("Performance was assessed by {k}-fold cross-validation (seed {seed})."),
    "strata": N_("Performance was assessed by stratified {k}-fold cross-validation (seed {seed})."),
    "split": N_(
        "A random {n:,} patients were set aside (seed {seed}), and the model was built on the "
        "rest and then tried on them."
    ),
    "seen": N_(
        "The model was applied unchanged to {rows:,} rows, of which {seen:,} belong to patients "
        "who built it, so the result is optimistic."
    ),
    "namesakes": N_(
        "The model was applied unchanged to {rows:,} rows, taken to be of other patients although "
        "{namesakes:,} have a training patient's number."
    ),
    "table": N_("The model was applied unchanged to a table of {rows:,} rows."),
}


class TrialView(View):
    """A view of predictions set beside the truth."""

    heading = N_("{scheme}: {fit}")

    def __init__(self, result: Any, trial: Any = None) -> None:
        self.trial = trial = trial or result._trial
        self.model, self.trials = trial.model, [trial]
        k, n = trial.fold is not None and trial.fold.max() + 1, trial.count(slice(None))
        self.scheme = _(SCHEMES.get(trial.scheme, N_("Hold-out validation")), k=k)
        super().__init__(result, scheme=self.scheme, fit=view_of(trial.fit).title(), k=k, n=n)
        self.fields |= {"seed": trial.seed, "seen": trial.seen, "namesakes": trial.namesakes}
        self.fields |= {"rows": len(trial.truth), "outcome": self.model.coding.outcome.label}

    def source(self) -> str:
        """Which fit this is about, and how it was tried."""
        return source(self.scheme, self.trial.fit)

    def how(self) -> Words:
        """How the predictions were made."""
        others = ngettext(
            "The model was applied unchanged to {n} other patient.",
            "The model was applied unchanged to {n:,} other patients.",
            self.fields["n"],
        )
        yield others if self.trial.scheme == "others" else self.say(HOW[self.trial.scheme])
        if self.trial.refitted:
            yield from repeated(self.model)
        elif self.trial.scheme == "split" and self.model.selection:
            yield _("The selection of variables was repeated in the training part.")

    def methods(self) -> Words:
        n = int((~self.trial.scored).sum())
        lost = ngettext("{n} row could not be scored.", "{n:,} rows could not be scored.", n)
        return [*self.how(), *when(n, lost)]

    def preamble(self) -> Blocks:
        trial, n = self.trial, int(self.trial.scored.sum())
        scored = ngettext("{n} patient scored.", "{n:,} patients scored.", n)
        if trial.patients is not None:
            scored = _("{n:,} rows from {k:,} patients scored.", n=n, k=trial.count(trial.scored))
        a, b = (~trial.known).sum(), (trial.known & ~trial.scored).sum()
        lost = _("Not scored: {a:,} with no true outcome, {b:,} with no prediction.", a=a, b=b)
        yield paragraph([*self.how(), scored, *when(a or b, lost)])
        yield from mishaps(trial.refitter) if trial.refitter else []

    def tried(self) -> Blocks:
        """After a split, the refit that was tried, which is not the fit that was passed."""
        if self.trial.scheme == "split":
            yield _("The model that was tried is this refit, which the result holds as `fit`.")
            yield from view_of(self.trial.fit).rule()

    def intervals(self) -> str:
        if self.trial.seen:
            return _("There are no intervals, as these patients say little about new ones.")
        if self.trial.simple:
            return _("Intervals for proportions are Wilson's.")
        if not self.trial.refitted:
            said = N_(
                "Intervals are Wilson's, at the effective sample size found from {n} bootstrap "
                "resamples of the patients."
            )
            return _(said, n=RESAMPLES)
        said = N_(
            "Cross-validated intervals are Wilson's, at the effective sample size found from the "
            "out-of-bag variance over {n} bootstrap refits, and centred by Burman's correction."
        )
        empty = _(
            "No variable was chosen, so they extend to the values of calling everybody alike."
        )
        return paragraph([_(said, n=RESAMPLES), *when(not self.model.chosen, empty)])


class PredictionErrorView(TrialView):
    def blocks(self) -> Blocks:
        return [*self.paper(), *self.tried()]

    def paper(self) -> Blocks:
        note = _(
            "RMSE divides by the number of patients scored. R² compares the errors with the spread "
            "about their mean, and is negative if that mean predicts better."
        )
        errors = {"rmse": self.result.rmse, "r2": self.result.r2}
        title = self.say("Error in predicting {outcome}")
        return [*self.preamble(), one_row(title, errors, self.source(), note)]

    def working(self) -> Blocks:
        return [self.plot()]

    def plot(self) -> Any:
        x, y = self.trial.predicted[self.trial.scored], self.trial.truth[self.trial.scored]
        labels = self.say("Predicted {outcome}"), self.say("Observed {outcome}")
        alt = self.say("Observed against predicted {outcome}, with the line of perfect prediction.")
        return plots.scatters(alt, plots.Scatter(x, y, *labels, 1))


class AgreementView(TrialView):
    def blocks(self) -> Blocks:
        return [*self.preamble(), *self.working(), *self.tried()]

    def working(self) -> Blocks:
        title = _("True class (rows) against predicted class (columns)")
        about = paragraph([self.source(), *threshold_note(self.model)])
        yield Table(title, self.result.confusion.rename_axis(_("true")), [about], WHOLE)
        frame = self.result.agreement.set_axis([*self.model.names, _("overall")])
        notes = [paragraph([self.intervals(), self._kappa(RATIO)])]
        if tied := self.trial.calls[1].sum():
            notes.append(_("Ties between classes, which go to the first class: {n:,}.", n=tied))
        title = _("Agreement with the true class")
        yield table(title, frame, *notes, ci_low=PERCENT, ci_high=PERCENT)

    def paper(self) -> Blocks:
        n, accuracy = self.result.n, self.result.accuracy
        low, high = self.result.accuracy_interval
        right, share = round(accuracy * n), with_interval(accuracy, low, high, PERCENT)
        said = _("The rule was right for {right:,} of {n:,}: {x}.", right=right, n=n, x=share)
        return [*self.preamble(), paragraph([said, self._kappa(SHORT)])]

    def methods(self) -> Words:
        kappa = _("Agreement is given with Cohen's kappa.")
        return [*super().methods(), kappa, *when(not self.trial.seen, self.intervals())]

    def plot(self) -> Any:
        alt = paragraph([_("Counts of patients by true and predicted class."), self.source()])
        return plots.grid(alt, self.result.confusion, _("Predicted class"), _("True class"))

    def _kappa(self, style: Any) -> str:
        return _("Cohen's kappa = {kappa}.", kappa=style(self.result.kappa) or _("undefined"))


def source(scheme: str, fit: Any) -> str:
    """Name a fit by its kind and its terms, since a study may have several of one kind."""
    terms, kind = [term.name for term in fit._model.terms], view_of(fit).title()
    if not terms:
        return _("{scheme}: {fit}, with no predictor.", scheme=scheme, fit=kind)
    names = listed(terms) if len(terms) <= MOST_NAMED else _("{n:,} terms", n=len(terms))
    return _("{scheme}: {fit}, from {names}.", scheme=scheme, fit=kind, names=names)


def repeated(model: Model) -> Words:
    """What a refit learns afresh besides the coefficients, and what it holds fixed."""
    if model.selection:
        yield _("Each refit repeated the selection of variables.")
    if getattr(model.rule, "tuned", False):
        yield _("Each refit chose the amount of shrinkage afresh.")
    if model.threshold and model.threshold.youden:
        yield _("Each refit chose the threshold afresh.")
    if model.classes and np.ptp(model.classes.priors) and not isinstance(model.rule, LogisticRule):
        yield _("The priors were held at their full-sample values.")
    if model.clustered:
        yield _("A patient's rows were kept together.")


def mishaps(refitter: Refitter) -> Words:
    """What befell the refits."""
    if refitter.reduced:
        reduced = ngettext(
            "{n} refit lost a rare level or class, and went on without it.",
            "{n:,} refits lost a rare level or class, and went on without it.",
            refitter.reduced,
        )
        effect = _(
            "A patient of a lost class counts as misclassified; one with a lost level that the "
            "model needs is not scored."
        )
        yield paragraph([reduced, effect])
    if refitter.failed:
        yield ngettext(
            "{n} refit could not be fitted and gave no predictions. The reason: {reason}",
            "{n:,} refits could not be fitted and gave no predictions. The first reason: {reason}",
            refitter.failed,
            reason=refitter.reason(),
        )
