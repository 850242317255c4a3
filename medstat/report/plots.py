"""The pictures that results draw, from plain arrays and labels."""

from collections.abc import Mapping, Sequence
from typing import Any, NamedTuple

import numpy as np
import pandas as pd
from matplotlib.ticker import FuncFormatter, LogLocator, MaxNLocator, NullFormatter
from numpy import ndarray as Array
from wcwidth import width

from medstat.report.chart import GREY, Chart, chart, look, stroke

GUIDE = {"color": GREY, "linewidth": 0.9, "linestyle": "--"}
SHADES = ["0.9", "0.75"]  # of an outer and an inner band
MOST_POINTS = 20_000


class Scatter(NamedTuple):
    """One panel of points, with a guide line through the origin if `slope` is given."""

    x: Array
    y: Array
    x_label: str
    y_label: str
    slope: float | None = None


class Curves(NamedTuple):
    """One panel with a line for each column of `frame`, against its index."""

    frame: pd.DataFrame
    y_label: str
    mark: float | None = None
    log_x: bool = False


def scatters(alt: str, *panels: Scatter) -> Chart:
    """One, two or four panels of points."""
    with chart(alt, (len(panels) + 1) // 2, min(len(panels), 2)) as (figure, axes):
        for ax, panel in zip(np.ravel(axes), panels, strict=True):
            _points(ax, panel.x, panel.y)
            if panel.slope is not None:
                middle = float(np.nanmean(panel.x))
                ax.axline((middle, panel.slope * middle), slope=panel.slope, **GUIDE)
            ax.set(xlabel=panel.x_label, ylabel=panel.y_label)
    return figure


def curves(alt: str, *panels: Curves) -> Chart:
    """Panels of lines side by side, each with its chosen value marked."""
    with chart(alt, 1, len(panels)) as (figure, axes):
        for ax, (frame, y_label, mark, log_x) in zip(np.ravel(axes), panels, strict=True):
            x = frame.index if frame.index.dtype.kind in "if" else range(len(frame))
            lines = [
                ax.plot(x, column, **(stroke(i) | look(i)), markersize=4)[0]
                for i, column in enumerate(frame.to_numpy(float).T)
            ]
            for i, line in enumerate(lines if len(frame) > 30 else []):
                line.set_markevery((i, len(frame) // 8))
            if mark is not None:
                ax.axvline(mark, **GUIDE)
            _scale_x(ax, frame.index, log_x)
            ax.set(xlabel=frame.index.name, ylabel=y_label)
            if 1 < len(lines) <= 15:
                _legend(ax, lines, frame.columns)
    return figure


def bars(alt: str, values: pd.Series, x_label: str, limit: float | None = None) -> Chart:
    """A horizontal bar for each label."""
    with chart(alt, size=(5.6, 1.0 + 0.26 * min(len(values), 120))) as (figure, ax):
        ax.barh(range(len(values)), values.to_numpy(float), height=0.6)
        _label_rows(ax, values.index)
        ax.set(xlabel=x_label, xlim=(None, limit))
    return figure


def grid(alt: str, frame: pd.DataFrame, x_label: str, y_label: str) -> Chart:
    """A table of whole numbers, each cell shaded by its value."""
    rows, columns = frame.shape
    size = (min(2.4 + 0.8 * columns, 20), min(1.6 + 0.24 * rows, 40))
    with chart(alt, size=size) as (figure, ax):
        values = frame.to_numpy(float)
        image = ax.imshow(values, cmap="Blues", aspect="auto")
        for (i, j), value in np.ndenumerate(values if values.size <= 1000 else np.empty((0, 0))):
            ink = "white" if np.isfinite(value) and image.norm(value) > 0.6 else "black"
            text = "" if np.isnan(value) else f"{value:z.0f}"
            ax.text(j, i, text, ha="center", va="center", color=ink)
        _label_rows(ax, frame.index)
        _label_columns(ax, frame.columns, slanted=max(map(len, _short(frame.columns))) > 9)
        ax.set(xlabel=x_label, ylabel=y_label)
    return figure


def classes(
    alt: str,
    scores: Array,
    codes: Array,
    names: Sequence[object],
    labels: Sequence[str],
    cutoff: float | None = None,
) -> Chart:
    """Patients by class: on a plane for two scores, or in a strip per class for one."""
    strips = scores.shape[1] == 1
    with chart(alt, size=(5.6, 1.4 + 0.6 * len(names)) if strips else None) as (figure, ax):
        # The golden ratio spreads a strip's points evenly, and the same way each time.
        y = codes + (np.arange(len(codes)) * 0.618 % 1 - 0.5) / 2 if strips else scores[:, 1]
        drawn = [_points(ax, scores[codes == g, 0], y[codes == g], g) for g in range(len(names))]
        ax.set(xlabel=labels[0], ylabel=labels[1])
        if strips:
            _label_rows(ax, names)
        else:
            _legend(ax, drawn, names)
        if cutoff is not None:
            ax.axvline(cutoff, **GUIDE)
    return figure


def paths(
    alt: str,
    labels: Sequence[str],
    lines: Mapping[str, Any],
    points: Mapping[str, Any],
    rug: tuple[str, Array] | None = None,
    **limits: Any,
) -> Chart:
    """Named lines of (x, y), and points of (x, y) or (x, y, low, high), and a named `rug` of x.

    Without `limits`, both axes are proportions, and the diagonal is drawn.
    """
    with chart(alt, size=(5.6, 3.8) if limits else (4.4, 4.3)) as (figure, ax):
        drawn = {name: ax.plot(*xy, **stroke(i))[0] for i, (name, xy) in enumerate(lines.items())}
        for i, (name, (x, y, *ends)) in enumerate(points.items(), len(lines)):
            drawn[name] = ax.plot(x, y, **look(i), linestyle="", markersize=7)[0]
            if ends:
                ax.vlines(x, *ends, color=look(i)["color"], linewidth=1)
        if rug:
            x = np.unique(rug[1].round(3))
            drawn[rug[0]] = ax.plot(x, 0 * x - 0.03, "|", color=GREY, alpha=0.6)[0]
        if not limits:
            ax.plot([0, 1], [0, 1], **GUIDE, zorder=1)
        ax.set(xlabel=labels[0], ylabel=labels[1], **(limits or {"aspect": "equal"}))
        place = "upper right" if limits else "upper left" if rug else "lower right"
        ax.legend(drawn.values(), drawn, loc=place, fontsize=9)
    return figure


def band(
    alt: str,
    frame: pd.DataFrame,
    y_label: str,
    bands: Mapping[str, str],
    target: tuple[str, float] | None = None,
    points: tuple[Array, Array] | None = None,
    log_y: bool = False,
) -> Chart:
    """A `predicted` line within bands, each from a prefix's `_low` and `_high` columns."""
    with chart(alt) as (figure, ax):
        x = frame.index
        for (prefix, name), shade in zip(bands.items(), SHADES[-len(bands) :], strict=True):
            low, high = frame[f"{prefix}_low"], frame[f"{prefix}_high"]
            ax.fill_between(x, low, high, color=shade, label=name)
        if points:
            _points(ax, *points)
        ax.plot(x, frame["predicted"], color="black")
        if target:
            ax.axhline(target[1], **stroke(1), label=target[0])
            _legend(ax, *ax.get_legend_handles_labels())
        if log_y:
            _logarithmic(ax, "y")
        ax.set(xlabel=x.name, ylabel=y_label)
    return figure


def forest(
    alt: str, labels: Sequence[str], series: Mapping[str, Array], x_label: str, ratios: bool
) -> Chart:
    """For each label, every series' estimate and limits. Ratios go on a logarithmic axis."""
    with chart(alt, size=(5.6, 1.3 + 0.36 * min(len(labels), 80))) as (figure, ax):
        for i, (name, (estimate, low, high)) in enumerate(series.items()):
            y = np.arange(len(labels)) + 0.3 * (i - 0.5)
            ax.hlines(y, low, high, color=look(i)["color"], linewidth=1.2)
            ax.plot(estimate, y, **look(i), linestyle="", markersize=5, label=name)
        ax.axvline(int(ratios), **GUIDE)
        if ratios:
            _logarithmic(ax, "x")
        _label_rows(ax, labels)
        ax.set(xlabel=x_label)
        figure.legend(loc="outside upper center", ncols=2)
    return figure


def rulers(alt: str, scales: Sequence[tuple[str, Array, Sequence[str]]]) -> Chart:
    """Named scales with labelled ticks at places from 0 to 100, the most needed first."""
    with chart(alt, size=(7.2, 0.5 + 0.62 * len(scales))) as (figure, ax):
        for row, (_, places, texts) in enumerate(scales):
            ends = places.min(initial=100), places.max(initial=0)
            ax.hlines(row, *ends, color="black", linewidth=1)
            taken: list[list[tuple[float, float]]] = [[], []]  # labels above and below the line
            for place, text in zip(places.tolist(), texts, strict=True):
                # A label goes below if there is no room above, and is left out if none there.
                half = 0.75 * width(text) + 0.4
                free = [all(abs(place - at) > half + h for at, h in side) for side in taken]
                if any(free):
                    taken[free.index(True)].append((place, half))
                    y = row + (-0.1 if free[0] else 0.1)
                    ax.vlines(place, row, y, color="black", linewidth=1)
                    ax.text(place, y, text, ha="center", va="bottom" if free[0] else "top", size=8)
        _label_rows(ax, [name for name, _, _ in scales])
        ax.set(xlim=(-7, 107), xticks=range(0, 101, 10), frame_on=False, axisbelow=True)
        ax.tick_params(length=0, labelbottom=False)
        ax.grid(axis="x", color="0.92")
    return figure


def _logarithmic(ax: Any, name: str) -> None:
    """A logarithmic axis, labelled with plain numbers however short its range."""
    ax.set(**{f"{name}scale": "log"})
    axis = getattr(ax, f"{name}axis")
    low, high = axis.get_view_interval()
    steps = (1,) if high > 1000 * low else (1, 2, 5)
    even = MaxNLocator(6, steps=[1, 2, 5])
    axis.set_major_locator(LogLocator(subs=steps) if high > 8 * low else even)
    axis.set_major_formatter(FuncFormatter(lambda value, _: f"{value:g}"))
    axis.set_minor_formatter(NullFormatter())


def _points(ax: Any, x: Array, y: Array, series: int = 0) -> Any:
    if len(x) > MOST_POINTS:
        # Points that fall on the same pixel are drawn once, so no outlier is lost.
        cells = [pd.cut(v, 500, labels=False) for v in np.nan_to_num([x, y], posinf=0, neginf=0)]
        distinct = ~pd.Index(cells[0] * 500 + cells[1]).duplicated()
        x, y = x[distinct], y[distinct]
    size = 5 if len(x) < 100 else 3.5
    fill = {"mfc": "none", "mew": 0.8} if series % 3 == 2 else {"mew": 0}  # for greyscale
    return ax.plot(x, y, **look(series), **fill, linestyle="", markersize=size, alpha=0.7)[0]


def _scale_x(ax: Any, values: pd.Index, log: bool) -> None:
    if log:
        _logarithmic(ax, "x")
    elif values.dtype.kind == "i":
        ax.xaxis.set_major_locator(MaxNLocator(integer=True))
    elif values.dtype.kind != "f":
        _label_columns(ax, values, slanted=True)


def _label_columns(ax: Any, labels: Any, slanted: bool) -> None:
    angle = 90 if len(labels) > 15 else 30 * slanted
    side = "right" if angle == 30 else "center"
    ax.set_xticks(range(len(labels)), _short(labels), rotation=angle, ha=side, parse_math=False)


def _label_rows(ax: Any, labels: Any) -> None:
    ax.set_yticks(range(len(labels)), _short(labels), parse_math=False)
    ax.set_ylim(len(labels) - 0.5, -0.5)


def _legend(ax: Any, handles: Any, labels: Any) -> None:
    ax.legend(handles, _short(labels), loc="center left", bbox_to_anchor=(1, 0.5), fontsize=9)


def _short(labels: Any) -> list[str]:
    """Labels that leave room for the picture. Both ends are kept, as either may tell them apart."""
    texts = map(str, labels)
    return [text if len(text) <= 32 else f"{text[:17]}…{text[-14:]}" for text in texts]
