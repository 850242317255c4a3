"""Every scheme against plain refitting through the public calls."""

from functools import partial

import numpy as np
import pandas as pd
import pytest
from hypothesis import given, settings

import medstat as ms
from tests.support import MEASURED, TERMS, close, seeds, simulated, study

PRIORS = {"A": 0.5, "B": 0.3, "C": 0.2}
on_y, on_dx = {"outcome": "y", "predictors": TERMS}, {"outcome": "dx", "predictors": MEASURED}
FITS = {
    "regress": partial(ms.regress, **on_y),
    "stepwise": partial(ms.stepwise_regression, **on_y),
    "backward": partial(ms.stepwise_regression, **on_y, direction="backward", keep=["site"]),
    "subsets": partial(ms.best_subsets, **on_y, criterion="cp", keep=["site"]),
    "ridge": partial(ms.ridge, **on_y),
    "ridge at k": partial(ms.ridge, **on_y, k=0.2),
    "components": partial(ms.pc_regression, **on_y),
    "linear": partial(ms.bayes_discriminant, **on_dx, priors=PRIORS),
    "quadratic": partial(ms.bayes_discriminant, **on_dx, priors=PRIORS, covariance="separate"),
    "distance": partial(ms.distance_discriminant, **on_dx, covariance="separate"),
    "wilks": partial(ms.stepwise_discriminant, outcome="dx", predictors=TERMS, priors=PRIORS),
    "scores": partial(
        ms.score_table, outcome="dx", predictors=["a", "site"], cuts={"a": [0]}, priors=PRIORS
    ),
}
pytestmark = pytest.mark.filterwarnings("ignore:Classes tie")
every_fit = pytest.mark.parametrize("fit", FITS.values(), ids=FITS)


def assert_equals_refitting(result, fit, data, parts):
    for rows in parts:
        refit, patients = fit(data.drop(rows)), data.loc[rows]
        if hasattr(refit, "predict_proba"):
            close(result.posterior.loc[rows], refit.predict_proba(patients))
        assert result.predicted[rows].tolist() == pytest.approx(refit.predict(patients).tolist())


@every_fit
@given(seeds)
@settings(max_examples=2)
def test_leave_one_out(fit, seed):
    data = simulated(seed, n=48)
    assert_equals_refitting(ms.leave_one_out(fit(data)), fit, data, [[i] for i in data.index])


@every_fit
@given(seeds)
@settings(max_examples=3)
def test_cross_validation_and_hold_out(fit, seed):
    data = simulated(seed, n=120)
    result = ms.cross_validate(fit(data), folds=4, seed=seed)
    assert_equals_refitting(result, fit, data, data.groupby(result.folds).groups.values())
    result = ms.hold_out(fit(data), 0.25, seed=seed)
    assert result.n == 30
    assert_equals_refitting(result, fit, data, [result.predicted.index])


@every_fit
def test_bootstrap(fit):
    data, optimism, chosen, right = simulated(5, n=150).rename_axis("who"), [], [], []
    measure, names = (
        "r2" if fit.keywords["outcome"] == "y" else "accuracy",
        fit.keywords["predictors"],
    )
    for rows in np.random.default_rng(3).integers(150, size=(8, 150)):
        # Tuning must leave a patient's copies out together.
        tuned = fit.func in (ms.ridge, ms.pc_regression)
        refit = fit(data.iloc[rows], patient="who" if tuned else False)
        whole = ms.hold_out(refit, data)
        optimism.append(getattr(ms.resubstitution(refit), measure) - getattr(whole, measure))
        chosen.append([name in getattr(refit, "selected", names) for name in names])
        right += list((whole.predicted == data["dx"]).drop(rows))
    result, own = ms.bootstrap(fit(data), resamples=8, seed=3), ms.resubstitution(fit(data))
    close([result.apparent, result.optimism], [getattr(own, measure), np.mean(optimism)])
    close(result.inclusion, np.mean(chosen, axis=0))
    if measure == "r2":
        close(result.corrected, own.r2 - np.mean(optimism))
        return
    # Efron and Tibshirani's .632+, as they write it: the .632 estimate, plus a correction.
    error, missed = 1 - own.accuracy, 1 - np.mean(right)
    chance = np.mean(own.predicted.to_numpy()[:, None] != data["dx"].to_numpy())
    rate = (min(missed, chance) - error) / (chance - error) if min(missed, chance) > error else 0
    plus = (min(missed, chance) - error) * 0.368 * 0.632 * rate / (1 - 0.368 * rate)
    close(
        [result.out_of_bag, 1 - result.corrected],
        [1 - missed, 0.368 * error + 0.632 * missed + plus],
    )


