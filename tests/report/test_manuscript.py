"""Numbering, page layout and the habits of English and Chinese journals."""

import re

import docx
import numpy as np
import openpyxl
import pandas as pd
import pytest
from docx.oxml.ns import qn
from hypothesis import given
from hypothesis import strategies as st
from wcwidth import wcswidth

from medstat import language
from medstat.errors import DataError
from medstat.report.chart import chart
from medstat.report.display import as_html, as_text
from medstat.report.files.document import Section
from medstat.report.files.layout import marked, pages
from medstat.report.files.save import save_sections
from medstat.report.numbers import MEASURE
from medstat.report.table import Table

LEVEL, INTERVAL = "\u2003\u2003轻度", "0.52 (0.31 to 0.73)"
EFFECTS = Table(
    "Effects",
    pd.DataFrame({"b": ["Reference", INTERVAL], "p": ["", "<0.001"]}, ["Oedema", LEVEL]),
    ["A note."],
    columns={"b": ("b (95% CI)", MEASURE), "p": ("P", MEASURE)},
)


def numbers(rows, columns):
    frame = pd.DataFrame(np.arange(rows * columns).reshape(rows, columns) - 2340.3881)
    return Table("Numbers", frame, style=MEASURE)


def saved(path, *sections):
    return save_sections(path, lambda suffix: sections).path


def test_tables_and_figures_are_numbered_and_the_appendix_starts_a_page(tmp_path):
    with chart("Residuals") as (figure, _):
        sections = [
            Section("Results", [EFFECTS, "Text.", figure]),
            Section("", [EFFECTS]),
            Section("Working", [figure, EFFECTS], 2, appendix=True),
        ]
    document = docx.Document(saved(tmp_path / "a.docx", *sections))
    captions = [p.text.split(".")[0] for p in document.paragraphs if "Caption" in p.style.name]
    assert captions == ["Table 1", "Figure 1", "Table 2", "Figure A1", "Table A1"]
    assert next(document.sections[1].iter_inner_content()).style.name == "Heading 2"
    assert document.styles["Table Caption"].paragraph_format.keep_with_next
    assert 'w:instr="PAGE"' in document.sections[1].footer._element.xml
    page = saved(tmp_path / "a.html", *sections).read_text(encoding="utf-8")
    assert re.findall(r'Caption">(.*?)\.', page) == captions


def test_a_wide_table_turns_its_own_page_and_takes_its_heading(tmp_path):
    sections = Section("A", [EFFECTS]), Section("B", [numbers(2, 17)]), Section("C", ["Text."])
    document = docx.Document(saved(tmp_path / "a.docx", *sections))
    assert [page.page_width > page.page_height for page in document.sections] == [0, 1, 0]
    assert [next(page.iter_inner_content()).text for page in document.sections] == [*"ABC"]
    assert [len(table.columns) for table in document.tables] == [3, 18]


@given(st.integers(1, 12), st.integers(1, 70))
def test_a_table_is_whole_and_inside_the_margins(rows, columns):
    table = numbers(rows, columns)
    [(turned, [_, (_, grid)])] = pages([Section("", [table])])
    found = [["".join(cell) for cell in row] for row in grid.cells]
    cells = [[cell.text.replace("-", "−") for cell in row] for row in table.grid()[0]]
    assert cells in (found, [list(column) for column in zip(*found, strict=True)])
    assert sum(grid.widths) <= ((29.7 if turned else 21) - 4) / 2.54 * 72
    # In Times a digit is half an em, a point a quarter and a minus 0.56; the margins are 6 pt.
    assert min(grid.widths[1:]) >= (5 * 0.5 + 1 / 4 + 0.56) * grid.font_size + 6


@pytest.mark.parametrize("name", ["a.docx", "a.html"])
def test_a_table_that_fits_neither_way_is_refused(tmp_path, name):
    with pytest.raises(DataError, match=r"Table 1\. Numbers.*\.xlsx"):
        saved(tmp_path / name, Section("", [numbers(40, 40)]))
    assert not list(tmp_path.iterdir())


