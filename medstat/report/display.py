"""Tables and paragraphs for the screen: as HTML, or as text lined up for a terminal."""

import re
from collections.abc import Sequence
from html import escape

from wcwidth import center, ljust, rjust, width

from medstat.report.table import Cell, Table

LINE, ALIGN = 88, {"left": ljust, "center": center, "right": rjust}
# A line may end at a space or beside a Chinese character, unless that strands a punctuation mark.
CHINESE, OPENING = "\u3001-\u9fff\uff01-\uff60", r"(\[（【《「“‘"
CLOSING = r")\]）】》」”’，。、；：！？％…,.;:!?%"
BREAK = re.compile(f"(?= )|(?<![ {OPENING}])(?:(?<=[{CHINESE}])|(?=[{CHINESE}]))(?![{CLOSING}])")
# Styles are inline, because JupyterLab drops `<style>`.
TITLE = "font-weight:bold;margin:1em 0 0.3em"
TABLE = (
    "border-collapse:collapse;border-top:2px solid;border-bottom:2px solid;"
    "margin:0;table-layout:auto;width:auto;font-size:0.95em;white-space:nowrap"
)


def as_text(title: str, blocks: Sequence[Table | str]) -> str:
    """A result's title and blocks, for a terminal."""
    parts = [_text_table(block) if isinstance(block, Table) else _wrap(block) for block in blocks]
    return "\n\n".join([title, *parts] if title else parts)


def _wrap(paragraph: str) -> str:
    lines = [""]
    for word in BREAK.split(" ".join(paragraph.split())):
        if lines[-1] and width(lines[-1] + word) > LINE:
            lines.append("")
        lines[-1] = (lines[-1] + word).lstrip()
    return "\n".join(lines)


def _text_table(table: Table) -> str:
    if table.folded:
        return table.title
    cells, sides = table.grid()
    # A name may hold a newline, and a terminal shows the em space of an indent as one space.
    grid = [[re.sub(r"\s", " ", cell.text) for cell in row] for row in cells]
    widths = [max(map(width, column)) for column in zip(*grid, strict=True)]
    padded = ([ALIGN[sides[j]](text, widths[j]) for j, text in enumerate(row)] for row in grid)
    head, *body = ["  ".join(row).rstrip() for row in padded]
    rule = "-" * (sum(widths) + 2 * len(widths) - 2)
    return "\n".join([table.title, rule, head, rule, *body, rule, *map(_wrap, table.notes)])


def as_html(title: str, blocks: Sequence[Table | str]) -> str:
    """A result's title and blocks, for a notebook or a page."""
    parts = [_line(title, "font-weight:bold;font-size:1.15em;margin:0.4em 0")] if title else []
    parts += [
        _html_table(b) if isinstance(b, Table) else _line(b, "margin:0.5em 0") for b in blocks
    ]
    # These classes keep MathJax from reading a name such as $x$ as mathematics.
    return '<div class="tex2jax_ignore mathjax_ignore">\n' + "\n".join(parts) + "\n</div>"


def _line(text: str, style: str) -> str:
    return f'<div style="{style};max-width:52em">{escape(text)}</div>'


def _html_table(table: Table) -> str:
    (header, *rows), sides = table.grid()

    def row(tag: str, cells: list[Cell], style: str = "") -> str:
        tags = (
            f'<{tag} style="text-align:{side};padding:2px 8px{style}">{escape(cell.text)}</{tag}>'
            for cell, side in zip(cells, sides, strict=True)
        )
        return f'<tr style="background:transparent">{"".join(tags)}</tr>'

    lines = [
        f'<div style="overflow-x:auto"><table style="{TABLE}">',
        f"<thead>{row('th', header, ';border-bottom:1px solid')}</thead><tbody>",
        *(row("td", cells) for cells in rows),
        "</tbody></table></div>",
        *(_line(note, "font-size:0.88em;margin:0.2em 0") for note in table.notes),
    ]
    if table.folded:
        summary = f'<summary style="{TITLE};cursor:pointer">{escape(table.title)}</summary>'
        return "\n".join([f"<details>{summary}", *lines, "</details>"])
    return "\n".join([_line(table.title, TITLE), *lines])
