"""Views of regressions: by least squares, shrunken, or from a file."""

from typing import Any

import numpy as np
import pandas as pd

from medstat.language import N_, _, listed, ngettext, paragraph
from medstat.report import numbers, plots
from medstat.report.numbers import JOURNAL_P, SHORT, STATISTIC, fixed, precise
from medstat.views.fits import FitView, errors_note, with_intercept
from medstat.views.view import Blocks, Words, cells, one_row, table, when

HIGH_VIF = 10


class EquationView(FitView):
    def equation(self) -> str:
        spread = self.model.sample.y.std() if self.model.known else 1
        intercept, *b = self.model.rule.coefficients
        slopes = map(precise, b, self.column_sizes() / spread)
        left = self.say("Predicted {outcome}")
        return numbers.equation(left, self.model.labels, slopes, precise(intercept, 1 / spread))

    def rule(self) -> Blocks:
        return [self.equation()]

    def coefficient_notes(self) -> Words:
        outcome = self.model.coding.outcome
        logged = _("Predictions of {name} are geometric means, in its own unit.", name=outcome.name)
        return [*self.coding_notes(), *when(outcome.is_log, logged)]


class SavedEquationView(EquationView):
    heading = N_("Saved equation for {outcome}")

    def blocks(self) -> Blocks:
        return [self.patients(), self.equation(), *self.coefficient_notes()]

    def methods(self) -> Words:
        return [self.say("An equation built earlier from {n:,} patients was used unchanged.")]

    def plot(self) -> Any:
        alt = self.say("The coefficients of the equation for {outcome}.")
        return plots.bars(alt, pd.Series(self.model.rule.b, self.model.labels), _("Estimate"))


class RegressionView(EquationView):
    heading = N_("Linear regression of {outcome}")

    def blocks(self) -> Blocks:
        fit = self.result
        yield from (self.patients(), *self._equation_and_anova())
        summary = {"root_mse": fit.root_mse, "r": fit.r2**0.5}
        summary |= {name: getattr(fit, name) for name in ("r2", "adjusted_r2", "aic")}
        yield one_row(_("Fit"), summary, "AIC = n ln(SS_res / n) + 2(p + 1)")
        yield self._coefficients(*errors_note(self.model), *self.coefficient_notes())
        yield from when(self.model.chosen, self._term_tests())

    def methods(self) -> Words:
        yield from self.sample_methods()
        if self.model.selection:
            said = N_("The candidates for a least-squares regression of {outcome} were {names}.")
        elif self.model.terms:
            said = N_("The outcome, {outcome}, was regressed on {names} by ordinary least squares.")
        else:
            said = N_("The outcome, {outcome}, was predicted by its mean alone.")
        yield from (self.say(said), *self.search.methods(), *self.coding_notes(references=False))
        yield _(
            "Coefficients are given with 95% confidence intervals and two-sided t tests, "
            "without adjustment for multiple comparisons."
        )
        yield from errors_note(self.model)

    def plot(self) -> Any:
        if self.model.selection:
            return self.search.plot()
        return self.result.diagnostics().residual_plot()

    def paper(self) -> Blocks:
        values = self.result.coefficients.to_numpy()

        def row(column: int) -> list[str]:
            b, _se, _t, p, low, high, beta = values[[-1, *self.model.columns].index(column)]
            beta = STATISTIC(beta).replace("-", "−")
            return [numbers.with_interval(b, low, high), beta, JOURNAL_P(p)]

        slopes = self.journal_rows(self.model.chosen, row, [_("Reference"), "", ""])
        header = [_("Variable"), _("b (95% CI)"), _("Standardized"), "P"]
        title = self.say("Regression coefficients for {outcome}")
        return [self.summary(), cells(title, header, [[_("Intercept"), *row(-1)], *slopes])]

    def summary(self) -> str:
        """The fit as a whole."""
        fit, (f, p) = self.result, self.result.anova.iloc[0, 3:]
        sd = fixed(fit.root_mse, max(2 - int(np.floor(np.log10(fit.root_mse or 1))), 0))
        said = N_("The model (n = {n:,}) had R² = {r2} (adjusted {adj}) and a residual SD of {sd}.")
        whole = self.say(said, r2=SHORT(fit.r2), adj=SHORT(fit.adjusted_r2), sd=sd)
        f, df = STATISTIC(f), f"{len(self.model.columns)}, {self.model.errors.df}"
        phrase = numbers.p_phrase(p, JOURNAL_P)
        test = _("The overall test gave F({df}) = {f}, {p}.", df=df, f=f, p=phrase)
        return paragraph([whole, *when(p >= 0, test)])

    def working(self) -> Blocks:
        """Without what the Methods and the summary say, or F tests that only repeat a t test."""
        yield from (*self._equation_and_anova(), self._coefficients())
        if self.model.interacts or len(self.model.columns) > len(self.model.terms):
            yield self._term_tests()
        if self.model.selection:
            yield self.plot()

    def _equation_and_anova(self) -> Blocks:
        yield from (*self.search.blocks(), self.equation(), *self._cautions())
        anova = self.result.anova.set_axis([_("regression"), _("residual"), _("total")])
        wald = _("F is a Wald test with the robust errors, not the ratio of the mean squares.")
        yield table(_("Analysis of variance"), anova, *when(errors_note(self.model), wald))

    def _coefficients(self, *notes: str) -> Any:
        df = when(self.result.rss, _("t tests on {df:,} df.", df=self.model.errors.df))
        blank = _(
            "Columns involved in a spline or an interaction have no standardized coefficient."
        )
        frame = with_intercept(self.result.coefficients)
        gaps = frame["standardized"].iloc[1:].hasnans
        return table(_("Coefficients"), frame, *df, *notes, *when(gaps, blank))

    def _term_tests(self) -> Any:
        title = _("Wald F tests") if errors_note(self.model) else _("Partial F tests")
        type_2 = _("Each term is tested without the interactions that contain it (type II).")
        return table(title, self.result.terms, *when(self.model.interacts, type_2))

    def _cautions(self) -> Words:
        model, terms = self.model, self.model.terms
        spared = {v.key for t in terms if t.parents for v in t.variables}  # their VIF is harmless
        pairs = zip(terms, self.result.collinearity["vif"], strict=True)
        high = [term for term, vif in pairs if vif > HIGH_VIF ** len(term.columns)]
        if names := [term.name for term in high if term.variables[0].key not in spared]:
            yield _("Collinearity: VIF is above {most} for {x}.", most=HIGH_VIF, x=listed(names))
        if not terms:
            yield _("The model has no predictor: it predicts the mean for everyone.")
        elif (each := model.sample.n_patients / len(model.columns)) < 10:
            few = N_("{each} patients per predictor: below the advised minimum of 5 to 10.")
            just = N_(
                "{each} patients per predictor: the advised minimum is 5 to 10, so add no more."
            )
            yield _(few if each < 5 else just, each=fixed(each, 1))
        if model.rule.exact:
            yield _(
                "The fit is exact, so there are no t, F or P values. Was the outcome computed "
                "from the predictors?"
            )


