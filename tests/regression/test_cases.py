"""Small made-up tables on which other tools go wrong."""

import numpy as np
import pandas as pd
import pytest

import medstat as ms
from tests.support import case, close


def assert_fit(fit, right):
    assert fit.n == right["n"]
    for ours, theirs in [("estimate", "coef"), ("se", "se"), ("p", "p")]:
        assert fit.coefficients[ours].to_dict() == pytest.approx(right[theirs], rel=1e-8)
    close([fit.r2, fit.rss], [right["r2"], right["rss"]])


@pytest.mark.parametrize(("unit", "offset"), [(1, 0), (0.1333, 0), (1e9, 0), (0.1, 1e7)])
def test_dependent_predictors_are_named(unit, offset):
    data, _ = case("rank_deficient")
    data = data.assign(sbp=data["sbp"] * unit + offset)
    for fit in (ms.regress, lambda *a: ms.stepwise_regression(*a, direction="backward")):
        with pytest.raises(ms.DataError, match="predictors 'sbp', 'dbp' and 'pp' are linearly"):
            fit(data, "y", ["age", "sbp", "dbp", "pp"])


def test_selection_skips_singular_subsets():
    data, right = case("rank_deficient")
    names = ["sbp", "dbp", "pp", "age", "bmi"]
    assert_fit(ms.regress(data, "y", ["sbp", "dbp", "age"]), right["without_pp"])
    assert_fit(ms.best_subsets(data, "y", names, max_size=2), right["best_pair"])
    assert len(ms.best_subsets(data, "y", names, top="all").subsets) == 31 - 4
    assert len(ms.stepwise_regression(data, "y", names, enter=1, remove=1).selected) == 4


def test_shrinkage_accepts_what_regress_refuses():
    data, _ = case("rank_deficient")
    names, plain = ["sbp", "dbp", "pp", "age"], ms.regress(data, "y", ["sbp", "dbp", "age"])
    close(ms.pc_regression(data, "y", names, components=3).predict(data), plain.predict(data))
    close(ms.ridge(data, "y", names, k=1e-12).predict(data), plain.predict(data))
    with pytest.raises(ms.DataError, match="dependent"):
        ms.ridge(data, "y", names, k=0)


def test_vif_is_centred():
    data, right = case("vif_no_constant")
    vif = ms.regress(data, "y", ["sbp", "age", "bmi"]).collinearity["vif"]
    assert vif.to_dict() == pytest.approx(right["vif"])


def test_a_constant_predictor():
    data, right = case("constant_predictor")
    with pytest.raises(ms.DataError, match=r"'sex'.*one value \(2\) in the rows used"):
        ms.regress(data, "y", ["sex", "age"])
    assert_fit(ms.regress(data, "y", ["age"]), right["without_sex"])


def test_columns_are_matched_by_name():
    data, right = case("columns_reordered")
    new = pd.DataFrame({"age": [60], "sbp": [140]})
    close(ms.regress(data, "y", ["sbp", "age"]).predict(new), [right["prediction"]])


def test_ridge_works_on_the_correlation_scale():
    data, right = case("ridge_convention")
    fit = ms.ridge(data, "y", ["sbp", "dbp", "age"], k=0.1)
    assert fit.coefficients["estimate"].to_dict() == pytest.approx(right["coef"])


@pytest.mark.parametrize(("unit", "offset"), [(1, 0), (0.1, 0), (1e-9, 0), (0.3, 1e5)])
def test_an_exact_fit(unit, offset):
    data, right = case("perfect_fit")
    data, names = data.assign(y=data["y"] * unit + offset), ["sbp", "dbp", "age", "bmi"]
    fit = ms.regress(data, "y", names)
    expected = pd.Series(right["coef"]) * unit + [offset, 0, 0, 0, 0]
    close(fit.coefficients["estimate"], expected, atol=0)
    assert fit.coefficients[["t", "p"]].isna().all(axis=None)
    assert "exact" in repr(fit)
    assert "exact" in repr(fit.diagnostics())
    for direction in ("both", "backward", "forward"):
        found = ms.stepwise_regression(data, "y", names, direction=direction)
        assert found.selected == ["sbp", "dbp"]
        assert "exact" in found.stopped
    for criterion in ("aic", "cp", "adjusted_r2"):
        assert ms.best_subsets(data, "y", names, criterion=criterion).selected == ["sbp", "dbp"]


def test_rows_are_fixed_before_the_search():
    data, right = case("stepwise_missing")
    fit = ms.stepwise_regression(data, "y", ["age", "bmi", "noise"], enter=0.05)
    assert_fit(fit, right["final"])
    close(fit.steps["p"].iloc[-1], right["p_to_enter_bmi"])
    assert "15 of 20" in repr(fit)
    assert "5 in whom noise" in repr(fit)
    assert f"noise, has P = {right['p_to_enter_noise']:.4f}" in fit.stopped
    assert np.isfinite(fit.predict(data.drop(columns="noise"))).all()


def test_entry_above_removal_is_refused():
    with pytest.raises(ms.DataError, match=r"entry level.*above the removal level"):
        ms.stepwise_regression(case("stepwise_cycle")[0], "y", ["bmi"], enter=0.10, remove=0.05)


def test_mixed_units():
    data, right = case("mixed_units")
    assert_fit(ms.regress(data, "y", ["plt_per_ul", "hct"]), right)
    fit = ms.regress(data, "y", ["plt_per_l", "hct"])
    close(fit.coefficients["p"], list(right["p"].values()))
    assert "1.158e-11" in repr(fit)


def test_an_unseen_level_is_refused():
    fit = ms.regress(case("unseen_level")[0], "y", ["age", "blood"])
    with pytest.raises(ms.DataError, match=r"'blood'.*'AB'.*'A', 'B' and 'O'"):
        fit.predict({"age": 50, "blood": "AB"})


def test_names_are_opaque():
    data, right = case("column_names")
    assert_fit(ms.regress(data, "血糖", ["HDL-C"]), right)
    for name in data.columns[1:]:
        close(ms.regress(data, "血糖", [name]).r2, data["血糖"].corr(data[name]) ** 2)
