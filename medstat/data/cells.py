"""What the cells of one column mean: numbers, dates, categories or missing values."""

import re
import unicodedata
from contextlib import suppress
from dataclasses import dataclass

import numpy as np
import pandas as pd

from medstat.errors import DataError, refusal
from medstat.language import N_, _, some

SAMPLE = 1000  # rows from which a file's layout and a column's kind are judged
MISSING = {"", "NA", "N/A", "n/a", "NaN", "nan", "NULL", ".", "缺失"}
# Missing only among numbers: among words, "-" may be a negative test and "null" a genotype.
NO_NUMBER = MISSING | {"-", "--", "–", "—", "——", "/", "?", "na", "n.a.", "null"}
NO_NUMBER |= {"missing", "Missing", "unknown", "Unknown", "不详", "未知"}
TRUTH = {"TRUE": True, "True": True, "FALSE": False, "False": False}
SPACE = " \t\r\n\xa0\u2009\u200b\u202f\u3000\ufeff"
DIGITS = str.maketrans("０１２３４５６７８９", "0123456789")  # NFKC would turn 10² into 102
SIGNS = str.maketrans("．，＋－−％／？＜＞’\xa0\u2009\u202f", ".,+--%/?<>'   ")
FORM = r"[-+]?((\d+|[1-9]\d?\d?([{1} ']\d\d\d)+)([{0}]\d*)?|[{0}]\d+)([eE][-+]?\d\d?\d?)?( ?%)?"
NUMBER = {marks[0]: re.compile(FORM.format(*marks), re.ASCII) for marks in (".,", ",.")}
IDENTIFIER = re.compile(r"0\d+|\d{16,}")  # as a number it would lose zeros or digits
DATE = re.compile(r"\d{4}([-/]\d\d?){2}([ T]\d\d?:\d\d(:[\d.]+)?)?")  # 01/02/2024 is in doubt
EXCEL_ERROR = re.compile(r"#[A-Z/0]+[!?]|#N/A")
LIMIT = re.compile(r"[<>≤≥]=? ?-?[\d.,]+")


@dataclass
class Rules:
    """How to read cells: the caller's options, and the file's decimal mark."""

    missing: set[str]
    missing_in: dict[str, set[str]]
    text: list[str]
    stated_decimal: str | None
    decimal: str  # "" while it is in doubt

    def marks(self, name: str) -> set[str]:
        return self.missing | self.missing_in.get(name, set())

    def check_names(self, names: list[str]) -> None:
        for name in {*self.text, *self.missing_in}.difference(names):
            raise refusal("There is no column {x!r} among {names}.", x=name, names=some(names))


def tidy(cell: str) -> str:
    cell = cell.strip(SPACE)
    return cell if cell.isascii() else unicodedata.normalize("NFC", cell.translate(DIGITS))


def marks_that_fit(cell: str) -> str:
    """The decimal marks with which the cell is a number: "", ".", "," or both."""
    cell = cell if cell.isascii() else cell.translate(SIGNS)
    return "." * bool(NUMBER["."].fullmatch(cell)) + "," * bool(NUMBER[","].fullmatch(cell))


def shown_decimal(sample: list[list[str]], has_points: bool) -> str:
    """The file's decimal mark, from cells that can be read only one way, such as 5,68."""
    # Among decimal points, "1,3" may well be two answers to one question.
    answers = {f"{a},{b}" for a in range(1, 10) for b in range(1, 10) if has_points}
    shown = set(map(marks_that_fit, set().union(*sample) - answers)) & {".", ","}
    return shown.pop() if len(shown) == 1 else "." * has_points


def read_column(column: pd.Series, rules: Rules) -> pd.Series:
    """Give a column its type. Its index holds the file's row numbers, for messages."""
    marks = rules.marks(column.name)
    if column.dtype.kind in "iuf":
        if codes := [float(mark) for mark in marks if re.fullmatch(r"-?\d+\.?\d*", mark)]:
            column = column.mask(np.any([column == code for code in codes], axis=0))
        parts = (column.to_numpy()[:10], column.to_numpy())  # the first few usually settle it
        whole = all(((part == part.round()) & (abs(part) < 1e15)).all() for part in parts)
        return column.astype("int64") if whole else column
    written = column.astype("str").str.strip(SPACE)
    others = [] if written.str.isascii().all() else written.unique().dropna().tolist()
    if changes := {cell: tidy(cell) for cell in others if cell != tidy(cell)}:
        written = written.map(changes).fillna(written).astype("str")
    if column.name in rules.text:
        return written.mask(written.isin(marks | {""}))
    cells = written.mask(gaps) if (gaps := written.isin(marks | MISSING)).any() else written
    marked = set(cells[hashes]) if (hashes := cells.str.startswith("#")).any() else set()
    if errors := sorted(filter(EXCEL_ERROR.fullmatch, marked)):
        raise _error(cells, errors, N_("It is an Excel error. Mend it, or pass missing={cells}."))
    first = cells.dropna().head(SAMPLE).unique().tolist()
    if (numbers := _numbers(cells, first, rules)) is not None:
        return read_column(cells.map(numbers).astype(float), rules)
    if set(first) <= set(TRUTH) and cells.dropna().isin(TRUTH).all():
        return cells.map(TRUTH).astype("boolean" if cells.hasnans else bool)
    if set(first) - NO_NUMBER and all(map(DATE.fullmatch, set(first) - NO_NUMBER)):
        with suppress(ValueError):  # an impossible date leaves the column as text
            return pd.to_datetime(cells.mask(cells.isin(NO_NUMBER)), format="ISO8601")
    pairs = all(re.fullmatch("[A-Z]{2}", c) for c in first) and set("".join(first)) - set("ABCGT")
    if pairs and "NA" not in marks and (written == "NA").any():  # EU and NA, but not AG and NA
        raise _error(written, ["NA"], N_("It may be a code too. If not, pass missing={cells}."))
    return cells


