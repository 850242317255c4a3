"""`save_report`: set results, and the user's own words, in the order of a manuscript."""

import os
import re
from collections.abc import Iterator, Sequence
from copy import deepcopy
from datetime import datetime
from functools import partial
from typing import Any

import pandas as pd

from medstat import language as languages
from medstat.design.options import require_choice
from medstat.errors import refusal
from medstat.language import _, paragraph
from medstat.models.curve import Curve
from medstat.models.effects import Effects
from medstat.regression.diagnostics import Diagnostics
from medstat.regression.least_squares import Regression
from medstat.regression.prediction import Control
from medstat.report.files.document import Section
from medstat.report.files.save import save_sections
from medstat.report.numbers import JOURNAL_P, WHOLE
from medstat.report.table import Table
from medstat.result import Result, view_of
from medstat.screen import in_notebook, show
from medstat.version import __version__

MOST_CELLS = 100_000
HEADING = re.compile(r"(#{1,2}) (.+)")
P_COLUMN = re.compile(r"(.*[ _])?p([ _.-]?(val|value|值))?", re.IGNORECASE)


def save_report(
    path: str | os.PathLike[str], *parts: Any, appendix: bool = True, language: str | None = None
) -> None:
    """Save a manuscript's statistics as a Word (.docx), Excel (.xlsx) or .html file.

    - `path`: the file. It replaces only an earlier report that nobody has edited.
    - `parts`, in order: results; `"# A heading"` or a paragraph of your own; a figure from
      `plot()`; a DataFrame; and `("A caption", table_or_figure)`.
    - `appendix`: whether the working follows the tables that a journal prints.
    - `language`: "en" or "zh", if not that of `set_language`.

    Word and HTML start with a Methods text. Excel has a sheet a result, with unrounded numbers.
    A notebook shows the file's name, the time and a link that downloads it.
    """
    if not parts:
        raise refusal("There is nothing to save. Call save_report(path, result, ...).")
    require_choice("language", language := language or languages.current(), languages.LANGUAGES)
    with languages.speaking(language):
        saved = save_sections(path, partial(_sections, _as_validated(parts), appendix))
    if in_notebook():
        show({"text/plain": repr(saved), "text/html": saved._repr_html_()})


def set_language(language: str) -> None:
    """Use the `language` "zh" (Chinese) or "en" in displays, plots, reports and errors.

    The names of DataFrames' rows and columns stay English, so code works in both.
    """
    require_choice("language", language, languages.LANGUAGES)
    languages.use(language)


def _as_validated(parts: Sequence[Any]) -> list[Any]:
    """A split tries a refit, so that takes the fit's place, unless other results need the fit."""
    parts = list(parts)
    for split in _splits(parts):
        needing = [part for part in parts if split.parent._model in _models(part)]
        if all(part is split.parent for part in needing):
            parts = [split.fit if part is split.parent else part for part in parts]
        if not any(part is split.fit for part in parts):
            parts.insert(next(i for i, p in enumerate(parts) if split in _splits([p])), split.fit)
    return parts


def _views(parts: Sequence[Any]) -> list[Any]:
    return [view_of(part) for part in parts if isinstance(part, Result)]


def _splits(parts: Sequence[Any]) -> list[Any]:
    return [trial for view in _views(parts) for trial in view.trials if trial.parent is not None]


def _models(part: Any) -> list[Any]:
    return [about.model for view in _views([part]) for about in (view, *view.trials)]


def _title(view: Any) -> str:
    if hasattr(view.result, "predict") and view.model.known and view.model.known.whole:
        n = view.model.sample.n_patients
        return _("{title}, refitted on {n:,} training patients", title=view.title(), n=n)
    return view.title()


def _sections(parts: Sequence[Any], appendix: bool, suffix: str) -> list[Section]:
    views, methods = _views(parts), _methods(parts)
    # A run that fails leaves the earlier file, which must not pass for a new one.
    stamp = _("Report saved at {time}.", time=f"{datetime.now():%Y-%m-%d %H:%M}")
    if suffix == ".xlsx":
        sheets = [sheet for sheet in map(_sheet, parts) if sheet.blocks]
        return [*sheets, Section(_("Methods"), [*methods, stamp])]
    sections = [Section("", [stamp]), Section(_("Methods"), methods), Section(_("Results"), [])]
    sections += _results(parts)
    working = [Section(_title(view), [*view.working()], 2, True) for view in views if appendix]
    working = [section for section in working if section.blocks]
    return sections + ([Section(_("Appendix"), [], 1, True), *working] if working else [])


