"""The view of a baseline table. As the SAMPL guidelines ask, it writes mean (SD) without ±."""

import math
from typing import Any

import numpy as np
import pandas as pd

from medstat.language import N_, _, listed, paragraph
from medstat.report import plots
from medstat.report.numbers import JOURNAL_P, STATISTIC, fixed
from medstat.views.fits import DEPENDENT, INDENT
from medstat.views.view import Blocks, View, Words, cells, unrounded, when

TESTS = {
    "Welch": N_("Welch's test"),
    "Mann–Whitney": N_("Mann–Whitney test"),
    "Kruskal–Wallis": N_("Kruskal–Wallis test"),
    "χ²": N_("χ² test, without correction"),
    "Fisher": N_("Fisher's exact test"),
    "Fisher (Monte Carlo)": N_("Fisher's test, from 100,000 simulated tables"),
}


class BaselineView(View):
    def __init__(self, result: Any) -> None:
        super().__init__(result, name=result._groups.name)
        self.groups, codes = result._groups, result._groups.codes
        self.sizes = np.bincount(codes[codes >= 0]).tolist()
        self.gaps = pd.Series({d.name: d.statistics[0, 0, 1] for d in result._described})
        self.names = [_("Left out"), _("Analysed")] if self.groups.of_fit else self.groups.levels
        # A column about one patient would be her record, and totals or tests would give it away.
        self.lone = bool(self.names) and 1 in self.sizes
        larger = [j for j, n in enumerate(self.sizes, 1) if n > 1]
        self.shown = larger if self.lone else list(range(len(self.names) + 1))
        self.tested = self.names and result._independent and not self.lone

    def title(self) -> str:
        if self.groups.of_fit:
            return _("Characteristics of the patients left out and of those analysed")
        grouped = self.say("Characteristics of the patients, by {name}")
        return _("Characteristics of the patients") if self.groups.name is None else grouped

    def blocks(self) -> Blocks:
        heads = zip([_("Overall"), *self.names], [sum(self.sizes), *self.sizes], strict=False)
        header = [_("Characteristic"), *(_("{name} (n = {n:,})", name=k, n=n) for k, n in heads)]
        gaps, compared = self.gaps.any() and not self.lone, self.names and not self.lone
        ends = when(gaps, _("Missing")) + when(self.tested, "P") + when(compared, "SMD")
        rows = []
        for d in self.result._described:
            last = when(gaps, f"{self.gaps[d.name]:,.0f}")
            last += when(self.tested, JOURNAL_P(d.test[2])) + when(compared, STATISTIC(d.test[3]))
            shown = d._replace(statistics=d.statistics[:, self.shown])
            first, *levels = _counted(shown) if d.kind == "levels" else [_measured(shown)]
            rows += [first + last, *(row + [""] * len(last) for row in levels)]
        header = [header[0], *(header[j + 1] for j in self.shown), *ends]
        notes = paragraph(self._notes())
        return [cells(self.title(), header, rows, *when(notes, notes))]

    def methods(self) -> Words:
        yield _(
            "Measurements were summarized by the mean and SD or by the median and quartiles, and "
            "categories by counts and percentages."
        )
        if not self.result._independent:
            yield from self._tests()
        elif self.tested:
            yield _(
                "Groups were compared by Welch's test for means, a rank test for medians, and the "
                "χ² test for counts, or Fisher's exact test if an expected count was below 5."
            )
        if self.groups.of_fit and not self.lone:
            yield _("Patients who were left out of the model were compared with those analysed.")

    def plot(self) -> Any:
        if self.groups.levels:
            alt = _("The standardized mean difference of each characteristic.")
            return plots.bars(alt, self.result.tests["smd"].replace(np.inf, np.nan), "SMD")
        alt = _("The number of missing values of each characteristic.")
        return plots.bars(alt, self.gaps, _("Missing"))

    def shared(self) -> Blocks:
        summary, groups = self.result.summary, ["overall", *self.groups.levels]
        names = [_("Overall"), *self.names]
        parts = [summary[groups[j]].add_prefix(f"{names[j]} ") for j in self.shown]
        frame = pd.concat(parts, axis=1).dropna(axis=1, how="all")
        return [*self.blocks(), unrounded(frame[frame.filter(regex=" n$").any(axis=1)])]

    def paper(self) -> Blocks:
        return self.blocks()

    def _notes(self) -> Words:
        if lost := len(self.groups.codes) - sum(self.sizes):
            yield self.say("Patients with no {name} are left out (n = {n:,}).", n=lost)
        if self.lone:
            yield _("A group of one patient is not shown, nor any total or test that reveals her.")
        if self.gaps.any():
            yield _("Percentages are of the known values.")
        yield from self._tests()
        if self.tested and self.result.tests["p"].hasnans:
            yield _("A constant, or a group with under two values, has no P.")
        if self.names and not self.lone:
            yield _("SMD: standardized mean difference.")

    def _tests(self) -> Words:
        """Which test gave each P value."""
        if not self.result._independent:
            return [_("The counts are of rows, and some patients have several."), _(DEPENDENT)]
        by_test, said = self.result.tests.groupby("test", sort=False), N_("{test}: {names}.")
        names = {
            _(TESTS[test]): listed(rows.index) for test, rows in by_test if test and self.tested
        }
        return [_(said, test=test, names=names[test]) for test in names]


def _counted(described: Any) -> list[list[str]]:
    """A category's label, then a row for each of its levels."""
    rows = [[_("{name}, n (%)", name=described.name), *[""] * described.statistics.shape[1]]]
    for level, values in zip(described.levels, described.statistics, strict=True):
        counts = [_("{n:,.0f} ({percent})", n=v[0], percent=fixed(v[2], 1)) for v in values]
        counts = np.where(np.isnan(values[:, 2]), "", counts).tolist()
        rows += when(values[:, 0].any(), [f"{INDENT}{level}", *counts])
    return rows


def _measured(described: Any) -> list[str]:
    """A measurement's label and cells, with as many decimals as give its SD three digits."""
    values = described.statistics[0, :, 3:]
    spread = values[0, 1] if described.kind == "mean" else values[0, 4] - values[0, 3]
    decimals = max(1 - math.floor(math.log10(spread / 2)), 0) if spread > 0 else 2
    texts = [[fixed(value, decimals).replace("-", "−") for value in row] for row in values]
    if described.kind == "mean":
        cells = [_("{mean} ({sd})", mean=t[0], sd=t[1]) if t[1] else t[0] for t in texts]
        return [_("{name}, mean (SD)", name=described.name), *cells]
    cells = [t[2] and _("{median} ({q1}, {q3})", median=t[2], q1=t[3], q3=t[4]) for t in texts]
    return [_("{name}, median (Q1, Q3)", name=described.name), *cells]
