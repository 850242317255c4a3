"""Which rule was tried, on whom; and odd but real tables."""

import warnings
from functools import partial
from types import MappingProxyType

import numpy as np
import pandas as pd
import pytest

import medstat as ms
from tests.support import MEASURED, close, simulated, study

PIMA, OUTCOME, NAMES = study("pima", "diabetic")
TRAIN, TEST = PIMA[PIMA["sample"] == "train"], PIMA[PIMA["sample"] == "test"]
RULE = ms.fisher_discriminant(TRAIN, OUTCOME, ["glucose", "bmi", "age"])


def words(result):
    return " ".join(repr(result).split())


def test_a_report_prints_the_refit_that_was_tried(tmp_path):
    rule = ms.stepwise_discriminant(TRAIN, OUTCOME, NAMES)
    split = ms.hold_out(rule, 0.3, seed=1)
    refit = ms.stepwise_discriminant(TRAIN.drop(split.predicted.index), OUTCOME, NAMES)
    close(split.fit.functions, refit.functions)
    ms.save_report(tmp_path / "report.html", split)
    shown = (tmp_path / "report.html").read_text(encoding="utf-8")
    tried, full = (f"{fit.functions.loc['glucose', 'yes']:.4f}"[:-1] for fit in (refit, rule))
    assert tried in shown and full not in shown


@pytest.mark.parametrize(
    ("table", "seen"),
    [
        (TRAIN, 200),
        (TRAIN[5:9], 4),
        (PIMA, 200),
        (PIMA[190:], 10),
        (TRAIN.sample(frac=1, random_state=0), 200),
        (TRAIN.sample(30, random_state=0).reset_index(drop=True), 30),
        (PIMA[160:].reset_index(drop=True), 40),
    ],
)
def test_training_patients_are_recognised(table, seen):
    result = ms.hold_out(RULE, table)
    assert f"{seen} belong to patients who built it" in words(result)
    assert "other patients" not in words(result) + result.methods()
    assert np.isnan(result.accuracy_interval).all()


def test_a_training_patients_later_visit_is_recognised_by_her_number():
    data = PIMA.assign(who=np.arange(len(PIMA)) % 500)
    rule = ms.fisher_discriminant(data[:200], OUTCOME, NAMES, patient="who")
    assert "32 belong to patients who built it" in words(ms.hold_out(rule, data[200:]))


@pytest.mark.parametrize("names", [["age"], ["glucose"], ["glucose", "age"], NAMES])
@pytest.mark.parametrize("cut", [False, True])
def test_new_patients_raise_no_false_alarm(names, cut):
    fit = ms.fisher_discriminant
    if cut:
        fit = partial(ms.score_table, cuts={name: [PIMA[name].median()] for name in names})
    rule = fit(TRAIN, OUTCOME, names)
    for table in (TEST, TEST[:10], TEST[10:40]):
        for labelled in (table, table.reset_index(drop=True)):
            assert np.isfinite(ms.hold_out(rule, labelled).accuracy_interval).all()


def test_resubstitution_has_no_intervals():
    own = ms.resubstitution(RULE)
    for table in (own.agreement, own.diagnostic("yes").table, own.calibration("yes").table):
        assert table[["ci_low", "ci_high"]].isna().all(axis=None)


def test_a_value_in_the_wrong_unit_is_warned_of():
    pbc = ms.load_dataset("pbc").dropna(subset="stage").assign(late=lambda d: d["stage"] == 4)
    rule = ms.fisher_discriminant(pbc, "late", ["albumin"])
    for albumin in (35, 0.35):
        with pytest.warns(UserWarning, match="'albumin'.*far outside"):
            rule.predict_proba({"albumin": albumin})
    with warnings.catch_warnings(action="error"):
        rule.predict_proba({"albumin": [1.5, 5.5]})
        split = ms.hold_out(ms.fisher_discriminant(TRAIN, OUTCOME, ["skinfold"]), 0.3, seed=2)
    assert TRAIN["skinfold"].idxmax() in split.predicted.index  # her 99 is far beyond the rest


