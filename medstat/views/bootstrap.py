"""The view of the bootstrap: corrected performance, and the stability of a selection."""

from typing import Any

import pandas as pd

from medstat.engine.lines import LeastSquares
from medstat.language import N_, _, paragraph
from medstat.report import plots
from medstat.report.numbers import PERCENT, RATIO, SHORT
from medstat.report.table import Table
from medstat.result import view_of
from medstat.views.fits import threshold_note
from medstat.views.validation import mishaps, repeated, source
from medstat.views.view import Blocks, View, Words, when

UNSTABLE = 0.025
DRAWN = [  # for a regression, and for a classifier
    N_(
        "Performance was corrected for optimism (Harrell), with {n:,} bootstrap resamples (seed "
        "{seed})."
    ),
    N_(
        "Performance was corrected by the .632+ method (Efron and Tibshirani), with {n:,} "
        "bootstrap resamples (seed {seed})."
    ),
]
MEASURES = {"accuracy": N_("Accuracy"), "auc": "AUC", "r2": "R²"}
MEASURES["calibration_slope"] = N_("Calibration slope")


class BootstrapView(View):
    heading = N_("{scheme}: {fit}")

    def __init__(self, result: Any) -> None:
        self.model, fit = result._refitter.model, view_of(result._fit).title()
        super().__init__(result, scheme=_("Bootstrap"), fit=fit, n=result.resamples)

    def blocks(self) -> Blocks:
        yield paragraph([self._drawn(), *repeated(self.model)])
        yield from (*self.paper(RATIO), *self.working())

    def paper(self, style: Any = SHORT) -> Blocks:
        yield from mishaps(self.result._refitter)
        apparent, optimism, corrected, missed = (c for _name, c in self.result.table.items())
        columns = {_("Apparent"): apparent}
        columns |= {_("Corrected (.632+)"): corrected} if self.model.classes else {}
        columns |= {_("Out of bag"): missed, _("Optimism"): optimism}
        columns |= {_("Corrected (Harrell)"): apparent - optimism}
        title = _("Performance in predicting {outcome}", outcome=self.model.coding.outcome.label)
        frame = pd.DataFrame(columns).rename(lambda key: _(MEASURES[key]))
        yield Table(title, frame, [*self._notes()], style)

    def working(self) -> Blocks:
        if self.model.selection:
            frame = self.result.inclusion.to_frame(_("Chosen in resamples"))
            frame[_("In the model")] = [i in self.model.chosen for i in range(len(frame))]
            yield Table(_("Stability of the selection"), frame, style=PERCENT)

    def methods(self) -> Words:
        failed = _("Of these, {n:,} could not be fitted.", n=self.result.failed)
        return [self._drawn(), *when(self.result.failed, failed), *repeated(self.model)]

    def plot(self) -> Any:
        if self.model.selection:
            alt = _("The share of resamples in which each term was chosen.")
            label = _("Resamples in which it was chosen (%)")
            return plots.bars(alt, 100 * self.result.inclusion, label, 100)
        key, (own, whole, _missed) = next(iter(self.result._values.items()))
        self.fields["measure"] = _(MEASURES[key])
        labels = self.say("{measure} in the resample"), self.say("{measure} in the whole sample")
        alt = self.say(
            "Each refit's {measure} on the whole sample against that on its own resample."
        )
        return plots.scatters(alt, plots.Scatter(own, whole, *labels, 1))

    def _drawn(self) -> str:
        return self.say(DRAWN[bool(self.model.classes)], seed=self.result._seed)

    def _notes(self) -> Words:
        result, model = self.result, self.model
        yield paragraph([source(_("Bootstrap"), result._fit), *threshold_note(model)])
        best = _(
            "The .632+ figure is the estimate for new patients. It lies between the apparent one "
            "and the out-of-bag one, which errs low."
        )
        harrell = _(
            "Harrell's figure subtracts the optimism, the mean by which a refit does better on its "
            "resample than on the whole sample; it is only rough where overfitting is severe."
        )
        yield paragraph([*when(model.classes, best), harrell])
        # With few patients a predictor, Harrell's R² can be off by 0.2 however many resamples.
        few = model.sample.n_patients < 5 * model.coding.width
        if (few and isinstance(model.rule, LeastSquares)) or not result.optimism_se < UNSTABLE:
            yield _(
                "The figures are unreliable (the optimism's standard error is {se}): there are too "
                "few resamples, or too few patients for so many predictors. Use leave_one_out.",
                se=RATIO(result.optimism_se) or _("undefined"),
            )