def _numbers(column: pd.Series, first: list[str], rules: Rules) -> dict[str, float] | None:
    """The value of each distinct number in the column, or None if the column is text."""
    if first and not any(map(marks_that_fit, first)):
        return None
    digits = all(map(str.isdigit, filter(marks_that_fit, first)))
    if digits and any(any(map(IDENTIFIER.fullmatch, part)) for part in (first, column.dropna())):
        return None
    plain = {cell: cell.translate(SIGNS) for cell in column.dropna().unique().tolist()}
    fits = {cell: marks for cell in plain if (marks := marks_that_fit(cell))}
    if words := [cell for cell in plain if cell not in fits and plain[cell] not in NO_NUMBER]:
        if not _is_measurement([plain[cell] for cell in fits], [plain[cell] for cell in words]):
            return None
        problem = N_(
            "It is not a number. Enter one, or pass missing={cells} if it means no value (<0.5 is "
            "a value), or skip_rows=[{row}] if the row is not a patient."
        )
        raise _error(column, words, problem)
    if "-" in plain.values() and fits and all(re.fullmatch(r"\+\d", plain[cell]) for cell in fits):
        return None  # a dipstick result
    percent = [cell for cell in fits if plain[cell].endswith("%")]
    if 0 < len(percent) < len(fits):
        raise _error(column, percent, N_("Other cells have no % sign. Write them all alike."))
    mark = _decimal_mark(column, fits, rules)
    bare = str.maketrans(mark, ".", " '%" + ".,".replace(mark, ""))
    return {cell: float(plain[cell].translate(bare)) / (100 if percent else 1) for cell in fits}


def _is_measurement(numbers: list[str], words: list[str]) -> bool:
    """Whether the words are strays. Grades (1, 2, 3+) and patient numbers (102, 103A) are text."""
    if all(re.fullmatch(r"1?\d(,1?\d)*", cell) for cell in numbers + words):
        return False  # several answers to one question: 1,2,5
    coded = len(numbers) <= 10 or all(re.fullmatch(r"(?a)\w*\d[\w+-]*|[A-Z]", w) for w in words)
    measured = not (coded and all(re.fullmatch(r"[-+]?\d+", number) for number in numbers))
    if all(map(LIMIT.fullmatch, words)):
        return measured or any(word[0] in "<≤" for word in words)
    return measured and len(words) < len(numbers)


def _decimal_mark(column: pd.Series, fits: dict[str, str], rules: Rules) -> str:
    """The mark that the caller stated, that the column proves, or that the file uses."""
    proofs = {marks: cell for cell, marks in reversed(fits.items()) if len(marks) == 1}
    mark = rules.stated_decimal or ("." if "." in proofs else rules.decimal or "".join(proofs))
    if unlike := [cell for proven, cell in proofs.items() if proven != mark]:
        problem = N_("Its decimal mark is unlike the rest. Correct it, or set decimal=','.")
        raise _error(column, unlike, problem)
    doubtful = [cell for cell in fits if set(cell.translate(SIGNS)) & (set(".,") - {mark})]
    if doubtful and not (proofs or rules.stated_decimal):
        problem = N_('It can be read in two ways. Pass decimal="." for 1.5, or "," for 1,5.')
        raise _error(column, doubtful, problem)
    return mark or "."


def _error(column: pd.Series, cells: list[str], problem: str) -> DataError:
    row = (column == cells[0]).idxmax()
    text = N_("Column {x!r}, row {row}: {cell!r}. {why} To keep it as text, pass text=[{x!r}].")
    why = _(problem, cells=cells[:10], row=row)
    return refusal(text, x=column.name, row=row, cell=cells[0], why=why)
