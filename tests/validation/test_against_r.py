"""A diagnostic study of the Pima women, against R, where y is 1 for diabetic = "yes"."""

import numpy as np
import pytest

import medstat as ms
from tests.support import close

PIMA = ms.load_dataset("pima")
TRAIN, TEST = PIMA[PIMA["sample"] == "train"], PIMA[PIMA["sample"] == "test"]
NAMES = ["glucose", "bmi", "age"]
RULE = ms.logistic_discriminant(TRAIN, "diabetic", NAMES, "yes")
OTHER = ms.fisher_discriminant(TRAIN, "diabetic", ["glucose"])
TRIAL = ms.hold_out(RULE, TEST)


def test_coefficients_equal_glm():
    # g = glm(y ~ glucose + bmi + age, binomial, train); coef(summary(g)); confint.default(g)
    r = [
        [-9.40512007309, 1.477177442697, 1.928196129e-10, -12.30033465955, -6.50990548663],
        [0.03085018812, 0.006448267986, 1.716187461e-06, 0.01821181511, 0.04348856114],
        [0.09187085138, 0.032241775501, 4.379692057e-03, 0.02867813260, 0.15506357016],
        [0.05256890301, 0.016970210310, 1.950177930e-03, 0.01930790199, 0.08582990403],
    ]
    close(RULE.coefficients, r, 1e-5, 0)
    flipped = ms.logistic_discriminant(TRAIN, "diabetic", NAMES, "no")
    close(flipped.coefficients["estimate"], -np.array(r)[:, 0])
    close(flipped.predict_proba(TEST), RULE.predict_proba(TEST))


def test_cluster_robust_errors_equal_sandwich():
    # sqrt(diag(sandwich::vcovCL(g, cluster = (0:199) %/% 3)))
    data = TRAIN.assign(who=np.arange(200) // 3)
    rule = ms.logistic_discriminant(data, "diabetic", NAMES, "yes", patient="who")
    r = [1.313259926811, 0.006539738569, 0.033193063996, 0.017726315525]
    close(rule.coefficients["se"], r, 1e-6)


def test_calibration_equals_rms_and_glm():
    # risk = predict(g, test, type = "response"); rms::val.prob(risk, test$y)
    # confint.default of glm(y ~ 1, offset = qlogis(risk)) and of glm(y ~ qlogis(risk))
    found = TRIAL.calibration("yes")
    close([found.brier, found.slope], [0.1472978946, 1.0476673528])
    r = [[0.05376312592, -0.22403281098, 0.33155906282], [1.0476673528, 0.8128579399, 1.2824767657]]
    close(found.table[:2], r, 1e-6)
    close(found.groups["n"] @ found.groups["observed"], 109)


def test_a_comparison_equals_proc_and_binom_test():
    # pROC::roc.test(roc(test$y, risk), roc(test$y, test$glucose)); binom.test(25, 25 + 14)
    found = ms.compare({"three": TRIAL, "one": ms.hold_out(OTHER, TEST[::-1])}, "yes")
    close([*found.auc, found.auc_p], [0.8458880158, 0.7970543465, 0.00700142224], 1e-7)
    close([*found.accuracy, found.accuracy_p], [262 / 332, 251 / 332, 0.1081290214])


@pytest.mark.parametrize(
    "scheme", [ms.resubstitution, ms.cross_validate, lambda r: ms.hold_out(r, PIMA)]
)
def test_rules_built_on_the_same_patients_get_no_p_values(scheme):
    found = ms.compare({"three": scheme(RULE), "one": scheme(OTHER)}, "yes")
    assert np.isnan([found.auc_p, found.accuracy_p]).all()
    close(found.auc["one"], scheme(OTHER).diagnostic("yes").auc)


def test_youdens_threshold_equals_proc():
    # pROC::coords(roc(train$y, fitted(g)), "best")
    rule = RULE.with_threshold("yes", "youden")
    own = ms.resubstitution(rule).diagnostic("yes")
    close([rule.threshold, own.specificity, own.sensitivity], [0.2678039711, 92 / 132, 59 / 68])


def test_harrells_optimism_is_that_of_rms():
    # R draws other resamples, so these agree only within the errors of the two bootstraps.
    # rms::validate(lrm(y ~ glucose + bmi + age, train), B = 2000) gives Dxy = 2 AUC − 1.
    auc = ms.bootstrap(RULE, 400).table.loc["auc"]
    close(auc["apparent"], (1 + 0.6709001783) / 2, atol=1e-4)
    close(auc["optimism"], 0.01614628 / 2, atol=0.004)
    # rms::validate(ols(glucose ~ bmi + age + skinfold, train[1:60, ]), B = 4000)
    found = ms.bootstrap(ms.regress(TRAIN[:60], "glucose", ["bmi", "age", "skinfold"]), 4000)
    close([found.apparent, found.corrected], [0.1941, 0.0914], atol=0.006)
    close(found.calibration_slope, 0.8932, atol=0.02)


def test_net_benefit_by_counting():
    risk, ill = RULE.predict_proba(TEST)["yes"], TEST["diabetic"] == "yes"
    table = TRIAL.decision_curve("yes").table
    assert len(table) == 99
    for t, found in table.iterrows():
        gain = np.where(ill, 1, -t / (1 - t))
        close(found[["rule", "all", "none"]], [np.mean(gain * (risk >= t)), gain.mean(), 0])


def test_the_difference_of_two_areas_equals_proc():
    # pROC::roc.test(roc(test$y, risk), roc(test$y, test$glucose))$conf.int
    found = ms.compare({"three": TRIAL, "one": ms.hold_out(OTHER, TEST)}, "yes")
    close(found.auc_difference[1:], [0.01334232277, 0.08432501586], 1e-7)
    assert "0.049 (0.013 to 0.084)" in " ".join(repr(found).split())


def test_each_compared_area_has_procs_interval():
    # pROC::ci.auc(roc(test$y, test$glucose))
    found = ms.compare({"three": TRIAL, ("one", 1): ms.hold_out(OTHER, TEST)}, "yes")
    close(found.table.iloc[1, :3], [0.7970543465, 0.7447721858, 0.8493365071])
    assert "0.797 (0.745 to 0.849)" in repr(found)


def test_a_logistic_curve_equals_glm_and_says_whose_risk_it_is():
    # g = glm(y ~ rcs(age, 4) + glucose, binomial, train); anova(lrm(formula(g), train))
    # predict(g, data.frame(age = range(train$age), glucose = mean(train$glucose)), se.fit = TRUE)
    rule = ms.logistic_discriminant(TRAIN, "diabetic", [ms.spline("age"), "glucose"], "yes")
    curve = rule.curve("age")
    ends = [[0.146165049, 0.0598888331, 0.315075818], [0.326364099, 0.0986773342, 0.681930053]]
    close(curve.table.iloc[[0, -1]], ends, 1e-7)
    close([curve.p, curve.nonlinear_p], [1.1774378e-03, 3.7343901e-02], 1e-6)
    assert "not the average risk" in curve.plot().alt


def test_a_table_of_posteriors_names_its_priors():
    assert "priors 0.66, 0.34" in repr(RULE.predict_proba(TEST))
    assert "equal priors" in repr(ms.leave_one_out(OTHER).posterior)
