"""Views of a rule as a test: its accuracy, calibration, net benefit, and comparison with others."""

from typing import Any

import pandas as pd

from medstat.language import N_, _, listed, paragraph
from medstat.report import numbers, plots
from medstat.report.numbers import PERCENT, RATIO, SHORT, STATISTIC, with_interval
from medstat.report.table import Table
from medstat.validation.roc import uses_own_folds
from medstat.views.fits import priors_note, threshold_note
from medstat.views.validation import TrialView, source
from medstat.views.view import Blocks, View, Words, cells, table, unrounded, when

MEASURES = {
    "sensitivity": (N_("Sensitivity"), PERCENT),
    "specificity": (N_("Specificity"), PERCENT),
    "lr_positive": (N_("Positive likelihood ratio"), STATISTIC),
    "lr_negative": (N_("Negative likelihood ratio"), STATISTIC),
    "ppv": (N_("Positive predictive value"), PERCENT),
    "npv": (N_("Negative predictive value"), PERCENT),
    "auc": (N_("Area under the ROC curve"), SHORT),
    "intercept": (N_("Calibration intercept"), STATISTIC),
    "slope": (N_("Calibration slope"), STATISTIC),
    "brier": (N_("Brier score"), SHORT),
}
FLAT = N_("With no overlap DeLong's interval has no width, which overstates certainty.")


class TestView(TrialView):
    """A view of a validation for one positive class."""

    def __init__(self, result: Any, trial: Any = None, code: int | None = None) -> None:
        super().__init__(result, trial)
        self.code = result._code if code is None else code
        ill = self.trial.truth[self.trial.scored] == self.code
        subject = self.say("{outcome} = {name}", name=self.model.names[self.code])
        self.fields |= {"subject": subject, "ill": ill.sum(), "well": (~ill).sum()}

    def caption(self, *sentences: str) -> str:
        """A note or caption that can be read alone: it names the rule and its validation."""
        counted = self.say("{ill:,} patients with {subject}, {well:,} without.")
        if self.trial.patients is not None:
            counted = self.say("{ill:,} rows with {subject}, {well:,} without.")
        return paragraph([*map(self.say, sentences), self.source(), counted])

    def opening(self) -> str:
        return paragraph(TrialView.methods(self))

    def named(self) -> pd.DataFrame:
        return self.result.table.rename(lambda key: _(MEASURES[key][0]))

    def printed(self, notes: Words, fractions: dict[str, str]) -> Blocks:
        """The measures as a journal prints them, with the counts behind any proportions."""
        frame, rows = self.result.table, []
        for key, x, low, high in frame.itertuples():
            (name, style), counts = MEASURES[key], when(fractions, fractions.get(key, ""))
            rows.append([_(name), *counts, with_interval(x, low, high, style) or _("undefined")])
        estimate = _("Estimate (95% CI)") if frame["ci_low"].count() else _("Estimate")
        header = [_("Measure"), *when(fractions, "n/N"), estimate]
        return [self.opening(), cells(self.title(), header, rows, *notes), self.plot()]

    def area(self) -> Words:
        """How the area and the curve were found, if there were several refits."""
        if uses_own_folds(self.trial, self.code):
            yield _("The area under the ROC curve compared patients only within a fold.")
        elif self.trial.refitted:
            yield _(
                "The area under the ROC curve came from leave-pair-out cross-validation (Airola "
                "and others), leaving out small groups of both kinds of patient together."
            )
        if self.trial.refitted:
            yield _("For the curve, the refits were averaged at equal shares of positive calls.")


class DiagnosticAccuracyView(TestView):
    heading = N_("{scheme}: diagnostic accuracy for {subject}")

    def blocks(self) -> Blocks:
        styles: dict[str, Any] = dict.fromkeys(self.result.table, RATIO)
        shown = table(_("Diagnostic accuracy"), self.named(), *self._notes(), **styles)
        return [self.opening(), shown, *self.tried()]

    def paper(self) -> Blocks:
        return self.printed(self._notes(), self.result._fractions)

    def methods(self) -> Words:
        stated = when(self.result._stated, self._prevalence())
        return [*super().methods(), *self.area(), *self._intervals(), *stated]

    def plot(self) -> Any:
        result = self.result
        alt = self.caption(N_("ROC curve for {subject}, with the rule's own cut-off marked."))
        area = _("AUC {auc}", auc=_area(result.table.loc["auc"]))
        point = {_("The rule's cut-off"): (1 - result.specificity, result.sensitivity)}
        return _roc_plot(alt, {area: result.roc}, point)

    def _prevalence(self) -> str:
        stated = N_("Predictive values are for a stated prevalence of {p}.")
        own = N_("Predictive values are for these patients' own prevalence, {p}.")
        return _(stated if self.result._stated else own, p=PERCENT(self.result.prevalence))

    def _notes(self) -> Words:
        yield from (self.caption(), paragraph([self._prevalence(), *threshold_note(self.model)]))
        yield paragraph([*self._intervals(), *self.area()])
        if self.trial.simple and self.result.auc in (0, 1):
            yield _(FLAT)

    def _intervals(self) -> Words:
        yield self.intervals()
        if not self.trial.seen:
            yield _("Those for likelihood ratios are log-based.")
            yield from when(self.result._stated, _("They give those for the predictive values."))
        if self.trial.simple:
            yield _("The interval for the area is DeLong's.")