DATA = simulated(0, n=40, classes=2)
ODD = {
    "booleans": DATA.assign(dx=DATA["dx"] == "B"),
    "integers": DATA.assign(dx=np.where(DATA["dx"] == "B", 2, 1)),
    "repeated labels": DATA.set_axis([7, 8] * 20),
    "gaps": DATA.assign(a=DATA["a"].mask(DATA.index % 9 == 0), dx=DATA["dx"].mask(DATA.index == 4)),
    "a class of two": DATA.assign(dx=np.where(DATA.index.isin([3, 11]), "B", "A")),
}
RULES = {
    "stepwise": lambda data, _: ms.stepwise_discriminant(data, "dx", MEASURED),
    "scores": lambda data, _: ms.score_table(data, "dx", ["a", "sex"], cuts={"a": [0]}),
    "logistic": lambda data, ill: ms.logistic_discriminant(data, "dx", ["a"], ill).with_threshold(
        ill, "youden"
    ),
}


@pytest.mark.filterwarnings("error::RuntimeWarning")
@pytest.mark.parametrize("data", ODD.values(), ids=ODD)
@pytest.mark.parametrize("fit", RULES.values(), ids=RULES)
def test_odd_tables_are_validated(data, fit, monkeypatch):
    monkeypatch.setattr("medstat.validation.uncertainty.RESAMPLES", 20)
    ill = data["dx"].dropna().max()
    rule = fit(data, ill)
    assert 0 <= ms.bootstrap(rule, 10).corrected <= 1
    for result, truth in [
        (ms.cross_validate(rule, 3), data["dx"][rule.used.to_numpy()]),
        (ms.hold_out(rule, data[::-1]), data["dx"][::-1]),
    ]:
        calls = pd.DataFrame({"call": result.predicted.array, "truth": truth.array}).dropna()
        right, test = calls["call"] == calls["truth"], result.diagnostic(ill)
        close([result.n, result.accuracy], [len(right), right.mean()])
        close(test.sensitivity, right[calls["truth"] == ill].mean())
        for part in (result, test, result.calibration(ill), result.decision_curve(ill)):
            assert "nan" not in words(part).split()


def test_the_only_patient_of_a_class_cannot_be_validated():
    data = DATA.assign(dx=np.where(DATA.index == 3, "B", "A"))
    result = ms.leave_one_out(ms.fisher_discriminant(data, "dx", ["a"]))
    assert "1 refit could not be fitted" in words(result)
    with pytest.raises(ms.DataError, match="both with and without 'B'"):
        result.diagnostic("B")


def test_a_split_repeats_the_call_as_it_was_made():
    names, priors, cuts = (
        ["glucose", "age"],
        {"no": 0.8, "yes": 0.2},
        {"age": [30], "glucose": [120]},
    )
    expected = ms.hold_out(ms.score_table(TRAIN, OUTCOME, names, priors=priors, cuts=cuts), 0.3)
    once = {name: iter(points) for name, points in cuts.items()}
    rules = [
        ms.score_table(TRAIN, OUTCOME, names, priors=priors, cuts=cuts),
        ms.score_table(TRAIN, OUTCOME, iter(names), priors=MappingProxyType(priors), cuts=once),
    ]
    names.pop()
    cuts["age"][0], priors["no"] = 50, 0.1
    for rule in rules:
        pd.testing.assert_frame_equal(ms.hold_out(rule, 0.3).posterior, expected.posterior)


def test_a_split_that_leaves_no_fit_is_named_as_the_cause():
    rule = ms.regress(TRAIN[:6], "glucose", ["bmi", "age", "pedigree"])
    with pytest.raises(ms.DataError, match=r"training part .* Too few patients"):
        ms.hold_out(rule, 0.5)


def test_a_sparse_column_is_read_like_any_other():
    sparse = TRAIN.astype({"age": pd.SparseDtype(float)})
    close(ms.fisher_discriminant(sparse, OUTCOME, ["glucose", "bmi", "age"]).d2, RULE.d2)
