"""Every ranker and every method, by its name in the config.

The Snakefile reads this where only Snakemake is installed, so code is named here and not imported.
"""

from dataclasses import dataclass, field
from typing import Any


@dataclass(frozen=True)
class Ranker:
    """Its name is that of its function in rankers.py."""

    title: str
    high_is_best: bool


RANKERS = {
    "bhattacharyya": Ranker("Bhattacharyya distance", high_is_best=True),
    "information_gain": Ranker("information gain", high_is_best=True),
    "twoing": Ranker("twoing rule", high_is_best=True),
    "gini": Ranker("Gini index", high_is_best=False),
    "sum_minority": Ranker("sum minority", high_is_best=False),
    "max_minority": Ranker("max minority", high_is_best=False),
    "sum_of_variances": Ranker("sum of variances", high_is_best=False),
    "t_statistic": Ranker("t-statistic", high_is_best=True),
    "svm_1d": Ranker("one-dimensional SVM", high_is_best=False),
}


@dataclass(frozen=True)
class Method:
    title: str
    summary: str
    estimator: str
    """A GeneClassifier, as `module.Class` within this package."""
    section: str | None = None
    """Its keys are the estimator's parameters, but for `measure` and `top`, which select genes for it."""
    fixed: dict[str, Any] = field(default_factory=dict)


_COMPONENTS = "components.ComponentDiscriminant"

METHODS = {
    "panel": Method(
        "Panel classifier", "adds the gene that helps most, one at a time", "panel.PanelClassifier", "panel"
    ),
    "ga_svm": Method("GA-SVM", "a genetic algorithm with a support vector machine", "genetic.GeneticSVM", "ga_svm"),
    "pca": Method(
        "PCA + Fisher (PCDA)",
        "principal components, then a linear discriminant",
        _COMPONENTS,
        "components",
        {"reduction": "pca"},
    ),
    "fa": Method(
        "FA + Fisher", "factor analysis, then a linear discriminant", _COMPONENTS, "components", {"reduction": "fa"}
    ),
    "ica": Method(
        "ICA + Fisher",
        "independent components, then a linear discriminant",
        _COMPONENTS,
        "components",
        {"reduction": "ica"},
    ),
    "top_lda": Method(
        "Top genes + LDA", "the best single genes, then a linear discriminant", "baselines.ShrunkLDA", "top_lda"
    ),
    "dense": Method("All genes, ridge", "logistic regression with no selection", "baselines.DenseLogistic", "dense"),
    "majority": Method("Majority class", "always calls the largest class", "baselines.MajorityClass"),
}
