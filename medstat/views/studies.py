"""Views of what follows from a fit: its effects, an adjusted curve, and control."""

import math
from typing import Any

import numpy as np
import pandas as pd

from medstat.errors import refusal
from medstat.language import N_, _, listed, paragraph
from medstat.regression.prediction import intervals
from medstat.report import plots
from medstat.report.numbers import (
    JOURNAL_P,
    MEASURE,
    P_VALUE,
    SHORT,
    as_typed,
    p_phrase,
    with_interval,
)
from medstat.report.table import Table
from medstat.views.fits import FitView, errors_note
from medstat.views.view import Blocks, Words, cells, unrounded, when


class StudyView(FitView):
    """These speak of the outcome in its own unit, or of the positive class."""

    def __init__(self, result: Any) -> None:
        super().__init__(result)
        model, outcome = self.model, self.model.coding.outcome
        self.outcome = str(outcome.name)
        if model.classes:
            self.outcome += f" = {model.names[model.rule.code]}"
        self.logged, self.fields["outcome"] = outcome.is_log, self.outcome


class EffectsView(StudyView):
    heading = N_("Crude and adjusted associations with {outcome}")

    def blocks(self) -> Blocks:
        return [self.patients(), self._table(*self.coding_notes(False), *errors_note(self.model))]

    def shared(self) -> Blocks:
        return [*self.blocks(), unrounded(self.result.table)]

    def paper(self) -> Blocks:
        table = self._table(self.say("n = {n:,}."))
        return [table] if self._drawn().empty else [table, self.plot()]

    def methods(self) -> Words:
        yield from (*self.sample_methods(), *self.coding_notes(False), *errors_note(self.model))
        if self.logged:
            yield _("Coefficients were exponentiated to give ratios of geometric means.")
        yield _("Crude effects came from models with one predictor each, on the same patients.")

    def plot(self) -> Any:
        if (frame := self._drawn()).empty:
            raise refusal("A spline has no single effect to draw. Use curve(name).plot().")
        series = {_("Crude"): frame.to_numpy().T[:3], _("Adjusted"): frame.to_numpy().T[4:7]}
        alt = _("{title}, with 95% confidence intervals.", title=self.title())
        if len(frame) < len(self.result.table):
            alt = paragraph([alt, _("A spline has no single effect, and is not drawn.")])
        return plots.forest(alt, list(frame.index), series, self._measure(), self.result._ratios)

    def _drawn(self) -> pd.DataFrame:
        terms = [term for term in self.model.coding.terms if not term.is_spline]
        return self.result.table.iloc[[j for term in terms for j in term.columns]]

    def _table(self, *notes: str) -> Table:
        name = "OR" if self.model.classes else _("ratio") if self.logged else "b"
        header = [_("Variable"), _("Crude {name} (95% CI)", name=name), "P"]
        header += [_("Adjusted {name} (95% CI)", name=name), "P"]
        rows = [row for i in range(len(self.model.coding.terms)) for row in self._rows(i)]
        return cells(self.title(), header, rows, paragraph([*self._notes(), *notes]))

    def _rows(self, i: int) -> list[list[str]]:
        """A term's rows. One of several columns has its overall P values beside its name."""
        term, values = self.model.coding.terms[i], self.result._values

        def row(column: int) -> list[str]:
            both = values[:, :, column]
            return [text for v in both for text in (with_interval(*v[:3]), JOURNAL_P(v[3]))]

        def overall(word: str) -> list[str]:
            row = [term.name]
            for fit in self.result._alone.get(i), self.model:
                inside = fit and i in fit.chosen
                row += [word, JOURNAL_P(fit.errors.wald(*fit.tested(i))[1])] if inside else ["", ""]
            return row

        if term.is_spline:  # its coefficients mean nothing singly
            return [overall(_("Curve"))]
        reference = [_("Reference"), "", _("Reference") * (i in self.model.chosen), ""]
        first, *rest = self.journal_rows([i], row, reference)
        return [overall("") if len(term.columns) > 1 and not term.parents else first, *rest]

    def _notes(self) -> Words:
        terms, measure = self.model.coding.terms, self._measure()
        yield _("{measure}, for one unit more or against the reference level.", measure=measure)
        if any(v.is_log and not v.knots for term in terms for v in term.variables):
            yield _("One unit of a logarithm is a 2.72-fold increase.")
        yield _("Adjusted values allow for the model's other terms.")
        if self.model.interacts:
            yield _(
                "For a variable that is also in a product, the adjusted value holds only where the "
                "other factor is 0 or at its reference level."
            )
        if self.model.selection:
            yield _("Only the selected terms have adjusted values, which ignore the selection.")
        if any(len(term.columns) > 1 and not term.parents for term in terms):
            yield _("A P value beside a name tests all its levels, or its whole curve.")

    def _measure(self) -> str:
        if self.model.classes:
            return _("Odds ratio")
        return _("Ratio of geometric means") if self.logged else _("Difference in the mean")


