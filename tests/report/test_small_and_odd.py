"""What displays and reports say of small groups, rare levels and splits."""

import docx
import numpy as np
import openpyxl
import pandas as pd
import pytest
from scipy import stats

import medstat as ms
from tests.support import study

PIMA, OUTCOME, _ = study("pima", "diabetic")
PIMA = PIMA[PIMA["sample"] == "train"]
RULE = ms.logistic_discriminant(PIMA, OUTCOME, ["glucose", "bmi"], positive="yes")


def paragraphs(path, *parts):
    ms.save_report(path, *parts, appendix=False)
    return [p.text for p in docx.Document(path).paragraphs]


@pytest.mark.parametrize("other", [RULE.effects(), ms.leave_one_out(RULE)])
def test_a_fit_that_other_results_need_stays_beside_its_named_refit(tmp_path, other):
    texts = paragraphs(tmp_path / "a.docx", RULE, other, ms.hold_out(RULE, 0.3))
    title = "Logistic discrimination of diabetic"
    assert texts.count(title) == texts.count(f"{title}, refitted on 140 training patients") == 1
    assert " ".join(texts).count("The analysis used") == 1


def test_the_only_patient_left_out_is_not_described(tmp_path):
    data = PIMA.assign(age=PIMA["age"] * 1.0)
    data.loc[data.index[0], ["bmi", "age"]] = np.nan, 97.125
    table = ms.baseline_table(data, ["age"], by=ms.regress(data, "glucose", ["bmi"]).used)
    ms.save_report(tmp_path / "a.xlsx", table)
    sheet = openpyxl.load_workbook(tmp_path / "a.xlsx").worksheets[0]
    assert 97.125 not in [cell for row in sheet.values for cell in row]
    assert "97.1" not in repr(table) and "Analysed (n = 199)" in repr(table)


def test_a_curve_is_listed_at_round_values_and_not_at_the_oldest_patient():
    data = PIMA.assign(age=np.append(PIMA["age"][1:] + 0.37, 97.53))
    lines = repr(ms.regress(data, "glucose", ["age"]).curve("age")).splitlines()
    ages = [line.split()[0] for line in lines if " to " in line]
    assert len(ages) == 5 and all(age.isdigit() and 21 < int(age) < 70 for age in ages)


def test_a_rare_level_in_a_large_table_gets_fishers_p():
    counts = np.array([[20000, 20107], [19995, 19800], [20003, 20000], [20000, 19991], [2, 3]])
    cells = pd.DataFrame(list(np.ndindex(counts.shape)), columns=["site", "group"])
    data = cells.loc[cells.index.repeat(counts.ravel())]
    test = ms.baseline_table(data, ["site"], by="group", categorical=["site"]).tests.iloc[0]
    assert test["test"] == "Fisher (Monte Carlo)"
    assert test["p"] == pytest.approx(stats.chi2_contingency(counts).pvalue, abs=0.03)


def test_calling_everybody_negative_gives_no_interval_for_a_likelihood_ratio():
    never = ms.hold_out(RULE.with_threshold("yes", 0.9999), PIMA.assign(bmi=PIMA["bmi"] + 0.01))
    row = never.diagnostic("yes").table.loc["lr_negative"]
    assert row["estimate"] == 1 and row[["ci_low", "ci_high"]].isna().all()


def test_six_patients_do_not_prove_a_high_area():
    data = pd.DataFrame({"x": [1.0, 2, 3, 4, 5, 6], "kind": list("aaabbb")})
    found = ms.leave_one_out(ms.fisher_discriminant(data, "kind", ["x"])).diagnostic("b")
    assert found.auc == 1 and found.auc_interval[0] < 0.6  # noise does this one time in twenty


def test_a_second_visit_is_not_simply_called_other_patients():
    first = PIMA.assign(patient_id=range(200))
    rule = ms.fisher_discriminant(first, OUTCOME, ["glucose", "bmi"])
    said = ms.hold_out(rule, first.assign(glucose=first["glucose"] + 0.5)).methods()
    assert "200 have a training patient's number" in said


