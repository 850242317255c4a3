"""Views of scores to add up: a score table, one patient's explanation, and a nomogram."""

import math
from collections.abc import Iterator
from itertools import pairwise
from typing import Any

import numpy as np
import pandas as pd
from matplotlib.ticker import LogLocator, MaxNLocator
from scipy import special

from medstat.discriminant.explanation import Scale, printed_scores
from medstat.engine.scores import TO_LOG, ScoreRule
from medstat.language import N_, _, listed, ngettext, paragraph
from medstat.report import plots
from medstat.report.numbers import RATIO, SHORT, WHOLE, as_typed
from medstat.report.table import Table
from medstat.views.fits import FitView, priors_note, threshold_note
from medstat.views.rules import ClassifierView
from medstat.views.view import Blocks, Words, when

PAGE_ROWS, PAGE_COLUMNS = 45, 12
RISKS = np.array([0.001, 0.01, 0.05, 0.1, 0.2, 0.3, 0.5, 0.7, 0.8, 0.9, 0.95, 0.99, 0.999])
TIES = N_("The largest total wins, and a tie goes to the first of the tied classes.")


class ScoreTableView(ClassifierView):
    def title(self) -> str:
        name = self.outcome if self.model.known else listed(self.model.names)
        return _("Score table for {outcome}", outcome=name)

    def blocks(self) -> Blocks:
        pairs = zip(self.model.names, self.model.classes.sizes, strict=True)
        sizes = listed(_("{name} (n = {n:,})", name=name, n=n) for name, n in pairs)
        return [paragraph([self.patients(), _("Classes: {sizes}.", sizes=sizes)]), *self.rule()]

    def rule(self) -> Blocks:
        chosen, start = self.model.threshold, printed_scores(self.model)[1]
        frame = self.result.scores if chosen else self.result.rounded_scores
        said = [_("Add up the scores of the patient's findings, skipping a missing sign.")]
        if start.any():
            frame = pd.concat([_row(_("Prior"), start, frame), frame])
            said.append(_("Start from the prior's score."))
        if chosen:
            call = N_(
                "Call a patient {name} if that class's total less the other's is {cut} or more."
            )
            call = _(call, name=self.model.names[chosen.code], cut=SHORT(chosen.cut / TO_LOG))
        said += [call if chosen else _(TIES), _("Score = 10 (lg frequency + 1)."), *self.assumed()]
        notes = [paragraph(said), paragraph([*self._zeros(), self._floor()])]
        frame = frame.rename_axis([_("Sign"), _("Level")])
        return [_on_one_page(Table(_("Scores"), frame, notes, SHORT if chosen else WHOLE))]

    def methods(self) -> Words:
        said = N_("A score table was built to predict {outcome} ({classes}) from {names}.")
        rule = self.say(said, outcome=self.outcome if self.model.known else _("the class"))
        signs = _("Signs were taken as independent within each class, and skipped if missing.")
        whole = when(not self.model.threshold, _("Calls used the whole-number totals."), _(TIES))
        return self.built(rule, signs, self._floor(), *whole)

    def plot(self) -> Any:
        frame, alt = self.result.rounded_scores, _("The score of each finding in each class.")
        frame.index = [f"{sign}: {level}" for sign, level in frame.index]
        return plots.grid(alt, frame, _("Class"), _("Finding"))

    def paper(self) -> Blocks:
        return self.blocks()

    def working(self) -> Blocks:
        return []

    def _floor(self) -> str:
        if (floor := self.model.rule.floor) is None:
            return _(
                "No frequency counts as less than 1% or, if that is smaller, one patient of the "
                "class."
            )
        raised = _("Frequencies below {floor:g}% count as {floor:g}%.", floor=100 * floor)
        return raised if floor else _("A zero frequency rules the class out.")

    def _zeros(self) -> Words:
        counts, said = self.result.counts, N_("{name} with {sign} = {level}")
        if zeros := [(counts.columns[j], *counts.index[i]) for i, j in np.argwhere(counts == 0)]:
            shown = [_(said, name=name, sign=sign, level=level) for name, sign, level in zeros[:2]]
            shown += when(len(zeros) > 2, _("{n:,} more", n=len(zeros) - 2))
            yield ngettext(
                "{n} zero cell, where no patient was seen: {cells}.",
                "{n:,} zero cells, where no patient was seen: {cells}.",
                len(zeros),
                cells=listed(shown),
            )


