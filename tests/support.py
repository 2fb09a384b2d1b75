"""Cohorts and oracles that several test modules share."""

from functools import cache
from pathlib import Path

import numpy as np
import yaml
from sklearn.multiclass import OneVsRestClassifier
from sklearn.svm import SVC

from fewgenes.cohort import Cohort
from fewgenes.config import resolve_config
from fewgenes.inputs.studies import load_study

ROOT = Path(__file__).resolve().parents[1]


def default_config(**changes):
    return resolve_config({"datasets": {"d": {"expression": "x.tsv"}}, **changes}, ROOT)


def classes_apart(n, genes, classes, shift=1.5, seed=0):
    """Standard normal genes. Gene k is higher in class k."""
    y = np.arange(n) % classes
    x = np.random.default_rng(seed).normal(size=(n, genes))
    x[np.arange(n), y % genes] += shift
    return x, y


def as_cohort(x, y, groups=None, scale="log"):
    samples = np.array([f"s{i}" for i in range(len(y))])
    return Cohort(
        values=np.ascontiguousarray(x, dtype=np.float32),
        scale=scale,
        genes=np.array([f"g{i}" for i in range(x.shape[1])]),
        descriptions=np.full(x.shape[1], ""),
        samples=samples,
        labels=np.array([f"c{label}" for label in y]),
        is_test=np.zeros(len(y), dtype=bool),
        groups=samples if groups is None else np.asarray(groups).astype(str),
        batches=np.full(len(y), ""),
    )


@cache
def study(mirror, name):
    entry = yaml.safe_load((ROOT / "resources/studies.yaml").read_text())[name]
    return load_study(name, entry, {file: str(mirror / name / file) for file in entry["files"]})


def reference_svm(**options):
    return OneVsRestClassifier(SVC(**{"C": 100, "gamma": 0.01, **options}))


def reference_count(x, y, panel, splits):
    fits = ((reference_svm().fit(x[train][:, panel], y[train]), test) for train, test in splits)
    return sum((fit.predict(x[test][:, panel]) == y[test]).sum() for fit, test in fits)


def random_panels(count, genes, least, most, seed=0):
    rng = np.random.default_rng(seed)
    return rng.random((count, genes)).argsort(1) < rng.integers(least, most + 1, (count, 1))