def test_one_new_patient_who_resembles_the_first_is_no_overlap():
    data = PIMA.assign(old=(PIMA["age"] > 30) * 1)
    rule = ms.fisher_discriminant(data, OUTCOME, ["old"])
    assert "1 other patient" in ms.hold_out(rule, data.iloc[:1]).methods()


def test_a_yes_or_no_column_has_two_marks_on_a_nomogram():
    rule = ms.fisher_discriminant(PIMA.assign(old=(PIMA["age"] > 30) * 1), OUTCOME, ["old"])
    texts = [text.get_text() for axes in rule.nomogram().axes for text in axes.texts]
    start = texts.index("100") + 1  # the scale of points comes first
    assert [text for text in texts[start : start + 3] if text != "old"][:2] == ["0", "1"]


def test_a_split_keeps_the_size_of_the_study_and_its_exclusions(tmp_path):
    fit = ms.regress(PIMA.assign(bmi=PIMA["bmi"].mask(np.arange(200) < 20)), "glucose", ["bmi"])
    text = " ".join(paragraphs(tmp_path / "a.docx", fit, ms.hold_out(fit, 0.25)))
    assert "used 180 of 200 patients, excluding 20" in text
    assert "built on 135 of the patients used" in text and "45 patients were set aside" in text


def test_the_values_that_caused_every_exclusion_can_stay_in_the_comparison():
    gone = np.arange(200) < 20
    old = (PIMA["age"] > 30).map({True: "yes", False: "no"})
    data = PIMA.assign(bmi=PIMA["bmi"].mask(gone), old=old.mask(gone))
    used = ms.regress(data, "glucose", ["bmi", "old"]).used
    table = ms.baseline_table(data, ["age", "bmi", "old"], by=used, medians=["bmi"])
    assert table.tests["p"].isna().tolist() == [False, True, True]
    assert table.summary.loc[("bmi", ""), (False, "missing")] == 20
    assert "nan" not in repr(table) and "()" not in repr(table) and "(, )" not in repr(table)


def test_names_are_refused_although_each_is_on_several_rows():
    visits = PIMA.head(40).assign(name=[f"name {i}" for i in range(40)], id=range(40))
    with pytest.raises(ms.DataError, match="'name' has 40 different values in 40 patients"):
        ms.baseline_table(pd.concat([visits] * 3), ["name"], patient="id")


def test_what_follows_from_a_log_outcome_says_geometric_mean():
    fit, new = ms.regress(PIMA, ms.log("glucose"), ["age"]), {"age": 40}
    for result in fit.predict(new), fit.intervals(new), fit.control(120, vary="age"):
        assert "geometric mean" in repr(result)


def test_a_distance_rules_nomogram_has_its_cut_off():
    rule = ms.distance_discriminant(PIMA, OUTCOME, ["glucose"])
    low, high = 50, 200  # the ends of the scale, rounded outwards from 56 and 199
    midway = PIMA.groupby(OUTCOME)["glucose"].mean().mean()
    last = rule.nomogram("yes").axes[0].texts[-1].get_text()
    assert last == f"{100 * (midway - low) / (high - low):.0f}"


def test_no_total_or_test_gives_a_group_of_one_away(tmp_path):
    def saved(age, sex):
        data = pd.DataFrame({"age": [age, 40, 52, 61], "sex": [sex, *"fmf"], "g": [*"abbb"]})
        ms.save_report(tmp_path / "report.xlsx", ms.baseline_table(data, ["age", "sex"], "g"))
        return list(openpyxl.load_workbook(tmp_path / "report.xlsx").worksheets[0].values)

    assert saved(23, "f") == saved(88, "other") == saved(50, "m")
    assert "51.0 (10.5)" in str(saved(23, "f"))


def test_one_patient_in_each_group_is_no_grouping():
    with pytest.raises(ms.DataError, match="needs two or more groups"):
        ms.baseline_table(pd.DataFrame({"age": [41.5, 52], "g": [*"ab"]}), ["age"], "g")


def test_a_count_has_its_curve_listed_at_whole_numbers():
    births = ms.load_dataset("birth_weight").assign(visits=lambda d: d["age"] % 4)
    shown = repr(ms.regress(births, "birth_weight", ["visits"]).curve("visits"))
    assert [line.split()[0] for line in shown.splitlines() if " to " in line] == [*"0123"]