def test_calibration_slope_and_out_of_bag():
    data, slopes, errors, spreads = simulated(1), [], [], []
    for rows in np.random.default_rng(0).integers(72, size=(10, 72)):
        predicted = ms.regress(data.iloc[rows], "y", MEASURED).predict(data)
        slopes.append(np.polyfit(predicted, data["y"], 1)[0])
        errors += list((data["y"] - predicted).drop(rows) ** 2)
        spreads += list((data["y"] - data["y"].mean()).drop(rows) ** 2)
    result = ms.bootstrap(ms.regress(data, "y", MEASURED), 10)
    close(
        [result.calibration_slope, result.out_of_bag],
        [np.mean(slopes), 1 - sum(errors) / sum(spreads)],
    )


def test_folds_are_stratified():
    thyroid = study("thyroid", "diagnosis")
    rule = ms.bayes_discriminant(*thyroid)
    mix = pd.crosstab(ms.cross_validate(rule, folds=5).folds, thyroid[0]["diagnosis"])
    assert (mix == [7, 6, 30]).all(axis=None)
    assert ms.hold_out(rule, 0.2).confusion.sum(axis=1).tolist() == [7, 6, 30]


def test_selection_on_noise_is_not_rewarded():
    honest, usual, apparent, corrected = [], [], [], []
    for seed in range(25):
        data = pd.DataFrame(np.random.default_rng(seed).normal(size=(50, 31))).add_prefix("x")
        names, data["dx"] = list(data)[1:], ["A", "B"] * 25
        rule = ms.stepwise_discriminant(data, "dx", names)
        honest.append(ms.leave_one_out(rule).accuracy)
        if rule.selected:
            usual.append(
                ms.leave_one_out(ms.bayes_discriminant(data, "dx", rule.selected)).accuracy
            )
        result = ms.bootstrap(ms.stepwise_regression(data, "x0", names), 30)
        apparent.append(result.apparent)
        corrected.append(result.corrected)
    assert 0.44 < np.mean(honest) < 0.56 < 0.65 < np.mean(usual)
    assert np.mean(corrected) < 0.05 < 0.2 < np.mean(apparent)


@pytest.mark.parametrize("name", ["regress", "backward", "subsets", "linear", "scores"])
@pytest.mark.parametrize("rare", ["a first level", "zz"])
def test_a_lost_level_is_handled_and_counted(name, rare):
    data = simulated(2)
    data.loc[7, "site"] = rare
    fit = partial(FITS[name], predictors=["a", "site"])
    result = ms.leave_one_out(fit(data))
    assert "1 refit lost a rare level" in repr(result)
    assert result.predicted.isna().sum() == (name != "scores")  # a score table skips the sign
    assert_equals_refitting(result, fit, data, [[0], [8]])
    lost = sum(7 not in rows for rows in np.random.default_rng(0).integers(72, size=(40, 72)))
    resampled = ms.bootstrap(fit(data), 40)
    assert (resampled.reduced, resampled.failed) == (lost, 0)
    assert np.isfinite(resampled.corrected)


@pytest.mark.parametrize("name", ["ridge at k", "components", "regress"])
@pytest.mark.parametrize("rare", ["a first level", "zz"])
def test_the_others_in_a_fold_that_lost_a_level_are_predicted_as_by_refitting(name, rare):
    data = simulated(2).assign(c=lambda d: d["a"] + d["b"] + d["c"] * (name == "regress"))
    data.loc[7, "site"] = rare
    fit = partial(FITS[name], predictors=[*MEASURED, "site"])
    result = ms.cross_validate(fit(data), folds=4)
    fold = data.index[result.folds == result.folds[7]]
    close(result.predicted[fold.drop(7)], fit(data.drop(fold)).predict(data.loc[fold.drop(7)]))


@pytest.mark.parametrize("name", ["regress", "backward"])
def test_resamples_with_too_few_different_patients_fail_openly(name):
    data = pd.DataFrame(np.random.default_rng(0).normal(size=(20, 13))).rename(columns={12: "y"})
    options = {"keep": []} if name == "backward" else {}
    result = ms.bootstrap(FITS[name](data, predictors=range(12), **options), 200)
    assert result.failed > 50
    assert "unreliable" in repr(result)


def test_a_fold_with_no_residual_df_fails_openly():
    data = {
        "a": [1, 2, 4, 3, 7, 5],
        "b": [2, 1, 0, 5, 3, 3],
        "f": list("uuvvww"),
        "y": [1, 3, 2, 5, 4, 9],
    }
    fit = ms.stepwise_regression(data, "y", ["a", "b", "f"], direction="backward")
    with pytest.raises(ms.DataError, match="No refit was possible"):
        ms.leave_one_out(fit)