class RidgeView(EquationView):
    heading = N_("Ridge regression of {outcome}")

    def blocks(self) -> Blocks:
        fit = self.result
        yield from (self.patients(), paragraph(self._setting()), self.equation())
        notes = [_("Shrunken coefficients are biased by design, so they have no t tests.")]
        notes += when(self.model.interacts, _("Products were taken about the means for shrinking."))
        notes += self.coefficient_notes()
        yield table(_("Coefficients"), with_intercept(fit.coefficients), *notes)
        yield one_row(_("Fit"), {"rss": fit.rss, "r2": fit.r2})

    def methods(self) -> Words:
        said = N_("{method} used {names}, standardized; coefficients are in the original units.")
        fitted = self.say(said, method=self.title())
        return [*self.sample_methods(), fitted, *self._setting(), *self.coding_notes()]

    def plot(self) -> Any:
        rule, fit = self.model.rule, self.result
        axis, mark = "k" if rule.ridge else _("Components"), rule.setting or None
        errors, trace = fit.cv_error.to_frame().rename_axis(axis), fit.trace.rename_axis(axis)
        alt = N_("{method}: cross-validation error and standardized coefficients at each setting.")
        return plots.curves(
            _(alt, method=self.title()),
            plots.Curves(errors, self.say("Leave-one-out RMSE of {outcome}"), mark, rule.ridge),
            plots.Curves(trace, _("Standardized coefficient"), mark, rule.ridge),
        )

    def _setting(self) -> Words:
        rule, k = self.model.rule, self.model.rule.setting
        ridge = _("It added k = {k:.3g} to the diagonal of the correlation matrix.", k=k)
        kept = ngettext("It kept {n} component.", "It kept {n} components.", int(k))
        yield ridge if rule.ridge else kept
        yield from when(rule.tuned, _("Leave-one-out cross-validation chose that."))


class PrincipalComponentsView(RidgeView):
    heading = N_("Principal component regression of {outcome}")

    def blocks(self) -> Blocks:
        frame = self.result.components.assign(rmse=self.result.cv_error.to_numpy())
        frame.index.name = _("Component")
        note = _("RMSE is the leave-one-out error with the components up to that row.")
        return [*super().blocks(), table(_("Components"), frame, note)]
