"""A regression's displays and figures, against R, statsmodels and SciPy."""

import re

import numpy as np
import pandas as pd
import pytest
import statsmodels.api as sm
from scipy import stats

import medstat as ms
from tests.seen import assert_shown, draws, table_with
from tests.support import close, study

DIABETES, _, BLOOD = study("diabetes", "glucose")
FIT = ms.regress(DIABETES, "glucose", BLOOD)
PEER = sm.OLS(DIABETES["glucose"], sm.add_constant(DIABETES[BLOOD])).fit()


def test_the_line_on_the_whole_fit():
    r = 0.7751173372  # R: cor(fitted(f), glucose)
    shown = table_with(FIT, "R")[["Root MSE", "R", "R²", "Adjusted R²"]]
    assert_shown(shown, [PEER.mse_resid**0.5, r, r**2, PEER.rsquared_adj])


def test_the_coefficients_with_their_intervals():
    shown = table_with(FIT, "SE")[["Estimate", "SE", "t", "P", "95% CI low", "95% CI high"]]
    values = [PEER.params, PEER.bse, PEER.tvalues, PEER.pvalues, PEER.conf_int()]
    assert_shown(shown, np.column_stack(values))


def test_the_most_influential_patients_and_the_guides_to_them():
    diagnostics = FIT.diagnostics()
    shown = table_with(diagnostics, "Cook's D")
    # R: sort(cooks.distance(f), TRUE)[1:5], whose rows count from 1
    assert list(shown.iloc[:, 0] + 1) == [25, 6, 13, 26, 9]
    assert_shown(shown["Cook's D"], [0.98993024, 0.38260649, 0.33775849, 0.31387387, 0.11447322])
    assert f"{2 * 5 / 27:.4f}" in repr(diagnostics) and f"{4 / 27:.4f}" in repr(diagnostics)


def test_the_vif_of_a_factor_per_degree_of_freedom():
    terms = ["age", "mother_weight", "race", "smoking"]
    fit = ms.regress(ms.load_dataset("birth_weight"), "birth_weight", terms)
    # R: car::vif(f)[, 3], which is GVIF^(1/(2 df)), the square root of ours
    root = np.array([1.045950075, 1.068340288, 1.071177947, 1.074648284])
    assert_shown(table_with(fit.diagnostics(), "VIF^(1/df)")["VIF^(1/df)"], root**2)


@pytest.mark.parametrize(("noise", "warned"), [(0.25, True), (0.4, False)])
def test_collinearity_is_named_only_above_a_vif_of_ten(noise, warned):
    a, e, y = np.random.default_rng(0).normal(size=(3, 200))
    data = pd.DataFrame({"a": a, "b": a + noise * e, "y": y})
    assert (1 / (1 - data["a"].corr(data["b"]) ** 2) > 10) == warned
    assert ("VIF" in repr(ms.regress(data, "y", ["a", "b"]))) == warned


@pytest.mark.parametrize(
    ("n", "name", "test"), [(5000, "Shapiro", stats.shapiro), (5001, "Agostino", stats.normaltest)]
)
def test_the_normality_test_is_the_one_named(n, name, test):
    x, y = np.random.default_rng(n).normal(size=(2, n))
    diagnostics = ms.regress(pd.DataFrame({"x": x, "y": y}), "y", ["x"]).diagnostics()
    close(
        diagnostics.tests.filter(like=name, axis=0), [test(y - np.polyval(np.polyfit(x, y, 1), x))]
    )
    assert name in diagnostics.methods()


def test_the_diagnostic_plots():
    figure, influence = FIT.diagnostics().plot(), PEER.get_influence()
    blom = stats.norm.ppf(stats.mstats.plotting_positions(PEER.resid, 3 / 8, 3 / 8))
    assert draws(figure, PEER.fittedvalues, PEER.resid)
    assert draws(figure, blom, PEER.resid)
    assert draws(figure, influence.hat_matrix_diag, influence.resid_studentized_external)
    assert draws(figure, DIABETES.index, influence.cooks_distance[0])