def test_a_factor_that_lost_a_level_can_still_enter():
    data = simulated(2).assign(y=lambda d: d["y"] + 20 * (d["site"] == "x"))
    data.loc[7, "site"] = "rare"
    for select in (ms.stepwise_regression, ms.best_subsets):
        assert ms.bootstrap(select(data, "y", ["a", "site"]), 30).inclusion["site"] == 1


def test_a_lost_class_counts_as_an_error():
    data = simulated(2, classes=2)
    data.loc[7, "dx"] = "C"
    for name in ("linear", "wilks", "scores"):
        result = ms.leave_one_out(FITS[name](data))
        assert result.n == 72
        assert result.posterior.loc[7, "C"] == 0
        assert "1 refit lost" in repr(result)


def test_a_resample_that_cannot_be_fitted_is_counted():
    data = simulated(0, n=24)
    result = ms.bootstrap(FITS["quadratic"](data), 50)
    assert 0 < result.failed < 50
    assert f"{result.failed} refits could not be fitted" in repr(result)


@pytest.mark.filterwarnings("ignore:.*far outside")
def test_an_outlier_does_not_spoil_the_closed_forms():
    data = simulated(3, n=48)
    data.loc[5, "a"] = 1e7
    for name in ("regress", "stepwise", "linear", "quadratic"):
        fit = partial(FITS[name], predictors=MEASURED)
        assert_equals_refitting(ms.leave_one_out(fit(data)), fit, data, [[5], [6]])


def test_a_rule_from_counts_can_be_tried_but_not_resampled():
    data, outcome, names = study("biopsy", "diagnosis")
    table = ms.score_table(data, outcome, names)
    rule = ms.score_table_from_counts(table.counts)
    for scheme in (ms.resubstitution, ms.leave_one_out, ms.cross_validate, ms.bootstrap):
        with pytest.raises(ms.DataError, match="counts alone"):
            scheme(rule)
    assert ms.hold_out(rule, data.assign(ward="east")).accuracy == ms.resubstitution(table).accuracy
    assert rule.methods().startswith("The analysis used 699 patients. ")
    with pytest.raises(ms.DataError, match="outcome="):
        ms.hold_out(rule, data.assign(second_opinion=data[outcome]))


def test_new_patients_with_gaps_are_counted():
    new = simulated(1)
    new.loc[0, "a"], new.loc[[1, 2], "y"] = np.nan, np.nan
    result = ms.hold_out(ms.regress(simulated(0), "y", MEASURED), new)
    assert len(result.predicted) == 72
    said = " ".join(repr(result).split())
    assert "69 patients scored" in said
    assert "2 with no true outcome, 1 with no prediction" in said


def test_a_resample_that_the_search_separates_perfectly_is_not_dropped():
    data = pd.DataFrame(np.random.default_rng(1).normal(size=(40, 30))).add_prefix("x")
    rule = ms.stepwise_discriminant(data.assign(dx=["A", "B"] * 20), "dx", list(data))
    result = ms.bootstrap(rule, 100)
    assert result.failed == 0
    assert 0.35 < result.out_of_bag < 0.65


def test_a_fold_too_small_for_the_kept_terms_fails_openly():
    fit = ms.best_subsets(simulated(0, n=6), "y", MEASURED, keep=["a", "b"])
    with pytest.raises(ms.DataError, match="Too few"):
        ms.cross_validate(fit, folds=2)


def test_an_interval_is_centred_as_by_r_s_adjusted_cross_validation():
    # boot::cv.glm's second estimate: add the apparent value, and take off the refits' on everybody.
    data = simulated(3, n=120, classes=2)

    def build(part):
        return ms.fisher_discriminant(part, "dx", MEASURED).with_threshold("B", "youden")

    def sensitivity(rule):
        return (rule.predict(ill) == "B").mean()

    ill, found = data[data["dx"] == "B"], ms.cross_validate(rule := build(data), 5)
    refits = {k: sensitivity(build(data[found.folds != k])) for k in range(1, 6)}
    *_, p, low, high = found.agreement.loc["B"]
    centre = p + sensitivity(rule) - found.folds[ill.index].map(refits).mean()
    assert abs(centre - p) > 0.01
    # Wilson's limits lie equally many of their own standard errors from the centre.
    close((centre - low) ** 2 / (low * (1 - low)), (high - centre) ** 2 / (high * (1 - high)))
