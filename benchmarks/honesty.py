"""Simulated studies: do the default estimates and intervals find a fitted rule's true performance?

The truth is what the study's own rule achieves on a large new sample.
"""

import warnings
from collections.abc import Callable
from functools import partial
from typing import Any, NamedTuple

import numpy as np
import pandas as pd

import medstat as ms
from benchmarks.measure import heading, row

NEW_PATIENTS = 5000
RESAMPLES = 100  # the default of 1,000 has the same mean
MOST_BIAS = {"accuracy": 0.04, "auc": 0.05, "r2": 0.04}
MOST_WIDTH = 1.7
INTERVALS = ["accuracy", "sensitivity", "specificity", "auc"]


class Design(NamedTuple):
    """Normal markers, of which the first three shift by `effect` from each class to the next.

    With one size, the outcome is a measurement on which those three have the slope `effect`.
    """

    name: str
    fit: Callable[..., Any]
    sizes: tuple[int, ...]
    markers: int
    effect: float = 0
    visits: int = 1
    least_coverage: float = 0.90
    studies: int = 200

    @property
    def label(self) -> str:
        kind, sizes = "signal" if self.effect else "noise", " + ".join(map(str, self.sizes))
        return f"{self.name}, {kind}, ({sizes}) × {self.markers}"

    @property
    def supported(self) -> bool:
        """Whether there is a signal, and ten patients of the smallest class for each marker."""
        return self.effect > 0 and min(self.sizes) >= 10 * self.markers


def signs(data: pd.DataFrame, outcome: str, markers: list[str]) -> Any:
    return ms.score_table(data, outcome, markers, cuts={name: [0.3] for name in markers})


def unrounded(*arguments: Any) -> Any:
    return signs(*arguments).with_threshold(1, 0.5)


def youden(*arguments: Any) -> Any:
    return ms.fisher_discriminant(*arguments).with_threshold(1, "youden")


quadratic = partial(ms.bayes_discriminant, covariance="separate")
proportional = partial(ms.bayes_discriminant, priors="proportional")
by_patient = partial(ms.fisher_discriminant, patient="id")
Quick = partial(Design, studies=1000)
RULES = [
    Design("Fisher", ms.fisher_discriminant, (30, 30), 5),
    Design("Fisher", ms.fisher_discriminant, (100, 100), 5, 0.8),
    Design("Fisher", ms.fisher_discriminant, (80, 20), 5, 0.8),
    Design("Proportional priors", proportional, (64, 16), 5),
    Design("Stepwise", ms.stepwise_discriminant, (30, 30), 10),
    Design("Stepwise", ms.stepwise_discriminant, (25, 25), 25, least_coverage=0.85),
    Design("Stepwise", ms.stepwise_discriminant, (20, 20), 60, least_coverage=0.85),
    Design("Stepwise", ms.stepwise_discriminant, (60, 15), 10),
    Design("Stepwise", ms.stepwise_discriminant, (30, 30), 10, 0.7),
    Design("Stepwise", ms.stepwise_discriminant, (100, 100), 8, 0.8),
    Design("Quadratic", quadratic, (30, 30), 10),
    Design("Quadratic", quadratic, (70, 30), 4, 0.8),
    Design("Distance", ms.distance_discriminant, (30, 30), 5),
    Design("Distance", ms.distance_discriminant, (40, 20), 4, 0.8),
    Design("Score table", signs, (45, 15), 6),
    Design("Score table", signs, (42, 14), 6),
    Design("Score table", signs, (60, 60), 6, 0.8),
    Design("Score table", signs, (30, 30), 6),
    Design("Score table", signs, (90, 30), 6),
    Design("Unrounded score table", unrounded, (45, 15), 6),
    Design("Logistic", ms.logistic_discriminant, (30, 30), 5),
    Design("Logistic", ms.logistic_discriminant, (150, 50), 5, 0.8),
    Design("Youden's threshold", youden, (30, 30), 5),
    Design("Youden's threshold", youden, (80, 40), 4, 0.8),
    Design("Three classes", ms.stepwise_discriminant, (20, 20, 20), 10),
    Design("Three classes", ms.bayes_discriminant, (50, 30, 20), 5, 0.8),
    Design("Three visits", by_patient, (15, 15), 5, visits=3),
    Design("Three visits", by_patient, (40, 20), 5, 0.8, visits=3),
]
EQUATIONS = [
    Quick("Least squares", ms.regress, (60,), 5),
    Quick("Least squares", ms.regress, (40,), 10),
    Quick("Least squares", ms.regress, (100,), 5, 0.6),
    Quick("Stepwise", ms.stepwise_regression, (60,), 10),
    Quick("Stepwise", ms.stepwise_regression, (50,), 25),
    Quick("Stepwise", ms.stepwise_regression, (60,), 10, 0.6),
    Quick("Stepwise", ms.stepwise_regression, (50,), 25, 0.6),
    Quick("Tuned ridge", ms.ridge, (40,), 10),
    Quick("Tuned ridge", ms.ridge, (60,), 10, 0.6),
    Quick("Tuned components", ms.pc_regression, (40,), 10),
    Quick("Tuned components", ms.pc_regression, (60,), 10, 0.6),
    Quick("Three visits", partial(ms.regress, patient="id"), (30,), 3, visits=3),
]


