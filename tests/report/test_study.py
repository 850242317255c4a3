"""The manuscript of a whole study, and the user's own parts in it."""

import docx
import openpyxl
import pandas as pd
import pytest
from nbformat import v4

import medstat as ms
from tools.outputs import SAVED_NOTE, code_cells, execute, has_note

PBC = ms.load_dataset("pbc")
PREDICTORS = ["hepatomegaly", "oedema", ms.spline("copper"), "cholesterol"]
FIT = ms.regress(PBC, ms.log("bilirubin"), PREDICTORS, errors="robust")


def word(folder, *parts):
    ms.save_report(folder / "report.docx", *parts)
    document = docx.Document(folder / "report.docx")
    tables = [[[cell.text for cell in row.cells] for row in t.rows] for t in document.tables]
    return [p.text for p in document.paragraphs], tables


def test_a_study_says_nothing_twice_and_holds_no_advice(tmp_path):
    baselines = [ms.baseline_table(PBC, ["age", "bilirubin"], by) for by in ("oedema", FIT.used)]
    results = [*baselines, FIT, FIT.effects(), FIT.curve("copper"), FIT.diagnostics()]
    text = " ".join(word(tmp_path, *results)[0])
    for phrase in ["by oedema", "282 of 418", "HC3", "knots at", "rank test", "Adjusted curve of"]:
        assert text.count(phrase) == 1, phrase
    assert "spline(name)" in repr(FIT.diagnostics()) and "spline(name)" not in text


def test_effects_alone_say_who_was_analysed_and_test_a_whole_factor(tmp_path):
    assert "282 of 418" in " ".join(word(tmp_path, FIT.effects())[0])
    fit = ms.regress(PBC, "age", ["oedema", "albumin"])
    [table] = word(tmp_path, fit.effects())[1]
    crude = ms.regress(PBC, "age", ["oedema"]).anova["p"].iloc[0]
    assert crude < 0.001
    assert table[1] == ["oedema", "", "<0.001", "", f"{fit.terms.at['oedema', 'p']:.3f}"]


@pytest.mark.parametrize("name", ["p", "P value", "crude_p", "P值"])
def test_her_own_p_values_are_set_as_a_journal_would(tmp_path, name):
    own = pd.DataFrame({name: [9.812e-13, 0.04321], "P": [3.25, -1.5], "n": [3, 4]})
    [table] = word(tmp_path, ("Mine", own))[1]
    assert table == [[name, "P", "n"], ["<0.001", "3.2500", "3"], ["0.043", "−1.5000", "4"]]
    ms.save_report(tmp_path / "report.xlsx", FIT.plot(), ("Mine", own))
    assert openpyxl.load_workbook(tmp_path / "report.xlsx")["1 Mine"]["A5"].value == 9.812e-13


def test_splines_alone_have_no_forest_plot(tmp_path):
    effects = ms.regress(PBC, "age", [ms.spline("albumin")]).effects()
    assert "Figure" not in " ".join(word(tmp_path, effects)[0])
    with pytest.raises(ms.DataError, match="curve"):
        effects.plot()


def test_a_caption_leaves_her_figure_as_it_was(tmp_path):
    figure = FIT.plot()
    before = figure.alt
    assert "Figure 1. Mine" in word(tmp_path, ("Mine", figure))[0]
    assert figure.alt == before


def test_a_notebook_stores_a_note_in_place_of_the_time_and_link(tmp_path):
    cell = v4.new_code_cell('import medstat\nmedstat.save_report("report.html", "Text.")')
    execute(notebook := v4.new_notebook(cells=[cell]), tmp_path)
    [cell] = code_cells(notebook)
    assert has_note(cell) and [output.data["text/plain"] for output in cell.outputs] == [SAVED_NOTE]


def test_the_methods_of_effects_join_their_own_fit(tmp_path):
    other = ms.regress(PBC, "albumin", ["age"])
    for parts in [(FIT, other, FIT.effects()), (FIT.effects(), other, FIT)]:
        texts = word(tmp_path, *parts)[0]
        [told] = [text for text in texts if "exponentiated" in text]
        assert "ln(bilirubin), was regressed" in told
        assert " ".join(texts).count("HC3") == 1


def test_a_bootstrap_of_too_many_candidates_sends_her_to_leave_one_out():
    names = ["age", "albumin", "ast", "copper", "cholesterol", "platelets"]
    fits = [ms.regress(PBC.dropna()[:n], ms.log("bilirubin"), names) for n in (28, 200)]
    assert ["unreliable" in repr(ms.bootstrap(fit)) for fit in fits] == [True, False]


def test_control_prints_the_held_values_as_she_would():
    fit = ms.regress(PBC, "albumin", ["age", "bilirubin"])
    assert "age = 33.33333." in repr(fit.control(3, "bilirubin", {"age": 100 / 3}))


def test_a_validation_is_not_told_as_part_of_another_fit(tmp_path):
    other = ms.regress(PBC, "albumin", ["age"])
    texts = word(tmp_path, FIT, other, ms.leave_one_out(FIT))[0]
    assert not any("albumin" in text and "leave-one-out" in text for text in texts)
    assert "leave-one-out" in " ".join(texts)
