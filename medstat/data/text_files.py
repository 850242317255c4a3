"""From the bytes of a CSV or other text file to rows and columns."""

import csv
import io
import re
import warnings
from collections import Counter
from collections.abc import Iterator
from itertools import zip_longest
from pathlib import Path

import numpy as np
import pandas as pd

from medstat.data.cells import NO_NUMBER, SAMPLE, Rules, marks_that_fit, tidy
from medstat.data.layout import trim
from medstat.errors import refusal
from medstat.language import N_

ORDER_MARKS = {"utf-8-sig": (b"\xef\xbb\xbf",), "utf-16": (b"\xff\xfe", b"\xfe\xff")}


class TextFile:
    """Text as UTF-8, and its separator."""

    def __init__(self, saved: bytes, encoding: str, path: Path | None, separator: str = "") -> None:
        marked = [name for name, mark in ORDER_MARKS.items() if saved.startswith(mark)]
        encoding = marked[0] if marked and encoding != "utf-32" else encoding
        data = saved if encoding == "utf-8" else saved.decode(encoding).encode()
        if b"\0" in data:
            raise UnicodeError  # UTF-16 with no byte-order mark
        data = data.rstrip(b"\x1a")  # the end-of-file mark of DOS programs
        if b"\r" in data:
            data = re.sub(rb"\r\n?" if b'"' in data else rb"\r(?!\n)", b"\n", data)
        if stated := re.match(rb'"?sep=([ -~\t]).*', data):  # Excel's own convention
            separator, data = stated[1].decode(), data[stated.end() :]
        separator = separator or _separator(data[:100_000])
        if separator == " ":
            data = b"\n".join(b" ".join(line.split()) for line in data.split(b"\n"))
        padded = f"{separator} ".encode() in data[:100_000]
        self.form: dict = {"delimiter": separator, "skipinitialspace": padded}
        self.data, self.path = data, path if data is saved else None  # pandas' threads need it
        # Semicolons, and tabs as Excel saves them, often come with decimal commas.
        self.has_points = separator == "," or (separator != ";" and "utf-8" in encoding)

    def rows(self, strict: bool = False) -> Iterator[tuple[int, list[str]]]:
        """Each row with its number."""
        number, lines = 0, map(bytes.decode, io.BytesIO(self.data))
        try:
            for number, row in enumerate(csv.reader(lines, strict=strict, **self.form), 1):
                yield number, row
        except csv.Error as error:
            raise refusal("Remove the stray quotation mark in row {n}.", n=number + 1) from error

    def body(self, names: list[str], sample: list, skip: set[int], rules: Rules) -> pd.DataFrame:
        """The rows not in `skip`, by number. A column is text unless it is all plain numbers."""
        first = [set(cells[1:]) - NO_NUMBER for cells in zip_longest(names, *sample, fillvalue="")]
        decimal = rules.decimal or "~"  # while the mark is in doubt, no fraction is plain
        number = re.compile(rf"(?a)-?(0|[1-9]\d*)([{decimal}]\d+)?([eE][-+]?\d+)?")
        plain = {p for p, cells in enumerate(first) if cells and all(map(number.fullmatch, cells))}
        plain -= {p for p, name in enumerate(names) if name in rules.text}
        text = {p for p in set(range(len(names))) - plain if all(map(marks_that_fit, first[p]))}
        body = self._parse(len(names), plain, text, skip, decimal)
        if wrong := {place for place in body if not _held(body[place], place in plain)}:
            body = self._parse(len(names), plain - wrong, text | wrong, skip, decimal)
        body.index = pd.RangeIndex(1, len(body) + len(skip) + 1).difference([*skip])[: len(body)]
        count, body = body.index[-1], trim(body)
        # pandas pads a short row at its end, and lets a stray quotation mark swallow rows.
        width, quoted = max(p + 1 for p, name in enumerate(names) if name), b'"' in self.data
        joined = quoted and self.data.count(b"\n", 0, -1) + 1 != count
        pieces = np.array_split(np.frombuffer(self.data, "u1"), 100)  # each fits the cache
        cuts = (np.count_nonzero(piece == ord(self.form["delimiter"])) for piece in pieces)
        short = body[width - 1].hasnans and (quoted or sum(cuts) != count * (len(names) - 1))
        if joined or short:
            self._refuse_ragged(width, len(names), set(range(count + 1)) - set(body.index), joined)
        return body

    def _parse(self, width: int, plain: set, text: set, skip: set, decimal: str) -> pd.DataFrame:
        try:
            with warnings.catch_warnings(action="ignore", category=pd.errors.DtypeWarning):
                return pd.read_csv(
                    self.path or io.BytesIO(self.data),
                    decimal=decimal,
                    names=range(width),
                    dtype=dict.fromkeys(text, "str"),
                    na_values={p: NO_NUMBER if p in plain else {""} for p in range(width)},
                    keep_default_na=False,
                    skiprows=len(skip) if max(skip) == len(skip) else {n - 1 for n in skip},
                    skip_blank_lines=False,
                    **self.form,
                )
        except pd.errors.ParserError as error:
            self._refuse_ragged(0, width, skip, strict=True)
            raise refusal("The file is not a well-formed table: {x}", x=error) from error

    def _refuse_ragged(self, least: int, most: int, skip: set[int], strict: bool) -> None:
        for number, row in self.rows(strict):
            if not least <= len(row) <= most and number not in skip:
                message = N_(
                    "Row {n} has {k} cells, not {width}. Mend it, or pass skip_rows=[{n}]."
                )
                raise refusal(message, n=number, k=len(row), width=least or most)


def _separator(start: bytes) -> str:
    """The separator that cuts the most rows equally, and leaves the most digits in numbers."""
    unquoted = re.sub(rb'"[^"]*"', b"q", start).decode(errors="ignore")
    lines = [line for line in unquoted.split("\n") if line.strip()][:40] or [""]

    def merit(separator: str) -> float:
        rows = [line.split(None if separator == " " else separator) for line in lines]
        [(width, count)] = Counter(map(len, rows)).most_common(1)
        cells = [tidy(cell) for row in rows for cell in row]
        numbers = len("".join(filter(marks_that_fit, cells))) / max(len("".join(cells)), 1)
        if separator == " ":  # spaces also fall between words, so they need numbers to count
            return 0.5 * (width > 1 and numbers > 0.2)
        return count / len(rows) + numbers if width > 1 else 0.01 * (separator in unquoted)

    return best if merit(best := max("\t;,| ", key=merit)) else ","


def _held(column: pd.Series, plain: bool) -> bool:
    """Whether the whole column bore out what its first cells showed."""
    if not plain or column.dtype.kind not in "if":
        return not plain and column.dtype == "str"
    # Patient numbers in falling order reach their leading zeros late: 1001, 1000, 0999.
    zeros = column.dtype.kind == "i" and column.min() < 1000 <= column.iloc[:SAMPLE].min()
    return not zeros and np.fmax.reduce(column.to_numpy()) < 1e15
