"""The view of a regression's diagnostics, with a remedy for each assumption that fails."""

from typing import Any

import numpy as np
import pandas as pd
from scipy import special

from medstat.data import file_rows
from medstat.language import N_, _, listed, ngettext, paragraph
from medstat.regression.diagnostics import condition_indices, inflation
from medstat.report import plots
from medstat.report.numbers import RATIO, STATISTIC, fixed
from medstat.views.fits import DEPENDENT, FitView
from medstat.views.view import Blocks, Words, table, when

HIGH_INDEX = 10
HIGH_COOK = 0.5


class DiagnosticsView(FitView):
    heading = N_("Diagnostics for the regression of {outcome}")

    def blocks(self) -> Blocks:
        return self._blocks(self._influential(), advise=True)

    def shared(self) -> Blocks:
        t, cook = self.result.influence.to_numpy().T[3:]
        counts = ngettext(
            "Cook's distance was at most {cook}, and {n} studentized residual exceeded ±3.",
            "Cook's distance was at most {cook}, and {n:,} studentized residuals exceeded ±3.",
            int(np.sum(abs(t) > 3)),
            cook=STATISTIC(np.fmax.reduce(cook)),
        )
        return self._blocks(counts, advise=False)

    def methods(self) -> Words:
        yield _("Residuals were examined with plots, and influence with Cook's distance.")
        if self.result._testable:
            yield _(
                "Normality was tested by the {test} test, and constant variance by the "
                "Breusch–Pagan test.",
                test=self.result._normality_test,
            )
        if len(self.result.curvature):
            yield _("Linearity was checked by comparing each straight line with a spline.")
        if len(self.model.columns) > 1:
            yield _("Collinearity was examined with variance inflation factors.")

    def plot(self, panels: int = 4) -> Any:
        table, n = self.result.influence, self.model.n
        fitted, e, h, t, cook = table.to_numpy().T
        rows, which = np.arange(1, n + 1), _("Position among the patients used")
        normal = special.ndtri((rows - 0.375) / (n + 0.25))
        residual = self.say("Residual {outcome}")
        if pd.api.types.is_integer_dtype(table.index):
            rows, which = table.index.to_numpy(), _("Patient, as labelled in the data")
        drawn = [
            plots.Scatter(fitted, e, self.say("Fitted {outcome}"), residual, 0),
            plots.Scatter(normal, np.sort(e), _("Normal quantile (SD)"), residual, e.std(ddof=1)),
            plots.Scatter(h, t, _("Leverage"), _("Studentized residual"), 0),
            plots.Scatter(rows, cook, which, _("Cook's D")),
        ]
        upper = self.say(
            "Residuals of {outcome} against fitted values and against normal quantiles."
        )
        lower = _("Below: studentized residuals against leverage, and Cook's distance by patient.")
        return plots.scatters(paragraph([upper, *when(panels > 2, lower)]), *drawn[:panels])

    def paper(self) -> Blocks:
        return []

    def working(self) -> Blocks:
        return [*self.shared(), self.plot(panels=2)]

    def _blocks(self, influence: Any, advise: bool) -> Blocks:
        """Advice is for the analyst, so a report has only the findings."""
        if self.model.rule.exact:
            yield _("The fit is exact, so there are no residuals to examine.")
        else:
            yield from self._tests(advise) if self.result._testable else [_(DEPENDENT)]
            yield influence
        if len(self.model.columns) > 1:
            yield from self._collinearity(advise)

    def _tests(self, advise: bool) -> Blocks:
        tests, bends = self.result.tests, self.result.curvature
        normality = _("Normality ({test})", test=self.result._normality_test)
        tests.index = [normality, _("Constant variance (Breusch–Pagan)"), "Durbin–Watson"]
        note = _(
            "A small P speaks against the assumption. Breusch–Pagan is Koenker's form. "
            "Durbin–Watson is near 2 for independent rows, and matters only if they are in order."
        )
        yield table(_("Assumptions"), tests, note)
        if len(bends):
            note = _("Each F tests a spline with four knots in place of the straight line.")
            yield table(_("Linearity"), bends, note)
        if advise:
            yield from self._remedies(tests["p"].tolist(), bends["p"])

    def _remedies(self, p: list[float], bends: pd.Series) -> Words:
        model = self.model
        if len(curved := bends.index[bends < 0.05 / max(len(bends), 1)]):
            yield _(
                "The relation is curved for {names}: use ms.spline(name), or try ms.log(name) for "
                "a skewed measurement that is not yet a logarithm.",
                names=listed(curved),
            )
        if p[0] < 0.05:
            yield paragraph(self._not_normal())
        if p[1] < 0.05 and model.robust:
            yield _("The variance is not constant; the robust errors allow for that.")
        elif p[1] < 0.05:
            yield _('The variance is not constant: pass errors="robust".')
        if self.result.durbin_watson < min(2 - 6 / model.n**0.5, 1.5):
            yield _(
                "Neighbouring rows are alike. If they belong to one patient, pass patient=; if "
                "they are in order of time, use a method for time series."
            )
        if self.result.influence["cooks_distance"].max() > HIGH_COOK:
            yield _(
                "Some patient has a large Cook's distance: check the case notes, and report the "
                "fit with and without that patient."
            )

    def _not_normal(self) -> Words:
        yield _("The residuals are not normal.")
        if not (outcome := self.model.coding.outcome).is_log and self.model.sample.y.min() > 0:
            yield _(
                "If the outcome is skewed to the right, fit ms.log({name!r}).", name=outcome.name
            )
        yield _("Check the records of the patients with the largest residuals.")
        yield _(
            "With many patients this harms the intervals for single patients more than those of "
            "the coefficients."
        )

    def _influential(self) -> Any:
        model, influence = self.model, self.result.influence
        influence = influence.rename_axis([None] * influence.index.nlevels)
        limits = _(
            "Look twice at leverage above 2(p + 1)/n = {h}, a studentized residual beyond ±3, "
            "or Cook's D above 4/n = {cook}.",
            h=RATIO(2 * (len(model.columns) + 1) / model.n),
            cook=RATIO(4 / model.n),
        )
        if (rows := file_rows(model.sample.table)) is not None:
            influence.insert(0, "file_row", rows.to_numpy()[model.sample.used])
        top = pd.Series(influence["cooks_distance"].fillna(np.inf).to_numpy()).nlargest(5).index
        labels = _("Rows are labelled as in the data, so data.loc[label] shows a patient.")
        return table(_("Most influential patients"), influence.iloc[top], labels, limits)

    def _collinearity(self, advise: bool) -> Blocks:
        vif, notes = inflation(self.model), []
        if (df := np.array([len(term.columns) for term in self.model.terms])).max() > 1:
            vif = vif.assign(df=df, per_df=vif["vif"] ** (1 / df))
            notes = [_("A term of several columns has a generalized VIF; judge it by VIF^(1/df).")]
        remedy = _(
            "Unless an interaction or a spline causes it, remedy a VIF above 10 by leaving one "
            "predictor out, or by ridge."
        )
        high = (vif["vif"] > 10**df).any()
        yield table(_("Collinearity"), vif, *notes, *when(advise and high, remedy))
        if advise or high:
            yield self._dependencies()

    def _dependencies(self) -> Any:
        indices = condition_indices(self.model)
        worst = indices[indices.iloc[:, 1] >= min(HIGH_INDEX, indices.iloc[-1, 1])]
        large = [row[row > 0.5].items() for _dimension, row in worst.iloc[:, 2:].iterrows()]
        involved = [listed(f"{label} ({fixed(share, 2)})" for label, share in row) for row in large]
        note = _(
            "From centred columns. An index of {most} or more marks a near dependency. In "
            "brackets: the share of a coefficient's variance due to that dimension, where it "
            "exceeds a half.",
            most=HIGH_INDEX,
        )
        harmless = _("A dependency among one spline's own columns does no harm.")
        notes = [note, *when(any(term.is_spline for term in self.model.terms), harmless)]
        frame = worst.iloc[:, :2].assign(involved=involved)
        return table(_("Largest condition indices"), frame.rename_axis(_("Dimension")), *notes)