def run(seed: int) -> None:
    print("Bold misses its target. SE is the Monte Carlo error of the row's least certain mean.\n")
    report({design: simulate(design, seed) for design in RULES + EQUATIONS})


def report(results: dict[Design, pd.DataFrame]) -> None:
    for measure, designs in [("accuracy", RULES), ("auc", RULES), ("r2", EQUATIONS)]:
        print(f"Mean error in {measure}:\n")
        heading("Design", "Studies", "Truth", "LOO", "10-fold", "Bootstrap", "Harrell's", "SE")
        for design in designs:
            row(design.label, design.studies, *bias_cells(results[design], measure))
        print()
    print("Coverage in %, by leave-one-out / 10-fold:\n")
    heading("Design", "Accuracy", "Sensitivity", "Specificity", "AUC", "Width")
    for design in RULES:
        row(design.label, *interval_cells(results[design], design))


def simulate(design: Design, seed: int) -> pd.DataFrame:
    """A row a study, and a column for each pair of a quantity and a measure."""
    random = np.random.default_rng([seed, *design.label.encode()])
    with warnings.catch_warnings(action="ignore"):  # of new patients far outside the range
        frame = pd.DataFrame([study(design, random, number) for number in range(design.studies)])
    return frame.set_axis(pd.MultiIndex.from_tuples(frame.columns), axis=1).sort_index(axis=1)


def patients(design: Design, random: np.random.Generator, times: int, visits: int) -> pd.DataFrame:
    """`times` as many patients as a study has. A patient's visits correlate by 0.9."""
    y = np.arange(len(design.sizes)).repeat(np.multiply(design.sizes, times))
    slopes = design.effect * (np.arange(design.markers) < 3)
    x = random.normal(size=(len(y), design.markers))
    each = np.arange(len(y)).repeat(visits)
    x = 0.9**0.5 * x[each] + 0.1**0.5 * random.normal(size=(len(each), design.markers))
    if len(design.sizes) == 1:
        y = x @ slopes + random.normal(size=len(y))[each]
    else:
        x += np.outer(y := y[each], slopes)
    return pd.DataFrame(x).add_prefix("x").assign(y=y, id=each)


def study(design: Design, random: np.random.Generator, seed: int) -> dict[tuple[str, str], float]:
    markers = [f"x{j}" for j in range(design.markers)]
    fit = design.fit(patients(design, random, 1, design.visits), "y", markers)
    new = patients(design, random, NEW_PATIENTS // sum(design.sizes), 1)
    table = ms.bootstrap(fit, RESAMPLES, seed).table
    found = {"bootstrap": table["corrected"], "harrell": table["apparent"] - table["optimism"]}
    for scheme, validation in [
        ("truth", ms.hold_out(fit, new.drop(columns="id"))),
        ("loo", ms.leave_one_out(fit)),
        ("folds", ms.cross_validate(fit, seed=seed)),
    ]:
        if len(design.sizes) == 1:
            found[scheme] = pd.Series({"r2": validation.r2})
            continue
        table = validation.diagnostic(1).table
        table.loc["accuracy"] = [validation.accuracy, *validation.accuracy_interval]
        found[scheme], found[f"{scheme} low"], found[f"{scheme} high"] = (table[c] for c in table)
    return {(name, key): value for name, part in found.items() for key, value in part.items()}


def bias_cells(results: pd.DataFrame, measure: str) -> list[str]:
    """The truth, each estimate's mean error, and the largest Monte Carlo error of those means."""
    values = results.xs(measure, axis=1, level=1)
    errors = values.reindex(columns=["loo", "folds", "bootstrap", "harrell"])
    errors = errors.sub(values["truth"], axis=0)
    *defaults, harrell = errors.mean()
    cells = [marked(f"{bias:+z.3f}", abs(bias) > MOST_BIAS[measure]) for bias in defaults]
    cells = [f"{values['truth'].mean():z.2f}", *cells, f"{harrell:+z.3f}"]
    return [cell.replace("+nan", "") for cell in [*cells, f"{errors.sem().max():.3f}"]]


def interval_cells(results: pd.DataFrame, design: Design) -> list[str]:
    """Each interval's coverage, in which a missing one is a miss; and the widest's mean width."""
    cells, widths = [], []
    for measure in INTERVALS:
        values, shares = results.xs(measure, axis=1, level=1), []
        for scheme in ("loo", "folds"):
            low, high = values[f"{scheme} low"], values[f"{scheme} high"]
            share = values["truth"].between(low, high).mean()
            shares.append(marked(f"{100 * share:.0f}", share < design.least_coverage))
            widths.append((high - low).mean() / usual_width(values, design, measure))
        cells.append(" / ".join(shares))
    return [*cells, marked(f"{max(widths):.2f}", design.supported and max(widths) > MOST_WIDTH)]


def usual_width(values: pd.DataFrame, design: Design, measure: str) -> float:
    """That of DeLong's or Wilson's interval on as many new patients as the study has."""
    total, ill = sum(design.sizes), design.sizes[1]
    if measure == "auc":
        return (values["truth high"] - values["truth low"]).mean() * (NEW_PATIENTS // total) ** 0.5
    n = {"accuracy": total, "sensitivity": ill, "specificity": total - ill}[measure]
    low, high = ms.formulas.wilson_interval(n * values["truth"].to_numpy(), n)
    return float(np.mean(high - low))


def marked(text: str, missed: bool) -> str:
    return f"**{text}**" if missed else text
