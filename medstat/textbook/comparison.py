"""Computed values set beside printed ones."""

from collections.abc import Mapping
from decimal import Decimal
from itertools import groupby
from typing import Any, NamedTuple

import numpy as np
import pandas as pd

from medstat.errors import refusal
from medstat.language import _, ngettext, some
from medstat.report.display import as_html, as_text
from medstat.report.numbers import fixed
from medstat.report.table import Table
from medstat.textbook.printed import Printed, printed_values


class Pair(NamedTuple):
    """One computed value, rounded to the digits of its printed one."""

    entry: Printed
    label: str
    computed: str
    printed: str
    agrees: bool


class Check:
    """Computed values beside printed ones; `ok` if all agree to the printed digits."""

    def __init__(self, computed: Mapping[str, Any]) -> None:
        self._pairs = [pair for key, values in computed.items() for pair in _pairs(key, values)]
        self.mismatches = [pair for pair in self._pairs if not pair.agrees]
        self.ok = not self.mismatches

    def __repr__(self) -> str:
        return as_text("", self._blocks())

    def _repr_html_(self) -> str:
        return as_html("", self._blocks())

    def _blocks(self) -> list[Table | str]:
        return [_table(list(pairs)) for _, pairs in groupby(self._pairs, lambda p: p.entry.source)]


def _pairs(key: str, computed: Any) -> list[Pair]:
    if key not in printed_values():
        raise refusal(
            "No value is stored as {key!r}. There are {x}.", key=key, x=some(printed_values(), 99)
        )
    entry, values = printed_values()[key], np.asarray(computed, object).ravel().tolist()
    if len(values) != len(entry.values):
        raise refusal(
            "{key} has {n} printed values, not {x}.", key=key, n=len(entry.values), x=len(values)
        )
    labels = [f"{row}, {c}" for row in entry.labels for c in entry.columns] or entry.labels
    return [_pair(entry, *row) for row in zip(labels, values, entry.values, strict=True)]


def _pair(entry: Printed, label: str, value: Any, printed: str) -> Pair:
    if printed.isalpha():
        return Pair(entry, label, str(value), printed, str(value) == printed)
    text = fixed(float(value), max(len(printed.partition(".")[2]), entry.decimals))
    agrees = bool(np.isfinite(value)) and Decimal(text) == Decimal(printed)
    return Pair(entry, label, text, printed, agrees)


def _table(pairs: list[Pair]) -> Table:
    """One line, with the table folded under it unless a value differs."""
    agreeing = sum(pair.agrees for pair in pairs)
    title = ngettext(
        "Checked against {source}: {agreeing} of {n} value agrees to the printed digits.",
        "Checked against {source}: {agreeing} of {n} values agree to the printed digits.",
        len(pairs),
        source=_(pairs[0].entry.source),
        agreeing=agreeing,
    )
    names = [f"{_(p.entry.what)}: {p.label}" if p.label else _(p.entry.what) for p in pairs]
    rows = [(pair.computed, pair.printed, pair.agrees) for pair in pairs]
    frame = pd.DataFrame(rows, names, [_("Computed"), _("Printed"), _("Agrees")])
    return Table(title, frame, folded=agreeing == len(pairs))
