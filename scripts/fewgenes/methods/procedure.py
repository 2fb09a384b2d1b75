"""The one way in which a method is fitted: normalise, let it pick its candidates, and fit it to those."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from typing import Any, Self

from fewgenes.cohort import Cohort
from fewgenes.learning.preprocessing import normalise
from fewgenes.methods import METHODS
from fewgenes.methods.baselines import Majority
from fewgenes.methods.method import Method
from fewgenes.model.predictor import Predictor
from fewgenes.model.reference import ClassReference
from fewgenes.seeds import derive_seed
from fewgenes.settings.analysis import Normalise


@dataclass(frozen=True)
class Procedure:
    """Everything that is fitted. Whatever it learns, it learns from the cohort that `fit` is given."""

    method: Method
    normalise: Normalise
    threads: int = 1

    @classmethod
    def of(cls, plain: Mapping[str, Any], threads: int = 1) -> Self:
        """From a rule's params, which hold plain data."""
        return cls(METHODS[plain["method"]](**plain["settings"]), Normalise(**plain.get("normalise", {})), threads)

    def method_seed(self, seed: int) -> int:
        return derive_seed(seed, self.method.name)

    def fit(self, training: Cohort, seed: int) -> Predictor:
        return next(self.fit_each_size(training, seed))

    def fit_each_size(self, training: Cohort, seed: int) -> Iterator[Predictor]:
        """The predictor, and after it those of each size, if the method has them."""
        normalised = normalise(training, self.normalise, seed)
        method = self.method if normalised.z_score.sds.any() and len(training.classes) > 1 else Majority()
        z = method.candidates(normalised.cohort)
        fit = method.fit(z, self.method_seed(seed), self.threads)
        for rules in (lambda: [(fit.genes, fit.rule)], fit.path):
            for columns, rule in rules():
                panel = z.take_genes(columns)
                steps: Any = normalised.steps(training.gene_table.find(panel.genes))
                reference = ClassReference.of(panel.values, panel.labels)
                names = self.method.name, training.classes, panel.genes, panel.descriptions
                yield Predictor(*names, training.scale, steps, rule, reference)
