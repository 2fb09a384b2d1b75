"""Every method on pure noise, with default settings: its balanced accuracy should be 0.5.

Prints each method's mean over 20 cohorts of 60 x 5,000, and over 20 of 20 profiles in triplicate with `group` set.
Then the primary method's permutation p on the first 20. One round of 5-fold cross-validation a cohort.
"""

import os
from concurrent.futures import ProcessPoolExecutor

os.environ["OMP_NUM_THREADS"] = os.environ["OPENBLAS_NUM_THREADS"] = "1"

import numpy as np
import pandas as pd

from cohorts import cohort_of
from fewgenes.config import resolve_config
from fewgenes.evaluation.metrics import permutation_p
from fewgenes.evaluation.permutation import cross_validate_once, null_scores
from fewgenes.methods.procedure import Procedure

CONFIG = resolve_config({})
PROCEDURES = {method.name: Procedure(method, CONFIG.normalise) for method in CONFIG.compared}
SHUFFLES = 39


def one_seed(seed: int) -> list[dict[str, float | str]]:
    rng, patient = np.random.default_rng(seed), np.arange(60) // 3
    noise = rng.standard_normal((60, 5000), dtype=np.float32)
    cohorts = {
        "independent": cohort_of(noise, np.arange(60) % 2),
        "triplicates": cohort_of(
            rng.standard_normal((20, 5000), np.float32)[patient] + noise / 5, patient % 2, patient
        ),
    }
    scores = {
        design: {name: cross_validate_once(procedure, cohort, 5, seed) for name, procedure in PROCEDURES.items()}
        for design, cohort in cohorts.items()
    }
    null = null_scores(PROCEDURES["panel"], cohorts["independent"], 5, range(SHUFFLES), seed)["balanced_accuracy"]
    scores["independent"]["p"] = permutation_p(scores["independent"]["panel"], null.to_numpy())
    return [{"design": design, **found} for design, found in scores.items()]


if __name__ == "__main__":
    with ProcessPoolExecutor() as pool:
        table = pd.DataFrame([found for rows in pool.map(one_seed, range(20)) for found in rows])
    p = table.pop("p").dropna()
    print(table.groupby("design").mean().T.round(3))
    print(f"p of {SHUFFLES} shuffles: mean {p.mean():.2f}; at most 0.05 in {(p <= 0.05).sum()} of {len(p)} cohorts")