class CalibrationView(TestView):
    heading = N_("{scheme}: calibration for {subject}")

    def blocks(self) -> Blocks:
        return [self.opening(), table(self.title(), self.named(), *self._notes())]

    def paper(self) -> Blocks:
        return self.printed(self._notes(), {})

    def methods(self) -> Words:
        yield from super().methods()
        yield _(
            "Calibration was assessed by a plot, the Brier score, and the intercept and slope of "
            "a logistic recalibration."
        )

    def plot(self) -> Any:
        alt = N_(
            "Observed against predicted probability of {subject}, in groups by risk; the diagonal "
            "is perfect calibration."
        )
        labels = [_("Predicted probability"), _("Observed proportion")]
        name = _("Groups, with 95% CI") if self.trial.simple else _("Groups")
        points = {name: self.result.groups.to_numpy().T[1:]}
        rug = _("Patients"), self.result._risk
        return plots.paths(self.caption(alt), labels, {}, points, rug)

    def _notes(self) -> Words:
        yield paragraph([self.caption(), *priors_note(self.model)])
        yield _(
            "A perfect rule has an intercept of 0 and a slope of 1. A negative intercept means "
            "risks that are too high, and a slope below 1 risks that are too extreme."
        )


class DecisionCurveView(TestView):
    heading = N_("{scheme}: decision curve for {subject}")

    def named(self) -> pd.DataFrame:
        return self.result.table.set_axis([_("The rule"), _("Treat all"), _("Treat none")], axis=1)

    def blocks(self) -> Blocks:
        frame = self.named().iloc[[4, *range(9, 80, 10)]].rename(PERCENT)
        frame.index.name = _("Threshold")
        note = _(
            "Net benefit is true positives per patient, after paying for false positives at the "
            "odds of the threshold."
        )
        notes = [paragraph([self.caption(), *priors_note(self.model)]), note]
        return [self.opening(), Table(_("Net benefit"), frame, notes, RATIO)]

    def paper(self) -> Blocks:
        return [self.plot()]

    def methods(self) -> Words:
        yield from super().methods()
        yield _("Clinical usefulness was assessed by decision curve analysis.")

    def plot(self) -> Any:
        frame, labels = self.named(), [_("Threshold probability"), _("Net benefit")]
        alt = N_("Net benefit of acting on the rule for {subject}, beside treating all or none.")
        top, lines = frame.max(axis=None), {name: (frame.index, frame[name]) for name in frame}
        alt = paragraph([self.caption(alt), *priors_note(self.model)])
        return plots.paths(alt, labels, lines, {}, ylim=(-0.15 * top, 1.1 * top))


class ComparisonView(View):
    heading = N_("Comparison of rules for {subject}")

    def __init__(self, result: Any) -> None:
        pairs = zip(result._trials, result._codes, strict=True)
        self.parts, self.trials = [TestView(result, *pair) for pair in pairs], result._trials
        super().__init__(result, subject=self.parts[0].fields["subject"], n=result.n)

    def blocks(self, style: Any = numbers.P_VALUE) -> Blocks:
        frame, rows, notes = self.result.table, [], [paragraph(self._notes(style))]
        for (name, *area, accuracy), part in zip(frame.itertuples(), self.parts, strict=True):
            rows.append([name, part.scheme, _area(area), PERCENT(accuracy)])
            notes.append(paragraph([source(name, part.trial.fit), *threshold_note(part.model)]))
        heading = _("AUC (95% CI)") if frame["ci_low"].count() else "AUC"
        yield self.say("On the {n:,} patients that every rule scored.")
        yield cells(
            self.title(), [_("Rule"), _("Validation"), heading, _("Accuracy")], rows, *notes
        )

    def shared(self) -> Blocks:
        return [*self.blocks(), unrounded(self.result.table)]

    def paper(self) -> Blocks:
        return [*self.blocks(numbers.JOURNAL_P), self.plot()]

    def methods(self) -> Words:
        yield from dict.fromkeys(s for part in self.parts for s in (*part.how(), *part.area()))
        yield _("Rules were compared on the patients that all of them scored.")
        if self.result.auc_p >= 0:
            yield _(
                "Areas were compared by DeLong's paired test, and accuracies by McNemar's exact "
                "test."
            )

    def _notes(self, style: Any) -> Words:
        result, frame = self.result, self.result.table
        if result.auc_p >= 0:
            p, q = (numbers.p_phrase(p, style) for p in (result.auc_p, result.accuracy_p))
            said = N_("The areas differ by {gap}: {p} (DeLong). For accuracy {q} (McNemar).")
            yield _(said, gap=_area(result.auc_difference), p=p, q=q)
        else:
            yield _(
                "P values need two rules, each built without these patients, one row a patient, "
                "and two patients of each kind."
            )
        if frame["ci_low"].count():
            yield _("Intervals are DeLong's, and only for a fixed rule on new patients.")
        if (frame["ci_low"] == frame["ci_high"]).any():
            yield _(FLAT)

    def plot(self) -> Any:
        pairs = zip(self.result._names, self.result._rocs, strict=True)
        curves = {_("{name} (AUC {auc})", name=k, auc=SHORT(r.auc)): r.table() for k, r in pairs}
        schemes = listed(dict.fromkeys(part.scheme for part in self.parts))
        alt = N_("{x}: ROC curves of the rules for {subject}, on the same {n:,} patients.")
        return _roc_plot(self.say(alt, x=schemes), curves, {})


def _area(values: Any) -> str:
    estimate, low, high = values
    return with_interval(estimate, low, high, SHORT)


def _roc_plot(alt: str, curves: dict[str, pd.DataFrame], points: dict[str, Any]) -> Any:
    lines = {name: (1 - roc["specificity"], roc["sensitivity"]) for name, roc in curves.items()}
    return plots.paths(alt, [_("1 − specificity"), _("Sensitivity")], lines, points)