class ExplanationView(FitView):
    heading = N_("One patient's scores")

    def blocks(self) -> Blocks:
        found, model = self.result, self.model
        yield self._signs() if isinstance(model.rule, ScoreRule) else self._shares()
        if found.predicted is None:
            yield _("No class is possible: each has a zero frequency for one of these findings.")
            return
        posterior, priors = found.posterior.to_frame().T, [*priors_note(model)]
        if priors:
            yield Table(_("Posterior probabilities"), posterior, priors, RATIO, labelled=False)
        said = [_("The rule calls this patient {name}.", name=found.predicted)]
        said += [*when(found._tied, _(TIES)), *threshold_note(model)]
        if not model.threshold and (best := found.posterior.idxmax()) != found.predicted:
            close = N_("The unrounded scores disagree, and favour {name}: the call is a close one.")
            said.append(_(close, name=best))
        yield paragraph(said)

    def methods(self) -> Words:
        return [_("One patient's findings were scored one by one as an illustration.")]

    def plot(self) -> Any:
        alt = [_("The patient's posterior probability of each class."), *priors_note(self.model)]
        return plots.bars(paragraph(alt), self.result.posterior, _("Posterior probability"), 1)

    def _signs(self) -> Table:
        frame = self.result.scores
        skipped = [v.name for v in self.model.variables if v.name not in frame.index.unique(0)]
        notes = when(skipped, _("Missing, and so skipped: {names}.", names=listed(skipped)))
        start = when(self.result._start.any(), _("Prior"))
        return self._summed(frame, start, notes, SHORT if self.model.threshold else WHOLE)

    def _shares(self) -> Table:
        names = [[v.name for v in term.variables] for term in self.model.terms]
        values = [[self.result._patient[name].iloc[0] for name in own] for own in names]
        labels = [[" × ".join(map(as_typed, own)) for own in part] for part in (names, values)]
        note = _(
            "Each score is that finding's share of the class's log odds, measured from the average "
            "patient."
        )
        frame = self.result.scores.set_axis(pd.MultiIndex.from_arrays(labels))
        return self._summed(frame, [_("Average patient")], [note], SHORT)

    def _summed(self, frame: pd.DataFrame, start: list[str], notes: list[str], style: Any) -> Table:
        rows = [frame, *(_row(label, self.result._start, frame) for label in start)]
        frame = pd.concat([*rows, _row(_("Total"), self.result.totals, frame)])
        return Table(_("Scores"), frame.rename_axis([_("Finding"), _("Recorded")]), notes, style)


class NomogramView(FitView):
    def plot(self) -> Any:
        chart, model = self.result, self.model
        unit = max(np.ptp(scale.added) for scale in chart.scales) / 100 or 1  # log odds a point
        lowest = chart.start + sum(scale.added.min() for scale in chart.scales)
        most = sum(np.ptp(scale.added) for scale in chart.scales) / unit
        totals = np.array(MaxNLocator(10, steps=[1, 2, 5]).tick_values(0, max(most, 1)))
        points, name = np.arange(0, 101, 10), f"{self.outcome} = {model.names[chart.code]}"
        scales = [(_("Points"), points, [str(point) for point in points])]
        scales += [ruler for scale in chart.scales for ruler in _rulers(scale, unit)]
        scales += [(_("Total points"), 100 * totals / totals[-1], [f"{t:g}" for t in totals])]
        alt = [_("Nomogram for {name}: add each finding's points.", name=name)]
        if model.classes.kind:
            at = (special.logit(RISKS) - lowest) / unit
            shown, label = (at >= 0) & (at <= totals[-1]), _("Probability of\n{name}", name=name)
            scales += [(label, 100 * at[shown] / totals[-1], [f"{r:g}" for r in RISKS[shown]])]
            alt += [_("Read the probability under the total."), *priors_note(model)]
        else:
            cut, label = -lowest / unit, _("Call {name}\nabove", name=name)
            scales += [(label, 100 * cut / totals[-1:], [f"{cut:.0f}"])]
        return plots.rulers(paragraph([*alt, *threshold_note(model)]), scales)


def _rulers(scale: Scale, unit: float) -> Iterator[tuple[str, Any, list[str]]]:
    """A variable's scale in points. One that turns back, as a spline may, starts a new line."""
    variable, values, added = scale
    name, points = str(variable.name), (added - added.min()) / unit
    if not variable.is_measured or variable.cuts:
        yield name, points, [str(value) for value in values]
        return
    turns = np.flatnonzero(np.diff(np.diff(points) >= 0)) + 1
    counted = values[0] % 1 == 0 == values[-1] % 1  # as a 0 or 1 for smoking is
    for first, last in pairwise([0, *turns, len(points) - 1]):
        low, high, count = values[first], values[last], int(abs(points[last] - points[first]) / 8)
        wide = variable.is_log and high > 8 * low
        even = MaxNLocator(count + 2, steps=[1, 2, 5], integer=counted)
        ticks = (LogLocator(subs=(1, 2, 5)) if wide else even).tick_values(low, high)
        sizes = [low, high] if wide else [np.ptp(values)] * 2
        ends = [*map(round, (low, high), (1 - math.floor(math.log10(size)) for size in sizes))]
        marks = [*ends, *(tick for tick in ticks if min(ends) < tick < max(ends))]
        texts = [f"{mark:zg}" for mark in marks]
        label = _("{name} {low} to {high}", name=name, low=texts[0], high=texts[1])
        yield label if len(turns) else name, np.interp(marks, values, points), texts


def _row(label: str, values: Any, like: pd.DataFrame) -> pd.DataFrame:
    return pd.DataFrame([list(values)], pd.MultiIndex.from_tuples([(label, "")]), like.columns)


def _on_one_page(whole: Table) -> Table:
    """A long table of scores is set in panels side by side, each of whole signs."""
    rows, columns = whole.frame.shape
    if (panels := min(math.ceil(rows / PAGE_ROWS), PAGE_COLUMNS // (columns + 2))) < 2:
        return whole
    cells = [[cell.value if cell.style else cell.text for cell in row] for row in whole.rows()]
    starts = np.flatnonzero([row[0] != "" for row in cells])
    ideal = np.arange(1, panels) * rows / panels
    breaks = np.unique(starts[np.abs(starts - ideal[:, None]).argmin(axis=1)])
    parts = [pd.DataFrame(part) for part in np.split(np.array(cells, object), breaks) if len(part)]
    frame = pd.concat(parts, axis=1).set_axis(whole.header() * len(parts), axis=1)
    return Table(whole.title, frame, whole.notes, whole.style, labelled=False)
