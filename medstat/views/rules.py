"""Views of the linear and quadratic rules: Fisher's, logistic, distance, Bayes, or from a file."""

from typing import Any

import numpy as np
import pandas as pd

from medstat.discriminant.normal import pooled_rule
from medstat.engine.normal import QuadraticScores
from medstat.engine.rules import log_odds
from medstat.language import N_, _, paragraph
from medstat.report import plots
from medstat.report.numbers import Style, decimals_needed, equation, precise
from medstat.report.table import Table
from medstat.views import fits
from medstat.views.view import Blocks, Words, one_row, table, when


class ClassifierView(fits.FitView):
    """Any classifier; by itself, one from a file."""

    heading = N_("Saved rule for {outcome}")

    @property
    def separate(self) -> bool:
        return isinstance(self.model.rule, QuadraticScores)

    def blocks(self) -> Blocks:
        return [self.patients(), *self.search.blocks(), self.sizes(), *self.rule(), *self.tests()]

    def sizes(self) -> Table:
        sizes, priors, kind = self.model.classes
        frame = pd.DataFrame({"n": sizes, "prior": priors if kind else np.nan}, self.model.names)
        return table(_("Classes"), frame.rename_axis(self.outcome))

    def rule(self) -> Blocks:
        """What a reader needs in order to apply the rule."""
        model, rule = self.model, self.model.rule
        if self.separate:
            return self.means(pd.DataFrame(rule.means.T, model.labels, model.names))
        values = np.vstack([rule.constants - rule.weights @ rule.centre, rule.weights.T])
        return self.functions(pd.DataFrame(values, ["Intercept", *model.labels], model.names))

    def tests(self) -> Blocks:
        return []

    def methods(self) -> Words:
        said = self.say("A rule built earlier from {n:,} patients was used unchanged.")
        return [said, *self.assumed()]

    def plot(self) -> Any:
        sizes = pd.Series(self.model.classes.sizes, self.model.names)
        return plots.bars(_("The number of patients in each class."), sizes, _("Patients"))

    def paper(self) -> Blocks:
        return self.rule()

    def working(self) -> Blocks:
        figure = when(self.model.known, self.plot())
        return [*self.search.blocks(), self.sizes(), *self.tests(), *figure]

    def assumed(self) -> list[str]:
        return [*fits.priors_note(self.model), *fits.threshold_note(self.model)]

    def means(self, frame: pd.DataFrame) -> Blocks:
        yield Table(_("Class means"), frame, [*self.coding_notes()])
        yield from when(self.assumed(), paragraph(self.assumed()))

    def functions(self, frame: pd.DataFrame) -> Blocks:
        call = _("A patient goes to the class with the largest value.")
        if chosen := self.model.threshold:
            call = N_(
                "Call a patient {name} if that class's value less the other's is {cut} or more."
            )
            call = _(call, name=self.model.names[chosen.code], cut=f"{chosen.cut:.4f}")
        risk = _(
            "A class's posterior is exp(its value), divided by the sum of these for all classes."
        )
        notes = [paragraph([call, _("Intercepts include ln(prior)."), risk]), *self.coding_notes()]
        largest = self.column_sizes().max(initial=1) ** (1 + self.separate)
        style = Style("measure", min(decimals_needed(largest / 10), 10))
        title = self.say("Classification functions for {outcome}")
        yield Table(title, fits.with_intercept(frame), notes, style)
        yield from when(self.assumed(), paragraph(self.assumed()))

    def built(self, *sentences: str) -> Words:
        """The Methods text round the sentences that name the rule."""
        yield from (*self.sample_methods(), *sentences, *self.search.methods())
        yield from (*self.coding_notes(), *self.assumed())

    def by_class(self, alt: str, scores: Any, labels: list[str], cut: float | None = None) -> Any:
        codes, names = self.model.sample.y, self.model.names
        scores = scores.reshape(len(codes), -1)
        return plots.classes(alt, scores, codes, names, [*labels, self.outcome], cut)


class FisherView(ClassifierView):
    heading = N_("Fisher's discriminant function for {outcome}")

    def rule(self) -> Blocks:
        rule, (a, b) = self.result, self.model.names
        heads = [_("Mean in {name} ({x})", name=name, x=x) for name, x in ((a, "A"), (b, "B"))]
        frame = rule.means.set_axis(heads, axis=1)
        frame["d"], frame["b"] = rule.d.to_numpy(), rule.coefficients.to_numpy()
        note = _(
            "b solves 10.10 with the pooled sums of squares and products, not the covariances."
        )
        title = self.say("Means and coefficients for {outcome}")
        yield Table(title, frame, [note, *self.coding_notes()])
        spread = (rule.d2**0.5 or 1) / (rule.n - 2)  # the scores' SD within a class
        slopes = map(precise, rule.coefficients, self.column_sizes() / spread)
        yield equation("y", self.model.labels, slopes, None)
        call = N_("Call a patient {a} if y > {cutoff}, and {b} if y is below it (10.11).")
        call = _(call, a=a, b=b, cutoff=precise(rule.cutoff, 1 / spread))
        yield paragraph([call, *self.assumed()])

    def tests(self) -> Blocks:
        rule, m = self.result, len(self.model.columns)
        test = {"d2": rule.d2, "f": rule.f, "df": m, "df2": rule.n - m - 1, "p": rule.p}
        return [one_row(_("Test of equal class means (10.12)"), test)]

    def methods(self) -> Words:
        rule = self.say(
            "Fisher's linear discriminant function was built to predict {outcome} ({classes}) "
            "from {names}."
        )
        test = _("The class means were compared by the F test of the Mahalanobis distance.")
        return [*self.built(rule), *when(not self.model.clustered, test)]

    def plot(self) -> Any:
        alt = self.say("Fisher scores for each class of {outcome}, with the cut-off.")
        scores = self.model.on_sample(self.result._score)
        label = _("Fisher score y (dashed line: cut-off)")
        return self.by_class(alt, scores, [label], self.result.cutoff)