def test_a_level_keeps_its_indent_and_figures_in_text_are_aligned(tmp_path):
    section = Section("", [EFFECTS])
    row = docx.Document(saved(tmp_path / "a.docx", section)).tables[0].rows[2].cells
    assert [cell.text for cell in row] == [LEVEL, INTERVAL, "<0.001"]
    assert [cell.paragraphs[0].alignment.name for cell in row] == ["LEFT", "CENTER", "RIGHT"]
    assert openpyxl.load_workbook(saved(tmp_path / "a.xlsx", section)).active["A6"].value == LEVEL
    assert LEVEL in saved(tmp_path / "a.html", section).read_text(encoding="utf-8")
    assert LEVEL in as_html("", [EFFECTS])
    *_, rule, _, last, _, _ = as_text("", [EFFECTS]).splitlines()
    assert last.startswith("  轻度") and wcswidth(last) == len(rule)


@pytest.mark.parametrize(
    ("text", "symbols"),
    [
        ("F(2, 20) = 3.1, P < 0.001, R² = 0.5, n = 27; Welch's t test", "F P R n t"),
        ("以x̄ ± s或M（Q1，Q3）表示，采用χ²检验和t检验，P值", "x̄ s M Q Q χ t P"),
        ("Vitamin P, t-PA, group F, stage M = 1, quartile Q1, CRP = 5, HLA-F = 1", ""),
        ("b = 1.25 + 0.5 t − 2 n", ""),
    ],
)
def test_symbols_are_told_from_names(text, symbols):
    assert marked(text)[1::2] == symbols.split()
    assert "".join(marked(text)) == text


def test_the_users_own_headings_stay_upright(tmp_path):
    own = Table("", pd.DataFrame({"P": ["F"], "n": ["t"]}), style=MEASURE)
    tables = docx.Document(saved(tmp_path / "a.docx", Section("", [EFFECTS, own]))).tables
    assert [t._tbl.xpath(".//w:r[w:rPr/w:i]/w:t/text()") for t in tables] == [["b", "P"], []]


@pytest.mark.parametrize(("code", "tag", "indent"), [("en", "en", 0), ("zh", "zh-CN", 22)])
def test_the_language_sets_the_habits(tmp_path, monkeypatch, code, tag, indent):
    monkeypatch.setattr(language, "current", lambda: code)
    section = Section("结果", ["正文", EFFECTS])
    document = docx.Document(saved(tmp_path / "a.docx", section))
    body, caption = document.styles["Body"], document.styles["Table Caption"]
    assert document.core_properties.language.startswith(tag)
    assert body.paragraph_format.first_line_indent.pt == indent
    assert (caption.paragraph_format.alignment.name == "CENTER") == (code == "zh")
    fonts = [style.element.rPr.rFonts.get(qn("w:eastAsia")) for style in (body, caption)]
    assert fonts == ["宋体", "黑体"]
    assert f'lang="{tag}"' in saved(tmp_path / "a.html", section).read_text(encoding="utf-8")


def test_a_folded_table_opens_on_a_click_and_is_whole_in_a_file(tmp_path):
    table = Table("<Steps>", EFFECTS.frame, folded=True)
    assert as_text("", [table]) == "<Steps>"
    assert re.search(
        r"(?s)<details><summary[^>]*>&lt;Steps.*0\.52.*</details>", as_html("", [table])
    )
    assert len(docx.Document(saved(tmp_path / "a.docx", Section("", [table]))).tables[0].rows) == 3


@given(
    st.lists(st.sampled_from(["患者，", "（年龄）", "HDL-C为0.25。", "“血糖”", "和"]), min_size=60)
)
def test_chinese_wraps_between_characters_and_strands_no_punctuation(words):
    lines = as_text("", ["".join(words)]).splitlines()
    assert "".join(lines) == "".join(words)
    assert all(76 < wcswidth(line) <= 88 for line in lines[:-1])
    assert not [line for line in lines if line[0] in "，。）”.-C" or line[-1] in "（“"]