class CurveView(StudyView):
    heading = N_("Adjusted curve of {outcome} against {name}")

    def __init__(self, result: Any) -> None:
        super().__init__(result)
        self.fields["name"] = result._own[0].name
        self.others = _("The other predictors are averaged over the patients.")
        if self.model.classes:
            self.heading = N_("Adjusted probability of {outcome} against {name}")
            self.others = _(
                "This is the risk of a patient who is average in the other predictors, which is "
                "not the average risk."
            )

    def blocks(self) -> Blocks:
        frame, style = self._points(), SHORT if self.model.classes else None
        rows = [[f"{x:z.12g}", with_interval(y, a, b, style)] for x, y, a, b in frame.itertuples()]
        mean = _("Geometric mean (95% CI)") if self.logged else _("Mean (95% CI)")
        header = [str(frame.index.name), _("Probability (95% CI)") if self.model.classes else mean]
        return [self._tests(P_VALUE), cells(_("Points on the curve"), header, rows, self.others)]

    def shared(self) -> Blocks:
        return [*self.blocks(), unrounded(self._points())]

    def paper(self) -> Blocks:
        figure = self.plot()
        figure.alt = paragraph([figure.alt, self._tests(JOURNAL_P)])
        return [figure]

    def methods(self) -> Words:
        yield _("Adjusted curves were drawn with the other predictors at their means.")
        if self.result.nonlinear_p >= 0:
            yield _("Non-linearity was tested by a joint test of the spline's non-linear terms.")

    def plot(self) -> Any:
        curve, alt = self.result, _("{title}, with its 95% confidence band.", title=self.title())
        points = None if self.model.classes else (curve._x, curve.partial_residuals.to_numpy())
        alt = paragraph([alt, _("The points are partial residuals.") if points else self.others])
        y_label = _("Probability") if self.model.classes else self.outcome
        return plots.band(alt, curve.table, y_label, {"ci": ""}, None, points, self.logged)

    def _points(self) -> pd.DataFrame:
        """Round values read best, and the exact extremes would be two patients' own."""
        values = np.unique(self.result._x)
        points = np.quantile(values, [0.05, 0.25, 0.5, 0.75, 0.95])
        gap = np.diff([*when(self.result._own[0].is_log, 0), *points]).min()
        decimals = -math.floor(math.log10(gap))
        counts = not (values % 1).any()
        return self.result._at(np.unique(points.round(min(decimals, 0) if counts else decimals)))

    def _tests(self, style: Any) -> str:
        curve, name = self.result, self.result._own[0].name
        whole = _("For {name} as a whole, {p}.", name=name, p=p_phrase(curve.p, style))
        bend = _("For non-linearity, {p}.", p=p_phrase(curve.nonlinear_p, style))
        return paragraph([*when(curve.p >= 0, whole), *when(curve.nonlinear_p >= 0, bend)])


class ControlView(StudyView):
    heading = N_("Control of {outcome} through {name}")

    def __init__(self, result: Any) -> None:
        super().__init__(result)
        self.mean = _("The geometric mean") if self.logged else _("The mean")
        self.scale = when(self.logged, _("The target is a geometric mean."))
        self.fields |= {"name": result._vary.name, "value": MEASURE(result.value)}
        self.fields |= {"target": result._target, "level": 100 * result._level}

    def blocks(self) -> Blocks:
        found = self.result
        said = self.say("The equation gives {outcome} = {target:g} at {name} = {value}.")
        values = listed(f"{name} = {as_typed(value)}" for name, value in found._at.items())
        held = _("Held fixed: {values}.", values=values)
        yield paragraph([said, *self.scale, *when(found._at, held)])
        if found.bounded:
            one, mean = [found.low, found.high], [found.mean_low, found.mean_high]
            frame = pd.DataFrame([one, mean], [_("One patient"), self.mean], [_("Low"), _("High")])
            frame.insert(0, _("Value"), found.value)
            note = N_(
                "The values of {name} whose {level:g}% interval for {outcome} holds the target."
            )
            yield Table(self.say("{level:g}% calibration intervals"), frame, [self.say(note)])
        else:
            yield self.say(
                "There is no bounded {level:g}% interval: the slope of {name} is too uncertain to "
                "be told from zero, so do not act on this value."
            )
        if found.extrapolation:
            yield _("This is an extrapolation: no patient in the data was so unusual.")

    def methods(self) -> Words:
        yield self.say(
            "The value of {name} that gives {outcome} = {target:g} was found by inverting the "
            "equation, and its {level:g}% calibration interval by inverting the prediction "
            "interval."
        )
        yield from self.scale

    def plot(self) -> Any:
        found, vary = self.result, self.result._vary
        values = vary.original(self.model.sample.values[vary.key])
        ends = [*values, found.value, *when(found.bounded, found.low, found.high)]
        margin = 0 if vary.is_log else found._step / 2
        x = pd.Index(np.linspace(min(ends) - margin, max(ends) + margin, 100), name=vary.name)
        frame = intervals(self.model, found._patients(x), found._level).set_axis(x)
        alt = self.say("Predicted {outcome} against {name}, with its bands and the target.")
        bands = {"pi": _("One patient"), "ci": self.mean}
        return plots.band(alt, frame, self.outcome, bands, (_("Target"), found._target))