class LogisticView(ClassifierView):
    heading = N_("Logistic discrimination of {outcome}")

    def rule(self) -> Blocks:
        model, (intercept, *b) = self.model, self.model.rule.coefficients
        left = self.say("Log odds of {outcome} = {name}", name=model.names[model.rule.code])
        slopes = map(precise, b, self.column_sizes())
        yield equation(f"[{left}]", model.labels, slopes, precise(intercept, 1))
        larger = _("A patient goes to the class with the larger posterior.")
        yield paragraph([*when(not model.threshold, larger), *self.assumed(), *self.coding_notes()])

    def tests(self) -> Blocks:
        note = _("On the scale of log odds, with Wald's tests; exp(estimate) is an odds ratio.")
        frame = fits.with_intercept(self.result.coefficients)
        return [table(_("Coefficients"), frame, note, *fits.errors_note(self.model))]

    def methods(self) -> Words:
        rule = self.say(
            "Logistic regression was used to predict {outcome} ({classes}) from {names}."
        )
        wald = _("Its intervals and tests are Wald's.")
        return [*self.built(rule), wald, *fits.errors_note(self.model)]

    def plot(self) -> Any:
        model, chosen = self.model, self.model.threshold
        alt = self.say("Log odds for each class of {outcome}, with the cut-off.")
        label = _("Log odds of {name} (dashed line: cut-off)", name=model.names[model.positive])
        odds = log_odds(model.on_sample(model.rule.predict), model.positive)
        return self.by_class(alt, odds, [label], chosen.cut if chosen else 0)


class DistanceView(ClassifierView):
    heading = N_("Distance discrimination of {outcome}")

    def rule(self) -> Blocks:
        yield _("A patient goes to the class whose mean is nearest by Mahalanobis distance.")
        yield from (*self.means(self.result.means), self.distances())

    def methods(self) -> Words:
        rule = self.say(
            "To predict {outcome} ({classes}) from {names}, each patient was assigned to the "
            "nearest class by Mahalanobis distance."
        )
        own = _("Each class had its own covariance matrix.")
        pooled = _("The classes shared one covariance matrix.")
        return self.built(rule, own if self.separate else pooled)

    def plot(self) -> Any:
        if not self.model.chosen:
            return self.search.plot()
        scores = self.model.on_sample(pooled_rule(self.model).variates)[:, :2]
        labels = [_("Canonical variate {n} (pooled SD)", n=i + 1) for i in range(scores.shape[1])]
        alt = self.say("Patients on the canonical variates, marked by {outcome}.")
        return self.by_class(alt, scores, labels)

    def distances(self) -> Table:
        own = _("From the row's mean, in the column's own covariance (divisor n − 1).")
        pooled = _("The pooled covariance matrix divides by n − G, for G classes.")
        title = _("Squared distances between classes")
        return Table(title, self.result.distances, [own if self.separate else pooled])


class BayesView(DistanceView):
    def title(self) -> str:
        if self.separate:
            return self.say("Bayes discrimination of {outcome} (quadratic rule)")
        return self.say("Bayes discrimination of {outcome} (linear rule)")

    def rule(self) -> Blocks:
        if not self.model.chosen:
            return [_("The rule has no indicator: it calls everyone by the priors alone.")]
        return self.functions(self.result.functions)

    def tests(self) -> Blocks:
        if not self.model.chosen:
            return []
        rule, canonical = self.result, table(_("Canonical variates"), self.result.canonical)
        if self.model.clustered:
            return [self.distances(), _(fits.DEPENDENT), canonical]
        means = one_row(_("Test of equal class means"), rule.wilks_test, _("F is Rao's."))
        note = _("Box's test also reacts to skewness: let validation choose between the rules.")
        box: Any = one_row(_("Test of equal covariances"), rule.box_m, note)
        if "m" not in box.frame:
            box = _("Box's M cannot be computed: a class is too small or too uniform.")
        terms = table(_("F to remove each term"), rule.terms)
        return [self.distances(), means, terms, canonical, box]

    def methods(self) -> Words:
        linear = N_(
            "Linear discriminant analysis was used to predict {outcome} ({classes}) from {names}."
        )
        curved = N_(
            "Quadratic discriminant analysis was used to predict {outcome} ({classes}) from "
            "{names}."
        )
        yield from self.built(self.say(curved if self.separate else linear))
        if self.model.chosen and not self.model.clustered:
            yield _(
                "Class means were compared by Wilks' lambda, and covariance matrices by Box's M."
            )
