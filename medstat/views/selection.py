"""The part of a fit's view that tells of its stepwise or all-subsets search."""

from typing import Any

import numpy as np
import pandas as pd

from medstat.engine.lines import full_mean_square
from medstat.language import N_, _, listed, paragraph
from medstat.models.selection import Stepwise
from medstat.report import plots
from medstat.report.numbers import p_phrase
from medstat.views.view import Blocks, View, Words, table, when

MOST_SHOWN = 64
SEARCHES = {
    "forward": N_("Forward selection (entry at P ≤ {enter:g})"),
    "backward": N_("Backward elimination (removal at P > {remove:g})"),
    "both": N_("Stepwise selection (entry at P ≤ {enter:g}, removal at P > {remove:g})"),
}
CRITERIA = {"cp": "Cp", "adjusted_r2": N_("adjusted R²")}
NEAREST = [  # to leaving, and to entering
    N_("The weakest term inside the model, {name}, has {p}."),
    N_("The best term outside the model, {name}, has {p}."),
]


def search_view(fit: Any) -> Any:
    """The view of a fit's search; an empty one if there was none."""
    if selection := fit._model.selection:
        return StepsView(fit) if isinstance(selection, Stepwise) else SubsetsView(fit)
    return View(fit)


class SearchView(View):
    def __init__(self, fit: Any) -> None:
        self.model, self.selection = fit._model, fit._model.selection
        names = listed(term.name for term in self.model.terms)
        super().__init__(fit, names=names, **vars(self.selection.plan))

    def outcome_methods(self) -> Words:
        retained = self.say("The final model retained {names}.")
        yield retained if self.model.chosen else _("No predictor was retained.")
        yield from self.notes()
        yield _("P values and intervals were not adjusted for the selection.")

    def notes(self) -> Words:
        """Which terms were kept by force, and which could not be tested."""
        if kept := [self.model.coding.terms[i].name for i in self.selection.plan.keep]:
            yield _("Every model included {names}.", names=listed(kept))
        if barred := self.selection.barred():
            yield _(
                "Note: {names} could not be tested beside the selected terms, being wholly or "
                "partly computable from them or lacking patients at some level. This is no "
                "evidence against an effect.",
                names=listed(barred),
            )
        if self.model.clustered:
            yield _(
                "The search took a patient's rows as independent, so it admits terms too easily."
            )

    def caution(self) -> Words:
        if self.model.chosen and not (self.model.clustered and self.model.classes):
            yield _("The P values below ignore the selection, and so are too small.")

    def cp_note(self) -> str:
        if np.isnan(full_mean_square(self.selection.rows)):
            return _("There is no Cp: the model with every candidate leaves no residual variation.")
        return _("Cp = SS_res / MS_res − n + 2(p + 1), with MS_res from all the candidates.")


class StepsView(SearchView):
    def title(self) -> str:
        return self.say(SEARCHES[self.selection.plan.direction])

    def blocks(self) -> Blocks:
        if (steps := self.result.steps).empty:
            yield from (_("{search} made no step.", search=self.title()), self.stopped())
        else:
            steps["action"] = steps["action"].map({"enter": _("enter"), "remove": _("remove")})
            cp = [] if self.model.classes else [self.cp_note()]
            yield table(self.title(), steps, self.stopped(), *cp)
        yield from self.caution()

    def methods(self) -> Words:
        wilks = _("{search} used F tests of Wilks' lambda.", search=self.title())
        partial = _("{search} used partial F tests.", search=self.title())
        return [wilks if self.model.classes else partial, *self.outcome_methods()]

    def stopped(self) -> str:
        """Why the search went no further."""
        search, terms = self.selection.search, self.model.coding.terms
        if search.exact:
            return _("The search stopped because the fit is exact.")
        if search.circled:
            return _("The search stopped because it kept returning to earlier models.")
        last, said = search.rounds[-1], [_("The search stopped because no term could move.")]
        for nearest, term, test in zip(NEAREST, last.terms, last.tests, strict=True):
            if test and term < len(terms) and test[3] >= 0 and not self.model.clustered:
                said.append(_(nearest, name=terms[term].name, p=p_phrase(test[3])))
        return paragraph([*said, *self.notes()])

    def plot(self) -> Any:
        steps, left = self.result.steps, self.selection.progress()[0]
        label, values = (_("Wilks' Λ"), left) if self.model.classes else ("R²", 1 - left)
        moves = steps["action"].map({"enter": "+ ", "remove": "− "}).astype(str) + steps["term"]
        frame = pd.DataFrame(values, pd.Index([_("start"), *moves], name=_("Step")))
        alt = _("{measure} after each step of the selection.", measure=label)
        return plots.curves(alt, plots.Curves(frame, label))


class SubsetsView(SearchView):
    def __init__(self, fit: Any) -> None:
        super().__init__(fit)
        criterion = self.selection.criterion
        self.fields["criterion"] = _(CRITERIA.get(criterion, criterion.upper()))

    def blocks(self) -> Blocks:
        sizes, names = self.selection.found.sizes, {t.key: t.name for t in self.model.coding.terms}
        n, rank = np.count_nonzero(sizes), np.arange(len(sizes)) - np.searchsorted(sizes, sizes)
        each = max(MOST_SHOWN // (sizes[-1] or 1), 1) if n > MOST_SHOWN else MOST_SHOWN
        frame = self.selection.listing(np.flatnonzero((sizes > 0) & (rank < each)))
        frame["terms"] = [_(", ").join(names[key] for key in keys) for keys in frame.pop("terms")]
        notes = [_("Exact search: {n:,} models examined.", n=self.result.examined), self.cp_note()]
        cut = _("These are the best {each} of each size; `subsets` has all {n:,}.", each=each, n=n)
        yield table(_("Best subsets"), frame, *notes, *when(len(frame) < n, cut), labelled=False)
        verdict = self.say("Best by {criterion}: {names}.")
        yield paragraph([*self._limit(), verdict, *self.notes(), *self.caution()])

    def methods(self) -> Words:
        how = self.say("An exact search of all subsets chose the best model by {criterion}.")
        return [how, *self._limit(), *self.outcome_methods()]

    def plot(self) -> Any:
        search = self.selection
        best = search.listing(search.found.firsts).set_index("size")[[search.criterion]]
        best.index.name, name = _("Columns in the model"), self.fields["criterion"]
        alt = self.say("The best {criterion} at each size of model, with the winner marked.")
        return plots.curves(alt, plots.Curves(best, name, len(self.model.columns)))

    def _limit(self) -> Words:
        if (size := self.selection.max_size) < self.model.coding.width:
            yield _("The number of columns was limited to {n} (max_size).", n=size)
            why = _(
                "That is one for every five patients, because the candidates exceed half the "
                "patients."
            )
            yield from when(self.selection.capped, why)
