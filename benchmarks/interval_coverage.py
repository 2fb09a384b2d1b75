"""How often the 95% interval of a cross-validated balanced accuracy holds the truth, in simulated cohorts.

    python benchmarks/interval_coverage.py [--cohorts 300]

The truth is the mean balanced accuracy, on fresh samples, of all the models fitted in a scenario's folds.
"""

import argparse
from dataclasses import dataclass

import numpy as np
import pandas as pd

from fewgenes import PanelClassifier
from fewgenes.evaluation.intervals import interval, paired_difference, wilson
from fewgenes.learning.folds import assign_folds, splits_of

FOLDS = 5
FRESH = 300


@dataclass(frozen=True)
class Scenario:
    """Independent standard normal genes. Each marker is raised by `effect` in one class."""

    effect: float
    markers: int = 3
    patients: tuple[int, ...] = (30, 30)
    genes: int = 1000
    replicates: int = 1
    n_genes: int | str = 3
    repeats: int = 5


SCENARIOS = {
    "noise": Scenario(0.0),
    "weak": Scenario(0.95),
    "moderate": Scenario(1.15),
    "strong": Scenario(1.65),
    "nearly perfect": Scenario(2.6),
    "5,000 genes": Scenario(1.25, genes=5000),
    "50 weak markers": Scenario(0.7, markers=50),
    "30 patients": Scenario(1.5, patients=(15, 15)),
    "200 patients": Scenario(0.65, patients=(100, 100)),
    "45 against 15": Scenario(1.3, patients=(45, 15)),
    "three classes": Scenario(1.4, markers=6, patients=(20, 20, 20), n_genes=5),
    "30 patients in triplicate": Scenario(1.5, patients=(15, 15), replicates=3),
    "automatic size": Scenario(1.15, n_genes="auto"),
    "one repeat": Scenario(1.15, repeats=1),
}


def simulate(scenario: Scenario, rng: np.random.Generator) -> dict[str, float]:
    """One cohort's intervals and truths. The paired difference is from the panel's first gene alone."""
    classes = len(scenario.patients)
    means = np.zeros((classes, scenario.genes))
    means[np.arange(scenario.markers) % classes, np.arange(scenario.markers)] = scenario.effect
    groups = np.arange(sum(scenario.patients)).repeat(scenario.replicates)
    y = np.repeat(np.arange(classes), scenario.patients)[groups]
    shared = rng.standard_normal((groups.max() + 1, scenario.genes))[groups]
    x = means[y] + 0.8**0.5 * shared + 0.2**0.5 * rng.standard_normal(shared.shape)
    fresh = np.arange(FRESH) % classes
    correct, truths = np.zeros((2, scenario.repeats, len(y))), []
    for repeat in range(scenario.repeats):
        for train, held in splits_of(assign_folds(y, groups, FOLDS, rng)):
            model = PanelClassifier(scenario.n_genes, random_state=0).fit(x[train], y[train], groups[train])
            for which, (genes, rule) in enumerate([(model.genes_, model.rule_), model.path()[0]]):
                correct[which, repeat, held] = rule.scores(x[held][:, genes]).argmax(1) == y[held]
                new = means[:, genes][fresh] + rng.standard_normal((FRESH, len(genes)))
                truths.append(np.mean(rule.scores(new).argmax(1) == fresh))
    ours = interval(correct[0], y, groups, balanced=True, folds=FOLDS)
    found = {
        "interval": ours,
        **{f"Wilson n/{part}": wilson(ours.estimate, (groups.max() + 1) / part) for part in (1, 2, 3)},
        "difference": paired_difference(correct[0], correct[1], y, groups, FOLDS),
    }
    ends = {f"{name} {end}": getattr(found[name], end) for name in found for end in ("low", "high")}
    return {"truth": float(np.mean(truths[::2])), "first gene": float(np.mean(truths[1::2])), **ends}


def measure(scenario: Scenario, cohorts: int, seed: int = 0) -> dict[str, float]:
    """The true accuracy, and each interval's coverage and mean width."""
    rng = np.random.default_rng(seed)
    table = pd.DataFrame([simulate(scenario, rng) for _ in range(cohorts)])
    figures = {"truth": table["truth"].mean()}
    for name in (column.removesuffix(" low") for column in table if column.endswith(" low")):
        truth = figures["truth"] - (table["first gene"].mean() if name == "difference" else 0)
        low, high = table[f"{name} low"], table[f"{name} high"]
        figures[name], figures[f"{name} width"] = (
            ((low <= truth) & (truth <= high)).mean(),
            (high - low).mean(),
        )
    return figures


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("--cohorts", type=int, default=300, help="simulated cohorts a scenario")
    cohorts = parser.parse_args().cohorts
    for number, (name, scenario) in enumerate(SCENARIOS.items()):
        figures = measure(scenario, cohorts)
        kinds = [kind for kind in figures if f"{kind} width" in figures]
        if number == 0:
            print(f"{'coverage (mean width)':26}truth", *(f"{kind:>12}" for kind in kinds))
        cells = (f"{figures[kind]:5.0%} ({figures[f'{kind} width']:.2f})" for kind in kinds)
        print(f"{name:26}{figures['truth']:5.2f}", *cells, flush=True)


if __name__ == "__main__":
    main()
