"""The one way in which a method is fitted: normalise, let it pick its candidates, and fit it to those."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass, replace
from typing import Any, Self

import numpy as np

from fewgenes.cohort import Cohort
from fewgenes.learning.calibration import inverse_temperature
from fewgenes.learning.folds import inner_splits
from fewgenes.learning.preprocessing import Logs, ZScores, normalise, take_logs
from fewgenes.learning.sites import within_batches
from fewgenes.methods import METHODS
from fewgenes.methods.baselines import Majority
from fewgenes.methods.method import Method
from fewgenes.model.predictor import Predictor
from fewgenes.model.reference import ClassReference
from fewgenes.seeds import derive_seed
from fewgenes.settings.analysis import Normalise

CALIBRATION_FOLDS = 3


@dataclass(frozen=True)
class Procedure:
    """Everything that is fitted. Whatever it learns, it learns from the cohort that `fit` is given."""

    method: Method
    normalise: Normalise
    threads: int = 1
    calibrate: bool = False
    """Calibrate the probabilities of a method that does not do so itself. That changes no call, and takes long."""

    @classmethod
    def of(cls, plain: Mapping[str, Any], threads: int = 1) -> Self:
        """From a rule's params, which hold plain data."""
        method = METHODS[plain["method"]](**plain["settings"])
        return cls(method, Normalise(**plain["normalise"]), threads, plain["calibrate"])

    def method_seed(self, seed: int) -> int:
        return derive_seed(seed, self.method.name)

    def prepare(self, training: Cohort, seed: int) -> ZScores | Logs:
        if self.method.is_portable() and len(training.classes) > 1 and (logs := take_logs(training, seed)).is_usable:
            return logs
        return normalise(training, self.normalise, seed)

    def fit(self, training: Cohort, seed: int) -> Predictor:
        return next(self.fit_each_size(training, seed))

    def fit_each_size(self, training: Cohort, seed: int) -> Iterator[Predictor]:
        """The predictor, and after it those of each size, if the method has them."""
        prepared = self.prepare(training, seed)
        fits = (
            prepared.is_usable and len(training.classes) > 1 and self.method.is_portable() == isinstance(prepared, Logs)
        )
        method = self.method if fits else Majority()
        z = method.candidates(prepared.cohort if method.takes_batches else within_batches(prepared.cohort))
        fit = method.fit(z, self.method_seed(seed), self.threads)
        if self.calibrate and not method.is_calibrated:
            factor, rule = self._sharpness(training, seed), fit.rule
            fit = fit._replace(rule=replace(rule, weights=factor * rule.weights, intercepts=factor * rule.intercepts))
        for rules in (lambda: [(fit.genes, fit.rule)], fit.path):
            for columns, rule in rules():
                panel = prepared.cohort.take_genes(prepared.cohort.gene_table.find(z.genes[columns]))
                steps: Any = prepared.steps(panel.genes)
                names = self.method.name, training.classes, panel.genes, panel.descriptions
                yield Predictor(*names, steps, rule, ClassReference.of(panel.values, panel.y, rule))

    def _sharpness(self, training: Cohort, seed: int) -> float:
        """The factor on the scores that calibrates them, from the whole procedure on inner folds."""
        scores = np.full((len(training.samples), len(training.classes)), -np.inf)
        splits = inner_splits(training.y, training.groups, CALIBRATION_FOLDS, derive_seed(seed, "calibration"))
        for number, (train, held) in enumerate(splits):
            model = replace(self, calibrate=False).fit(training.take(train), derive_seed(seed, "calibration", number))
            columns = np.searchsorted(training.classes, model.classes)
            for rows, part in training.take(held).by_scale():
                scores[held[rows, None], columns] = model.scorer.scores(model.prepare(part).values)
        return inverse_temperature(scores, training.y, training.batches)