def _sheet(part: Any) -> Section:
    if not isinstance(part, Result):
        return _own(part)
    return Section(_title(view := view_of(part)), [*view.shared()])


def _results(parts: Sequence[Any]) -> Iterator[Section]:
    """What a journal prints of each part. Results rank below any heading of the user's own."""
    level, above = 2, None
    # A table of crude and adjusted effects holds what the fit's own table would.
    covered = [part._model for part in parts if isinstance(part, Effects)]
    for part in parts:
        if not isinstance(part, Result):
            yield (own := _own(part))
            level, above = (3, None) if own.title else (level, above)
            continue
        view, model = view_of(part), getattr(part, "_model", part)
        brief = isinstance(part, Regression) and model in covered
        if blocks := [view.summary()] if brief else [*view.paper()]:
            # A caption that says the title will do, unless the heading above is another fit's.
            title, first = _title(view), blocks[0]
            caption = first.title if isinstance(first, Table) else getattr(first, "alt", "")
            if caption.startswith(title) and above in (model, None):
                title = ""
            yield Section(title, blocks, level)
            above = model if title else above


def _methods(parts: Sequence[Any]) -> list[str]:
    """A paragraph for each fit, and one for the checks. What results share is said once."""
    # A refit beside its own fit was made in the same way, which the split's sentence says.
    again = [split.fit for split in _splits(parts) if any(split.parent is p for p in parts)]
    views = [view for view in _views(parts) if view.result not in again]
    fits = [view for view in views if hasattr(view.result, "predict")]
    derived = [view for view in views if isinstance(view.result, Effects | Curve | Control)]
    sequels = [view for view in derived if any(view.model is fit.model for fit in fits)]
    paragraphs: list[list[str]] = [[]]
    for view in (view for view in views if view not in sequels):
        if view in fits:  # its account stays whole, with what follows from that fit
            own = [view, *(sequel for sequel in sequels if sequel.model is view.model)]
            paragraphs.append([*dict.fromkeys(s for part in own for s in part.methods())])
            paragraphs += [[]] if len(fits) > 1 else []  # what comes next may be about another
        else:
            paragraphs += [[]] if isinstance(view.result, Diagnostics) else []
            said = {sentence for sentences in paragraphs for sentence in sentences}
            paragraphs[-1] += [sentence for sentence in view.methods() if sentence not in said]
    software = _("Analyses were run in Python with medstat {version}.", version=__version__)
    return [*dict.fromkeys(paragraph(p) for p in paragraphs if p), software]


def _own(part: Any) -> Section:
    """The user's own heading, paragraph, table or figure."""
    from medstat.report.chart import Chart

    if isinstance(part, str):
        heading = HEADING.fullmatch(part.strip())
        return Section(heading[2], [], len(heading[1]) + 1) if heading else Section("", [part])
    caption = ""
    if isinstance(part, tuple) and sorted(isinstance(x, str) for x in part) == [False, True]:
        caption, part = part if isinstance(part[0], str) else part[::-1]
    if isinstance(part, Result):
        raise refusal("A result has captions of its own. Pass it alone, after any heading.")
    if isinstance(part, Chart):
        figure = deepcopy(part)
        figure.alt = caption or part.alt
        return Section("", [figure])
    if not isinstance(part, pd.DataFrame | pd.Series):
        raise refusal(
            "save_report takes medstat's results and figures, text and DataFrames, not a {kind}. "
            "Pass each as an argument of its own.",
            kind=type(part).__name__,
        )
    return Section("", [_own_table(caption, pd.DataFrame(part))])


def _own_table(caption: str, frame: pd.DataFrame) -> Table:
    if frame.columns.empty:
        raise refusal("A table without columns has nothing to report. Leave it out.")
    if frame.size > MOST_CELLS:
        raise refusal(
            "A table of over {n:,} cells is too large for a report. Use its own to_csv.",
            n=MOST_CELLS,
        )
    if frame.columns.nlevels > 1:
        frame = frame.set_axis([" ".join(map(str, names)) for names in frame.columns], axis=1)
    styles = {name: (str(name), WHOLE) for name in frame.select_dtypes("integer")}
    for name, column in frame.select_dtypes("floating").items():
        if P_COLUMN.fullmatch(str(name)) and column.dropna().between(0, 1).all():
            styles[name] = str(name), JOURNAL_P
    numbered = frame.index.name is None and frame.index.identical(pd.RangeIndex(len(frame)))
    return Table(caption, frame, columns=styles, labelled=not numbered)