@pytest.mark.parametrize(("target", "outside"), [(12, False), (30, True)])
def test_control_says_when_it_extrapolates(target, outside):
    at = DIABETES[BLOOD].mean()
    found = FIT.control(target, "hba1c", at.to_dict())
    at["hba1c"] = found.value
    row = np.append(1, at)
    close(row @ PEER.params, target)
    leverage = row @ PEER.normalized_cov_params @ row
    assert (leverage > PEER.get_influence().hat_matrix_diag.max()) == outside
    assert found.extrapolation == outside
    assert ("extrapolation" in repr(found)) == outside


def test_the_displayed_limits_of_control_are_where_the_bands_meet_the_target():
    fit = ms.regress(DIABETES, "glucose", ["hba1c"])
    peer = sm.OLS(DIABETES["glucose"], sm.add_constant(DIABETES["hba1c"])).fit()
    shown = table_with(fit.control(12, "hba1c", level=0.9), "Low", "High")
    assert len(shown) == 2
    for label, (low, high) in zip(shown.iloc[:, 0], shown[["Low", "High"]].values, strict=True):
        bands = peer.get_prediction([[1, low], [1, high]]).conf_int("patient" in label, alpha=0.1)
        close([bands[0, 1], bands[1, 0]], [12, 12], atol=1e-3)


def test_the_bands_of_control_are_drawn_at_the_level_asked_for():
    [ax] = ms.regress(DIABETES, "glucose", ["hba1c"]).control(12, "hba1c", level=0.9).plot().axes
    peer = sm.OLS(DIABETES["glucose"], sm.add_constant(DIABETES["hba1c"])).fit()
    assert len(ax.collections) == 2
    for band in ax.collections:
        x, y = band.get_paths()[0].vertices.T
        one_patient = "patient" in band.get_label()
        limits = peer.get_prediction(sm.add_constant(x)).conf_int(one_patient, alpha=0.1)
        close(abs(limits - y[:, None]).min(axis=1), 0 * y, atol=1e-8)


def test_the_worst_dimension_names_the_columns_that_cause_it():
    a, e, c, y = np.random.default_rng(0).normal(size=(4, 200))
    data = pd.DataFrame({"weight": a, "bmi": a + 0.1 * e, "age": c, "y": y})
    diagnostics = ms.regress(data, "y", ["weight", "bmi", "age"]).diagnostics()
    [worst] = table_with(diagnostics, "Condition index").to_dict("records")
    assert_shown(worst["Condition index"], np.linalg.cond(data.iloc[:, :3].corr()) ** 0.5)
    assert re.findall("weight|bmi|age", worst["Columns involved"]) == ["weight", "bmi"]
    assert "ridge" in repr(diagnostics) and "ridge" not in repr(FIT.diagnostics())  # the remedy


@pytest.mark.parametrize(
    ("method", "outcome"),
    [
        (ms.regress, "birth_weight"),
        (ms.stepwise_regression, "birth_weight"),
        (ms.best_subsets, "birth_weight"),
        (ms.ridge, "birth_weight"),
        (ms.pc_regression, "birth_weight"),
        (ms.fisher_discriminant, "hypertension"),
        (ms.bayes_discriminant, "race"),
        (ms.stepwise_discriminant, "race"),
        (ms.distance_discriminant, "race"),
    ],
)
def test_the_display_and_the_methods_count_those_left_out(method, outcome):
    births = ms.load_dataset("birth_weight")
    births.loc[:6, "age"] = births.loc[4:16, "mother_weight"] = None  # 7 and 13, of whom 3 both
    fit = method(births, outcome, ["age", "mother_weight"])
    assert {"172", "17", "189"} <= set(re.findall(r"\w+", fit.methods()))
    assert "missing" in fit.methods()
    assert re.search(r"172 .*189.* 17 .*\(n = 7\).*\(n = 13\)", " ".join(repr(fit).split()))


def test_effects_say_where_a_main_effect_holds_beside_its_product():
    births = ms.load_dataset("birth_weight")
    plain, curved = (
        " ".join(repr(ms.regress(births, "birth_weight", terms).effects()).split())
        for terms in (["age"], ["age", ("age", "age")])
    )
    assert "other factor is 0" in curved and "other factor" not in plain
