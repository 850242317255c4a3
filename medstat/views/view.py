"""What every view has, and the headings of the columns that results have in common."""

from collections.abc import Iterable, Sequence
from typing import Any

import pandas as pd

from medstat.language import N_, _
from medstat.report.display import as_html, as_text
from medstat.report.numbers import MEASURE, P_VALUE, PERCENT, RATIO, STATISTIC, WHOLE, Style
from medstat.report.table import Table

Blocks = Iterable[Any]  # tables and paragraphs and, in a report, figures
Words = Iterable[str]  # whole sentences
VIEWS: dict[str, type["View"]] = {}
HEADINGS: dict[str, tuple[str, Style]] = {
    "estimate": (N_("Estimate"), MEASURE),
    "se": (N_("SE"), MEASURE),
    "t": ("t", STATISTIC),
    "p": ("P", P_VALUE),
    "ci_low": (N_("95% CI low"), MEASURE),
    "ci_high": (N_("95% CI high"), MEASURE),
    "standardized": (N_("Standardized"), RATIO),
    "n": ("n", WHOLE),
    "df": (N_("df"), WHOLE),
    "df2": (N_("Error df"), Style("fixed", 1)),
    "ss": ("SS", MEASURE),
    "ms": ("MS", MEASURE),
    "f": ("F", STATISTIC),
    "chi2": ("χ²", STATISTIC),
    "statistic": (N_("Statistic"), RATIO),
    "size": (N_("Size"), WHOLE),
    "rss": (N_("Residual SS"), MEASURE),
    "root_mse": (N_("Root MSE"), MEASURE),
    "rmse": ("RMSE", MEASURE),
    "r": ("R", RATIO),
    "r2": ("R²", RATIO),
    "adjusted_r2": (N_("Adjusted R²"), RATIO),
    "cp": ("Cp", STATISTIC),
    "aic": ("AIC", STATISTIC),
    "bic": ("BIC", STATISTIC),
    "step": (N_("Step"), WHOLE),
    "action": (N_("Action"), WHOLE),
    "term": (N_("Term"), WHOLE),
    "terms": (N_("Terms"), WHOLE),
    "vif": ("VIF", STATISTIC),
    "tolerance": (N_("Tolerance"), RATIO),
    "per_df": ("VIF^(1/df)", STATISTIC),
    "eigenvalue": (N_("Eigenvalue"), MEASURE),
    "condition_index": (N_("Condition index"), STATISTIC),
    "involved": (N_("Columns involved"), WHOLE),
    "share": (N_("Share"), PERCENT),
    "cumulative": (N_("Cumulative"), PERCENT),
    "file_row": (N_("Row in the file"), WHOLE),
    "fitted": (N_("Fitted"), MEASURE),
    "residual": (N_("Residual"), MEASURE),
    "leverage": (N_("Leverage"), RATIO),
    "studentized": (N_("Studentized"), STATISTIC),
    "cooks_distance": (N_("Cook's D"), RATIO),
    "prior": (N_("Prior"), RATIO),
    "d2": ("D²", RATIO),
    "wilks": (N_("Wilks' Λ"), RATIO),
    "partial_wilks": (N_("Partial Λ"), MEASURE),
    "m": (N_("Box's M"), STATISTIC),
    "variate": (N_("Variate"), WHOLE),
    "proportion": (N_("Proportion"), PERCENT),
    "correlation": (N_("Correlation"), RATIO),
    "correct": (N_("Correct"), WHOLE),
    "accuracy": (N_("Agreement"), PERCENT),
}


class View:
    """The words and pictures of one `result`. Its `fields` fill the gaps in what it `say`s."""

    heading = ""
    model: Any = None  # the model that the result is about, if there is one
    trials: Sequence[Any] = ()  # the validations behind the result

    def __init_subclass__(cls) -> None:
        VIEWS[cls.__name__] = cls

    def __init__(self, result: Any, **fields: Any) -> None:
        self.result, self.fields = result, fields

    def say(self, message: str, /, **more: Any) -> str:
        return _(message, **self.fields | more)

    def title(self) -> str:
        return self.say(self.heading)

    def blocks(self) -> Blocks:
        """The display, in order."""
        return []

    def methods(self) -> Words:
        """Sentences for a paper's Methods."""
        return []

    def plot(self) -> Any:
        raise NotImplementedError

    def shared(self) -> Blocks:
        """The display without any row for a single patient: what a report may hold."""
        return self.blocks()

    def paper(self) -> Blocks:
        """What a journal would print."""
        return [*self.shared(), self.plot()]

    def working(self) -> Blocks:
        """What goes into an appendix."""
        return []

    def display(self, html: bool = False) -> str:
        """The title is not said twice, if a table bears it."""
        title, blocks = self.title(), list(self.blocks())
        said = any(isinstance(block, Table) and block.title == title for block in blocks)
        return (as_html if html else as_text)("" if said else title, blocks)


def table(title: str, frame: Any, *notes: str, labelled: bool = True, **styles: Any) -> Table:
    """A table whose column names are medstat's own. A column with nothing to show is left out."""
    frame = frame.dropna(axis=1, how="all")
    if "df2" in frame and not (frame["df2"] % 1 > 1e-9).any():  # only Rao's F has fractions
        styles["df2"] = WHOLE
    columns = {key: (_(HEADINGS[key][0]), styles.get(key, HEADINGS[key][1])) for key in frame}
    if frame.index.name in HEADINGS and isinstance(frame.index, pd.RangeIndex):
        frame = frame.rename_axis(_(HEADINGS[str(frame.index.name)][0]))
    return Table(title, frame, notes, columns=columns, labelled=labelled)


def one_row(title: str, values: Any, *notes: str) -> Table:
    """A table of single statistics, side by side."""
    return table(title, pd.DataFrame([dict(values)]), *notes, labelled=False)


def cells(title: str, header: Sequence[str], rows: Sequence[Any], *notes: str) -> Table:
    """A table of finished text, whose first column holds the rows' labels."""
    index = pd.Index([row[0] for row in rows], object, name=header[0], tupleize_cols=False)
    return Table(title, pd.DataFrame([row[1:] for row in rows], index, header[1:]), notes)


def unrounded(frame: pd.DataFrame) -> Table:
    """The numbers behind a table of text, for a spreadsheet."""
    return Table(_("Unrounded values"), frame)


def when(condition: object, *items: Any) -> list[Any]:
    """Some sentences or tables, or none."""
    return list(items) if condition else []
