"""The one way in which a method is fitted: normalise, rank and select if it asks for that, classify."""

from collections.abc import Mapping
from dataclasses import dataclass
from importlib import import_module
from typing import Any

import numpy as np

from fewgenes.cohort import Cohort
from fewgenes.methods.base import GeneClassifier
from fewgenes.methods.baselines import MajorityClass
from fewgenes.methods.normalise import normalise_training
from fewgenes.methods.rankers import rank_genes
from fewgenes.methods.registry import METHODS
from fewgenes.model.normaliser import Normaliser
from fewgenes.seeds import derive_seed


def make_classifier(method: str, settings: Mapping[str, Any], seed: int, threads: int = 1) -> GeneClassifier:
    """The method's estimator, from its section of the config."""
    module, name = METHODS[method].estimator.split(".")
    parameters = {key: value for key, value in settings.items() if key not in ("measure", "top")}
    classifier = getattr(import_module(f"fewgenes.methods.{module}"), name)(**parameters, **METHODS[method].fixed)
    offered = {"random_state": derive_seed(seed, method), "n_jobs": threads}
    return classifier.set_params(**{key: offered[key] for key in offered.keys() & classifier.get_params()})


@dataclass(frozen=True)
class Fitted:
    normaliser: Normaliser
    candidates: np.ndarray
    """The cohort's columns that the classifier was given."""
    classifier: GeneClassifier

    @property
    def genes(self) -> np.ndarray:
        """The cohort's columns that the rule reads, in its order."""
        return self.candidates[self.classifier.genes_]

    def z_scores(self, values: np.ndarray) -> np.ndarray:
        """New samples as the classifier takes them."""
        return self.normaliser.apply(values)[:, self.candidates]

    def predict(self, values: np.ndarray) -> np.ndarray:
        return self.classifier.predict(self.z_scores(values))


@dataclass(frozen=True)
class Procedure:
    """Everything that is fitted. Whatever it learns, it learns from the cohort that `fit` is given."""

    method: str
    settings: Mapping[str, Any]
    normalise: Mapping[str, Any]
    threads: int = 1

    def fit(self, training: Cohort, seed: int) -> Fitted:
        normaliser, z = normalise_training(training, self.normalise, seed)
        classifier = make_classifier(self.method, self.settings, seed, self.threads)
        candidates = np.arange(z.shape[1])
        if not normaliser.sds.any() or len(training.classes) < 2:
            classifier = MajorityClass()
        elif "measure" in self.settings:
            candidates = rank_genes(z, training.labels, self.settings["measure"]).top(self.settings["top"])
            z = z[:, candidates]
        return Fitted(normaliser, candidates, classifier.fit(z, training.labels, training.groups))
